//! Half-typed and damaged text gives problems, never a panic.

use crate::support::{check, seeded};
use proptest::prelude::*;
use serde_json::json;

const TEXTS: [&str; 6] = [
    include_str!("fixtures/rollout.py"),
    include_str!("fixtures/service.yaml"),
    include_str!("fixtures/status.txt"),
    "b = [{'gpu': i} for i in range(2)] + [dict(CPU=0.00001)] * 2\npg = placement_group(b, 'pack')",
    "f.options(num_cpu=1, resources={'GPU': 1.5}, placement_group=placement_group([{'x': 1}]))",
    "bundles:\n- &a {gpu: 1}\n- <<: *a\n  cpu: |\n    1\nstrategy:\n",
];
const PIECES: [&str; 30] = [
    "", "(", ")", "[", "]", "{", "}", "'", "\"", "\n", "\r", "\t", " ", ":", ",", ".", "=", "*", "**", "-", "\\", "#",
    "@", "é", "🦀", " for ", " if ", "lambda ", "9", "None",
];

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_damage_is_survived(
        text in prop::sample::select(&TEXTS[..]),
        wounds in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, prop::sample::select(&PIECES[..])), 1..4),
    ) {
        let mut letters: Vec<char> = text.chars().collect();
        for (place, length, piece) in wounds {
            let at = place.index(letters.len());
            letters.splice(at..letters.len().min(at + length), piece.chars());
        }
        let text = String::from_iter(letters);
        let requests = willitfit::find(&text).into_iter().map(|found| found.kind).enumerate();
        for (index, kind) in requests.chain([(0, "placement-group"), (0, "bundle")]) {
            let report = check(kind, &text, json!({"index": index}));
            prop_assert!(!report.value.is_null() || !report.problems.is_empty(), "{text}");
            for problem in &report.problems {
                prop_assert!(problem.range.is_some_and(|range| range.end as usize <= text.encode_utf16().count()), "{text}\n{problem:?}");
                for fix in &problem.fixes {
                    prop_assert!(willitfit::edit(&text, &fix.edits).is_ok(), "{text}\n{fix:?}");
                }
            }
        }
    }
}
