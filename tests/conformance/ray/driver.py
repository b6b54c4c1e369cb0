"""Runs cases on a real Ray and writes down what it did with each.

Usage: driver.py PLAN.json ANSWERS.json, inside a network namespace that has only loopback.
"""

from __future__ import annotations

import json
import statistics
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import ray
from ray._private.state import available_resources_per_node, total_resources_per_node
from ray.cluster_utils import Cluster
from ray.util import placement_group, placement_group_table, remove_placement_group
from ray.util.placement_group import PlacementGroup
from ray.util.scheduling_strategies import PlacementGroupSchedulingStrategy

from exports import run_java, run_python

# A group is pending once Ray has failed this often. Retries are sped up, unless the plan is "unhurried".
ATTEMPTS = 200
UNHURRIED_ATTEMPTS = 20
FAST_RETRIES = {
    "gcs_create_placement_group_retry_min_interval_ms": 0,
    "gcs_create_placement_group_retry_max_interval_ms": 0,
}
KEYWORDS = {"CPU": "num_cpus", "GPU": "num_gpus", "memory": "memory"}
REFUSALS = (ValueError, TypeError, OverflowError, ray.exceptions.RaySystemError)

Json = dict[str, Any]
T = TypeVar("T")


def until(answer: Callable[[], T], steady: float = 0.0) -> T:
    """Polls until `answer` has stayed truthy for `steady` seconds. No verdict rests on the deadline."""
    deadline = time.monotonic() + 180
    since = None
    while time.monotonic() < deadline:
        found = answer()
        since = (since or time.monotonic()) if found else None
        if found and time.monotonic() - since >= steady:
            return found
        time.sleep(0.02)
    raise TimeoutError("Ray reached no verdict")


def split(resources: Json) -> Json:
    """Separates the resources that have a keyword of their own from the rest."""
    keywords = {KEYWORDS[name]: quantity for name, quantity in resources.items() if name in KEYWORDS}
    custom = {name: quantity for name, quantity in resources.items() if name not in KEYWORDS}
    return {**keywords, "resources": custom}


def create(group: Json) -> PlacementGroup:
    return placement_group(
        group["bundles"],
        strategy=group.get("strategy"),
        name=group.get("name", ""),
        lifetime=group.get("lifetime"),
        bundle_label_selector=group.get("bundleLabelSelector"),
        topology_strategy=group.get("topologyStrategy"),
    )


def settled(group: PlacementGroup, attempts: int) -> Json | None:
    row = placement_group_table(group)
    stats = row["stats"]
    stuck = stats["scheduling_state"] == "INFEASIBLE" or stats["scheduling_attempt"] >= attempts
    return row if row["state"] == "CREATED" or stuck else None


def queued_demands() -> Iterable[Any]:
    reply = ray._private.worker.global_worker.gcs_client.get_all_resource_usage()
    return reply.resource_usage_data.resource_load_by_shape.resource_demands


def infeasible() -> bool:
    return any(demand.num_infeasible_requests_queued for demand in queued_demands())


def idle() -> bool:
    free = available_resources_per_node()
    reserved = any("_group_" in name for node in free.values() for name in node)
    return not reserved and free == total_resources_per_node() and not infeasible()


@ray.remote
def task() -> bool:
    return True


@ray.remote
class Actor:
    def ready(self) -> bool:
        return True


class Session:
    """One live cluster, which is left idle again after each case."""

    def __init__(self, nodes: list[Json], unhurried: bool) -> None:
        self.cluster = Cluster(enable_token_auth=False)
        self.groups = []
        self.ids = []
        self.attempts = UNHURRIED_ATTEMPTS if unhurried else ATTEMPTS
        head = {"include_dashboard": False, "_system_config": {} if unhurried else FAST_RETRIES}
        for node in nodes:
            started = self.cluster.add_node(
                node_ip_address="127.0.0.1",
                object_store_memory=80 * 2**20,
                labels=node.get("labels"),
                **split(node["resources"]),
                **({} if self.ids else head),
            )
            self.ids.append(started.node_id)
        ray.init(address=self.cluster.address, _node_ip_address="127.0.0.1", log_to_driver=False)

    def close(self) -> None:
        ray.shutdown()
        self.cluster.shutdown()

    def clear(self) -> None:
        if self.groups:
            while self.groups:
                remove_placement_group(self.groups.pop())
            time.sleep(0.1)
        until(idle, steady=0.25)

    def watch(self, group: PlacementGroup) -> Json:
        self.groups.append(group)
        row = until(lambda: settled(group, self.attempts))
        if row["state"] != "CREATED":
            return {"submit": "accepted", "then": "hangs"}
        homes = row["bundles_to_node_id"]
        assignment = [self.ids.index(homes[bundle]) for bundle in range(len(homes))]
        return {"submit": "accepted", "then": "runs", "assignment": assignment}

    def occupy(self, nodes: list[Json]) -> None:
        for node, node_id in zip(nodes, self.ids):
            if node.get("used"):
                self.watch(create({"bundles": [node["used"]], "bundleLabelSelector": [{"ray.io/node-id": node_id}]}))
                time.sleep(0.3)

    def place(self, group: Json, context: Json) -> Json:
        self.occupy(context["nodes"])
        first = answer = self.watch(create(group))
        for _ in range(1, context.get("copies", 1)):
            if answer["then"] == "runs":
                # Lets the nodes report the last copy, so that the next is scored on fresh numbers.
                time.sleep(0.3)
                answer = self.watch(create(group))
        return first if answer["then"] == "runs" else answer

    def call(self, call: Json, context: Json) -> Json:
        options = {**split(call["resources"]), "label_selector": call.get("labelSelector")}
        if "group" in call:
            group = create(call["group"])
            self.watch(group)
            options["scheduling_strategy"] = PlacementGroupSchedulingStrategy(group, call.get("bundleIndex", -1))
        actor = Actor.options(**options).remote() if context["target"] == "actor" else None
        result = actor.ready.remote() if actor else task.options(**options).remote()

        def done() -> bool:
            return bool(ray.wait([result], timeout=0)[0])

        pending_group = "group" in call and placement_group_table(group)["state"] != "CREATED"
        until(lambda: done() or pending_group or infeasible(), steady=0.1)
        # A call looks infeasible for a moment while the nodes hear of a new group.
        if not done():
            until(lambda: done() or pending_group or infeasible(), steady=3)
        ran = done() and ray.get(result)
        ray.kill(actor) if actor else ray.cancel(result, force=True)
        return {"submit": "accepted", "then": "runs" if ran else "hangs"}

    def answer(self, case: Json) -> Json:
        run = self.place if case["kind"] == "placement-group" else self.call
        try:
            return run(case["input"], case["context"])
        except REFUSALS:
            return {"submit": "rejected"}
        finally:
            self.clear()

    def time(self, group: Json) -> float:
        """The median milliseconds from asking for a group to hearing that it is placed."""
        samples = []
        for _ in range(15):
            start = time.perf_counter()
            self.groups.append(create(group))
            assert self.groups[-1].wait(60)
            samples.append((time.perf_counter() - start) * 1000)
            self.clear()
        return statistics.median(samples)


def carry_out(plan: Json, session: Session) -> Json | list[Json]:
    if "cases" in plan:
        return [session.answer(case) for case in plan["cases"]]
    return {
        "milliseconds": session.time(plan["timed"]),
        "python": [run_python(code) for code in plan["python"]],
        "java": run_java(plan["java"], session.cluster.address),
    }


def main() -> None:
    answers = []
    for plan in json.loads(Path(sys.argv[1]).read_text()):
        session = Session(plan["nodes"], plan.get("unhurried", False))
        try:
            answers.append(carry_out(plan, session))
        finally:
            session.close()
    Path(sys.argv[2]).write_text(json.dumps(answers))


if __name__ == "__main__":
    main()
