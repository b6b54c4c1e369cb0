"""The installed package, and its command."""

import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import pytest

import willitfit

COMMAND = shutil.which("willitfit", path=sysconfig.get_path("scripts"))
REPOSITORY = Path(__file__).parents[2]


def run(*command: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def test_the_wheel_is_whole_and_needs_nothing() -> None:
    assert REPOSITORY / "python" not in Path(willitfit.__file__).parents
    assert not metadata.requires("willitfit")
    assert {"py.typed", "_engine.pyi", "LICENSE"} <= {file.name for file in metadata.files("willitfit")}
    assert run(COMMAND, "--version").stdout.strip() == willitfit.__version__ == metadata.version("willitfit")


def test_a_report_reads_as_the_command_prints_it(tmp_path: Path) -> None:
    script, nodes = tmp_path / "train.py", tmp_path / "nodes.json"
    script.write_text("import ray\nray.get(ray.util.placement_group([{'GPU': 1}] * 3).ready())\n")
    nodes.write_text('[{"resources": {"GPU": 2}}]')
    printed = run(COMMAND, script, "--nodes", nodes)
    assert printed.returncode == 1
    assert "never finishes" in printed.stdout
    assert printed.stdout == f"{willitfit.check_all(script, nodes=nodes)}\n"


def test_the_module_is_the_command_too() -> None:
    refused = run(sys.executable, "-m", "willitfit", "--no-such-option")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "--no-such-option" in refused.stderr


def test_the_command_is_a_program_of_its_own() -> None:
    assert not Path(COMMAND).read_bytes().startswith(b"#!")
    assert not metadata.distribution("willitfit").entry_points


@pytest.mark.skipif(sys.platform == "win32", reason="it needs signals and a named pipe")
def test_ctrl_c_ends_the_command(tmp_path: Path) -> None:
    pipe = tmp_path / "pipe.py"
    os.mkfifo(pipe)
    # A shell has the programs that it starts in the background ignore the signal.
    command = subprocess.Popen(
        [sys.executable, "-m", "willitfit", pipe], preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    # Opening waits for the command to open its own end, so the engine is at work by then.
    with pipe.open("w"):
        command.send_signal(signal.SIGINT)
        assert command.wait(timeout=60) == -signal.SIGINT


def test_the_hook_passes_a_file_without_a_request(tmp_path: Path) -> None:
    options = re.search(r"entry: willitfit(.*)", (REPOSITORY / ".pre-commit-hooks.yaml").read_text())[1].split()
    plain = tmp_path / "plain.py"
    plain.write_text("print(1)\n")
    assert run(COMMAND, *options, plain).returncode == 0


def test_the_guides_examples_print_what_they_say() -> None:
    guide = (REPOSITORY / "docs" / "python.md").read_text(encoding="utf-8")
    examples = [code for code in re.findall(r"```python\n(.*?)```", guide, re.DOTALL) if "# => " in code]
    assert examples
    for code in examples:
        assert run(sys.executable, "-c", code).stdout.splitlines() == re.findall(r"# => (.*)", code)
