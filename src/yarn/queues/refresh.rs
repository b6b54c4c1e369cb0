//! What a running ResourceManager refuses to change, and what it carries over from the queues that it has.

use super::fixes::together;
use super::inheritance::{QueueState, report_running};
use super::keys::Key;
use super::loader::Loader;
use super::model::{Queue, Role};
use super::paths::below;
use super::siblings;
use super::tree::Tree;
use super::values::STORE;
use crate::report::wording::{Named, Quoted};
use crate::report::{Effect, Problem, Rule};
use crate::yarn::settings::rules::{scheduler, two_queues};
use crate::yarn::settings::{Entry, java, with_more_help};
use crate::yarn::wording::Percent;

const RUNNING_NOW: &str = r#"{"previous": {
  "yarn.scheduler.capacity.root.queues": "a,b",
  "yarn.scheduler.capacity.root.a.capacity": "50",
  "yarn.scheduler.capacity.root.b.capacity": "50"
}}"#;

pub(super) const REFRESH: Rule = Rule {
    id: "yarn/refresh",
    summary: "A running ResourceManager cannot make this change.",
    explanation: "A queue must be stopped before it is removed or gains children. A leaf's largest container cannot \
        shrink, a parent cannot switch auto-create-child-queue, and the calculator stays until a restart.",
    upstream: "Hadoop 3.5 CapacitySchedulerConfigValidator, AbstractLeafQueue, AdminService",
    bad: scheduler!("root.queues=a", "root.a.capacity=100").given(RUNNING_NOW),
    good: two_queues!("root.b.state=STOPPED").given(RUNNING_NOW),
};

const RESTART: &str = "Restart the ResourceManager to make this change.";

/// The configuration that runs now.
#[derive(Clone, Copy)]
pub(super) struct Running<'a> {
    pub loader: &'a Loader<'a>,
    pub tree: &'a Tree<'a>,
}

pub(super) fn check(loader: &mut Loader, tree: &mut Tree, running: Running) {
    if let Some(store) = loader.settings.text(STORE).filter(|&store| store != "file") {
        let message = format!("The queues are kept in the {} store, so refreshQueues is refused.", Quoted(store));
        let help = "Send the change to /ws/v1/cluster/scheduler-conf instead.";
        loader.report_once(loader.settings.entry(STORE), REFRESH.problem(Effect::Rejects, message, help));
    }
    // For each running queue: it or the nearest one above it in the new tree, and whether its removal is reported.
    let mut nearest: Vec<(Option<&Queue>, bool)> = Vec::new();
    for old in &running.tree.queues {
        if let Some(new) = tree.at(&old.path) {
            check_kept(loader, &tree.queues, old, new);
            nearest.push((Some(new), false));
        } else {
            let (above, is_reported) = old.parent.and_then(|parent| nearest.get(parent)).copied().unwrap_or_default();
            let list = above.and_then(|above| above.get(Key::Queues).or(above.anchor(&tree.queues)));
            nearest.push((above, is_reported || check_removed(loader, running.tree, old, list)));
        }
    }
    for id in 0..tree.queues.len() {
        carry_over(loader, tree, id, running);
    }
}

/// Reports a queue that is removed while it runs, together with the queues under it. `list` is where it is missing.
fn check_removed(loader: &mut Loader, running: &Tree, old: &Queue, list: Option<&Entry>) -> bool {
    let is_running = |queue: &&Queue| {
        !queue.inherited.is_stopped && loader.index.scope(&queue.path).text(Key::State) != Some("STOPPED")
    };
    if !is_running(&old) {
        return false;
    }
    let is_inside = |queue: &&Queue| below(&queue.path, &old.path).is_some();
    let branch = running.queues.iter().skip(running.paths.id(&old.path).unwrap_or(0)).take_while(is_inside);
    let stops =
        branch.filter(is_running).map(|queue| loader.settings.set(&Key::State.in_scope(&queue.path), "STOPPED"));
    let fix = together(stops).offered("Stop it as it is removed");
    let message = format!("{} is removed while it is still running.", Named(&old.path));
    let help =
        "Stop it in an earlier refresh, or keep a state key of STOPPED, in capitals, for it and each queue under it.";
    loader.report(list, REFRESH.problem(Effect::Rejects, message, help).fix(fix));
    true
}

fn check_kept(loader: &mut Loader, queues: &[Queue], old: &Queue, new: &Queue) {
    let mut refuse = |key, reason: &str, help: &'static str| {
        let problem = REFRESH.problem(Effect::Rejects, format!("{} {reason}.", Named(&new.path)), help);
        loader.report(new.get(key).or(new.anchor(queues)), problem);
    };
    match (old.role, new.role) {
        (Role::Leaf, Role::Leaf) => check_allocation(loader, queues, old, new),
        (Role::Leaf, _) if old.inherited.is_stopped || new.inherited.is_stopped => {}
        (Role::Leaf, _) => refuse(
            Key::Queues,
            "is a running leaf, so it cannot become a parent or reservable",
            "Set its state to STOPPED for this refresh. In the next, set it and each new queue under it to RUNNING.",
        ),
        (was, is) if (was == Role::Managed) != (is == Role::Managed) => {
            refuse(Key::Managed, "cannot turn auto-create-child-queue on or off", RESTART);
        }
        (Role::Plan, Role::Parent) => refuse(Key::Queues, "is reservable, so it cannot become a parent", RESTART),
        _ => {}
    }
}

fn check_allocation(loader: &mut Loader, queues: &[Queue], old: &Queue, new: &Queue) {
    let (was, is) = (&old.inherited.maximum_allocation, &new.inherited.maximum_allocation);
    if was.fits_in(is) {
        return;
    }
    let own_key = if was.memory() > is.memory() { Key::AllocationMb } else { Key::AllocationVcores };
    let entry = new.lineage(queues).find_map(|queue| queue.get(Key::Allocation).or(queue.get(own_key)));
    if !entry.is_some_and(Entry::is_refused) {
        let (path, (was, is)) = (Named(&new.path), loader.excess(was, is));
        let message =
            format!("The largest container of {path} would fall from {was} to {is}, and a refresh can only raise it.");
        loader.report(entry.or(new.anchor(queues)), REFRESH.problem(Effect::Rejects, message, RESTART));
    }
}

/// A queue that is kept stays the same object, so it keeps its state, and its children come back in a HashMap's order.
fn carry_over(loader: &mut Loader, tree: &mut Tree, id: usize, running: Running) {
    let Some(new) = tree.queues.get(id) else { return };
    let is_kept = |old: &&Queue| (old.role == Role::Leaf) == (new.role == Role::Leaf);
    let Some(old) = running.tree.at(&new.path).filter(is_kept) else { return };
    let state = new.scope.text(Key::State).and_then(QueueState::parse);
    if old.inherited.is_stopped {
        check_restarted(loader, &tree.queues, new, state);
    }
    let mut children = new.children.clone();
    let stays_parent = old.role == Role::Parent && new.role != Role::Managed;
    if stays_parent {
        if new.role == Role::Plan {
            let message = format!("{} stays an ordinary parent, and takes no reservations.", Named(&new.path));
            loader.report(new.get(Key::Reservable), REFRESH.problem(Effect::Changes, message, RESTART));
        }
        let added = children.iter().filter(|&&child| running.tree.at(tree.paths.path(child)).is_none()).count();
        children.sort_by_cached_key(|&child| {
            let path = tree.paths.path(child);
            let earlier = running.tree.paths.id(path);
            (java::hash_bucket(path, old.children.len() + added), earlier.is_none(), earlier, child)
        });
        children.dedup();
        if !loader.has_error() {
            siblings::check(loader, &tree.queues, new, &children);
        }
    }
    let Some(new) = tree.queues.get_mut(id) else { return };
    new.children = children;
    new.role = if stays_parent { Role::Parent } else { new.role };
    new.inherited.is_stopped |= state.map_or(old.inherited.is_stopped, |state| state == QueueState::Stopped);
    for share in &mut new.shares {
        let Some(label) = running.loader.index.labels.get_index_of(loader.index.label(share.label)) else { continue };
        share.by_weight = old.share(label).map_or(0.0, |old| old.by_weight);
        share.figures.effective_min = old.figures(label).effective_min.clone();
        share.figures.effective_max = old.figures(label).effective_max.clone();
    }
}

/// Checks the state that is written for a queue which is stopped now.
fn check_restarted(loader: &mut Loader, queues: &[Queue], queue: &Queue, state: Option<QueueState>) {
    if queue.parent_in(queues).is_some_and(|parent| parent.inherited.is_stopped) {
        if state == Some(QueueState::Running) {
            report_running(loader, queue);
        }
    } else if queue.scope.text(Key::State).is_none() {
        let path = Named(&queue.path);
        let message =
            format!("{path} stays stopped, since a refresh keeps the state of a queue that has no state key.");
        let help = "Set its state to RUNNING, or to STOPPED if that is meant.";
        let fix = loader.settings.set(&Key::State.in_scope(&queue.path), "RUNNING").offered("Start it");
        loader.report(queue.anchor(queues), REFRESH.problem(Effect::None, message, help).fix(fix));
    }
}

/// Hadoop goes by the larger of a queue's percentage and the share that its former weight gave it.
pub(super) fn warn_of_stale_weights(loader: &mut Loader, queues: &[Queue]) {
    if !loader.is_legacy {
        return;
    }
    for queue in queues {
        for share in queue.shares.iter().filter(|share| share.weight.unwrap_or(0.0) == 0.0 && !share.is_bracketed) {
            if share.by_weight > share.figures.capacity {
                let (name, kept) = (loader.on_label(queue, share.label), Percent(share.by_weight));
                let message = format!("{name} keeps the {kept}% of its parent that its former weight gave it.");
                loader.report(share.scope.get(Key::Capacity), REFRESH.problem(Effect::Changes, message, RESTART));
            }
        }
    }
}

/// The calculator is made once, at start-up.
pub(super) fn warn_of_calculator(loader: &mut Loader) {
    let message =
        "A refresh keeps the calculator that the ResourceManager started with, so this change waits for a restart.";
    loader.report_once(loader.global.get(Key::Calculator), REFRESH.problem(Effect::Changes, message, RESTART));
}

/// Makes a warning of a refusal that only a start-up would meet.
pub(super) fn deferred_to_restart(problem: Problem) -> Problem {
    if problem.effect != Effect::Rejects {
        return problem;
    }
    with_more_help(problem, "A refresh passes, but the next restart will fail.").with_effect(Effect::None)
}
