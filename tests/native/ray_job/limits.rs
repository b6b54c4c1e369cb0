//! Large jobs, and programs that never end.

use super::job;
use serde_json::json;

const ACTORS: &str = "import ray\nfrom ray import serve, tune\n@ray.remote(num_gpus=1)\nclass A:\n    def ping(self): return 1\nray.init()\n";

fn status(program: &str, nodes: u32) -> String {
    let nodes = json!([{"resources": {"CPU": 16, "GPU": 1}, "count": nodes}]);
    job(&format!("{ACTORS}{program}"), json!({"nodes": nodes}))["status"].as_str().unwrap().to_owned()
}

#[test]
fn thousands_of_nodes_get_a_verdict() {
    let actors = "all = [A.remote() for _ in range(800)]\nray.get([a.ping.remote() for a in all])";
    assert_eq!([status(actors, 5000), status(actors, 799)], ["fits", "fails"]);
    let replicas =
        "@serve.deployment(num_replicas=800, ray_actor_options={'num_gpus': 1})\nclass M: pass\nserve.run(M.bind())";
    assert_eq!([status(replicas, 5000), status(replicas, 799)], ["fits", "fails"]);
}

#[test]
fn what_is_too_large_to_count_never_fits() {
    for program in [
        "all = [A.remote() for _ in range(10**12)]\nray.get([a.ping.remote() for a in all])",
        "all = []\nwhile True:\n    all.append(A.remote())\n    ray.get(all[-1].ping.remote())",
        "@serve.deployment(num_replicas=10**9)\nclass M: pass\nserve.run(M.bind())",
        "@ray.remote(num_gpus=1)\ndef down(n): return ray.get(down.remote(n + 1))\nray.get(down.remote(0))",
        "@serve.deployment\nclass M: pass\napp = M.bind()\nfor _ in range(3000): app = M.bind(app)\nserve.run(app)",
    ] {
        let status = status(program, 4);
        assert!(status == "fails" || status == "unknown", "{program} is {status}");
    }
}

#[test]
fn a_long_chain_of_owners_ends_without_recursion() {
    let program = "@ray.remote\nclass Link:\n    def __init__(self, next): self.next = next\n\
        last = None\nfor _ in range(3000): last = Link.remote(last)\ndel last\nray.get(A.remote().ping.remote())";
    let small_stack = std::thread::Builder::new().stack_size(1 << 20);
    assert_ne!(small_stack.spawn(|| status(program, 1)).unwrap().join().unwrap(), "fails");
}
