//! Settings in JSON or YAML, from a string or from one of the given files.

use super::Answer;
use super::paths::project_path;
use crate::report::Within;
use crate::syntax::python::interpreter::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, Object};
use crate::syntax::python::source::{FileId, Place};
use crate::syntax::tree::{Data, Item, Shape};
use crate::syntax::yaml;
use crate::tape::{Reading, Span, Text};

const EXTENSIONS: [&str; 3] = [".json", ".yaml", ".yml"];

/// One of the given files, which the program has opened.
struct OpenFile(FileId);

impl Interpreter<'_> {
    /// What `open` gives.
    pub(super) fn open(&mut self, call: &Call) -> Object {
        let is_read = call.argument(1, "mode").is_none_or(|mode| matches!(mode.as_str(), Some("r" | "rt" | "rb")));
        let path = call.argument(0, "file").and_then(project_path).filter(|_| is_read);
        self.open_path(path.as_deref(), call.place)
    }

    pub(super) fn open_path(&mut self, path: Option<&str>, place: Place) -> Object {
        if let Some(file) = path.and_then(|path| self.settings_file(path)) {
            return Object::model(OpenFile(file), place);
        }
        self.progress.hand_overs += 1;
        self.unknown(place)
    }

    /// The file of settings that was given under a path. One that was not is noted as missing.
    pub(super) fn settings_file(&mut self, path: &str) -> Option<FileId> {
        if path.starts_with("..") || !EXTENSIONS.iter().any(|extension| path.ends_with(extension)) {
            return None;
        }
        let file = self.program.find(path);
        if file.is_none() {
            self.process.missing_files.insert(path.to_owned());
        }
        file
    }

    pub(super) fn settings_call(&mut self, call: &Call) -> Answer {
        if let Some((file, "read")) = call.method().filter(|(file, _)| file.modelled::<OpenFile>().is_some()) {
            return Ok(Some(file.clone()));
        }
        let loads =
            matches!(call.name(), Some("json.load" | "json.loads" | "yaml.load" | "yaml.safe_load" | "yaml.full_load"));
        call.positional.first().filter(|_| loads).map_or(Ok(None), |source| self.load(source, call.place))
    }

    /// The settings in an open file or a string. `None` if they cannot be read.
    pub(super) fn load(&mut self, source: &Object, place: Place) -> Answer {
        let file = source.modelled::<OpenFile>().map(|open| open.0);
        let Some(text) = file.map(|file| self.program.text(file)).or(source.as_str()) else { return Ok(None) };
        self.spend(text.len())?;
        // JSON is YAML too.
        let text = Text::new(text, "input".into(), Within::default());
        let documents = yaml::read(&mut Reading::quiet(&text));
        let Some([document]) = documents.as_ref().map(Item::children) else { return Ok(None) };
        let place_of = |span: Span| file.map_or(place, |file| Place { file, span: text.in_whole(span) });
        let value = self.loaded(document, text.body(), &place_of)?;
        Ok(Some(match file {
            Some(file) => self.constant(self.program.path(file), value, 0),
            None => value.used_elsewhere().resting_on(&source.inputs()),
        }))
    }

    fn loaded(&mut self, item: &Item, text: &str, place_of: &dyn Fn(Span) -> Place) -> Evaluated {
        let place = place_of(item.span());
        let mut children = Vec::new();
        for child in item.children() {
            let value = self.descend(|py| py.loaded(child, text, place_of))?.unwrap_or_else(|| self.too_deep(place));
            children.push((Object::string(child.key(), place), value));
        }
        let content = match *item.data() {
            Data::Null => Content::None,
            Data::Bool(value) => Content::Bool(value),
            Data::Integer(number) | Data::Float(number) if item.span().of(text).contains('.') => Content::Float(number),
            Data::Integer(number) | Data::Float(number) => Content::number(number),
            Data::String(ref text) => Content::Str(text.clone()),
            Data::Container(Shape::Map, _) => self.dict(children, place).content().clone(),
            Data::Container(..) => {
                Content::List(self.heap.list(children.into_iter().map(|(_, value)| value).collect()))
            }
            _ => return Ok(self.unknown_from([], place)),
        };
        // Only in a file does it have a text of its own.
        Ok(if place.file == self.frame.module.file {
            Object::new(content, place)
        } else {
            Object::literal(content, place)
        })
    }
}
