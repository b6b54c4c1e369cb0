//! Compares the reader with saphyr-parser, on generated documents and on damaged ones.

use super::collections::{BARE_PAIR, UNSUPPORTED};
use super::cursor::Cursor;
use super::scalars::typed;
use crate::syntax::python::Fault;
use crate::syntax::tree::{Data, Item, Shape, overriding};
use crate::tape::Site;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use saphyr_parser::{Event, Parser, ScalarStyle};
use std::collections::HashMap;

/// Slips of layout that saphyr-parser refuses and we take, since they can mean only one thing.
const STRICTER: [&str; 6] = [
    "invalid indentation",
    "unknown anchor",
    "tab",
    "may not precede",
    "wrongly indented line",
    "valid YAML whitespace",
];

fn shown(item: &Item) -> String {
    let children =
        || item.children().iter().map(|child| format!("{:?}: {}", child.key(), shown(child))).collect::<Vec<_>>();
    match item.data() {
        Data::Container(Shape::Map, _) => format!("{{{}}}", children().join(", ")),
        Data::Container(..) => format!("[{}]", children().join(", ")),
        Data::String(text) => format!("{text:?}"),
        Data::Bool(value) => value.to_string(),
        _ => format!("{:?}", item.as_number()),
    }
}

fn build<'a>(
    event: Event<'a>,
    events: &mut impl Iterator<Item = Event<'a>>,
    anchors: &mut HashMap<usize, Item>,
) -> Option<Item> {
    let (data, anchor) = match event {
        Event::Scalar(text, style, anchor, _) => {
            (typed(&text).filter(|_| style == ScalarStyle::Plain).unwrap_or(Data::String((*text).into())), anchor)
        }
        Event::Alias(anchor) => return anchors.get(&anchor).map(|value| value.named("")),
        Event::SequenceStart(anchor, _) => {
            let mut items = Vec::new();
            while let Some(event) = events.next().filter(|event| *event != Event::SequenceEnd) {
                items.push(build(event, events, anchors)?);
            }
            (Data::container(Shape::List, items), anchor)
        }
        Event::MappingStart(anchor, _) => {
            let (mut entries, mut inherited) = (Vec::new(), Vec::new());
            while let Some(event) = events.next().filter(|event| *event != Event::MappingEnd) {
                let Event::Scalar(key, style, ..) = event else { return None };
                let value = build(events.next()?, events, anchors)?;
                if key == "<<" && style == ScalarStyle::Plain {
                    let sources = if value.is_list() { value.children() } else { std::slice::from_ref(&value) };
                    inherited.extend(sources.iter().rev().flat_map(|source| source.children().to_vec()));
                } else {
                    entries.push(value.named(&key));
                }
            }
            let entries = if inherited.is_empty() { entries } else { overriding(&[inherited, entries].concat()) };
            (Data::container(Shape::Map, entries), anchor)
        }
        _ => return None,
    };
    let item = data.at(Site::default());
    anchors.insert(anchor, item.clone());
    Some(item)
}

/// The documents, or `None` for some that our tree cannot hold.
fn theirs(text: &str) -> Result<Option<String>, String> {
    let events: Result<Vec<_>, _> = Parser::new_from_str(text).map(|event| event.map(|(event, _)| event)).collect();
    let (mut events, mut documents) = (events.map_err(|error| error.info().to_owned())?.into_iter(), Vec::new());
    while let Some(event) = events.next() {
        if let Event::DocumentStart(_) = event {
            documents.push(events.next().and_then(|event| build(event, &mut events, &mut HashMap::new())));
        }
    }
    let documents: Option<Vec<Item>> = documents.into_iter().collect();
    Ok(documents.map(|documents| shown(&Data::container(Shape::Tuple, documents).at(Site::default()))))
}

/// True if both read it. Otherwise both refuse it, or the difference is one that is meant.
#[track_caller]
fn agrees(text: &str) -> bool {
    let mut cursor = Cursor::new(text, 0);
    let ours = shown(&cursor.documents());
    match (cursor.fault, theirs(text)) {
        (None, Ok(theirs)) => {
            assert_eq!(Some(ours), theirs, "{text:?}");
            return true;
        }
        (None, Err(error)) => {
            assert!(STRICTER.iter().any(|word| error.contains(word)), "{text:?} gave {ours}: {error}")
        }
        (Some(Fault::Syntax(span, wording)), Ok(Some(_))) => {
            // saphyr-parser lets a plain scalar in brackets start with these, though YAML does not.
            let is_named = [UNSUPPORTED, BARE_PAIR].contains(wording)
                || wording.0.contains("tab")
                || span.of(text).starts_with(['|', '>']);
            assert!(is_named, "{text:?}: {} at {:?}", wording.0, span.of(text));
        }
        _ => {}
    }
    false
}

/// A value as it follows a key or a dash, with its further lines not yet indented.
fn block() -> impl Strategy<Value = String> {
    let scalar = prop::sample::select(vec![
        "a",
        "500m",
        "1.5",
        "-2",
        "~",
        "yes",
        "é 🦀",
        "a b",
        "a#b",
        "http://h:1/x",
        "a\n b",
        "'it''s # x'",
        "''",
        "'a\n\n  b '",
        r#""\t\x41\u00e9\"\\""#,
        "\"a \\\n  b\"",
        "&x 1",
        "*x",
        "*m",
    ]);
    let key = || prop::sample::select(vec!["k", "a.b/c", "two words", "1", "'q: r'", "\"s\"", "é"]);
    let flow = scalar.prop_map(String::from).prop_recursive(2, 8, 3, move |inner| {
        let gap = || prop::sample::select(vec![", ", ",", ",\n ", " , # c\n "]);
        let pair = (key(), inner.clone()).prop_map(|(key, value)| format!("{key}: {value}"));
        prop_oneof![
            (prop::collection::vec(inner, 0..3), gap()).prop_map(|(items, gap)| format!("[{}]", items.join(gap))),
            (prop::collection::vec(pair, 0..3), gap()).prop_map(|(pairs, gap)| format!("{{{}}}", pairs.join(gap))),
        ]
    });
    let lines = prop::collection::vec(prop::sample::select(vec!["a", "", "  b", "# c", "- d: e", " "]), 0..4);
    let text =
        ("[|>][-+]?1?( # c)?", lines).prop_map(|(header, lines)| format!(" {header}\n t\n {}", lines.join("\n ")));
    let leaf = prop_oneof![4 => (flow, "( # c)?").prop_map(|(value, comment)| format!(" {value}{comment}")), 1 => text, 1 => Just(String::new())];
    leaf.prop_recursive(3, 16, 3, move |inner| {
        let indented =
            |lines: Vec<String>, by: &str| format!("\n{}", lines.join("\n")).replace('\n', &format!("\n{by}"));
        let item = inner.clone().prop_map(|value| format!("-{value}"));
        let entry = || (key(), inner.clone()).prop_map(|(key, value)| format!("{key}:{value}"));
        let compact = prop::collection::vec(entry(), 1..3)
            .prop_map(|entries| format!("- {}", entries.join("\n").replace('\n', "\n  ")));
        let entries = prop_oneof![8 => entry(), 1 => Just("<<: *m".into()), 1 => Just("\n# c\nl:\n- 1\n- - 2".into())];
        prop_oneof![
            (prop::collection::vec(prop_oneof![item, compact], 1..4), " {1,3}")
                .prop_map(move |(items, by)| indented(items, &by)),
            (prop::collection::vec(entries, 1..4), " {1,3}", "( &y)?")
                .prop_map(move |(entries, by, anchor)| anchor + &indented(entries, &by)),
        ]
    })
}

fn stream() -> impl Strategy<Value = String> {
    let document = block().prop_map(|value| format!("m: &m {{k: &x 0, z: 9}}\nv:{value}\n"));
    (prop::collection::vec(document, 1..3), prop::sample::select(vec!["---\n", "...\n--- # c\n"]), "\n|\r\n|\r")
        .prop_map(|(documents, marker, end)| documents.join(marker).replace('\n', &end))
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(61), failure_persistence: None, ..Config::default() })]

    #[test]
    fn reads_what_saphyr_reads(text in stream()) {
        prop_assert!(agrees(&text), "{text:?}: {:?}", theirs(&text));
    }

    #[test]
    fn misreads_no_damaged_text(text in stream(), wounds in prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, "[-:,#&*!?|>'\"\\[\\]{}%@\\\\ \t\na.]{0,2}"), 1..3)) {
        let mut letters: Vec<char> = text.chars().collect();
        for (place, length, piece) in wounds {
            let at = place.index(letters.len());
            letters.splice(at..letters.len().min(at + length), piece.chars());
        }
        agrees(&(String::from_iter(letters) + "\n"));
    }
}
