//! Arguments, the environment and supplied values.

use super::{invocation, trace_of};
use crate::syntax::python::{Ending, Program};

/// A failing exit is shown as `!` and its reason.
#[track_caller]
fn assert_runs(code: &str, cases: &[(&str, &str)]) {
    let program = Program::new(code);
    for (words, expected) in cases {
        let (trace, run) = trace_of(&program, &invocation(words));
        let failure = if let Ending::Raised(exception) = run.ending { exception.failure } else { None };
        assert_eq!(failure.map_or(trace, |reason| format!("!{reason}")), *expected, "{words}");
    }
}

#[test]
fn argparse_gives_what_is_typed_or_the_default() {
    let code = "import argparse\np = argparse.ArgumentParser()\np.add_argument('-n', '--num-workers', type=int, default='2')\n\
        p.add_argument('--gpu', action='store_true')\np.add_argument_group('g').add_argument('--sizes', nargs='+', type=float)\n\
        p.add_argument('model')\na = p.parse_args()\nshow(a.num_workers, a.gpu, a.sizes, a.model)\ninputs(a.num_workers * 2)";
    assert_runs(
        code,
        &[
            ("", "2 False None ?model; --num-workers"),
            ("m -n3 --gpu --sizes 1 -2", "3 True [1, -2] \"m\"; --num-workers"),
            ("--num=4 model:=big", "4 False None \"big\"; --num-workers"),
            ("m -n 3 --num-workers:=7", "7 False None \"m\"; --num-workers"),
            ("m -n two", "!--num-workers cannot be \"two\""),
            ("m -n", "!--num-workers needs a value"),
            ("m --other 1", "!it takes no argument \"--other\""),
        ],
    );
}

#[test]
fn argparse_follows_subcommands_and_parsers_that_others_add_to() {
    let code = "import argparse\np = argparse.ArgumentParser()\nc = p.add_subparsers(dest='name').add_parser('fit')\n\
        c.add_argument('--n', type=int)\nc.set_defaults(n=1, run=lambda a: show(a.name, a.n))\na = p.parse_args()\na.run(a)";
    assert_runs(code, &[("fit", "\"fit\" 1"), ("fit --n 2", "\"fit\" 2"), ("other", "!it has no command \"other\"")]);
    let code = "import argparse, engine\np = argparse.ArgumentParser()\nengine.add(p)\nshow(p.parse_args().size)";
    assert_runs(code, &[("--size 4", "4"), ("", "?p.parse_args().size")]);
}

#[test]
fn click_calls_its_command() {
    let code = "import click\n@click.group()\ndef cli(): pass\n@cli.command()\n@click.argument('path')\n\
        @click.option('--n', '-n', 'count', default=2, envvar='N')\n@click.option('--gpu/--no-gpu', default=True)\n\
        @click.pass_context\ndef run_it(ctx, path, count, gpu): show(path, count, gpu)\ncli()";
    assert_runs(
        code,
        &[("run-it", "?path 2 True"), ("N=5 run-it p --no-gpu", "\"p\" 5 False"), ("run-it p -n 3", "\"p\" 3 True")],
    );
}

#[test]
fn typer_and_fire_read_a_signature() {
    let code = "import typer\napp = typer.Typer()\n@app.command()\ndef main(n: int, use_gpu: bool = False, \
        a: float = typer.Option(0.5, '-a'), b: Annotated[int | None, typer.Option('--bee')] = None):\n \
        show(n, use_gpu, a, b)\napp()";
    assert_runs(code, &[("1", "1 False 0.5 None"), ("1 --use-gpu -a 2 --bee 3", "1 True 2.0 3")]);
    let code = "import fire\ndef main(n=1, m=2): show(n, m)\nfire.Fire(main)";
    assert_runs(code, &[("", "1 2"), ("5 --m=0.5", "5 0.5")]);
}

#[test]
fn the_environment_is_only_what_is_given() {
    let code = "import os, sys\nos.environ.setdefault('B', '3')\n\
        show(int(os.getenv('A', 2)), os.environ['B'], 'A' in os.environ, os.environ['C'], sys.argv[1:])";
    assert_runs(code, &[("", "2 \"3\" False ?C []"), ("A=4 B=5 C:=6 x", "4 \"5\" True \"6\" [\"x\"]")]);
}

#[test]
fn values_stand_in_for_constants_and_unknowns() {
    let code = "N = 2\nc = {'k': {'j': 3}}\ndef f(m=4): return m\nsize = count()\n\
        show(N, c['k']['j'], f(), size + 1, cuda.ok())\ninputs([0 for _ in range(N * f())])";
    assert_runs(
        code,
        &[
            ("", "2 3 4 ?size ?cuda.ok(); N f.m"),
            ("N:=1 c[\"k\"][\"j\"]:=1 f.m:=1 size:=1 cuda.ok():=True", "1 1 1 2 True; N f.m"),
        ],
    );
}
