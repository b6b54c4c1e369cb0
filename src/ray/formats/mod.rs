//! Ray requests and nodes as people paste them, and as they take them away.

mod editing;
mod llm;
mod logs;
mod nodes;
mod paste;
pub(super) mod print;
mod request;
mod rules;
mod script;
mod serve;

use crate::check::{Located, Part};
use crate::report::{Effect, Within};
use crate::syntax::limits::Limit;
use crate::syntax::tree::{Data, Entries, Item};
use crate::syntax::{Builder, Reading, Site, Span, Tape, Text};
use editing::{Editing, Form};
use paste::{Opened, Paste};
use request::{BUNDLE, CALL, GROUP, Made, Making, Request};

pub(super) use rules::RULES;

pub(super) const PART: Part = Part { find, ..Part::EMPTY };

pub(super) fn read_group(reading: &mut Reading) -> Option<Tape> {
    read(reading, GROUP)
}

pub(super) fn read_call(reading: &mut Reading) -> Option<Tape> {
    read(reading, CALL)
}

pub(super) fn read_bundle(reading: &mut Reading) -> Option<Tape> {
    read(reading, BUNDLE)
}

pub(super) fn read_nodes(reading: &mut Reading) -> Option<Tape> {
    let paste = match paste::open(reading, None)? {
        Opened::Record(tape) => return Some(tape),
        Opened::Paste(paste) => paste,
    };
    let nodes = nodes::read(&paste, reading)?;
    Some(write(&nodes, Entries::default(), Editing { syntax: paste.syntax, form: Form::Nodes }, reading))
}

fn find(text: &str) -> Vec<Located> {
    let text = Text::new(text, "input".into(), Within::default());
    let mut located = Vec::new();
    match paste::open(&mut Reading::quiet(&text), Some("")) {
        Some(Opened::Paste(paste)) => {
            paste.requests.iter().for_each(|request| located.push((request.kind, text.in_whole(request.span))));
        }
        // Checking it will say why it cannot be read.
        None if paste::mentions_ray(text.body()) => located.push((GROUP, Span::new(0, text.whole().len()))),
        _ => {}
    }
    located
}

fn read(reading: &mut Reading, kind: &'static str) -> Option<Tape> {
    let paste = match paste::open(reading, Some(kind))? {
        Opened::Record(tape) => return Some(tape),
        Opened::Paste(paste) => paste,
    };
    let mut requests: Vec<&Request> = paste.requests.iter().filter(|request| request.kind == kind).collect();
    if requests.is_empty() && kind != CALL {
        requests.extend(paste.requests.iter().filter(|request| request.has_bundles()));
    }
    let as_list = reading.wants_list() && kind != BUNDLE;
    let first = requests.get(reading.nth).copied();
    let mut maker = request::Maker::new(&paste, kind);
    let made = match first {
        Some(request) if !as_list || request.is_bare() => maker.make(request, reading),
        Some(_) => together(&mut maker, &requests, reading),
        None => paste.value(reading).and_then(|value| match value {
            Some(value) if !nodes::is_listing(&value) => Ok(request::bare(&value, kind, reading)),
            listing => Err(nothing_of_kind(&paste, kind, listing.is_some(), reading)),
        }),
    };
    let Made { mut record, mut context, mut form } = made.or_else(|unknown| unknown.map(Made::plain).ok_or(())).ok()?;
    if let Some(bundles) = record.get("bundles").filter(|bundles| kind == BUNDLE && bundles.is_list()) {
        let first = bundles.children().first().filter(|_| !reading.wants_list());
        (record, form) = (first.unwrap_or(bundles).clone(), Form::Plain);
    }
    if let Some(request) = first.filter(|_| !as_list && kind == GROUP) {
        context.put_some("alongside", maker.alongside(request, reading).as_ref());
    }
    context.put_word("api", "python");
    context.put_some("nodes", nodes::described(&paste, reading).as_ref());
    let syntax = first.map_or(paste.syntax, |request| request.syntax(&paste));
    Some(write(&record, context, Editing { syntax, form }, reading))
}

/// All the requests as one list, with each as many times as it runs at once.
fn together(maker: &mut request::Maker, requests: &[&Request], reading: &mut Reading) -> Making {
    let mut records = Vec::new();
    for request in requests {
        let made = match maker.make(request, reading) {
            Ok(made) => made,
            Err(unknown) => Made::plain(unknown.ok_or(None)?),
        };
        let copies = made.context.get("copies").and_then(Item::as_number).unwrap_or(1.0);
        if records.len() as f64 + copies > crate::syntax::limits::MAX_ITEMS as f64 {
            return Err(Some(Data::Past(Limit::Items).at(Site::default())));
        }
        records.extend_from_slice(Data::repeated(&[made.record], copies).at(Site::default()).children());
    }
    Ok(Made::plain(Item::list(records, Span::default())))
}

fn nothing_of_kind(paste: &Paste, kind: &str, lists_nodes: bool, reading: &mut Reading) -> Option<Item> {
    let span = logs::lines(reading.text()).next().map_or(Span::default(), |line| logs::span_of(line, reading.text()));
    let message = ["This text holds no ", kind, " to check."].concat();
    if let Some(other) = paste.requests.first() {
        reading.unreadable(
            other.span,
            message,
            ["What it holds is a ", other.kind, ", so check it as that kind."].concat(),
        )
    } else if lists_nodes || paste.is_manifest() || paste.status.is_some() {
        let help = "It describes a cluster or an application, but not what is asked of Ray. Give it as nodes, and paste the request.";
        reading.report(span, Vec::new(), rules::NO_REQUEST.problem(Effect::Unknown, message, help));
        None
    } else {
        let help = "Paste a call of placement_group, ScalingConfig or .options, a list of bundles, a Serve config, or ray status.";
        reading.unreadable(span, message, help)
    }
}

fn write(record: &Item, context: Entries, editing: Editing, reading: &mut Reading) -> Tape {
    let mut out = Builder::for_text();
    record.write(&mut out);
    context.at(Site::default()).write(&mut out);
    out.finish().with_dialect(editing).without_repeated_keys(reading)
}
