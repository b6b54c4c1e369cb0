//! What Ray demands of a request, each rule beside its check.

pub(super) mod bundle;
pub(super) mod call;
pub(super) mod call_fit;
pub(super) mod call_quantities;
pub(super) mod entries;
pub(super) mod group;
pub(super) mod group_kind;
pub(super) mod names;
