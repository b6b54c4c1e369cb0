//! Applications: whether a Spark or MapReduce job starts, and how many containers it gets.
//!
//! A text is read into `Submission`s. Each is joined with its defaults into a `Source`, which gives a `Job`: a master
//! and containers. The `ResourceManager` runs that, and the rest words what came of it.

mod account;
mod environment;
mod job;
mod manager;
mod mapreduce;
mod outcome;
mod properties;
mod read;
mod record;
mod rules;
mod size;
mod source;
mod spark;
mod submission;
mod suggest;
mod verdict;
mod wording;

pub use outcome::{
    ApplicationInput, ApplicationOutcome, BindingLimit, ContainerRequest, LimitKind, MemoryTerm, NodeUse, Start,
};
pub use record::{Application, ApplicationContext};

use crate::check::{Checked, Checker, Kind, Part, Record};
use crate::report::{Fix, Rule};
use crate::tape::{Node, ReadText};
use environment::with_environment;

pub(super) const PART: Part = Part {
    kinds: &[Kind::of::<Application>()],
    ..Part::finding(|text| read::find(text).into_iter().map(|span| (Application::KIND, span)).collect())
};

pub(super) const RULES: &[Rule] = &[
    rules::QUEUE,
    rules::TOO_LARGE,
    rules::NEVER_STARTS,
    rules::NO_ROOM,
    rules::CLUSTER_IN_USE,
    rules::NOT_COUNTED,
    rules::PROPERTY_VALUE,
    rules::SPARK_HEAP,
    rules::SPARK_CONFLICT,
    rules::SPARK_OPTION,
    rules::IGNORED_OPTION,
    rules::MISSPELT_PROPERTY,
];

impl Record for Application {
    const KIND: &'static str = "application";
    const CONTEXT_KEYS: &'static [&'static str] = &["cluster", "settings", "queue", "env", "values", "args", "files"];
    const TELLTALE_KEYS: &'static [&'static str] = &["containers"];
    const READ_TEXT: ReadText = read::read;
    type Context = ApplicationContext;
    type Outcome = ApplicationOutcome;

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        with_environment(cx, |environment, cx| environment.check(node, cx))
    }

    fn check_list(list: Node, cx: &mut Checker) -> Vec<Option<Self>> {
        with_environment(cx, |environment, cx| list.children().map(|node| environment.check(node, cx).value).collect())
    }

    fn suggest(node: Node, cx: &mut Checker) -> Vec<Fix> {
        with_environment(cx, |environment, cx| environment.suggest(node, cx))
    }
}
