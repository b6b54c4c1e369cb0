//! Whether a queue takes a new application.

use crate::report::wording::{Named, Quoted, listing};
use crate::report::{Effect, Words};
use crate::yarn::queues::{Hierarchy, Key, LoadedQueue, NoQueue};
use crate::yarn::settings::families::{DEFAULT_QUEUE, ROOT_QUEUES};
use crate::yarn::settings::{SCHEDULER_PREFIX, Settings, java};

const MAPPINGS_OVERRIDE: &str = "yarn.scheduler.capacity.queue-mappings-override.enable";

/// Why it does not, or is not known to.
pub(crate) struct QueueRefusal {
    pub effect: Effect,
    /// The setting that is the cause.
    pub key: String,
    pub message: String,
    pub help: Words,
}

/// The queue of an application that names this one, or none.
pub(crate) fn admit<'h>(
    name: Option<&str>,
    queues: &'h Hierarchy,
    settings: &Settings,
) -> Result<&'h LoadedQueue, QueueRefusal> {
    let wanted = name.unwrap_or(DEFAULT_QUEUE);
    let (mut effect, mut key) = (Effect::Rejects, ROOT_QUEUES.to_owned());
    let (message, mut help): (_, Words) = match queues.find(wanted) {
        Ok(queue) if queue.is_leaf && queue.is_stopped => {
            key = queues.key(queue, Key::State);
            let message = format!("The queue {} is stopped, and takes no new application.", Named(&queue.path));
            (message, format!("Name another queue, or set {} to RUNNING.", Named(&key)).into())
        }
        Ok(queue) if queue.is_leaf && (queue.is_reservable || awaits_nodes(queue, queues, settings)) => {
            return Ok(queue);
        }
        Ok(queue) if queue.is_leaf && queue.maximum_applications <= 0 => {
            key = queues.key(queue, Key::Capacity);
            let message = format!("The queue {} takes no application at all.", Named(&queue.path));
            (message, "Name another queue, or give this one capacity or maximum-applications.".into())
        }
        Ok(queue) if queue.is_leaf && queue.user_applications <= 0 => {
            key = queues.key(queue, Key::UserLimitFactor);
            let message = format!("One user's part of the applications of {} rounds down to 0.", Named(&queue.path));
            (message, "Name another queue, or raise this one's maximum-applications or user-limit-factor.".into())
        }
        Ok(queue) if queue.is_leaf => return Ok(queue),
        Ok(queue) => {
            let message = format!("The queue {} is a parent, and only a leaf takes applications.", Named(&queue.path));
            let below = queues.leaves().filter(|leaf| queues.lineage(leaf).any(|above| above.path == queue.path));
            (message, name_one_of(below))
        }
        Err(_) if queues.is_assumed => {
            effect = Effect::Unknown;
            let message = format!("The settings list no queues, so nothing is known of {}.", Quoted(wanted));
            (message, "Give capacity-scheduler.xml too.".into())
        }
        Err(NoQueue::Creatable) => {
            effect = Effect::Unknown;
            let message = format!("The queue {} is made on demand, and its limits are not counted.", Quoted(wanted));
            (message, "Compare the size with its parent's template.".into())
        }
        Err(_) if name.is_none() => {
            let message = "No queue is named, and the settings have no one queue called default.";
            (message.into(), name_one_of(queues.leaves()))
        }
        Err(NoQueue::Ambiguous) => {
            let message = format!("Several queues are called {}.", Quoted(wanted));
            (message, name_one_of(queues.leaves().filter(|leaf| leaf.name() == wanted)))
        }
        Err(NoQueue::Missing { nearest }) => {
            let meant = nearest.map(|meant| format!("Did you mean {}?", Named(&meant)).into());
            (
                format!("The settings have no queue called {}.", Quoted(wanted)),
                meant.unwrap_or_else(|| name_one_of(queues.leaves())),
            )
        }
    };
    if may_be_moved(name, queues, settings) {
        effect = Effect::Unknown;
        help.to_mut().push_str(" A placement rule may send the application to another queue.");
    }
    Err(QueueRefusal { effect, key, message, help })
}

fn name_one_of<'q>(leaves: impl Iterator<Item = &'q LoadedQueue>) -> Words {
    match listing(leaves.map(|leaf| Named(&leaf.path)), "or") {
        paths if paths.is_empty() => "Name a leaf queue by its full path.".into(),
        paths => format!("Name a leaf queue: {paths}.").into(),
    }
}

/// Whether a queue's limit on applications follows from its share of nodes that are not known.
fn awaits_nodes(queue: &LoadedQueue, queues: &Hierarchy, settings: &Settings) -> bool {
    let capacity = settings.text(&queues.key(queue, Key::Capacity));
    queues.lineage(queue).last().is_some_and(|root| root.maximum.is_zero())
        && capacity.is_some_and(|capacity| java::parse_float(capacity) != Some(0.0))
        && settings.entry(&format!("{SCHEDULER_PREFIX}{}.maximum-applications", queue.path)).is_none()
}

/// Hadoop's placement rules move an application in the default queue, and one in any other only if they are told to.
pub(crate) fn may_be_moved(name: Option<&str>, queues: &Hierarchy, settings: &Settings) -> bool {
    let is_movable = name.is_none_or(|name| name == DEFAULT_QUEUE) || settings.boolean(MAPPINGS_OVERRIDE, false);
    queues.has_foreign_rule || (queues.has_mappings && is_movable)
}
