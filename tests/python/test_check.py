import pickle
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest

import willitfit
from willitfit import check, check_all

NODES = [{"resources": {"CPU": 8, "GPU": 2}}]
PROGRAM = """import ray

@ray.remote(num_gpus=1)
class Worker:
    def step(self): return 1

ray.get([Worker.remote().step.remote() for _ in range(2)])
"""


def test_a_value_is_judged_on_its_nodes() -> None:
    report = check("placement-group", {"bundles": [{"GPU": 1}] * 3}, nodes=NODES)
    assert (report.status, report.ok, report.outcome["placement"]) == ("fails", False, "impossible")
    assert [problem["rule"] for problem in report.problems] == ["ray/cluster-too-small"]
    assert report.suggestions[0]["title"] in str(report)
    assert report.value["bundles"] == [{"GPU": 1}] * 3


def test_without_nodes_nothing_is_promised() -> None:
    report = check("placement-group", {"bundles": [{"GPU": 1}]}, nodes=None)
    assert (report.status, report.ok, report.skipped) == ("valid", True, ["nodes"])


def test_a_value_follows_the_rules_of_rays_python_api() -> None:
    empty = {"bundles": [{}], "strategy": "PACK"}
    assert not check("placement-group", empty).ok
    assert check("placement-group", empty, api="java").ok


def test_keywords_are_in_snake_case() -> None:
    sizing = {"numAllocations": 1, "resources": {"memory": 1024, "vCores": 1}}
    assert [problem["source"] for problem in check("resource-sizing", sizing, sent_as="post").problems] == ["sentAs"]


def test_a_misspelt_keyword_is_no_promise() -> None:
    report = check("placement-group", {"bundles": [{"CPU": 1}]}, node=NODES)
    assert (report.status, report.problems[0]["help"]) == ("unknown", "Did you mean nodes?")


def test_an_unknown_kind_lists_those_of_the_type_hints() -> None:
    with pytest.raises(ValueError, match="no kind called") as raised:
        check("group", {})
    listed = str(raised.value).partition("The kinds are ")[2].rstrip(".").replace(" and", ",").split(", ")
    assert sorted(listed) == sorted(willitfit.types.Kind.__args__)


def test_a_datetime_is_a_time() -> None:
    now = datetime(2030, 1, 1, tzinfo=timezone.utc)
    stage = {"capability": {"memory": 1024, "vCores": 1}, "numContainers": 1, "concurrency": 1, "duration": 1000}
    times = {"arrival": now, "deadline": now + timedelta(hours=1)}
    reservation = {"queue": "etl", "interpreter": "R_ALL", "requests": [stage], **times}
    assert check("reservation", reservation, now=now).value["arrival"] == 1_893_456_000_000


def test_all_of_a_text_is_checked() -> None:
    report = check_all(PROGRAM, nodes=NODES)
    assert report.status == "fits"
    assert [entry["kind"] for entry in report.reports] == ["call-options", "ray-job"]
    assert report.outcome["peak"]["GPU"] > 0


def test_a_text_with_no_request_says_so() -> None:
    report = check_all("train.py")
    assert (report.status, report.reports, report.outcome) == ("unknown", [], None)
    assert "pathlib.Path" in str(report)


def test_a_file_is_read_with_what_it_imports(tmp_path: Path) -> None:
    (tmp_path / "settings.py").write_text("GPUS = 3\n")
    script = "import ray\nfrom settings import GPUS\nray.get(ray.util.placement_group([{'GPU': GPUS}]).ready())\n"
    (tmp_path / "train.py").write_text(script, encoding="utf-8-sig")
    (tmp_path / "nodes.json").write_text('[{"resources": {"GPU": 2}}]', encoding="utf-16")
    assert check_all(tmp_path / "train.py", nodes=tmp_path / "nodes.json").status == "fails"
    assert check("ray-job", tmp_path / "train.py", nodes=[{"resources": {"GPU": 3}}]).status == "fits"


def test_settings_may_be_a_folder_or_several_files(tmp_path: Path) -> None:
    site = tmp_path / "yarn-site.xml"
    site.write_text(
        "<configuration><property><name>yarn.scheduler.maximum-allocation-mb</name><value>2048</value></property>"
        "</configuration>"
    )
    sizing = {"numAllocations": 1, "resources": {"memory": 4096, "vCores": 1}}
    assert check("resource-sizing", sizing).ok
    for settings in (tmp_path, [site, site], site.read_text()):
        assert not check("resource-sizing", sizing, settings=settings).ok


def test_a_missing_file_raises_as_python_does(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError):
        check_all(tmp_path / "absent.py")
    with pytest.raises(FileNotFoundError):
        check_all(PROGRAM, nodes=tmp_path / "absent.yaml")


def test_safe_fixes_are_applied() -> None:
    fixed = willitfit.fix('placement_group([{"CPU": 1}], strategy="pack")  # one')
    assert fixed["text"] == 'placement_group([{"CPU": 1}], strategy="PACK")  # one'
    assert len(fixed["applied"]) == 1


def test_a_notebook_shows_a_users_text_as_text() -> None:
    report = check("placement-group", {"bundles": [{"<script>\x1b&": 1}]}, nodes=NODES)
    html = report._repr_html_()
    assert "&lt;script&gt;" in html
    assert "<script" not in html
    assert "\x1b" not in html + str(report)
    assert ">fails<" in html


def test_a_report_crosses_threads_and_processes() -> None:
    with ThreadPoolExecutor(4) as pool:
        reports = list(pool.map(lambda _: check_all(PROGRAM, nodes=NODES), range(8)))
    copy = pickle.loads(pickle.dumps(willitfit.WillNotFit(reports[0])))
    assert {(str(report), report.status) for report in reports} == {(str(copy), copy.report.status)}
