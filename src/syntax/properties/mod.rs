//! Lines of key=value.
