//! The texts that hold Hadoop keys. Each is read onto a tape as one map from full key to value.

mod dialect;
mod environment;
mod lines;
mod neighbours;
mod nested;
mod repeats;
mod template;
mod xml;

use crate::check;
use crate::report::{Action, Edit, Effect, Fix};
use crate::syntax::json;
use crate::tape::splice::line_end;
use crate::tape::{Builder, Node, Reading, Span, Tag, Tape, Text};
use crate::yarn::settings::families::{SCHEDULER_PREFIX, is_cluster_key, is_hadoop_key};
use crate::yarn::settings::rules::{FILE_AS_SAVED, UNRECOGNISED_SETTINGS};
use dialect::{KeysDialect, KeysSyntax};

/// Which of a text's keys to read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    /// One configuration of a cluster.
    Scheduler,
    /// All of them. The text may be several files, one after another.
    Everything,
}

/// The keys that were found, in order and with their repeats, in a map that is still open.
struct FoundKeys {
    out: Builder,
    syntax: KeysSyntax,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Xml,
    Json,
    Yaml,
    Lines,
}

impl Format {
    fn of(text: &str) -> Self {
        let opens_yaml_block = |line: &str| {
            line.trim().split_once(':').is_some_and(|(key, rest)| {
                let is_heading = rest.is_empty() && !key.contains(['=', '.', ' ', '#']);
                is_heading || nested::is_file_name(key) || key == "- Classification"
            })
        };
        match text.trim_start().chars().next() {
            Some('<') => Self::Xml,
            Some('{' | '[' | '/') => Self::Json,
            _ if text.contains(':') && text.split(['\r', '\n']).any(opens_yaml_block) => Self::Yaml,
            _ => Self::Lines,
        }
    }
}

pub(crate) fn read_scheduler(reading: &mut Reading) -> Option<Tape> {
    if reading.wants_list() { json::read(reading) } else { read(reading, Wanted::Scheduler) }
}

/// As `read_scheduler`, with every definition of a key that is set more than once.
pub(crate) fn read_definitions(reading: &mut Reading) -> Option<Tape> {
    definitions(reading, Wanted::Scheduler)
        .map(|FoundKeys { out, syntax }| out.finish().with_dialect(KeysDialect::new(syntax)))
}

/// The export that a text of keys already is, if it is a whole XML file or plain lines.
pub(crate) fn written_format(text: &Text) -> Option<check::Format> {
    match definitions(&mut Reading::quiet(text), Wanted::Scheduler)?.syntax {
        KeysSyntax::Xml if text.body().contains("<configuration") => Some(check::Format::Xml),
        KeysSyntax::Lines => Some(check::Format::Properties),
        _ => None,
    }
}

pub(crate) fn read_settings(reading: &mut Reading) -> Option<Tape> {
    let tape = read(reading, Wanted::Everything)?;
    // Hadoop's own XML says what it is, and a file with no keys is how a fresh installation comes.
    let is_known = |node: Node| is_hadoop_key(node.key()) || node.is(Tag::Unknown);
    let is_recognised =
        Format::of(reading.text()) == Format::Xml || tape.root().is_empty() || tape.root().children().any(is_known);
    if is_recognised { Some(tape) } else { unrecognised(reading) }
}

/// Each configuration of a cluster in a text.
pub(crate) fn find(text: &Text) -> Vec<Span> {
    let body = text.body();
    if !body.contains("yarn.") && !body.contains("_yarn_") {
        return Vec::new();
    }
    let format = Format::of(body);
    let reading = &mut Reading::quiet(text);
    let has_xml_keys = || body.contains("<configuration") && body.contains("<name>yarn.");
    let is_one = match format {
        Format::Xml if body.contains(SCHEDULER_PREFIX) => true,
        Format::Lines if body.split(['\r', '\n']).any(|line| line.trim_start().starts_with(SCHEDULER_PREFIX)) => true,
        Format::Xml | Format::Lines => match definitions(reading, Wanted::Scheduler) {
            Some(found) => found.out.finish().root().children().any(|node| is_cluster_key(node.key())),
            None => has_xml_keys() && (format == Format::Xml || template::is_template(body)),
        },
        Format::Json | Format::Yaml => match nested::find(reading, format) {
            Some(spans) if spans.len() > 1 => return spans,
            Some(spans) => !spans.is_empty(),
            None if format == Format::Json && body.contains(SCHEDULER_PREFIX) => true,
            None => has_xml_keys() && (body.contains("kind: ConfigMap") || template::is_template(body)),
        },
    };
    is_one.then(|| Span::new(body.len() - body.trim_start().len(), body.trim_end().len())).into_iter().collect()
}

fn read(reading: &mut Reading, wanted: Wanted) -> Option<Tape> {
    if template::is_template(reading.text()) && definitions(&mut Reading::quiet(reading.whole), wanted).is_none() {
        return template::unreadable(reading);
    }
    let FoundKeys { mut out, syntax } = definitions(reading, wanted)?;
    if matches!(syntax, KeysSyntax::Xml) {
        warn_of_paste(reading);
    }
    template::add_first_statement(reading.text(), &mut out);
    let tape = repeats::without_overridden(out.finish(), syntax, reading);
    environment::warn_of_overridden_queues(tape.root(), reading);
    Some(tape.with_dialect(KeysDialect::new(syntax)))
}

/// What surrounds pasted XML is left out of the check, but a file that was saved with it does not load.
fn warn_of_paste(reading: &mut Reading) {
    let (whole, xml) = (reading.whole.whole().trim_start_matches('\u{feff}').trim(), reading.text().trim());
    if whole.len() != xml.len() {
        let message = "The XML was checked without what a terminal, a log or a browser has put around it. Hadoop \
            refuses a file that holds more than the XML.";
        let start = Span::at(reading.text().len() - reading.text().trim_start().len());
        let splice =
            Action::Splice { start: 0, was: reading.whole.whole().into(), text: format!("{xml}{}", line_end(xml)) };
        let source = reading.whole.source.clone();
        let fix = Fix { title: "Keep only the XML".into(), safe: false, source, edits: vec![Edit::new([], splice)] };
        reading.report(
            start,
            Vec::new(),
            FILE_AS_SAVED.problem(Effect::None, message, "Save only the XML.").fix(Some(fix)),
        );
    }
}

fn definitions(reading: &mut Reading, wanted: Wanted) -> Option<FoundKeys> {
    let whole = Span::new(0, reading.text().len());
    match Format::of(reading.text()) {
        Format::Xml => xml::read(reading, whole, wanted),
        Format::Lines => lines::read(reading, whole),
        format @ (Format::Json | Format::Yaml) => nested::read(reading, format, wanted),
    }
}

fn unrecognised<T>(reading: &mut Reading) -> Option<T> {
    let message = "No key of Hadoop or Spark is recognised in this text.";
    let help = "Give yarn-site.xml or capacity-scheduler.xml, or their keys in full as key=value lines or JSON.";
    reading.report(Span::default(), Vec::new(), UNRECOGNISED_SETTINGS.problem(Effect::Rejects, message, help));
    None
}
