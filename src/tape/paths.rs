//! Follows the paths of edits on a tape, and turns each edit into splices.

use super::{Node, Site, Splice, Step, Tag, Tape};
use crate::report::{Action, Edit, Segment, Value};
use rustc_hash::FxHashMap;

/// Remembers the children of each container on the last path, so that many edits of a large one search it once.
#[derive(Default)]
pub struct Paths<'a> {
    levels: Vec<Level<'a>>,
    /// How many segments of the last path named something that is there.
    pub depth: usize,
    /// The last edit has written the record or one of its containers anew.
    pub rewrote: bool,
    /// The container that the last edit has set to a whole new value, since it could not be changed in place.
    pub reset: Option<Node<'a>>,
}

struct Level<'a> {
    container: Node<'a>,
    children: Vec<Node<'a>>,
    keys: FxHashMap<&'a str, Node<'a>>,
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
            let (children, keys) = match container.is(Tag::List) {
                true => (container.children().collect(), FxHashMap::default()),
                false => (Vec::new(), first_by_key(container)),
            };
            self.levels.truncate(depth);
            self.levels.push(Level { container, children, keys });
        }
        let level = self.levels.get(depth)?;
        match segment {
            Segment::Key(key) => level.keys.get(key.as_str()).copied(),
            Segment::Index(index) => level.children.get(*index as usize).copied(),
        }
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
        (self.depth, self.rewrote, self.reset) = (depth, false, None);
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
        let replaced = Some(node).filter(|_| rest.is_empty() && matches!(action, Action::Set { .. } | Action::Remove));
        loop {
            // A container that is written nowhere is set through what it follows from, such as a count.
            let is_written = !node.site().entry.is_empty() || node.parent().is_none();
            let mut value = node.to_value().filter(|_| !is_written || !holds_expression(node, replaced))?;
            if !node.is_shared()
                && value.apply(edit.path.get(depth..)?, action).is_some()
                && let Some(splices) = Step::Set(node, &value).splices()
            {
                self.reset = Some(node);
                return Some(splices);
            }
            (node, depth) = (node.parent()?, depth.checked_sub(1)?);
        }
    }

    fn in_place(&self, node: Node, rest: &[Segment], action: &Action) -> Option<Vec<Splice>> {
        let siblings = self.depth.checked_sub(1).and_then(|above| self.levels.get(above));
        let mut nested = Value::Null;
        let step = match (action, rest) {
            (Action::Set { value }, []) => Step::Set(node, value),
            (Action::Remove, []) => Step::Remove(node),
            (Action::Rename { to }, []) if node.position().is_none() && node.key() == to => return Some(Vec::new()),
            (Action::Rename { to }, []) if node.position().is_none() && !siblings?.keys.contains_key(to.as_str()) => {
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

fn first_by_key<'a>(map: Node<'a>) -> FxHashMap<&'a str, Node<'a>> {
    let mut keys = FxHashMap::default();
    for child in map.children() {
        keys.entry(child.key()).or_insert(child);
    }
    keys
}

/// True if writing a container anew would put a value in the place of a sum, a variable or an alias. `replaced` is
/// going anyway.
fn holds_expression(container: Node, replaced: Option<Node>) -> bool {
    let whole = container.site().value;
    container.children().filter(|&child| Some(child) != replaced).any(|child| {
        let Site { value, computed, used_elsewhere, .. } = child.site();
        let is_scalar = !child.is(Tag::List) && !child.is(Tag::Map);
        let is_written_elsewhere = !whole.is_empty() && (value.start < whole.start || value.end > whole.end);
        (!value.is_empty() && (used_elsewhere || is_written_elsewhere || (computed && is_scalar)))
            || holds_expression(child, replaced)
    })
}
