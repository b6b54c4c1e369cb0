use crate::support::{check, seeded, to_json};
use proptest::prelude::*;
use serde_json::json;
use willitfit::{Action, Edit, Segment, Value, Within};

fn path(dotted: &str) -> Vec<Segment> {
    dotted.split('.').map(|part| part.parse().map_or(part.into(), Segment::Index)).collect()
}

fn edited(kind: &'static str, text: &str, dotted: &str, action: Action) -> Option<String> {
    let within = Some(Within { kind: kind.into(), ..Within::default() });
    willitfit::edit(text, &[Edit { action, path: path(dotted), within }]).ok()
}

fn set(value: impl Into<Value>) -> Action {
    Action::Set { value: value.into() }
}

fn rename(to: &str) -> Action {
    Action::Rename { to: to.into() }
}

fn bundle(name: &str, quantity: i32) -> Value {
    Value::map([(name, quantity.into())])
}

#[track_caller]
fn assert_edits(kind: &'static str, text: &str, cases: Vec<(&str, Action, &str, &str)>) {
    for (dotted, action, before, after) in cases {
        assert!(text.contains(before), "{before}");
        assert_eq!(edited(kind, text, dotted, action), Some(text.replacen(before, after, 1)), "{dotted}");
    }
}

#[test]
fn edits_a_group_where_it_is_written() {
    let text = "b = [\n    {'CPU': 1},  # head\n    dict(GPU=2),\n]\npg = placement_group(b, name='x')  # kept\n";
    assert_edits(
        "placement-group",
        text,
        vec![
            ("bundles.0.CPU", set(4), "1}", "4}"),
            ("bundles.0.GPU", set(1), "1}", "1, \"GPU\": 1}"),
            ("bundles.1.CPU", set(1), "=2", "=2, CPU=1"),
            ("bundles.1.GPU", rename("TPU"), "GPU", "TPU"),
            ("bundles.1.GPU", rename("a:b"), "dict(GPU=2)", "{\"a:b\": 2}"),
            ("bundles.1", Action::Remove, "    dict(GPU=2),\n", ""),
            ("bundles.2", Action::Insert { value: bundle("x", 1) }, "=2)", "=2),\n    {\"x\": 1}"),
            (
                "bundles.1",
                Action::Move { to: 0 },
                "{'CPU': 1},  # head\n    dict(GPU=2),",
                "dict(GPU=2),\n    {'CPU': 1},  # head",
            ),
            ("strategy", set("SPREAD"), "'x'", "'x', strategy=\"SPREAD\""),
            ("name", Action::Remove, ", name='x'", ""),
        ],
    );
}

#[test]
fn writes_runs_of_equal_bundles() {
    let run = "[{'CPU': 1}] * 4";
    assert_edits(
        "placement-group",
        run,
        vec![
            ("bundles.1.CPU", set(2), run, r#"[{"CPU": 1}, {"CPU": 2}] + [{"CPU": 1}] * 2"#),
            ("bundles.0", Action::Remove, run, r#"[{"CPU": 1}] * 3"#),
            ("strategy", set("SPREAD"), run, "placement_group([{'CPU': 1}] * 4, strategy=\"SPREAD\")"),
        ],
    );
    assert_edits(
        "placement-group",
        "ScalingConfig(num_workers=2, use_gpu=True)",
        vec![
            ("bundles.0", Action::Remove, "=2", "=1"),
            ("bundles", set(vec![bundle("CPU", 4); 2]), "use_gpu=True", "resources_per_worker={\"CPU\": 4}"),
            ("strategy", set("SPREAD"), "True", "True, placement_strategy=\"SPREAD\""),
        ],
    );
}

#[test]
fn resources_move_between_keywords_and_the_dict() {
    let text = "f.options(num_gpus=1, resources={'disk': 2 * 3}, runtime_env=env).remote()";
    let group = Value::map([("bundles", vec![bundle("CPU", 1)].into())]);
    let in_group = "env, scheduling_strategy=ray.util.scheduling_strategies.PlacementGroupSchedulingStrategy(ray.util.placement_group([{\"CPU\": 1}])))";
    assert_edits(
        "call-options",
        text,
        vec![
            ("resources.CPU", set(0), "env)", "env, num_cpus=0)"),
            ("resources.net", set(1), "3}", "3, \"net\": 1}"),
            ("resources.GPU", rename("CPU"), "num_gpus", "num_cpus"),
            ("resources.GPU", rename("G"), "num_gpus=1, resources={'disk'", "resources={\"G\": 1, \"disk\""),
            ("resources.disk", rename("CPU"), "resources={'disk': 2 * 3}", "num_cpus=2 * 3"),
            ("resources.disk", Action::Remove, " resources={'disk': 2 * 3},", ""),
            ("name", set("a\"b"), "env)", "env, name=\"a\\\"b\")"),
            ("group", set(group), "env)", in_group),
        ],
    );
    assert_edits(
        "call-options",
        "@ray.remote\ndef f(): pass",
        vec![("resources.GPU", set(1), "remote", "remote(num_gpus=1)")],
    );
}

#[test]
fn edits_yaml_in_its_own_layout() {
    let text = "name: Rank\nplacement_group_bundles:\n- CPU: 1  # actor\n  disk: 1\n- {GPU: 1}\nnum_replicas: 2\n";
    assert_edits(
        "placement-group",
        text,
        vec![
            ("bundles.0.GPU", set(1), "disk: 1", "disk: 1\n  GPU: 1"),
            ("bundles.1.CPU", set(1), "GPU: 1", "GPU: 1, CPU: 1"),
            ("bundles.0.disk", Action::Remove, "  disk: 1\n", ""),
            ("bundles.0.CPU", Action::Remove, "CPU: 1  # actor", "# actor"),
            ("bundles.1", Action::Remove, "- {GPU: 1}\n", ""),
            ("bundles.1", Action::Insert { value: bundle("a:b", 1) }, "- {GPU", "- {\"a:b\": 1}\n- {GPU"),
            ("strategy", set("SPREAD"), ": 2", ": 2\nplacement_group_strategy: SPREAD"),
        ],
    );
}

const GROUPS: [&str; 11] = [
    r#"{"bundles": [{"CPU": 1, "GPU": 1, "disk": 1}, {"GPU":1,"CPU":2}, {"disk": 1}, {"CPU": 4}]}"#,
    "bundles:\n-\n  CPU: 1\n  # and\n  GPU: 1\n\n- disk: 1\n\n- CPU: 2\n",
    "a = {\n  'CPU': 1,\n  'GPU': 1,\n}\nplacement_group([\n  a,\n  {'disk': 1},\n  {'CPU': 1},\n])",
    "placement_group([{'CPU': 1}, {'GPU': 1, 'CPU': 2},], 'PACK', 'a')",
    "n = 2\nw = dict(CPU=n)\nplacement_group(\n\t[w] * n + [{'GPU': 1}, w],  # why,\n\tname='a'  # so,\n)",
    "placement_group([{'CPU': i} for i in range(1, 4)])",
    "base = {'CPU': 1}\nplacement_group([{**base, 'CPU': 2}, {**base, 'GPU': 1}, dict(base, CPU=3)])",
    "[{'CPU': 1}] * 2",
    "bundles:\r\n- CPU: 1\r\n- GPU: 1  # one\r\n  CPU: 2\r\nname: a\r\n",
    "bundles:\n  - &a\n    CPU: 1\n  - *a\n  - {<<: *a, GPU: 1}\nname:\n",
    "{bundles: [{CPU: 1}, {GPU: 1},\n  {CPU: 2}]}",
];
const CALLS: [&str; 3] = [
    "f.options()",
    "f.options(\n    num_cpus=1,  # one\n    resources={'disk': 1, 'net': 2},\n    name='a',\n)",
    "pg = placement_group([{'CPU': 9}])\nr = {'disk': 1}\nA.options(resources=r, scheduling_strategy=PlacementGroupSchedulingStrategy(pg))",
];

fn change(kind: &str) -> impl Strategy<Value = (String, Action)> {
    let name = || prop::sample::select(vec!["CPU", "GPU", "disk", "a b"]);
    let holder = if kind == "call-options" {
        Just("resources".to_owned()).boxed()
    } else {
        (0..3).prop_map(|at| format!("bundles.{at}")).boxed()
    };
    let list = if kind == "call-options" { "group.bundles" } else { "bundles" };
    let of_resource = prop_oneof![(1..4).prop_map(set), Just(Action::Remove), name().prop_map(rename)];
    let of_bundle = prop_oneof![
        Just(Action::Remove),
        (0..3u32).prop_map(|to| Action::Move { to }),
        (name(), 1..3).prop_map(|(name, size)| Action::Insert { value: bundle(name, size) }),
    ];
    prop_oneof![
        3 => (holder, name(), of_resource).prop_map(|(holder, name, action)| (format!("{holder}.{name}"), action)),
        2 => (0..3, of_bundle).prop_map(move |(at, action)| (format!("{list}.{at}"), action)),
        1 => "[a-c'\"\n:#]{1,3}".prop_map(|name| ("name".to_owned(), set(name))),
    ]
}

/// What a form relies on: editing the text comes to the same as editing its value.
fn assert_in_step(kind: &'static str, text: &str, changes: Vec<(String, Action)>) {
    let mut text = text.to_owned();
    for (dotted, action) in changes {
        let mut value = willitfit::kind(kind).unwrap().check(&text, &json!({})).value.unwrap();
        let (whole, before) = (path(&dotted), to_json(&value));
        let holder = before.pointer(format!("/{}", dotted.replace('.', "/")).rsplit_once('/').unwrap().0);
        if holder.is_none_or(|holder| holder.is_null()) || value.apply(&whole, &action).is_none() {
            continue;
        }
        let after = edited(kind, &text, &dotted, action.clone());
        // An edit that would lose a comment or an expression is declined.
        if after.is_none() && ["#", " for ", "* n", "**", "&a", "  a,", "=r"].iter().any(|sign| text.contains(sign)) {
            continue;
        }
        let after = after.unwrap_or_else(|| panic!("{text}\ncannot take {action:?} at {dotted}"));
        assert_eq!(
            check(kind, &after, json!({})).value,
            to_json(&value),
            "{text}\n{action:?} at {dotted} gave\n{after}"
        );
        text = after;
    }
}

/// Edits that share a reading must come to the same as edits that each have their own.
fn assert_same_at_once(kind: &'static str, text: &str, changes: Vec<(String, Action)>) {
    let (mut in_turn, mut edits) = (text.to_owned(), Vec::new());
    for (dotted, action) in changes {
        let Some(after) = edited(kind, &in_turn, &dotted, action.clone()) else { continue };
        in_turn = after;
        edits.push(Edit {
            action,
            path: path(&dotted),
            within: Some(Within { kind: kind.into(), ..Within::default() }),
        });
        let at_once = willitfit::edit(text, &edits).unwrap();
        assert_eq!(
            check(kind, &at_once, json!({})).value,
            check(kind, &in_turn, json!({})).value,
            "{at_once}\n{in_turn}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_groups_edits_may_come_at_once(text in prop::sample::select(&GROUPS[..]), changes in prop::collection::vec(change("placement-group"), 2..6)) {
        assert_same_at_once("placement-group", text, changes);
    }

    #[test]
    fn a_calls_edits_may_come_at_once(text in prop::sample::select(&CALLS[..]), changes in prop::collection::vec(change("call-options"), 2..6)) {
        assert_same_at_once("call-options", text, changes);
    }

    #[test]
    fn a_groups_text_keeps_in_step(text in prop::sample::select(&GROUPS[..]), changes in prop::collection::vec(change("placement-group"), 1..8)) {
        assert_in_step("placement-group", text, changes);
    }

    #[test]
    fn a_calls_text_keeps_in_step(text in prop::sample::select(&CALLS[..]), changes in prop::collection::vec(change("call-options"), 1..8)) {
        assert_in_step("call-options", text, changes);
    }
}

#[test]
fn offers_no_fix_that_takes_the_element_out_of_a_comprehension() {
    let script = "placement_group([{'CPU': 1}] + [{} for _ in range(2)])";
    assert_eq!(crate::support::check("placement-group", script, serde_json::json!({})).only().fixes, []);
}

#[test]
fn an_edit_after_the_whole_record_was_set_sees_the_new_one() {
    let script = "old = [{'CPU': 1}]\nplacement_group(old)";
    let group = Value::map([("bundles", vec![bundle("CPU", 2)].into())]);
    let edits = [Edit::new([], set(group)), Edit::new(path("bundles.0.CPU"), set(3))];
    assert_eq!(willitfit::edit(script, &edits).unwrap(), "old = [{'CPU': 1}]\nplacement_group([{\"CPU\": 3}])");
}

#[test]
fn splices_apply_in_turn_in_any_order() {
    let splice = |(start, was, text): (u32, &str, &str)| {
        Edit::new([], Action::Splice { start, was: was.into(), text: text.into() })
    };
    let edits = [(4, "c", "CC"), (3, "b", "B"), (3, "", "1"), (3, "", "2"), (0, "🦀", ""), (5, "C", "d")].map(splice);
    assert_eq!(willitfit::edit("🦀abc", &edits).unwrap(), "a21BCd");
}
