//! Holds the proof to a walk through every order and tie of small jobs.

use super::Proof;
use crate::ray::job::replay::draws::Draws;
use crate::ray::job::replay::pace::Pace;
use crate::ray::job::replay::queues::Preference;
use crate::ray::job::replay::run::Run;
use crate::ray::job::replay::{Bound, RUN_STEPS, Setting};
use crate::ray::placement::ties::Ties;

#[test]
fn no_run_hangs_where_the_proof_holds() {
    let (mut proven, mut order_decides, even) = (0, 0, Pace::default());
    for seed in (0..2000).chain([2457, 8239, 9105, 12078, 15906, 18352]) {
        let mut draws = Draws(seed);
        let (plan, nodes) = (draws.plan(), draws.nodes());
        let (setting, mut ties) = (Setting::new(&plan, &nodes, Bound::Most).unwrap(), Ties::default());
        let mut first = Run::new(&setting, &even, RUN_STEPS);
        if first.until_nothing_moves(&mut ties, Preference::Any).is_err() || !first.has_finished() {
            continue;
        }
        let (holds, mut hangs) = (Proof::new(&setting).holds_for(&first.events), false);
        while !hangs && ties.advance() {
            let mut run = Run::new(&setting, &even, RUN_STEPS);
            hangs = run.until_nothing_moves(&mut ties, Preference::Any).is_ok() && !run.has_finished();
        }
        assert!(!(holds && hangs), "seed {seed}");
        proven += usize::from(holds);
        order_decides += usize::from(hangs);
    }
    assert!(proven > 200 && order_decides > 20, "{proven} proven, and {order_decides} that rest on an order");
}
