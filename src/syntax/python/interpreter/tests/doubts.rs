//! What an unknown value decides is marked, and never guessed.

use super::assert_traces;

#[test]
fn both_arms_of_an_unknown_condition_are_evaluated() {
    assert_traces(&[
        ("n = m = 1\nif x:\n n = 2\n show(n)\nelse: show(n)\nshow(n, m)", "maybe 2; maybe 1; ?x 1"),
        ("if x: n = 2\nelse: n = 2\nshow(n)", "2"),
        ("a = [1]\nd = {'k': 1}\nif x:\n a.append(2)\n d['j'] = 2\nshow(a, len(a), d['k'], 'j' in d)", "?x ?x 1 ?x"),
        ("def f(): show(1)\ndef g(): show(2)\n(f if x else g)()", "maybe 1; maybe 2"),
        ("n = 1 if x else 2\nshow(n, bool(n), n is None)", "?x True False"),
        ("x and show(1)", "maybe 1"),
    ]);
}

#[test]
fn what_follows_a_possible_jump_may_not_run() {
    assert_traces(&[
        ("def f():\n n = 1\n if x:\n  n = 3\n  return 2\n show(n)\n return 1\nshow(f())", "maybe 1; ?x"),
        ("for n in (1, 2):\n if x: continue\n show(n)\nshow(3)", "maybe 1; maybe 2; 3"),
        ("for n in (1, 2):\n show(n)\n if x: break\nshow(3)", "1; loop 2; loop 2; 3"),
        ("def f():\n while True:\n  if x: return 1\nshow(f())", "1"),
    ]);
}

#[test]
fn a_guard_is_passed() {
    assert_traces(&[
        ("if x: raise ValueError()\nshow(1)", "1"),
        ("if x: show(1)\nelse: raise ValueError()", "1"),
        ("import sys\nif x: sys.exit(1)\nassert y\nshow(1)", "1"),
    ]);
}

#[test]
fn a_handler_may_run_only_if_unknown_code_did() {
    assert_traces(&[
        ("try:\n import torch\n n = 1\nexcept ImportError: n = 2\nshow(n)", "1"),
        ("try:\n connect()\n n = 1\nexcept OSError: n = 2\nshow(n)", "?n"),
    ]);
}

#[test]
fn a_loop_of_unknown_length_makes_what_it_changes_unknown() {
    assert_traces(&[
        ("n = m = 1\nfor file in files(): n += 1\nshow(n, m)", "?files() 1"),
        ("a, b, c = 0, 0, 0\nwhile x:\n a = b\n b = c\n c = 1\nshow(a)", "?x"),
        ("show([1 for _ in range(n)], [1] * n)", "?n ?n"),
        ("for step in range(10**9): train(step)\nshow(1)", "1"),
        ("n = 0\nfor a in range(10**4):\n for b in range(10**4): n += 1\nshow(n)", "?n"),
        ("show(len([hold for _ in range(50_000)]))", "50000"),
    ]);
}

#[test]
fn unknown_code_may_change_the_lists_that_it_is_given() {
    assert_traces(&[("a = [1]\nlogger.info(a)\nn = size(a)\nshow(a)\nfill(a)\nshow(a)", "[1]; ?fill(a)")]);
}
