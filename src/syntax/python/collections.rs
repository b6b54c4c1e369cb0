//! What is written in brackets: lists, dicts, comprehensions, subscripts and calls.

use super::{Evaluator, Stretch, literals};
use crate::syntax::tree::{Data, Item, Shape, inherit, overriding};
use crate::syntax::words::is_among;
use crate::tape::Notation;
use crate::tape::limits::{Limit, MAX_ITEMS};
use crate::tape::{Site, Span};

const NO_COLON: (&str, &str) = ("Python expects a key, a colon and a value here.", "Write it as \"CPU\": 1.");
const FLOAT_RANGE: (&str, &str) = ("range() takes only ints.", "Divide with // instead of /, or use int().");

/// The entries of a container so far.
#[derive(Default)]
struct Gathered {
    entries: Vec<Item>,
    /// Some came from `*`, `**` or a comprehension.
    spread: bool,
    computed: bool,
}

/// `Err` holds what stands for the whole container, when its entries cannot be told.
type Gathering = Result<(), Item>;

impl Evaluator<'_> {
    pub(super) fn bracketed(&mut self, open: usize) -> Item {
        let (tokens, inside) = (self.tokens, self.tokens.inside(open));
        let whole = open..inside.end + 1;
        match tokens.word(open).as_bytes() {
            b"[" => self.container(Shape::List, whole, open),
            b"{" if inside.is_empty() || tokens.find(inside.clone(), ": **").is_some() => {
                self.container(Shape::Map, whole, open)
            }
            b"{" => self.made(Data::Foreign("a set"), whole, false),
            _ if inside.is_empty() || tokens.find(inside.clone(), ",").is_some() => {
                self.container(Shape::Tuple, whole, open)
            }
            _ => self.evaluate(inside),
        }
    }

    /// The arguments of the call of the name at `at`. A decorator without parentheses has none.
    pub fn arguments(&mut self, name: &'static str, at: usize) -> Item {
        let whole = self.tokens.call(at);
        self.container(Shape::Call(name), whole.clone(), if whole.end > at + 1 { at + 1 } else { at })
    }

    fn container(&mut self, shape: Shape, whole: Stretch, open: usize) -> Item {
        let (inside, mut gathered) = (self.tokens.inside(open), Gathered::default());
        self.spend(inside.len() / 8, whole.clone());
        let result = match self.tokens.find(inside.clone(), "for") {
            Some(clause) => self.comprehension(shape, inside.start..clause, clause..inside.end, &mut gathered),
            None => self.tokens.parts(inside).into_iter().try_for_each(|part| self.gather(shape, part, &mut gathered)),
        };
        let Gathered { mut entries, spread, computed } = gathered;
        if let Err(unknown) = result {
            return self.made(unknown.data().clone(), whole, true);
        }
        if spread && shape == Shape::Map {
            entries = overriding(&entries);
        }
        let notation = match shape {
            Shape::Call(_) => Notation::Keywords,
            _ if spread => Notation::Plain,
            _ => Notation::Brackets,
        };
        Data::container(shape, entries).at(Site { notation, ..self.site(whole, computed) })
    }

    fn gather(&mut self, shape: Shape, part: Stretch, gathered: &mut Gathered) -> Gathering {
        let (tokens, Stretch { start, end }) = (self.tokens, part.clone());
        if gathered.entries.len() > MAX_ITEMS || self.fault.is_some() {
            return Err(Data::Past(Limit::Items).at(Site::default()));
        }
        let entry = tokens.span(part.clone());
        if tokens.is(start, "* **") {
            let source = self.evaluate(start + 1..end);
            if source.shape().is_none() || source.is_map() != tokens.is(start, "**") {
                return Err(self.culprit(source, part));
            }
            self.spend(source.children().len(), part);
            gathered.spread = true;
            gathered.computed |= source.site().computed || source.is_map();
            for child in source.children() {
                gathered.entries.push(match shape {
                    Shape::Map => child.shared(),
                    _ if source.is_map() => child.clone(),
                    _ => child.named(""),
                });
            }
        } else if shape == Shape::Map {
            let colon = tokens.find(part.clone(), ":").unwrap_or_else(|| {
                self.fail(part, &NO_COLON);
                start
            });
            let key = self.evaluate(start..colon);
            let Some(name) = key.as_str() else {
                return Err(if key.is_unknown() {
                    key
                } else {
                    Data::Foreign("a dict whose key is no string").at(key.site())
                });
            };
            gathered.entries.push(self.evaluate(colon + 1..end).entered(tokens.span(start..colon), entry).named(name));
        } else {
            let keyword = if matches!(shape, Shape::Call(_)) { tokens.keyword(start) } else { "" };
            let (key, from) =
                if keyword.is_empty() { (Span::default(), start) } else { (tokens.span(start..start), start + 2) };
            gathered.entries.push(self.evaluate(from..end).entered(key, entry).named(keyword));
        }
        Ok(())
    }

    /// The unknown value that a result depends on, or else the text that could not be worked out.
    fn culprit(&self, value: Item, stretch: Stretch) -> Item {
        if value.is_unknown() { value } else { self.unknown(stretch) }
    }

    fn comprehension(
        &mut self,
        shape: Shape,
        element: Stretch,
        clauses: Stretch,
        gathered: &mut Gathered,
    ) -> Gathering {
        let (tokens, Stretch { start, end }) = (self.tokens, clauses.clone());
        let next = tokens.find(start + 1..end, "for if").unwrap_or(end);
        gathered.spread = true;
        if start >= end {
            let first = gathered.entries.len();
            self.gather(shape, element, gathered)?;
            for made in gathered.entries.iter_mut().skip(first) {
                *made = made.shared();
            }
            return Ok(());
        }
        let is_loop = tokens.is(start, "for");
        let is_plain = matches!(shape, Shape::List | Shape::Map) && (!is_loop || tokens.is(start + 2, "in"));
        if !is_plain || !self.enter(clauses.clone()) {
            return Err(self.unknown(element.start..end));
        }
        let source = self.evaluate(start + if is_loop { 3 } else { 1 }..next);
        gathered.computed |= source.site().computed;
        let result = match source.truth() {
            Some(true) if !is_loop => self.comprehension(shape, element, next..end, gathered),
            Some(false) => Ok(()),
            _ if source.is_list() || source.shape() == Some(Shape::Tuple) => {
                self.each(shape, element, start + 1, &source, next..end, gathered)
            }
            _ => Err(self.culprit(source, clauses)),
        };
        self.leave();
        result
    }

    /// Runs the rest of a comprehension with the variable at `target` bound to each item of `source`.
    fn each(
        &mut self,
        shape: Shape,
        element: Stretch,
        target: usize,
        source: &Item,
        rest: Stretch,
        gathered: &mut Gathered,
    ) -> Gathering {
        let (name, whole) = (self.tokens.word(target), element.start..rest.end);
        let varies = whole.clone().any(|at| at != target && self.tokens.word(at) == name);
        let first = gathered.entries.len();
        gathered.computed |= varies;
        let rounds = if varies { source.children().len() } else { 1 };
        self.spend(rounds.saturating_mul(whole.len()), whole.clone());
        for item in source.children().iter().take(rounds) {
            self.locals.push(item.named(name));
            let result = self.comprehension(shape, element.clone(), rest.clone(), gathered);
            self.locals.pop();
            result?;
        }
        if !varies {
            let once = gathered.entries.split_off(first);
            let all = Data::repeated(&once, source.children().len() as f64).at(Site::default());
            if all.is_unknown() {
                return Err(all);
            }
            self.spend(all.children().len(), whole);
            gathered.entries.extend_from_slice(all.children());
        }
        Ok(())
    }

    pub(super) fn subscript(&mut self, value: &Item, open: usize) -> Option<Item> {
        let inside = self.tokens.inside(open);
        if value.shape().is_none() || self.tokens.find(inside.clone(), ":").is_some() {
            return None;
        }
        let (index, items) = (self.evaluate(inside.clone()), value.children());
        match *index.data() {
            Data::Integer(at) if !value.is_map() => {
                let at = if at < 0.0 { at + items.len() as f64 } else { at };
                items.get(at as usize).filter(|_| at >= 0.0)
            }
            _ if self.spend(items.len(), inside) => value.entry(index.as_str()?),
            _ => None,
        }
        .cloned()
    }

    /// A call of the dotted name that starts at `start`.
    pub(super) fn call(&mut self, start: usize, open: usize) -> Option<Item> {
        let name = self.script.original(open - 1);
        if let Some(kept) = self.kept_calls.iter().find(|&&kept| kept == name) {
            return Some(self.arguments(kept, open - 1));
        }
        let is_built_in = start + 1 == open && self.script.variable(start).is_none();
        if !is_built_in || !is_among(name, "dict list range len int float min max") {
            return None;
        }
        let call = self.arguments("", start);
        let (arguments, stretch) = (call.children(), start..self.tokens.after(open));
        let data = match (name, arguments) {
            _ if call.is_unknown() => return None,
            ("dict", _) => {
                let mut entries = Vec::new();
                for argument in arguments {
                    match argument.key() {
                        "" => inherit(Some(argument).filter(|base| base.is_map())?, &mut entries),
                        _ => entries.push(argument.clone()),
                    }
                }
                self.spend(entries.len(), stretch);
                Data::container(Shape::Map, overriding(&entries))
            }
            ("range", _) => return self.range(arguments, stretch),
            ("list", [only]) if only.is_list() => return Some(only.clone()),
            ("len", [only]) if only.shape().is_some() => Data::Integer(only.children().len() as f64),
            ("int", [only]) => Data::Integer(only.as_number()?.trunc()),
            ("float", [only]) => Data::Float(only.as_decimal().or_else(|| literals::non_finite(only.as_str()?))?),
            ("min" | "max", [first, second]) => {
                if (first.as_number()? < second.as_number()?) == (name == "min") { first } else { second }
                    .data()
                    .clone()
            }
            _ => return None,
        };
        Some(data.at(call.site()))
    }

    fn range(&mut self, arguments: &[Item], stretch: Stretch) -> Option<Item> {
        let (mut bounds, mut computed) = ([0.0, 0.0, 1.0], false);
        for (bound, argument) in bounds.iter_mut().skip(usize::from(arguments.len() == 1)).zip(arguments) {
            if matches!(argument.data(), Data::Float(_)) {
                self.fail(stretch.clone(), &FLOAT_RANGE);
            }
            let Some(number) = argument.as_number() else { return argument.is_unknown().then(|| argument.clone()) };
            *bound = number;
            computed |= argument.site().computed;
        }
        let ([first, stop, step], site) = (bounds, self.site(stretch.clone(), computed));
        let count = ((stop - first) / step).ceil() as usize;
        if count > MAX_ITEMS || !self.spend(4 * count, stretch) {
            return Some(Data::Past(Limit::Items).at(site));
        }
        let mut numbers = Vec::new();
        for index in 0..count {
            numbers.push(Data::Integer(first + step * index as f64).at(site));
        }
        Some(Data::container(Shape::Tuple, numbers).at(site))
    }
}
