//! Safe fixes do no harm to a script.

use crate::support::seeded;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;
use willitfit::{check_all, fix};

/// Requests whose `DICT` holds resources.
const REQUESTS: &[&str] = &[
    "placement_group([DICT])",
    "placement_group([DICT] * 2, strategy='pack')",
    "placement_group([{**DICT, 'CPU': 1}])",
    "placement_group([DICT for _ in range(2)])",
    "placement_group([DICT.copy()] + [dict(DICT, CPU=1)])",
    "f.options(resources=DICT).remote()",
    "f.options(**{'resources': DICT}).remote()",
    "ScalingConfig(use_gpu=True, resources_per_worker=DICT)",
    "serve.deployment(ray_actor_options={'resources': DICT})(A)",
    "serve.deployment(placement_group_bundles=[{'CPU': 1}, DICT])(A)",
    "f.options(scheduling_strategy=PlacementGroupSchedulingStrategy(placement_group([DICT]))).remote()",
];

/// Scripts in which something besides `REQUEST` reads the `LITERAL`, each with what stands for it in the request.
const SHARINGS: &[(&str, &str)] = &[
    ("R = LITERAL\nREQUEST\nprint(R)", "R"),
    ("R = LITERAL\nREQUEST\nREQUEST", "R"),
    ("R = LITERAL\nS = R\nREQUEST\ndef later(): return R", "S"),
    ("R = S = LITERAL\nREQUEST\nprint(S)", "R"),
    ("C = {'r': LITERAL}\nREQUEST\nsave(C)", "C['r']"),
    ("C = {'r': LITERAL}\nREQUEST\nsave(C)", "C.get('r')"),
    ("class C:\n  r = LITERAL\nREQUEST\nprint(C.r)", "C.r"),
    ("def r(): return LITERAL\nREQUEST\nprint(r())", "r()"),
    ("def run(r=LITERAL):\n  REQUEST\n  print(r)\nrun()", "r"),
    ("ALL = [LITERAL]\nfor r in ALL:\n  REQUEST\nprint(ALL)", "r"),
    ("ALL = [LITERAL]\nfor i, r in enumerate(ALL):\n  REQUEST\nprint(ALL)", "r"),
    ("ALL = [LITERAL]\nr, = ALL\nREQUEST\nprint(ALL)", "r"),
    ("ALL = {'a': LITERAL}\nfor r in ALL.values():\n  REQUEST\nprint(ALL)", "r"),
    ("def run(r):\n  REQUEST\nR = LITERAL\nrun(R)\nprint(R)", "r"),
    ("R = LITERAL\n__all__ = ['R']\nREQUEST", "R"),
    ("import os\nR = LITERAL\nREQUEST", "R"),
];

const EXPRESSIONS: &[&str] = &["N", "N * 2", "8 if N else 1", "(N + 1)", "max(N, 2)", "int('2')", "size()", "C['n']"];
const PRELUDE: &str = "N = 2\nC = {'n': 3}\nPLAN = 'pack'\ndef size(): return 1\n";

/// The text after its safe fixes, which must still be Python.
fn after_fixes(text: &str) -> String {
    let after = fix(text, &json!({"nodes": [{"resources": {"CPU": 64, "GPU": 64, "disk": 64}}]})).text;
    let reports = check_all(after.as_str(), &json!({})).reports;
    let mut problems = reports.iter().flat_map(|report| &report.verdict.problems);
    assert!(problems.all(|problem| problem.rule != "input/syntax"), "{text}\n{after}");
    after
}

#[test]
fn a_dict_that_only_its_request_reads_is_mended() {
    assert_eq!(after_fixes("R = {'gpu': 1}\nplacement_group([R])"), "R = {\"GPU\": 1}\nplacement_group([R])");
}

#[test]
fn a_notebook_is_never_edited() {
    let notebook = r#"{"cells": [{"cell_type": "code", "source": ["placement_group([{'gpu': 1}], 'pack')\n", "f.options(numGpus=1).remote()"]}]}"#;
    assert_eq!(willitfit::find(notebook).len(), 2);
    assert_eq!(after_fixes(notebook), notebook);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn shared_text_stays_as_it_is(request in select(REQUESTS), (script, name) in select(SHARINGS), key in "gpu|GPU|Cpu") {
        let literal = format!("{{'{key}': 1}}");
        let text = script.replace("REQUEST", &request.replace("DICT", name)).replace("LITERAL", &literal);
        let after = after_fixes(&text);
        prop_assert!(after.contains(&literal), "{text}\n{after}");
    }

    #[test]
    fn no_expression_gives_way_to_its_value(
        request in select(REQUESTS),
        expression in select(EXPRESSIONS),
        key in "gpu|GPU",
        is_named: bool,
    ) {
        let dict = format!("{{'{key}': {expression}, 'disk': N}}");
        let request = request.replace("'pack'", "PLAN");
        let code = if is_named { format!("R = {dict}\n{}", request.replace("DICT", "R")) } else { request.replace("DICT", &dict) };
        let after = after_fixes(&format!("{PRELUDE}{code}"));
        for kept in [expression, "N", "PLAN"] {
            prop_assert!(after.replace(PRELUDE, "").matches(kept).count() >= code.matches(kept).count(), "{code}\n{after}");
        }
    }

    #[test]
    fn no_comment_is_lost(request in select(REQUESTS), key in "gpu|GPU", gaps in prop::collection::vec(any::<bool>(), 24)) {
        // A comment may follow any opening bracket, comma or colon.
        let code = request.replace("DICT", &format!("{{'disk': 1, '{key}': 1, 'memory': 0,}}"));
        let pieces = code.split_inclusive(['(', '[', '{', ',', ':']).zip(gaps.into_iter().chain(std::iter::repeat(false)));
        let commented = pieces.enumerate().map(|(index, (piece, has_comment))| match has_comment {
            true => format!("{piece}  # note {index}.\n"),
            false => piece.to_owned(),
        });
        let text: String = commented.collect();
        let after = after_fixes(&text);
        for comment in text.lines().filter_map(|line| line.split_once('#')).map(|(_, comment)| comment) {
            prop_assert!(after.contains(comment), "{text}\n{after}");
        }
    }
}
