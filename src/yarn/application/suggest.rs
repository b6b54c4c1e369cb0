//! Changes after which the simulation runs all of a job's containers or, failing that, gets it going.

use super::job::Job;
use super::manager::{KnownNodes, ResourceManager};
use super::outcome::{BindingLimit, LimitKind};
use super::size::Size;
use super::source::Source;
use super::submission::Framework;
use super::{mapreduce, spark};
use crate::check::{Change, Checker};
use crate::report::spelling::closest;
use crate::report::wording::{Counted, Named, Numeral, listing};
use crate::report::{Effect, Fix, Value};
use crate::tape::{Builder, Emit, Tag};
use crate::yarn::queues::LoadedQueue;
use crate::yarn::settings::cluster::{CLUSTER, Cluster};
use crate::yarn::settings::{Limits, Settings};
use crate::yarn::setup::Setup;
use crate::yarn::sizing::first_where;
use crate::yarn::wording::Amount;
use std::cmp::Reverse;

const MOST_QUEUES: usize = 2;
/// No more than this many times the nodes that there are is worth suggesting.
const MOST_GROWTH: i64 = 10;
/// A smaller container is a multiple of this many MB, unless whole gigabytes do nearly as well.
const MEMORY_STEP: i64 = 64;

pub(super) struct Advisor<'s, 'c> {
    pub source: &'s Source<'s>,
    pub job: &'s Job<'s>,
    pub manager: &'s ResourceManager<'s>,
    pub cluster: Option<&'s Cluster>,
    pub cx: &'s Checker<'c>,
}

/// How far a job gets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    Stuck,
    /// So many of its containers run.
    Partly(i64),
    /// Nothing refuses it, and the nodes are not known.
    Accepted,
    Fully,
}

/// The least that a change has to achieve for a job that is stuck.
const UNSTUCK: Progress = Progress::Partly(1);

impl Advisor<'_, '_> {
    pub fn suggestions(&self) -> Vec<Fix> {
        let goals: &[Progress] = match progress(self.job, self.manager) {
            Progress::Stuck => &[Progress::Accepted, UNSTUCK],
            Progress::Partly(_) => &[Progress::Fully],
            Progress::Accepted | Progress::Fully => &[],
        };
        let smaller = goals.iter().find_map(|&goal| self.smaller_containers(goal));
        let nodes = goals.iter().find_map(|&goal| self.more_nodes(goal));
        let queues = goals.iter().map(|&goal| self.other_queues(goal)).find(|fixes| !fixes.is_empty());
        let settings = goals.iter().find_map(|&goal| self.raised_settings(goal));
        smaller.into_iter().chain(queues.into_iter().flatten()).chain(settings).chain(nodes).collect()
    }

    /// `--executor-memory 15g gets all 29.`
    fn title(&self, change: &str, progress: Progress) -> String {
        match (progress, self.job.asked) {
            (Progress::Partly(count), asked) => format!("{change} gets {count} of {asked}."),
            (Progress::Fully, asked @ 2..) => format!("{change} gets all {asked}."),
            (Progress::Fully, _) => format!("{change} lets it run."),
            _ => format!("{change} gets it accepted."),
        }
    }

    /// The most memory that reaches the goal. Less than half of what was asked for would be another job.
    fn smaller_containers(&self, goal: Progress) -> Option<Fix> {
        let request = &self.job.containers;
        let memory = request.terms.first().map_or(request.size.memory, |heap| heap.memory);
        let needed = match self.source {
            Source::Properties { framework: Framework::MapReduce, properties, .. } => {
                mapreduce::least_map_memory(properties, &mut self.cx.aside()).unwrap_or(0)
            }
            Source::Properties { .. } => spark::LEAST_HEAP,
            Source::Record(..) => 1,
        };
        let least = needed.max(memory / 2);
        let tried = |memory| {
            let job = self.with_memory(memory).job(&mut self.cx.aside());
            job.map_or(Progress::Stuck, |job| progress(&job, self.manager))
        };
        let steps = least.saturating_add(MEMORY_STEP - 1) / MEMORY_STEP..memory / MEMORY_STEP + 1;
        let finest = (first_where(steps, |steps| tried(steps * MEMORY_STEP) < goal) - 1) * MEMORY_STEP;
        let round = Some(finest - finest % 1024).filter(|round| finest - round <= finest / 10);
        let memory = round.into_iter().chain([finest]).find(|&memory| memory >= least && tried(memory) >= goal)?;
        let title = |change: &str| self.title(change, tried(memory));
        match self.source {
            Source::Record(node, _) => {
                let change = node.dig(&["containers", "resources", "memory"])?.set(memory);
                change.offered(title(&format!("Asking for {:#} each", Amount(memory, "MB"))))
            }
            Source::Properties { framework, properties, .. } => {
                let (key, value) = memory_property(*framework, memory);
                properties.fix(key, &value, title)
            }
        }
    }

    fn with_memory(&self, memory: i64) -> Source<'_> {
        let mut source = self.source.clone();
        match &mut source {
            Source::Record(_, record) => record.containers.resources.memory = memory,
            Source::Properties { framework, properties, .. } => {
                let (key, value) = memory_property(*framework, memory);
                properties.try_out(key, &value);
            }
        }
        source
    }

    fn other_queues(&self, goal: Progress) -> Vec<Fix> {
        let Some(queues) = &self.manager.queues else { return Vec::new() };
        let is_open = |queue: &&LoadedQueue| !queue.is_stopped && queue.user_applications > 0 && !queue.is_reservable;
        let leaves = queues.leaves().filter(is_open).filter(|queue| queue.default_label.is_none());
        let mut better: Vec<_> =
            leaves.map(|queue| (queue, progress_in(self.job, self.manager, Some(queue)))).collect();
        better.retain(|&(_, progress)| progress >= goal);
        // A queue whose name is nearly the one that is written is most likely the one that was meant.
        let names = better.iter().map(|(queue, _)| queue.name());
        let meant = self.job.queue.as_deref().and_then(|name| closest(name.rsplit('.').next()?, names));
        better.sort_by_key(|&(queue, progress)| (Some(queue.name()) != meant, Reverse(progress)));
        let fix = |(queue, progress): (&LoadedQueue, Progress)| {
            let name = if queues.find(queue.name()).is_ok() { queue.name() } else { &queue.path };
            let title = |change: &str| self.title(change, progress);
            match self.source {
                Source::Record(node, _) => {
                    node.put("queue", name).offered(title(&format!("The queue {}", Named(name))))
                }
                Source::Properties { framework, properties, .. } => properties.fix(framework.queue_key(), name, title),
            }
        };
        better.into_iter().take(MOST_QUEUES).filter_map(fix).collect()
    }

    /// The fewest more nodes of the largest size that there is.
    fn more_nodes(&self, goal: Progress) -> Option<Fix> {
        let groups = self.cluster?.nodes.as_ref()?;
        let unlabelled = groups.iter().enumerate().filter(|(_, group)| group.label.is_empty());
        let (place, largest) = unlabelled.max_by_key(|(_, group)| &group.size)?;
        let grown = |more: i64| {
            let mut groups = groups.clone();
            let group = groups.get_mut(place)?;
            group.count = group.count.checked_add(more.try_into().ok()?)?;
            Some(groups)
        };
        let tried = |more| {
            let manager =
                ResourceManager::start(self.manager.setup, Some(&Cluster::of(grown(more)?)), &mut self.cx.aside())?;
            Some(progress(self.job, &manager))
        };
        let most = groups.iter().map(|group| i64::from(group.count)).sum::<i64>() * MOST_GROWTH;
        tried(most).filter(|&progress| progress >= goal)?;
        let more = first_where(1..most, |more| tried(more) >= Some(goal));

        let opened = self.cx.aside().open(&CLUSTER)?;
        let root = opened.root();
        let change = match root.children().nth(place) {
            Some(group) if root.is(Tag::List) && root.len() == groups.len() => {
                group.put("count", i64::from(largest.count) + more)
            }
            _ => root.set(grown(more)?.to_value()),
        };
        let size = Amount(largest.size.memory, "MB");
        change.offered(self.title(&format!("Adding {} of {size:#}", Counted(more, "node")), tried(more)?))
    }

    /// Lifts each limit that binds until the goal is reached, and then brings each back down as far as it can.
    fn raised_settings(&self, goal: Progress) -> Option<Fix> {
        let (mut raised, mut choices) = (Vec::new(), Vec::new());
        while let (progress, limit) = self.with_settings(&raised)?
            && progress < goal
        {
            let limit = limit.filter(|limit| raised.iter().all(|(key, _)| *key != limit.key))?;
            let values = self.values_for(&limit)?;
            raised.push((limit.key, values.last()?.clone()));
            choices.push(values);
        }
        for (place, values) in choices.iter().enumerate() {
            let with = |choice: i64| {
                let mut lowered = raised.clone();
                lowered.get_mut(place)?.1.clone_from(values.get(choice as usize)?);
                Some(lowered)
            };
            let is_enough =
                |choice| with(choice).and_then(|keys| self.with_settings(&keys)).is_some_and(|(got, _)| got >= goal);
            raised = with(first_where(0..values.len() as i64 - 1, is_enough))?;
        }
        let (progress, _) = self.with_settings(&raised)?;
        let settings = &self.manager.setup.settings;
        let change = raised.iter().map(|(key, value)| settings.set(key, value)).reduce(Change::and)?;
        let spelt = raised.iter().map(|(key, value)| format!("{}={value}", Named(key)));
        change.offered(self.title(&listing(spelt, "with"), progress))
    }

    /// The values to try for a limit's key, from the smallest change up. The nodes' size is no setting to raise.
    fn values_for(&self, limit: &BindingLimit) -> Option<Vec<String>> {
        let written = self.manager.setup.settings.text(&limit.key);
        let number = written.map(|text| text.trim().parse::<f64>());
        let above = |start: f64, values: Vec<f64>| {
            values.into_iter().filter(|&value| value > start).map(|value| Numeral(value).to_string()).collect()
        };
        let is_standard = limit.key.ends_with("-mb") || limit.key.ends_with("-vcores");
        Some(match limit.kind {
            LimitKind::Reservations if !self.manager.pool.trades_reservations => vec!["true".into()],
            LimitKind::UserLimit | LimitKind::Reservations => {
                let factors = (1..20)
                    .map(|tenths| f64::from(tenths) / 10.0)
                    .chain((4..=200).map(|halves| f64::from(halves) / 2.0));
                above(number.unwrap_or(Ok(1.0)).ok()?, factors.collect())
            }
            LimitKind::QueueMaximum => above(number?.ok()?, (1..=100).map(f64::from).collect()),
            LimitKind::MaximumAllocation if is_standard => {
                let (limits, slot) = (&self.manager.setup.limits, usize::from(limit.unit != "MB"));
                let asked = self.job.requests().map(|request| limits.amount(&request.size, slot)).max()?;
                let step = limits.minimum.get(slot).max(1);
                vec![(asked.checked_add(step - 1)? / step * step).to_string()]
            }
            _ => return None,
        })
    }

    /// How far the job gets with these keys laid over the settings, and what stops it there.
    fn with_settings(&self, raised: &[(String, String)]) -> Option<(Progress, Option<BindingLimit>)> {
        let mut keys = Builder::for_value();
        keys.value(&Value::Map(raised.iter().map(|(key, value)| (key.clone(), value.as_str().into())).collect()));
        let (keys, cx) = (keys.finish(), &mut self.cx.aside());
        let settings = Settings::read(self.manager.setup.settings.maps().chain([keys.root()]), cx);
        let limits = Limits::read(cx, &settings);
        let setup = Setup { settings, limits, binds: true, is_sound: true };
        let manager = ResourceManager::start(&setup, self.cluster, cx).filter(|_| self.manager.setup.binds)?;
        let queue = manager.admit(self.job)?.ok()?;
        Some((progress(self.job, &manager), manager.binding_limit(&manager.run(self.job, Some(queue)))))
    }
}

fn memory_property(framework: Framework, memory: i64) -> (&'static str, String) {
    match framework {
        Framework::Spark(_) => (spark::EXECUTOR_MEMORY, Size(memory).to_string()),
        Framework::MapReduce => (mapreduce::MAP_MEMORY, memory.to_string()),
    }
}

fn progress(job: &Job, manager: &ResourceManager) -> Progress {
    match manager.admit(job) {
        Some(Err(refusal)) if refusal.effect == Effect::Rejects => Progress::Stuck,
        queue => progress_in(job, manager, queue.and_then(Result::ok)),
    }
}

fn progress_in(job: &Job, manager: &ResourceManager, queue: Option<&LoadedQueue>) -> Progress {
    let trial = manager.run(job, queue);
    match trial.least_running() {
        _ if !job.is_sized || trial.too_large().is_some() => Progress::Stuck,
        None if trial.start.is_none() => Progress::Accepted,
        Some(count) if count >= job.asked.into() && manager.known == KnownNodes::All => Progress::Fully,
        Some(count) if count >= job.asked.into() => Progress::Accepted,
        Some(count) if manager.known == KnownNodes::All => Progress::Partly(count),
        _ => Progress::Stuck,
    }
}
