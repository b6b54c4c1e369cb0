//! Ray's rules and placement.
