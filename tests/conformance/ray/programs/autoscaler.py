"""Gives a test cluster Ray's own autoscaler, which starts its nodes as processes on this machine."""

import json
import os
from pathlib import Path
from typing import Any

from ray.autoscaler._private.fake_multi_node.node_provider import FAKE_HEAD_NODE_ID, FAKE_HEAD_NODE_TYPE

# The provider looks for the head at this port.
GCS_PORT = 6379


def head_options(workers: dict[str, Any], config_file: Path) -> dict[str, Any]:
    """The options of a head whose autoscaler may add `count` nodes with these `resources`."""
    resources = {**workers["resources"], "object_store_memory": 100 * 2**20}
    config = {
        "cluster_name": "conformance",
        "max_workers": workers["count"],
        "idle_timeout_minutes": 60,
        "provider": {
            # Under its own name, it needs a file of defaults that Ray's wheel leaves out.
            "type": "external",
            "module": "ray.autoscaler._private.fake_multi_node.node_provider.FakeMultiNodeProvider",
            "use_node_id_as_ip": True,
            "disable_node_updaters": True,
            "disable_launch_config_check": True,
            "launch_multiple": True,
        },
        "head_node_type": FAKE_HEAD_NODE_TYPE,
        "available_node_types": {
            FAKE_HEAD_NODE_TYPE: {"resources": {}, "node_config": {}, "min_workers": 0, "max_workers": 0},
            "worker": {"resources": resources, "node_config": {}, "min_workers": 0, "max_workers": workers["count"]},
        },
        "auth": {},
        "docker": {},
        "file_mounts": {},
        "cluster_synced_files": [],
        "initialization_commands": [],
        "setup_commands": [],
        "head_setup_commands": [],
        "worker_setup_commands": [],
        "head_start_ray_commands": [],
        "worker_start_ray_commands": [],
    }
    config_file.write_text(json.dumps(config))
    os.environ["RAY_FAKE_CLUSTER"] = "1"
    identity = {"RAY_OVERRIDE_NODE_ID_FOR_TESTING": FAKE_HEAD_NODE_ID, "RAY_CLOUD_INSTANCE_ID": FAKE_HEAD_NODE_ID}
    return {"autoscaling_config": str(config_file), "gcs_server_port": GCS_PORT, "env_vars": identity}
