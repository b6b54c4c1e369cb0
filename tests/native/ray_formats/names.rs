//! A name is followed only where the text settles its value.

use super::{bundles, group};
use serde_json::json;
use willitfit::Effect;

const COUNT: &str = "placement_group([{'CPU': n}])";
const LIST: &str = "placement_group(b)";

#[test]
fn follows_a_name_that_is_settled() {
    for text in [
        format!("n = 1\nn = 2\n{COUNT}\nn = 3"),
        format!("n = 1\nn += 1\n{COUNT}"),
        format!("m = n = 2\n{COUNT}"),
        format!("m, n = 1, 2\n{COUNT}"),
        format!("def f():\n    {COUNT}\nn = 2"),
        format!("n = 2\ndef g(n):\n    n = 5\n{COUNT}"),
        format!("n = 2\nclass A:\n    n = 5\n    def f(self):\n        {COUNT}"),
        format!("if x:\n    n = 2\n    {COUNT}\nelse:\n    n = 3"),
        format!("with x:\n    n = 2\n{COUNT}"),
        format!("for i in x:\n    n = 2\n    {COUNT}\n    n = 3"),
        format!("n = 2\nsquares = [n for n in x]\nd[n] = self.n = 4\n{COUNT}"),
        format!("b = [{{'CPU': 2}}]\nprint(b)\n{LIST}\nb.append(1)"),
        format!("b = []\nb += [{{'CPU': 2}}]\n{LIST}"),
        format!("d = {{'CPU': 2}}\nb = [d]\nb += []\nb += []\n{LIST}"),
    ] {
        assert_eq!(bundles(&text), json!([{"CPU": 2}]), "{text}");
    }
}

#[test]
fn names_what_is_not() {
    let list = "b = [{'CPU': 2}]";
    for (text, name) in [
        (format!("n = args.cpus\n{COUNT}"), "n = args.cpus"),
        (format!("n = 2\ndef f(n=2):\n    {COUNT}"), "n"),
        (format!("n = 2\nif x:\n    n = 3\n{COUNT}"), "n"),
        (format!("n = 2\nif x: n = 3\n{COUNT}"), "n"),
        (format!("n = 2\ntry:\n    n = f()\nexcept E:\n    pass\n{COUNT}"), "n"),
        (format!("n = 2\nwhile x:\n    {COUNT}\n    n += 1"), "n"),
        (format!("n = 2\nfor n in x:\n    pass\n{COUNT}"), "n"),
        (format!("n = 2\nwith x as n:\n    {COUNT}"), "n"),
        (format!("n = 2\nif (n := f()):\n    pass\n{COUNT}"), "n"),
        (format!("n = 2\nm, n = f()\n{COUNT}"), "n"),
        (format!("n = 2\nfrom config import n\n{COUNT}"), "n"),
        (format!("n = 2\nfrom config import *\n{COUNT}"), "n"),
        (format!("n = 2\ndef f():\n    global n\n    n = 3\n{COUNT}"), "n"),
        (format!("n = 2\ndef f():\n    {COUNT}\nn = 3"), "n"),
        (format!("n = 2\ngroups = [{COUNT} for n in x]"), "n"),
        (format!("n = 2\nmake = lambda n: {COUNT}"), "n"),
        (format!("{list}\nb.append(x)\n{LIST}"), "b"),
        (format!("{list}\nb[0]['GPU'] = 1\n{LIST}"), "b"),
        (format!("{list}\ndel b[0]\n{LIST}"), "b"),
        (format!("{list}\nc = b\nc.pop()\n{LIST}"), "b"),
        (format!("{list}\nc = b\nc += [x]\n{LIST}"), "b"),
        (format!("{list}\nfor i, c in enumerate(b):\n    c['GPU'] = i\n{LIST}"), "b"),
        (format!("{list}\nadd_gpus(b)\n{LIST}"), "b"),
        (format!("{list}\nfor i in x:\n    {LIST}\n    b.pop()"), "b"),
        (format!("d = {{'CPU': 2}}\nb = [d]\nd['GPU'] = 1\n{LIST}"), "d"),
        (format!("d = {{'CPU': 2}}\nb = [d]\nd |= {{'GPU': 1}}\n{LIST}"), "d"),
        (format!("{list}\nc = list(b)\nc[0]['GPU'] = 1\n{LIST}"), "b"),
        ("placement_group([{'CPU': 1}] * args.n)".into(), "args.n"),
        ("placement_group([{'CPU': 1} for _ in range(world_size)])".into(), "world_size"),
        ("placement_group([{f'node:{ip}': 1}])".into(), "f'node:{ip}'"),
        ("placement_group(**options)".into(), "options"),
        ("ScalingConfig(num_workers=2, use_gpu=cuda.is_available())".into(), "cuda.is_available()"),
    ] {
        let report = group(&text);
        assert_eq!(report.problems.len(), 1, "{text}\n{:#?}", report.problems);
        let problem = report.only();
        assert_eq!((problem.effect, problem.fixes.len()), (Effect::Unknown, 0), "{text}");
        assert!(problem.message.contains(&format!("\"{name}\"")), "{text}\n{}", problem.message);
    }
}
