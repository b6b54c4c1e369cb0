//! The options that a repository always passes, from `willitfit.toml` or `[tool.willitfit]` of `pyproject.toml`.

use super::file::TextFile;
use super::host::{FileType, Host};
use super::options::{Config, Options};
use super::search::target_type;
use crate::report::Value;
use crate::report::spelling::closest;
use crate::report::wording::listing;
use std::ops::Range;
use std::path::{Path, PathBuf};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const OWN_FILE: &str = "willitfit.toml";
const PYPROJECT: &str = "pyproject.toml";
const TOOL: &str = "willitfit";

/// Each is the option of the same name.
const KEYS: [(&str, Shape); 20] = [
    ("nodes", Shape::One),
    ("cluster", Shape::One),
    ("partitions", Shape::One),
    ("settings", Shape::Several),
    ("previous", Shape::One),
    ("existing", Shape::One),
    ("kind", Shape::One),
    ("api", Shape::One),
    ("target", Shape::One),
    ("copies", Shape::One),
    ("queue", Shape::One),
    ("sent-as", Shape::One),
    ("set", Shape::Assignments),
    ("env", Shape::Assignments),
    ("args", Shape::Arguments),
    ("format", Shape::One),
    ("strict", Shape::Switch),
    ("allow-empty", Shape::Switch),
    ("ignore", Shape::Several),
    ("exclude", Shape::Several),
];

#[derive(Clone, Copy)]
enum Shape {
    Switch,
    One,
    /// A list repeats the option.
    Several,
    /// Each entry of a table is one `NAME=VALUE`.
    Assignments,
    /// What would follow `--`.
    Arguments,
}

/// What is wrong with a file, and at which bytes.
type Mistake = (Range<usize>, String);

/// The options of the chosen file, or the defaults if there is none.
pub fn read(host: &dyn Host, config: &Config) -> Result<Options, String> {
    match config {
        Config::Skipped => Ok(Options::default()),
        Config::Named(path) => {
            read_file(host, path)?.ok_or_else(|| format!("{} has no [tool.{TOOL}] table.", path.display()))
        }
        Config::Nearest => {
            let levels = host.real_path(Path::new(".")).map_or(0, |folder| folder.ancestors().count());
            let folders = (0..levels).map(|level| PathBuf::from_iter(vec![".."; level]));
            let paths = folders.flat_map(|folder| [OWN_FILE, PYPROJECT].map(|name| folder.join(name)));
            let mut files = paths.filter(|path| target_type(host, path).is_ok_and(|it| it == FileType::File));
            files.find_map(|path| read_file(host, &path).transpose()).unwrap_or_else(|| Ok(Options::default()))
        }
    }
}

/// `None` for a `pyproject.toml` that has no settings of ours.
fn read_file(host: &dyn Host, path: &Path) -> Result<Option<Options>, String> {
    let text = TextFile::read(host, path).map_err(|error| format!("{} {error}", path.display()))?.text;
    options_in(&text, path).map_err(|(span, message)| {
        let line = text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1;
        format!("{}:{line}: {message}", path.display())
    })
}

fn options_in(text: &str, path: &Path) -> Result<Option<Options>, Mistake> {
    let is_pyproject = path.ends_with(PYPROJECT);
    // The mistakes of a file that is only for other tools are for them to report.
    if is_pyproject && !text.contains(TOOL) {
        return Ok(None);
    }
    let document = DeTable::parse(text).map_err(|error| {
        let hint = if text.contains('\u{a0}') { " The file has a no-break space." } else { "" };
        (error.span().unwrap_or_default(), format!("This cannot be read as TOML: {}.{hint}", error.message()))
    })?;
    let document = document.get_ref();
    let table = match document.get("tool").and_then(|tools| tools.get_ref().get(TOOL)) {
        None if is_pyproject => return Ok(None),
        Some(own) if is_pyproject || document.len() == 1 => table(own, TOOL)?,
        _ => document,
    };
    let mut reader = Reader { options: Options::default(), folder: path.parent().unwrap_or(path) };
    for (key, value) in table {
        let Some(&(name, shape)) = KEYS.iter().find(|(name, _)| name == key.get_ref()) else {
            return Err((key.span(), unknown_key(key.get_ref())));
        };
        reader.read(name, shape, value)?;
    }
    Ok(Some(reader.options))
}

fn unknown_key(key: &str) -> String {
    let names = KEYS.map(|(name, _)| name);
    match closest(key, names) {
        Some(meant) => format!("There is no setting called {key}. Did you mean {meant}?"),
        None => format!("There is no setting called {key}. The settings are {}.", listing(names, "and")),
    }
}

struct Reader<'a> {
    options: Options,
    folder: &'a Path,
}

impl Reader<'_> {
    fn read(&mut self, key: &str, shape: Shape, value: &Spanned<DeValue>) -> Result<(), Mistake> {
        match (shape, value.get_ref()) {
            (Shape::Switch, DeValue::Boolean(false)) => Ok(()),
            (Shape::Switch, DeValue::Boolean(true)) => self.take(key, "", value),
            (Shape::Switch, _) => Err((value.span(), format!("{key} takes true or false."))),
            (Shape::Several, DeValue::Array(items)) => {
                items.iter().try_for_each(|it| self.take(key, &word(it, key)?, it))
            }
            (Shape::One | Shape::Several, _) => self.take(key, &word(value, key)?, value),
            (Shape::Assignments, _) => table(value, key)?.iter().try_for_each(|(name, value)| {
                self.take(key, &format!("{}={}", name.get_ref(), word(value, name.get_ref())?), value)
            }),
            (Shape::Arguments, DeValue::Array(items)) => {
                let args = items.iter().map(|item| word(item, key).map(Value::from)).collect::<Result<_, _>>()?;
                self.options.context.insert("args", Value::List(args));
                Ok(())
            }
            (Shape::Arguments, _) => Err((value.span(), format!("{key} takes a list."))),
        }
    }

    fn take(&mut self, key: &str, word: &str, written: &Spanned<DeValue>) -> Result<(), Mistake> {
        self.options
            .take(key, self.folder, &mut || Ok(word.into()))
            .map_err(|error| (written.span(), error.to_string()))
    }
}

fn table<'a, 't>(value: &'a Spanned<DeValue<'t>>, key: &str) -> Result<&'a DeTable<'t>, Mistake> {
    value.get_ref().as_table().ok_or_else(|| (value.span(), format!("{key} takes a table.")))
}

/// A value as it would be typed on the command line.
fn word(value: &Spanned<DeValue>, key: &str) -> Result<String, Mistake> {
    match value.get_ref() {
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Integer(number) => Ok(number.to_string()),
        DeValue::Float(number) => Ok(number.to_string()),
        DeValue::Boolean(truth) => Ok(truth.to_string()),
        DeValue::Table(_) => Err((value.span(), format!("{key} takes no table. Put a name with a dot in quotes."))),
        _ => Err((value.span(), format!("{key} takes a string or a number here."))),
    }
}
