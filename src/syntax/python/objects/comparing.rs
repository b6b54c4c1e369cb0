//! Identity, equality and order, where they are known.

use super::{Content, Object};
use std::cmp::Ordering;
use std::rc::Rc;

/// How many pairs of items one comparison looks at, which also bounds its depth.
const MOST_PAIRS: usize = 64;

impl Object {
    /// The address of what it refers to, unless it is a plain value.
    pub(in crate::syntax::python) fn address(&self) -> Option<*const ()> {
        Some(match self.content() {
            Content::List(list) | Content::Tuple(list) | Content::Set(list) => Rc::as_ptr(list).cast(),
            Content::Dict(table) => Rc::as_ptr(table).cast(),
            Content::Function(function) => Rc::as_ptr(function).cast(),
            Content::Method(method) => Rc::as_ptr(method).cast(),
            Content::Class(class) => Rc::as_ptr(class).cast(),
            Content::Instance(instance) => Rc::as_ptr(instance).cast(),
            Content::Super(parent) => Rc::as_ptr(parent).cast(),
            Content::Module(scope) => Rc::as_ptr(scope).cast(),
            Content::Member(member) => Rc::as_ptr(member).cast(),
            Content::Modelled(model) => Rc::as_ptr(model).cast(),
            Content::Unknown(unknown) => Rc::as_ptr(unknown).cast(),
            _ => return None,
        })
    }

    /// True if the two are surely one value.
    pub fn is(&self, other: &Self) -> bool {
        match (self.content(), other.content()) {
            (Content::None, Content::None) => true,
            (Content::Bool(a), Content::Bool(b)) => a == b,
            (Content::Int(a), Content::Int(b)) => a == b,
            (Content::Float(a), Content::Float(b)) => a.to_bits() == b.to_bits(),
            (Content::Str(a), Content::Str(b)) => a == b,
            (Content::Range(a), Content::Range(b)) => a == b,
            (Content::External(a), Content::External(b)) => a.name == b.name,
            _ => self.address().is_some() && self.address() == other.address(),
        }
    }

    /// What `is` gives.
    pub(in crate::syntax::python) fn is_identical(&self, other: &Self) -> Option<bool> {
        match (self.content(), other.content()) {
            _ if self.is(other) => Some(true),
            (Content::Unknown(unknown), _) if !other.is_unknown() => unknown.agreed(|one| one.is_identical(other)),
            _ => (!self.is_unknown() && !other.is_unknown()).then_some(false),
        }
    }

    /// What `==` gives.
    pub fn equals(&self, other: &Self) -> Option<bool> {
        self.equals_within(other, &mut { MOST_PAIRS })
    }

    fn equals_within(&self, other: &Self, pairs_left: &mut usize) -> Option<bool> {
        *pairs_left = pairs_left.checked_sub(1)?;
        if let Some((a, b)) = self.as_number().zip(other.as_number()) {
            return Some(a == b);
        }
        match (self.content(), other.content()) {
            _ if self.is(other) => Some(true),
            (Content::Unknown(unknown), Content::Str(_) | Content::None) => unknown.agreed(|one| one.equals(other)),
            _ if self.is_builtin_type() && other.is_builtin_type() => Some(false),
            (Content::Modelled(_) | Content::Method(_), _) if !other.is_none() => None,
            _ if self.unknown().is_some() || other.unknown().is_some() => None,
            (Content::List(a), Content::List(b)) | (Content::Tuple(a), Content::Tuple(b)) => {
                let (a, b) = (a.contents.borrow(), b.contents.borrow());
                if a.len() != b.len() {
                    return Some(false);
                }
                a.iter().zip(b.iter()).try_fold(true, |all, (a, b)| Some(all && a.equals_within(b, pairs_left)?))
            }
            (Content::Dict(_), Content::Dict(_)) | (Content::Set(_), Content::Set(_)) => {
                let (a, b) = (self.length()?, other.length()?);
                (a != b || a == 0).then_some(a == b)
            }
            // An instance may define equality for itself, and so may a member of an enum of strings.
            (Content::Instance(a), Content::Instance(b)) if a.class.is_enum() && b.class.is_enum() => Some(false),
            (Content::Instance(instance), _) if instance.class.is_enum() => {
                instance.mixed_in_value().map_or(Some(false), |value| value.equals_within(other, pairs_left))
            }
            (_, Content::Instance(instance)) if instance.class.is_enum() => other.equals_within(self, pairs_left),
            (Content::Instance(_), _) | (_, Content::Instance(_)) => {
                (self.is_none() || other.is_none()).then_some(false)
            }
            _ => Some(false),
        }
    }

    /// The order of two numbers, two strings, or two tuples of those.
    pub(in crate::syntax::python) fn order(&self, other: &Self) -> Option<Ordering> {
        let plain = |a: &Self, b: &Self| match (a.as_str(), b.as_str()) {
            (Some(a), Some(b)) => Some(a.cmp(b)),
            _ => a.as_number()?.partial_cmp(&b.as_number()?),
        };
        let (Content::Tuple(a), Content::Tuple(b)) = (self.content(), other.content()) else {
            return plain(self, other);
        };
        let lengths = self.length()?.cmp(&other.length()?);
        let (a, b) = (a.contents.borrow(), b.contents.borrow());
        let mut orders = a.iter().zip(b.iter()).map(|(a, b)| plain(a, b));
        orders.find(|order| *order != Some(Ordering::Equal)).unwrap_or(Some(lengths))
    }
}
