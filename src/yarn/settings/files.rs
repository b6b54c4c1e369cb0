//! The `settings` context: one file or map of keys, or a list of them.

use super::HadoopKeys;
use super::families::is_yarn_key;
use super::rules::UNRECOGNISED_SETTINGS;
use crate::check::{Checker, ContextText, Opened, TextOr};
use crate::report::Effect;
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
        let files = Self(files.into_iter().collect::<Option<_>>()?);
        let keys = || files.maps().flat_map(Node::children);
        if keys().next().is_some() && !keys().any(|node| is_yarn_key(node.key().trim()) || node.is(Tag::Unknown)) {
            let message = "The settings hold no key of YARN, Spark or MapReduce, so no verdict rests on them.";
            let help = "Give yarn-site.xml and capacity-scheduler.xml, or an empty map for Hadoop's defaults.";
            cx.report(given, UNRECOGNISED_SETTINGS.problem(Effect::Unknown, message, help));
            return None;
        }
        Some(files)
    }

    pub fn maps(&self) -> impl Iterator<Item = Node<'_>> {
        self.0.iter().map(Opened::root)
    }
}
