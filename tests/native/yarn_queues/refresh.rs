use super::*;
use willitfit::Effect;

fn after(previous: &str) -> Json {
    json!({ "cluster": cluster()["cluster"], "previous": previous })
}

#[test]
fn a_running_branch_is_stopped_as_it_is_removed() {
    let context = after(&with("root.b.queues=x; root.b.x.capacity=100"));
    let text = lines("root.queues=a; root.a.capacity=100");
    assert_says(&text, check(KIND, &text, context.clone()).only(), "a", "root.b is removed while it is still running.");
    assert!(mended(&text, context).contains("root.b.x.state=STOPPED"));
}

#[test]
fn the_changes_say_who_gains_and_who_loses() {
    let previous =
        lines("root.queues=a,b,c; root.a.capacity=70; root.b.capacity=20; root.c.capacity=10; root.c.state=STOPPED");
    let text = lines("root.queues=a,b,d; root.a.capacity=70; root.b.capacity=5; root.d.capacity=25");
    let changes = check(KIND, &text, after(&previous)).outcome["changes"].take();
    let brief = |change: &Json| {
        let memory = |side: &str| change[side]["effectiveMinCapacity"]["memory"].clone();
        json!([change["path"], change["change"], memory("before"), memory("after")])
    };
    assert_eq!(
        Json::from_iter(changes.as_array().unwrap().iter().map(brief)),
        json!([
            ["root.b", "changed", 20480, 5120],
            ["root.d", "added", null, 25600],
            ["root.c", "removed", 10240, null]
        ])
    );
}

#[test]
fn a_lowered_maximum_is_one_problem_for_all_the_leaves_under_it() {
    let text = with("root.maximum-allocation-mb=4096");
    let message =
        "The largest container of root.a would fall from 8192 MB to 4096 MB, and a refresh can only raise it.";
    assert_says(&text, check(KIND, &text, after(&lines(TWO_QUEUES))).only(), "4096", message);
}

#[test]
fn a_former_weight_outlives_the_refresh() {
    let text = lines(TWO_QUEUES);
    let report = check(KIND, &text, after(&lines("root.queues=a,b; root.a.capacity=1w; root.b.capacity=1w")));
    assert_says(&text, report.only(), "30", "root.b keeps the 50% of its parent that its former weight gave it.");
}

#[test]
fn the_calculator_waits_for_a_restart() {
    let text = with("resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator");
    let report = check(KIND, &text, after(&lines(TWO_QUEUES)));
    assert_eq!((report.ok, report.only().effect), (true, Effect::Changes));
}

#[test]
fn a_previous_file_that_cannot_be_running_gives_no_verdict_on_the_refresh() {
    let report = check(KIND, lines(TWO_QUEUES), after(&lines("root.queues=c; root.c.capacity=60")));
    assert_eq!((report.only().effect, &*report.only().source), (Effect::Unknown, "previous"));
    assert_eq!(report.outcome["changes"], Json::Null);
}

#[test]
fn a_queue_that_was_stopped_with_its_parent_has_to_be_started_by_itself() {
    let family = "root.b.queues=x; root.b.x.capacity=100; root.b.state=";
    let (context, text) = (after(&with(&format!("{family}STOPPED"))), with(&format!("{family}RUNNING")));
    let report = check(KIND, &text, context.clone());
    assert!(report.only().message.starts_with("root.b.x stays stopped"));
    assert!(mended(&text, context).contains("root.b.x.state=RUNNING"));
}
