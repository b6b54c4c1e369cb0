//! A job as one command or script submits it: the properties that it writes itself, and how it writes them.

use super::rules::NOT_COUNTED;
use crate::report::wording::Named;
use crate::report::{Effect, Problem};
use crate::syntax::json;
use crate::syntax::shell::{self, Word};
use crate::tape::{Span, Splice};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Framework {
    Spark(SparkProgram),
    MapReduce,
}

impl Framework {
    pub fn owns(self, key: &str) -> bool {
        match self {
            Self::Spark(_) => key.starts_with("spark."),
            Self::MapReduce => ["mapreduce.", "mapred.", "yarn.app.mapreduce."].iter().any(|own| key.starts_with(own)),
        }
    }

    /// The key that says what kind of cluster a job runs on.
    pub const fn cluster_key(self) -> &'static str {
        if matches!(self, Self::MapReduce) { "mapreduce.framework.name" } else { "spark.master" }
    }

    /// Whether a job with this value for `cluster_key` is meant for YARN.
    pub fn is_yarn(cluster: &str) -> bool {
        cluster.trim().starts_with("yarn")
    }

    pub const fn queue_key(self) -> &'static str {
        if matches!(self, Self::MapReduce) { "mapreduce.job.queuename" } else { "spark.yarn.queue" }
    }
}

/// What Spark is given to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SparkProgram {
    Jar,
    Python,
    Shell,
    PythonShell,
    /// A jar or a script, by a name that is only known at run time.
    Unknown,
}

#[derive(Clone)]
pub(super) struct Submission {
    pub framework: Framework,
    pub span: Span,
    /// In the order in which they are written.
    pub written: Vec<Written>,
    /// Where one more would be written, so that it outranks these.
    pub end_of_options: Option<usize>,
    /// How that one would be spelt, by its key.
    pub spelling: fn(&str) -> Spelling,
    /// The PySpark script that it submits.
    pub script: Option<String>,
    /// That script's arguments. `None` if one is not known.
    pub script_args: Option<Vec<String>>,
    /// The files that it takes more properties from, each with where it is named.
    pub property_files: Vec<(String, Span)>,
    /// False when such a file takes the place of spark-defaults.conf.
    pub uses_defaults: bool,
    /// The names of the words that are only known at run time, and may hold options.
    pub unknown_words: Vec<String>,
    /// An error here refuses the job. What is unknown here may change any of its properties.
    pub problems: Vec<(Span, Problem)>,
}

impl Submission {
    pub fn new(framework: Framework, span: Span, spelling: fn(&str) -> Spelling) -> Self {
        Self {
            framework,
            span,
            spelling,
            script_args: None,
            written: Vec::new(),
            end_of_options: None,
            script: None,
            property_files: Vec::new(),
            uses_defaults: true,
            unknown_words: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// Notes a word that is only known at run time, and may hold any options.
    pub fn note_unknown_options(&mut self, word: &Word) {
        let name = word.unknown().unwrap_or_default();
        let message = format!("{} is only known at run time, and may hold options.", Named(name));
        let help = "Give it in values or env (--set or --env on the command line).";
        self.problems.push((word.span, NOT_COUNTED.problem(Effect::Unknown, message, help)));
        self.unknown_words.push(name.into());
    }

    /// Whether the two ask for the same, as the rounds of a loop often do.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.span, self.framework, &self.script) == (other.span, other.framework, &other.script)
            && self.settings().eq(other.settings())
    }

    /// The keys and values that it writes for its framework.
    pub fn settings(&self) -> impl Iterator<Item = (&String, &Result<String, String>)> {
        let own = self.written.iter().filter(|written| self.framework.owns(&written.key));
        own.map(|written| (&written.key, &written.value))
    }

    /// False if it names another kind of cluster itself.
    pub fn may_run_on_yarn(&self) -> bool {
        let setters = self.written.iter().filter(|written| written.key == self.framework.cluster_key());
        let cluster = setters.max_by_key(|written| written.spelling.rank());
        cluster.and_then(|cluster| cluster.value.as_deref().ok()).is_none_or(Framework::is_yarn)
    }
}

#[derive(Clone)]
pub(super) struct Written {
    pub key: String,
    /// Its text, or the name of what is unknown in it.
    pub value: Result<String, String>,
    pub span: Span,
    pub spelling: Spelling,
    /// The shell variables that the value rests on.
    pub variables: Vec<String>,
    /// `None` if the value is worked out, or something else uses it too.
    pub literal: Option<Literal>,
}

impl Written {
    pub fn of_word(key: &str, word: &Word, spelling: Spelling) -> Self {
        let site = word.site();
        Self {
            key: key.into(),
            value: word.text().map(String::from).ok_or_else(|| word.unknown().unwrap_or_default().into()),
            span: if site.value.is_empty() { word.span } else { site.value },
            spelling,
            variables: word.rests_on().into_iter().map(String::from).collect(),
            literal: (!site.used_elsewhere).then(|| Literal::Shell(word.clone())),
        }
    }
}

#[derive(Clone)]
pub(super) enum Literal {
    Shell(Word),
    /// A string with its quotes, or a number.
    Python(Span),
}

impl Literal {
    pub fn replaced(&self, value: &str, text: &str) -> Option<Splice> {
        match self {
            Self::Shell(word) => word.replace(value),
            Self::Python(span) if span.of(text).starts_with('\'') && shell::quote(value) == value => {
                Some(Splice::new(*span, format!("'{value}'")))
            }
            Self::Python(span) => Some(Splice::new(*span, json::quote(value))),
        }
    }
}

/// The ways to set a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spelling {
    Variable(&'static str),
    /// A line of spark-defaults.conf, or a property of mapred-site.xml.
    Key,
    Conf,
    Define,
    Flag(&'static str),
    Builder,
}

impl Spelling {
    /// The higher rank wins, and of equal ones the last.
    pub fn rank(self) -> u8 {
        match self {
            Self::Variable(_) => 0,
            Self::Key => 1,
            Self::Conf | Self::Define => 2,
            Self::Flag(_) => 3,
            Self::Builder => 4,
        }
    }

    pub fn spell(self, key: &str, value: &str) -> String {
        let pair = shell::quote(&format!("{key}={value}"));
        match self {
            Self::Variable(name) => format!("{name}={}", shell::quote(value)),
            Self::Key => pair,
            Self::Conf => format!("--conf {pair}"),
            Self::Define => format!("-D{pair}"),
            Self::Flag(flag) => format!("{flag} {}", shell::quote(value)),
            Self::Builder => format!(".config({}, {})", json::quote(key), json::quote(value)),
        }
    }
}
