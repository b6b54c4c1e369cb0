"""Check Ray and YARN resource requests before you submit them."""

from __future__ import annotations

from . import _engine

# The command starts by importing this module, and importing `typing` would take longer than most checks.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from os import PathLike
    from typing import Any

    from . import ray as ray
    from .types import Entry, Fix, Fixed, Kind, Problem, Status
else:

    def __getattr__(name: str) -> object:
        if name not in ("ray", "types"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        return import_module(f".{name}", __name__)


__all__ = ["Report", "WillNotFit", "check", "check_all", "fix"]
__version__ = _engine.VERSION

_NOTHING_FOUND = "This holds no request that willitfit knows. A str is read as text; pass a file as a pathlib.Path."


class Report:
    """The verdict on one request or on several. Its `str` is the text that the command prints."""

    def __init__(self, status: Status, reports: list[Entry], text: str) -> None:
        self.status = status
        """The worst of the requests': `fails`, `waits`, `unknown`, `valid` or `fits`."""
        self.reports = reports
        """An entry for each request, and then for each job."""
        self._text = text

    @property
    def ok(self) -> bool:
        """True when there is no error. Only the status `fits` is a promise."""
        return self.status != "fails"

    @property
    def problems(self) -> list[Problem]:
        """Every error and warning."""
        return [problem for entry in self.reports for problem in entry["problems"]]

    @property
    def suggestions(self) -> list[Fix]:
        """Changes that a simulation has shown to work."""
        return [fix for entry in self.reports for fix in entry["suggestions"]]

    @property
    def skipped(self) -> list[str]:
        """The parts of the context that would decide more, had they been given."""
        return list(dict.fromkeys(key for entry in self.reports for key in entry["skipped"]))

    @property
    def value(self) -> dict[str, Any] | None:
        """The last request with its defaults filled in, if it could be read."""
        return self.reports[-1].get("value") if self.reports else None

    @property
    def outcome(self) -> dict[str, Any] | None:
        """What the real system would compute from the job, or else from the last request."""
        return self.reports[-1].get("outcome") if self.reports else None

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        from ._notebook import as_html

        return as_html(self.status, self._text)


class WillNotFit(Exception):
    """Ray would refuse a request, or wait for it for ever."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report


def check(kind: Kind, input: Mapping[str, object] | str | PathLike[str], **context: object) -> Report:
    """Checks a request or a job, given as a value, as text or as a file.

    The context is given by keyword, such as `nodes=` or `sent_as=`. A part that may be text may be a path too.
    """
    if not isinstance(input, str) and not hasattr(input, "__fspath__") and context.get("api") is None:
        context["api"] = "python"
    status, reports, text = _engine.check(kind, input, context)
    return Report(status, reports, text or _NOTHING_FOUND)


def check_all(text: str | PathLike[str], **context: object) -> Report:
    """Checks every request and job in a text or a file. The modules that a file imports are read too."""
    status, reports, written = _engine.check_all(text, context)
    return Report(status, reports, written or _NOTHING_FOUND)


def fix(text: str, **context: object) -> Fixed:
    """Applies to a text every fix that cannot change what it means."""
    return _engine.fix(text, context)
