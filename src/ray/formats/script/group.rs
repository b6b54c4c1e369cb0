use crate::ray::formats::editing::Form;
use crate::ray::formats::request::{Made, without_zeros};
use crate::syntax::tree::{Data, Entries, Item, Shape};
use crate::syntax::{Reading, Site, Span};

/// The parameters of `placement_group`, in order.
pub const PARAMETERS: &str =
    "bundles strategy name lifetime _soft_target_node_id bundle_label_selector topology_strategy";
/// The fields of the record that they fill.
pub const FIELDS: &str = "bundles strategy name lifetime softTargetNodeId bundleLabelSelector topologyStrategy";

/// The word of `to` that is in the place of `word` in `from`.
pub fn translate(word: &str, from: &str, to: &'static str) -> Option<&'static str> {
    to.split(' ').nth(from.split(' ').position(|other| other == word)?)
}

pub fn make(call: &Item, is_factory: bool, reading: &mut Reading) -> Made {
    let function = if is_factory { "PlacementGroupFactory" } else { "placement_group" };
    let mut fields = Entries::default();
    for argument in super::by_parameter(call, function, PARAMETERS, reading).children() {
        let field = translate(argument.key(), PARAMETERS, FIELDS).unwrap_or_default();
        match argument.children() {
            // Tune drops an empty first bundle, which says that the trial's own actor needs nothing.
            [head, rest @ ..]
                if is_factory && field == "bundles" && head.is_map() && without_zeros(head).0.is_empty() =>
            {
                let site = Site { entry: Span::default(), ..argument.site() };
                fields.put(field, &Data::container(Shape::List, rest.to_vec()).at(site));
            }
            _ => fields.put(field, argument),
        }
    }
    Made::of(fields, call, Form::Group)
}
