//! The `willitfit` command: its arguments and its output. A [`Host`] supplies the files.

mod checking;
mod config;
mod console;
mod context;
mod encoding;
mod exclusions;
mod fields;
mod file;
mod host;
mod options;
mod output;
mod project;
mod search;
mod session;
#[cfg(not(target_arch = "wasm32"))]
mod system;
mod target;
mod workers;

pub use checking::{CheckedFile, CheckedRequest};
pub use console::ExitStatus;
pub use context::GivenContext;
pub use host::{FileType, Host, Stream};
pub use output::as_text;
#[cfg(not(target_arch = "wasm32"))]
pub use system::System;

use console::Console;
use options::{Options, USAGE, rule_named};
use std::ffi::OsString;

/// Runs the command with the arguments that follow its name.
pub fn run(host: &'static dyn Host, arguments: impl IntoIterator<Item = OsString>) -> ExitStatus {
    let console = Console::new(host);
    if let Err(message) = obey(&console, &Vec::from_iter(arguments)) {
        console.fail(message);
    }
    console.status()
}

fn obey(console: &Console, arguments: &[OsString]) -> Result<(), String> {
    let options = Options::default().overridden_by(arguments)?;
    let text = if options.help {
        USAGE.to_owned()
    } else if options.version {
        format!("{}\n", env!("CARGO_PKG_VERSION"))
    } else if let Some(id) = &options.explain {
        output::explanation(rule_named(id)?)
    } else {
        let settled = config::read(console.host, &options.config).and_then(|file| file.overridden_by(arguments));
        return session::check_files(console, &settled.inspect_err(|_| session::hand_back_input(console, &options))?);
    };
    console.write(Stream::Output, text);
    Ok(())
}
