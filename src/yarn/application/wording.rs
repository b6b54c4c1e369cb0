use super::job::Request;
use super::size::Size;
use crate::report::wording::listing;
use crate::yarn::wording::Amount;
use std::fmt::{self, Display, Formatter};

/// A request's memory, and what it is made of: `18,432 MB (16g and 2g of overhead)`.
pub(super) struct Sum<'r, 'a>(pub &'r Request<'a>);

impl Display for Sum<'_, '_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{:#}", Amount(self.0.size.memory, "MB"))?;
        let [heap, added @ ..] = self.0.terms.as_slice() else { return Ok(()) };
        if added.is_empty() {
            return Ok(());
        }
        let added = added.iter().map(|term| format!("{} of {}", Size(term.memory), term.name));
        write!(out, " ({})", listing(std::iter::once(Size(heap.memory).to_string()).chain(added), "and"))
    }
}

/// A count from the least to the most: `19`, `4 to 7`.
pub(super) struct Between(pub [i64; 2]);

impl Display for Between {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self.0 {
            [least, most] if least == most => write!(out, "{most}"),
            [least, most] => write!(out, "{least} to {most}"),
        }
    }
}

/// A count at the start of a sentence, in letters if it is small.
pub(super) struct Opening(pub i64);

impl Display for Opening {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        const WORDS: [&str; 10] = ["None", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"];
        match usize::try_from(self.0).ok().and_then(|count| WORDS.get(count)) {
            Some(word) => out.write_str(word),
            None => write!(out, "{}", self.0),
        }
    }
}
