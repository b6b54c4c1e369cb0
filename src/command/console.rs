//! The command's streams, and its exit status.

use super::host::{Host, Stream};
use super::output::{Palette, inert};
use std::cell::Cell;
use std::fmt::Display;
use std::io::ErrorKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExitStatus {
    Clean = 0,
    /// There is an error in what was checked.
    Failed = 1,
    CouldNotRun = 2,
}

pub struct Console {
    pub host: &'static dyn Host,
    status: Cell<ExitStatus>,
}

impl Console {
    pub fn new(host: &'static dyn Host) -> Self {
        Self { host, status: Cell::new(ExitStatus::Clean) }
    }

    /// The worst status so far.
    pub fn status(&self) -> ExitStatus {
        self.status.get()
    }

    pub fn worsen(&self, status: ExitStatus) {
        self.status.set(self.status().max(status));
    }

    pub fn write(&self, stream: Stream, bytes: impl AsRef<[u8]>) {
        match self.host.write(stream, bytes.as_ref()) {
            // A reader such as `head` may close the pipe early, which is no failure.
            Err(error) if error.kind() != ErrorKind::BrokenPipe && stream == Stream::Output => {
                self.fail(format_args!("The output cannot be written: {error}."));
            }
            _ => {}
        }
    }

    /// Says something that leaves the exit status alone.
    pub fn note(&self, message: impl Display) {
        self.write(Stream::Error, format!("willitfit: {}\n", inert(&message.to_string())));
    }

    /// Says what could not be done.
    pub fn fail(&self, message: impl Display) {
        self.note(message);
        self.worsen(ExitStatus::CouldNotRun);
    }

    pub fn palette(&self, stream: Stream) -> Palette {
        let variable = |name| self.host.variable(name).filter(|value| !value.is_empty());
        let is_unwanted = variable("NO_COLOR").is_some() || variable("TERM").is_some_and(|term| term == "dumb");
        let by_default = self.host.is_terminal(stream) && !is_unwanted;
        Palette { has_colour: variable("FORCE_COLOR").map_or(by_default, |force| force != "0") }
    }
}
