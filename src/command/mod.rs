//! The `willitfit` command: its arguments and its output. A [`Host`] supplies the files.

mod checking;
mod console;
mod context;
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

pub use checking::CheckedRequest;
pub use console::ExitStatus;
pub use host::{FileType, Host, Stream};
pub use output::as_text;
#[cfg(not(target_arch = "wasm32"))]
pub use system::System;

use crate::engine::kinds::rules;
use console::Console;
use options::{Options, USAGE};
use std::ffi::OsString;

/// Runs the command with the arguments that follow its name.
pub fn run(host: &dyn Host, arguments: impl IntoIterator<Item = OsString>) -> ExitStatus {
    let console = Console::new(host);
    let options = Options::parse(arguments).map_err(|error| error.to_string());
    if let Err(message) = options.and_then(|options| obey(&console, &options)) {
        console.fail(message);
    }
    console.status()
}

fn obey(console: &Console, options: &Options) -> Result<(), String> {
    let text = if options.help {
        USAGE.to_owned()
    } else if options.version {
        format!("{}\n", env!("CARGO_PKG_VERSION"))
    } else if let Some(id) = &options.explain {
        let absent = || format!("There is no rule called {id}. Each problem names its rule, such as yarn/stage-gangs.");
        output::explanation(rules().find(|rule| rule.id == id).ok_or_else(absent)?)
    } else {
        return session::check_files(console, options);
    };
    console.write(Stream::Output, text);
    Ok(())
}
