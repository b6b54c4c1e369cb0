//! However many edits one reading serves, the result is that of applying them one by one.

use crate::support::{check, seeded};
use proptest::prelude::*;
use serde_json::json;
use willitfit::{Action, Edit, Segment, Value, Within, edit};

const GROUPS: [&str; 6] = [
    r#"{"name": "g", "bundles": [{"CPU": 1}, {"CPU": 2, "a": 1}, {"GPU": 3, "a": 1, "b": 2}], "strategy": "PACK"}"#,
    "{\r\n  \"bundles\": [\r\n    {\"CPU\": 1},\r\n    {\r\n      \"a\": 2,\r\n      \"b\": 2\r\n    }\r\n  ],\r\n  \"strategy\": \"PACK\"\r\n}",
    "placement_group([\n    {'CPU': 1},  # one\n    {'CPU': 2, 'a': 1},\n    {'GPU': 3},  # three\n])\n",
    "b = {'CPU': 1, 'a': 2}\nplacement_group([b, {'GPU': 1}] + [{'b': 1}] * 2, strategy='PACK')\n",
    "deployments:\n- name: d\n  placement_group_bundles:\n  - CPU: 1  # one\n    a: 2\n  - {CPU: 2}\n  - GPU: 3\n",
    "deployments:\n- name: d\n  placement_group_bundles: [{CPU: 1}, {CPU: 2, a: 1}, {GPU: 3}]\n",
];

const SCHEDULERS: [&str; 3] = [
    "<configuration>\n  <property><name>@root.queues</name><value>a</value></property>\n  <!-- a -->\n  \
     <property><name>@root.a.capacity</name><value>100</value></property>\n</configuration>\n",
    "@root.queues=a\n# a\n@root.a.capacity=100",
    r#"{"@root.queues": "a", "@root.a.capacity": "100"}"#,
];
const PREFIX: &str = "yarn.scheduler.capacity.";

fn within(kind: &'static str, path: impl IntoIterator<Item = Segment>, action: Action) -> Edit {
    Edit { within: Some(Within { kind: kind.into(), ..Within::default() }), ..Edit::new(path, action) }
}

fn group_edit() -> impl Strategy<Value = Edit> {
    let name = || prop::sample::select(vec!["CPU", "GPU", "a", "b", "c"]);
    (0..8, 0..5usize, name(), name(), 4..99i32).prop_map(|(operation, index, key, other, number)| {
        let bundle = Value::map([(key, number.into())]);
        let (item, entry) = (vec!["bundles".into(), index.into()], vec!["bundles".into(), index.into(), key.into()]);
        let (path, action) = match operation {
            0 | 1 => (item, Action::Insert { value: bundle }),
            2 => (item, Action::Remove),
            3 => (item, Action::Set { value: bundle }),
            4 => (item, Action::Move { to: number as u32 % 3 }),
            5 => (entry, Action::Set { value: number.into() }),
            6 => (entry, Action::Remove),
            _ => (entry, Action::Rename { to: other.into() }),
        };
        within("placement-group", path, action)
    })
}

fn scheduler_edit() -> impl Strategy<Value = Edit> {
    let key = || prop::sample::select(vec!["a.capacity", "a.state", "b.capacity", "b.state", "c.capacity"]);
    (0..4, key(), key(), 0..99).prop_map(|(operation, key, other, number)| {
        let action = match operation {
            0 => Action::Remove,
            1 => Action::Rename { to: format!("{PREFIX}root.{other}") },
            _ => Action::Set { value: format!("{number}").into() },
        };
        within("capacity-scheduler", [format!("{PREFIX}root.{key}").as_str().into()], action)
    })
}

fn assert_as_one_by_one(kind: &str, text: &str, mut edits: Vec<Edit>) {
    let mut expected = text.to_owned();
    edits.retain(|one| edit(&expected, std::slice::from_ref(one)).map(|next| expected = next).is_ok());
    let together = edit(text, &edits).unwrap();
    let [got, wanted] = [&together, &expected].map(|text| check(kind, text, json!({})));
    assert_eq!(got.value, wanted.value, "\n{together}\n{expected}");
    assert_eq!(got.rules().contains(&"input/syntax"), wanted.rules().contains(&"input/syntax"), "\n{together}");
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn edits_of_a_group(text in prop::sample::select(&GROUPS[..]), edits in prop::collection::vec(group_edit(), 2..8)) {
        assert_as_one_by_one("placement-group", text, edits);
    }

    #[test]
    fn edits_of_keys(text in prop::sample::select(&SCHEDULERS[..]), edits in prop::collection::vec(scheduler_edit(), 2..8)) {
        assert_as_one_by_one("capacity-scheduler", &text.replace('@', PREFIX), edits);
    }
}

#[test]
fn an_edit_sees_what_another_request_did_to_the_list_that_they_share() {
    let text = "b = [{'CPU': 1}, {'CPU': 2}, {'CPU': 3}]\nplacement_group(b)\nplacement_group(b)\n";
    let of = |index, edit| Edit {
        within: Some(Within { kind: "placement-group".into(), index: Some(index), ..Within::default() }),
        ..edit
    };
    let edits = [
        of(0, Edit::new(["bundles".into(), 0.into()], Action::Remove)),
        of(1, Edit::new(["bundles".into(), 1.into(), "CPU".into()], Action::Set { value: 9.into() })),
    ];
    assert_eq!(edit(text, &edits), edit(&edit(text, &edits[..1]).unwrap(), &edits[1..]));
}

#[test]
fn splices_apply_in_turn_and_never_cut_a_character() {
    let splice =
        |start, was: &str, text: &str| Edit::new([], Action::Splice { start, was: was.into(), text: text.into() });
    let edits = [splice(3, "b", "B"), splice(3, "", "1"), splice(3, "", "2"), splice(0, "a", ""), splice(4, "B", "")];
    assert_eq!(edit("a😀b", &edits).unwrap(), "😀21");
    assert_eq!(edit("a😀b", &[splice(3, "b", ""), splice(2, "", "x")]).unwrap_err().index, 1);
}

#[test]
fn takes_thousands_of_new_keys_and_items() {
    let key = |n| format!("{PREFIX}root.q{n}.capacity");
    let set = |n| within("capacity-scheduler", [key(n).as_str().into()], Action::Set { value: "0".into() });
    for text in SCHEDULERS {
        let text = edit(&text.replace('@', PREFIX), &(0..2000).map(set).collect::<Vec<_>>()).unwrap();
        assert_eq!(check("capacity-scheduler", text, json!({})).value.as_object().unwrap().len(), 2002);
    }
    let bundle = |n: usize| Value::map([("CPU", (n + 10).into())]);
    let insert =
        |n: usize| within("placement-group", ["bundles".into(), (n / 2).into()], Action::Insert { value: bundle(n) });
    for text in [GROUPS[0], GROUPS[2], GROUPS[4]] {
        let text = edit(text, &(0..2000).map(insert).collect::<Vec<_>>()).unwrap();
        let bundles = &check("placement-group", text, json!({})).value["bundles"];
        assert_eq!([&bundles[0]["CPU"], &bundles[999]["CPU"], &bundles[2000]["CPU"]], [11, 2009, 1]);
    }
}

#[test]
fn edits_of_what_was_just_written_apply_in_turn() {
    let at = |path: &[Segment], action| within("placement-group", [&["bundles".into()], path].concat(), action);
    let set = |index: usize, amount: usize| at(&[index.into(), "CPU".into()], Action::Set { value: amount.into() });
    let insert = at(&[0.into()], Action::Insert { value: Value::map([("GPU", 1.into())]) });
    let edits = vec![set(0, 5), set(1, 6), set(0, 7), insert, set(0, 8), set(1, 9)];
    for text in GROUPS.into_iter().chain(["placement_group([{'CPU': 1}] * 4)"]) {
        assert_as_one_by_one("placement-group", text, edits.clone());
    }
    assert_eq!(edit(GROUPS[0], &[set(0, 5), set(0, 6), set(9, 1)]).unwrap_err().index, 2);
}

#[test]
fn appends_several_items_after_a_trailing_comma() {
    let text = "deployments:\n- name: d\n  placement_group_bundles: [{CPU: 1},]\n";
    let value = Value::map([("GPU", 1.into())]);
    let append = |index: usize| {
        within("placement-group", ["bundles".into(), index.into()], Action::Insert { value: value.clone() })
    };
    assert_as_one_by_one("placement-group", text, vec![append(1), append(2)]);
}
