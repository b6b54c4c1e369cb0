use crate::ray::read::draft::{Draft, without_zeros};
use crate::syntax::tree::{Data, Entries, Item};
use crate::syntax::words::translate;
use crate::tape::{Site, Span};

/// The parameters of `placement_group`, in order.
pub const PARAMETERS: &str =
    "bundles strategy name lifetime _soft_target_node_id bundle_label_selector topology_strategy";
/// The fields of the record that they fill.
pub const FIELDS: &str = "bundles strategy name lifetime softTargetNodeId bundleLabelSelector topologyStrategy";

/// The fields of the group that a call makes.
pub fn fields(call: &Item, is_factory: bool, draft: &mut Draft) -> Entries {
    let mut fields = Entries::default();
    for argument in super::by_parameter(call, PARAMETERS, draft).children() {
        let field = translate(argument.key(), PARAMETERS, FIELDS).unwrap_or_default();
        match argument.children() {
            // Tune drops an empty first bundle, which says that the trial's own actor needs nothing.
            [head, rest @ ..]
                if is_factory && field == "bundles" && head.is_map() && without_zeros(head.children()).0.is_empty() =>
            {
                fields.put(field, &Data::repeated(rest, 1.0).at(Site { entry: Span::default(), ..argument.site() }));
            }
            _ => fields.put(field, argument),
        }
    }
    fields
}
