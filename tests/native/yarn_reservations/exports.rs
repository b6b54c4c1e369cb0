use super::*;
use std::process::Command;
use willitfit::yarn::{Interpreter, ReservationDefinition, ReservationRequest, Resource, ResourceSizing};
use willitfit::{Format, print};

const NAME: &str = "it's \"a\" <b> & $(echo c) `d` \\u0022\r\né🙂";

fn printed(format: Format) -> (Json, String) {
    let input = with(reservation("R_ORDER", &[stage(4, 2, MINUTE), stage(1, 1, 5000)]), "name", NAME);
    let input = with(input, "recurrence", "86400000");
    let definition: ReservationDefinition = serde_json::from_value(input.clone()).unwrap();
    (input, print(&definition, format).unwrap())
}

#[test]
fn xml_and_json_read_back() {
    for format in [Format::Xml, Format::Json] {
        let (input, text) = printed(format);
        let report = check(text, cluster());
        assert_eq!((report.problems, report.value), (vec![], input));
    }
}

#[test]
fn a_shell_hands_curl_the_body_unchanged() {
    let (input, script) = printed(Format::Curl);
    // A stand-in for curl, which gives an id and shows the last of its arguments.
    let curl = r#"curl() { for last; do :; done; case "$last" in '<'*) printf %s "$last" >&2;; *) echo reservation_1_2;; esac; }"#;
    let output = Command::new("sh").args(["-c", &format!("{curl}\n{script}")]).output().unwrap();
    assert_eq!(output.stdout, b"reservation_1_2\n");
    let report = check(String::from_utf8(output.stderr).unwrap(), cluster());
    assert_eq!((report.problems, report.value), (vec![], input));
}

#[test]
fn java_strings_hold_only_ascii_and_no_live_escape() {
    let (_, java) = printed(Format::Java);
    assert!(java.contains(r#""it's \"a\" <b> & $(echo c) `d` \\u0022\r\n\u00e9\ud83d\ude42", "86400000""#), "{java}");
}

#[test]
fn a_sizing_keeps_its_other_types_in_java() {
    let sizing = ResourceSizing::new(Resource::new(2048, 2).with("yarn.io/gpu", 1)).with_num_allocations(3);
    let call = r#"ResourceSizing.newInstance(3, Resource.newInstance(2048L, 2, Map.ofEntries(Map.entry("yarn.io/gpu", 1L))));"#;
    assert!(print(&sizing, Format::Java).unwrap().contains(call));
}

#[test]
fn no_control_character_is_exported_raw() {
    let text = "a\u{1b}[2J\u{7f}\u{9b}\0\t\r";
    let stage = ReservationRequest::new(Resource::new(1024, 1).with(text, 1), 1);
    let reservation = ReservationDefinition::new(text, 0..1, Interpreter::All).with_name(text).with_request(stage);
    let reservation = ReservationDefinition { recurrence: text.into(), ..reservation };
    for format in [Format::Xml, Format::Curl, Format::Java, Format::Json] {
        let printed = print(&reservation, format).unwrap();
        assert!(!printed.contains(|letter: char| letter.is_control() && letter != '\n'), "{printed:?}");
    }
}
