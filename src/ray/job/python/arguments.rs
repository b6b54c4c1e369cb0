//! Reads the arguments of Ray's calls, with the readers and rules that check each call by itself.

use super::Ray;
use crate::check::{Checker, Context, Mode};
use crate::ray::job::plan::Demand;
use crate::ray::model::bundle::Bundle;
use crate::ray::model::call::Target;
use crate::ray::model::context::Api;
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use crate::ray::read::calls::{self, Callee};
use crate::ray::read::record_of;
use crate::ray::rules::Reader;
use crate::ray::rules::call_fit::check_replica_actor;
use crate::report::{Effect, Problem, Within};
use crate::syntax::python::{Call, Content, Evaluated, Inputs, Interpreter, Object, Place, Unknown};
use crate::syntax::tree::Item;
use crate::tape::{Node, Reading, Role};
use std::cell::RefCell;
use std::rc::Rc;

/// How deep the settings that bear on resources are nested.
const DEEPEST: usize = 6;

/// An object of Ray's or vLLM's that only keeps its arguments, such as a `ScalingConfig`.
pub struct Settings {
    /// The name of its class.
    pub class: Rc<str>,
    pub call: RefCell<Call>,
}

impl Settings {
    pub fn object(class: &str, call: &Call) -> Object {
        Object::model(Self { class: class.into(), call: RefCell::new(call.clone()) }, call.place)
    }

    /// The settings that an object is, if they are of this class.
    pub fn of(object: &Object, class: &str) -> Option<Call> {
        object
            .modelled::<Self>()
            .filter(|settings| &*settings.class == class)
            .map(|settings| settings.call.borrow().clone())
    }

    pub fn get(&self, keyword: &str) -> Option<Object> {
        self.call.borrow().keyword(keyword).cloned()
    }

    pub fn set(&self, keyword: &str, value: Object) {
        let keywords = &mut self.call.borrow_mut().keywords;
        keywords.retain(|(other, _)| &**other != keyword);
        keywords.push((keyword.into(), value));
    }
}

/// An argument that is given, and is not `None`.
pub fn given<'c>(call: &'c Call, position: usize, keyword: &str) -> Option<&'c Object> {
    call.argument(position, keyword).filter(|argument| !argument.is_none())
}

/// As `given`, for one that can only be given by keyword.
pub fn option<'c>(call: &'c Call, keyword: &str) -> Option<&'c Object> {
    call.keyword(keyword).filter(|argument| !argument.is_none())
}

/// The last value that a decorator or an `.options` gives to a keyword.
pub fn last_option<'c>(layers: &'c [Call], keyword: &str) -> Option<&'c Object> {
    layers.iter().rev().find_map(|layer| layer.keyword(keyword)).filter(|value| !value.is_none())
}

/// An entry of a dict or of settings.
pub fn entry(object: &Object, key: &str) -> Option<Object> {
    object
        .modelled::<Settings>()
        .map_or_else(|| object.get(key), |settings| settings.get(key))
        .filter(|value| !value.is_none())
}

pub fn as_count(object: &Object) -> Option<usize> {
    object.as_int()?.try_into().ok()
}

/// What reading a request found besides its record.
#[derive(Clone, Default)]
pub struct Basis {
    pub inputs: Inputs,
    /// The first value that bears on the request and is not known. The record then has the least that it can be.
    pub unknown: Option<Rc<Unknown>>,
}

#[derive(Clone)]
pub struct GroupRequest {
    pub group: Group,
    pub copies: usize,
    /// What the actor that goes in bundle 0 holds.
    pub actor: Option<Bundle>,
    /// Its one bundle only stands for an actor.
    pub is_one_actor: bool,
}

/// How a keyword bears on what is asked for.
enum Bearing {
    None,
    /// With the least that it can be, if that is not its default.
    Value(Option<i64>),
    /// Some of its own keywords do.
    Settings,
    /// All that it holds does.
    Resources,
}

fn bearing(keyword: &str) -> Bearing {
    match keyword {
        "num_cpus" | "num_gpus" | "memory" | "min_replicas" => Bearing::Value(Some(0)),
        "num_workers"
        | "num_replicas"
        | "tensor_parallel_size"
        | "pipeline_parallel_size"
        | "data_parallel_size"
        | "use_gpu"
        | "use_tpu"
        | "accelerator_type"
        | "strategy"
        | "placement_strategy"
        | "placement_group_strategy"
        | "initial_replicas"
        | "max_replicas_per_node"
        | "gang_size"
        | "lifetime" => Bearing::Value(None),
        "ray_actor_options"
        | "autoscaling_config"
        | "gang_scheduling_config"
        | "engine_kwargs"
        | "deployment_config"
        | "placement_group_config" => Bearing::Settings,
        "resources"
        | "bundles"
        | "resources_per_worker"
        | "placement_group_bundles"
        | "bundle_per_worker"
        | "label_selector"
        | "bundle_label_selector"
        | "placement_group_bundle_label_selector"
        | "topology_strategy" => Bearing::Resources,
        _ => Bearing::None,
    }
}

impl Basis {
    /// A call's arguments, with the least that each unknown one can be.
    fn least_call(&mut self, py: &mut Interpreter, call: &Call) -> Item {
        self.unknown = self.unknown.take().or_else(|| call.spread.as_ref()?.unknown());
        let least = |(position, argument)| {
            self.least(py, if position == 0 { Bearing::Resources } else { Bearing::Value(None) }, argument, 0)
        };
        let positional = call.positional.iter().enumerate().map_while(least).collect();
        // The job follows the group itself, and the name that an actor is looked up by.
        let is_read_here = |keyword: &str| {
            !matches!(
                keyword,
                "placement_group"
                    | "placement_group_bundle_index"
                    | "placement_group_capture_child_tasks"
                    | "get_if_exists"
            )
        };
        let keywords = call.keywords.iter().filter(|(keyword, value)| {
            is_read_here(keyword) && (&**keyword != "scheduling_strategy" || value.as_str().is_some())
        });
        let keywords = keywords
            .filter_map(|(keyword, value)| Some((keyword.clone(), self.least(py, bearing(keyword), value, 0)?)))
            .collect();
        Call { positional, keywords, spread: None, ..call.clone() }.to_item()
    }

    /// `None` if it is best left out.
    fn least(&mut self, py: &mut Interpreter, how: Bearing, object: &Object, depth: usize) -> Option<Object> {
        let place = object.place();
        if matches!(how, Bearing::None) || depth > DEEPEST {
            return (!object.is_unknown()).then(|| object.clone());
        }
        self.inputs = self.inputs.union(&object.inputs());
        self.unknown = self.unknown.take().or_else(|| object.unknown());
        if object.is_unknown() {
            return if let Bearing::Value(Some(least)) = how { Some(Object::int(least, place)) } else { None };
        }
        let inner = |key: &str| if matches!(how, Bearing::Resources) { Bearing::Resources } else { bearing(key) };
        let entries = match object.modelled::<Settings>() {
            Some(settings) => {
                let call = settings.call.borrow();
                self.unknown = self.unknown.take().or_else(|| call.spread.as_ref()?.unknown());
                Some(call.keywords.iter().map(|(key, value)| (Object::string(key, place), value.clone())).collect())
            }
            None => object.entries(),
        };
        if let Some(entries) = entries {
            let mut kept = vec![];
            for (key, value) in entries {
                self.unknown = self.unknown.take().or_else(|| key.unknown());
                let value = self.least(py, inner(key.as_str().unwrap_or_default()), &value, depth + 1);
                kept.extend(value.filter(|_| !key.is_unknown()).map(|value| (key, value)));
            }
            return Some(py.dict(kept, place));
        }
        let (Content::List(_), Some(mut items)) = (object.content(), object.items()) else {
            return Some(object.clone());
        };
        if object.unknown().is_some() {
            items.truncate(1);
        }
        let items = items.iter().filter_map(|item| self.least(py, Bearing::Resources, item, depth + 1)).collect();
        Some(py.list(items, place))
    }
}

impl Ray<'_> {
    /// The value of a count, or its least after noting that it is not known.
    pub fn count(&self, object: Option<&Object>, basis: &mut Basis) -> Option<usize> {
        let object = object?;
        basis.inputs = basis.inputs.union(&object.inputs());
        basis.unknown = basis.unknown.take().or_else(|| object.unknown());
        as_count(object)
    }

    /// Notes that a request which is now made rests on something unknown.
    pub fn note_basis(&self, basis: &Basis) {
        if let Some(unknown) = &basis.unknown {
            self.leave_unknown(unknown);
        }
    }

    /// What a task or an actor asks for, given its decorator and each `.options`.
    pub fn read_demand(
        &self,
        py: &mut Interpreter,
        callee: Callee,
        layers: &[Call],
        target: Target,
        basis: &mut Basis,
    ) -> Evaluated<Demand> {
        let read = |node: Node, cx: &mut Checker| {
            let call = Reader::new(Api::Python, None).call(node, cx)?;
            let holds_no_cpu = target == Target::Actor
                && call.options.resources.iter().all(|(name, _)| matches!(name, "memory" | "object_store_memory"));
            let resources = if holds_no_cpu { call.options.resources.clone() } else { call.demand(Api::Python) };
            let spread = call.options.scheduling_strategy.as_deref() == Some("SPREAD");
            Some(Demand { resources, starts_on_a_cpu: holds_no_cpu, selector: call.options.label_selector, spread })
        };
        Ok(self.read(py, callee, layers, Some(target == Target::Actor), basis, read)?.unwrap_or_default())
    }

    /// `None` if it asks for nothing, or too little of it is known.
    pub fn read_group(
        &self,
        py: &mut Interpreter,
        callee: Callee,
        layers: &[Call],
        basis: &mut Basis,
    ) -> Evaluated<Option<GroupRequest>> {
        self.read(py, callee, layers, None, basis, |node, cx| {
            let group = Reader::new(Api::Python, None).group(node, cx).into_whole()?;
            let copies = cx.context("copies").and_then(Node::as_number).map_or(1, |copies| copies as usize);
            let actor = cx
                .context("actor")
                .filter(|actor| actor.children().next().is_some())
                .and_then(|actor| Reader::lenient().bundle(actor, cx));
            let first = node.get("bundles")?.children().next()?;
            if let (Some(actor), Some(bundle)) = (&actor, group.bundles.first()) {
                check_replica_actor(actor, bundle, node, None, cx);
            }
            let is_one_actor =
                callee == Callee::Deployment && group.bundles.len() == 1 && first.site().role == Some(Role::OneActor);
            Some(GroupRequest { group, copies, actor, is_one_actor })
        })
    }

    /// Raises what Ray would, unless the error may only come of a value that stands in for an unknown one.
    fn read<T>(
        &self,
        py: &mut Interpreter,
        callee: Callee,
        layers: &[Call],
        is_actor: Option<bool>,
        basis: &mut Basis,
        read: impl FnOnce(Node, &mut Checker) -> Option<T>,
    ) -> Evaluated<Option<T>> {
        let mut inherited: Vec<Item> = layers.iter().map(|layer| basis.least_call(py, layer)).collect();
        let (Some(arguments), Some(Call { place, .. })) = (inherited.pop(), layers.last()) else { return Ok(None) };
        let text = self.given.text_of(&self.location(*place));
        let call = calls::Call { callee, arguments, inherited, is_actor };
        let (tape, problems) = Reading::run(text.again(Within::default()), 0, |reading| record_of(&call, reading));
        let (context, record) = (Context::default(), tape.as_ref().map(|tape| tape.root()));
        let mut cx = Checker::new(Mode::Strict, &context, record.and_then(Node::implied));
        cx.append(problems);
        let value = record.and_then(|record| read(record, &mut cx));
        self.take_problems(&cx.finish().problems, *place, basis)?;
        Ok(value)
    }

    fn take_problems(&self, problems: &[Problem], place: Place, basis: &Basis) -> Evaluated<()> {
        for problem in problems.iter().filter(|_| basis.unknown.is_none()) {
            match problem.effect {
                Effect::Rejects | Effect::Crashes => return self.refuse(place, &*problem.message, &*problem.help),
                // The replay counts the replicas on a node, which the check of one deployment does not.
                Effect::Unknown if !problem.message.contains("max_replicas_per_node") => {
                    self.leave_unmodelled(&problem.message, place)
                }
                _ => {}
            }
        }
        Ok(())
    }
}

pub fn dict_of(py: &mut Interpreter, bundle: &Bundle, place: Place) -> Object {
    let entries = bundle
        .iter()
        .map(|(name, quantity)| (Object::string(name, place), Object::new(Content::Float(quantity), place)));
    py.dict(entries.collect(), place)
}
