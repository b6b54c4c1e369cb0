//! The `settings` context: one file or map of keys, or a list of them.

use super::HadoopKeys;

use crate::check::{Checker, ContextText, Opened, TextOr};
use crate::tape::{Node, Tag};
use serde::Serialize;

/// The keys of Hadoop's and Spark's files.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum HadoopSettings {
    Keys(HadoopKeys),
    /// Each is read by itself, and laid over those before it.
    Files(Vec<TextOr<HadoopKeys>>),
}

/// The files of the `settings`, each read into a map of keys.
pub(crate) struct SettingsFiles<'a>(Vec<Opened<'a>>);

impl<'a> SettingsFiles<'a> {
    /// `None` if there are no settings, or after reporting that one of them is unreadable.
    pub fn open(reader: &ContextText, cx: &mut Checker<'a>) -> Option<Self> {
        let given = cx.context(reader.key)?;
        let parts: Vec<_> = if given.is(Tag::List) { given.children().collect() } else { vec![given] };
        let files: Vec<_> = parts
            .into_iter()
            .map(|part| cx.open_part(reader, part).filter(|file| cx.map(file.root()).is_some()))
            .collect();
        files.into_iter().collect::<Option<_>>().map(Self)
    }

    pub fn maps(&self) -> impl Iterator<Item = Node<'_>> {
        self.0.iter().map(Opened::root)
    }
}
