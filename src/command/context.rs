//! The context that the options give.

use super::fields::Fields;
use super::file::{NamedText, TextFile};
use super::host::Host;
use super::options::{CONTEXT_FILES, Options};
use super::search::is_folder;
use crate::engine::request::context_tape;
use crate::engine::source::Source;
use crate::report::wording::listing;
use crate::report::{Value, Within};
use crate::syntax::json;
use crate::tape::{Files, Tape};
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

/// A context, with the names to show for its texts.
#[derive(Default)]
pub struct GivenContext {
    pub entries: Vec<(String, Value)>,
    pub(super) sources: Sources,
}

impl GivenContext {
    /// The context of these values, and of the files that are given for other keys.
    pub fn new(
        host: &dyn Host,
        values: Vec<(String, Value)>,
        files: Vec<(String, Vec<PathBuf>)>,
    ) -> Result<Self, String> {
        let mut context = Self { sources: sources_in(&values), entries: values };
        if context.entries.iter().all(|(key, _)| key != "now") {
            context.entries.push(("now".into(), host.now().into()));
        }
        for (key, paths) in files {
            let value = match (key.as_str(), paths.as_slice()) {
                ("settings", _) => context.read_settings(host, &paths)?,
                ("partitions", [path]) => json_value(&read(host, &key, path)?)?,
                (_, [path]) => context.keep(key.clone(), read(host, &key, path)?),
                _ => return Err(format!("--{key} takes one file.")),
            };
            context.entries.push((key, value));
        }
        Ok(context)
    }

    pub(super) fn of_options(host: &dyn Host, options: &Options) -> Result<Self, String> {
        let values = options.context.iter().map(|(&key, value)| (key.to_owned(), value.clone()));
        let files = options.context_files.iter().map(|(&key, paths)| (key.to_owned(), paths.clone()));
        Self::new(host, values.collect(), files.collect())
    }

    pub(super) fn tape(&self) -> Tape {
        context_tape(&Value::Map(self.entries.clone()))
    }

    fn read_settings(&mut self, host: &dyn Host, paths: &[PathBuf]) -> Result<Value, String> {
        let mut files = Vec::new();
        for path in paths {
            for file in settings_files(host, path)? {
                files.push(read(host, "settings", &file)?);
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

/// The texts among the values of a context that may be read as files, each named for its key.
fn sources_in(values: &[(String, Value)]) -> Sources {
    let mut sources = Sources::default();
    let mut add = |source: String, name: String, part: &Value| {
        sources.extend(part.text().map(|text| (source, NamedText { name, text: text.to_owned() })));
    };
    for (key, value) in values.iter().filter(|(key, _)| key == Files::KEY || CONTEXT_FILES.contains(&key.as_str())) {
        add(key.clone(), key.clone(), value);
        for (index, file) in value.items().iter().enumerate() {
            add(format!("{key}.{index}"), format!("{key}[{index}]"), file);
        }
        for (path, file) in value.entries() {
            add(format!("{key}.{path}"), path.clone(), file);
        }
    }
    sources
}

fn settings_files(host: &dyn Host, path: &Path) -> Result<Vec<PathBuf>, String> {
    if !is_folder(host, path) {
        return Ok(vec![path.to_owned()]);
    }
    let files = SETTINGS_FILES.iter().map(|name| path.join(name));
    let files: Vec<_> = files.filter(|file| host.file_type(file).is_ok()).collect();
    if files.is_empty() {
        return Err(format!("{}, given for --settings, holds no {}.", path.display(), listing(SETTINGS_FILES, "or")));
    }
    Ok(files)
}

fn read(host: &dyn Host, key: &str, path: &Path) -> Result<NamedText, String> {
    let name = path.display().to_string();
    match TextFile::read(host, path) {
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
