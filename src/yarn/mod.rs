//! Hadoop YARN 3.5: resources, reservations, sizings and queue layouts.

mod application;
mod kinds;
mod model;
mod print;
mod queues;
mod read;
mod reservation;
mod rest_text;
mod rules;
mod settings;
mod setup;
mod sizing;
pub(crate) mod wording;

pub use application::{
    Application, ApplicationContext, ApplicationInput, ApplicationOutcome, BindingLimit, ContainerRequest, LimitKind,
    MemoryTerm, NodeUse, Start,
};
pub use model::{Interpreter, ReservationDefinition, ReservationRequest, Resource, ResourceSizing};
pub use queues::{
    CapacityScheduler, ChangeKind, QueueChange, QueueConfigurations, QueueEdit, QueueEditError, QueueLayout, QueueNode,
    SchedulerContext, UserShare, WrittenShare,
};
pub use reservation::{Admission, ReservationContext, ReservationOutcome, Shortage, Span};
pub use settings::{ClusterResources, Entries, HadoopKeys, HadoopSettings, NodeManagers};
pub use sizing::{OrdinaryRequest, SentAs, SizeChange, SizeChangeReason, SizingContext, SizingOutcome};

pub(crate) use queues::{Definitions, KeyEdit};
pub(crate) use read::hadoop_keys::written_format;

use crate::check::{Part, if_built_in};
use crate::report::Rule;
use crate::tape::ReadText;

pub(crate) const READ_DEFINITIONS: ReadText = if_built_in(read::hadoop_keys::read_definitions);

pub(crate) const PARTS: &[Part] =
    &[kinds::REQUESTS, read::PART, kinds::QUEUES, application::PART, settings::PART, kinds::PARTS_OF_REQUESTS];

pub(crate) const RULES: &[&[Rule]] =
    &[rules::RULES, reservation::RULES, sizing::RULES, read::RULES, settings::RULES, queues::RULES, application::RULES];
