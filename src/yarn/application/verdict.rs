//! Reports what stands in a job's way.

use super::job::{Growth, Job, Place, Request};
use super::manager::{Grant, KnownNodes, ResourceManager, TooLarge, Trial};
use super::outcome::{BindingLimit, LimitKind, Start};
use super::rules::{NEVER_STARTS, NO_ROOM, NOT_COUNTED, QUEUE, TOO_LARGE};
use super::wording::Sum;
use crate::check::Checker;
use crate::report::wording::{Counted, Named, listing};
use crate::report::{Effect, Problem};
use crate::yarn::queues::LoadedQueue;
use crate::yarn::setup::UNDECLARED_TYPE;
use crate::yarn::sizing::{RestrictedUser, may_be_moved};
use crate::yarn::wording::Amount;

/// Runs a job and reports what goes wrong. `None` if its sizes are not known.
pub(super) fn judge<'m>(job: &Job, manager: &'m ResourceManager, cx: &mut Checker) -> Option<Trial<'m>> {
    let errors = cx.errors();
    let queue = find_queue(job, manager, cx);
    let is_turned_away = cx.errors() > errors;
    let mut trial = job.is_sized.then(|| manager.run(job, queue))?;
    for (request, grant) in job.requests().zip(trial.grants()) {
        if let Err(too_large) = &grant.size {
            request.place(too_large.slot).report(cx, too_large_problem(request, too_large, manager));
        }
        if manager.setup.binds && !manager.setup.declares(&request.size) {
            let dropped = request.size.others().filter(|(name, _)| manager.setup.limits.slot(name).is_none());
            let names = listing(dropped.map(|(name, _)| Named(name)), "and");
            let message = format!("Each {} comes without {names}, which YARN does not know.", request.name);
            let help = "Declare it in yarn.resource-types, with the dominant calculator.";
            request.place(2).report(cx, UNDECLARED_TYPE.problem(Effect::Changes, message, help));
        }
        check_units(request, manager, cx);
    }
    if is_turned_away {
        trial.start = Some(Start::Refused);
    }
    match (trial.start, &trial.at_once) {
        (Some(Start::Waits), Some((_, limit))) => {
            let message = match &job.master {
                Some(master) => format!("The {} of {} never starts: {limit}.", master.name, Sum(master)),
                None => format!("The application never starts: {limit}."),
            };
            let place = job.master.as_ref().map_or(job.place, |master| master.place(0));
            place.report(cx, stall(manager, NEVER_STARTS.problem(Effect::Hangs, message, way_out(limit, manager))));
        }
        (Some(Start::Runs), _) => {
            check_room(job, &job.containers, &trial.containers, manager, &trial, cx);
            if let Some((reduces, grant)) = job.reduces.as_ref().zip(trial.reduces.as_ref()) {
                check_room(job, reduces, grant, manager, &trial, cx);
            }
        }
        _ => {}
    }
    Some(trial)
}

fn find_queue<'m>(job: &Job, manager: &'m ResourceManager, cx: &mut Checker) -> Option<&'m LoadedQueue> {
    let place = job.queue_place.unwrap_or(job.place);
    let mut uncounted = |place: Place, message: String, help: &'static str| {
        place.report(cx, NOT_COUNTED.problem(Effect::Unknown, message, help));
    };
    let by_label = "Compare the sizes with that label's nodes.";
    if let Some(place) = job.label_place {
        uncounted(place, "The job asks for nodes with a label, whose room is not counted.".into(), by_label);
    }
    let queue = match manager.admit(job)? {
        Ok(queue) => queue,
        Err(refusal) => {
            place.report(cx, QUEUE.problem(refusal.effect, refusal.message, refusal.help));
            return None;
        }
    };
    let path = Named(&queue.path);
    if let Some(label) = &queue.default_label {
        let message = format!("The queue {path} runs on the label {}, whose room is not counted.", Named(label));
        uncounted(place, message, by_label);
    } else if queue.is_reservable {
        let message =
            format!("The queue {path} is reservable, so its limits change with its plan and are not counted.");
        uncounted(place, message, "Check the reservation that the job runs in.");
    }
    if may_be_moved(job.queue.as_deref(), manager.queues.as_ref()?, &manager.setup.settings) {
        let message = format!("A placement rule may send the application to another queue than {path}.");
        uncounted(place, message, "Check it in the queue that the rules give its user, without those rules.");
        return None;
    }
    Some(queue)
}

/// A record counts each type in its declared unit. A property's bare number is converted to that unit on the way.
fn check_units(request: &Request, manager: &ResourceManager, cx: &mut Checker) {
    let mut types = manager.setup.limits.types.iter().skip(2).filter(|_| !request.terms.is_empty());
    if let Some(custom) = types.find(|custom| !custom.unit.is_empty() && request.size.other(&custom.name) != 0) {
        let message = format!("{} is declared with a unit, and such amounts are not counted.", Named(&custom.name));
        let help = "Check the job as a record, with the amount in that unit.";
        request.place(2).report(cx, NOT_COUNTED.problem(Effect::Unknown, message, help));
    }
}

fn too_large_problem(request: &Request, too_large: &TooLarge, manager: &ResourceManager) -> Problem {
    let TooLarge { slot, ref limit, is_at_submission } = *too_large;
    let (name, amount) = (request.name, manager.setup.limits.amount(&request.size, slot));
    let effect = if is_at_submission || request.name == "container" { Effect::Rejects } else { Effect::Crashes };
    let asked = if slot == 0 { Sum(request).to_string() } else { format!("{:#}", Amount(amount, &limit.unit)) };
    if amount < 0 {
        return TOO_LARGE.problem(effect, format!("The {name} asks for {asked}, which is below 0."), "Ask for more.");
    }
    let help = match limit.kind {
        LimitKind::LargestNode => format!("Ask for less, or give a node more ({}).", Named(&limit.key)),
        _ => format!("Ask for less, or raise {}.", Named(&limit.key)),
    };
    TOO_LARGE.problem(effect, format!("The {name} asks for {asked}, and {limit}."), help)
}

fn check_room(job: &Job, request: &Request, grant: &Grant, manager: &ResourceManager, trial: &Trial, cx: &mut Checker) {
    let Some((running, room)) = grant.running.zip(grant.room) else { return };
    // A job that starts with none still needs one as soon as it has work.
    let (count, needed) = if job.asked == 0 && job.growth != Growth::Fixed { (room, 1) } else { (running, job.asked) };
    if count.least >= needed.into() {
        if let Some(problem) = doubt_of_user(manager, trial, grant, needed.into()) {
            job.asked_place.report(cx, problem);
        }
        return;
    }
    let limit = manager.limit(count.bottleneck, trial.queue);
    let (name, asked, help) = (request.name, Counted(needed, request.name), way_out(&limit, manager));
    if count.most == 0 {
        let problem =
            NO_ROOM.problem(Effect::Hangs, format!("No {name} of {} ever runs: {limit}.", Sum(request)), help);
        return request.place(0).report(cx, stall(manager, problem));
    }
    let message = match (count.least, count.most.min(needed.into())) {
        (_, most) if manager.known == KnownNodes::Total => format!("At most {most} of {asked} can run: {limit}."),
        (least, most) if least == most => format!("Only {most} of {asked} can run: {limit}."),
        (least, most) => format!("From {least} to {most} of {asked} run, by the order of the nodes: {limit}."),
    };
    job.asked_place.report(cx, NO_ROOM.problem(Effect::None, message, help).waiting());
}

fn doubt_of_user(manager: &ResourceManager, trial: &Trial, grant: &Grant, needed: i64) -> Option<Problem> {
    let user = RestrictedUser::of(&manager.pool, manager.queues.as_ref()?, trial.queue?)?;
    let master = trial.master.as_ref().and_then(|master| master.size.as_ref().ok());
    user.doubt(&NOT_COUNTED, &manager.pool, master, grant.size.as_ref().ok()?, needed)
}

/// Without the settings a smaller minimum allocation may leave room, so a stall is not certain.
fn stall(manager: &ResourceManager, problem: Problem) -> Problem {
    if manager.setup.binds { problem } else { problem.with_effect(Effect::None).waiting() }
}

fn way_out(limit: &BindingLimit, manager: &ResourceManager) -> String {
    let key = Named(&limit.key);
    match limit.kind {
        LimitKind::Nodes if manager.pool.groups.is_empty() => "Check that the NodeManagers are running.".into(),
        LimitKind::Nodes => format!("Ask for less, add nodes, or give each more ({key})."),
        LimitKind::Reservations if !manager.pool.trades_reservations => format!("Set {key} to true."),
        _ => format!("Ask for less, use another queue, or raise {key}."),
    }
}
