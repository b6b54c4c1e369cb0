use super::{assert_complaint, call, found};
use crate::support::fixed;
use serde_json::json;

#[test]
fn options_override_the_decorator() {
    for definition in [
        "@ray.remote(num_cpus=2, num_gpus=1)\ndef f(): pass",
        "import ray as r\n@r.remote(num_cpus=2, num_gpus=1)\n@traced\nasync def f(): pass",
        "def g(): pass\nf = ray.remote(num_cpus=2, num_gpus=1)(g)",
    ] {
        let text = format!("{definition}\nf.options(num_cpus=3, resources={{'disk': 1}}).remote()");
        let report = crate::support::check("call-options", &text, json!({"index": 1}));
        assert_eq!(report.value["resources"], json!({"CPU": 3, "GPU": 1, "disk": 1}), "{text}");
    }
}

#[test]
fn a_call_is_checked_against_its_group() {
    let group = "pg = placement_group([{'disk': 1}])\n";
    for scheduling in ["scheduling_strategy=PlacementGroupSchedulingStrategy(pg, 0)", "placement_group=pg"] {
        let text = format!("{group}f.options(resources={{'disk': 1}}, {scheduling})");
        let report = call(&text);
        assert!(!report.ok, "a task also wants a CPU");
        for fix in &report.only().fixes {
            assert_eq!(call(&fixed(&text, fix)).rules(), [""; 0], "{}", fix.title);
        }
        assert_eq!(report.only().fixes.len(), 2);
    }
}

#[test]
fn reports_what_only_python_text_can_say() {
    for (text, message, marked) in [
        ("f.options(num_cpu=1)", "This call takes no num_cpu.", "num_cpu"),
        ("f.options(max_calls=1)", "max_calls cannot be set in .options().", "max_calls"),
        ("@ray.remote(namespace='a')\ndef f(): pass", "namespace is only for actors, and this is a task.", "namespace"),
        (
            "@ray.remote(retry_exceptions=True)\nclass A: pass",
            "retry_exceptions is only for tasks, and this is an actor.",
            "retry_exceptions",
        ),
        (
            "A.options(concurrency_group='io')",
            "concurrency_group is only for a call of an actor's method.",
            "concurrency_group",
        ),
        (
            "f.options(placement_group=pg, scheduling_strategy='SPREAD')",
            "Ray takes either placement_group or scheduling_strategy, not both.",
            "placement_group",
        ),
    ] {
        assert_complaint("call-options", text, message, marked);
    }
    assert!(!call("@ray.remote(max_restarts=1)\ndef f(): pass").ok);
    assert!(call("@ray.remote(max_restarts=1)\nclass A: pass").ok);
    assert!(call("from actors import Imported\nray.remote(max_restarts=1)(Imported)").ok);
    assert!(call("@ray.remote(max_calls=1)\ndef f(): pass").ok);
}

#[test]
fn a_reserved_name_moves_to_its_keyword() {
    let text = "f.options(memory=2 * 1024**3, resources={'GPU': 1, 'disk': 1})";
    let after = fixed(text, &call(text).only().fixes[0]);
    assert_eq!(after, "f.options(memory=2 * 1024**3, resources={'disk': 1}, num_gpus=1)");
}

#[test]
fn leaves_other_libraries_alone() {
    let text = "import ray\nspark.read.options(header=True)\nhandle.options(stream=True).remote()\n\
        Model.options(num_replicas=2).bind()\nrepo.remote(name='origin')\nself.placement_group()\n";
    assert_eq!(found(text), []);
    assert_eq!(found("@ray.remote\ndef f(): pass"), [("call-options", "ray.remote".into())]);
}
