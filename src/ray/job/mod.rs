//! The kind `ray-job`: all that a program asks Ray for, judged together.
//!
//! A [`source::Source`] turns a text into a [`plan::Plan`], with the help of `libraries` for Serve, Train, Tune, Data
//! and vLLM. `verdict` has `replay` run the plan on the simulator of `placement`. `diagnosis` finds why a job is stuck,
//! `advice` what would free it, and `account` and `outcome` tell of both.
#![allow(clippy::indexing_slicing, reason = "every index is made by the plan that it is used with, never by the input")]

mod account;
mod advice;
mod context;
mod diagnosis;
mod kind;
mod launch;
mod libraries;
mod outcome;
mod plan;
mod programs;
mod python;
mod replay;
mod rules;
mod source;
mod verdict;

pub use crate::syntax::python::InputKind;
pub use context::JobContext;
pub use kind::Job;
pub use outcome::{HolderCount, JobHolder, JobInput, JobOutcome, Stuck, Uncounted, Written};
pub use plan::HolderKind;
pub(super) use rules::RULES;

use crate::check::{Kind, Part};

pub(super) const PART: Part = Part { kinds: &[Kind::of_text::<Job>()], ..Part::finding(kind::find) };
