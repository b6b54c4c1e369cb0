//! What is written in brackets: lists, tuples, sets, dicts and comprehensions.

use super::branches::Flow;
use super::listing::Listing;
use super::{Evaluated, Interpreter, new_scope};
use crate::syntax::python::objects::{Content, Inputs, Key, Object, ScopeKind, Store, Table};
use crate::syntax::python::source::{Place, Refusal};
use crate::tape::limits::{Limit, MAX_ITEMS};
use crate::tape::{Notation, Site, Span};
use indexmap::IndexSet;
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{self as ast, Comprehension, Expr};
use ruff_text_size::{Ranged, TextRange, TextSize};

impl<'p> Interpreter<'p> {
    /// The range of an expression, with the parentheses that only it is in.
    pub(super) fn with_parentheses(&self, range: TextRange, within: TextRange) -> TextRange {
        let following = self.frame.module.code(TextRange::new(range.end(), within.end().max(range.end()))).trim_start();
        if range.start() <= within.start() + TextSize::new(1) || !following.starts_with([')', '#', '\\']) {
            return range;
        }
        let tokens = &self.frame.module.tokens;
        let (before, _) = tokens.split_at(tokens.partition_point(|token| token.start() < range.start()));
        let (_, after) = tokens.split_at(tokens.partition_point(|token| token.start() < range.end()));
        let is_code = |token: &&ast::token::Token| !token.kind().is_trivia();
        let pairs = before.iter().rev().filter(is_code).zip(after.iter().filter(is_code));
        let pairs = pairs.take_while(|(open, close)| {
            (open.kind(), close.kind()) == (TokenKind::Lpar, TokenKind::Rpar) && open.start() > within.start()
        });
        pairs.last().map_or(range, |(open, close)| open.range().cover(close.range()))
    }

    /// A value as an entry of the brackets at `within`, with the key before it if it has one.
    pub(super) fn entry(&self, value: &Object, key: Option<TextRange>, written: &Expr, within: TextRange) -> Object {
        let whole = self.with_parentheses(written.range(), within);
        let entry = self.place(key.map_or(whole, |key| key.cover(whole)));
        value.entered(key.map_or(Span::default(), |key| self.place(key).span), entry)
    }

    pub(super) fn sequence_display(&mut self, display: &'p Expr) -> Evaluated {
        let (place, mut all) = (self.place(display), Listing::default());
        let mut site = Site { notation: Notation::Brackets, ..Site::item(place.span) };
        let elements = match display {
            Expr::List(ast::ExprList { elts, .. })
            | Expr::Tuple(ast::ExprTuple { elts, .. })
            | Expr::Set(ast::ExprSet { elts, .. }) => elts.as_slice(),
            _ => &[],
        };
        for element in elements {
            if let Expr::Starred(starred) = element {
                let source = self.evaluate(&starred.value)?;
                all.append(self.listing(&source, self.place(element))?);
                (site.notation, site.computed) = (Notation::Plain, site.computed || source.site().computed);
            } else {
                let value = self.evaluate(element)?;
                all.items.push(self.entry(&value, None, element, display.range()));
            }
            if all.items.len() > MAX_ITEMS {
                return Ok(self.refused(Refusal::Past(Limit::Items), place));
            }
        }
        let list = self.list_of(all, place);
        let made = match display {
            Expr::Tuple(_) => as_tuple(&list),
            Expr::Set(_) => self.set_of(&list, place)?,
            _ => list,
        };
        Ok(made.with_site(place.file, site))
    }

    /// The distinct items of something.
    pub(super) fn set_of(&mut self, source: &Object, place: Place) -> Evaluated {
        let listing = self.listing(source, place)?;
        self.spend(listing.items.len())?;
        let open = listing
            .open
            .clone()
            .or_else(|| Some(self.cause_of(listing.items.iter().find(|item| item.is_vague_key())?, place)));
        let distinct: IndexSet<_> = listing.items.iter().cloned().map(Key).collect();
        let list =
            self.list_of(Listing { open, ..listing.with(distinct.into_iter().map(|key| key.0).collect()) }, place);
        Ok(list
            .as_sequence()
            .map_or(list.clone(), |own| Object::new(Content::Set(own.clone()), place).resting_on(&list.inputs())))
    }

    pub(super) fn dict_display(&mut self, display: &'p ast::ExprDict) -> Evaluated {
        let (place, table) = (self.place(display), self.heap.table());
        let mut site = Site { notation: Notation::Brackets, ..Site::item(place.span) };
        let mut written = Vec::new();
        for item in &display.items {
            let Some(written_key) = &item.key else {
                let source = self.evaluate(&item.value)?;
                self.update(&table, &source, place)?;
                (site.notation, site.computed) = (Notation::Plain, true);
                continue;
            };
            let (key, value) = (self.evaluate(written_key)?, self.evaluate(&item.value)?);
            let key_range = self.with_parentheses(written_key.range(), display.range());
            let value = self.entry(&value, Some(key_range), &item.value, display.range());
            // A key that is worked out is no text to respell.
            let value = if key.site().computed { value.used_elsewhere() } else { value };
            self.override_entry(&table, &key, value.clone())?;
            written.push((key, value));
        }
        if site.notation == Notation::Brackets && written.len() > table.contents.borrow().len() {
            table.notes.borrow_mut().repeating = Some(written.into());
        }
        Ok(fresh(Content::Dict(table.clone()), &table, place, site))
    }

    /// Sets an entry. If that hides an earlier one, renaming or removing it would uncover that, so it has no key.
    pub(super) fn override_entry(&mut self, table: &std::rc::Rc<Table>, key: &Object, value: Object) -> Evaluated<()> {
        let site = Site { key: Span::default(), ..value.site() };
        let value = if table.lookup(key).is_some() { value.with_site(value.place().file, site) } else { value };
        self.change_dict(table, key, Some(value))
    }

    pub(super) fn comprehension(&mut self, whole: &'p Expr) -> Evaluated {
        let (key, element, clauses) = match whole {
            Expr::ListComp(own) => (None, &*own.elt, &own.generators),
            Expr::SetComp(own) => (None, &*own.elt, &own.generators),
            Expr::Generator(own) => (None, &*own.elt, &own.generators),
            Expr::DictComp(own) => (own.key.as_deref(), &*own.value, &own.generators),
            _ => return self.evaluate(whole),
        };
        let (place, list, table) = (self.place(whole), self.heap.list(Vec::new()), self.heap.table());
        let outer = self.frame.scope.clone();
        self.frame.scope =
            new_scope(ScopeKind::Comprehension, outer.prefix.clone(), self.heap.table(), Some(outer.clone()));
        let mut is_computed = false;
        let result = self.clauses_of(clauses, &mut is_computed, &mut |py| {
            let own_key = key.map(|key| py.evaluate(key)).transpose()?;
            let value = py.evaluate(element)?;
            let value = py.entry(&value, key.map(Ranged::range), element, whole.range());
            let value = value.with_site(value.place().file, Site { shared: true, ..value.site() });
            match own_key {
                Some(key) => py.override_entry(&table, &key, value),
                None => py.change_list(&list, |items, _| items.push(value)),
            }
        });
        self.frame.scope = outer;
        let inputs = result?;
        let site = Site { computed: is_computed, ..Site::item(place.span) };
        let made = match whole {
            Expr::DictComp(_) => fresh(Content::Dict(table.clone()), &table, place, site),
            _ => fresh(Content::List(list.clone()), &list, place, site),
        }
        .resting_on(&inputs);
        if whole.is_set_comp_expr() { self.set_of(&made, place) } else { Ok(made) }
    }

    /// Calls `emit` for each round of a comprehension's clauses. It gives the inputs of the first.
    fn clauses_of(
        &mut self,
        clauses: &'p [Comprehension],
        is_computed: &mut bool,
        emit: &mut dyn FnMut(&mut Self) -> Evaluated<()>,
    ) -> Evaluated<Inputs> {
        let Some((clause, rest)) = clauses.split_first() else { return emit(self).map(|()| Inputs::default()) };
        let iterable = self.evaluate(&clause.iter)?;
        let is_read = clause.target.as_name_expr().is_none_or(|name| name.id != "_");
        *is_computed |= is_read || iterable.site().computed || !clause.ifs.is_empty();
        self.for_each(&iterable, self.place(&clause.iter), true, |py, item| {
            py.spend(1)?;
            py.assign_item(&clause.target, item)?;
            py.filtered(&clause.ifs, &mut |py| py.descend(|py| py.clauses_of(rest, is_computed, emit)).map(drop))?;
            Ok(Flow::next())
        })?;
        Ok(iterable.inputs())
    }

    fn filtered(&mut self, tests: &'p [Expr], emit: &mut dyn FnMut(&mut Self) -> Evaluated<()>) -> Evaluated<()> {
        let Some((test, rest)) = tests.split_first() else { return emit(self) };
        let (condition, place) = (self.evaluate(test)?, self.place(test));
        let mut go_on = |py: &mut Self| py.descend(|py| py.filtered(rest, emit)).map(drop);
        self.depending_on(&condition.inputs(), |py| match condition.truth() {
            Some(true) => go_on(py),
            Some(false) => Ok(()),
            None => py.perhaps(&condition, place, go_on),
        })
    }
}

/// A list or dict that has just been filled, and so holds what its text says.
pub fn fresh<T>(content: Content, store: &Store<T>, place: Place, site: Site) -> Object {
    store.notes.borrow_mut().is_changed = false;
    Object::sited(content, place.file, site)
}

/// A new list, as a tuple.
pub fn as_tuple(list: &Object) -> Object {
    let Some(items) = list.as_sequence() else { return list.clone() };
    Object::new(Content::Tuple(items.clone()), list.place()).resting_on(&list.inputs())
}
