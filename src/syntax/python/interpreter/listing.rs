use crate::syntax::python::objects::{Inputs, Lead, Object, Unknown};
use std::rc::Rc;

/// What a loop over an object goes through.
#[derive(Default)]
pub struct Listing {
    pub items: Vec<Object>,
    /// Why their number is unknown, if it is. Each is then one of `items`.
    pub open: Option<Rc<Unknown>>,
    pub inputs: Inputs,
    /// That of the generator which they come from.
    pub lead: Option<Rc<Lead>>,
}

impl Listing {
    /// Other items, whose number follows from that of these.
    pub fn with(&self, items: Vec<Object>) -> Self {
        Self { items, open: self.open.clone(), inputs: self.inputs.clone(), lead: self.lead.clone() }
    }

    pub fn append(&mut self, other: Self) {
        self.items.extend(other.items);
        self.open = self.open.take().or(other.open);
        self.inputs = self.inputs.union(&other.inputs);
        self.lead = self.lead.take().or(other.lead);
    }
}
