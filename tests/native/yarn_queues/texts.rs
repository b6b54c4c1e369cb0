use super::*;
use willitfit::yarn::{CapacityScheduler, HadoopKeys};
use willitfit::{Effect, find};

pub(super) fn property(key: &str, value: &str) -> String {
    format!("  <property>\n    <name>{PREFIX}{key}</name>\n    <value>{value}</value>\n  </property>\n")
}

/// Two queues, of which `a` has no capacity unless `more` gives it one.
pub(super) fn xml(more: &str) -> String {
    let start = "<configuration xmlns:xi=\"http://www.w3.org/2001/XInclude\">\n";
    [start, &property("root.queues", "a,b"), &property("root.b.capacity", "30"), more, "</configuration>\n"].concat()
}

/// The same two queues in each format.
pub(super) fn formats() -> Vec<String> {
    let keys = run(&lines(TWO_QUEUES)).value;
    let list: Vec<_> =
        keys.as_object().unwrap().iter().map(|(name, value)| json!({ "name": name, "value": value })).collect();
    let attributes = json!({ "final": { "yarn.scheduler.capacity.root.queues": "true" } });
    let ambari =
        json!({ "items": [{ "type": "capacity-scheduler", "properties_attributes": attributes, "properties": keys }] });
    let mut texts = vec![lines(TWO_QUEUES), xml(&property("root.a.capacity", "70"))];
    texts.extend([keys, json!({ "property": list }), ambari].map(|value| format!("{value:#}")));
    texts
}

#[test]
fn every_format_is_found_and_gives_the_same_layout() {
    let expected = run(&lines(TWO_QUEUES)).outcome;
    for text in formats() {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(find(&text).iter().map(|found| found.kind).collect::<Vec<_>>(), [KIND]);
        let report = run(&text);
        assert_eq!((report.problems, &report.outcome), (vec![], &expected), "{text}");
    }
}

#[test]
fn a_value_is_underlined_after_an_emoji() {
    let text = xml(&["<!-- 🐘 -->", &property("root.a.capacity", "lots")].concat());
    assert_eq!(underlined(&text, run(&text).only()), "lots");
}

#[test]
fn the_definition_that_loses_is_the_one_underlined() {
    let (first, second) = (property("root.a.capacity", "70"), property("root.a.capacity", "10"));
    let text = xml(&[&*second, &first].concat());
    assert_eq!(mended(&text, cluster()), xml(&first));
    let first = first.replace("</value>", "</value><final>true</final>");
    let text = xml(&[&*first, &second].concat());
    assert!(run(&text).only().message.contains("is final further up"));
    assert_eq!(mended(&text, cluster()), xml(&first));
}

#[test]
fn variables_expand_and_are_not_overwritten_by_fixes() {
    let report = run(&(lines("root.queues=a,b; root.a.capacity=${share}; root.b.capacity=50") + "share=60\n"));
    assert!(report.only().message.contains("110") && report.only().fixes.is_empty());
    assert!(run(&with("root.a.priority=${rank}")).only().help.contains("\"rank\""));
    assert!(run(&(with("root.a.priority=${x}") + "x=${y}\ny=${x}\n")).only().message.contains("20 substitutions"));
}

#[test]
fn nothing_rests_on_an_include_or_the_environment() {
    for text in [xml("<xi:include href=\"a.xml\"/>"), xml(&property("root.a.capacity", "${env.SHARE:-10}"))] {
        let report = run(&text);
        assert_eq!((report.only().effect, &report.outcome["certain"]), (Effect::Unknown, &json!(false)));
    }
}

#[test]
fn what_does_not_rest_on_them_is_still_refused() {
    let bad = property("root.a.capacity", "lots");
    assert!(!run(&xml(&["<xi:include href=\"a.xml\"/>", &bad].concat())).ok);
    assert!(run(&xml(&[&bad, "<xi:include href=\"a.xml\"/>"].concat())).ok);
    assert!(!run(&xml(&property("root.a.priority", "${env.RANK}"))).ok);
}

#[test]
fn malformed_xml_names_its_cause() {
    let sound = xml(&property("root.a.capacity", "70"));
    let text = format!("\n<?xml version=\"1.0\"?>\n{sound}");
    assert_eq!(mended(&text, cluster()), text[1..]);
    let text = sound.replacen("</value>", "</valeu>", 1);
    assert_says(&text, run(&text).only(), "</valeu>", "\"</valeu>\" does not close the element that is open.");
    assert_eq!(run(&sound.replace("a,b", "a & b")).only().help, "Write & as &amp;.");
}

#[test]
fn entities_are_expanded_within_a_bound() {
    let body = xml(&property("root.a.capacity", "&share;"));
    assert_eq!(run(&format!("<!DOCTYPE configuration [<!ENTITY share \"70\">]>{body}")).problems, []);
    let external = format!("<!DOCTYPE configuration [<!ENTITY share SYSTEM \"share.txt\">]>{body}");
    assert_eq!(run(&external).only().effect, Effect::Unknown);
    let flood = format!("<!DOCTYPE a [<!ENTITY x \"{}\">]><a>{}</a>", "x".repeat(50_000), "&x;".repeat(50_000));
    assert_eq!(run(&flood).rules(), ["input/limit"]);
    assert_eq!(run(&["<a>".repeat(5000), "</a>".repeat(5000)].concat()).rules(), ["input/limit"]);
}

#[test]
fn lines_may_be_commented_spaced_and_continued() {
    let text = format!(
        "# queues\n\n{PREFIX}root.queues = a,\\\n   b\n  {PREFIX}root.a.capacity:\t70 \n{PREFIX}root.b.capacity=\\u00330"
    );
    assert_eq!(run(&text).value, run(&lines(TWO_QUEUES)).value);
}

#[test]
fn quoted_values_are_one_warning() {
    let text = lines(r#"root.queues="a,b"; root.a.capacity="70"; root.b.capacity="30""#);
    assert_eq!(run(&text).only().help, "Remove the quotes.");
}

#[test]
fn bare_properties_are_told_to_be_wrapped() {
    let text = [property("root.queues", "a"), property("root.a.capacity", "100")].join("\n");
    let report = run(&text);
    assert_says(
        &text,
        report.only(),
        "<property>",
        "\"<property>\" is outside the root element, and XML has only one.",
    );
    assert!(report.only().help.ends_with("go between <configuration> and </configuration>."));
    assert_eq!(run(&format!("<configuration>{text}</configuration>")).problems, []);
}

#[test]
fn a_final_property_with_no_value_locks_its_key() {
    let lock = format!("<property><name>{PREFIX}root.a.capacity</name><final>true</final></property>");
    let value = property("root.a.capacity", "70");
    assert!(run(&xml(&[&*lock, &value].concat())).rules().contains(&"yarn/capacity-sum"));
    assert!(run(&xml(&[&*value, &lock, &property("root.a.capacity", "5")].concat())).ok);
    let site = format!("<configuration>{lock}</configuration>");
    assert!(!check(KIND, lines(TWO_QUEUES), json!({ "settings": site })).ok);
}

#[test]
fn an_empty_second_value_leaves_the_first() {
    assert_eq!(run(&xml(&property("root.a.capacity", "70</value><value>"))).problems, []);
}

#[test]
fn printed_lines_read_back_and_hold_no_control_character() {
    let keys =
        HadoopKeys::new().with(&format!("{PREFIX}a b"), " =\u{1b}[0m\u{c}\\🐘\n ").with(&format!("{PREFIX}q"), "\"a\"");
    let scheduler = CapacityScheduler(keys);
    let text = willitfit::print(&scheduler, willitfit::Format::Properties).unwrap();
    assert!(!text.replace('\n', "").contains(char::is_control), "{text}");
    assert_eq!(run(&text).value, json!(scheduler));
    assert_eq!(run(&format!("{PREFIX}q=\\ud83d\\udc18")).value, json!({ format!("{PREFIX}q"): "🐘" }));
}
