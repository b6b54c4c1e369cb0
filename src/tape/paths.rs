//! Follows the paths of edits on a tape, and turns each edit into splices.

use super::{Node, Splice, Step, Tag, Tape};
use crate::report::{Action, Edit, Segment, Value};
use crate::support::Interner;

/// Remembers the children of each container on the last path, so that many edits of a large one search it once.
#[derive(Default)]
pub struct Paths<'a> {
    levels: Vec<Level<'a>>,
    /// How many segments of the last path named something that is there.
    pub depth: usize,
    /// The last edit has written the record or one of its containers anew.
    pub rewrote: bool,
}

struct Level<'a> {
    container: Node<'a>,
    children: Vec<Node<'a>>,
    keys: Interner,
}

impl<'a> Paths<'a> {
    /// The splices for an edit, or `None` if the text cannot take it.
    pub fn splices(&mut self, tape: &'a Tape, edit: &Edit) -> Option<Vec<Splice>> {
        let implied = tape.context().zip(edit.path.first());
        if let Some((context, first)) = implied
            && self.child(0, tape.root(), first).is_none()
            && context.child(first).is_some()
            && let Some(splices) = self.under(context, edit)
        {
            return Some(splices);
        }
        self.under(tape.root(), edit)
    }

    /// What a segment of the last path was looked for in.
    pub fn container(&self, depth: usize) -> Option<Node<'a>> {
        Some(self.levels.get(depth).filter(|_| depth <= self.depth)?.container)
    }

    fn child(&mut self, depth: usize, container: Node<'a>, segment: &Segment) -> Option<Node<'a>> {
        if self.levels.get(depth).is_none_or(|level| level.container != container) {
            let mut level = Level { container, children: Vec::new(), keys: Interner::default() };
            for child in container.children() {
                if container.is(Tag::List) || level.keys.intern(child.key()) == level.children.len() {
                    level.children.push(child);
                }
            }
            self.levels.truncate(depth);
            self.levels.push(level);
        }
        let level = self.levels.get(depth)?;
        let index = match segment {
            Segment::Key(key) => level.keys.get(key),
            Segment::Index(index) => container.is(Tag::List).then_some(*index as usize),
        };
        level.children.get(index?).copied()
    }

    fn under(&mut self, root: Node<'a>, edit: &Edit) -> Option<Vec<Splice>> {
        let (action, everywhere) = (&edit.action, edit.within.as_ref().is_some_and(|within| within.shared));
        let (mut node, mut depth) = (root, 0);
        while let Some(child) = edit.path.get(depth).and_then(|segment| self.child(depth, node, segment)) {
            if matches!(action, Action::Insert { .. }) && depth + 1 == edit.path.len() {
                break;
            }
            (node, depth) = (child, depth + 1);
        }
        (self.depth, self.rewrote) = (depth, false);
        let rest = edit.path.get(depth..)?;
        // The first edit of a repeated item has already changed every copy.
        if !rest.is_empty()
            && (matches!(action, Action::Remove) || (everywhere && matches!(action, Action::Rename { .. })))
        {
            return Some(Vec::new());
        }
        if (everywhere || !node.is_shared())
            && let Some(splices) = self.in_place(node, rest, action)
        {
            // A dialect may write a whole call anew to rename or remove one of its arguments.
            self.rewrote = match action {
                Action::Rename { .. } => splices.first().is_some_and(|first| first.span != node.site().key),
                Action::Remove => splices.iter().any(|splice| !splice.text.is_empty()),
                _ => edit.path.is_empty(),
            };
            return Some(splices);
        }
        self.rewrote = true;
        loop {
            let mut value = node.to_value()?;
            if !node.is_shared()
                && value.apply(edit.path.get(depth..)?, action).is_some()
                && let Some(splices) = Step::Set(node, &value).splices()
            {
                return Some(splices);
            }
            (node, depth) = (node.parent()?, depth.checked_sub(1)?);
        }
    }

    fn in_place(&self, node: Node, rest: &[Segment], action: &Action) -> Option<Vec<Splice>> {
        let siblings = self.levels.get(self.depth.wrapping_sub(1));
        let mut nested = Value::Null;
        let step = match (action, rest) {
            (Action::Set { value }, []) => Step::Set(node, value),
            (Action::Remove, []) => Step::Remove(node),
            (Action::Rename { to }, []) if node.position().is_none() && siblings?.keys.get(to).is_none() => {
                Step::Rename(node, to)
            }
            (&Action::Move { to }, []) if node.position().is_some() && (to as usize) < siblings?.children.len() => {
                Step::Move(node, to as usize)
            }
            (Action::Set { value } | Action::Insert { value }, &[Segment::Index(index)])
                if node.is(Tag::List) && index as usize <= node.len() =>
            {
                Step::Insert(node, index as usize, value)
            }
            (Action::Set { .. }, [Segment::Key(key), deeper @ ..]) if node.is(Tag::Map) => {
                nested.apply(deeper, action)?;
                Step::Add(node, key, &nested)
            }
            _ => return None,
        };
        step.splices()
    }
}
