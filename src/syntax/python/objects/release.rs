//! Drops values that hold each other in a long chain, without recursing as deep as the chain is long.

use super::{Content, Parts};
use std::cell::{Cell, RefCell};

const MOST_NESTED_DROPS: usize = 16;

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    /// What the outermost drop has yet to drop.
    static PUT_OFF: RefCell<Vec<Content>> = const { RefCell::new(Vec::new()) };
}

impl Drop for Parts {
    fn drop(&mut self) {
        if matches!(
            self.content,
            Content::None | Content::Bool(_) | Content::Int(_) | Content::Float(_) | Content::Str(_)
        ) {
            return;
        }
        let (content, depth) = (std::mem::take(&mut self.content), DEPTH.get());
        if depth >= MOST_NESTED_DROPS {
            return PUT_OFF.with_borrow_mut(|contents| contents.push(content));
        }
        DEPTH.set(depth + 1);
        drop(content);
        if depth == 0 {
            while PUT_OFF.with_borrow_mut(Vec::pop).is_some() {}
        }
        DEPTH.set(depth);
    }
}
