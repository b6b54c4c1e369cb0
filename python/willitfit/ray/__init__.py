"""Asks of Ray's live objects whether they fit, and of a live cluster why it is stuck. It never starts a Ray."""

from __future__ import annotations

from typing import Callable

from .. import _engine
from .._report import Report, WillNotFit
from ._describe import Demand, describe

__all__ = ["explain", "require"]


def require(wanted: object, nodes: object = None, *, strategy: str | None = None) -> Report:
    """Raises `WillNotFit` if Ray would refuse `wanted`, or wait for it for ever. Otherwise it gives the report.

    Args:
        wanted: A list of bundles, a `ScalingConfig`, a `PlacementGroupFactory` or a bound Serve application.
        nodes: The cluster as a list, a text or a path. The default is the connected one, with what is in use on it.
        strategy: How a list of bundles is placed. The default is PACK.
    """
    demands = [describe(wanted, strategy)]
    if nodes is None:
        from . import _cluster

        report = _judge(demands, _cluster.nodes(), _cluster.may_autoscale, are_pending=False)
    else:
        report = _judge(demands, nodes, lambda: False, are_pending=False)
    if report.status == "fails":
        raise WillNotFit(report)
    return report


def explain() -> Report:
    """What is pending on the connected cluster now, and why."""
    from . import _cluster

    nodes = _cluster.nodes()
    return _judge(_cluster.pending(), nodes, _cluster.may_autoscale, are_pending=True)


def _judge(demands: list[Demand], nodes: object, may_autoscale: Callable[[], bool], *, are_pending: bool) -> Report:
    context = {"api": "python", "nodes": nodes}
    status, reports, text = _engine.check_live(demands, context, are_pending, autoscales=False)
    # A cluster that has just started takes a moment to tell, so it is asked only where that matters.
    if status == "fails" and may_autoscale():
        status, reports, text = _engine.check_live(demands, context, are_pending, autoscales=True)
    return Report(status, reports, text or "Nothing is pending.")
