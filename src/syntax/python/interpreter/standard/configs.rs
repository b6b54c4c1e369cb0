//! OmegaConf and Hydra. A config is a dict whose entries are its attributes too.

use super::Answer;
use super::paths::project_path;
use crate::syntax::python::interpreter::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, InputKind, Object, Table};
use crate::syntax::python::source::Place;
use std::rc::Rc;

/// What `hydra.main` gives, and with the function that it decorates, what that becomes.
struct HydraMain {
    /// That of the config. `None` if it is not known.
    path: Option<String>,
    function: Option<Object>,
}

pub fn is_config_class(class: &Object) -> bool {
    class.external_name().is_some_and(|name| name.starts_with("omegaconf.") && name.ends_with(".DictConfig"))
}

impl Interpreter<'_> {
    pub(super) fn config_call(&mut self, call: &Call) -> Answer {
        let (place, first) = (call.place, call.positional.first());
        if let Some(main) = call.callee.modelled::<HydraMain>() {
            return self.hydra_main(&main, call).map(Some);
        }
        if call.name() == Some("hydra.main") {
            return Ok(Some(Object::model(HydraMain { path: self.config_path(call), function: None }, place)));
        }
        let Some(function) = call.name().and_then(|name| name.strip_prefix("omegaconf.OmegaConf.")) else {
            return Ok(None);
        };
        let made = match (function, first) {
            ("create", None) => Some(self.dict(Vec::new(), place)),
            ("create", Some(text)) if text.as_str().is_some() => self.load(text, place)?,
            ("create" | "to_container" | "to_object", Some(config)) => config.notes().map(|_| config.clone()),
            ("load", Some(path)) => {
                let file = self.open_path(project_path(path).as_deref(), place);
                self.load(&file, place)?
            }
            ("from_cli" | "from_dotlist", _) => {
                let config = self.dict(Vec::new(), place);
                let words = self.words(first, place);
                words.map_or(Ok(None), |words| self.overridden(config, &words, place))?
            }
            ("merge", _) if call.spread.is_none() && call.positional.iter().all(|own| own.as_dict().is_some()) => {
                let table = self.heap.table();
                call.positional.iter().try_for_each(|config| self.merge_config(&table, config))?;
                Some(Object::new(Content::Dict(table), place))
            }
            ("set_struct" | "set_readonly" | "resolve", _) => Some(Object::none(place)),
            _ => None,
        };
        made.map(|made| self.as_config(&made, !function.starts_with("to_"))).transpose()
    }

    /// A deep copy whose dicts are configs, or are plain. A string that refers to other entries is not worked out.
    pub(in crate::syntax::python::interpreter) fn as_config(&mut self, value: &Object, is_config: bool) -> Evaluated {
        let place = value.place();
        let part = |py: &mut Self, part: &Object| {
            Ok(py.descend(|py| py.as_config(part, is_config))?.unwrap_or_else(|| py.too_deep(place)))
        };
        match value.content() {
            Content::Str(text) if text.contains("${") || &**text == "???" => Ok(self.not_followed(place)),
            Content::Dict(table) => {
                let entries = table.entries().into_iter().map(|(key, entry)| Ok((key, part(self, &entry)?)));
                let entries = entries.collect::<Evaluated<_>>()?;
                let copy = self.dict(entries, place).used_elsewhere();
                if let Some(own) = copy.as_dict() {
                    let mut notes = own.notes.borrow_mut();
                    (notes.is_config, notes.open) = (is_config, value.unknown());
                }
                Ok(copy)
            }
            Content::List(_) => {
                let listing = self.listing(value, place)?;
                let items = listing.items.iter().map(|item| part(self, item)).collect::<Evaluated<_>>()?;
                Ok(self.list_of(listing.with(items), place).used_elsewhere())
            }
            _ => Ok(value.used_elsewhere()),
        }
    }

    fn merge_config(&mut self, table: &Rc<Table>, config: &Object) -> Evaluated<()> {
        if config.unknown().is_some() {
            return self.update(table, config, config.place());
        }
        for (key, value) in config.entries().unwrap_or_default() {
            self.spend(1)?;
            match table.lookup(&key).as_ref().and_then(Object::as_dict).filter(|_| value.as_dict().is_some()) {
                Some(inner) => self.descend(|py| py.merge_config(inner, &value)).map(drop)?,
                None => {
                    let value = self.as_config(&value, true)?;
                    self.change_dict(table, &key, Some(value))?;
                }
            }
        }
        Ok(())
    }

    /// A config after words such as `trainer.workers=4`. `None` if one has another form.
    fn overridden(&mut self, config: Object, words: &[String], place: Place) -> Answer {
        for word in words {
            self.spend(word.len())?;
            let Some((name, text)) = word.trim_start_matches('+').split_once('=') else { return Ok(None) };
            if !name.split('.').all(|key| !key.is_empty() && key.chars().all(|it| it.is_alphanumeric() || it == '_')) {
                return Ok(None);
            }
            let value = match self.given_object(name, place).or_else(|| self.unknown_word(word, place)) {
                Some(value) => value,
                None if text.starts_with(['[', '{', '"', '\'']) => {
                    self.load(&Object::string(text, place), place)?.unwrap_or_else(|| self.not_followed(place))
                }
                None => Object::new(Content::guessed(text), place),
            };
            let value = self.as_input(InputKind::Argument, name, value, false);
            let nested =
                name.rsplit('.').fold(value, |value, key| self.dict(vec![(Object::string(key, place), value)], place));
            config.as_dict().map_or(Ok(()), |table| self.merge_config(table, &nested))?;
        }
        Ok(Some(config))
    }

    /// That of the file which `hydra.main` names. Its folder is relative to the module.
    fn config_path(&self, call: &Call) -> Option<String> {
        let (folder, name) = (call.argument(0, "config_path")?, call.argument(1, "config_name")?.as_str()?);
        let module = self.path_beside_module(folder, call.place)?;
        let extension = if name.ends_with(".yaml") { "" } else { ".yaml" };
        Some(format!("{module}/{name}{extension}").trim_start_matches('/').into())
    }

    fn hydra_main(&mut self, main: &HydraMain, call: &Call) -> Evaluated {
        let place = call.place;
        let Some(function) = &main.function else {
            return Ok(Object::model(
                HydraMain { path: main.path.clone(), function: call.positional.first().cloned() },
                place,
            ));
        };
        let config = match call.positional.first() {
            Some(given) => given.clone(),
            None => self.composed(main.path.as_deref(), place)?.unwrap_or_else(|| self.unknown(place)),
        };
        self.call(function, vec![config], Vec::new(), place)
    }

    /// The config that Hydra gives a program. `None` if its file was not given, or is put together from others.
    fn composed(&mut self, path: Option<&str>, place: Place) -> Answer {
        let file = self.open_path(path, place);
        let stands_alone = |config: &Object| {
            let defaults = config.get("defaults").and_then(|defaults| defaults.items()).unwrap_or_default();
            config.as_dict().is_some() && defaults.iter().all(|entry| entry.as_str() == Some("_self_"))
        };
        let (config, words) = (self.load(&file, place)?.filter(stands_alone), self.words(None, place));
        let Some((config, words)) = config.zip(words) else { return Ok(None) };
        let config = self.as_config(&config, true)?;
        self.overridden(config, &words, place)
    }
}
