//! The memory that JavaScript writes arguments into and reads results from. `src/js/tape` is the other side.

use crate::tape::cells::Cell;
use crate::tape::{Builder, Emit, Strings, Tape};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

#[derive(Default)]
struct Arguments {
    /// Kept between calls, so that it is cleared only when it grows.
    cells: Vec<Cell>,
    /// The strings as UTF-8, each followed by one separator.
    text: Vec<u8>,
    /// Where each string ends, in UTF-16 units.
    ends: Vec<u32>,
}

thread_local! {
    static ARGUMENTS: RefCell<Arguments> = RefCell::default();
    static REPLY: RefCell<(Reply, [usize; 12])> = RefCell::default();
}

#[wasm_bindgen]
pub fn wasm_memory() -> JsValue {
    wasm_bindgen::memory()
}

/// The address of room for `count` cells. Those already written are kept.
#[wasm_bindgen]
pub fn reserve_cells(count: usize) -> usize {
    ARGUMENTS.with_borrow_mut(|Arguments { cells, .. }| {
        cells.resize(count.max(cells.len()), Cell::default());
        cells.as_mut_ptr() as usize
    })
}

/// The address of room for exactly `bytes` of text. What fits of the text already written is kept.
#[wasm_bindgen]
pub fn reserve_text(bytes: usize) -> usize {
    ARGUMENTS.with_borrow_mut(|Arguments { text, .. }| {
        text.resize(bytes, 0);
        text.as_mut_ptr() as usize
    })
}

#[wasm_bindgen]
pub fn reserve_ends(count: usize) -> usize {
    ARGUMENTS.with_borrow_mut(|Arguments { ends, .. }| {
        ends.resize(count, 0);
        ends.as_mut_ptr() as usize
    })
}

/// Lends out the tape that JavaScript has written.
pub fn with_arguments<T>(work: impl FnOnce(&Tape) -> T) -> T {
    let tape = take_tape();
    let result = work(&tape);
    ARGUMENTS.with_borrow_mut(|arguments| arguments.cells = tape.into_parts().0);
    result
}

fn take_tape() -> Tape {
    REPLY.take();
    ARGUMENTS.with_borrow_mut(|Arguments { cells, text, ends }| {
        let text = String::from_utf8(std::mem::take(text)).unwrap_or_default();
        let is_ascii = ends.last().is_none_or(|&last| last as usize + 1 == text.len());
        let (mut characters, mut units, mut start) = (text.chars(), 0, 0);
        let spans = ends.iter().map(|&end| {
            while !is_ascii && units < end {
                units += characters.next().map_or(1, char::len_utf16) as u32;
            }
            let end = if is_ascii { end } else { (text.len() - characters.as_str().len()) as u32 };
            std::mem::replace(&mut start, end + 1)..end
        });
        let spans = spans.collect();
        Tape::from_parts(std::mem::take(cells), Strings::from_parts(text, spans)).with_keys_limited()
    })
}

/// A result, kept until the next call so that JavaScript can read it in place.
#[derive(Default)]
pub struct Reply {
    cells: Vec<Cell>,
    strings: Strings,
    /// Where each string ends, in UTF-16 units.
    ends: Vec<u32>,
    /// The problems, the order and its deciders, which are quicker to read as plain numbers than as cells.
    lists: [Vec<u32>; 3],
}

impl Reply {
    pub fn of(out: Builder) -> Self {
        let (cells, strings) = out.finish().into_parts();
        let mut units = 0;
        let ends = strings.iter().map(|string| {
            units += if string.is_ascii() { string.len() } else { string.encode_utf16().count() } as u32;
            units
        });
        Self { ends: ends.collect(), cells, strings, lists: Default::default() }
    }

    pub fn value(value: &dyn Emit) -> Self {
        let mut out = Builder::for_output();
        value.emit(&mut out);
        Self::of(out)
    }

    pub fn with_lists(self, lists: [Vec<u32>; 3]) -> Self {
        Self { lists, ..self }
    }

    /// The address of six pairs of address and length: the cells, the text, the ends, and the three lists.
    pub fn send(self) -> usize {
        fn place<T>(items: &[T]) -> [usize; 2] {
            [items.as_ptr() as usize, items.len()]
        }
        let [problems, order, deciders] = self.lists.each_ref().map(|list| place(list));
        let places =
            [place(&self.cells), place(self.strings.text().as_bytes()), place(&self.ends), problems, order, deciders];
        REPLY.with_borrow_mut(|(reply, header)| {
            header.copy_from_slice(places.as_flattened());
            *reply = self;
            header.as_ptr() as usize
        })
    }
}
