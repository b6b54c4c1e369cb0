//! The sorted order or the outcome of a request, as a small table.

use super::terminal::table;
use crate::command::fields::Fields;
use crate::engine::text_report::RequestReport;
use crate::report::Value;
use crate::report::wording::{Counted, Numeral, rounded};
use crate::yarn::wording::civil_date;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

const MOST_RUNS: usize = 6;

/// Ray's placement or Hadoop's admission, in a word.
pub fn decision(report: &RequestReport) -> Option<&str> {
    let outcome = report.outcome.as_ref()?;
    outcome.field("placement").text().or(outcome.field("admission").text())
}

/// True if its table says more than a job's account would.
pub fn is_drawn(report: &RequestReport) -> bool {
    report.kind == Some("placement-group")
}

pub fn lines(report: &RequestReport) -> Vec<String> {
    if let (Some(order), Some(decided_by), false) = (&report.order, &report.decided_by, report.together) {
        let order: Vec<_> = order.iter().map(|&index| index as usize).collect();
        return sorted("item", &order, &decided_by.iter().map(Option::as_deref).collect::<Vec<_>>(), |_| None);
    }
    let (Some(kind), Some(outcome)) = (report.kind, &report.outcome) else { return Vec::new() };
    let value = report.value.as_ref().unwrap_or(&Value::Null);
    match kind {
        "placement-group" => placement(outcome, value.field("bundles").items()),
        "call-options" => match amounts(outcome.field("demand")) {
            demand if demand.is_empty() => vec!["Needs no resource.".into()],
            demand => vec![format!("Needs {demand}.")],
        },
        "reservation" => reservation(outcome, value),
        "resource-sizing" => table(
            ["asked", "granted", "wasted in all"],
            [["asked", "granted", "waste"].map(|it| size(outcome.field(it)))],
        ),
        "capacity-scheduler" => queues(outcome),
        _ => Vec::new(),
    }
}

fn sorted_outcome(noun: &str, outcome: &Value, describe: impl Fn(usize) -> Option<String>) -> Vec<String> {
    let decided_by: Vec<_> = outcome.field("decidedBy").items().iter().map(Fields::text).collect();
    sorted(noun, &outcome.field("order").indexes(), &decided_by, describe)
}

/// Tied neighbours that are described alike share a row.
fn sorted(
    noun: &str,
    order: &[usize],
    decided_by: &[Option<&str>],
    describe: impl Fn(usize) -> Option<String>,
) -> Vec<String> {
    if order.len() < 2 {
        return Vec::new();
    }
    let deciders = std::iter::once(Some("")).chain(decided_by.iter().copied());
    let items: Vec<_> = (1..).zip(order).zip(deciders).map(|((rank, &at), by)| (rank, at, by, describe(at))).collect();
    let runs = items.chunk_by(|(.., above), (_, _, by, about)| by.is_none() && about.is_some() && about == above);
    let rows = runs.filter_map(|run| {
        let (_, _, by, about) = run.first()?;
        let indexes = in_runs(run.iter().map(|&(_, index, ..)| index));
        let name = about.as_ref().map_or_else(|| indexes.clone(), |about| format!("{indexes} ({about})"));
        Some([in_runs(run.iter().map(|&(rank, ..)| rank)), name, by.unwrap_or("tie").to_owned()])
    });
    table(["order", noun, "decided by"], rows)
}

fn placement(outcome: &Value, bundles: &[Value]) -> Vec<String> {
    let bundle = |index: usize| bundles.get(index).map(amounts).unwrap_or_default();
    let assignment = outcome.field("assignment").indexes();
    if assignment.is_empty() || outcome.field("placement").text() == Some("missed") {
        return sorted_outcome("bundle", outcome, |index| Some(bundle(index)));
    }
    let nodes = outcome.field("nodes").items().iter();
    let names: FxHashMap<_, _> =
        nodes.filter_map(|node| Some((node.field("index").number()? as usize, node.field("name").text()?))).collect();
    let mut alike: IndexMap<_, Vec<usize>> = IndexMap::new();
    for index in outcome.field("order").indexes() {
        alike.entry((assignment.get(index).copied().unwrap_or(0), bundle(index))).or_default().push(index);
    }
    let rows = alike.into_iter().map(|((node, bundle), indexes)| {
        [in_runs(indexes), bundle, format!("{node} {}", names.get(&node).unwrap_or(&""))]
    });
    let mut lines = table(["bundle", "asks for", "node"], rows);
    lines.extend(outcome.field("growth").items().iter().map(|growth| {
        let [entry, from, to] = ["entry", "from", "to"].map(|key| numeral(growth.field(key)));
        let name = growth.field("name").text().map_or_else(|| format!("Node type {entry}"), str::to_owned);
        format!("{name} has to grow from {from} to {to}.")
    }));
    if let Some(copies) = outcome.field("copiesThatFit").number().filter(|&copies| copies > 0.0) {
        let at_least = if outcome.is_true("moreMayFit") { "at least " } else { "" };
        let left = amounts(outcome.field("stranded"));
        let leaving = if left.is_empty() { "" } else { ", leaving " };
        lines.push(format!("Copies that fit: {at_least}{copies}{leaving}{left}."));
    }
    lines
}

fn reservation(outcome: &Value, value: &Value) -> Vec<String> {
    let Value::List(allocation) = outcome.field("allocation") else {
        return sorted_outcome("stage", outcome, |_| None);
    };
    let stages = outcome.field("stages").items().iter().enumerate().map(|(index, spans)| {
        let (spans, index) = (spans.items(), index.to_string());
        let memory = |span: &&Value| span.field("memory").number().map(|memory| memory as i64);
        match (spans.first(), spans.last(), spans.iter().rev().max_by_key(memory)) {
            (Some(first), Some(last), Some(peak)) => {
                [index, time(first.field("start")), time(last.field("end")), size(peak)]
            }
            _ => [index, "not placed".into(), String::new(), String::new()],
        }
    });
    let mut lines = table(["stage", "from", "to", "at most"], stages);
    lines.push(String::new());
    let spans = allocation.iter().map(|span| [time(span.field("start")), time(span.field("end")), size(span)]);
    lines.extend(table(["from", "to", "reserved"], spans));
    if let Some(period @ 1..) = value.field("recurrence").text().and_then(|text| text.parse::<i64>().ok()) {
        let units = [("h", 3_600_000), ("min", 60_000), ("s", 1000)];
        let (unit, length) = units.into_iter().find(|(_, length)| period % length == 0).unwrap_or(("ms", 1));
        lines.push(format!("Repeats every {} {unit}; the times are those of the first run.", period / length));
    }
    lines
}

fn queues(outcome: &Value) -> Vec<String> {
    let tree = outcome.field("tree").items().iter();
    let stopped: FxHashSet<_> =
        tree.filter(|it| it.is_true("stopped")).filter_map(|it| it.field("path").text()).collect();
    let named = |path: &str, label: &str| if label.is_empty() { path.to_owned() } else { format!("{path} [{label}]") };
    let share = |fraction: &Value, resource: &Value| match resource.field("memory").number() {
        Some(1.0..) => format!("{} ({})", percent(fraction), size(resource)),
        _ => percent(fraction),
    };
    let rows = outcome.field("queues").entries().iter().flat_map(|(path, labels)| {
        let state = if stopped.contains(path.as_str()) { " (stopped)" } else { "" };
        labels.entries().iter().map(move |(label, queue)| {
            [
                named(path, label) + state,
                share(queue.field("absoluteCapacity"), queue.field("effectiveMinCapacity")),
                share(queue.field("absoluteMaxCapacity"), queue.field("effectiveMaxCapacity")),
            ]
        })
    });
    let for_one_user = outcome.field("tree").items().iter().filter_map(|queue| {
        let (path, limits) = (queue.field("path").text()?, queue.field("forOneUser"));
        let jobs = limits.field("defaultJobs");
        jobs.number().map(|_| [path.to_owned(), size(limits.field("limit")), numeral(jobs)])
    });
    let changes = outcome.field("changes").items().iter().map(|change| {
        let [path, label, what] = ["path", "label", "change"].map(|key| change.field(key).text().unwrap_or_default());
        let [before, after] = ["before", "after"].map(|key| match change.field(key) {
            Value::Null => String::new(),
            it => format!("{} to {}", percent(it.field("absoluteCapacity")), percent(it.field("absoluteMaxCapacity"))),
        });
        [named(path, label), what.to_owned(), before, after]
    });
    let mut tables = vec![
        table(["queue", "guaranteed", "at most"], rows),
        table(["queue", "one user can hold", "default jobs at once"], for_one_user),
        table(["queue", "refresh", "before", "after"], changes),
    ];
    tables.retain(|table| !table.is_empty());
    tables.join(&String::new())
}

fn numeral(number: &Value) -> String {
    number.number().map(|number| Numeral(number).to_string()).unwrap_or_default()
}

/// `CPU 4, GPU 1`.
fn amounts(resources: &Value) -> String {
    let amounts = resources.entries().iter().map(|(name, amount)| format!("{name} {}", numeral(amount)));
    amounts.collect::<Vec<_>>().join(", ")
}

fn size(resource: &Value) -> String {
    match resource {
        Value::Null => String::new(),
        _ => {
            format!("{} MB, {}", numeral(resource.field("memory")), Counted(numeral(resource.field("vCores")), "vcore"))
        }
    }
}

fn percent(fraction: &Value) -> String {
    let fraction = fraction.number().filter(|fraction| !fraction.is_nan());
    let decimals = |fraction: f64| if fraction.abs() < 0.001 { 4 } else { 2 };
    fraction.map(|fraction| format!("{}%", rounded(fraction * 100.0, decimals(fraction)))).unwrap_or_default()
}

/// Milliseconds since 1970, in ISO 8601.
fn time(epoch: &Value) -> String {
    const DAY: i64 = 86_400_000;
    let epoch = epoch.number().unwrap_or(0.0) as i64;
    let ((year, month, day), clock) = (civil_date(epoch.div_euclid(DAY)), epoch.rem_euclid(DAY));
    let (hours, minutes, seconds) = (clock / 3_600_000, clock / 60_000 % 60, clock / 1000 % 60);
    let fraction = if clock % 1000 == 0 { String::new() } else { format!(".{:03}", clock % 1000) };
    format!("{year:04}-{month:02}-{day:02}T{hours:02}:{minutes:02}:{seconds:02}{fraction}Z")
}

/// Numbers as `0–3, 7`.
fn in_runs(numbers: impl IntoIterator<Item = usize>) -> String {
    let numbers: Vec<_> = numbers.into_iter().collect();
    let mut runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run.iter().map(usize::to_string).collect(),
    });
    let mut shown: Vec<_> = runs.by_ref().take(MOST_RUNS).collect();
    shown.extend(runs.next().map(|_| "…".to_owned()));
    shown.join(", ")
}
