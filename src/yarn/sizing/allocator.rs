//! How the ResourceManager turns the size that is asked for into the one that it grants.

use super::maximum::{Bound, MaximumAllocation};
use super::outcome::{OrdinaryRequest, SentAs, SizeChange, SizeChangeReason, SizingOutcome};
use super::room::Room;
use crate::yarn::model::{Resource, ResourceSizing};
use crate::yarn::settings::{Amounts, Calculator};
use crate::yarn::setup::{Setup, field_name};
use crate::yarn::wording::Amount;

pub(crate) struct Allocator<'a> {
    pub(super) setup: &'a Setup<'a>,
    pub(super) sent_as: SentAs,
    pub(super) maximum: MaximumAllocation<'a>,
    /// The placement processor cuts a sizing to the queue's maximum. Otherwise the cluster's counts.
    pub(super) cuts_at_queue: bool,
    /// `None` without a cluster.
    pub(super) room: Option<Room>,
}

/// What becomes of one resource.
#[derive(Clone, Copy)]
pub(super) struct Grant {
    pub slot: usize,
    pub asked: i64,
    pub granted: i64,
}

impl Allocator<'_> {
    pub(super) fn grants(&self, resource: &Resource) -> impl Iterator<Item = Grant> {
        let limits = &self.setup.limits;
        let maximum = if self.cuts_at_queue { &self.maximum.queue } else { &self.maximum.cluster };
        (0..limits.types.len()).map(|slot| {
            let asked = limits.amount(resource, slot);
            Grant { slot, asked, granted: limits.normalized(slot, asked, maximum.get(slot)) }
        })
    }

    pub(super) fn granted(&self, resource: &Resource) -> Amounts {
        Amounts(self.grants(resource).map(|grant| grant.granted).collect())
    }

    pub(super) fn is_refused(&self, resource: &Resource) -> bool {
        self.sent_as == SentAs::ResourceRequest
            && self.grants(resource).any(|grant| self.maximum.refuses(grant.slot, grant.asked))
    }

    pub(super) fn fits_no_node(&self, resource: &Resource) -> bool {
        self.room.as_ref().is_some_and(|room| !room.fits_a_node(&self.granted(resource)))
    }

    /// Whether all the containers are sure to run together, none of them smaller than it is asked for.
    pub fn is_sure_to_fit(&self, ResourceSizing { num_allocations, resources }: &ResourceSizing) -> bool {
        let is_plain = |grant @ Grant { slot, asked, .. }| {
            self.reason(grant) != Some(SizeChangeReason::Cut) && !self.maximum.refuses(slot, asked)
        };
        self.room.as_ref().is_some_and(|room| room.surely_holds(*num_allocations, &self.granted(resources)))
            && self.grants(resources).all(is_plain)
            && self.setup.declares(resources)
    }

    pub(super) fn reason(&self, Grant { slot, asked, granted }: Grant) -> Option<SizeChangeReason> {
        let limits = &self.setup.limits;
        if granted == asked {
            None
        } else if slot > 0 && limits.calculator == Calculator::Default {
            Some(SizeChangeReason::Ignored)
        } else if granted < asked {
            Some(SizeChangeReason::Cut)
        } else if asked < limits.minimum.get(slot) {
            Some(SizeChangeReason::Raised)
        } else {
            Some(SizeChangeReason::Rounded)
        }
    }

    /// Why an ordinary request for this amount is refused, as a sentence with no full stop.
    pub(super) fn ordinary_refusal(&self, slot: usize, asked: i64) -> String {
        let unit = self.setup.limits.unit(slot);
        let refused = format!("An ordinary container request for {} is refused", Amount(asked, unit));
        let limit = match self.maximum.bound(slot) {
            _ if asked < 0 => return refused,
            Bound::Setting => "the maximum is",
            Bound::LargestNode => "the largest node has",
            Bound::Queue => "the queue's maximum is",
        };
        format!("{refused}: {limit} {}", Amount(self.maximum.queue.get(slot), unit))
    }

    pub fn outcome(&self, sizing: &ResourceSizing) -> SizingOutcome {
        let (limits, count) = (&self.setup.limits, i64::from(sizing.num_allocations.max(0)));
        let grants = || self.grants(&sizing.resources);
        let times = |count: i64, each: fn(Grant) -> i64| {
            limits.resource(&Amounts(grants().map(|grant| each(grant).saturating_mul(count)).collect()))
        };
        let change = |grant @ Grant { slot, asked, granted }| {
            Some(SizeChange { reason: self.reason(grant)?, resource: field_name(limits, slot).into(), asked, granted })
        };
        let asked = limits.amounts(&sizing.resources);
        let ordinary = self.maximum.grant(&asked);
        SizingOutcome {
            asked: sizing.resources.clone(),
            granted: times(1, |grant| grant.granted),
            changes: grants().filter_map(change).collect(),
            total: times(count, |grant| grant.granted),
            waste: times(count, |grant| grant.granted.saturating_sub(grant.asked.max(0)).max(0)),
            ordinary: OrdinaryRequest {
                accepted: ordinary.is_ok(),
                granted: ordinary.as_ref().ok().map(|granted| limits.resource(granted)),
                reason: ordinary.err().map(|slot| self.ordinary_refusal(slot, asked.get(slot)) + "."),
            },
        }
    }
}
