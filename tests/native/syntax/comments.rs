//! Whatever is edited, and wherever the comments stand, none of them is lost.

use crate::support::{check, seeded};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value as Json, json};
use willitfit::{Action, Edit, Segment, Value, Within};

/// Each `~` is a place for a comment.
const GROUPS: [&str; 4] = [
    "bundles:~\n  - CPU: 1~\n    GPU: 2~\n~\n  - CPU: 3~\n    disk:~\n      4~\n  - {CPU: 5,~\n     GPU: 6}~\nname: \"a#b\"~\n",
    "name: it's~\nbundles:~\n- CPU: 1~\n- GPU: 2~\n  CPU: 3~\n-~\n  CPU: 4~\n",
    "bundles: [~\n  {CPU: 1,~\n   GPU: 2~\n  },~\n  {CPU: 3}~\n  , {GPU: 4}~\n  ]~\n",
    "placement_group([~\n  {'CPU': 1,~\n   'GPU': 2~\n  },~\n  {'CPU': 3}~\n  , {'GPU': 4}~\n],~\n  name='a#b'~\n)~\n",
];
const XML: &str = "<configuration>~\n<property>~<name>@.queues~</name>~<value>~a</value></property>~\n\
    <property>\n  <name>@.a.capacity</name>~\n  <value>1~00</value>~\n</property>~\n</configuration>";
const PROPERTIES: &str = "~\n@.queues=a\n~\n@.a.capacity=100\n~\n";
const ROOT: &str = "yarn.scheduler.capacity.root";

/// The text with a comment of its own in each chosen place, and those comments.
fn commented(template: &str, chosen: u16, comment: fn(usize) -> String) -> (String, Vec<String>) {
    let (mut text, mut comments) = (String::new(), Vec::new());
    for (place, part) in template.split('~').enumerate() {
        if place > 0 && chosen >> place & 1 == 1 {
            comments.push(comment(place).trim().to_owned());
            text += &comment(place);
        }
        text += part;
    }
    (text, comments)
}

fn edited(text: &str, kind: &'static str, path: Vec<Segment>, action: Action) -> Option<String> {
    let within = Some(Within { kind: kind.into(), ..Within::default() });
    willitfit::edit(text, &[Edit { action, path, within }]).ok()
}

fn group_edit() -> impl Strategy<Value = (Vec<Segment>, Action)> {
    let bundle = Value::map([("CPU", 9.into())]);
    let of_bundle = vec![
        Action::Remove,
        Action::Set { value: bundle.clone() },
        Action::Insert { value: bundle },
        Action::Move { to: 0 },
        Action::Move { to: 2 },
    ];
    let of_entry = vec![Action::Remove, Action::Set { value: 9.into() }, Action::Rename { to: "TPU".into() }];
    prop_oneof![
        (0..3usize, select(of_bundle)).prop_map(|(index, action)| (vec!["bundles".into(), index.into()], action)),
        (0..3usize, select(vec!["CPU", "GPU", "disk"]), select(of_entry))
            .prop_map(|(index, key, action)| (vec!["bundles".into(), index.into(), key.into()], action)),
    ]
}

fn bundles(text: &str) -> Json {
    check("placement-group", text, json!({})).value["bundles"].clone()
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn in_yaml_and_python(template in select(&GROUPS[..]), chosen: u16, crlf: bool, (path, action) in group_edit()) {
        let template = template.replace('\n', if crlf { "\r\n" } else { "\n" });
        let (text, comments) = commented(&template, chosen, |place| format!("  # it's {place},"));
        let Some(after) = edited(&text, "placement-group", path.clone(), action.clone()) else { return Ok(()) };
        prop_assert!(comments.iter().all(|comment| after.contains(comment)), "{text}\n{after}");
        let bare = edited(&template.replace('~', ""), "placement-group", path, action).unwrap();
        prop_assert_eq!(bundles(&after), bundles(&bare), "{}\n{}", text, after);
        prop_assert!(!check("placement-group", &after, json!({})).rules().contains(&"input/syntax"), "{after}");
    }

    #[test]
    fn in_xml_and_properties(
        is_xml: bool,
        chosen: u16,
        key in select(&["queues", "a.capacity", "a.state"][..]),
        action in select(vec![Action::Remove, Action::Set { value: "b".into() }]),
    ) {
        let (text, comments) = match is_xml {
            true => commented(&XML.replace('@', ROOT), chosen, |place| format!("<!-- {place} -->")),
            false => commented(&PROPERTIES.replace('@', ROOT), chosen, |place| format!("# {place}.")),
        };
        let after = edited(&text, "settings", vec![format!("{ROOT}.{key}").as_str().into()], action).unwrap();
        prop_assert!(comments.iter().all(|comment| after.contains(comment)), "{text}\n{after}");
    }
}

#[test]
fn a_removed_entry_leaves_its_comment() {
    let path = vec!["bundles".into(), 0.into(), "GPU".into()];
    let after = edited("bundles:\n- CPU: 1\n  GPU: 1 # why\n", "placement-group", path, Action::Remove);
    assert_eq!(after.unwrap(), "bundles:\n- CPU: 1\n  # why\n");
}

#[test]
fn a_list_is_not_written_anew_at_the_cost_of_an_expression() {
    let path = vec!["bundles".into(), 0.into(), "CPU".into()];
    let set = |text| edited(text, "placement-group", path.clone(), Action::Set { value: 2.into() });
    assert!(set("placement_group([{'CPU': 1, 'memory': 4}] * 2)").is_some());
    assert_eq!(set("placement_group([{'CPU': 1, 'memory': 4 * 1024}] * 2)"), None);
}
