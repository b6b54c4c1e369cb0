//! Tells which of a script's groups are sure to exist at once. Ray keeps a group until it is removed or the job ends.

use super::{Callee, Callsite};
use crate::support::Interner;
use crate::syntax::python::{Script, Stretch};

const REMOVERS: &str = "remove_placement_group shutdown";

/// Gives one number to the calls in one body that have nothing between them that may remove a group.
pub(super) fn sets(script: &Script, sites: &[Callsite]) -> Vec<Option<usize>> {
    let (mut sets, mut known) = (vec![None; sites.len()], Interner::default());
    let (tokens, removers) = (&script.tokens, removers(script));
    let (mut passed, mut last_removal, mut statement, mut is_certain) = (0, 0, 0..0, false);
    for (site, set) in sites.iter().zip(&mut sets) {
        let Callsite { callee: Callee::Group, name, .. } = *site else { continue };
        for at in std::mem::replace(&mut passed, name)..name {
            if removers.get(tokens.word(at)).is_some() {
                last_removal = at;
            }
        }
        if name >= statement.end {
            statement = script.statement(name);
            is_certain = makes_every_call(script, statement.clone());
        }
        if is_certain {
            *set = Some(known.intern(&format!("{} {last_removal}", script.block_at(name))));
        }
    }
    sets
}

/// The names by which a group may be removed. In a script that removes any, each of its functions may.
fn removers(script: &Script) -> Interner {
    let (tokens, mut names) = (&script.tokens, Interner::default());
    if tokens.all().any(|at| tokens.is(at, REMOVERS)) {
        for at in tokens.all() {
            let is_alias = tokens.follows(at, "as") && tokens.is(at.wrapping_sub(2), REMOVERS);
            if tokens.is(at, REMOVERS) || is_alias || tokens.follows(at, "def") {
                names.intern(tokens.word(at));
            }
        }
    }
    names
}

/// False if a statement chooses among its calls, puts them off or repeats them.
fn makes_every_call(script: &Script, statement: Stretch) -> bool {
    let (tokens, mut at) = (&script.tokens, statement.start);
    while at < statement.end && !tokens.is(at, "if or and lambda for") {
        at = if tokens.follows(at, "placement_group") { tokens.after(at) } else { at + 1 };
    }
    at >= statement.end
}
