use crate::syntax::python::objects::{Inputs, Object, Unknown};
use std::rc::Rc;

/// What a loop over an object goes through.
#[derive(Default)]
pub struct Listing {
    pub items: Vec<Object>,
    /// Why their number is unknown, if it is. Each is then one of `items`.
    pub open: Option<Rc<Unknown>>,
    pub inputs: Inputs,
}

impl Listing {
    /// Other items, whose number follows from that of these.
    pub fn with(&self, items: Vec<Object>) -> Self {
        Self { items, open: self.open.clone(), inputs: self.inputs.clone() }
    }

    pub fn append(&mut self, other: Self) {
        self.items.extend(other.items);
        self.open = self.open.take().or(other.open);
        self.inputs = self.inputs.union(&other.inputs);
    }
}
