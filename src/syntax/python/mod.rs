//! Python literals and the calls round them.
