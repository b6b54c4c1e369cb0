//! The capacities of siblings, as one of them is typed, comes or goes.

use super::key_prefix;
use super::plan::{Plan, Planned, refuse};
use crate::report::wording::{Named, rounded};
use crate::yarn::queues::keys::{Key, LABELS};
use crate::yarn::queues::scaling::scaled;
use crate::yarn::queues::vector;
use crate::yarn::settings::java;

const WHOLE: f64 = 100.0;

fn share_key(key: Key, queue: &str, label: &str) -> String {
    if label.is_empty() { key.in_scope(queue) } else { key.in_scope(&format!("{queue}.{LABELS}{label}")) }
}

impl<'a> Plan<'a> {
    pub fn set_share(&mut self, key: Key, queue: &str, label: &str, value: &str) {
        self.set(share_key(key, queue, label), value);
    }

    fn capacity(&self, queue: &str, label: &str) -> Option<&'a str> {
        self.value(&share_key(Key::Capacity, queue, label)).map(java::trim)
    }

    /// `None` for a weight, an amount, a variable or a slip. With no key, it is 0.
    fn percentage(&self, queue: &str, label: &str) -> Option<f64> {
        let percentage = self.capacity(queue, label).map_or(Some(0.0), java::parse_float)?;
        Some(f64::from(percentage)).filter(|percentage| (0.0..=WHOLE).contains(percentage))
    }

    /// The default label, and each other that a queue has a capacity for.
    fn labels(&self, queue: &str) -> Vec<&'a str> {
        let keys = self.keys_after(&[&key_prefix(queue), LABELS].concat());
        let parts = keys.into_iter().filter_map(|(_, rest)| rest.split_once('.'));
        let labels = parts.filter(|&(_, name)| name == Key::Capacity.name()).map(|(label, _)| label);
        std::iter::once("").chain(labels).collect()
    }

    /// Scales the capacities of the other children of `parent` to `total`. If all are 0, they get equal parts.
    fn scale_siblings(&mut self, queue: &str, parent: &str, label: &str, total: f64) -> Planned {
        let mut siblings = Vec::new();
        for path in self.children(parent).into_iter().filter(|path| path != queue) {
            match self.percentage(&path, label) {
                Some(_) if self.capacity(&path, label).is_none() => {}
                Some(percentage) => siblings.push((path, percentage)),
                None => return refuse(format!("The capacity of {} is not a plain percentage.", Named(&path))),
            }
        }
        if siblings.is_empty() {
            return refuse(format!("{} has no sibling with a capacity to scale.", Named(queue)));
        }
        let are_empty = siblings.iter().all(|&(_, percentage)| percentage == 0.0);
        siblings.retain(|&(_, percentage)| are_empty || percentage > 0.0);
        let shares: Vec<_> = siblings.iter().map(|&(_, percentage)| if are_empty { 1.0 } else { percentage }).collect();
        for ((path, _), value) in siblings.iter().zip(scaled(&shares, total)) {
            self.set_share(Key::Capacity, path, label, &value);
        }
        Ok(())
    }

    pub fn rebalance(&mut self, queue: &str, label: &str) -> Planned {
        let parent = self.parent_of(queue)?;
        let Some(kept) = self.percentage(queue, label) else {
            return refuse(format!("The capacity of {} is not a percentage from 0 to 100.", Named(queue)));
        };
        self.scale_siblings(queue, parent, label, WHOLE - kept)
    }

    /// Gives the percentages of a queue that leaves to its siblings.
    pub fn share_out(&mut self, queue: &str, parent: &str) {
        for label in self.labels(queue) {
            if self.percentage(queue, label).is_some_and(|percentage| percentage > 0.0) {
                // Siblings that cannot be scaled stay as they are, and the check says what that leaves.
                self.scale_siblings(queue, parent, label, WHOLE).ok();
            }
        }
    }

    /// Gives a new child of `parent` capacities that load beside those of its siblings.
    pub fn give_first_share(&mut self, child: &str, parent: &str) {
        let siblings = self.children(parent);
        if siblings.is_empty() {
            for label in self.labels(parent) {
                let all = match self.capacity(parent, label) {
                    Some(amounts) if vector::is_absolute(amounts) => amounts,
                    Some(_) if self.percentage(parent, label) == Some(0.0) => "0",
                    _ => "100",
                };
                self.set_share(Key::Capacity, child, label, all);
            }
            return;
        }
        let written = || siblings.iter().filter_map(|sibling| self.capacity(sibling, ""));
        let value = if written().any(|capacity| capacity.ends_with('w')) {
            "1w".into()
        } else if written().any(vector::is_absolute) {
            "[memory=0,vcores=0]".into()
        } else {
            let taken: f64 = siblings.iter().filter_map(|sibling| self.percentage(sibling, "")).sum();
            rounded(if taken > 0.0 { (WHOLE - taken).max(0.0) } else { 0.0 }, 2)
        };
        self.set_share(Key::Capacity, child, "", &value);
    }
}
