//! Adding, renaming, moving, stopping and removing queues.

use super::{PREFIX, TWO_QUEUES, lines, mended, run, with};
use serde_json::json;
use willitfit::yarn::QueueEdit;
use willitfit::{Format, edit_queues, identify};

fn capacity(queue: &str, value: &str) -> QueueEdit {
    QueueEdit::Capacity { queue: queue.into(), label: String::new(), value: value.into() }
}

fn rebalance(queue: &str) -> QueueEdit {
    QueueEdit::Rebalance { queue: queue.into(), label: String::new() }
}

fn add(queue: &str, name: &str) -> QueueEdit {
    QueueEdit::Add { queue: queue.into(), name: name.into() }
}

fn rename(queue: &str, name: &str) -> QueueEdit {
    QueueEdit::Rename { queue: queue.into(), name: name.into() }
}

fn move_under(queue: &str, parent: &str) -> QueueEdit {
    QueueEdit::Move { queue: queue.into(), parent: parent.into() }
}

fn remove(queue: &str) -> QueueEdit {
    QueueEdit::Remove { queue: queue.into() }
}

/// The text after the edit, which must load.
#[track_caller]
fn loaded(text: &str, edit: QueueEdit) -> String {
    let edited = edit_queues(text, &edit).unwrap();
    assert!(run(&edited).ok, "{edited}\n{:?}", run(&edited).problems);
    edited
}

fn xml(keys: &[(&str, &str)]) -> String {
    let property = |&(key, value): &(&str, &str)| {
        format!("  <property><name>{PREFIX}{key}</name><!-- agreed --><value>{value}</value></property>\r\n")
    };
    format!("\u{feff}<configuration>\r\n{}</configuration>\r\n", keys.iter().map(property).collect::<String>())
}

#[test]
fn rebalancing_keeps_the_share_and_equal_siblings() {
    let four = |[a, b, c, d]: [&str; 4]| {
        lines(&format!(
            "root.queues=a,b,c,d; root.a.capacity={a}; root.b.capacity={b}; root.c.capacity={c}; root.d.capacity={d}"
        ))
    };
    let rebalanced = |shares| loaded(&four(shares), rebalance("root.a"));
    assert_eq!(rebalanced(["50", "25", "25", "25"]), four(["50", "16.67", "16.67", "16.67"]));
    assert_eq!(rebalanced(["50", "10", "10", "40"]), four(["50", "8.33", "8.33", "33.34"]));
    assert_eq!(rebalanced(["40", "0", "50", "25"]), four(["40", "0", "40", "20"]));
    assert_eq!(rebalanced(["70", "0", "0", "0"]), four(["70", "10", "10", "10"]));
    assert_eq!(mended(&four(["30", "30", "30", "15"]), json!({})), four(["28.57", "28.57", "28.57", "14.29"]));
}

#[test]
fn many_equal_siblings_still_add_up() {
    let names: Vec<_> = (0..701).map(|number| format!("q{number}")).collect();
    let shares: Vec<_> = names.iter().map(|name| format!("root.{name}.capacity=1")).collect();
    loaded(&lines(&format!("root.queues={}; {}", names.join(","), shares.join("; "))), rebalance("root.q0"));
}

#[test]
fn a_share_that_is_set_twice_is_edited_where_it_counts() {
    let twice = |last| xml(&[("root.queues", "a"), ("root.a.capacity", "30"), ("root.a.capacity", last)]);
    let cleared = edit_queues(&twice("60"), &capacity("root.a", "")).unwrap();
    assert_eq!(cleared, twice(""));
    assert_eq!(loaded(&cleared, capacity("root.a", "100")), twice("100"));

    let is_final = |text: String| text.replacen("30</value>", "30</value><final>true</final>", 1);
    assert_eq!(loaded(&is_final(twice("60")), capacity("root.a", "100")), is_final(twice("60")).replace("30", "100"));
}

#[test]
fn a_new_queue_is_measured_as_its_siblings_are() {
    let added = |keys, parent| loaded(&lines(keys), add(parent, "c")).replace(PREFIX, "");
    assert!(added(TWO_QUEUES, "root").contains("root.queues=a,b,c\n"));
    assert!(added(TWO_QUEUES, "root").contains("root.c.capacity=0\n"));
    assert!(added(TWO_QUEUES, "root.a").contains("root.a.c.capacity=100\n"));
    assert!(added("root.queues=a; root.a.capacity=80", "root").contains("root.c.capacity=20\n"));
    assert!(added("root.queues=a; root.a.capacity=3w", "root").contains("root.c.capacity=1w\n"));
    added("root.queues=a; root.a.capacity=[memory=4096,vcores=4]", "root");
    added("root.queues=a; root.a.capacity=[memory=4096,vcores=4]", "root.a");
    added("root.queues=a; root.a.capacity=100; root.a.accessible-node-labels.gpu.capacity=100", "root.a");
    assert_eq!(loaded("", add("root", "a")), lines("root.queues=a; root.a.capacity=100"));
}

#[test]
fn a_rename_takes_every_key_and_comment_along() {
    let file = |name: &str| {
        let key = |rest| format!("root.{name}.{rest}");
        xml(&[
            ("root.queues", &format!("{name}, ab")),
            (&key("capacity"), "10"),
            (&key("capacity"), "70"),
            (&key("queues"), "x"),
            (&key("x.capacity"), "100"),
            (&key("x.user-settings.ann.weight"), "0.5"),
            ("root.ab.capacity", "30"),
            ("root.ab.maximum-capacity", &format!("${{{PREFIX}{}}}", key("capacity"))),
            ("queue-mappings", &format!("u:a:root.{name}.x, g:a:{name}.x,\n u:b:x,u:c:ab")),
            ("workflow-priority-mappings", &format!("a:root.{name}.x:2")),
        ])
    };
    assert_eq!(loaded(&file("a"), rename("root.a", "prod")), file("prod"));
}

#[test]
fn json_rules_follow_and_a_short_name_never_becomes_ambiguous() {
    let rule = |target| {
        format!(
            r#"{{"rules": [{{"type": "user", "matches": "a", "policy": "custom", "customPlacement": "{target}"}}]}}"#
        )
    };
    let nested = "root.b.queues=x; root.b.x.capacity=100; mapping-rule-format=json";
    let text = with(&format!("{nested}; mapping-rule-json={}", rule("a")));
    assert!(loaded(&text, rename("root.a", "c")).contains(&rule("c")));
    assert!(loaded(&text, rename("root.a", "x")).contains(&rule("root.x")));
}

#[test]
fn a_queue_that_leaves_gives_its_share_to_its_siblings() {
    let three = "root.queues=a,b,c; root.a.capacity=50; root.b.capacity=25; root.c.capacity=25";
    let text = lines(&format!("{three}; root.a.state=RUNNING; root.a.state=RUNNING"));
    assert_eq!(loaded(&text, remove("root.a")), lines("root.queues=b,c; root.b.capacity=50; root.c.capacity=50"));

    let moved = loaded(&lines(&format!("{three}; queue-mappings=u:ann:root.a,u:bo:a")), move_under("root.a", "root.b"));
    for key in ["root.queues=b,c", "root.b.queues=a", "root.b.a.capacity=100", "queue-mappings=u:ann:root.b.a,u:bo:a"] {
        assert!(moved.contains(&lines(key)), "{key} is not in {moved}");
    }
    let emptied = edit_queues(&moved, &remove("root.b.a")).unwrap();
    assert!(!emptied.contains("root.b.queues"));
}

#[test]
fn json_keeps_its_commas() {
    let keys = [("queues", "a,b"), ("a.capacity", "70"), ("b.capacity", "30"), ("b.state", "RUNNING")];
    let text = keys.map(|(key, value)| format!(r#""{PREFIX}root.{key}": "{value}""#)).join(", ");
    let edited = loaded(&format!("{{{text}}}"), remove("root.b"));
    assert_eq!(edited, format!(r#"{{"{PREFIX}root.queues": "a", "{PREFIX}root.a.capacity": "100"}}"#));
}

#[test]
fn stopping_a_parent_stops_the_children_that_are_set_to_run() {
    let text = with("root.a.queues=x; root.a.x.capacity=100; root.a.x.state=RUNNING");
    let stopped = loaded(&text, QueueEdit::Stop { queue: "root.a".into() });
    assert_eq!(stopped.matches("state=STOPPED").count(), 2);
    assert!(edit_queues(&stopped, &QueueEdit::Start { queue: "root.a.x".into() }).is_err());
    assert!(loaded(&stopped, QueueEdit::Start { queue: "root.a".into() }).contains("root.a.state=RUNNING"));
}

#[test]
fn a_refusal_names_its_cause() {
    let text = with("root.old.capacity=5; root.a.queues=x; root.a.x.capacity=1w");
    for (edit, cause) in [
        (add("root", "a"), "already has a queue"),
        (add("root", "x.y"), "will not work as a name"),
        (add("root", "accessible-node-labels"), "name of a setting"),
        (add("root.gone", "x"), "spells out root.gone"),
        (rename("root.a", ""), "Give the queue a name"),
        (rename("root.a", "old"), "left over"),
        (move_under("root.a", "root.a.x"), "under itself"),
        (remove("root"), "root"),
        (rebalance("root.a.x"), "not a percentage"),
    ] {
        let error = edit_queues(&text, &edit).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(edit_queues("<configuration>", &add("root", "a")).is_err());
}

#[test]
fn a_file_is_known_to_be_its_own_export() {
    assert_eq!(identify(&xml(&[("root.queues", "a")])).format, Some(Format::Xml));
    assert_eq!(identify(&lines(TWO_QUEUES)).format, Some(Format::Properties));
}

#[test]
fn a_queue_is_renamed_and_moved_however_its_keys_are_spelt() {
    let keys = [("queues", "a,b"), ("a.capacity", "70"), ("a.user-limit-factor", "2"), ("b.capacity", "30")];
    let each =
        |write: &dyn Fn(String, &str) -> String| keys.map(|(key, value)| write(format!("{PREFIX}root.{key}"), value));
    let variables = each(&|key, value| format!("YARN_CONF_{}={value}\n", key.replace('-', "___").replace('.', "_")));
    let dataproc = each(&|key, value| format!(r#""capacity-scheduler:{key}": "{value}""#));
    let compose = each(&|key, value| format!("  CAPACITY-SCHEDULER.XML_{key}: '{value}'\n"));
    let paths = |text: &str, edit: QueueEdit| {
        let report = run(&edit_queues(text, &edit).unwrap());
        assert!(report.ok && !report.rules().contains(&"yarn/orphaned-key"), "{text}");
        report.outcome["queues"].as_object().unwrap().keys().cloned().collect::<Vec<_>>()
    };
    let texts =
        [variables.concat(), format!("{{{}}}", dataproc.join(", ")), format!("environment:\n{}", compose.concat())];
    for text in &texts {
        let rename = QueueEdit::Rename { queue: "root.a".into(), name: "ad_hoc".into() };
        assert_eq!(paths(text, rename), ["root", "root.ad_hoc", "root.b"]);
    }
    for text in &texts[..2] {
        let under_b = QueueEdit::Move { queue: "root.a".into(), parent: "root.b".into() };
        assert_eq!(paths(text, under_b), ["root", "root.b", "root.b.a"]);
    }
}
