//! Finds the applications in a text: commands of a shell script, a PySpark session, or a file of properties.

mod hadoop_command;
mod pyspark;
mod spark_command;

pub(super) use pyspark::{may_hide_properties, sessions};

use super::rules::NOT_COUNTED;
use super::submission::{Framework, SparkProgram, Submission};
use crate::check::Checker;
use crate::report::Effect;
use crate::syntax::shell::{self, Command, Word};
use crate::syntax::{json, properties};
use crate::tape::{Builder, Node, Reading, Site, Span, Tag, Tape, Text};
use crate::yarn::read::hadoop_keys::read_settings;
use crate::yarn::settings::families::is_cluster_key;
use std::cell::RefCell;
use std::rc::Rc;

/// A text is read as a shell script only if it holds one of these.
const LAUNCHERS: [&str; 6] = ["-submit", "-shell", "spark-sql", "pyspark", " jar", " streaming"];
/// Programs that run the rest of their words somewhere else.
const REMOTES: [&str; 5] = ["docker", "docker-compose", "podman", "kubectl", "ssh"];
/// Of the different jobs that one command in a loop submits, this many are judged.
const MOST_ROUNDS: usize = 32;

/// What a script is given from outside.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Inputs {
    env: Vec<(String, String)>,
    values: Vec<(String, String)>,
    /// `None` if one of them is only known at run time.
    args: Option<Vec<String>>,
}

impl Inputs {
    pub fn of(cx: &mut Checker) -> Self {
        let text = |node: Node, cx: &mut Checker| {
            let text = text_of(node);
            if text.is_none() && !node.is(Tag::Null) {
                cx.wrong_type(node, "a string or a number");
            }
            text
        };
        let mut pairs = |key| -> Vec<_> {
            let entries = cx.context(key).and_then(|map| cx.map(map)).into_iter().flatten();
            entries.filter_map(|entry| Some((entry.key().to_owned(), text(entry, cx)?))).collect()
        };
        let (env, values) = (pairs("env"), pairs("values"));
        let args = cx.context("args").and_then(|args| cx.list(args)).into_iter().flatten();
        Self { env, values, args: Some(args.filter_map(|arg| text(arg, cx)).collect()) }
    }

    fn none() -> Self {
        Self { args: Some(Vec::new()), ..Self::default() }
    }

    /// For the script that a command submits with these arguments.
    pub fn for_script(&self, args: &Option<Vec<String>>) -> Self {
        Self { args: args.clone(), ..self.clone() }
    }
}

/// A string, a number or a boolean, as a shell or a property would have it.
pub(super) fn text_of(node: Node) -> Option<String> {
    properties::scalar(&node.to_value()?)
}

/// The jobs that a text submits, by where they are written. It is kept for the inputs that were last given.
#[derive(Default)]
struct LastRun(RefCell<Option<(Inputs, Rc<Vec<Submission>>)>>);

/// Where the commands are that submit a job when the text is given nothing. Readings count these.
struct Places(Vec<Span>);

pub(super) fn find(text: &Text) -> Vec<Span> {
    let places = places(text);
    if !places.0.is_empty() {
        return places.0.clone();
    }
    let body = text.body();
    let mentions_job = ["spark.", "mapreduce.", "mapred."].iter().any(|prefix| body.contains(prefix));
    let is_job_keys = || {
        let keys = read_settings(&mut Reading::quiet(text))?;
        let framework =
            framework_of_keys(keys.root()).filter(|_| keys.root().children().any(|key| is_telltale(key.key())))?;
        let cluster = keys.root().get(framework.cluster_key()).and_then(Node::as_str);
        // A text with a cluster's keys is that cluster's settings, whatever else it holds.
        Some(!keys.root().children().any(|entry| is_cluster_key(entry.key())) && cluster.is_none_or(Framework::is_yarn))
    };
    let is_whole = broken_script(body).is_some() || (mentions_job && is_job_keys() == Some(true));
    is_whole.then(|| Span::new(body.len() - body.trim_start().len(), body.trim_end().len())).into_iter().collect()
}

/// A script needs the context to be read, so its tape holds only the number of the command. See `script_of`.
pub(super) fn read(reading: &mut Reading) -> Option<Tape> {
    if let Some(&span) = places(reading.whole).0.get(reading.nth).filter(|_| !reading.wants_list()) {
        let mut out = Builder::for_text();
        out.site(Site::derived(span)).number(reading.nth as f64);
        return Some(out.finish());
    } else if let Some(error) = broken_script(reading.text()) {
        return reading.unreadable(error.span, error.message, error.help);
    }
    let is_keys = |tape: &Tape| framework_of_keys(tape.root()).is_some();
    if read_settings(&mut Reading::quiet(reading.whole)).is_some_and(|tape| is_keys(&tape)) {
        return read_settings(reading);
    } else if reading.text().trim_start().starts_with(['{', '[', '/']) {
        return json::read(reading);
    }
    let help =
        "Give a spark-submit or hadoop jar command, a PySpark script, spark-defaults.conf, mapred-site.xml or JSON.";
    reading.unreadable(Span::default(), "The text submits no application to YARN.", help)
}

/// The text and the number of the command, if this is what `read` made of a script.
pub(super) fn script_of(node: Node<'_>) -> Option<(&Text, usize)> {
    let nth = node.as_index().filter(|_| cfg!(feature = "readers") && node.parent().is_none())?;
    Some((node.text()?, nth as usize))
}

/// Whose properties a map holds, if it holds properties and not a record.
pub(super) fn framework_of_keys(map: Node) -> Option<Framework> {
    let is_python = map.get("spark.executor.pyspark.memory").is_some();
    let spark = Framework::Spark(if is_python { SparkProgram::Python } else { SparkProgram::Jar });
    [spark, Framework::MapReduce].into_iter().find(|framework| map.children().any(|entry| framework.owns(entry.key())))
}

/// Whether a key bears on what a job asks for.
fn is_telltale(key: &str) -> bool {
    let parts = ["spark.master", "spark.executor.", "spark.driver.", "spark.yarn.", "spark.dynamicAllocation."];
    let mapreduce =
        ["mapreduce.framework.name", "mapreduce.map.", "mapreduce.reduce.", "mapreduce.job.", "yarn.app.mapreduce."];
    parts.iter().chain(&mapreduce).any(|start| key.starts_with(start))
}

/// The different jobs of the nth command. It also takes those after it that only these inputs lead to.
pub(super) fn submissions(text: &Text, nth: usize, inputs: &Inputs) -> Vec<Submission> {
    let (places, all) = (places(text), run(text, inputs));
    let before =
        |span: Option<&Span>| span.map_or(all.len(), |span| all.partition_point(|job| job.span.start < span.start));
    let own = if nth == 0 { 0 } else { before(places.0.get(nth)) }..before(places.0.get(nth + 1));
    let mut different: Vec<Submission> = Vec::new();
    let is_judged = |job: &&Submission| job.may_run_on_yarn() || Some(&job.span) == places.0.get(nth);
    for job in all.get(own).unwrap_or_default().iter().filter(is_judged) {
        if different.iter().any(|earlier| earlier.is_like(job)) {
            continue;
        } else if different.len() < MOST_ROUNDS {
            different.push(job.clone());
        } else if let Some(last) = different.last_mut() {
            let message =
                format!("This command submits more than {MOST_ROUNDS} different jobs, and the rest are not judged.");
            last.problems
                .push((last.span, NOT_COUNTED.problem(Effect::Unknown, message, "Check the largest by itself.")));
            break;
        }
    }
    different
}

fn places(text: &Text) -> Rc<Places> {
    if let Some(places) = text.already_parsed() {
        return places;
    }
    let mut spans: Vec<_> =
        run(text, &Inputs::none()).iter().filter(|job| job.may_run_on_yarn()).map(|job| job.span).collect();
    spans.dedup();
    text.parsed(|| Places(spans))
}

fn run(text: &Text, inputs: &Inputs) -> Rc<Vec<Submission>> {
    let last = text.parsed(LastRun::default);
    if let Some((_, jobs)) = last.0.borrow().as_ref().filter(|(given, _)| given == inputs) {
        return jobs.clone();
    }
    let mut jobs = commands(text.body(), inputs);
    if jobs.is_empty() {
        jobs = sessions(text.body(), inputs);
    }
    jobs.sort_by_key(|job| job.span.start);
    let jobs = Rc::new(jobs);
    last.0.replace(Some((inputs.clone(), jobs.clone())));
    jobs
}

fn commands(body: &str, inputs: &Inputs) -> Vec<Submission> {
    let given =
        shell::Inputs { env: &inputs.env, values: &inputs.values, args: inputs.args.as_deref().unwrap_or_default() };
    let script = LAUNCHERS.iter().any(|name| body.contains(name)).then(|| shell::run(body, &given).ok()).flatten();
    let Some(script) = script else { return Vec::new() };
    let is_defaulted = |name: &str| script.inputs.iter().any(|input| input.name == name && input.value.is_none());
    let job = |command: &Command| {
        let mut job = submission(command)?;
        // A file that is sourced matters only to a job that rests on a variable which it may set.
        let is_open = job.written.iter().flat_map(|written| &written.variables).any(|name| is_defaulted(name));
        for unread in &script.unread {
            let is_sourced = matches!(unread.span.of(body).split_whitespace().next(), Some("source" | "."));
            if !is_sourced || (is_open && unread.span.start < job.span.start) {
                let help = "Give the variables that it sets in env, or check the command by itself.";
                job.problems.push((unread.span, NOT_COUNTED.problem(Effect::Unknown, unread.reason, help)));
                break;
            }
        }
        Some(job)
    };
    script.commands.iter().filter_map(job).collect()
}

fn submission(command: &Command) -> Option<Submission> {
    let launch = |words: &[Word]| spark_command::read(words, command).or_else(|| hadoop_command::read(words, command));
    if REMOTES.contains(&command.program()?) {
        // An image or a container is often named after a shell, so only the commands that take a job count here.
        let is_start = |word: &Word| {
            word.file_name().is_some_and(|name| name.ends_with("-submit") || ["hadoop", "yarn"].contains(&name))
        };
        let mut starts = command.words.iter().enumerate().filter(|(_, word)| is_start(word));
        return starts.find_map(|(place, _)| launch(command.words.get(place..)?));
    }
    launch(&command.words)
}

/// Why a text that plainly is a job's command or script cannot be read.
fn broken_script(body: &str) -> Option<shell::Error> {
    let is_launch = |line: &str| {
        let mut words = line.split_whitespace();
        let (program, next) = (words.next().unwrap_or_default(), words.next());
        program.ends_with("spark-submit") || (["hadoop", "yarn"].contains(&program) && next == Some("jar"))
    };
    let first = body.lines().find(|line| !line.trim().is_empty())?;
    let is_shell = first.starts_with("#!") && first.contains("sh");
    (is_launch(first) || (is_shell && body.lines().any(is_launch)))
        .then(|| shell::run(body, &shell::Inputs::default()).err())?
}
