//! No program overflows the stack that wasm has, or runs without end.

use super::{Recorder, trace_of};
use crate::syntax::python::{Ending, Invocation, Program};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const WASM_STACK: usize = 1 << 20;

/// Unoptimised frames are larger than wasm's, so what passes here has room to spare there.
fn on_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(WASM_STACK).spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

#[test]
fn deep_text_is_refused_before_it_is_walked() {
    let indented: String = (0..200).map(|depth| format!("{}if x:\n", " ".repeat(depth))).collect();
    for code in [
        "(".repeat(100_000),
        "-".repeat(100_000) + "1",
        "1".to_owned() + &"-1".repeat(1000),
        "a".to_owned() + &".b".repeat(100_000),
        "a".to_owned() + &"()".repeat(100_000),
        "lambda a, b: ".repeat(1000) + "1",
        "yield a, ".repeat(100_000),
        "if a: ".repeat(10_000) + "pass",
        "1 if a else ".repeat(600) + "1",
        "f'{".repeat(1000),
        indented,
    ] {
        let messages =
            on_small_stack(|| Vec::from_iter(Program::new(&code).syntax_errors().iter().map(|error| error.message)));
        assert_eq!(messages, ["This is past a limit of size or nesting."], "{code:.20}");
    }
}

#[test]
fn deep_and_endless_programs_end() {
    for code in [
        "def f(): f()\nf()",
        "def f(n):\n if x: f(n)\n if y: f(n)\n f(n)\nf(1)",
        "def f():\n for a in x:\n  try:\n   with y: [f() for b in a if c]\n  except E: pass\nf()",
        "def f(): return sorted([1], key=lambda a: list(map(lambda b: f(), [a])))\nf()",
        "class A:\n @property\n def p(self): return self.p\n def __iter__(self): return [*self]\nA().p\nlist(A())",
        "class A:\n def __init__(self): self.a = A()\nA()",
        "a = []\na.append(a)\nimport copy\nshow(a == [a], a in a, {(a,): 1})\ncopy.deepcopy(a)",
        "a = 0\nwhile a is not None: a = [[[[{'k': (a,)}]]]]",
        "import functools\nf = print\nfor _ in range(5000): f = functools.partial(f)\nf()",
        "d = {}\nfor n in range(99): d[(*[1] * 70, d if n % 2 else {})] = d[d] = n",
        "class A:\n def __getattr__(self, n): return self.b\n def __setattr__(self, n, v): self.c = v\nA().a = A().a",
        "class A:\n def __new__(c): return A()\nA()",
        "def f():\n try:\n  x()\n  yield from f()\n except E: pass\nlist(f())",
        "async def f(): await gather(f())\nrun(f())",
        "def f():\n match [1]:\n  case [a] if f(): pass\nf()",
        "a = []\na += [a] * 9\nb = update(a)\nfrom omegaconf import OmegaConf\nd = {}\nd['d'] = d\nOmegaConf.merge(d, d)",
        "s = 'ab'\nwhile s: s += s",
        "a = [1]\nwhile a: a += a",
        "import click\n@click.group()\ndef g(): g()\ng.add_command(g)\ng(['g'] * 1000)",
        "import argparse\ndef t(word): return p.parse_args()\np = argparse.ArgumentParser()\np.add_argument('-a', type=t, default='')\nt('')",
        &("[".repeat(120) + &"]".repeat(120)),
        &("1 if a else ".repeat(400) + "1"),
        &format!("def f():\n{} f()\nf()", " if x: return\n".repeat(300)),
        &format!("def f():\n def g(): return {}\n f()\nf()", "-".repeat(500) + "1"),
    ] {
        let program = || Program::new(&format!("{code}\nshow('end')"));
        let (trace, ending) = on_small_stack(|| {
            let (trace, run) = trace_of(&program(), &Invocation::default());
            (trace, matches!(run.ending, Ending::OutOfSteps(_)))
        });
        assert!(trace.ends_with("\"end\"") || ending, "{code}\n{trace}");
    }
}

const PROGRAM: &str = include_str!("every_construct.py");

/// Takes out, repeats or swaps stretches of a program that uses all that is modelled.
fn damaged() -> impl Strategy<Value = String> {
    let words: Vec<&str> = PROGRAM.split_inclusive(|letter: char| !letter.is_alphanumeric()).collect();
    let edit = (0..words.len(), 0..4usize, 0..words.len(), 0..6usize);
    prop::collection::vec(edit, 1..6).prop_map(move |edits| {
        let mut own = words.clone();
        for (at, removed, from, added) in edits {
            let at = at.min(own.len());
            own.splice(at..(at + removed).min(own.len()), words.iter().skip(from).take(added).copied());
        }
        own.concat()
    })
}

#[test]
fn the_program_to_be_damaged_runs_to_its_end() {
    let program = Program::new(PROGRAM);
    let (trace, run) = trace_of(&program, &Invocation::default());
    assert!(
        program.syntax_errors().is_empty() && matches!(run.ending, Ending::Finished) && trace.ends_with("\"end\""),
        "{trace}"
    );
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_program_ends_and_releases_all_that_it_made(code in damaged()) {
        let holders = on_small_stack(|| {
            let recorder = Recorder::default();
            Program::new(&code).survey(&Invocation::default(), &recorder, &["show", "hold"]);
            std::rc::Rc::strong_count(&recorder.0)
        });
        prop_assert_eq!(holders, 1);
    }
}
