//! What each piece of work holds, lends and gives back.

use super::Run;
use crate::ray::job::plan::{HolderId, WorkId};
use crate::ray::job::replay::setting::Modelled;
use crate::ray::model::quantity::Amount;
use crate::ray::placement::cluster::Cluster;

impl<'a> Run<'a> {
    /// The holder of a piece of work, and the group in whose bundles it runs.
    pub(super) fn request(&self, work: WorkId) -> Option<(HolderId, Option<WorkId>)> {
        let planned = &self.setting.plan.work[work];
        Some((planned.holder()?, planned.host()))
    }

    /// The nodes, or the bundles of a group.
    pub(super) fn cluster(&mut self, group: Option<WorkId>) -> &mut Cluster<'a> {
        match group.and_then(|group| self.bundles.get_mut(&group)) {
            Some(bundles) => &mut bundles.cluster,
            None => &mut self.nodes.scheduler.cluster,
        }
    }

    /// Adds a shape to what is taken from the nodes, or with a `sign` of -1 takes it off.
    pub(super) fn count(&mut self, shape: usize, group: Option<WorkId>, sign: Amount) {
        for &(column, ask) in self.setting.model.shapes[shape].asks.iter().filter(|_| group.is_none()) {
            self.held[column] = self.held[column].saturating_add(sign * ask);
        }
    }

    pub(super) fn take_cpu(&mut self, work: WorkId) {
        let (setting, Some((holder, group))) = (self.setting, self.request(work)) else { return };
        if let (Modelled::Call(call), None) = (setting.holders[holder], &self.states[work].cpu_lease) {
            let slot = self.states[work].slot;
            let cluster = self.cluster(group);
            cluster.reserve(slot, &setting.model.shapes[call.cpu]);
            self.states[work].cpu_lease = Some(cluster.commit());
            self.count(call.cpu, group, 1);
        }
    }

    /// A task gives back its CPU while it waits. An actor does not.
    pub(super) fn lend_cpu(&mut self, work: WorkId) {
        if self.setting.plan.is_task(work) {
            self.give_back_cpu(work);
        }
    }

    fn give_back_cpu(&mut self, work: WorkId) {
        let Some((holder, group)) = self.request(work) else { return };
        if let (Modelled::Call(call), Some(lease)) = (self.setting.holders[holder], self.states[work].cpu_lease.take())
        {
            self.cluster(group).release(lease);
            self.count(call.cpu, group, -1);
            self.queues.reopen_all();
        }
    }

    pub(super) fn give_back(&mut self, work: WorkId) {
        self.give_back_cpu(work);
        let (Some((holder, group)), Some(lease)) = (self.request(work), self.states[work].lease.take()) else { return };
        self.cluster(group).release(lease);
        self.count(self.kept_shape(holder), group, -1);
        self.queues.reopen_all();
        self.placed[holder] -= 1;
        self.placed_in_all -= 1;
        self.clock += 1;
        self.states[work].held_until = Some(self.clock);
    }

    /// The shape of what a holder never lends.
    pub(super) fn kept_shape(&self, holder: HolderId) -> usize {
        match self.setting.holders[holder] {
            Modelled::Call(call) => call.rest,
            Modelled::Group(_) => self.setting.shape(holder),
        }
    }

    pub(super) fn note_peak(&mut self, holder: HolderId) {
        self.placed[holder] += 1;
        self.placed_in_all += 1;
        self.at_once[holder] = self.at_once[holder].max(self.placed[holder]);
        for &(column, _) in &self.setting.model.shapes[self.setting.shape(holder)].asks {
            self.peak[column] = self.peak[column].max(self.held[column]);
        }
        let gpus = self.setting.model.columns.get_index_of("GPU").map_or(0, |column| self.held[column]);
        if (gpus, self.placed_in_all) > self.fullest.1 {
            self.fullest = (self.clock, (gpus, self.placed_in_all));
        }
    }
}
