//! The native tests, as one binary so that they link once.
#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::string_slice, clippy::unwrap_used)]

mod engine;
mod fuzz_finds;
mod json;
mod order;
mod python;
mod ray_formats;
mod ray_job;
mod ray_verdicts;
mod rules;
mod support;
mod syntax;
mod yarn_application;
mod yarn_queues;
mod yarn_reservations;
