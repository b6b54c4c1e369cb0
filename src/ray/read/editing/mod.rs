//! Turns an edit of the record into an edit of the call or config that it was made from.

mod calls;

use super::arguments::Arguments;
use super::draft::Form;
use super::nodes::scaling::Scaling;
use super::paste::Syntax;
use crate::ray::model::keywords;
use crate::ray::model::strategy::Strategy;
use crate::report::Value;
use crate::syntax::json;
use crate::syntax::python::{Python, literal};
use crate::syntax::yaml::Yaml;
use crate::tape::{Dialect, Splice, Step};

pub struct Editing {
    pub syntax: Syntax,
    pub form: Form,
    /// For each of the nodes of a manifest, how it gets more.
    pub scalings: Vec<Scaling>,
}

impl Dialect for Editing {
    fn splices(&self, step: Step) -> Option<Vec<Splice>> {
        let node = Some(step.node()).filter(|_| self.form != Form::Quoted)?;
        let Some(parent) = node.parent() else { return self.of_record(step) };
        let is_field = parent.parent().is_none();
        match (self.form, node.key(), step) {
            (_, "count", Step::Set(_, &Value::Number(count)))
                if !self.scalings.is_empty() && parent.get("known").is_some() =>
            {
                self.scalings.get(parent.position()?)?.splices(count as u64, node.body())
            }
            (Form::Options, "resources", _) if is_field => calls::of_resources(step),
            (Form::Options, "group" | "bundleIndex", Step::Remove(_)) if is_field => calls::remove_argument(node),
            (Form::Options, "group", _) if is_field => calls::of_group(step),
            (Form::Options, _, Step::Rename(..) | Step::Remove(_)) if parent.key() == "resources" => {
                calls::of_resource(step)
            }
            (Form::Options | Form::Group | Form::Train | Form::Serve, _, Step::Rename(..)) if is_field => None,
            (Form::Demand, "strategy", Step::Set(_, Value::String(name))) if is_field => {
                let is_strategy = Strategy::ALL.iter().any(|strategy| strategy.as_str() == name);
                is_strategy.then(|| vec![Splice::new(node.site().value, name)])
            }
            (Form::Demand, "strategy", _) if is_field => None,
            (Form::Train, "bundles", Step::Set(_, Value::List(bundles))) => calls::workers(node, bundles),
            _ => self.in_syntax(step),
        }
    }
}

impl Editing {
    fn in_syntax(&self, step: Step) -> Option<Vec<Splice>> {
        match self.syntax {
            Syntax::Python => Python(literal).splices(step),
            Syntax::Json => Python(json::inline).splices(step),
            Syntax::Yaml => Yaml.splices(step),
        }
    }

    /// A step that adds a field to the record, or replaces all of it.
    fn of_record(&self, step: Step) -> Option<Vec<Splice>> {
        let root = step.node();
        let written = root.site().value.of(root.body());
        let as_call = |arguments: Arguments| {
            Some(vec![Splice::new(root.site().value, format!("placement_group({})", arguments.joined(", ")))])
        };
        match (self.form, step) {
            (Form::Bundles, Step::Add(_, field, value)) if self.syntax != Syntax::Yaml && written.starts_with('[') => {
                let mut arguments = Arguments::default();
                arguments.add(written.to_owned());
                arguments.field(field, value)?;
                as_call(arguments)
            }
            (Form::Bundles, Step::Set(_, group)) => as_call(Arguments::of_group(group)?),
            (Form::Group, _) => calls::of_group(step),
            (Form::Options, Step::Add(_, field, value)) => calls::add_option(root, field, value),
            (Form::Train, Step::Add(_, "strategy", value)) => {
                self.in_syntax(Step::Add(root, "placement_strategy", value))
            }
            (Form::Serve, Step::Add(_, field, value)) => {
                self.in_syntax(Step::Add(root, keywords::DEPLOYMENT.keyword_of(field)?, value))
            }
            _ => self.in_syntax(step).filter(|_| !root.site().entry.is_empty()),
        }
    }
}
