//! Hadoop's records, their order, and their names in the REST API.

mod reservation_definition;
mod reservation_request;
mod resource;
mod resource_sizing;
pub(super) mod rest;

pub use reservation_definition::{Interpreter, ReservationDefinition};
pub use reservation_request::ReservationRequest;
pub use resource::Resource;
pub use resource_sizing::ResourceSizing;
