//! A problem that placement found, before it is tied to the place in the input that it is about.

use super::remedies::Remedy;
use crate::report::Problem;

/// The part of a group that a complaint is about.
pub enum About {
    Bundles,
    Bundle(usize),
    /// With the name that was probably meant, if any.
    Resource {
        bundle: usize,
        name: String,
        meant: Option<String>,
    },
    Selector(usize),
    Strategy,
    Topology,
}

pub struct Complaint {
    pub about: About,
    pub problem: Problem,
    pub remedies: Vec<Remedy>,
}

impl About {
    pub fn complaint(self, problem: Problem) -> Complaint {
        Complaint { about: self, problem, remedies: vec![] }
    }
}
