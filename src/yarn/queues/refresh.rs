//! What a running ResourceManager refuses to change, and what it carries over from the queues that it has.

use super::inheritance::{report_running, stops};
use super::judge::Judge;
use super::keys::Key;
use super::model::{NO_LABEL, Queue, Role};
use super::siblings;
use super::tree::Tree;
use super::values::STORE;
use crate::report::Rule;
use crate::support::sort_by;
use crate::yarn::settings::rules::{scheduler, two_queues};
use crate::yarn::settings::{Entry, java};
use crate::yarn::wording::complaint;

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
pub(super) struct Running<'r, 'a> {
    pub judge: &'r Judge<'a>,
    pub tree: &'r Tree<'a>,
}

pub(super) fn check<'a>(judge: &Judge<'a>, tree: &mut Tree<'a>, running: &Running) {
    if let Some(entry) = judge.settings.entry(STORE)
        && let Some(store) = entry.text().filter(|&store| store != "file")
    {
        let complaint = complaint!(
            REFRESH,
            Rejects,
            "The queues are kept in the {quoted} store, so refreshQueues is refused.",
            "Send the change to /ws/v1/cluster/scheduler-conf instead."
        );
        judge.report_once(Some(entry), complaint.about(&[store]));
    }
    // Where each running queue, or the nearest one above it, is in the new tree, and whether its removal is reported.
    let mut nearest: Vec<(Option<&Queue>, bool)> = Vec::new();
    for old in &running.tree.queues {
        let (above, is_reported) = old.parent.and_then(|parent| nearest.get(parent)).copied().unwrap_or_default();
        nearest.push(match tree.at(&old.path) {
            Some(new) => {
                check_kept(judge, &tree.queues, old, new);
                (Some(new), false)
            }
            None => (
                above,
                is_reported
                    || check_removed(
                        judge,
                        running.tree,
                        old,
                        above.and_then(|above| list_of(judge, &tree.queues, above)),
                    ),
            ),
        });
    }
    for id in 0..tree.queues.len() {
        carry_over(judge, tree, id, running);
    }
}

/// The list that a removed queue is missing from.
fn list_of<'a>(judge: &Judge<'a>, queues: &[Queue<'a>], parent: &Queue<'a>) -> Option<&'a Entry<'a>> {
    parent.get(Key::Queues).or(judge.anchor(queues, parent))
}

/// Reports a queue that is removed while it runs, together with the queues under it.
fn check_removed<'a>(judge: &Judge<'a>, running: &Tree, old: &Queue, list: Option<&Entry<'a>>) -> bool {
    let is_running = |queue: &Queue| {
        !queue.inherited.is_stopped && judge.index.scope(&queue.path).text(Key::State) != Some("STOPPED")
    };
    if !is_running(old) {
        return false;
    }
    let branch = running.queues.iter().skip(running.paths.get(&old.path).unwrap_or(0));
    let is_inside = |queue: &&Queue| {
        queue.path.strip_prefix(&old.path).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let mut states = Vec::new();
    for queue in branch.take_while(is_inside).filter(|queue| is_running(queue)) {
        states.push((Key::State.in_scope(&queue.path), "STOPPED".into()));
    }
    const HELP: &str =
        "Stop it in an earlier refresh, or keep a state key of STOPPED, in capitals, for it and each queue under it.";
    let problem =
        complaint!(REFRESH, Rejects, "{named} is removed while it is still running.", HELP).about(&[&old.path]);
    judge.report(list, problem.fix(judge.settings.put_all("Stop it as it is removed", &states)));
    true
}

fn check_kept<'a>(judge: &Judge<'a>, queues: &[Queue<'a>], old: &Queue, new: &Queue<'a>) {
    let (was, is) = (&old.inherited.maximum_allocation, &new.inherited.maximum_allocation);
    let (key, fault, help) = match (old.role, new.role) {
        (Role::Leaf, Role::Leaf) if was.fits_in(is) => return,
        (Role::Leaf, Role::Leaf) => {
            let keys =
                [Key::Allocation, if was.memory() > is.memory() { Key::AllocationMb } else { Key::AllocationVcores }];
            let mut line = std::iter::successors(Some(new), |queue| queues.get(queue.parent?));
            let entry = line.find_map(|queue| keys.iter().find_map(|&key| queue.get(key)));
            let complaint = complaint!(
                REFRESH,
                Rejects,
                "The largest container of {share} would fall from {amount} to {amount}, and a refresh can only raise it.",
                RESTART
            );
            if !entry.is_some_and(Entry::is_refused) {
                judge
                    .report(entry.or(judge.anchor(queues, new)), judge.excess(complaint, &new.path, NO_LABEL, was, is));
            }
            return;
        }
        (Role::Leaf, _) if old.inherited.is_stopped || new.inherited.is_stopped => return,
        (Role::Leaf, _) => (
            Key::Queues,
            "is a running leaf, so it cannot become a parent or reservable",
            "Set its state to STOPPED for this refresh. In the next, set it and each new queue under it to RUNNING.",
        ),
        (was, is) if (was == Role::Managed) != (is == Role::Managed) => {
            (Key::Managed, "cannot turn auto-create-child-queue on or off", RESTART)
        }
        (Role::Plan, Role::Parent) => (Key::Queues, "is reservable, so it cannot become a parent", RESTART),
        _ => return,
    };
    judge.report(
        new.get(key).or(judge.anchor(queues, new)),
        complaint!(REFRESH, Rejects, "{named} {text}.", "{text}").about(&[&new.path, fault, help]),
    );
}

/// A queue that is kept stays the same object, so it keeps its state, and its children come back in a HashMap's order.
fn carry_over<'a>(judge: &Judge<'a>, tree: &mut Tree<'a>, id: usize, running: &Running) -> Option<()> {
    let new = tree.queues.get(id)?;
    let old = running.tree.at(&new.path).filter(|old| (old.role == Role::Leaf) == (new.role == Role::Leaf))?;
    let under_stopped =
        new.parent.and_then(|parent| tree.queues.get(parent)).is_some_and(|parent| parent.inherited.is_stopped);
    let stated = new.scope.text(Key::State).and_then(stops);
    if stated == Some(false) && old.inherited.is_stopped && under_stopped {
        report_running(judge, new);
    }
    if new.scope.text(Key::State).is_none() && old.inherited.is_stopped && !under_stopped {
        const MESSAGE: &str =
            "{named} stays stopped, since a refresh keeps the state of a queue that has no state key.";
        let problem = complaint!(REFRESH, None, MESSAGE, "Set its state to RUNNING, or to STOPPED if that is meant.");
        let fix = judge.settings.put("Start it", &Key::State.in_scope(&new.path), "RUNNING");
        judge.report(judge.anchor(&tree.queues, new), problem.about(&[&new.path]).fix(fix));
    }
    let mut children = new.children.clone();
    let stays_parent = old.role == Role::Parent && new.role != Role::Managed;
    if stays_parent && new.role == Role::Plan {
        let complaint =
            complaint!(REFRESH, Changes, "{named} stays an ordinary parent, and takes no reservations.", RESTART);
        judge.report(new.get(Key::Reservable), complaint.about(&[&new.path]));
    }
    if stays_parent {
        let path = |child: usize| tree.paths.resolve(child);
        let added = children.iter().filter(|&&child| running.tree.at(path(child)).is_none()).count();
        let place = |child: usize| {
            (
                java::hash_bucket(path(child), old.children.len() + added),
                running.tree.paths.get(path(child)).unwrap_or(usize::MAX),
                child,
            )
        };
        sort_by(&mut children, |&a, &b| place(a).cmp(&place(b)));
        children.dedup();
        if !judge.settings.has_error() {
            siblings::check(judge, &tree.queues, new, &children);
        }
    }
    let new = tree.queues.get_mut(id)?;
    new.children = children;
    new.role = if stays_parent { Role::Parent } else { new.role };
    new.inherited.is_stopped |= stated.unwrap_or(old.inherited.is_stopped);
    for share in &mut new.shares {
        let Some(label) = running.judge.index.labels.get(judge.index.labels.resolve(share.label)) else { continue };
        share.by_weight = old.share(label).map_or(0.0, |old| old.by_weight);
        share.figures.effective_min = old.figures(label).effective_min.clone();
        share.figures.effective_max = old.figures(label).effective_max.clone();
    }
    Some(())
}

/// Hadoop goes by the larger of a queue's percentage and the share that its former weight gave it.
pub(super) fn warn_of_stale_weights<'a>(judge: &Judge<'a>, queues: &[Queue<'a>]) {
    for queue in queues.iter().filter(|_| judge.is_legacy) {
        for share in queue
            .shares
            .iter()
            .filter(|share| share.weight <= 0.0 && !share.is_bracketed && share.by_weight > share.figures.capacity)
        {
            let complaint = complaint!(
                REFRESH,
                Changes,
                "{share} keeps the {percent}% of its parent that its former weight gave it.",
                RESTART
            );
            judge.report(
                share.scope.get(Key::Capacity),
                judge.on_share(complaint, queue, share.label, &[share.by_weight]),
            );
        }
    }
}

/// The calculator is made once, at start-up.
pub(super) fn warn_of_calculator(judge: &Judge) {
    const MESSAGE: &str =
        "A refresh keeps the calculator that the ResourceManager started with, so this change waits for a restart.";
    judge.report_once(judge.global.get(Key::Calculator), complaint!(REFRESH, Changes, MESSAGE, RESTART).about(&[]));
}
