//! A request that was found in a text.

use super::calls::Call;
use super::logs::Demand;
use super::serve::config::Listed;
use crate::syntax::python::SyntaxError;
use crate::syntax::tree::Item;
use crate::tape::Span;

pub const GROUP: &str = "placement-group";
pub const CALL: &str = "call-options";
pub const BUNDLE: &str = "bundle";

pub struct Request {
    pub kind: &'static str,
    pub span: Span,
    pub origin: Origin,
    /// What it shares with the requests that are known to run at the same time.
    pub together: Option<Together>,
}

/// What a request was found as.
pub enum Origin {
    Call(Call),
    /// A call that cannot be read.
    Unreadable(SyntaxError),
    /// A deployment or a model in a Serve config.
    Config(Listed),
    /// The spec of a RayJob.
    Entrypoint(Item),
    Demand(Demand),
    /// The list or dict that is all of the text.
    Bare,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Together {
    /// The Serve deployments of the document with this index.
    Deployments(usize),
    /// Groups that a script holds at once.
    Groups { script: usize, set: usize },
}

impl Request {
    pub fn is_deployment(&self) -> bool {
        matches!(self.together, Some(Together::Deployments(_)))
    }

    /// Whether it can stand in for a group or a bundle.
    pub fn has_bundles(&self) -> bool {
        self.kind != CALL || matches!(self.origin, Origin::Demand(_))
    }
}
