"""What a check gives, and what `require` raises."""

from __future__ import annotations

from typing import Any

from ._notebook import as_html
from .types import Entry, Fix, Problem, Status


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
        return as_html(self.status, self._text)


class WillNotFit(Exception):
    """Ray would refuse a request, or wait for it for ever."""

    # A traceback shows the name by which it is caught.
    __module__ = "willitfit"

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report
