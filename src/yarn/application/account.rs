//! The outcome of a job, as figures, as a picture of the nodes, and in sentences.

use super::job::{Growth, Job, Request};
use super::manager::{KnownNodes, ResourceManager, Trial};
use super::outcome::{ApplicationOutcome, ContainerRequest, LimitKind, NodeUse, Start};
use super::wording::{Between, Opening, Sum};
use crate::report::wording::{Counted, Named};
use crate::yarn::settings::Amounts;
use crate::yarn::sizing::{Count, plus};
use crate::yarn::wording::Amount;

/// With more sizes of node than this, the sentences speak only of the commonest.
const MOST_SIZES_NAMED: usize = 2;

/// `has_doubt` is true if something that bears on it is not known.
pub(super) fn outcome(job: &Job, judged: Option<(&ResourceManager, &Trial)>, has_doubt: bool) -> ApplicationOutcome {
    let request = |request: &Request| ContainerRequest {
        name: request.name,
        asked: request.size.clone(),
        granted: None,
        terms: request.terms.clone(),
    };
    let mut outcome = ApplicationOutcome {
        start: job.failure.map(|_| Start::Refused),
        asked: job.is_sized.then_some(job.asked.into()),
        requests: job.requests().filter(|_| job.is_sized).map(request).collect(),
        inputs: job.inputs.clone(),
        ..ApplicationOutcome::default()
    };
    if let Some((manager, trial)) = judged {
        add_figures(&mut outcome, job, manager, trial);
    }
    outcome.account = account(&outcome, job, judged.map(|(manager, _)| manager), has_doubt);
    outcome
}

fn add_figures(outcome: &mut ApplicationOutcome, job: &Job, manager: &ResourceManager, trial: &Trial) {
    let limits = &manager.setup.limits;
    let granted = |size: &Result<Amounts, _>| size.as_ref().ok().map(|size| limits.resource(size));
    for (request, grant) in outcome.requests.iter_mut().zip(trial.grants()) {
        request.granted = granted(&grant.size);
    }
    outcome.start = trial.start;
    outcome.master = trial.master.as_ref().and_then(|master| granted(&master.size));
    outcome.container = granted(&trial.containers.size);
    outcome.limit = manager.binding_limit(trial);
    if trial.start.is_none_or(|start| start == Start::Runs) {
        outcome.nodes = picture(manager, trial).unwrap_or_default();
    }
    if trial.start != Some(Start::Runs) {
        return;
    }
    let bounds = |count: Option<Count>| match count {
        Some(count) if manager.known == KnownNodes::All => [count.least, count.most],
        Some(count) => [0, count.most],
        None => [0, 0],
    };
    outcome.running = Some(bounds(trial.containers.running));
    outcome.room = Some(bounds(trial.containers.room));
    (outcome.at_once, outcome.at_once_limit) = trial.at_once.clone().unzip();
    if job.growth == Growth::Fixed && trial.least_running() == Some(job.asked.into()) {
        outcome.limit = None;
    }
}

/// Fills the master's node and then the others in turn.
fn picture(manager: &ResourceManager, trial: &Trial) -> Option<Vec<NodeUse>> {
    let container = trial.containers.size.as_ref().ok().filter(|_| manager.known != KnownNodes::Total)?;
    let master = trial.master.as_ref().and_then(|master| master.size.as_ref().ok());
    let master_group = trial.containers.running.and_then(|count| count.master_group);
    let mut left = trial.containers.running.map_or(0, |count| count.most);
    let mut rows = Vec::new();
    let mut fill = |size: &Amounts, count: i64, master: Option<&Amounts>| {
        let free = master.map_or_else(|| size.clone(), |master| plus(size, master, -1));
        let holds = manager.pool.holds(&free, container);
        let full = left.checked_div(holds).unwrap_or(0).min(count);
        let rest = if full < count { (left - full * holds).min(holds) } else { 0 };
        left -= full * holds + rest;
        let partly_full = i64::from(rest > 0);
        for (count, containers) in [(full, holds), (partly_full, rest), (count - full - partly_full, 0)] {
            rows.extend((count > 0).then(|| NodeUse {
                size: manager.setup.limits.resource(size),
                count,
                has_master: master.is_some(),
                containers,
                holds,
                stranded: plus(&free, container, -holds).memory(),
            }));
        }
    };
    if let Some((size, _)) = master_group.and_then(|group| manager.pool.groups.get(group)) {
        fill(size, 1, master);
    }
    for (group, (size, count)) in manager.pool.groups.iter().enumerate() {
        fill(size, count - i64::from(master_group == Some(group)), None);
    }
    Some(rows)
}

fn account(outcome: &ApplicationOutcome, job: &Job, manager: Option<&ResourceManager>, has_doubt: bool) -> Vec<String> {
    let headline = headline(outcome, job, manager.is_some_and(|manager| manager.known == KnownNodes::Total));
    let mut lines = vec![headline + if has_doubt && job.is_sized { ", as far as is known." } else { "." }];
    // The problems say all that there is to say of a job that does not start.
    if !job.is_sized || matches!(outcome.start, Some(Start::Refused | Start::Waits)) {
        return lines;
    }
    let mut sizes = format!("Each asks for {}", Sum(&job.containers));
    if let Some(granted) = outcome.container.as_ref().filter(|granted| granted.memory != job.containers.size.memory)
        && manager.is_some_and(|manager| manager.setup.binds || outcome.start.is_some())
    {
        sizes += &format!(", and is granted {:#}", Amount(granted.memory, "MB"));
    }
    lines.push([sizes + ".", on_nodes(outcome, job, manager).unwrap_or_default()].join(" ").trim_end().into());
    lines.extend(under_load(outcome, job));
    // A job that gets fewer than it asks for has a problem that says why.
    if let Some(limit) =
        outcome.limit.as_ref().filter(|limit| limit.kind != LimitKind::Nodes && job.growth != Growth::Fixed)
    {
        lines.push(format!("No more run because {limit} ({}).", Named(&limit.key)));
    }
    let costs: Vec<_> = [stranded(outcome), at_once(outcome)].into_iter().flatten().collect();
    lines.extend((!costs.is_empty()).then(|| costs.join(" ")));
    lines
}

fn headline(outcome: &ApplicationOutcome, job: &Job, is_upper_bound: bool) -> String {
    let (name, asked) = (job.containers.name, Counted(job.asked, job.containers.name));
    let count = |range @ [_, most]: [i64; 2]| {
        if is_upper_bound { format!("at most {most}") } else { Between(range).to_string() }
    };
    let because = outcome.limit.as_ref().map(|limit| format!(": {limit}")).unwrap_or_default();
    match (outcome.start, outcome.running.zip(outcome.room)) {
        (Some(Start::Refused), _) => format!("is refused{because}"),
        (Some(Start::Waits), _) => format!("never starts{because}"),
        _ if !job.is_sized => "rests on what is only known at run time".into(),
        (_, None) if job.growth == Growth::InTurn => format!("runs its {name}s in turn"),
        (_, None) => format!("asks for {asked}"),
        (_, Some((_, [_, 0]))) => format!("starts, and no {name} ever runs"),
        (_, Some((_, room))) if job.growth == Growth::InTurn => {
            format!("starts, with room for {} {name}{} at a time", count(room), if room == [1, 1] { "" } else { "s" })
        }
        _ if job.asked == 0 => format!("starts, with no {name} at first"),
        (_, Some(([1, _], _))) if job.asked == 1 => format!("starts, with its {name}"),
        (_, Some(([least, _], _))) if least == i64::from(job.asked) => format!("starts, with all {asked}"),
        (_, Some((running, _))) => format!("starts, with {} of {asked}", count(running)),
    }
}

/// The rows of the commonest sizes of node, as they are without the master.
fn commonest(outcome: &ApplicationOutcome) -> Vec<&NodeUse> {
    let mut rows: Vec<_> = outcome.nodes.iter().filter(|row| !row.has_master).collect();
    rows.dedup_by_key(|row| &row.size);
    if rows.len() > MOST_SIZES_NAMED {
        return rows.into_iter().max_by_key(|row| row.count).into_iter().collect();
    }
    rows
}

/// `Two fit on a node of 53,248 MB, and the driver takes one place.`
fn on_nodes(outcome: &ApplicationOutcome, job: &Job, manager: Option<&ResourceManager>) -> Option<String> {
    let (manager, shared) = (manager?, outcome.nodes.iter().find(|row| row.has_master));
    let limits = &manager.setup.limits;
    let container = limits.amounts(outcome.container.as_ref()?);
    let alone = |row: &NodeUse| {
        let (holds, slot) = manager.pool.tightest(&limits.amounts(&row.size), &container);
        (holds, format!("{:#}", Amount(limits.amount(&row.size, slot), limits.unit(slot))))
    };
    let mut rows = commonest(outcome).into_iter();
    let (holds, size) = alone(rows.next().or(shared)?);
    let mut sentence = format!("{} {} on a node of {size}", Opening(holds), if holds > 1 { "fit" } else { "fits" });
    if let Some((holds, size)) = rows.next().map(alone).filter(|(_, other)| *other != size) {
        sentence += &format!(", {} on one of {size}", Opening(holds).to_string().to_lowercase());
    }
    if let Some((master, row)) = job.master.as_ref().zip(shared) {
        sentence += &match alone(row).0 - row.holds {
            0 => format!(", and the {} fits beside them", master.name),
            1 => format!(", and the {} takes one place", master.name),
            places => format!(", and the {} takes {places} places", master.name),
        };
    }
    Some(sentence + ".")
}

fn under_load(outcome: &ApplicationOutcome, job: &Job) -> Option<String> {
    let Growth::Dynamic(wanted) = job.growth else { return None };
    let room @ [least, most] = outcome.room.filter(|&[_, most]| most > job.asked.into())?;
    Some(match wanted.map(i64::from) {
        Some(wanted) if wanted <= least => format!("Under load it can reach its maximum of {wanted}."),
        Some(wanted) => {
            format!("Under load it can reach {} of its maximum of {wanted}.", Between([least, most.min(wanted)]))
        }
        None => format!("Under load it can reach {}.", Between(room)),
    })
}

fn stranded(outcome: &ApplicationOutcome) -> Option<String> {
    let row = commonest(outcome).into_iter().filter(|row| row.holds > 0).max_by_key(|row| row.stranded)?;
    let (size, stranded) = (Amount(row.size.memory, "MB"), Amount(row.stranded, "MB"));
    (row.stranded > 0).then(|| format!("A full node strands {stranded:#} of its {size:#}."))
}

fn at_once(outcome: &ApplicationOutcome) -> Option<String> {
    let (count, limit) = outcome.at_once.zip(outcome.at_once_limit.as_ref())?;
    let jobs = if count == 1 { "job starts at a time" } else { "jobs can start at once and share that room" };
    Some(format!("{} such {jobs} ({}).", Opening(count), Named(&limit.key)))
}
