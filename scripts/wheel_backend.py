"""What pip builds the package with: maturin, and then the native command in the place of the script that starts Python.

maturin puts either an extension module or a program in a wheel, and starting Python takes longer than most checks.
"""

from __future__ import annotations

import argparse
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import maturin
from maturin import build_editable, build_sdist
from wheel.wheelfile import WheelFile

__all__ = ["build_editable", "build_sdist", "build_wheel"]


def build_wheel(
    wheel_directory: str, config_settings: Mapping[str, object] | None = None, metadata_directory: str | None = None
) -> str:
    with TemporaryDirectory() as folder:
        command = build_command(Path(folder), maturin.get_maturin_pep517_args(config_settings))
        name: str = maturin.build_wheel(folder, config_settings)
        with ZipFile(Path(folder, name)) as built, WheelFile(Path(wheel_directory, name), "w") as wheel:
            for entry in built.infolist():
                if not entry.filename.endswith((".dist-info/RECORD", ".dist-info/entry_points.txt")):
                    wheel.writestr(entry, built.read(entry))
            package, version, _ = name.split("-", 2)
            wheel.write(str(command), f"{package}-{version}.data/scripts/{command.name}")
    return name


def build_command(root: Path, maturin_arguments: list[str]) -> Path:
    """Builds it for the profile and the target that maturin is given."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--profile", default="release")
    parser.add_argument("--target")
    options, _ = parser.parse_known_args(maturin_arguments)
    # In maturin's folder, this build would write over the extension module.
    work = Path(os.environ.get("CARGO_TARGET_DIR", "target"), "command")
    cargo = ["cargo", "install", "--locked", "--path", ".", "--root", str(root), "--target-dir", str(work)]
    cargo += ["--profile", options.profile, "--config", "profile.release.strip=true"]
    subprocess.run(cargo + (["--target", options.target] if options.target else []), check=True)
    return next((root / "bin").iterdir())
