use crate::support::{check, underlined};
use serde_json::json;
use willitfit::{Action, Edit, Within};

#[test]
fn reads_tags_directives_and_every_style_of_key() {
    for text in [
        "%YAML 1.1\n---\nbundles: !!seq\n- CPU: !!int '1'\n",
        "name: !!str 1\n? bundles\n: [CPU: 1]\n",
        "bundles: [\n  {CPU: 0x1}\n]\n",
        "bundles:\n- &k CPU:\t1 # é\n",
    ] {
        assert_eq!(check("placement-group", text, json!({})).value["bundles"], json!([{"CPU": 1}]), "{text}");
    }
}

#[test]
fn names_the_mistake() {
    for (text, cause, marked) in [
        ("name: {{ .Values.name }}", "This is a template", "{{ .Values.name }}"),
        ("bundles:\n\t- CPU: 1", "a tab", "\t- CPU: 1"),
        ("name: 'a\nbundles: []", "quote or bracket is still open", "'a"),
        ("name: 'a", "never closed", "'a"),
        ("name: \"a\\q\"", "no such escape", "\"a\\q\""),
        ("name: *a", "names no anchor", "*a"),
        ("name: a: b", "this colon", ": b"),
        ("name: a\nbundles\nstrategy: PACK", "a key, a colon", "bundles"),
        ("name: a\n<<: 1", "merge key", "1"),
    ] {
        let report = check("placement-group", text, json!({}));
        assert!(report.only().message.contains(cause), "{text}: {}", report.only().message);
        assert_eq!(underlined(text, report.only()), marked, "{text}");
    }
}

#[test]
fn no_fix_under_an_aliased_anchor_is_safe() {
    let is_safe = |text: &str| check("placement-group", text, json!({})).problems[0].fixes[0].safe;
    assert!(is_safe("bundles: [{CPU: 1}]\nstrategy: &s pack\n"));
    assert!(!is_safe("bundles: [{CPU: 1}]\nstrategy: &s pack\nname: *s\n"));
    assert!(!is_safe("name: &s pack\nbundles: [{CPU: 1}]\nstrategy: *s\n"));
}

#[test]
fn an_anchor_is_not_taken_from_its_alias() {
    let within = Some(Within { kind: "placement-group".into(), ..Within::default() });
    let edit = Edit { action: Action::Remove, path: vec!["bundles".into(), 0.into(), "GPU".into()], within };
    assert!(willitfit::edit("bundles:\n- CPU: 1\n  GPU: &n 1\n- GPU: *n\n", &[edit]).is_err());
}

#[test]
fn deep_nesting_is_refused_on_a_small_stack() {
    let refuses = || {
        for opener in ["[", "{a: ", "- ", "? "] {
            let text = format!("bundles:\n  {}", opener.repeat(20_000));
            assert!(!check("placement-group", &text, json!({})).ok, "{opener}");
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(refuses).unwrap().join().unwrap();
}
