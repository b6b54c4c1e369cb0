//! Which fixes are applied unasked.

use super::texts::{property, xml};
use super::*;

#[track_caller]
fn is_safe(text: &str) -> bool {
    run(text).problems[0].fixes[0].safe
}

#[test]
fn a_percent_sign_is_dropped_unasked_only_from_a_capacity() {
    assert!(is_safe(&with("root.a.maximum-capacity=80%")));
    assert!(!is_safe(&with("root.a.maximum-applications=80%")));
}

#[test]
fn a_class_is_mended_unasked_only_for_its_case() {
    assert!(is_safe(&with("root.a.ordering-policy=FAIR")));
    assert!(!is_safe(&with("root.a.ordering-policy=fiar")));
    assert!(!is_safe(&with("resource-calculator=DominantResourceCalculator")));
}

#[test]
fn a_key_that_another_reads_is_not_changed_unasked() {
    let shared = with("root.a.maximum-capacity=80%") + &format!("note=${{{PREFIX}root.a.maximum-capacity}}\n");
    assert!(!is_safe(&shared));
}

#[test]
fn a_repeat_is_not_removed_with_what_its_author_wrote_in_it() {
    let plain = property("root.a.capacity", "70");
    let repeated = |note: &str| xml(&(plain.replace("</value>", &format!("</value>{note}")) + &plain));
    assert!(is_safe(&repeated("")));
    assert!(!is_safe(&repeated("<description>Agreed with finance.</description>")));
    assert_eq!(run(&repeated("<!-- agreed -->")).only().fixes, []);
}

#[test]
fn a_minimum_is_not_made_a_maximum_unasked() {
    let report = check("queue-configurations", r#"{"capacity": 0.5, "minCapacity": 0.5}"#, json!({}));
    assert!(!report.ok && report.only().fixes.iter().all(|fix| !fix.safe));
}
