"""Runs whole programs on one real Ray cluster, and writes a line of JSON about each as it ends.

Usage: runner.py PLAN.json ANSWERS.jsonl, inside a network namespace that has only loopback.

A plan has `nodes`, `imports`, `idleSeconds` and `programs`. With `explains`, the Python package is asked about each
hang, and with `workers`, an autoscaler adds such nodes to the first. A run has its `end`, and may have the `error`
that it raised, the `statuses` and the `explanation` of its hang, and the `note` that it left in a file of that name.
"""

import contextlib
import json
import multiprocessing
import os
import runpy
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import ray

# isort: split
import psutil  # Ray carries its own copy, and puts it on the path.
from click.testing import CliRunner
from ray._private.state import actors, available_resources_per_node, total_resources_per_node
from ray.cluster_utils import Cluster
from ray.scripts.scripts import status
from ray.util import list_named_actors, placement_group_table

import autoscaler

RUNS = 2
PAUSE_SECONDS = 0.5
# A run that lasts this long has no verdict. It is never called a hang.
PATIENCE_SECONDS = 400

Json = dict[str, Any]


def execute(program: Json, folder: str, address: str) -> None:
    """The program's own process. If it raises, the exception is left in the file `error`."""
    os.chdir(folder)
    os.environ.update(program["env"], RAY_ADDRESS=address)
    Path("job.py").write_text(program["text"])
    sys.argv = ["job.py", *program["args"]]
    try:
        runpy.run_path("job.py", run_name="__main__")
    except Exception as error:
        Path("error").write_text(type(error).__name__)
        raise
    finally:
        ray.shutdown()


def pending_demands() -> list[str]:
    usage = ray._private.worker.global_worker.gcs_client.get_all_resource_usage().resource_usage_data
    calls = [str(sorted(demand.shape.items())) for demand in usage.resource_load_by_shape.resource_demands]
    groups = [key for key, row in placement_group_table().items() if row["state"] == "PENDING"]
    return sorted(calls + groups)


def runnable_threads(processes: list[psutil.Process]) -> set[Path]:
    """The threads that are on a processor, or queue for one."""
    found = set()
    for process in processes:
        try:
            for stat in Path(f"/proc/{process.pid}/task").glob("*/stat"):
                if stat.read_text().rpartition(") ")[2][0] in "RD":
                    found.add(stat)
        except OSError:
            continue  # It has just ended, which the next look sees as a change.
    return found


class IdleClock:
    """Counts the time for which the same demands have been pending while nothing changed and nothing worked.

    A thread that is runnable at two looks in a row is at work, however little of a processor it gets.
    """

    def __init__(self) -> None:
        self.seconds = 0.0
        self.state: object = None
        self.runnable: set[Path] = set()

    def look(self) -> None:
        demands = pending_demands()
        if not demands:
            self.seconds, self.state = 0.0, None
            return
        processes = psutil.Process().children(recursive=True)
        state = (demands, available_resources_per_node(), {process.pid for process in processes})
        runnable = runnable_threads(processes)
        if state != self.state:
            self.seconds = 0.0
        elif not runnable & self.runnable:
            self.seconds += PAUSE_SECONDS
        self.state, self.runnable = state, runnable


def start_cluster(plan: Json) -> Cluster:
    cluster = Cluster(enable_token_auth=False)
    head = {"include_dashboard": False, "include_log_monitor": False}
    if "workers" in plan:
        head |= autoscaler.head_options(plan["workers"], Path(sys.argv[1]).with_name("autoscaler.json"))
    for index, node in enumerate(plan["nodes"]):
        custom = dict(node["resources"])
        cluster.add_node(
            node_ip_address="127.0.0.1",
            object_store_memory=200 * 2**20,
            num_cpus=custom.pop("CPU", 0),
            num_gpus=custom.pop("GPU", 0),
            memory=custom.pop("memory"),
            resources=custom,
            **(head if index == 0 else {}),
        )
    ray.init(address=cluster.address, _node_ip_address="127.0.0.1", log_to_driver=False)
    return cluster


def ray_status(address: str, *flags: str) -> str:
    return CliRunner().invoke(status, ["--address", address, *flags], catch_exceptions=False).stdout


def is_all_free() -> bool:
    """Whether nothing is held, but for objects and the sliver of a node by which a library pins its own actors."""
    free = available_resources_per_node()
    return all(
        free.get(node, {}).get(name) == total
        for node, totals in total_resources_per_node().items()
        for name, total in totals.items()
        if name != "object_store_memory" and not name.startswith("node:")
    )


def clear_cluster() -> None:
    """Ends what outlives a program, and waits until all is free again."""
    for named in list_named_actors(all_namespaces=True):
        if named["name"] == "SERVE_CONTROLLER_ACTOR":
            from ray import serve

            for application in serve.status().applications:
                serve.delete(application)
        elif named["namespace"] == "shared":
            ray.kill(ray.get_actor(**named))
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (
        pending_demands()
        or actors(actor_state_name="PENDING_CREATION")
        or any(row["state"] != "REMOVED" for row in placement_group_table().values())
        or not is_all_free()
    ):
        if time.monotonic() > deadline:
            raise TimeoutError("The cluster did not become free again")
        time.sleep(PAUSE_SECONDS / 4)


def watch(driver: multiprocessing.Process, idle_seconds: float) -> str:
    clock, deadline = IdleClock(), time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        driver.join(PAUSE_SECONDS)
        if driver.exitcode is not None:
            return "finishes" if driver.exitcode == 0 else "dies"
        clock.look()
        if clock.seconds >= idle_seconds:
            return "hangs"
    return "slow"


def explanation() -> Json:
    from willitfit.ray import explain

    report = explain()
    return {"status": report.status, "text": str(report)}


def run(program: Json, address: str, plan: Json) -> Json:
    with tempfile.TemporaryDirectory() as folder:
        driver = multiprocessing.Process(target=execute, args=(program, folder, address))
        driver.start()
        answer: Json = {"end": watch(driver, plan["idleSeconds"])}
        if answer["end"] == "hangs":
            answer["statuses"] = [ray_status(address), ray_status(address, "-v")]
            if plan.get("explains"):
                answer["explanation"] = explanation()
        driver.kill()
        driver.join()
        error, note = Path(folder, "error"), Path(folder, "note")
        if error.exists():
            answer = {"end": "raises", "error": error.read_text()}
        if note.exists():
            answer["note"] = json.loads(note.read_text())
    clear_cluster()
    return answer


def main() -> None:
    plan = json.loads(Path(sys.argv[1]).read_text())
    # Each program's process is forked from one that has imported Ray, which saves most of its start.
    multiprocessing.set_start_method("forkserver")
    multiprocessing.set_forkserver_preload(["ray", "ray.scripts.scripts", *plan["imports"]])
    cluster = start_cluster(plan)
    try:
        for program in plan["programs"]:
            runs = [run(program, cluster.address, plan) for _ in range(RUNS)]
            with Path(sys.argv[2]).open("a") as answers:
                print(json.dumps({"id": program["id"], "runs": runs}), file=answers)
    finally:
        started = psutil.Process().children(recursive=True)
        ray.shutdown()
        cluster.shutdown()
        # The nodes that an autoscaler has added would outlive it.
        for process in started:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


if __name__ == "__main__":
    main()
