//! Words a verdict: its problems, and the few lines that sum it up.

use super::context::Given;
use super::diagnosis::{Diagnosis, Reason};
use super::plan::{Cause, HolderId, HolderKind, Location, Needs, Plan};
use super::rules::{JOB_CRASHES, JOB_HANGS, JOB_MAY_HANG, JOB_UNCOUNTED, JOB_VALUE_MISSING, NEVER_STARTS};
use super::verdict::{Fate, Verdict};
use crate::check::Checker;
use crate::ray::model::bundle::Bundle;
use crate::ray::model::quantity::{is_bytes, is_marker};
use crate::ray::model::words::Worded;
use crate::ray::placement::order::Priority;
use crate::ray::placement::rules::{CLUSTER_BUSY, PLACEMENT_UNDECIDED};
use crate::report::wording::{Named, Numeral, Quoted, listing};
use crate::report::{Effect, Problem, Value};
use crate::syntax::python::InputKind;
use indexmap::{IndexMap, IndexSet};
use std::fmt::{self, Display, Formatter};

/// The most holders that one sentence names, and the most warnings of one rule.
const MOST_NAMED: usize = 8;
const LARGEST_FIRST: &str = "Start the largest first and wait for it, or reserve its room with a placement group.";

/// `13 GPUs`, `1 CPU` or `8 GiB of memory`.
struct Much<'a>(&'a str, f64);

impl Display for Much<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self(name, quantity) = *self;
        let plural = if matches!(name, "CPU" | "GPU" | "TPU") && quantity > 1.0 { "s" } else { "" };
        write!(out, "{}{plural}", Worded(name, quantity))
    }
}

/// A quantity of a resource that has just been named.
fn bare(name: &str, quantity: f64) -> String {
    if is_bytes(name) { Worded(name, quantity).to_string() } else { Numeral(quantity).to_string() }
}

/// What is worth naming of a bundle, the scarcest first.
fn resources(bundle: &Bundle) -> String {
    let mut asked: Vec<_> = bundle.iter().filter(|&(name, quantity)| quantity > 0.0 && !is_marker(name)).collect();
    asked.sort_by_key(|&(name, _)| Priority::of(name));
    if asked.is_empty() {
        "nothing".into()
    } else {
        listing(asked.into_iter().map(|(name, quantity)| Much(name, quantity)), "and")
    }
}

/// A name from the job's text, which may hold any character.
fn plain(name: &str) -> String {
    name.replace(char::is_control, "\u{fffd}")
}

/// An input as it would be typed: `--workers 7` or `WORKERS=7`.
pub fn setting(name: &str, value: &Value) -> String {
    let value = match value {
        Value::Number(number) => Numeral(*number).to_string(),
        Value::String(text) => Named(text).to_string(),
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        Value::Null => "None".into(),
        Value::List(_) | Value::Map(_) => "…".into(),
    };
    format!("{}{}{value}", plain(name), if name.starts_with('-') { ' ' } else { '=' })
}

/// Why something leaves the verdict open, in a sentence.
pub fn reason(cause: &Cause) -> String {
    match cause {
        Cause::Value(name) => {
            format!("What the job asks for depends on {}, which is only known at run time.", plain(name))
        }
        Cause::Code(name) => format!("{} may ask Ray for more, and was not followed.", plain(name)),
        Cause::Timing(sentence, _) => (*sentence).to_owned(),
        Cause::Unmodelled(sentence) => plain(sentence),
    }
}

fn problem_of(cause: &Cause) -> Problem {
    let message = reason(cause);
    match cause {
        Cause::Value(name) => {
            let help = format!("Supply it, as with --set {}.", Quoted(&format!("{name}=...")));
            JOB_VALUE_MISSING.problem(Effect::Unknown, message, help)
        }
        Cause::Code(_) => {
            let help = "If it is a module of yours, give its file. Otherwise leave room for what it starts.";
            JOB_UNCOUNTED.problem(Effect::Unknown, message, help)
        }
        Cause::Timing(_, help) => JOB_MAY_HANG.problem(Effect::Unknown, message, *help).waiting(),
        Cause::Unmodelled(_) => JOB_UNCOUNTED.problem(Effect::Unknown, message, "Leave room for what was not counted."),
    }
}

impl Verdict {
    /// All that leaves the verdict open.
    pub fn open_causes(&self) -> IndexMap<&Cause, &Location> {
        // Most doubts follow from what is uncounted, if anything is, and go with it.
        let doubts = match &self.fate {
            Fate::Doubtful(doubts) if self.plan.uncounted.is_empty() => Some(doubts),
            _ => None,
        };
        let doubts = doubts.into_iter().flatten().map(|&doubt| &self.plan.doubts[doubt]);
        doubts.map(|doubt| (&doubt.cause, &doubt.location)).chain(&self.plan.uncounted).collect()
    }
}

pub struct Account<'a> {
    verdict: &'a Verdict,
    plan: &'a Plan,
    given: &'a Given<'a>,
}

impl<'a> Account<'a> {
    pub fn new(verdict: &'a Verdict, given: &'a Given) -> Self {
        Self { verdict, plan: &verdict.plan, given }
    }

    /// The first line continues the name of the job's file.
    pub fn lines(&self, advice: Option<String>) -> Vec<String> {
        let stuck = self.verdict.diagnosis.as_ref().filter(|_| !self.only_crashes());
        let mut lines = vec![self.headline()];
        lines.extend(stuck.map(|diagnosis| self.who_holds_what(diagnosis)));
        lines.extend(self.trials_at_once().filter(|_| stuck.is_none()));
        lines.extend(advice);
        lines.extend(self.defaults());
        lines
    }

    pub fn report(&self, cx: &mut Checker) {
        let (verdict, given) = (self.verdict, self.given);
        let whole = Location::default();
        if given.nodes.is_some() {
            cx.judged_on_cluster();
        }
        match (&verdict.fate, &verdict.diagnosis) {
            (Fate::Hangs | Fate::TimesOut | Fate::MayHang | Fate::Busy, Some(diagnosis)) => {
                given.report(&self.plan.holder(diagnosis.first()).location, self.stuck_problem(diagnosis), cx);
            }
            (Fate::Untold(gap), _) => given.report(&whole, gap.problem(given.nodes.as_deref().unwrap_or_default()), cx),
            (Fate::TotalsOnly, _) => {
                let message = "The cluster's totals cannot show what fits on one node.";
                let help = "Give the output of `ray status -v` or of `ray.nodes()` as the nodes.";
                given.report(&whole, PLACEMENT_UNDECIDED.problem(Effect::Unknown, message, help), cx);
            }
            (Fate::Sampled, _) => {
                let message = "The job finishes in the orders of starting that were tried. There are too many to try all, \
                               and so little room is left that one of the others may hang.";
                given.report(&whole, PLACEMENT_UNDECIDED.problem(Effect::Unknown, message, LARGEST_FIRST), cx);
            }
            (Fate::Finishes, _) => self.report_never_started(cx),
            (Fate::Doubtful(_), _) => {}
            _ => {
                let message = "The job could not be replayed to its end, so there is no verdict.";
                let help = "Check it with fewer workers, or fewer nodes.";
                given.report(&whole, PLACEMENT_UNDECIDED.problem(Effect::Unknown, message, help), cx);
            }
        }
        if let Some(crash) = self.plan.crash.as_ref().filter(|_| self.only_crashes()) {
            let rule = if crash.effect == Effect::Hangs { &JOB_HANGS } else { &JOB_CRASHES };
            given.report(&crash.location, rule.problem(crash.effect, plain(&crash.message), crash.help.clone()), cx);
        }
        // Without nodes, more work could change no verdict.
        let matters = |cause: &Cause| given.nodes.is_some() || matches!(cause, Cause::Value(_));
        if cx.errors() == 0 {
            for (cause, location) in
                verdict.open_causes().into_iter().filter(|(cause, _)| matters(cause)).take(MOST_NAMED)
            {
                given.report(location, problem_of(cause), cx);
            }
        }
    }

    /// Whether the job ends in an error, and does not surely hang before it.
    fn only_crashes(&self) -> bool {
        self.plan.crash.is_some()
            && (self.verdict.only_asks || !matches!(self.verdict.fate, Fate::Hangs | Fate::TimesOut))
    }

    /// A program that connects to Ray and waits for nothing does end, though what it asked for never starts.
    fn ends_without_waiting(&self, diagnosis: &Diagnosis) -> bool {
        let is_group = matches!(self.plan.holder(diagnosis.first()).needs, Needs::Group(_));
        self.verdict.only_asks && self.plan.connects && !is_group && !matches!(diagnosis.reason, Reason::Misfit(_))
    }

    fn headline(&self) -> String {
        let verdict = self.verdict;
        if let Some(crash) = self.plan.crash.as_ref().filter(|_| self.only_crashes()) {
            return format!("stops at {}: {}", self.given.line(&crash.location), plain(&crash.message));
        }
        let peak = verdict.run.as_ref().map_or("nothing".into(), |run| resources(&run.peak));
        let holds =
            if peak == "nothing" { "it holds no resources".into() } else { format!("it holds at most {peak} at once") };
        match (&verdict.fate, &verdict.diagnosis) {
            (Fate::Hangs, Some(stuck)) if self.ends_without_waiting(stuck) => {
                format!("does not all start: {}.", self.why(stuck))
            }
            (Fate::Hangs, Some(stuck)) => format!("never finishes: {}.", self.why(stuck)),
            (Fate::TimesOut, Some(stuck)) => format!("times out: {}.", self.why(stuck)),
            (Fate::MayHang, Some(stuck)) => {
                format!("may never finish: in some orders of starting, {}.", self.why(stuck))
            }
            (Fate::Doubtful(_), Some(stuck)) => format!("may never finish: at the worst, {}.", self.why(stuck)),
            (Fate::Doubtful(_), None) => "may never finish.".into(),
            (Fate::Sampled, _) => {
                format!("may fit, but not every order of starting was tried. In those that were, {holds}.")
            }
            (Fate::Busy, _) => "waits: it fits the nodes, but not beside what is in use now.".into(),
            (Fate::Finishes, _) if self.given.nodes.is_none() => {
                format!("was not judged on a cluster. With room for everything, {holds}.")
            }
            (Fate::Finishes, _) if self.plan.uncounted.is_empty() => format!("fits: {holds}."),
            (Fate::Finishes, _) => format!("may fit, but not all was counted. Of what was, {holds}."),
            (Fate::Untold(_) | Fate::TotalsOnly, _) => "may fit, but too little is known of the nodes.".into(),
            _ => "could not be replayed to its end.".into(),
        }
    }

    /// `Worker (line 31)`.
    fn named(&self, holder: HolderId) -> String {
        let holder = self.plan.holder(holder);
        format!("{} ({})", plain(&holder.name), self.given.line(&holder.location))
    }

    /// The reason as one clause.
    fn why(&self, diagnosis: &Diagnosis) -> String {
        let first = self.named(diagnosis.first());
        let needs = &self.plan.holder(diagnosis.first()).needs;
        match diagnosis.reason {
            Reason::Misfit(_) => format!("{first} cannot be placed, even on empty nodes"),
            Reason::Short { ref resource, needed, there, group } => {
                let at_least = if self.plan.uncounted.is_empty() { "" } else { "at least " };
                let (needed, there) = (format!("{at_least}{}", Much(resource, needed)), bare(resource, there));
                match group {
                    Some(group) => {
                        format!("it needs {needed} at once within {}, where it has {there}", self.named(group))
                    }
                    None => format!("it needs {needed} at once, and the cluster has {there}"),
                }
            }
            Reason::ReplicasPerNode { most } => {
                format!("{first} may have only {} on each node, and too few nodes have room", Numeral(most))
            }
            Reason::OneNode => {
                format!("{first} must run on one given node, which does not have {} free", resources(&needs.total()))
            }
            Reason::Scattered { group: Some(group) } => {
                format!(
                    "no bundle of {} that {first} may use has {} free",
                    self.named(group),
                    resources(&needs.total())
                )
            }
            Reason::Scattered { group: None } if matches!(needs, Needs::Group(_)) => {
                format!("enough is free in all, but not where the bundles of {first} can use it")
            }
            Reason::Scattered { group: None } => {
                format!("enough is free in all, but no node has {} in one piece for {first}", resources(&needs.total()))
            }
        }
    }

    fn who_holds_what(&self, diagnosis: &Diagnosis) -> String {
        let mut is_unit_named = false;
        let mut each = |holder: HolderId, count: usize| {
            let total = self.plan.holder(holder).needs.total();
            let much = match &diagnosis.reason {
                Reason::Short { resource, .. } if is_unit_named => bare(resource, total.get(resource).unwrap_or(0.0)),
                Reason::Short { resource, .. } => Much(resource, total.get(resource).unwrap_or(0.0)).to_string(),
                _ => resources(&total),
            };
            is_unit_named = true;
            if count == 1 { format!("s {much}") } else { format!(" {much} each") }
        };
        if let Reason::Misfit(problem) = &diagnosis.reason {
            return problem.message.to_string();
        }
        let others = diagnosis.holding.iter().filter(|(holder, _)| !diagnosis.waiting.contains_key(*holder));
        let mut clauses: Vec<String> = (others.clone().take(MOST_NAMED))
            .map(|(&holder, &count)| format!("{count} × {} hold{}", self.named(holder), each(holder, count)))
            .collect();
        if others.count() > MOST_NAMED {
            clauses.push("others hold more".into());
        }
        for (&holder, &waiting) in diagnosis.waiting.iter().take(MOST_NAMED) {
            let count = waiting + diagnosis.holding.get(&holder).unwrap_or(&0);
            let wait = match (count, waiting) {
                (1, _) => "waits".into(),
                (_, 1) => "1 of them waits".into(),
                _ if waiting == count => "all of them wait".into(),
                _ => format!("{waiting} of them wait"),
            };
            clauses.push(format!("{count} × {} need{}, and {wait}", self.named(holder), each(holder, count)));
        }
        format!("{}.", clauses.join("; "))
    }

    fn stuck_problem(&self, diagnosis: &Diagnosis) -> Problem {
        let wait = self.verdict.run.as_ref().and_then(|run| run.wait.as_ref()).filter(|_| !self.verdict.only_asks);
        let at = wait.map_or(String::new(), |wait| format!(" at {}", self.given.line(wait)));
        let (why, help) = match &diagnosis.reason {
            Reason::Misfit(problem) => (format!("{}. {}", self.why(diagnosis), problem.message), problem.help.clone()),
            reason => (format!("{}.", self.why(diagnosis)), help(reason).into()),
        };
        match self.verdict.fate {
            Fate::Busy => {
                let message =
                    format!("{} fits the nodes, but not beside what is in use now.", self.named(diagnosis.first()));
                CLUSTER_BUSY.problem(Effect::None, message, "It starts once enough of the present work ends.").waiting()
            }
            Fate::MayHang => {
                let message = format!(
                    "The job may wait for ever{at}. Ray promises no order among unlike requests, and in some {why}"
                );
                JOB_MAY_HANG.problem(Effect::Unknown, message, LARGEST_FIRST).waiting()
            }
            Fate::TimesOut => JOB_HANGS.problem(
                Effect::Crashes,
                format!("The job waits{at} until its timeout, and stops: {why}"),
                help,
            ),
            _ if self.ends_without_waiting(diagnosis) => NEVER_STARTS
                .problem(Effect::None, format!("The job waits for nothing, and not all of it starts: {why}"), help)
                .waiting(),
            _ => JOB_HANGS.problem(Effect::Hangs, format!("The job waits for ever{at}: {why}"), help),
        }
    }

    fn report_never_started(&self, cx: &mut Checker) {
        let pending = self.verdict.run.iter().flat_map(|run| &run.pending).map(|&work| &self.plan.work[work]);
        let holders: IndexSet<HolderId> =
            pending.filter(|work| work.doubt.is_none()).filter_map(|work| work.holder()).collect();
        for holder in holders.into_iter().take(MOST_NAMED) {
            let message = format!("{} finds no room, but nothing waits for it.", self.named(holder));
            let problem =
                NEVER_STARTS.problem(Effect::None, message, "Remove it, or make room for it before it is used.");
            self.given.report(&self.plan.holder(holder).location, problem, cx);
        }
    }

    fn trials_at_once(&self) -> Option<String> {
        let run = self.verdict.run.as_ref().filter(|_| self.given.nodes.is_some())?;
        let trials = self
            .plan
            .holders
            .iter()
            .enumerate()
            .filter(|(id, holder)| holder.kind == HolderKind::Trial && run.at_once[*id] > 0);
        let sentence = |(holder, _)| match run.at_once[holder] {
            1 => format!("The trials of {} run one at a time.", self.named(holder)),
            count => format!("{count} trials of {} run at once.", self.named(holder)),
        };
        let sentences: Vec<String> = trials.take(MOST_NAMED).map(sentence).collect();
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    fn defaults(&self) -> Option<String> {
        let names: IndexSet<_> = self.plan.holder_inputs.iter().flatten().collect();
        let defaults: Vec<String> = (names.into_iter())
            .filter_map(|name| {
                let input =
                    self.plan.inputs.get(name).filter(|input| input.is_default && input.kind != InputKind::Constant)?;
                Some(setting(name, input.value.as_ref().filter(|value| **value != Value::Null)?))
            })
            .collect();
        let noun = if defaults.len() == 1 { "default" } else { "defaults" };
        (!defaults.is_empty()).then(|| format!("This rests on the {noun} {}.", listing(defaults, "and")))
    }
}

fn help(reason: &Reason) -> &'static str {
    match reason {
        Reason::Short { group: Some(_), .. } | Reason::Scattered { group: Some(_) } => {
            "Enlarge the bundles, or put less in them."
        }
        Reason::Short { .. } | Reason::Misfit(_) => {
            "Ask for less, end what is no longer used before this starts, or add nodes."
        }
        Reason::ReplicasPerNode { .. } => "Raise max_replicas_per_node, run fewer replicas, or add nodes.",
        Reason::OneNode => "Start it on a node that has the room.",
        Reason::Scattered { .. } => "Start the largest first, use sizes that fill a node or a device, or add a node.",
    }
}
