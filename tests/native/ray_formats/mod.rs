//! Ray's text formats.
