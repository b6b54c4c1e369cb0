//! The parameters that typer and fire make of a function's signature.

use super::{Action, Conversion, Count, Parameter, conversion_like, conversion_named, strings};
use crate::syntax::python::interpreter::{Call, Evaluated, Frame, Interpreter};
use crate::syntax::python::objects::{Content, Object};
use ruff_python_ast::{Expr, ParameterWithDefault};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Typer,
    Fire,
}

/// A call of `typer.Option` or `typer.Argument`.
pub struct TyperParameter(pub Call);

/// An annotation, with `Annotated`, `Optional` and `list` taken off.
#[derive(Default)]
struct Annotation<'p> {
    name: &'p str,
    is_list: bool,
    metadata: Option<&'p Expr>,
}

impl<'p> Annotation<'p> {
    fn of(mut written: &'p Expr) -> Self {
        let last_name = |written: &'p Expr| match written {
            Expr::Attribute(own) => own.attr.as_str(),
            _ => written.as_name_expr().map_or("", |own| own.id.as_str()),
        };
        let mut annotation = Self::default();
        loop {
            written = match written {
                Expr::BinOp(union) => &union.left,
                Expr::Subscript(generic) => {
                    annotation.is_list |= last_name(&generic.value).eq_ignore_ascii_case("list");
                    &generic.slice
                }
                Expr::Tuple(parts) if let Some(first) = parts.elts.first() => {
                    annotation.metadata =
                        annotation.metadata.or(parts.elts.get(1).filter(|second| second.is_call_expr()));
                    first
                }
                _ => return Self { name: last_name(written), ..annotation },
            };
        }
    }
}

impl<'p> Interpreter<'p> {
    pub(super) fn signature_parameters(&mut self, function: &Object, style: Style) -> Evaluated<Vec<Parameter>> {
        let Content::Function(function) = function.content() else { return Ok(Vec::new()) };
        let Some((module, written)) = self.code_of(function).and_then(|code| Some((code.module, code.parameters?)))
        else {
            return Ok(Vec::new());
        };
        let declare = |py: &mut Self| {
            let mut parameters = Vec::new();
            for (written, default) in written.iter_non_variadic_params().zip(&function.defaults) {
                py.spend(4)?;
                // Its own constant, which the default is too, would hide that it is an argument.
                let default = default.as_ref().map(|own| {
                    if own.site().computed { own.clone() } else { Object::new(own.content().clone(), own.place()) }
                });
                let target = written.name().as_str().into();
                let own = Parameter {
                    target,
                    is_required: default.is_none(),
                    default,
                    place: py.place(written),
                    ..Default::default()
                };
                match style {
                    Style::Typer => parameters.extend(py.typer_parameter(own, written)?),
                    Style::Fire => parameters.extend(fire_parameters(own)),
                }
            }
            Ok(parameters)
        };
        self.in_frame(Frame::new(module, function.scope.clone()), declare).0
    }

    fn typer_parameter(
        &mut self,
        mut own: Parameter,
        written: &'p ParameterWithDefault,
    ) -> Evaluated<Option<Parameter>> {
        let annotation = written.annotation().map(Annotation::of).unwrap_or_default();
        if annotation.name == "Context" {
            return Ok(None);
        }
        let annotated = annotation.metadata.map(|metadata| self.evaluate(metadata)).transpose()?;
        let in_default = own.default.as_ref().and_then(Object::modelled::<TyperParameter>);
        if let Some(declaration) = &in_default {
            // An ellipsis, which is unknown here, says that it is required.
            let default = declaration.0.argument(0, "default").filter(|default| !default.is_unknown());
            own.default =
                default.filter(|default| !default.as_str().is_some_and(|word| word.starts_with("--"))).cloned();
            own.is_required = own.default.is_none();
        }
        let declaration = in_default.or_else(|| annotated?.modelled());
        let is_option = declaration.as_ref().map_or(!own.is_required, |own| own.0.name() == Some("typer.Option"));
        if let Some(TyperParameter(call)) = declaration.as_deref() {
            own.add_flags(strings(&call.positional));
            own.variable = call.keyword("envvar").and_then(Object::as_str).map(str::to_owned);
        }
        own.conversion = conversion_named(annotation.name).unwrap_or_else(|| conversion_like(own.default.as_ref()));
        let is_switch = is_option && matches!(own.conversion, Conversion::Truth);
        if is_option && own.flags.is_empty() {
            let word = own.target.replace('_', "-");
            own.flags.push(format!("--{word}"));
            own.negations.extend(is_switch.then(|| format!("--no-{word}")));
        }
        match (annotation.is_list, is_option) {
            _ if is_switch => own.action = Action::Switch(Object::bool(true, own.place)),
            (true, true) => own.action = Action::Append,
            (true, false) => own.count = Count::Any,
            (false, _) => {}
        }
        Ok(Some(own))
    }
}

/// Fire takes each parameter by its flag or by its position.
fn fire_parameters(own: Parameter) -> [Parameter; 2] {
    let by_position = Parameter { conversion: Conversion::Guess, ..own };
    let flags = vec![format!("--{}", by_position.target), format!("--{}", by_position.target.replace('_', "-"))];
    let negations = vec![format!("--no{}", by_position.target)];
    let count = Count::Optional(Some(Object::bool(true, by_position.place)));
    [Parameter { flags, negations, count, ..by_position.clone() }, by_position]
}
