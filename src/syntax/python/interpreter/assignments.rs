//! Binds, reads and deletes names.

use super::heap::SlotRole;
use super::{Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, External, Member, Object, ScopeKind, Unknown};
use crate::syntax::python::source::Place;
use crate::tape::{Site, Span};
use ruff_python_ast::{self as ast, Expr, Operator};
use ruff_text_size::{Ranged, TextRange};
use std::rc::Rc;

impl<'p> Interpreter<'p> {
    pub(super) fn bind(&mut self, name: &str, value: Object) {
        let home = self.frame.scope.home_of(name);
        let role = if self.is_in_class_body() { SlotRole::Attribute } else { SlotRole::Variable };
        self.heap.write(&home, home.key(name), Some(value.resting_on(&self.conditions)), role);
    }

    pub(super) fn read_name(&mut self, name: &ast::ExprName) -> Object {
        let (place, scope) = (self.place(name), &self.frame.scope);
        let home = scope.home_of(&name.id);
        let mut tables = std::iter::once(&home).chain(scope.chain().skip(1).map(|outer| &outer.variables));
        if let Some((table, value)) = tables.find_map(|table| Some((table, table.get(&name.id)?))) {
            self.reads.note_slot(table, &name.id, &value);
            let has_parts = value.address().is_some() && !value.is_unknown();
            return value.used_at(place, has_parts && self.frame.module.is_read_again(&name.id));
        }
        match name.id.as_str() {
            // JSON is read as Python too.
            "null" => Object::literal(Content::None, place),
            word @ ("true" | "false") => Object::literal(Content::Bool(word == "true"), place),
            "__file__" => self.own_path(place),
            word => self.external(word, false, place),
        }
    }

    pub(super) fn external(&self, name: &str, is_imported: bool, place: Place) -> Object {
        let external = External { name: name.into(), is_imported, value: Rc::new(self.missing(place)) };
        Object::new(Content::External(Rc::new(external)), place)
    }

    pub(super) fn assignment(&mut self, targets: &'p [Expr], source: &'p Expr, whole: TextRange) -> Evaluated<()> {
        let mut value = match targets.first() {
            Some(Expr::Name(name)) => self.setting(&self.frame.scope.prefix.clone(), &name.id, source)?,
            Some(Expr::Attribute(own)) => self.setting(&self.frame.scope.prefix.clone(), &own.attr, source)?,
            _ => self.evaluate(source)?,
        };
        if targets.len() > 1 || (value.notes().is_some() && self.is_importable(whole)) {
            value = value.used_elsewhere();
        }
        // A view shows what its dict holds later on.
        if let Some(list) = value.as_sequence().filter(|_| is_view(source)) {
            self.extend(list, &self.not_followed(value.place()), value.place())?;
        }
        let is_fresh = value.unknown().is_some_and(|unknown| unknown.place == self.place(source));
        for target in targets {
            let value = if is_fresh { self.given_name(value.clone(), target, whole) } else { value.clone() };
            self.assign(target, value)?;
        }
        Ok(())
    }

    /// True if another module may read what a statement assigns.
    fn is_importable(&self, statement: TextRange) -> bool {
        self.frame.scope.kind == ScopeKind::Module
            && self.frame.imported_part.is_some_and(|part| part.contains_range(statement))
    }

    pub(super) fn annotated_assignment(&mut self, statement: &'p ast::StmtAnnAssign) -> Evaluated<()> {
        let Some(source) = &statement.value else { return Ok(()) };
        self.assignment(std::slice::from_ref(&statement.target), source, statement.range())
    }

    /// An unknown value takes the name of the variable that first holds it, by which it can be supplied.
    pub(super) fn given_name(&mut self, value: Object, target: &Expr, whole: TextRange) -> Object {
        if !value.is_unknown() || !matches!(target, Expr::Name(_) | Expr::Attribute(_)) {
            return value;
        }
        self.supplied(self.frame.module.code(target), value.place())
            .unwrap_or_else(|| self.renamed(&value, target, whole))
    }

    pub(super) fn renamed(&self, value: &Object, target: &Expr, whole: TextRange) -> Object {
        let module = self.frame.module;
        let rename = |unknown: &Unknown| Rc::new(unknown.assigned(module.code(target), module.code(whole)));
        let content = match value.content() {
            Content::Unknown(unknown) => Content::Unknown(rename(unknown)),
            Content::External(own) => {
                Content::External(Rc::new(External { name: own.name.clone(), value: rename(&own.value), ..**own }))
            }
            Content::Member(own) => Content::Member(Rc::new(Member {
                owner: own.owner.clone(),
                path: own.path.clone(),
                value: rename(&own.value),
            })),
            _ => return value.clone(),
        };
        Object::new(content, value.place()).resting_on(&value.inputs())
    }

    pub(super) fn assign(&mut self, target: &'p Expr, value: Object) -> Evaluated<()> {
        match target {
            Expr::Name(name) => self.bind(&name.id, value),
            Expr::Attribute(own) => {
                let owner = self.evaluate(&own.value)?;
                self.set_attribute(&owner, &self.attribute_name(&own.attr), Some(value))?;
            }
            Expr::Subscript(own) => {
                // It stands in no brackets, so it can be changed there but not renamed or removed.
                let value = value.entered(Span::default(), Place { span: Span::default(), ..self.place(own) });
                self.set_subscript(own, Some(value))?;
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                self.descend(|py| py.unpack(elts, &value, py.place(target)))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn unpack(&mut self, targets: &'p [Expr], value: &Object, place: Place) -> Evaluated<()> {
        let listing = self.listing_in_order(value, place)?;
        let star = targets.iter().position(Expr::is_starred_expr);
        let extra = (listing.items.len() + 1).checked_sub(targets.len());
        let fits = listing.open.is_none() && extra.is_some_and(|extra| star.is_some() || extra == 1);
        let mut items = listing.items.iter().cloned();
        for (index, target) in targets.iter().enumerate() {
            let (target, is_star) = target.as_starred_expr().map_or((target, false), |own| (&*own.value, true));
            let own = self.place(target);
            let part = match (fits, is_star) {
                (true, true) => self.list(items.by_ref().take(extra.unwrap_or(0)).collect(), own),
                (true, false) => items.next().unwrap_or_else(|| Object::none(own)),
                (false, false) if star.is_none() && !value.alternatives().is_empty() => {
                    self.item(value, &Object::int(index as i64, own), own)?
                }
                (false, _) => {
                    let any = self.one_of(listing.items.iter().cloned(), &self.cause_of(value, own), own);
                    self.given_name(any, target, target.range())
                }
            };
            self.assign(target, part)?;
        }
        Ok(())
    }

    pub(super) fn augmented_assignment(&mut self, statement: &'p ast::StmtAugAssign) -> Evaluated<()> {
        let (place, operator) = (self.place(statement), statement.op);
        let updated = |py: &mut Self, old: Object| {
            let operand = py.evaluate(&statement.value)?;
            if py.change_in_place(&old, operator, &operand, place)? {
                return Ok(None);
            }
            // No one expression holds the result, so it cannot be written anew.
            Ok(Some(py.binary(&old, operator, &operand, place)?.with_site(place.file, Site::derived(place.span))))
        };
        // The owner and the key are evaluated only once.
        match &*statement.target {
            Expr::Subscript(own) if !own.slice.is_slice_expr() => {
                let (owner, key) = (self.evaluate_to_change(&own.value)?, self.evaluate(&own.slice)?);
                let old = self.item(&owner, &key, self.place(own))?;
                updated(self, old)?.map_or(Ok(()), |new| self.set_item(&owner, &key, Some(new), self.place(own)))
            }
            Expr::Attribute(own) if !own.value.is_name_expr() => {
                let owner = self.evaluate(&own.value)?;
                let old = self.attribute(&owner, &self.attribute_name(&own.attr), self.place(own))?;
                updated(self, old)?
                    .map_or(Ok(()), |new| self.set_attribute(&owner, &self.attribute_name(&own.attr), Some(new)))
            }
            target => {
                let old = self.evaluate_to_change(target)?;
                updated(self, old)?.map_or(Ok(()), |new| self.assign(target, new))
            }
        }
    }

    /// False if `+=` or its like makes a new value instead.
    fn change_in_place(&mut self, old: &Object, operator: Operator, operand: &Object, place: Place) -> Evaluated<bool> {
        match (old.content(), operator) {
            (Content::List(list), Operator::Add) => self.extend(list, operand, place)?,
            (Content::Dict(table), Operator::BitOr) => self.update(table, operand, place)?,
            (Content::List(list) | Content::Set(list), _) => {
                let new = self.binary(old, operator, operand, place)?;
                let new = self.listing(&new, place)?;
                drop(self.change_list(list, |items, notes| {
                    (notes.open, notes.inputs) = (new.open, new.inputs);
                    std::mem::replace(items, new.items)
                })?);
            }
            (Content::Instance(_), _) => {
                return Ok(self.call_special(old, operator.in_place_dunder(), vec![operand.clone()], place)?.is_some());
            }
            _ if old.alternatives().iter().any(|one| one.notes().is_some()) => {
                let change = |py: &mut Self, one: &Object| {
                    py.change_in_place(one, operator, operand, place).map(|_| one.clone())
                };
                self.with_each_alternative(old, place, change)?;
                let is_changed =
                    |one: &Object| matches!(one.content(), Content::List(_) | Content::Set(_) | Content::Dict(_));
                return Ok(old.alternatives().iter().all(is_changed));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn delete(&mut self, target: &'p Expr) -> Evaluated<()> {
        match target {
            Expr::Name(name) => {
                let home = self.frame.scope.home_of(&name.id);
                let variables = home.contents.borrow().len();
                self.heap.write(&home, home.key(&name.id), None, SlotRole::Variable);
                self.spend_on_items(variables)
            }
            Expr::Attribute(own) => {
                let owner = self.evaluate(&own.value)?;
                self.set_attribute(&owner, &self.attribute_name(&own.attr), None)
            }
            Expr::Subscript(own) => self.set_subscript(own, None),
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                self.descend(|py| elts.iter().try_for_each(|target| py.delete(target))).map(drop)
            }
            _ => Ok(()),
        }
    }
}

fn is_view(expression: &Expr) -> bool {
    let method = expression.as_call_expr().and_then(|call| call.func.as_attribute_expr());
    method.is_some_and(|method| matches!(method.attr.as_str(), "keys" | "values" | "items"))
}
