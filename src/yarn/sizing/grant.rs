//! How the ResourceManager turns the size that is asked for into the one that it grants.

use super::{OrdinaryRequest, ResourceSizing, SizeChange, SizeChangeReason, SizingOutcome, field_name};
use crate::check::Checker;
use crate::report::wording::quoted;
use crate::report::{Effect, Example, Rule};
use crate::yarn::Resource;
use crate::yarn::queues::{self, Lookup};
use crate::yarn::settings::{Amounts, Calculator, Limits, Settings};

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

pub(super) struct Allocator {
    pub limits: Limits,
    /// False when the limits are only Hadoop's defaults.
    pub binds: bool,
    /// Where a sizing is cut: at the cluster's maximum or at the queue's, depending on the handler.
    cut_at: Amounts,
    pub queue_maximum: Amounts,
}

/// What becomes of one resource.
#[derive(Clone, Copy)]
pub(super) struct Grant {
    pub slot: usize,
    pub asked: i64,
    pub granted: i64,
    /// An ordinary request is validated before it is rounded, in every resource, whatever the calculator.
    pub is_refused_as_ordinary: bool,
}

impl Allocator {
    /// `None` if the settings cannot be read in full, or would stop the ResourceManager.
    pub fn from_context(cx: &mut Checker) -> Option<Self> {
        let errors = cx.errors();
        if cx.context("settings").is_none() {
            cx.skip("settings");
        }
        let opened = Settings::open(cx);
        let settings = opened.as_ref().map(|opened| Settings::of(opened, cx));
        let (binds, settings) = (settings.is_some(), settings.unwrap_or_default());
        let limits = Limits::read(cx, &settings);
        let queue_maximum = queue_maximum(&settings, &limits, binds, cx).unwrap_or_else(|| limits.maximum.clone());
        if cx.errors() > errors || settings.is_partial() || limits.is_calculator_foreign {
            return None;
        }
        let handler = settings.text(HANDLER_KEY).unwrap_or("disabled");
        if binds && handler == "disabled" {
            let message = "These settings refuse every scheduling request, which is how a sizing is sent.";
            let help = format!("Set {HANDLER_KEY} to scheduler. Ordinary container requests need no handler.");
            let fix = settings.set_all("Let the scheduler take them", &[(HANDLER_KEY.into(), "scheduler".into())]);
            settings.report_on(settings.entry(HANDLER_KEY), HANDLER.problem(Effect::Rejects, message, help).fix(fix));
            settings.flush(cx);
        }
        let cut_at = if handler == "placement-processor" { &queue_maximum } else { &limits.maximum }.clone();
        Some(Self { limits, binds, cut_at, queue_maximum })
    }

    #[inline(always)]
    pub fn grant(&self, resource: &Resource, slot: usize) -> Grant {
        let asked = self.limits.amount(resource, slot);
        let granted = self.limits.normalized(slot, asked, self.cut_at.get(slot));
        Grant { slot, asked, granted, is_refused_as_ordinary: asked < 0 || asked > self.queue_maximum.get(slot) }
    }

    pub fn reason(&self, Grant { slot, asked, granted, .. }: Grant) -> Option<SizeChangeReason> {
        Some(match () {
            _ if granted == asked => return None,
            _ if slot > 0 && self.limits.calculator == Calculator::Default => SizeChangeReason::Ignored,
            _ if granted < asked => SizeChangeReason::Cut,
            _ if asked < self.limits.minimum.get(slot) => SizeChangeReason::Raised,
            _ => SizeChangeReason::Rounded,
        })
    }

    /// Why an ordinary request for this amount is refused, as the end of a sentence.
    pub fn ordinary_refusal(&self, Grant { slot, asked, .. }: Grant) -> String {
        let most = self.queue_maximum.get(slot);
        let whose = if most == self.limits.maximum.get(slot) { "the" } else { "the queue's" };
        if asked < 0 {
            "it is negative".into()
        } else {
            format!("{whose} maximum is {}", self.limits.describe(slot, most))
        }
    }

    pub fn outcome(&self, sizing: &ResourceSizing) -> SizingOutcome {
        let (limits, count) = (&self.limits, i64::from(sizing.num_allocations.max(0)));
        let grant = |slot| self.grant(&sizing.resources, slot);
        let each = |amount: &dyn Fn(Grant) -> i64| {
            limits.resource(&Amounts::from_fn(limits.types.len(), &|slot| amount(grant(slot))))
        };
        let (mut changes, mut refusal) = (Vec::new(), None);
        for grant @ Grant { slot, asked, granted, .. } in (0..limits.types.len()).map(grant) {
            changes.extend(self.reason(grant).map(|reason| SizeChange {
                resource: field_name(limits, slot).into(),
                asked,
                granted,
                reason,
            }));
            if grant.is_refused_as_ordinary && refusal.is_none() {
                refusal = Some(format!(
                    "A request for {} is refused: {}.",
                    limits.describe(slot, asked),
                    self.ordinary_refusal(grant)
                ));
            }
        }
        // An ordinary request is rounded within the cluster's maximum, so it can end up above the queue's.
        let ordinary = refusal
            .is_none()
            .then(|| each(&|grant| limits.normalized(grant.slot, grant.asked, limits.maximum.get(grant.slot))));
        let over_all =
            |slot, amount: i64| amount.saturating_mul(count).min(if slot == 1 { i32::MAX.into() } else { i64::MAX });
        SizingOutcome {
            asked: sizing.resources.clone(),
            granted: each(&|grant| grant.granted),
            changes,
            total: each(&|grant| over_all(grant.slot, grant.granted)),
            waste: each(&|grant| over_all(grant.slot, grant.granted.saturating_sub(grant.asked.max(0)).max(0))),
            ordinary: OrdinaryRequest { accepted: refusal.is_none(), granted: ordinary, reason: refusal },
        }
    }
}

fn queue_maximum(settings: &Settings, limits: &Limits, binds: bool, cx: &mut Checker) -> Option<Amounts> {
    let named = cx.context("queue").filter(|_| binds);
    let name = named.map_or(binds.then_some("default"), |node| cx.string(node))?;
    match (queues::resolve(cx, settings, limits, None, name), named) {
        (Lookup::Found(queue), _) if queue.is_leaf => return Some(queue.maximum_allocation),
        (Lookup::Broken | Lookup::NoQueues, _) | (_, None) => {}
        (_, Some(node)) => {
            let message = format!("The settings have no one leaf queue called {}.", quoted(name));
            cx.report(
                node,
                HANDLER.problem(Effect::Rejects, message, "Give the full path of the application's queue."),
            );
        }
    }
    None
}
