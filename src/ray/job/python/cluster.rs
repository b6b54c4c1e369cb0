//! What a program can learn of the cluster that it runs on.

use super::Ray;
use super::arguments::dict_of;
use crate::ray::job::plan::DRIVER;
use crate::ray::job::replay::head_entry;
use crate::ray::model::bundle::Bundle;
use crate::ray::model::nodes::{Known, NodeGroup};
use crate::ray::model::quantity::{Amount, quantity};
use crate::syntax::python::{Call, Content, Evaluated, Interpreter, Object, Place};
use std::collections::BTreeSet;

/// What the id that a program is given for a node starts with. Its number follows.
const NODE_ID: &str = "node-";
/// A larger cluster is not listed node by node.
const MOST_LISTED: usize = 2048;

struct RuntimeContext;

pub fn node_number(id: &str) -> Option<usize> {
    id.strip_prefix(NODE_ID)?.parse().ok()
}

impl Ray<'_> {
    pub fn cluster_function(&self, py: &mut Interpreter, name: &str, call: &Call) -> Option<Evaluated> {
        let place = call.place;
        let answer = match name {
            "init" | "connect" => {
                self.plan().connects = true;
                None
            }
            "shutdown" => {
                let mut plan = self.plan();
                plan.doubt_prefixes();
                let ending = plan.held_since(DRIVER);
                plan.kill_all(ending);
                None
            }
            "is_initialized" | "is_connected" | "disconnect" => None,
            "get_runtime_context" => Some(Object::model(RuntimeContext, place)),
            "cluster_resources" => self.resources(py, false, place),
            // What is free later on depends on how far the job has come.
            "available_resources" if self.plan().holders.is_empty() => self.resources(py, true, place),
            "nodes" => self.nodes(py, place),
            _ => return None,
        };
        Some(Ok(answer.unwrap_or_else(|| py.unknown(place))))
    }

    pub fn cluster_method(&self, py: &mut Interpreter, call: &Call) -> Option<Evaluated> {
        let (_, method) = call.method().filter(|(receiver, _)| receiver.modelled::<RuntimeContext>().is_some())?;
        let is_driver = self.plan().current() == DRIVER;
        let driver_node =
            self.assumptions.nodes.filter(|_| is_driver && method == "get_node_id").and_then(|nodes| {
                Some(nodes.iter().take(head_entry(nodes)?).map(|node| node.min_count).sum::<usize>())
            });
        Some(Ok(driver_node.map_or_else(
            || py.unknown(call.place),
            |number| Object::string(&format!("{NODE_ID}{number}"), call.place),
        )))
    }

    /// Whether it is known that no node has a GPU.
    pub fn has_no_gpus(&self) -> bool {
        self.assumptions.nodes.is_some_and(|nodes| nodes.iter().all(|node| node.total("GPU") == Some(0)))
    }

    /// The sum of a resource over the nodes that run at the start, if they tell.
    pub fn running_total(&self, name: &str, only_free: bool) -> Option<f64> {
        let of_entry = |node: &NodeGroup| {
            let used = if only_free { node.used.amount(name) } else { 0 };
            Some((node.total(name)? - used).max(0).saturating_mul(node.min_count as Amount))
        };
        let mut running = self.assumptions.nodes?.iter().filter(|node| node.min_count > 0);
        running.try_fold(0, |sum: Amount, node| Some(sum.saturating_add(of_entry(node)?))).map(quantity)
    }

    fn resources(&self, py: &mut Interpreter, only_free: bool, place: Place) -> Option<Object> {
        let nodes = || self.assumptions.nodes.into_iter().flatten().filter(|node| node.min_count > 0);
        nodes().next()?;
        let declared = nodes().flat_map(|node| node.resources.iter()).map(|(name, _)| name);
        let names: BTreeSet<&str> = declared.chain(["CPU", "GPU", "memory", "object_store_memory"]).collect();
        let mut entries = vec![];
        for name in names {
            let value = match self.running_total(name, only_free) {
                Some(0.0) => continue,
                Some(sum) => Object::new(Content::Float(sum), place),
                None => py.unknown(place),
            };
            entries.push((Object::string(name, place), value));
        }
        Some(py.dict(entries, place))
    }

    fn nodes(&self, py: &mut Interpreter, place: Place) -> Option<Object> {
        let nodes = self.assumptions.nodes?;
        let tells_enough =
            |node: &NodeGroup| node.known != Known::Totals && node.total("CPU").and(node.total("GPU")).is_some();
        if !nodes.iter().all(tells_enough) || nodes.iter().map(|node| node.min_count).sum::<usize>() > MOST_LISTED {
            return None;
        }
        let running = nodes.iter().flat_map(|node| std::iter::repeat_n(node, node.min_count));
        let describe = |(number, node): (usize, &NodeGroup)| {
            let resources: Bundle = node.resources.iter().filter(|&(_, quantity)| quantity > 0.0).collect();
            let address =
                node.address().and_then(|address| Some(Object::string(address.strip_prefix("node:")?, place)));
            let fields = [
                ("NodeID", Object::string(&format!("{NODE_ID}{number}"), place)),
                ("Alive", Object::bool(true, place)),
                ("alive", Object::bool(true, place)),
                ("Resources", dict_of(py, &resources, place)),
                ("NodeManagerAddress", address.unwrap_or_else(|| py.unknown(place))),
                ("NodeManagerHostname", py.unknown(place)),
                ("NodeName", py.unknown(place)),
                ("Labels", py.unknown(place)),
            ];
            py.dict(fields.map(|(key, value)| (Object::string(key, place), value)).into(), place)
        };
        let listed = running.enumerate().map(describe).collect();
        Some(py.list(listed, place))
    }
}
