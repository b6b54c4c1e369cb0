"""Writes Ray's live objects down as the code that would make them, for the engine's readers to judge."""

from __future__ import annotations

import dataclasses
import dis
import sys
from collections.abc import Mapping, Sequence
from enum import Enum
from itertools import groupby
from keyword import iskeyword
from numbers import Integral, Real
from typing import Any, NamedTuple

from ..types import Kind


class Demand(NamedTuple):
    name: str
    kind: Kind
    text_or_value: object


def describe(wanted: Any, strategy: str | None) -> Demand:
    if isinstance(wanted, Sequence) and not isinstance(wanted, str):
        return Demand("<bundles>", "placement-group", {"bundles": wanted, "strategy": strategy})
    if strategy is not None:
        raise TypeError("strategy goes only with a list of bundles.")
    if _is_instance(wanted, "ray.train.v2.api.config", "ScalingConfig"):
        fields = dataclasses.fields(wanted)
        given = {it.name: getattr(wanted, it.name) for it in fields if getattr(wanted, it.name) != it.default}
        return Demand("<ScalingConfig>", "placement-group", call("ScalingConfig", given))
    if _is_instance(wanted, "ray.air.config", "ScalingConfig"):
        # Train V1 adds the trainer's own resources.
        return _factory("<ScalingConfig>", wanted.as_placement_group_factory())
    if _is_instance(wanted, "ray.tune.execution.placement_groups", "PlacementGroupFactory"):
        return _factory("<PlacementGroupFactory>", wanted)
    if _is_instance(wanted, "ray.serve.deployment", "Application"):
        return Demand("<application>", "ray-job", _application(wanted))
    raise TypeError(
        "require takes a list of bundles, a ScalingConfig, a PlacementGroupFactory or the application that "
        f"bind() gives, not {type(wanted).__name__}."
    )


def _is_instance(value: object, module: str, name: str) -> bool:
    """Imports nothing: a library that is not imported yet has no instances, and it may not be installed."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _factory(name: str, factory: Any) -> Demand:
    return Demand(name, "placement-group", call("placement_group", factory._bound.arguments))


def _application(application: object) -> str:
    """A program that runs each deployment of the graph, on a line of its own."""
    from ray.serve._private.build_app import build_app

    built = build_app(application, name="default", route_prefix="/", make_deployment_handle=lambda *_: None)
    *others, ingress = filter(None, [built.ingress_request_router_deployment, *built.deployments])
    lines = [
        "from ray import serve",
        "import application",
        "bound = []",
        *(f"bound.append({_deployment(other)}.bind())" for other in others),
        # It blocks, so requests come, and a deployment that is scaled to zero counts too.
        f"serve.run({_deployment(ingress)}.bind(*bound), blocking=True)",
    ]
    return "\n".join(lines)


def _deployment(deployment: Any) -> str:
    config, replica = deployment._deployment_config, deployment._replica_config
    options = {
        "name": deployment.name,
        "num_replicas": None if config.autoscaling_config else config.num_replicas,
        "autoscaling_config": _fields(config.autoscaling_config, "min_replicas", "initial_replicas", "max_replicas"),
        # A runtime environment asks for nothing, and may hold secrets that a report must not quote.
        "ray_actor_options": {key: value for key, value in replica.ray_actor_options.items() if key != "runtime_env"},
        "max_replicas_per_node": replica.max_replicas_per_node,
        "placement_group_bundles": replica.placement_group_bundles,
        "placement_group_strategy": replica.placement_group_strategy,
        "placement_group_bundle_label_selector": replica.placement_group_bundle_label_selector,
        "gang_scheduling_config": _fields(config.gang_scheduling_config, "gang_size", "gang_placement_strategy"),
        "deployment_actors": config.deployment_actors,
    }
    code = "lambda: None"
    if _calls_as_it_starts(deployment.func_or_class):
        # The engine takes code that it is not given to ask for anything.
        is_a_name = deployment.name.isidentifier() and not iskeyword(deployment.name)
        code = f"application.{deployment.name if is_a_name else 'Deployment'}"
    return call("serve.deployment", options, code)


def _fields(config: object, *names: str) -> dict[str, object] | None:
    fields = {name: getattr(config, name, None) for name in names}
    return {name: value for name, value in fields.items() if value is not None} or None


def _calls_as_it_starts(definition: object) -> bool:
    """Whether a replica calls anything before it is ready."""
    if not isinstance(definition, type):
        return isinstance(definition, str)
    methods = [getattr(definition, name, None) for name in ("__init__", "reconfigure", "check_health")]
    codes = [method.__code__ for method in methods if method is not None and hasattr(method, "__code__")]
    return any(step.opname.startswith("CALL") for code in codes for step in dis.get_instructions(code))


def call(function: str, keywords: Mapping[str, object], *positional: str) -> str:
    """A call with the keywords that have a value."""
    given = [f"{keyword}={_source(value)}" for keyword, value in keywords.items() if value is not None]
    return f"{function}({', '.join([*positional, *given])})"


def _source(value: object) -> str:
    if isinstance(value, Enum):
        return _source(value.value)
    if value is None or isinstance(value, bool):
        return repr(value)
    if isinstance(value, str):
        return repr(str(value))
    if isinstance(value, Integral):
        return repr(int(value))
    if isinstance(value, Real):
        return repr(float(value))
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_source(key)}: {_source(item)}" for key, item in value.items()) + "}"
    if isinstance(value, tuple):
        return "(" + "".join(f"{_source(item)}, " for item in value).rstrip() + ")"
    if isinstance(value, list):
        runs = [(item, len(list(run))) for item, run in groupby(map(_source, value))]
        if len(runs) in (0, len(value)):
            return "[" + ", ".join(item for item, _ in runs) + "]"
        return " + ".join(f"[{item}] * {count}" if count > 1 else f"[{item}]" for item, count in runs)
    # The engine takes this for a value that it cannot know, as a search space of Tune's is.
    return f"application.{type(value).__name__}"
