//! An instance whose methods several processes call, in an order that no text settles.

use super::attributes::{is_private, private_name};
use super::{Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, Object};
use crate::syntax::python::source::Place;
use indexmap::IndexMap;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ExprAttribute, ExprContext};

/// The methods that change a list, a set, a dict or a deque.
#[rustfmt::skip]
const CHANGING_METHODS: &[&str] = &[
    "add", "append", "appendleft", "clear", "discard", "extend", "extendleft", "insert", "pop", "popitem", "popleft",
    "remove", "reverse", "rotate", "setdefault", "sort", "update",
];
/// Data that is nested deeper is not looked into.
const MOST_LEVELS_OF_DATA: usize = 4;

/// The attributes that an instance's methods may change once it is made, each with a place where one does.
pub struct Changeable(IndexMap<String, Place>);

/// Finds each `name.attribute` that is assigned, or whose contents are changed.
#[derive(Default)]
struct Changes<'p>(Vec<&'p ExprAttribute>);

impl<'p> Visitor<'p> for Changes<'p> {
    fn visit_expr(&mut self, expression: &'p Expr) {
        let changed = match expression {
            Expr::Attribute(own) if own.ctx != ExprContext::Load => Some(expression),
            Expr::Subscript(own) if own.ctx != ExprContext::Load => Some(expression),
            Expr::Call(call) => {
                let method = call.func.as_attribute_expr();
                method.filter(|method| CHANGING_METHODS.contains(&method.attr.as_str())).map(|method| &*method.value)
            }
            _ => None,
        };
        self.0.extend(changed.and_then(first_attribute));
        visitor::walk_expr(self, expression);
    }
}

/// The `self.a` of `self.a[0].b`.
fn first_attribute(expression: &Expr) -> Option<&ExprAttribute> {
    match expression {
        Expr::Attribute(own) if own.value.is_name_expr() => Some(own),
        Expr::Attribute(own) => first_attribute(&own.value),
        Expr::Subscript(own) => first_attribute(&own.value),
        _ => None,
    }
}

impl Interpreter<'_> {
    pub fn changeable_in(&self, object: &Object) -> Changeable {
        let mut attributes = IndexMap::new();
        let Content::Instance(instance) = object.content() else { return Changeable(attributes) };
        for class in instance.class.lineage() {
            for (_, member) in class.attributes.entries() {
                let Content::Function(method) = member.content() else { continue };
                let Some(code) = self.code_of(method).filter(|_| &*method.name != "__init__") else { continue };
                let mut changes = Changes::default();
                code.visit(&mut changes);
                for change in changes.0 {
                    let name = change.attr.as_str();
                    let name = if is_private(name) { private_name(&class.name, name) } else { name.to_owned() };
                    attributes.entry(name).or_insert(code.module.place(change));
                }
            }
        }
        Changeable(attributes)
    }

    /// Notes that anything may have been done to those attributes. Only plain data is replaced, since anything else may
    /// keep a library's object alive.
    pub fn forget_changeable(&mut self, object: &Object, Changeable(attributes): &Changeable) -> Evaluated<()> {
        let Content::Instance(instance) = object.content() else { return Ok(()) };
        self.spend_on_items(attributes.len())?;
        for (name, &place) in attributes {
            let Some(value) = instance.attributes.get(name).or_else(|| instance.class.find(name)) else { continue };
            let anything = self.not_followed(place);
            if self.is_plain(&value, MOST_LEVELS_OF_DATA)? {
                self.store_attribute(object, name, Some(anything))?;
            } else if value.unknown().is_none() {
                self.forget(&value, &anything, 0)?;
            }
        }
        Ok(())
    }

    fn is_plain(&mut self, value: &Object, levels: usize) -> Evaluated<bool> {
        let parts = match value.content() {
            Content::None | Content::Bool(_) | Content::Int(_) | Content::Float(_) | Content::Str(_) => {
                return Ok(true);
            }
            _ if levels == 0 => return Ok(false),
            Content::Unknown(_) => value.alternatives().to_vec(),
            Content::List(_) | Content::Tuple(_) | Content::Set(_) => value.items().unwrap_or_default(),
            Content::Dict(_) => value.entries().into_iter().flatten().flat_map(<[Object; 2]>::from).collect(),
            _ => return Ok(false),
        };
        self.spend_on_items(parts.len())?;
        for part in &parts {
            if !self.is_plain(part, levels - 1)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
