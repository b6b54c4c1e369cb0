use super::texts::{formats, property, xml};
use super::*;
use crate::support::seeded;
use proptest::prelude::*;
use willitfit::yarn::{CapacityScheduler, HadoopKeys};
use willitfit::{Action, Edit, Format, edit, print};

fn apply(text: &str, key: &str, action: Action) -> String {
    edit(text, &[Edit::new([format!("{PREFIX}{key}").as_str().into()], action)]).unwrap()
}

fn set(text: &str, key: &str, value: &str) -> String {
    apply(text, key, Action::Set { value: value.into() })
}

#[test]
fn setting_a_share_leaves_all_else_alone() {
    let text = xml(&["  <!-- agreed in May -->\n", &property("root.a.capacity", "70")].concat());
    assert_eq!(set(&text, "root.a.capacity", "40"), text.replace("70", "40"));
    assert_eq!(set(&set(&text, "root.a.capacity", ""), "root.a.capacity", "70"), text);
}

#[test]
fn a_new_key_goes_after_its_queues_others_in_their_style() {
    let capacity = property("root.a.capacity", "70");
    let expected = xml(&[property("root.b.state", "RUNNING"), capacity.clone()].concat());
    let crlf = |text: &str| text.replace('\n', "\r\n");
    assert_eq!(set(&crlf(&xml(&capacity)), "root.b.state", "RUNNING"), crlf(&expected));
}

#[test]
fn attributes_and_empty_elements_take_a_value() {
    for written in ["<property name='KEY' value='1'/>", "<property><name>KEY</name><value/></property>"] {
        let text = xml(&written.replace("KEY", "yarn.scheduler.capacity.root.a.state"));
        assert_eq!(run(&set(&text, "root.a.state", "<'&\">")).value["yarn.scheduler.capacity.root.a.state"], "<'&\">");
    }
}

#[test]
fn a_key_can_be_renamed_and_removed_in_every_format() {
    for text in formats() {
        let renamed =
            apply(&set(&text, "root.a.x", "1"), "root.a.x", Action::Rename { to: format!("{PREFIX}root.a.priority") });
        assert_eq!(run(&renamed).value["yarn.scheduler.capacity.root.a.priority"], "1");
        assert_eq!(apply(&renamed, "root.a.priority", Action::Remove), text);
    }
}

const AWKWARD: &str = "[ -~\t\r\né🐘]{1,12}";

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn any_value_that_is_set_reads_back(value in AWKWARD, key in "root\\.[ab]\\.(capacity|state)") {
        for text in formats() {
            let read = run(&set(&text, &key, &value)).value;
            prop_assert_eq!(&read[format!("{PREFIX}{key}")], &json!(value));
        }
    }

    #[test]
    fn printed_keys_read_back(name in "[!-~]{1,8}", value in AWKWARD) {
        let keys = CapacityScheduler(HadoopKeys::new().with(&format!("{PREFIX}{name}"), value));
        for format in [Format::Xml, Format::Properties, Format::Json] {
            prop_assert_eq!(run(&print(&keys, format).unwrap()).value, json!(keys));
        }
    }
}

#[test]
fn the_title_of_a_renaming_has_the_keys_ending() {
    for (keys, ending) in [("a.priority=1", "priority"), ("a.priority=1; a.state=RUNNING", "*")] {
        assert_eq!(run(&with(keys)).only().fixes[0].title, format!("Rename to {PREFIX}root.a.{ending}"));
        mended(&with(keys), cluster());
    }
}
