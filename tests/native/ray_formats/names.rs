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
        format!("def f():\n    global n\n    n = 2\nn = 1\nf()\n{COUNT}"),
        format!("def f(n=2):\n    {COUNT}\nif __name__ == '__main__':\n    f()"),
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
fn follows_a_list_that_is_changed_in_place() {
    let list = "b = [{'CPU': 1}]";
    for text in [
        format!("{list}\nb[0]['CPU'] = 2\n{LIST}"),
        format!("{list}\nc = b\nc += [{{'CPU': 2}}]\ndel c[0]\n{LIST}"),
        format!("{list}\nfor i, c in enumerate(b, 2):\n    c['CPU'] = i\n{LIST}"),
        format!("{list}\nc = list(b)\nc[0]['CPU'] *= 2\n{LIST}"),
        format!("d = {{'CPU': 1}}\nb = [d]\nd |= {{'CPU': 2}}\n{LIST}"),
        format!("def grow(b):\n    b.append({{'CPU': 2}})\nb = []\ngrow(b)\n{LIST}"),
    ] {
        assert_eq!(bundles(&text), json!([{"CPU": 2}]), "{text}");
    }
}

#[test]
fn names_what_is_not_settled() {
    let list = "b = [{'CPU': 2}]";
    for (text, name) in [
        (format!("n = args.cpus\n{COUNT}"), "n = args.cpus"),
        (format!("n = 2\ndef f(n=2):\n    {COUNT}"), "n"),
        (format!("n = 2\nif x:\n    n = 3\n{COUNT}"), "n"),
        (format!("n = 2\ntry:\n    n = f()\nexcept E:\n    pass\n{COUNT}"), "n = f()"),
        (format!("n = 2\nwhile x:\n    {COUNT}\n    n += 1"), "n"),
        (format!("n = 2\nfor n in x:\n    pass\n{COUNT}"), "n"),
        (format!("n = 2\nwith x as n:\n    {COUNT}"), "n"),
        (format!("n = 2\nif (n := f()):\n    pass\n{COUNT}"), "n"),
        (format!("n = 2\nm, n = f()\n{COUNT}"), "n"),
        (format!("n = 2\nfrom config import n\n{COUNT}"), "n"),
        (format!("n = 2\nfrom config import *\n{COUNT}"), "n"),
        (format!("n = 2\ndef f():\n    {COUNT}\ndef g():\n    global n\n    n = 3"), "n"),
        (format!("n = 2\ngroups = [{COUNT} for n in x]"), "n"),
        (format!("n = 2\nmake = lambda n: {COUNT}"), "n"),
        (format!("for n in (1, 64):\n    {COUNT}"), "n"),
        (format!("n = 0\nif n:\n    {COUNT}"), "n"),
        (format!("{list}\nb.append(x)\n{LIST}"), "x"),
        (format!("{list}\nadd_gpus(b)\n{LIST}"), "b"),
        (format!("{list}\nfor i in x:\n    {LIST}\n    b.pop()"), "x"),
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
