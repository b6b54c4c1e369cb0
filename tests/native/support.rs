#![allow(dead_code)]
use proptest::test_runner::{Config, RngSeed};
use serde::Serialize;
use serde_json::Value as Json;
use willitfit::{Fix, Problem};

/// A report whose value and outcome can be indexed and compared with `json!`.
pub struct Checked {
    pub ok: bool,
    pub problems: Vec<Problem>,
    pub skipped: Vec<&'static str>,
    pub value: Json,
    pub outcome: Json,
}

impl Checked {
    pub fn rules(&self) -> Vec<&'static str> {
        self.problems.iter().map(|problem| problem.rule).collect()
    }

    /// The one problem that there must be.
    #[track_caller]
    pub fn only(&self) -> &Problem {
        assert_eq!(self.problems.len(), 1, "{:#?}", self.problems);
        &self.problems[0]
    }

    /// The first problem under a rule.
    #[track_caller]
    pub fn under(&self, rule: &str) -> &Problem {
        let found = self.problems.iter().find(|problem| problem.rule == rule);
        found.unwrap_or_else(|| panic!("no {rule} among {:#?}", self.problems))
    }
}

/// Checks text or a `json!` value.
pub fn check(kind: &str, input: impl Serialize, context: Json) -> Checked {
    let willitfit::Report { verdict, value, outcome } = willitfit::kind(kind).unwrap().check(&input, &context);
    let (value, outcome) = (to_json(&value), to_json(&outcome));
    Checked { ok: verdict.ok, problems: verdict.problems, skipped: verdict.skipped, value, outcome }
}

pub fn to_json(value: &impl Serialize) -> Json {
    serde_json::to_value(value).unwrap()
}

/// The text that a problem's range covers.
#[track_caller]
pub fn underlined(text: &str, problem: &Problem) -> String {
    let range = problem.range.expect("a problem in text has a range");
    let units: Vec<u16> = text.encode_utf16().collect();
    String::from_utf16(&units[range.start as usize..range.end as usize]).unwrap()
}

#[track_caller]
pub fn fixed(text: &str, fix: &Fix) -> String {
    willitfit::edit(text, &fix.edits).unwrap()
}

/// For `#![proptest_config(seeded(256))]`.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(61), failure_persistence: None, ..Config::default() }
}
