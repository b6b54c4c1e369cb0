//! How the ResourceManager turns the size that is asked for into the one that it grants.

use super::{OrdinaryRequest, ResourceSizing, Setup, SizeChange, SizeChangeReason, SizingOutcome, field_name};
use crate::check::Checker;
use crate::report::{Example, Rule};
use crate::yarn::Resource;
use crate::yarn::queues::{self, Lookup};
use crate::yarn::settings::{Amounts, Calculator};
use crate::yarn::wording::{Details, complaint};

const HANDLER_KEY: &str = "yarn.resourcemanager.placement-constraints.handler";
const ONE_CONTAINER: Example = Example::of("resource-sizing", r#"{"resources": {"memory": 1024, "vCores": 1}}"#);

pub const HANDLER: Rule = Rule {
    id: "yarn/sizing-refused",
    summary: "The settings refuse scheduling requests, or have no such queue.",
    explanation: "A sizing travels in a SchedulingRequest, and by default no handler takes those. Ordinary container \
        requests, such as Spark's and MapReduce's, do not need one.",
    upstream: "Hadoop 3.5 DisabledPlacementProcessor",
    bad: ONE_CONTAINER.given(r#"{"settings": {}}"#),
    good: ONE_CONTAINER.given(r#"{"settings": {"yarn.resourcemanager.placement-constraints.handler": "scheduler"}}"#),
};

pub(super) struct Allocator<'a> {
    pub setup: &'a Setup<'a>,
    /// Where a sizing is cut: at the cluster's maximum or at the queue's, depending on the handler.
    cut_at: &'a Amounts,
    pub queue_maximum: &'a Amounts,
}

/// What becomes of one resource.
pub(super) struct Grant {
    pub slot: usize,
    pub asked: i64,
    pub granted: i64,
    /// An ordinary request is validated before it is rounded, in every resource, whatever the calculator.
    pub is_refused_as_ordinary: bool,
}

impl Allocator<'_> {
    /// Reads the context. There is no allocator if the settings cannot be relied on.
    pub fn open(cx: &mut Checker, work: &mut dyn FnMut(Option<&Allocator>, &mut Checker)) {
        Setup::open(cx, &mut |setup, cx| {
            let (errors, named) = (cx.errors(), cx.context("queue"));
            let name = named.and_then(|node| cx.string(node)).unwrap_or("default");
            let lookup = if setup.binds {
                queues::resolve(cx, setup.settings, &setup.limits, None, name)
            } else {
                Lookup::NoQueues
            };
            let mut queue_maximum = &setup.limits.maximum;
            match (&lookup, named) {
                (Lookup::Found(queue), _) if queue.is_leaf => queue_maximum = &queue.maximum_allocation,
                (Lookup::Broken | Lookup::NoQueues, _) | (_, None) => {}
                (_, Some(node)) => {
                    const MESSAGE: &str = "The settings have no one leaf queue called {quoted}.";
                    cx.report(node, complaint!(HANDLER, Rejects, MESSAGE, "Give its full path.").about(&[name]));
                }
            }
            let is_sound = setup.is_sound && cx.errors() == errors;
            let handler = setup.settings.text(HANDLER_KEY).unwrap_or("disabled");
            if setup.binds && handler == "disabled" {
                const MESSAGE: &str = "These settings refuse every scheduling request, which is how a sizing is sent.";
                const HELP: &str = "Set {text} to {text}. Ordinary container requests need no handler.";
                setup.ask_for(HANDLER_KEY, "scheduler", complaint!(HANDLER, Rejects, MESSAGE, HELP), cx);
            }
            let cut_at = if handler == "placement-processor" { queue_maximum } else { &setup.limits.maximum };
            work(is_sound.then_some(&Allocator { setup, cut_at, queue_maximum }), cx);
        });
    }
    pub fn grant(&self, resource: &Resource, slot: usize) -> Grant {
        self.grant_of(self.setup.limits.amount(resource, slot), slot)
    }
    fn grant_of(&self, asked: i64, slot: usize) -> Grant {
        let granted = self.setup.limits.normalized(slot, asked, self.cut_at.get(slot));
        Grant { slot, asked, granted, is_refused_as_ordinary: asked < 0 || asked > self.queue_maximum.get(slot) }
    }

    pub fn reason(&self, &Grant { slot, asked, granted, .. }: &Grant) -> Option<SizeChangeReason> {
        Some(match () {
            _ if granted == asked => return None,
            _ if slot > 0 && self.setup.limits.calculator == Calculator::Default => SizeChangeReason::Ignored,
            _ if granted < asked => SizeChangeReason::Cut,
            _ if asked < self.setup.limits.minimum.get(slot) => SizeChangeReason::Raised,
            _ => SizeChangeReason::Rounded,
        })
    }

    /// Why an ordinary request for this amount is refused.
    pub fn ordinary_refusal(&self, &Grant { slot, asked, .. }: &Grant) -> String {
        let (limits, most) = (&self.setup.limits, self.queue_maximum.get(slot));
        let whose = if most == limits.maximum.get(slot) { "the" } else { "the queue's" };
        Details { numbers: &[asked, most], texts: &[whose], floats: &[], unit: limits.unit(slot) }.fill(match asked {
            ..0 => "An ordinary container request for {amount} is refused.",
            _ => "An ordinary container request for {amount} is refused: {text} maximum is {amount}.",
        })
    }

    pub fn outcome(&self, sizing: &ResourceSizing) -> SizingOutcome {
        let (limits, count) = (&self.setup.limits, i64::from(sizing.num_allocations.max(0)));
        let (mut changes, mut refusal) = (Vec::new(), None);
        for slot in (0..limits.types.len()).rev() {
            let grant @ Grant { asked, granted, .. } = self.grant(&sizing.resources, slot);
            if let Some(reason) = self.reason(&grant) {
                changes.insert(0, SizeChange { resource: field_name(limits, slot).into(), asked, granted, reason });
            }
            if grant.is_refused_as_ordinary {
                refusal = Some(self.ordinary_refusal(&grant));
            }
        }
        let each = |times: i64, amount: &dyn Fn(Grant) -> i64| self.resource(&sizing.resources, times, amount);
        // An ordinary request is rounded within the cluster's maximum, so it can end up above the queue's.
        let as_ordinary = &|grant: Grant| limits.normalized(grant.slot, grant.asked, limits.maximum.get(grant.slot));
        let accepted = refusal.is_none();
        SizingOutcome {
            asked: sizing.resources.clone(),
            granted: each(1, &|grant| grant.granted),
            changes,
            total: each(count, &|grant| grant.granted),
            waste: each(count, &|grant| grant.granted.saturating_sub(grant.asked.max(0)).max(0)),
            ordinary: OrdinaryRequest { accepted, granted: accepted.then(|| each(1, as_ordinary)), reason: refusal },
        }
    }

    /// So many times an amount that follows from the grant of each resource.
    fn resource(&self, asked: &Resource, times: i64, amount: &dyn Fn(Grant) -> i64) -> Resource {
        let limits = &self.setup.limits;
        let most = |slot| if slot == 1 { i32::MAX.into() } else { i64::MAX };
        limits.resource(&Amounts::from_fn(limits.types.len(), &|slot| {
            amount(self.grant(asked, slot)).saturating_mul(times).min(most(slot))
        }))
    }
}
