//! Which calls of a script are requests, and with what values.

use crate::support::{check, underlined};
use serde_json::json;
use willitfit::{Status, check_all, find};

fn status(text: &str, context: serde_json::Value) -> Status {
    check_all(text, &context).status
}

#[test]
fn a_name_is_rays_only_if_its_import_says_so() {
    for (text, count) in [
        ("from billing import ScalingConfig\nScalingConfig(tier=1)", 0),
        ("import billing as train\ntrain.ScalingConfig(tier=1)", 0),
        ("from . import placement_group\nplacement_group([])", 0),
        ("class ScalingConfig: pass\nScalingConfig(tier=1)", 0),
        ("from ray.train import ScalingConfig as Size\nSize()", 1),
        ("import ray.train as t\nmake = t.ScalingConfig\nmake()\nt.ScalingConfig()", 2),
        ("try:\n  import ray\nexcept ImportError:\n  ray = None\ndef f(): ray.util.placement_group([])", 1),
    ] {
        assert_eq!(find(text).len(), count, "{text}");
    }
}

#[test]
fn a_call_that_the_program_does_not_reach_is_still_read() {
    for script in [
        "def f():\n  G",
        "class A:\n  def f(self):\n    def g(): return lambda: G",
        "if False:\n  G",
        "a = 1 if True else G",
        "for n in []:\n  G",
        "try:\n  pass\nexcept E:\n  G",
        "raise SystemExit\nG",
        "def f():\n  return\n  G\nf()",
        "def f(:\n  pass\nG",
        "I call G and it hangs.",
        "    if x:\n        G\n    return y",
    ] {
        let text = script.replace('G', "placement_group([{'gpu': 1}])");
        assert_eq!(underlined(&text, check("placement-group", &text, json!({})).only()), "'gpu'", "{text}");
    }
}

#[test]
fn what_kept_a_call_from_being_made_is_not_held_against_it() {
    for text in [
        "gpu = False\nif gpu:\n  ScalingConfig(use_gpu=gpu, resources_per_worker={'GPU': 1})",
        "N = -1\ndef f():\n  if N < 0: return\n  placement_group([{'GPU': N}])\nf()",
        "B = []\ndef add(b): B.append(b)\ndef reserve(): placement_group(B)",
    ] {
        assert_eq!(status(text, json!({})), Status::Unknown, "{text}");
    }
}

#[test]
fn a_request_has_the_values_that_its_job_gives_it() {
    let text = "import sys, ray\nfrom sizes import GPUS\nray.init()\n\
        ray.get(ray.util.placement_group([{'GPU': GPUS}] * len(sys.argv[1:])).ready())";
    let context =
        |args: &[&str]| json!({"args": args, "files": {"sizes.py": "GPUS = 2"}, "nodes": [{"resources": {"GPU": 2}}]});
    assert_eq!(status(text, context(&["one"])), Status::Fits);
    assert_eq!(status(text, context(&[])), Status::Fails);
}

#[test]
fn a_character_that_python_refuses_is_named() {
    for text in
        ["import ray\ndef f():\n\u{a0}\u{a0}ray.util.placement_group([{'CPU': 1}])", "import ray\nray.init(\u{a0})"]
    {
        assert_eq!(status(text, json!({})), Status::Fails, "{text}");
        let report = check("placement-group", text, json!({}));
        assert_eq!(&*report.only().message, "Python does not take a no-break space.");
        assert_eq!(underlined(text, report.only()), "\u{a0}");
    }
}

#[test]
fn a_notebooks_problem_is_marked_in_its_json() {
    let notebook =
        r#"{"cells": [{"cell_type": "code", "source": ["%pip install ray\n", "placement_group([{\"gpu\": 1}])"]}]}"#;
    assert_eq!(underlined(notebook, check("placement-group", notebook, json!({})).only()), "1");
}

#[test]
fn a_repeated_key_is_reported() {
    assert_eq!(
        check("placement-group", "placement_group([{'CPU': 1, 'CPU': 2}])", json!({})).rules(),
        ["input/repeated-key"]
    );
}
