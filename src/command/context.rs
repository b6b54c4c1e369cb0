//! The context that the options give.

use super::console::Console;
use super::fields::Fields;
use super::file::{NamedText, TextFile};
use super::options::Options;
use super::search::is_folder;
use crate::engine::source::Source;
use crate::report::wording::listing;
use crate::report::{Value, Within};
use crate::syntax::json;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// The files of a settings folder that bear on a verdict, in the order in which Hadoop lays them over each other.
const SETTINGS_FILES: [&str; 6] = [
    "core-site.xml",
    "yarn-site.xml",
    "resource-types.xml",
    "mapred-site.xml",
    "capacity-scheduler.xml",
    "spark-defaults.conf",
];

/// The texts of a context, each under the `source` that its problems have.
pub type Sources = FxHashMap<String, NamedText>;

/// The parts of a caller's context, each named for its key. One that is no text has an empty text.
pub fn sources_in(context: &Value) -> Sources {
    let mut sources = Sources::default();
    let mut add = |source: String, name: &str, part: &Value| {
        sources.insert(source, NamedText { name: name.to_owned(), text: part.text().unwrap_or_default().to_owned() });
    };
    for (key, value) in context.entries() {
        add(key.clone(), key, value);
        for (index, file) in value.items().iter().enumerate().filter(|(_, item)| item.text().is_some()) {
            add(format!("{key}.{index}"), &format!("{key}[{index}]"), file);
        }
        for (path, file) in value.entries() {
            add(format!("{key}.{path}"), path, file);
        }
    }
    sources
}

pub struct GivenContext {
    pub entries: Vec<(String, Value)>,
    pub sources: Sources,
}

impl GivenContext {
    pub fn read(console: &Console, options: &Options) -> Result<Self, String> {
        let entries = options.context.iter().map(|(&key, value)| (key.to_owned(), value.clone()));
        let mut context = Self { entries: entries.collect(), sources: Sources::default() };
        context.entries.push(("now".into(), console.host.now().into()));
        for (&key, paths) in &options.context_files {
            let value = match (key, paths.as_slice()) {
                ("settings", _) => context.read_settings(console, paths)?,
                ("partitions", [path]) => json_value(&read(console, key, path)?)?,
                (_, [path]) => context.keep(key.to_owned(), read(console, key, path)?),
                _ => return Err(format!("--{key} takes one file.")),
            };
            context.entries.push((key.to_owned(), value));
        }
        Ok(context)
    }

    fn read_settings(&mut self, console: &Console, paths: &[PathBuf]) -> Result<Value, String> {
        let mut files = Vec::new();
        for path in paths {
            for file in settings_files(console, path)? {
                files.push(read(console, "settings", &file)?);
            }
        }
        Ok(match <[NamedText; 1]>::try_from(files) {
            Ok([file]) => self.keep("settings".into(), file),
            Err(files) => Value::List(
                (0..).zip(files).map(|(index, file)| self.keep(format!("settings.{index}"), file)).collect(),
            ),
        })
    }

    fn keep(&mut self, source: String, file: NamedText) -> Value {
        let text = file.text.as_str().into();
        self.sources.insert(source, file);
        text
    }
}

fn settings_files(console: &Console, path: &Path) -> Result<Vec<PathBuf>, String> {
    if !is_folder(console.host, path) {
        return Ok(vec![path.to_owned()]);
    }
    let files = SETTINGS_FILES.iter().map(|name| path.join(name));
    let files: Vec<_> = files.filter(|file| console.host.file_type(file).is_ok()).collect();
    if files.is_empty() {
        return Err(format!("{}, given for --settings, holds no {}.", path.display(), listing(SETTINGS_FILES, "or")));
    }
    Ok(files)
}

fn read(console: &Console, key: &str, path: &Path) -> Result<NamedText, String> {
    let name = path.display().to_string();
    match TextFile::read(console.host, path) {
        Err(error) => Err(format!("{name}, given for --{key}, {error}")),
        Ok(file) if file.text.trim().is_empty() => Err(format!("{name}, given for --{key}, is empty.")),
        Ok(file) => Ok(NamedText { name, text: file.text }),
    }
}

fn json_value(file: &NamedText) -> Result<Value, String> {
    let (tape, problems) = Source::for_one_request(&file.text).read(Within::default(), json::read);
    tape.and_then(|tape| tape.root().to_value()).ok_or_else(|| {
        let reason = problems.listed().first().map_or("", |problem| &problem.message);
        format!("{} cannot be read as JSON. {reason}", file.name)
    })
}
