//! A library's object is dropped when CPython would drop it.

use super::{assert_traces, trace_of};
use crate::syntax::python::{Invocation, Program};

#[test]
fn an_object_goes_with_its_last_reference() {
    assert_traces(&[
        ("hold(1)\nshow(0)", "drop 1; 0"),
        ("a = b = hold(1)\ndel a\nshow(0)\nb = None", "0; drop 1"),
        ("for n in (1, 2):\n a = hold(n)\n show(n)", "1; drop 1; 2"),
        ("a = [hold(n) for n in (1, 2)]\nfor last in a: pass\ndel a\nshow(0)", "drop 1; 0"),
        ("a = [hold(1)]\n[b.work() for b in a]\na.clear()\nshow(0)", "drop 1; 0"),
        ("d = {'k': hold(1)}\nd.pop('k')\nshow(0)", "drop 1; 0"),
        ("class C:\n def __init__(self): self.a = hold(1)\nc = C()\nshow(0)\ndel c", "0; drop 1"),
    ]);
}

#[test]
fn a_call_releases_what_no_closure_keeps() {
    assert_traces(&[
        ("def f():\n a = hold(1)\n def g(): return a\n g()\nf()\nshow(0)", "drop 1; 0"),
        ("def f():\n a, b = hold(1), hold(2)\n return lambda: a\ng = f()\nshow(0)\ndel g", "drop 2; 0; drop 1"),
        ("def f():\n a = hold(1)\n if x: return\n show(0)\nf()", "maybe 0; drop 1"),
    ]);
}

#[test]
fn an_object_that_only_some_paths_hold_is_lost() {
    assert_traces(&[
        ("a = [hold(1)]\nif x: del a", "lost 1"),
        ("unknown.a = hold(1)", "lost 1"),
        ("g = (hold(n) for n in [1])\nfor a in g: pass", "lost 1"),
        ("a = list(map(hold, [1]))", ""),
    ]);
}

#[test]
fn there_is_a_gap_where_lazy_code_takes_turns_with_other_requests() {
    let definitions = "def tasks():\n for n in (1, 2): yield show('task')\nasync def task(): show('task')\n";
    for (code, has_gap) in [
        ("held = [hold(1) for _ in tasks()]", true),
        ("for n, _ in enumerate(tasks()): a = hold(n)", true),
        ("later = tasks()\na = hold(1)\nlist(later)", true),
        ("later = task()\na = hold(1)\nawait later", true),
        ("a = hold(1)\nfor _ in tasks(): show('task')\nb = hold(2)", false),
        ("await gather(task(), task())\na = hold(1)", false),
        ("asyncio.run(task())\na = hold(1)", false),
    ] {
        let (_, run) = trace_of(&Program::new(&format!("{definitions}{code}")), &Invocation::default());
        assert_eq!(!run.gaps.is_empty(), has_gap, "{code}");
    }
}
