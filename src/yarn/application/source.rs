//! Joins what a text writes with the defaults, the files that it names and the context, as Spark and Hadoop do.

use super::job::{Failure, Job, Place};
use super::outcome::ApplicationInput;
use super::properties::{Addition, Origin, Properties};
use super::read::{self, Inputs};
use super::record::Application;
use super::rules::NOT_COUNTED;
use super::submission::{Framework, Spelling, Submission};
use super::{mapreduce, spark};
use crate::check::{Checker, ContextText, Opened};
use crate::report::wording::{Named, Quoted};
use crate::report::{Effect, Problem, Severity, Within};
use crate::tape::{Node, Span, Text};
use crate::yarn::read::SETTINGS;
use crate::yarn::settings::Settings;

const PROPERTY_FILE: ContextText = ContextText { key: "files", ..SETTINGS };

/// One application, as it is written.
#[derive(Clone)]
pub(super) enum Source<'a> {
    Record(Node<'a>, Application),
    Properties {
        framework: Framework,
        properties: Properties<'a>,
        /// What its reader found.
        problems: Vec<(Place<'a>, Problem)>,
        unknown_words: &'a [String],
    },
}

/// An input, with the files that it names.
pub(super) struct Input<'a> {
    node: Node<'a>,
    /// For a script, each different job that one of its commands submits.
    launches: Vec<Launch<'a>>,
    pub wanted_files: Vec<String>,
    /// A PySpark script that is submitted, and was not given.
    pub unread_script: Option<String>,
}

struct Launch<'a> {
    submission: Submission,
    /// The PySpark script that the command submits, and the session that it builds.
    script: Option<(Text, Submission)>,
    property_files: Vec<Opened<'a>>,
}

impl<'a> Input<'a> {
    pub fn read<'c: 'a>(node: Node<'a>, cx: &mut Checker<'c>) -> Self {
        let mut input = Self { node, launches: Vec::new(), wanted_files: Vec::new(), unread_script: None };
        if let Some((text, nth)) = read::script_of(node) {
            let inputs = Inputs::of(cx);
            for submission in read::submissions(text, nth, &inputs) {
                let launch = input.with_files(submission, &inputs, cx);
                input.launches.push(launch);
            }
        }
        input
    }

    fn with_files<'c: 'a>(&mut self, mut submission: Submission, inputs: &Inputs, cx: &mut Checker<'c>) -> Launch<'a> {
        let files = cx.files();
        let mut find = |path: &str| {
            let path = path.trim_start_matches("./");
            let file = files.get(path);
            if file.is_none() && !path.starts_with(['/', '~']) && !path.contains([':', '$']) {
                self.wanted_files.push(path.into());
            }
            file
        };
        let script = submission.script.as_deref().and_then(|path| {
            let Some(text) = find(path).map(|file| file.again(Within::default())) else {
                self.unread_script = Some(path.into());
                return None;
            };
            let mut sessions = read::sessions(text.body(), &inputs.for_script(&submission.script_args));
            let first = sessions.first().map(|first| first.settings().collect::<Vec<_>>());
            if sessions.iter().any(|other| Some(other.settings().collect()) != first)
                || (sessions.is_empty() && read::may_hide_properties(text.body()))
            {
                let message = format!("It is not known which properties {} sets itself.", Named(path));
                let problem = NOT_COUNTED.problem(Effect::Unknown, message, "Check that script too.");
                submission.problems.push((submission.span, problem));
            }
            Some((text, sessions.pop()?))
        });
        let mut property_files = Vec::new();
        for (path, span) in &submission.property_files {
            let file = find(path).and_then(|file| cx.open_file(&PROPERTY_FILE, file));
            if file.is_none() {
                let message = format!("The properties in {} are not known here.", Quoted(path));
                let problem =
                    NOT_COUNTED.problem(Effect::Unknown, message, "Give it in files, or keep it beside the command.");
                submission.problems.push((*span, problem));
            }
            property_files.extend(file);
        }
        Launch { submission, script, property_files }
    }

    /// Empty after reporting that a record cannot be read, or if the script does not come to this command.
    pub fn sources<'s, 'c: 's>(&'s self, settings: &Settings<'s>, cx: &mut Checker<'c>) -> Vec<Source<'s>> {
        if let Some((text, _)) = read::script_of(self.node) {
            return self.launches.iter().map(|launch| launch.source(text, settings, cx)).collect();
        }
        let Some(framework) = read::framework_of_keys(self.node) else {
            return Application::from_node(self.node, cx)
                .map(|record| Source::Record(self.node, record))
                .into_iter()
                .collect();
        };
        let mut properties = Properties::new(Place::Node(self.node), Addition::Map(self.node));
        lay(&mut properties, framework, settings, Origin::Shared);
        lay(&mut properties, framework, &Settings::read([self.node], &mut cx.aside()), Origin::Own);
        if !matches!(properties.written_at(framework.queue_key()), Some(Place::Node(node)) if node.parent() == Some(self.node))
        {
            lay_queue(&mut properties, framework, cx);
        }
        lay_values(&mut properties, framework, cx);
        vec![Source::Properties { framework, properties, problems: Vec::new(), unknown_words: &[] }]
    }
}

impl Launch<'_> {
    fn source<'s, 'c: 's>(&'s self, text: &'s Text, settings: &Settings<'s>, cx: &mut Checker<'c>) -> Source<'s> {
        let Submission { framework, span, end_of_options, .. } = self.submission;
        let addition = Addition::Text(text, end_of_options, self.submission.spelling);
        let mut properties = Properties::new(Place::Text(text, span), addition);
        let mut written: Vec<_> = self.submission.written.iter().collect();
        written.sort_by_key(|written| written.spelling.rank());
        let (variables, own) =
            written.split_at(written.partition_point(|it| it.spelling.rank() < Spelling::Key.rank()));
        for &written in variables {
            properties.set_written(&written.key, text, written);
        }
        if self.submission.uses_defaults {
            lay(&mut properties, framework, settings, Origin::Shared);
        }
        let files = Settings::read(self.property_files.iter().map(Opened::root), &mut cx.aside());
        lay(&mut properties, framework, &files, Origin::Shared);
        lay_queue(&mut properties, framework, cx);
        for &written in own {
            properties.set_written(mapreduce::current_name(&written.key), text, written);
        }
        let placed = |text, problems: &[(Span, Problem)]| -> Vec<_> {
            problems.iter().map(|(span, problem)| (Place::Text(text, *span), problem.clone())).collect()
        };
        let mut problems = placed(text, &self.submission.problems);
        if let Some((text, session)) = &self.script {
            let is_cluster_mode = properties.text(spark::DEPLOY_MODE) == Some("cluster");
            for written in session.written.iter().filter(|written| spark::is_read_late(&written.key, is_cluster_mode)) {
                properties.set_written(&written.key, text, written);
            }
            problems.extend(placed(text, &session.problems));
        }
        lay_values(&mut properties, framework, cx);
        Source::Properties { framework, properties, problems, unknown_words: &self.submission.unknown_words }
    }
}

fn lay<'s>(
    properties: &mut Properties<'s>,
    framework: Framework,
    keys: &Settings<'s>,
    origin: fn(Node<'s>) -> Origin<'s>,
) {
    for entry in keys.entries().filter(|entry| framework.owns(entry.key)) {
        properties.set(mapreduce::current_name(entry.key), entry.text().ok_or(entry.written()), origin(entry.node));
    }
}

fn lay_queue<'s, 'c: 's>(properties: &mut Properties<'s>, framework: Framework, cx: &mut Checker<'c>) {
    if let Some((name, node)) = cx.context("queue").and_then(|node| Some((cx.name_in(node)?, node))) {
        properties.set(framework.queue_key(), Ok(name), Origin::Shared(node));
    }
}

/// A value that is given under a property's key outranks all else.
fn lay_values<'s, 'c: 's>(properties: &mut Properties<'s>, framework: Framework, cx: &Checker<'c>) {
    for node in cx.context("values").into_iter().flat_map(Node::children).filter(|node| framework.owns(node.key())) {
        if let Some(text) = read::text_of(node) {
            properties.set(mapreduce::current_name(node.key()), Ok(&text), Origin::Shared(node));
        }
    }
}

impl<'a> Source<'a> {
    /// Reports what is wrong with its properties. `None` after reporting that it does not run on YARN.
    pub fn job(&self, cx: &mut Checker) -> Option<Job<'a>> {
        let (framework, properties, problems, unknown_words) = match self {
            Self::Record(node, record) => return Some(Job::of_record(record, *node)),
            Self::Properties { framework, properties, problems, unknown_words } => {
                (*framework, properties, problems, unknown_words)
            }
        };
        let key = framework.cluster_key();
        if let Some(elsewhere) = properties.text(key).filter(|&cluster| !Framework::is_yarn(cluster)) {
            let message = format!("{key} is {}, so the job does not run on YARN.", Named(elsewhere));
            properties.place(key).report(cx, NOT_COUNTED.problem(Effect::Unknown, message, "Set it to yarn."));
            return None;
        }
        for (place, problem) in problems {
            place.report(cx, problem.clone());
        }
        let mut job = match framework {
            Framework::Spark(program) => spark::job(properties, program, cx),
            Framework::MapReduce => mapreduce::job(properties, cx),
        };
        let unknown = |name: &String| ApplicationInput { name: name.clone(), value: None, is_default: false };
        job.inputs.extend(unknown_words.iter().map(unknown));
        if problems.iter().any(|(_, problem)| problem.severity == Severity::Error) {
            (job.failure, job.is_sized) = (Some(Failure::BeforeSubmission), false);
        }
        Some(job)
    }

    /// False if something that was not read may set any of its properties.
    pub fn is_certain(&self) -> bool {
        match self {
            Self::Record(..) => true,
            Self::Properties { problems, .. } => problems.iter().all(|(_, problem)| problem.effect != Effect::Unknown),
        }
    }
}
