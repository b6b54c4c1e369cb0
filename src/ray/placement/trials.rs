//! Simulations of changes to a scenario, all on one budget of steps.

use super::builder::ModelBuilder;
use super::scenario::{Doubt, Scenario};
use super::simulation::Depth;
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use std::cell::Cell;

/// No trial starts once this many steps are spent.
const TRIAL_STEPS: usize = 18_000_000;
/// What it costs to put a bundle, or one number of a node, into a model.
const STEPS_PER_BUNDLE: usize = 30;
const STEPS_PER_CELL: usize = 10;

pub struct Trials<'a> {
    pub scenario: &'a Scenario<'a>,
    spent: Cell<usize>,
}

impl<'a> Trials<'a> {
    pub fn new(scenario: &'a Scenario<'a>) -> Self {
        Self { scenario, spent: Cell::new(0) }
    }

    /// Whether Ray places every group however ties fall, and the last still has room for what is to run in it.
    pub fn run(&self, changed: &Scenario) -> Result<bool, Doubt> {
        if self.is_spent() {
            return Err(Doubt::PastLimit);
        }
        let mut builder = ModelBuilder::new();
        let simulation = changed.simulate(&mut builder, Depth::WhetherSure);
        let bundles: usize = builder.model.groups.iter().map(|group| group.bundles.len()).sum();
        let cells = changed.nodes.len().saturating_mul(builder.width());
        self.spend(cells.saturating_mul(STEPS_PER_CELL).saturating_add(bundles.saturating_mul(STEPS_PER_BUNDLE)));
        // A doubt comes of a run whose steps are not told, so it is charged as a long one.
        self.spend(simulation.as_ref().map_or(bundles.saturating_mul(changed.nodes.len()), |run| run.steps));
        Ok(simulation?.is_placed() && changed.has_room_for_calls())
    }

    pub fn places(&self, changed: &Scenario) -> bool {
        self.run(changed).unwrap_or(false)
    }

    /// The same, with another group in place of the last.
    pub fn places_instead(&self, group: &Group) -> bool {
        self.places(&self.scenario.with_last(group))
    }

    /// The least of `1..=most` that passes, given that `most` does and taking larger numbers to pass as well.
    /// `None` if the steps run out first.
    pub fn least_below(&self, most: i64, mut passes: impl FnMut(i64) -> bool) -> Option<i64> {
        let (mut low, mut high) = (1, most);
        while low < high {
            if self.is_spent() {
                return None;
            }
            // The smallest change is often enough.
            let middle = if low == 1 { 1 } else { low + (high - low) / 2 };
            if passes(middle) { high = middle } else { low = middle + 1 }
        }
        Some(high)
    }

    fn is_spent(&self) -> bool {
        self.spent.get() > TRIAL_STEPS
    }

    fn spend(&self, steps: usize) {
        self.spent.set(self.spent.get().saturating_add(steps));
    }
}
