//! The actor of a replica.

use super::schema::{ACTOR_OPTIONS, Written, not_here};
use crate::ray::model::keywords;
use crate::ray::read::draft::{Draft, entries_of};
use crate::ray::read::keys::{REFUSED_BY_CALL, Stray};
use crate::ray::read::rules::SERVE;
use crate::report::Effect;
use crate::syntax::tree::{Entries, Item};
use crate::tape::Span;

/// What the actor holds, but for its type of accelerator.
pub fn resources(deployment: &Item, place: Written, draft: &mut Draft) -> Entries {
    let (given, mut resources) = (draft.known(deployment.get("ray_actor_options")), Entries::default());
    if !given.is_some_and(|options| options.has_any(&["num_cpus"])) {
        resources.put_number("CPU", 1.0, given.unwrap_or(deployment).span());
    }
    let Some(options) = given else { return resources };
    draft.check_keys(options, ACTOR_OPTIONS, if place == Written::InConfig { Stray::Dropped } else { REFUSED_BY_CALL });
    for option in entries_of(options).filter(|option| ACTOR_OPTIONS.contains(&option.key()) && !option.is_null()) {
        let Some(name) = keywords::RESOURCES.name_of(option.key()) else { continue };
        match option.as_decimal() {
            Some(..0.0) => {
                let message = format!("{} cannot be negative.", option.key());
                draft.report(&option, SERVE.problem(Effect::Rejects, message, "Write 0 or more."));
            }
            // Serve's schema reads a number in quotes.
            Some(number) if option.as_str().is_some() => resources.put_number(name, number, option.span()),
            _ => resources.put(name, &option.entered(Span::default(), option.site().entry)),
        }
    }
    for entry in draft.known(options.get("resources")).into_iter().flat_map(entries_of) {
        match keywords::RESOURCES.keyword_of(entry.key()) {
            Some(keyword) => draft.report(&entry, not_here(&entry, keyword)),
            None => resources.add(&entry),
        }
    }
    resources.0.retain(|entry| entry.as_number() != Some(0.0));
    resources
}
