//! Reservations and sizings.
