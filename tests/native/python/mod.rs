//! Scripts as people write them, through the public functions.

mod fixes;
mod requests;
