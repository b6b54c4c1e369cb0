//! The queue tree, as the ResourceManager holds it.

use super::index::{NO_LABEL, Scope};
use super::keys::{Key, Place};
use super::vector::Vector;
use crate::yarn::settings::{Amounts, Entry, java};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Leaf,
    /// A reservable queue. Users see a leaf, and Hadoop builds a parent of reservations.
    Plan,
    Parent,
    /// A parent with `auto-create-child-queue.enabled`.
    Managed,
}

impl Role {
    /// The places whose keys Hadoop reads on such a queue.
    pub fn places(self) -> &'static [Place] {
        match self {
            Self::Leaf => &[Place::Leaf],
            Self::Plan => &[Place::Leaf, Place::Parent],
            Self::Parent | Self::Managed => &[Place::Parent],
        }
    }
}

pub(super) struct Queue<'a> {
    pub path: String,
    pub parent: Option<usize>,
    /// As listed, so a repeated name is here twice.
    pub children: Vec<usize>,
    pub scope: &'a Scope<'a>,
    pub role: Role,
    /// Whether it has `auto-queue-creation-v2.enabled`.
    pub is_flexible: bool,
    /// The labels that it has keys for, in order of id, so the default label is first.
    pub shares: Vec<Share<'a>>,
    pub inherited: Inherited<'a>,
}

/// What a queue takes from its parent, unless it has a key of its own.
#[derive(Default)]
pub(super) struct Inherited<'a> {
    /// The labels that it may use, in order of id. `None` is every label.
    pub access: Option<&'a [usize]>,
    pub default_label: Option<&'a Entry<'a>>,
    pub is_stopped: bool,
    pub maximum_allocation: Amounts,
    pub maximum_lifetime: Option<i64>,
}

/// One queue's part of one label.
pub(super) struct Share<'a> {
    pub label: usize,
    pub scope: &'a Scope<'a>,
    /// The capacity could not be read. That is reported, so checks across queues keep quiet.
    pub is_unreadable: bool,
    /// The capacity is written as absolute resources.
    pub is_bracketed: bool,
    pub weight: Option<f32>,
    /// Its part of its siblings' weights. A refresh does not clear it, so it outlives the weight itself.
    pub by_weight: f32,
    /// What mixed mode reads from the capacity.
    pub capacity_vector: Vector,
    /// What mixed mode reads from the maximum.
    pub maximum_vector: Vector,
    pub figures: Figures,
    /// The first slot in which it is guaranteed less than it asks for, and what it asks for.
    pub cut: Option<(usize, i64)>,
}

/// The nine fields of a queue's record, in slots.
#[derive(Clone, Default)]
pub(super) struct Figures {
    pub capacity: f32,
    pub absolute: f32,
    pub maximum: f32,
    pub absolute_maximum: f32,
    pub masters: f32,
    pub effective_min: Amounts,
    pub effective_max: Amounts,
    pub configured_min: Amounts,
    pub configured_max: Amounts,
}

static NOTHING: Figures = Figures {
    capacity: 0.0,
    absolute: 0.0,
    maximum: 0.0,
    absolute_maximum: 0.0,
    masters: 0.0,
    effective_min: Amounts(Vec::new()),
    effective_max: Amounts(Vec::new()),
    configured_min: Amounts(Vec::new()),
    configured_max: Amounts(Vec::new()),
};

impl<'a> Queue<'a> {
    pub fn name(&self) -> &str {
        java::last_part(&self.path)
    }

    pub fn get(&self, key: Key) -> Option<&'a Entry<'a>> {
        self.scope.get(key)
    }

    pub fn parent_in<'q>(&self, queues: &'q [Self]) -> Option<&'q Self> {
        queues.get(self.parent?)
    }

    /// This queue, and then each one above it.
    pub fn lineage<'q>(&'q self, queues: &'q [Self]) -> impl Iterator<Item = &'q Self> {
        std::iter::successors(Some(self), |queue| queue.parent_in(queues))
    }

    /// Where a problem with the queue as a whole points: at its capacity, or else at the list that names it.
    pub fn anchor(&self, queues: &[Self]) -> Option<&'a Entry<'a>> {
        self.get(Key::Capacity).or_else(|| self.parent_in(queues).unwrap_or(self).get(Key::Queues))
    }

    /// Its largest guarantee on any label, as a part of that label's nodes.
    pub fn largest_share(&self) -> f32 {
        self.shares.iter().map(|share| share.figures.absolute).fold(0.0, f32::max)
    }

    /// Whether applications are submitted to it.
    pub fn is_leaf(&self) -> bool {
        matches!(self.role, Role::Leaf | Role::Plan)
    }

    fn place_of(&self, label: usize) -> Option<usize> {
        self.shares.binary_search_by_key(&label, |share| share.label).ok()
    }

    pub fn share(&self, label: usize) -> Option<&Share<'a>> {
        self.shares.get(self.place_of(label)?)
    }

    pub fn share_mut(&mut self, label: usize) -> Option<&mut Share<'a>> {
        let place = self.place_of(label)?;
        self.shares.get_mut(place)
    }

    /// All zero for a label that it has no keys for.
    pub fn figures(&self, label: usize) -> &Figures {
        self.share(label).map_or(&NOTHING, |share| &share.figures)
    }

    pub fn is_absolute(&self) -> bool {
        self.shares.first().is_some_and(|share| share.is_bracketed)
    }

    pub fn may_use(&self, label: usize) -> bool {
        label == NO_LABEL || self.inherited.access.is_none_or(|labels| labels.binary_search(&label).is_ok())
    }
}

impl Figures {
    /// Multiplies the fractions by the parent's. Hadoop leaves a product as it was unless its own factor is positive.
    pub fn multiply_out(&mut self, capacity: f32, parent: Option<&Self>) {
        let (absolute, absolute_maximum) =
            parent.map_or((1.0, 1.0), |parent| (parent.absolute, parent.absolute_maximum));
        self.absolute = capacity * absolute;
        if self.maximum > 0.0 {
            self.absolute_maximum = self.maximum * absolute_maximum;
        }
    }
}
