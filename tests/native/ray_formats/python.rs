use super::{assert_complaint, bundles, found, group, times};
use crate::support::{check, fixed, underlined};
use serde_json::json;

const SCRIPT: &str = include_str!("fixtures/rollout.py");

#[test]
fn works_out_numbers() {
    for (written, number) in [
        ("4 * 1024**3", 4294967296.0),
        ("1_000", 1000.0),
        ("130e9", 130e9),
        ("0x10 + 0b11", 19.0),
        ("1 / 4", 0.25),
        ("7 // 2 + 7 % 2", 4.0),
        ("-7 // 2 + 10", 6.0),
        ("2 ** 3 ** 2", 512.0),
        ("-2 ** 2 + 5", 1.0),
        ("2 ** -1", 0.5),
        ("1 << 30", 1073741824.0),
        ("(1 + 2) * 3", 9.0),
        ("10 - 2 - 3", 5.0),
        ("2 if 1 > 2 else 3", 3.0),
        ("0 or 2", 2.0),
        ("max(1, int(2.9)) + len([0, 0])", 4.0),
        ("{'a': [5, 6]}['a'][-1]", 6.0),
        ("5e-1", 0.5),
    ] {
        let read = bundles(&format!("placement_group([{{'x': {written}}}])"));
        assert_eq!(read[0]["x"].as_f64(), Some(number), "{written}");
    }
}

#[test]
fn works_out_lists_and_dicts() {
    let (cpu, gpu) = (json!({"CPU": 1}), json!({"GPU": 1}));
    for (written, expected) in [
        ("[{'GPU': 1}] + 2 * [dict(CPU=1)]", json!([gpu, cpu, cpu])),
        ("[{'CPU': 1} for _ in range(3)]", times(cpu.clone(), 3)),
        ("[{'CPU': n} for n in range(1, 6, 2) if n != 3]", json!([cpu, {"CPU": 5}])),
        ("[{k: 1} for k in ('GPU', 'CPU') for _ in range(2)]", json!([gpu, gpu, cpu, cpu])),
        ("[{'GPU': 1}, *[{'CPU': 1}] * 2]", json!([gpu, cpu, cpu])),
        ("[{**{'CPU': 2}, 'CPU': 1}, {'CPU': 3} | {'CPU': 1}, dict({'GPU': 2}, GPU=1)]", json!([cpu, cpu, gpu])),
        ("[{k: 1 for k in ['CPU']}.copy()]", json!([cpu])),
        ("[{'C' \"PU\": 1}, {'\\x47P' + r'U': 1,},]", json!([cpu, gpu])),
    ] {
        assert_eq!(bundles(&format!("placement_group({written})")), expected, "{written}");
        assert_eq!(bundles(written), expected, "{written}");
    }
}

#[test]
fn reads_bare_values_and_sessions() {
    for text in [
        "{'CPU': 2}",
        r#"{"CPU": 2}"#,
        r#"[{"CPU": 2}]"#,
        "[{CPU: 2}]",
        "- CPU: 2\n",
        "bundles: [{CPU: 2}]",
        "bundles: list[dict] = [{'CPU': 2}]\nprint(bundles)",
        "{'bundles': [{'CPU': 2}], 'strategy': 'PACK'}",
        ">>> n = 2\n>>> placement_group([\n...     {'CPU': n}])",
        "In [1]: n = 2\n\nIn [2]: placement_group([\n   ...: {'CPU': n}])",
        "!pip install 'ray\nplacement_group([{'CPU': 2}])",
        "\u{feff}```python\r\nn = \\\r\n\t2\r\nplacement_group([{'CPU': n}])\r\n```",
        "from ray.util import placement_group as reserve\nreserve(**{'bundles': [{'CPU': 2}]})",
        "tune.PlacementGroupFactory([{}, {'CPU': 2}], 'PACK')",
    ] {
        assert_eq!(bundles(text), json!([{"CPU": 2}]), "{text}");
    }
}

#[test]
fn finds_each_request_in_a_script() {
    let requests = found(SCRIPT);
    let starts: Vec<_> = requests.iter().map(|(kind, text)| (*kind, text.split('(').next().unwrap())).collect();
    let (group, call) = ("placement-group", "call-options");
    assert_eq!(
        starts,
        [(call, "ray.remote"), (group, "placement_group"), (call, "Rollout.options"), (group, "ScalingConfig")]
    );
    let learner = json!({"CPU": 2, "GPU": 1});
    assert_eq!(bundles(SCRIPT), json!([learner, {"CPU": 1}, {"CPU": 1}, {"CPU": 1}]));
    let report = check(call, SCRIPT, json!({"index": 2}));
    assert_eq!((report.rules(), &report.value["bundleIndex"]), (vec![], &json!(0)));
    assert_eq!(report.value["resources"], learner);
    assert_eq!(check(group, SCRIPT, json!({"index": 3})).value["bundles"], times(json!({"GPU": 1}), 3));
}

#[test]
fn says_what_python_would_refuse() {
    for (text, message, marked) in [
        ("placement_group([{'CPU': 1}", "This bracket is never closed.", "["),
        ("placement_group([{'CPU': 1})", "This bracket does not match the one that is open.", ")"),
        ("placement_group([{'CPU: 1}])", "This string is never closed.", "'"),
        ("placement_group([{“CPU”: 1}])", "Python does not take a curly quote.", "“"),
        ("placement_group([{'CPU': }])", "Python expects a value here.", "}"),
        ("placement_group([{'CPU': 1} {'GPU': 1}])", "Python expects a comma or an operator before this.", "{"),
        ("placement_group([{'memory': 8GB}])", "Python cannot read this as a number.", "8GB"),
        ("placement_group({'CPU': 1} * 2)", "Python cannot multiply a dict.", "{'CPU': 1} * 2"),
        (
            "x = 8 / 2\nplacement_group([{'CPU': 1}] * x)",
            "Python repeats a list only by an int, and this count is a float.",
            "[{'CPU': 1}] * x",
        ),
        ("placement_group([{'CPU': 1}], stratgy='PACK')", "This call takes no stratgy.", "stratgy"),
        ("placement_group([{'CPU': 1}], 'PACK', strategy='PACK')", "strategy is given twice.", "strategy"),
        ("print('hello')", "This text holds no placement-group to check.", "print('hello')"),
    ] {
        assert_complaint("placement-group", text, message, marked);
    }
    assert!(!group("placement_group(({'CPU': 1},))").ok, "Ray takes no tuple");
}

#[test]
fn a_repeated_mistake_is_one_problem_with_one_fix() {
    for text in [
        "# 🦀\nplacement_group([{'gpu': 1}] * 8)",
        "placement_group([{'gpu': 1, 'CPU': n + 1} for n in range(8)])",
        "one = {'gpu': 1}\nplacement_group([one, one])",
    ] {
        let report = group(text);
        assert_eq!(underlined(text, report.only()), "'gpu'");
        assert_eq!(fixed(text, &report.only().fixes[0]), text.replace("'gpu'", "\"GPU\""));
    }
}

#[test]
fn refuses_what_is_past_a_limit() {
    let doubling = format!("a = [{{'CPU': 1}}]\n{}placement_group(a)", "a = a + a\n".repeat(40));
    let nesting = format!("a = [1]\n{}placement_group(a)", "a = [a, a]\n".repeat(40));
    for text in [
        "placement_group([{'CPU': 1}] * 10**12)",
        "placement_group([{'CPU': 1} for _ in range(10**12)])",
        "placement_group([[0] * 10**4] * 10**4)",
        &format!("placement_group({}1{})", "(".repeat(5000), ")".repeat(5000)),
        &format!("placement_group([{{'CPU': {}1}}])", "-".repeat(5000)),
        &doubling,
        &nesting,
    ] {
        assert_eq!(group(text).rules(), ["input/limit"], "{}", &text[..40]);
    }
    assert_eq!(bundles("unused = [0] * 10**12\nplacement_group([{'CPU': 1}])"), json!([{"CPU": 1}]));
}

#[test]
fn a_long_sum_of_lists_stays_within_the_budget() {
    let terms: Vec<_> = (1..=20_000).map(|cpus| format!("[{{'CPU': {cpus}}}] * +1")).collect();
    let expected: Vec<_> = (1..=20_000).map(|cpus| json!({"CPU": cpus})).collect();
    assert_eq!(bundles(&format!("placement_group({} if 1 + 1 else [])", terms.join(" + "))), json!(expected));
}

#[test]
fn train_asks_for_a_bundle_for_each_worker() {
    for (arguments, expected) in [
        ("", json!([{"CPU": 1}])),
        ("num_workers=2, use_gpu=True", times(json!({"GPU": 1}), 2)),
        ("num_workers=(2, 8), resources_per_worker={'CPU': 4, 'GPU': 0}", times(json!({"CPU": 4}), 2)),
        ("use_gpu=True, resources_per_worker={'CPU': 4}", json!([{"CPU": 4, "GPU": 1}])),
        ("use_gpu=True, accelerator_type='A100'", json!([{"GPU": 1, "accelerator_type:A100": 0.001}])),
    ] {
        assert_eq!(bundles(&format!("ScalingConfig({arguments})")), expected, "{arguments}");
    }
    let message = "use_tpu needs a topology and an accelerator_type for more than one worker.";
    assert_complaint("placement-group", "ScalingConfig(num_workers=2, use_tpu=True)", message, "use_tpu");
    let message = "resources_per_worker asks for GPU, and Train allows that only with use_gpu=True.";
    assert_complaint("placement-group", "ScalingConfig(resources_per_worker={'GPU': 1})", message, "'GPU'");
}
