//! The JSON reader against serde_json, and edits of JSON text against edits of its value.

use crate::support::{check, fixed, seeded, to_json, underlined};
use proptest::prelude::*;
use serde_json::{Value as Json, json};
use willitfit::{Action, Edit, Segment, Value, Within, edit};

fn any_json() -> impl Strategy<Value = Json> {
    let text = || "[a-c😀é\"\\\\\n#, ]{0,3}";
    let leaf = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        (-9..9).prop_map(Json::from),
        text().prop_map(Json::from)
    ];
    leaf.prop_recursive(3, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Json::from),
            prop::collection::vec((text(), inner), 0..4).prop_map(Json::from_iter),
        ]
    })
}

fn plain(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(value) => Value::Bool(*value),
        Json::Number(number) => Value::Number(number.as_f64().unwrap()),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => Value::List(items.iter().map(plain).collect()),
        Json::Object(entries) => Value::Map(entries.iter().map(|(key, value)| (key.clone(), plain(value))).collect()),
    }
}

fn paths(json: &Json) -> Vec<Vec<Segment>> {
    let children: Vec<(Segment, &Json)> = match json {
        Json::Array(items) => items.iter().enumerate().map(|(index, item)| (index.into(), item)).collect(),
        Json::Object(entries) => entries.iter().map(|(key, value)| (key.as_str().into(), value)).collect(),
        _ => Vec::new(),
    };
    let below = children
        .into_iter()
        .flat_map(|(step, child)| paths(child).into_iter().map(move |rest| [vec![step.clone()], rest].concat()));
    [Vec::new()].into_iter().chain(below).collect()
}

fn is_refused(text: &str) -> bool {
    check("resource", text, json!({})).rules().contains(&"input/syntax")
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn takes_exactly_what_serde_json_takes(json in any_json(), cut in any::<prop::sample::Index>(), noise in "[-+0-9eE.,:\"\\\\u\\[\\]{} \t]{0,2}", skip in 0..2usize) {
        let text: Vec<char> = json.to_string().chars().collect();
        let at = cut.index(text.len());
        let damaged: String = text[..at].iter().copied().chain(noise.chars()).chain(text[at + skip..].iter().copied()).collect();
        prop_assert_eq!(is_refused(&damaged), serde_json::from_str::<Json>(&damaged).is_err(), "{}", damaged);
    }

    #[test]
    fn reads_numbers_and_names_exactly(memory in -(1i64 << 53)..1 << 53, name in "[^\u{0}-\u{7f}]{1,4}[\u{0}-\u{1f}\"\\\\]") {
        let value = json!({"memory": memory, "vCores": 1, name.clone(): 2});
        let escaped: String = name.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect();
        for text in [value.to_string(), format!(r#"{{"memory": {memory}.0e0, "vCores": 1, "{escaped}": 2}}"#)] {
            prop_assert_eq!(&check("resource", text, json!({})).value, &value);
        }
    }

    #[test]
    fn editing_the_text_is_editing_the_value(json in any_json(), new in any_json(), choice in any::<prop::sample::Index>(), op in 0..6, pretty: bool) {
        let mut path = choice.get(&paths(&json)).clone();
        let action = match op {
            0 => Action::Set { value: plain(&new) },
            1 => Action::Insert { value: plain(&new) },
            2 => Action::Remove,
            3 => Action::Rename { to: "a".into() },
            4 => Action::Move { to: 1 },
            _ => {
                path.extend(["new".into(), "newer".into()]);
                Action::Set { value: plain(&new) }
            }
        };
        let text = if pretty { format!("{json:#}").replace('\n', "\r\n") } else { json.to_string() };
        let mut value = plain(&json);
        let expected = value.apply(&path, &action).map(|()| to_json(&value));
        let edited = edit(&text, &[Edit { action, path, within: Some(Within::default()) }]);
        prop_assert_eq!(edited.ok().map(|text| serde_json::from_str::<Json>(&text).unwrap()), expected);
    }
}

#[test]
fn ranges_and_fixes_stay_right_after_emoji_and_round_a_paste() {
    let text = "\u{feff}```json\r\n{\"😀\": 1,\r\n\t\"memory\": 1, \"vcores\": 1}\r\n```\r\n";
    let report = check("resource", text, json!({}));
    let problem = report.only();
    assert_eq!((&*problem.message, &*problem.help), ("vcores is not a field of a resource.", "Did you mean vCores?"));
    assert_eq!(underlined(text, problem), "\"vcores\"");
    assert_eq!(problem.range.map(|range| (range.line, range.column)), Some((3, 15)));
    assert_eq!(fixed(text, &problem.fixes[0]), text.replace("vcores", "vCores"));
}

#[test]
fn syntax_errors_name_their_cause() {
    for (text, marked, words) in [
        (r#"{"memory": 1, "vCores": 1,}"#, ",", "no comma after the last entry"),
        (r#"{"memory": 1 "vCores": 1}"#, "\"", "needs a comma or }"),
        ("{“memory”: 1}", "“", "typographic quotes"),
        ("{\"memory\":\u{a0}1}", "\u{a0}", "special space"),
        (r#"{"memory": 01}"#, "01", "not a JSON number"),
        ("{\"memory\": 1, // MB\n}", "/", "no comments"),
        (r#"{"memory": 1"#, "", "The text ends"),
    ] {
        let report = check("resource", text, json!({}));
        let problem = report.only();
        assert!(format!("{} {}", problem.message, problem.help).contains(words), "{problem:?}");
        assert_eq!(underlined(text, problem), marked);
    }
}

#[test]
fn a_splice_refuses_text_that_has_changed() {
    let text = r#"{"memory": 1, "vCores": 1,}"#;
    let fix = check("resource", text, json!({})).only().fixes[0].clone();
    assert_eq!(fixed(text, &fix), r#"{"memory": 1, "vCores": 1}"#);
    assert!(edit(&format!(" {text}"), &fix.edits).is_err());
}

#[test]
fn the_last_of_a_repeated_key_wins_with_a_warning() {
    let report = check("resource", r#"{"memory": 1, "vCores": 1, "memory": 2}"#, json!({}));
    assert_eq!(report.only().message, r#""memory" is given again further on, so this value is ignored."#);
    assert_eq!(report.value, json!({"memory": 2, "vCores": 1}));
}

#[test]
fn every_trailing_comma_is_reported_at_once() {
    let text = r#"{"capability": {"memory": 1, "vCores": 1,}, "numContainers": 1, }"#;
    let report = check("reservation-request", text, json!({}));
    let edits: Vec<_> = report.problems.iter().rev().flat_map(|problem| problem.fixes[0].edits.clone()).collect();
    let mended = willitfit::edit(text, &edits).unwrap();
    assert_eq!(mended, r#"{"capability": {"memory": 1, "vCores": 1}, "numContainers": 1 }"#);
}
