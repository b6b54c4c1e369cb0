//! The native `willitfit` command.

use std::process::ExitCode;
use willitfit::command::{self, System};

fn main() -> ExitCode {
    ExitCode::from(command::run(&System, std::env::args_os().skip(1)) as u8)
}
