"""Reads the connected cluster."""

from __future__ import annotations

import json
import time
from collections import Counter
from typing import Any

import ray
from ray._private import state
from ray._private.ray_constants import DEBUG_AUTOSCALING_STATUS
from ray._private.worker import global_worker
from ray.autoscaler._private.util import format_readonly_node_type, format_resource_demand_summary
from ray.autoscaler.v2.sdk import get_cluster_resource_state
from ray.autoscaler.v2.utils import is_autoscaler_v2
from ray.core.generated.common_pb2 import LABEL_OPERATOR_NOT_IN, PlacementStrategy

from ._describe import Demand, call

# Ray's monitor reports every five seconds, and a cluster that has just started has no report yet.
_REPORT_PATIENCE_SECONDS = 15


def nodes() -> list[dict[str, object]]:
    """The nodes that take new work, with what is in use on each."""
    if not global_worker.connected:
        raise RuntimeError(
            "This process is no driver or worker of a Ray cluster. Call ray.init() first, with an address other than "
            "Ray Client's ray://, or pass nodes to require."
        )
    draining, free = state.state.get_draining_nodes(), state.available_resources_per_node()
    running = [node for node in ray.nodes() if node["Alive"] and node["NodeID"] not in draining]
    return [_node(node, free.get(node["NodeID"], {})) for node in running]


def _node(node: dict[str, Any], free: dict[str, float]) -> dict[str, object]:
    # Ray counts in ten-thousandths.
    used = {name: round(total - free.get(name, 0), 4) for name, total in node["Resources"].items()}
    return {
        "name": node["NodeManagerAddress"],
        "resources": node["Resources"],
        "used": {name: amount for name, amount in used.items() if amount > 0},
        "labels": node["Labels"],
    }


def may_autoscale() -> bool:
    """False only if the cluster shows that no autoscaler of Ray's manages its nodes."""
    if global_worker.node.head:
        return False  # ray.init() has started it, which starts no autoscaler.
    if is_autoscaler_v2(fetch_from_server=True):
        return any(node.instance_id for node in get_cluster_resource_state(global_worker.gcs_client).node_states)
    deadline = time.monotonic() + _REPORT_PATIENCE_SECONDS
    while not (node_types := _reported_node_types()) and time.monotonic() < deadline:
        time.sleep(0.1)
    # A monitor that only watches names each node's type after the node.
    watched = {format_readonly_node_type(node["NodeID"]) for node in ray.nodes()}
    return not node_types or not node_types <= watched


def _reported_node_types() -> set[str]:
    status = global_worker.gcs_client.internal_kv_get(DEBUG_AUTOSCALING_STATUS.encode(), None)
    return set(json.loads(status or "{}").get("autoscaler_report", {}).get("node_type_mapping", {}).values())


def pending() -> list[Demand]:
    """Each sort of group, task and actor that waits for resources."""
    cluster = get_cluster_resource_state(global_worker.gcs_client)
    groups = Counter(_group(group) for group in cluster.placement_group_load.placement_group_data)
    demands = [
        Demand(f"<{count} pending {'group' if count == 1 else 'groups'}>", "placement-group", text)
        for text, count in groups.items()
    ]
    for calls in cluster.pending_resource_requests:
        demands += _calls(calls.request, calls.count)
    return demands


def _group(group: Any) -> str:
    # A group that has lost a node keeps its other bundles.
    bundles = [bundle for bundle in group.bundles if not bundle.node_id]
    selectors = [dict(bundle.label_selector) for bundle in bundles]
    strategy = PlacementStrategy.Name(group.strategy)
    topology = dict(group.topology_strategy)
    keywords = {
        "bundles": [dict(sorted(bundle.unit_resources.items())) for bundle in bundles],
        "strategy": None if topology else strategy,
        "name": group.name or None,
        "bundle_label_selector": selectors if any(selectors) else None,
        "topology_strategy": {"ray.io/node-id": strategy, **_strategies(topology)} if topology else None,
    }
    return call("placement_group", keywords)


def _strategies(topology: dict[str, int]) -> dict[str, str]:
    return {label: PlacementStrategy.Name(strategy) for label, strategy in topology.items()}


def _calls(request: Any, count: int) -> list[Demand]:
    """Gives nothing for the call by which `ready()` waits for a group."""
    name = f"{count} pending {'task or actor' if count == 1 else 'tasks or actors'}"
    resources = dict(request.resources_bundle)
    lines = [line.strip() for line in format_resource_demand_summary([(resources, count)])]
    # With fallbacks there are several, and any one will do.
    selector = _selector(request.label_selectors[0]) if len(request.label_selectors) == 1 else None
    # A line of `ray status` tells a call that is in a group, but shows no selector.
    if selector and not any("using placement groups" in line for line in lines):
        options = {"resources": {"CPU": 0, **resources}, "labelSelector": selector}
        return [Demand(f"<{name} with the selector {selector}>", "call-options", options)]
    return [Demand(f"<{name}>", "call-options", line) for line in lines]


def _selector(selector: Any) -> dict[str, str]:
    return {
        it.label_key: f"{'!' if it.operator == LABEL_OPERATOR_NOT_IN else ''}in({','.join(it.label_values)})"
        for it in selector.label_constraints
    }
