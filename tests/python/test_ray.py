"""What `willitfit.ray` does without Ray. The conformance command tries it on real objects and nodes."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

import willitfit.ray
from willitfit import WillNotFit
from willitfit.ray import explain, require
from willitfit.ray._describe import Demand, call

NODES = [{"resources": {"CPU": 4, "GPU": 2}, "used": {"GPU": 1}}]


class Cluster(SimpleNamespace):
    """Stands in for the module that reads the connected cluster."""

    autoscales = False
    demands: tuple[Demand, ...] = ()

    def nodes(self) -> object:
        return NODES

    def may_autoscale(self) -> bool:
        return self.autoscales

    def pending(self) -> list[Demand]:
        return list(self.demands)


@pytest.fixture
def cluster(monkeypatch: pytest.MonkeyPatch) -> Cluster:
    cluster = Cluster()
    monkeypatch.setattr(willitfit.ray, "_cluster", cluster, raising=False)
    return cluster


def test_given_nodes_need_no_ray() -> None:
    assert require([{"GPU": 1}], NODES).status == "fits"
    assert "ray" not in sys.modules


def test_what_never_fits_raises_with_the_report() -> None:
    with pytest.raises(WillNotFit, match="ask for 3 GPU in all, and the nodes have 2 GPU") as raised:
        require([{"GPU": 1}] * 3, NODES)
    assert str(raised.value) == str(raised.value.report)


def test_a_strategy_counts() -> None:
    assert require([{"CPU": 1}] * 2, NODES).status == "fits"
    with pytest.raises(WillNotFit, match="STRICT_SPREAD"):
        require([{"CPU": 1}] * 2, NODES, strategy="STRICT_SPREAD")


@pytest.mark.parametrize("wanted", [{"GPU": 1}, "GPU", None, object()])
def test_another_object_is_refused(wanted: object) -> None:
    with pytest.raises(TypeError, match="a list of bundles"):
        require(wanted, NODES)


@pytest.mark.usefixtures("cluster")
def test_a_busy_cluster_does_not_raise() -> None:
    assert require([{"GPU": 2}]).status == "waits"


def test_the_present_nodes_of_a_cluster_that_autoscales_prove_nothing(cluster: Cluster) -> None:
    with pytest.raises(WillNotFit):
        require([{"GPU": 8}])
    cluster.autoscales = True
    report = require([{"GPU": 8}])
    assert (report.status, report.ok, report.outcome) == ("waits", True, None)
    assert "autoscaler" in str(report)
    assert require([{"GPU": 1}]).status == "fits"


def test_what_ray_refuses_raises_on_a_cluster_that_autoscales(cluster: Cluster) -> None:
    cluster.autoscales = True
    with pytest.raises(WillNotFit):
        require([{}])


@pytest.mark.usefixtures("cluster")
def test_nothing_may_be_pending() -> None:
    report = explain()
    assert (report.status, str(report)) == ("fits", "Nothing is pending.")


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("{'GPU': 4.0}: 1+ pending tasks/actors", "fails", "4 GPU"),
        ("{'GPU': 2.0}: 1+ pending tasks/actors", "waits", "1 GPU"),
        ("{'GPU': 1.0}: 1+ pending tasks/actors (1+ using placement groups)", "waits", "in a bundle"),
        ("{'GPU': 1.0}: 1+ pending tasks/actors", "waits", "room"),
    ],
)
def test_what_is_pending_never_fits(cluster: Cluster, line: str, status: str, cause: str) -> None:
    cluster.demands = (Demand("<pending>", "call-options", line),)
    report = explain()
    assert report.status == status
    assert cause in report.problems[0]["message"]


def test_a_description_is_code_for_the_same_values() -> None:
    keywords = {
        "bundles": [{"it's": np.float32(0.5)}] * 3 + [{"CPU": np.int64(1)}],
        "sizes": (1,),
        "none": [],
        "on": True,
    }
    assert eval(call("dict", keywords)) == keywords
