//! Shows from one finished run that all the others would finish too, without trying them.
//!
//! That is so if each request has room however all that is held or asked for beside it is laid out. No order and no
//! tie can then keep it out, so every run goes through the same requests.

mod blocking;
mod request;
#[cfg(test)]
mod tests;

use super::run::Event;
use super::setting::{Modelled, Setting};
use crate::ray::job::plan::{HolderId, Scope, WorkId};
use crate::ray::model::quantity::WHOLE;
use crate::ray::model::strategy::Strategy;
use crate::ray::placement::model::{GroupSpec, Shape, mix};
use blocking::{Hosts, Pieces, always_has_room};
use indexmap::IndexSet;
use request::{Request, Tenure};
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// A proof that takes more steps is given up.
const PROOF_STEPS: usize = 12_000_000;

/// What is known of the requests that are alike.
struct Sort {
    pieces: Vec<(usize, usize)>,
    /// Each has surely gone to a node without GPUs.
    avoids_gpus: bool,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    /// From when it is asked for, until it has ended in every run.
    sort: Option<usize>,
    is_awaited: bool,
    has_ended: bool,
}

pub struct Proof<'a> {
    setting: &'a Setting<'a>,
    /// One of each sort.
    requests: IndexSet<Request<'a>, FxBuildHasher>,
    sorts: Vec<Sort>,
    work: Vec<Progress>,
    /// By sort, the work that may not be placed yet in some run.
    unsettled: BTreeMap<usize, BTreeSet<WorkId>>,
    /// By sort, how many are asked for and have not ended, but for passing tasks.
    alive: BTreeMap<usize, usize>,
    /// How many passing tasks and things that take turns there are. In another run, they may hold up any request.
    delaying: usize,
    /// The tasks that have ended and were waited for, and are kept while something may be delaying them.
    over: Vec<WorkId>,
    /// Sums up `alive`.
    signature: u64,
    /// The sorts that are known to have room, each with the signature of what was beside it.
    proven: FxHashSet<(usize, u64)>,
    pub steps: usize,
}

impl<'a> Proof<'a> {
    pub fn new(setting: &'a Setting<'a>) -> Self {
        Self {
            setting,
            requests: IndexSet::default(),
            sorts: vec![],
            work: vec![Progress::default(); setting.plan.work.len()],
            unsettled: BTreeMap::new(),
            alive: BTreeMap::new(),
            delaying: 0,
            over: vec![],
            signature: 0,
            proven: FxHashSet::default(),
            steps: 0,
        }
    }

    /// Whether it holds for the run of these events.
    pub fn holds_for(&mut self, events: &[Event]) -> bool {
        let (mut placed, mut has_grown) = (vec![], false);
        for &event in events {
            match event {
                Event::Asked(work) => {
                    self.add(work);
                    has_grown = true;
                }
                Event::Placed(work) => placed.extend(Some(work).filter(|&work| self.setting.plan.is_lasting(work))),
                Event::Awaited(work) => self.note_awaited(work),
                Event::Ended(work) => self.note_end(work),
                Event::NothingMoreFits if std::mem::take(&mut has_grown) && !self.all_have_room() => return false,
                Event::NothingMoreFits if self.delaying == 0 => placed.drain(..).for_each(|work| self.settle(work)),
                Event::NothingMoreFits => {}
            }
            while self.delaying == 0
                && let Some(task) = self.over.pop()
            {
                self.remove(task);
            }
        }
        true
    }

    /// The holders that may lack room if all the requests of these events exist at once. No pace keeps the others out.
    pub fn crowded(&mut self, events: &[Event]) -> FxHashSet<HolderId> {
        for &event in events {
            if let Event::Asked(work) = event {
                self.add(work);
            }
        }
        self.sorts.iter_mut().for_each(|sort| sort.avoids_gpus = false);
        let mut crowded = FxHashSet::default();
        for sort in 0..self.sorts.len() {
            if self.steps >= PROOF_STEPS || !self.has_room(sort) {
                crowded.insert(self.requests[sort].holder);
            }
        }
        crowded
    }

    fn add(&mut self, work: WorkId) {
        let Some(request) = Request::of(work, self.setting) else { return };
        let (sort, is_new) = self.requests.insert_full(request);
        let request = &self.requests[sort];
        if is_new {
            self.sorts.push(Sort { pieces: request.pieces(self.setting), avoids_gpus: true });
        }
        self.work[work].sort = Some(sort);
        self.unsettled.entry(sort).or_default().insert(work);
        self.delaying += usize::from(request.tenure != Tenure::Lasting);
        if request.tenure != Tenure::Passing {
            *self.alive.entry(sort).or_default() += 1;
            self.signature = self.signature.wrapping_add(mix(sort as u64));
        }
    }

    fn note_awaited(&mut self, work: WorkId) {
        self.work[work].is_awaited = true;
        self.over.extend(Some(work).filter(|&work| self.work[work].has_ended));
    }

    /// A task that has ended in this run may be yet to start in another, unless the job has waited for it.
    fn note_end(&mut self, work: WorkId) {
        let Some(sort) = self.work[work].sort else { return };
        self.work[work].has_ended = true;
        self.delaying -= usize::from(self.requests[sort].tenure != Tenure::Lasting);
        if self.setting.plan.is_lasting(work) {
            self.remove(work);
        } else if self.work[work].is_awaited {
            self.over.push(work);
        }
    }

    fn settle(&mut self, work: WorkId) {
        let Some(sort) = self.work[work].sort else { return };
        if self.unsettled.get_mut(&sort).is_some_and(|all| all.remove(&work) && all.is_empty()) {
            self.unsettled.remove(&sort);
        }
    }

    fn remove(&mut self, work: WorkId) {
        self.settle(work);
        let Some(sort) = self.work[work].sort.take() else { return };
        match self.alive.get_mut(&sort) {
            None => return,
            Some(1) => _ = self.alive.remove(&sort),
            Some(count) => *count -= 1,
        }
        self.signature = self.signature.wrapping_sub(mix(sort as u64));
    }

    fn all_have_room(&mut self) -> bool {
        let unsettled: Vec<usize> = self.unsettled.keys().copied().collect();
        self.steps += unsettled.len();
        for &sort in &unsettled {
            if self.sorts[sort].avoids_gpus && self.alive.contains_key(&sort) && !self.stays_off_gpus(sort) {
                self.sorts[sort].avoids_gpus = false;
                self.proven.clear();
            }
        }
        unsettled.into_iter().all(|sort| {
            self.steps < PROOF_STEPS && (!self.proven.insert((sort, self.signature)) || self.has_room(sort))
        })
    }

    /// A call that needs no GPU goes to a running node without one, as long as any of those has room.
    fn stays_off_gpus(&mut self, sort: usize) -> bool {
        let (setting, request) = (self.setting, &self.requests[sort]);
        let Modelled::Call(call) = setting.holders[request.holder] else { return false };
        let shape = &setting.model.shapes[call.held];
        if call.spread || *request.scope != Scope::Cluster || self.delaying > 0 || setting.asks_for_gpus(shape) {
            return false;
        }
        let running = |entry: usize| setting.nodes[entry].min_count.min(setting.counts[entry]);
        let hosts = self.nodes(call.to_start, &|entry| if setting.has_gpus[entry] { 0 } else { running(entry) });

        let mut others = self.pieces(sort, &|other| self.requests[other].scope.overlaps(&Scope::Cluster));
        others.retain(|(other, _)| !setting.asks_for_gpus(other));
        self.is_certain(shape, &others, &hosts, 1)
    }

    fn has_room(&mut self, sort: usize) -> bool {
        let (setting, request) = (self.setting, self.requests[sort].clone());
        let shapes = &setting.model.shapes;
        let call = match setting.holders[request.holder] {
            Modelled::Call(call) => call,
            Modelled::Group(group) => return self.has_room_for_group(sort, &setting.model.groups[group]),
        };
        let hosts = match (request.scope, request.node) {
            (Scope::Cluster, _) => self.nodes(call.to_start, &|entry| setting.counts[entry]),
            (Scope::Bundles { group, bundles }, _) => self.bundles(call.to_start, *group, bundles.clone()),
            (_, node) => {
                let own = node.and_then(|node| setting.entry_of(node));
                self.nodes(call.to_start, &|entry| usize::from(Some(entry) == own))
            }
        };
        let others = self.rivals(sort, &shapes[call.held]);
        self.is_certain(&shapes[call.held], &others, &hosts, 1)
    }

    /// Ray places bundle after bundle, each on any node that has room for it.
    fn has_room_for_group(&mut self, sort: usize, group: &GroupSpec) -> bool {
        let (setting, own) = (self.setting, self.sorts[sort].pieces.clone());
        let shapes = &setting.model.shapes;
        let wholes = if group.strategy == Strategy::StrictPack { vec![(group.sum, 1)] } else { own.clone() };
        let has_room = |&(piece, _): &(usize, usize)| {
            let (shape, hosts) = (&shapes[piece], self.nodes(piece, &|entry| setting.counts[entry]));
            let mut others = self.rivals(sort, shape);
            let rivals = others.len();
            others.extend(own.iter().map(|&(other, count)| (&shapes[other], count - usize::from(other == piece))));
            if !self.totals_tell_of_devices(shape, &others) {
                return false;
            }
            if matches!(group.strategy, Strategy::StrictPack | Strategy::StrictSpread) {
                others.truncate(rivals);
            }
            let needed = if group.strategy == Strategy::StrictSpread { group.bundles.len() } else { 1 };
            self.is_certain(shape, &others, &hosts, needed)
        };
        group.topology.is_none() && wholes.iter().all(has_room)
    }

    /// Ray picks a bundle's node by its totals, so it may keep picking one that has the amount on no one device.
    /// That cannot happen among whole devices, nor among equal shares that add up to one.
    fn totals_tell_of_devices(&self, shape: &Shape, others: &[Pieces]) -> bool {
        shape.asks.iter().filter(|&&(column, _)| self.setting.model.devices[column]).all(|&(column, _)| {
            let shapes = others.iter().map(|&(other, _)| other).chain(Some(shape).filter(|shape| !shape.is_sum));
            let asks: BTreeSet<_> = shapes.map(|shape| shape.ask(column)).filter(|&ask| ask > 0).collect();
            asks.iter().all(|ask| ask % WHOLE == 0 || asks.len() == 1 && WHOLE % ask == 0)
        })
    }

    fn is_certain(&mut self, shape: &Shape, others: &[Pieces], hosts: &[Hosts], needed: usize) -> bool {
        self.steps +=
            self.alive.len() + self.setting.counts.len() / 4 + shape.asks.len() * (others.len() + hosts.len());
        always_has_room(&self.setting.model, shape, others, hosts, needed)
    }

    /// What can keep one of a sort from its room for a shape.
    fn rivals(&self, sort: usize, shape: &Shape) -> Vec<Pieces<'a>> {
        let (request, needs_gpus) = (&self.requests[sort], self.setting.asks_for_gpus(shape));

        self.pieces(sort, &|other| {
            request.yields_to(&self.requests[other], self.setting) && !(needs_gpus && self.sorts[other].avoids_gpus)
        })
    }

    /// The pieces of all that is alive and `counts`, but for one of this sort.
    fn pieces(&self, sort: usize, counts: &dyn Fn(usize) -> bool) -> Vec<Pieces<'a>> {
        let shapes = &self.setting.model.shapes;
        let mut all = vec![];
        for (&other, &alive) in self.alive.iter().filter(|&(&other, _)| counts(other)) {
            let copies = alive - usize::from(other == sort);
            all.extend(self.sorts[other].pieces.iter().map(|&(piece, count)| (&shapes[piece], count * copies)));
        }
        all
    }

    /// Of each entry whose empty nodes can start a shape, as many as `count` says.
    fn nodes(&self, to_start: usize, count: &dyn Fn(usize) -> usize) -> Vec<Hosts<'a>> {
        let Setting { model, occupied, .. } = self.setting;
        let to_start = &model.shapes[to_start];
        let entries = model.types.iter().enumerate();
        entries
            .filter(|&(entry, node)| count(entry) > 0 && node.matches[to_start.selector] && to_start.fits(&node.total))
            .map(|(entry, node)| Hosts {
                free: if *occupied { &node.free } else { &node.total }.as_slice().into(),
                count: count(entry),
            })
            .collect()
    }

    /// A bundle has the labels of whichever node it gets, so none surely matches a selector.
    fn bundles(&self, to_start: usize, group: WorkId, allowed: std::ops::Range<usize>) -> Vec<Hosts<'a>> {
        let Setting { model, plan, holders, .. } = self.setting;
        let Some(Modelled::Group(group)) = plan.work[group].holder().map(|holder| holders[holder]) else {
            return vec![];
        };
        let to_start = &model.shapes[to_start];
        let like = model.groups[group].bundles.get(allowed).unwrap_or_default().chunk_by(usize::eq);
        let hosts = like.map(|like| Hosts {
            free: (0..model.columns.len()).map(|column| model.shapes[like[0]].ask(column)).collect(),
            count: like.len(),
        });
        hosts.filter(|hosts| to_start.selector == 0 && to_start.fits(&hosts.free)).collect()
    }
}
