//! Where all is known, the results are Python's own.

use super::{assert_traces, trace_of};
use crate::syntax::python::{Invocation, Program};

#[test]
fn works_out_expressions() {
    assert_traces(&[
        ("show(7 // -2, 7 % -2, 7 / 2, 2 ** -1, 7.5 // 2, True + 1)", "-4 -1 3.5 0.5 3.0 2"),
        ("show(1 < 2 < 3, 1 < 3 < 2, 'a' in 'cab', 2 not in [1], None is None)", "True False True True True"),
        ("show(0 or 'a', 1 and [], not 0, 2 if [] else 3)", "\"a\" [] True 3"),
        (
            "n = 7\nshow(f'a-{n:03d}-{n / 2:.1f}', '%s-%d' % ('a', n), '{}{k}'.format(1, k=2))",
            "\"a-007-3.5\" \"a-7\" \"12\"",
        ),
        (
            "show('a, b'.replace(' ', '').upper().split(','), '-'.join(['x', 'y']), 'abc'[1:])",
            "[\"A\", \"B\"] \"x-y\" \"bc\"",
        ),
        ("a = [1, 2, 3, 4]\nshow(a[::-2], a[-1], a[1:-1], (*a[:1], 5))", "[4, 2] 4 [2, 3] [1, 5]"),
        ("show([a * b for a in range(1, 3) for b in (1, 5) if a * b != 5])", "[1, 2, 10]"),
        ("show({k: v for k, v in zip('ab', [1, 2])}, list(enumerate('a', 1)))", "{\"a\": 1, \"b\": 2} [[1, \"a\"]]"),
        (
            "show(sorted([3, 1, 2], key=lambda n: -n), max(1, 2), sum(n for n in range(4)), round(2.5))",
            "[3, 2, 1] 2 6 2",
        ),
        ("show(list(map(int, '1,2'.split(','))), any([0, 1]), len({1, 1, 2}))", "[1, 2] True 2"),
        ("import math\nshow(math.ceil(5 / 2), isinstance(1, (str, int)), isinstance(None, dict))", "3 True False"),
    ]);
}

#[test]
fn changes_lists_and_dicts_in_place() {
    assert_traces(&[
        ("a = []\nb = a\nb += [1]\na.append(2)\na.insert(0, a.pop())\nshow(b)", "[2, 1]"),
        ("d = {'a': 1}\nd.update(b=2)\nd.setdefault('c', []).append(d.pop('a'))\nshow(d)", "{\"b\": 2, \"c\": [1]}"),
        ("b = [{'n': 1}] * 2\nb[0]['n'] = 3\nshow(b[1])", "{\"n\": 3}"),
        ("import copy\na = {'b': [1]}\nc = copy.deepcopy(a)\nc['b'].clear()\nshow(a, c)", "{\"b\": [1]} {\"b\": []}"),
        ("from collections import defaultdict\nd = defaultdict(int)\nd['a'] += 2\nshow(d)", "{\"a\": 2}"),
        ("a, *b, c = range(4)\nshow(a, b, c)", "0 [1, 2] 3"),
    ]);
}

#[test]
fn follows_functions() {
    assert_traces(&[
        (
            "def f(a, b=2, *c, d=4, **e): show(a, b, c, d, e)\nf(1)\nf(*[1, 3, 5], **{'x': 6})",
            "1 2 [] 4 {}; 1 3 [5] 4 {\"x\": 6}",
        ),
        ("def f(n): return 1 if n < 2 else n * f(n - 1)\nif __name__ == '__main__': show(f(5))", "120"),
        ("def f():\n n = 1\n def g():\n  nonlocal n\n  n += 1\n  return n\n return g\ng = f()\ng()\nshow(g())", "3"),
        ("n = 1\ndef f():\n global n\n n = 2\nf()\nshow(n)", "2"),
        ("def f():\n yield 1\n yield from [2]\nshow(list(f()))", "[1, 2]"),
        (
            "import asyncio\nasync def f(n): return n\nasync def g(): return await asyncio.gather(f(1), f(2))\nshow(asyncio.run(g()))",
            "[1, 2]",
        ),
        (
            "import functools\ndef twice(f):\n @functools.wraps(f)\n def g(): return 2 * f()\n return g\n@twice\n@traced\ndef f(): return 2\nshow(f())",
            "4",
        ),
        ("import functools\n@functools.lru_cache(8)\ndef f(n): show(n)\nf(1), f(2), f(1)", "1; 2"),
        (
            "from itertools import cycle, count\nc = cycle('ab')\nshow(next(c), [*zip(c, count(5), range(2))])",
            "\"a\" [[\"b\", 5, 0], [\"a\", 6, 1]]",
        ),
        ("from functools import partial\ndef f(a, b): return a - b\nshow(partial(f, b=1)(3))", "2"),
    ]);
}

#[test]
fn follows_classes() {
    let base =
        "class A:\n n = 1\n def __init__(self, m): self.m = m\n @property\n def sum(self): return self.n + self.m\n";
    let derived =
        "class B(A):\n n = 5\n def __init__(self): super().__init__(2)\n @classmethod\n def new(cls): return cls()\n";
    let record = "from dataclasses import *\nimport dataclasses as d\n@d.dataclass(frozen=True)\nclass C:\n a: int\n b: int = 2\n c: list = d.field(default_factory=list)\n";
    assert_traces(&[
        (
            &format!("{base}{derived}show(A(1).sum, B.new().sum, isinstance(B(), A), hasattr(B(), 'x'))"),
            "2 7 True False",
        ),
        (&format!("{record}show(d.asdict(d.replace(C(1), b=3)), C.b)"), "{\"a\": 1, \"b\": 3, \"c\": []} 2"),
        (
            "from pydantic import BaseModel, Field\nclass C(BaseModel):\n n: int = Field(4)\nshow(C().n, C(n=1).n)",
            "4 1",
        ),
        (
            "import enum\nclass E(str, enum.Enum):\n A = 'a'\n B = 'b'\nshow(E('a') == E.A, E.A == E.B, E.B == 'b', E.B.value)",
            "True False True \"b\"",
        ),
    ]);
}

#[test]
fn follows_statements() {
    assert_traces(&[
        ("for n in range(5):\n if n == 1: continue\n if n == 3: break\n show(n)\nelse: show('all')", "0; 2"),
        ("n = 0\nwhile True:\n n += 1\n if n > 4: break\nshow(n)", "5"),
        ("try:\n {}['a']\n show(1)\nexcept ValueError: show(2)\nexcept LookupError: show(3)\nfinally: show(4)", "3; 4"),
        ("class E(OSError): pass\ntry: raise E('why')\nexcept OSError: show(1)", "1"),
        ("import sys\ntry: sys.exit(0)\nexcept Exception: show(1)\nshow(2)", ""),
        ("match 'b':\n case 'a': show(1)\n case 'b' | 'c': show(2)\n case _: show(3)", "2"),
        ("class C:\n def __enter__(self): return 1\n def __exit__(self, *a): show(2)\nwith C() as n: show(n)", "1; 2"),
        (
            "import contextlib\n@contextlib.contextmanager\ndef c():\n show(1)\n yield 2\n show(3)\nwith c() as n: show(n)",
            "1; 2; 3",
        ),
    ]);
}

#[test]
fn imports_among_the_given_files() {
    let files = [
        ("config.py", "N = 2\nif __name__ == '__main__': show('main')"),
        ("pkg/__init__.py", "from .inner import twice"),
        ("pkg/inner.py", "import config\nfrom . import other\ndef twice(): return 2 * config.N + other.M"),
        ("pkg/other.py", "M = 1"),
    ];
    let main = "import pkg.inner, absent\nfrom config import *\nshow(N, pkg.twice(), absent.n)\ninputs(N)";
    let program = Program::new(main).with_files(files.map(|(path, text)| (path.into(), text.into())));
    let (trace, run) = trace_of(&program, &Invocation::default());
    assert_eq!(trace, "2 5 ?absent.n; config.N");
    assert_eq!(run.missing_files, ["absent.py", "absent/__init__.py"]);
}

#[test]
fn loads_settings_from_a_given_file() {
    let main = "import json, yaml\nwith open('./conf.yaml') as file: c = yaml.safe_load(file)\n\
        show(c['size']['n'], json.loads('{\"a\": [1.5]}'), json.load(open('b.json')))\ninputs(c['size']['n'])";
    let program = Program::new(main).with_files([("conf.yaml".into(), "size:\n  n: 3\n".into())]);
    let (trace, run) = trace_of(&program, &Invocation::default());
    assert_eq!(trace, r#"3 {"a": [1.5]} ?json.load(open('b.json')); conf.yaml["size"]["n"]"#);
    assert!(run.missing_files.contains(&"b.json".into()));
}

#[test]
fn reads_a_notebook_with_places_in_its_json() {
    let notebook = r##"{"cells": [
        {"cell_type": "markdown", "source": ["show(0)"]},
        {"cell_type": "code", "source": ["!pip install 'x\n", "%load_ext y\n", "s = \"\u00e9\ud83e\udd80\"; n = 12"]},
        {"cell_type": "code", "source": "%%bash\necho ("},
        {"cell_type": "code", "source": "%%time\nshow(n, len(s))"}]}"##;
    let program = Program::new(notebook);
    let (trace, run) = trace_of(&program, &Invocation::default());
    assert_eq!((trace.as_str(), program.syntax_errors().len()), ("12 2", 0));
    let written: Vec<_> = run.inputs.iter().map(|input| input.place.span.of(notebook)).collect();
    assert_eq!(written, [r#"\"\u00e9\ud83e\udd80\""#, "12"]);
}

#[test]
fn a_value_is_what_cpython_gives_or_is_unknown() {
    let programs = include_str!("against_cpython.txt").trim_end().split("\n\n").skip(1);
    let wrong = programs.filter_map(|code| {
        let (_, expected) = code.rsplit_once("# ").unwrap();
        let (trace, run) = trace_of(&Program::new(code), &Invocation::default());
        let is_unknown = trace.starts_with('?') || !run.gaps.is_empty();
        let is_right = trace == expected.trim_end_matches('?') || (expected.ends_with('?') && is_unknown);
        (!is_right).then(|| format!("{code}\n  gave {trace}\n\n"))
    });
    assert_eq!(wrong.collect::<String>(), "");
}

#[test]
fn pydantic_settings_are_unknown_only_if_a_file_may_give_them() {
    let trace = |body: &str| {
        let code = format!(
            "from pydantic_settings import BaseSettings\nclass S(BaseSettings):\n n: int = 1\n{body}\nshow(S().n)"
        );
        trace_of(&Program::new(&code), &Invocation::default()).0
    };
    assert_eq!(trace(""), "1");
    assert!(trace(" model_config = {'env_file': '.env'}").starts_with('?'));
}

#[test]
fn finds_settings_by_their_paths() {
    let files = [
        ("conf/job.yaml", "size: 3\nall: ${size}\ntrain:\n  gpus: 1\n"),
        ("conf/sum.yaml", "defaults: [job]\nsize: 1"),
    ];
    let program = |code: &str| {
        let main =
            format!("import hydra, os, yaml\nfrom pathlib import Path\nHERE = os.path.dirname(__file__)\n{code}");
        Program::new(&main).with_files(files.map(|(path, text)| (path.into(), text.into())))
    };
    for source in [
        "open(os.path.join(HERE, 'conf', 'job.yaml'))",
        "open(f'{HERE}/conf/job.yaml')",
        "open(HERE + '/other/../conf/job.yaml')",
        "(Path(__file__).resolve().parent / 'conf/job.yaml').read_text()",
        "Path('conf/a.yaml').with_name('job.yaml').open()",
        "open(str(Path(__file__).parents[0].joinpath('conf', 'job.yaml')))",
    ] {
        let (trace, _) = trace_of(&program(&format!("show(yaml.safe_load({source})['size'])")), &Invocation::default());
        assert_eq!(trace, "3", "{source}");
    }
    for (name, words, expected) in [
        ("job", "", "3 1 ?${size}"),
        ("job", "train.gpus=8", "3 8 ?${size}"),
        ("sum", "", "?c.size ?c.train.gpus ?c.all"),
    ] {
        let main = format!("@hydra.main('conf', '{name}')\ndef main(c): show(c.size, c.train.gpus, c.all)\nmain()");
        let args = words.split_whitespace().map(String::from).collect();
        let (trace, _) = trace_of(&program(&main), &Invocation { args, ..Invocation::default() });
        assert_eq!(trace, expected, "{name} {words}");
    }
}
