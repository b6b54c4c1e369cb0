//! Hadoop's records.

pub(super) mod reservation_request;
pub(super) mod resource;
