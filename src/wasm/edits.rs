//! Reads back the edits that a fix handed out, or that a caller wrote.

use crate::report::{Action, Edit, Segment, Within};
use crate::tape::{Node, Tag};
use crate::yarn::QueueEdit;

pub fn read(edit: Node) -> Option<Edit> {
    let text = |key| edit.get(key)?.as_str().map(str::to_owned);
    let value = || edit.get("value")?.to_value();
    let action = match edit.get("op")?.as_str()? {
        "set" => Action::Set { value: value()? },
        "insert" => Action::Insert { value: value()? },
        "remove" => Action::Remove,
        "rename" => Action::Rename { to: text("to")? },
        "move" => Action::Move { to: edit.get("to")?.as_index()? },
        "splice" => Action::Splice { start: edit.get("start")?.as_index()?, was: text("was")?, text: text("text")? },
        _ => return None,
    };
    let mut path = Vec::new();
    for segment in edit.get("path").filter(|path| path.is(Tag::List))?.children() {
        path.push(segment.as_str().map(Segment::from).or_else(|| segment.as_index().map(Segment::Index))?);
    }
    Some(Edit { action, path, within: edit.get("within").and_then(within) })
}

fn within(node: Node) -> Option<Within> {
    let flag = |key| node.get(key).and_then(Node::as_bool) == Some(true);
    let kind = node.get("kind")?.as_str()?.to_owned().into();
    Some(Within { kind, index: node.get("index").and_then(Node::as_index), list: flag("list"), shared: flag("shared") })
}

pub fn read_queue_edit(edit: Node) -> Option<QueueEdit> {
    let text = |key| edit.get(key)?.as_str().map(str::to_owned);
    let (queue, label) = (text("queue")?, text("label").unwrap_or_default());
    Some(match edit.get("op")?.as_str()? {
        "capacity" => QueueEdit::Capacity { queue, label, value: text("value")? },
        "maximum" => QueueEdit::Maximum { queue, label, value: text("value")? },
        "rebalance" => QueueEdit::Rebalance { queue, label },
        "add" => QueueEdit::Add { queue, name: text("name")? },
        "rename" => QueueEdit::Rename { queue, name: text("name")? },
        "move" => QueueEdit::Move { queue, parent: text("parent")? },
        "stop" => QueueEdit::Stop { queue },
        "start" => QueueEdit::Start { queue },
        "remove" => QueueEdit::Remove { queue },
        _ => return None,
    })
}
