//! Leaves every reader but JSON's out of `willitfit/core`. The choice is made in constants, so the linker drops them.

use crate::syntax::json;
use crate::tape::{ReadText, Reading, Span, Tape};

pub const HAS_READERS: bool = cfg!(feature = "readers");

pub const USE_THE_WHOLE: &str = "Import willitfit in place of willitfit/core.";

/// This reader, if the build has it.
pub const fn if_built_in(read: ReadText) -> ReadText {
    if HAS_READERS { read } else { only_json }
}

fn only_json(reading: &mut Reading) -> Option<Tape> {
    if reading.text().trim_start().starts_with(['{', '[']) {
        return json::read(reading);
    }
    reading.unreadable(Span::default(), "willitfit/core reads only JSON, and this is something else.", USE_THE_WHOLE)
}
