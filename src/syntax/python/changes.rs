//! Notes from where on each variable's list or dict may have been changed in place. In doubt, it has.

use super::names::{Role, Statement, Variable};
use super::{Kind, Meaning, Script, Stretch};
use crate::syntax::words::is_among;

const CHANGING_METHODS: &str = "append extend insert pop popitem remove clear update setdefault sort reverse";
/// These neither change their arguments nor hand them back.
const HARMLESS_CALLS: &str = "print pprint debug info warning error log len remote options placement_group \
    PlacementGroupFactory ScalingConfig";
/// A loop can take a change round to an alias that is made further down. Each pass follows one such turn.
const PASSES: usize = 3;

impl Script {
    pub(super) fn note_changes(&mut self) {
        for pass in 0..=PASSES {
            // Backwards, so that a change made through an alias reaches what was aliased earlier.
            for index in (0..self.statements.len()).rev() {
                let Statement { start, source, end, .. } = self.statements.get(index).copied().unwrap_or_default();
                if pass == 0 { self.note_own(start..end, source) } else { self.note_aliased(start..end, source) }
            }
        }
    }

    fn variable_mut(&mut self, token: usize) -> Option<&mut Variable> {
        let index = self.variable(token)?;
        self.variables.get_mut(index)
    }

    /// Notes what a statement itself may change.
    fn note_own(&mut self, Stretch { start, end }: Stretch, source: usize) {
        let (deletes, declares) = (self.tokens.is(start, "del"), self.tokens.is(start, "global nonlocal"));
        for at in start..end {
            if !self.tokens.is_variable(at) {
                continue;
            }
            let mut next = at + 1;
            while next < end && self.tokens.is(next, "[") {
                next = self.tokens.after(next);
            }
            let assigns_part = next > at + 1 && (at < source || deletes);
            if assigns_part || (self.tokens.is(next, ".") && self.tokens.is(next + 1, CHANGING_METHODS)) {
                self.note_change(at, 0);
            }
            if self.tokens.is(at + 1, "(") && self.binding(at).is_some_and(|found| found.meaning == Meaning::Defined) {
                self.note_all(at..self.tokens.after(at + 1), 0, true);
            }
            if declares {
                let outer = self.block(self.block(self.scope_at(at)).parent).scope;
                let variable = self.variable_in(outer, self.tokens.word(at)).and_then(|at| self.variables.get_mut(at));
                variable.into_iter().for_each(|variable| variable.volatile = true);
            }
        }
        // A call whose result is dropped is there for its effect.
        let open = self.tokens.partner(end.saturating_sub(1));
        if open > start && self.tokens.dotted_start(open - 1) == start && self.tokens.is(open, "(") {
            self.note_all(open - 1..end, 0, true);
        }
    }

    /// A change to a statement's targets is a change to what they are made of.
    fn note_aliased(&mut self, Stretch { start, end }: Stretch, source: usize) {
        let mut changed = usize::MAX;
        for at in start..source {
            let Some(&mut Variable { changed: own, augmented, .. }) = self.variable_mut(at) else { continue };
            // `+=` on a list that was new when it was assigned changes no other.
            let is_new = || {
                !self.tokens.is(start, "for")
                    && self.tokens.is(source, "[ { dict list")
                    && self.tokens.find(source..end, "if or").is_none()
            };
            changed =
                changed.min(if augmented > 0 && !self.tokens.is_augmented(at) && !is_new() { start } else { own });
        }
        if changed < usize::MAX {
            self.note_all(source..end, changed, false);
        }
    }

    /// Notes a change to each variable in a stretch. With `one_call`, inner calls are left to their own turn.
    fn note_all(&mut self, stretch: Stretch, not_before: usize, one_call: bool) {
        let mut at = stretch.start;
        while at < stretch.end {
            let is_call = self.tokens.kind(at) == Kind::Name && self.tokens.is(at + 1, "(");
            if is_call && ((one_call && at > stretch.start) || is_among(self.original(at), HARMLESS_CALLS)) {
                at = self.tokens.after(at + 1);
                continue;
            }
            if self.tokens.is_variable(at) && self.tokens.keyword(at).is_empty() {
                self.note_change(at, not_before);
            }
            at += 1;
        }
    }

    /// The change is made at `token` or, if that is later, at `not_before`.
    fn note_change(&mut self, token: usize, not_before: usize) {
        let (mut index, mut from) = (self.block_at(token), token);
        let scope = self.block(index).scope;
        while index != scope {
            let block = self.block(index);
            (index, from) = (block.parent, if block.role == Role::Loop { block.start } else { from });
        }
        if let Some(variable) = self.variable_mut(token) {
            variable.changed = variable.changed.min(if variable.scope == scope { from.max(not_before) } else { 0 });
        }
    }
}
