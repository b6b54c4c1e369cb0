//! `placement_group`, and Tune's `PlacementGroupFactory`.

use super::by_parameter;
use crate::ray::model::keywords;
use crate::ray::read::draft::{Draft, without_zeros};
use crate::syntax::tree::{Data, Entries, Item, Shape};
use crate::tape::{Site, Span};

/// The fields of the group that a call makes.
pub fn fields(call: &Item, is_factory: bool, draft: &mut Draft) -> Entries {
    let (parameters, mut fields) = (Vec::from_iter(keywords::GROUP.keywords()), Entries::default());
    for argument in by_parameter(call, &parameters, draft).children() {
        let field = keywords::GROUP.name_of(argument.key()).unwrap_or_default();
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
    fields
}
