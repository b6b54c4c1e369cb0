//! What an application asks for, whichever way it is written, with the place where each part is written.

use super::outcome::{ApplicationInput, MemoryTerm};
use super::record::Application;
use crate::check::Checker;
use crate::report::Problem;
use crate::tape::{Node, Span, Text};
use crate::yarn::model::{Resource, ResourceSizing};
use crate::yarn::settings::families::DEFAULT_QUEUE;

#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    Node(Node<'a>),
    Text(&'a Text, Span),
}

impl Place<'_> {
    pub fn report(self, cx: &mut Checker, problem: Problem) {
        match self {
            Self::Node(node) => cx.report(node, problem),
            Self::Text(text, span) => {
                cx.extend([Problem { source: text.source.clone(), range: Some(text.range(span)), ..problem }]);
            }
        }
    }
}

/// The size of one kind of container.
#[derive(Clone)]
pub(super) struct Request<'a> {
    pub name: &'static str,
    pub size: Resource,
    pub terms: Vec<MemoryTerm>,
    /// Where its memory, its vcores and its other resources are written.
    pub places: [Place<'a>; 3],
}

impl<'a> Request<'a> {
    pub fn place(&self, slot: usize) -> Place<'a> {
        let [memory, v_cores, others] = self.places;
        [memory, v_cores].get(slot).copied().unwrap_or(others)
    }

    fn of_record(name: &'static str, size: &Resource, node: Node<'a>) -> Self {
        let field = |key| Place::Node(node.get(key).unwrap_or(node));
        Self {
            name,
            size: size.clone(),
            terms: Vec::new(),
            places: [field("memory"), field("vCores"), Place::Node(node)],
        }
    }
}

/// How the number of containers goes on from the first request.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Growth {
    Fixed,
    /// Spark's dynamic allocation climbs to this many under load, or without end.
    Dynamic(Option<i32>),
    /// MapReduce's tasks, whose number follows from the input, run as room comes free.
    InTurn,
}

/// When a job dies of its own settings, before any container runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Failure {
    BeforeSubmission,
    AfterMasterStarts,
}

#[derive(Clone)]
pub(super) struct Job<'a> {
    pub place: Place<'a>,
    /// `None` if it is only known at run time, which is reported.
    pub queue: Option<String>,
    pub queue_place: Option<Place<'a>>,
    pub master: Option<Request<'a>>,
    pub containers: Request<'a>,
    pub reduces: Option<Request<'a>>,
    pub asked: i32,
    pub asked_place: Place<'a>,
    pub growth: Growth,
    /// Spark compares an executor's memory with the cluster's maximum allocation before it submits.
    pub checks_memory_first: bool,
    /// Where it asks for nodes with a label.
    pub label_place: Option<Place<'a>>,
    pub failure: Option<Failure>,
    /// False if a value was unreadable or unknown, which is reported, so that the sizes mean nothing.
    pub is_sized: bool,
    pub inputs: Vec<ApplicationInput>,
}

impl<'a> Job<'a> {
    /// A fixed number of containers in the default queue, with an unmanaged master.
    pub fn new(place: Place<'a>, containers: Request<'a>, asked: i32) -> Self {
        Self {
            place,
            queue: None,
            queue_place: None,
            master: None,
            containers,
            reduces: None,
            asked,
            asked_place: place,
            growth: Growth::Fixed,
            checks_memory_first: false,
            label_place: None,
            failure: None,
            is_sized: true,
            inputs: Vec::new(),
        }
    }

    pub fn of_record(record: &Application, node: Node<'a>) -> Self {
        let field = |keys: &[&str]| node.dig(keys).unwrap_or(node);
        let containers =
            Request::of_record("container", &record.containers.resources, field(&["containers", "resources"]));
        Self {
            queue: Some(record.queue.clone()),
            queue_place: (record.queue != DEFAULT_QUEUE || node.get("queue").is_some())
                .then(|| Place::Node(field(&["queue"]))),
            master: record.master.as_ref().map(|size| Request::of_record("master", size, field(&["master"]))),
            asked_place: Place::Node(field(&["containers", "numAllocations"])),
            ..Self::new(Place::Node(node), containers, record.containers.num_allocations.max(0))
        }
    }

    pub fn to_record(&self) -> Option<Application> {
        let containers = ResourceSizing::new(self.containers.size.clone()).with_num_allocations(self.asked);
        let master = self.master.as_ref().map(|master| master.size.clone());
        self.is_sized.then_some(Application { queue: self.queue.clone()?, master, containers })
    }

    pub fn requests(&self) -> impl Iterator<Item = &Request<'a>> {
        self.master.iter().chain([&self.containers]).chain(&self.reduces)
    }
}
