"""The shapes of what a report holds. They are plain dicts, with the keys of the command's JSON."""

from __future__ import annotations

from typing import Any, Literal, TypedDict

Status = Literal["fails", "waits", "unknown", "valid", "fits"]
Kind = Literal[
    "application",
    "bundle",
    "call-options",
    "capacity-scheduler",
    "placement-group",
    "queue-configurations",
    "ray-job",
    "reservation",
    "reservation-request",
    "resource",
    "resource-sizing",
]


class Range(TypedDict):
    """A stretch of text. Its offsets count UTF-16 units, and its line and column start at 1."""

    start: int
    end: int
    line: int
    column: int


class Fix(TypedDict):
    title: str
    safe: bool
    source: str
    edits: list[dict[str, Any]]


class _MayHaveRange(TypedDict, total=False):
    range: Range


class Problem(_MayHaveRange):
    rule: str
    severity: Literal["error", "warning"]
    effect: Literal["rejects", "crashes", "hangs", "changes", "none", "unknown"]
    source: str
    path: list[str | int]
    message: str
    help: str
    fixes: list[Fix]


class _MayBeInEntry(_MayHaveRange, total=False):
    kind: Kind
    index: int
    together: bool
    silenced: int
    value: dict[str, Any]
    outcome: dict[str, Any]
    order: list[int]
    decidedBy: list[str | None]


class Entry(_MayBeInEntry):
    """The report on one request, list or job."""

    status: Status
    ok: bool
    problems: list[Problem]
    skipped: list[str]
    suggestions: list[Fix]


class _MayHaveIndex(TypedDict, total=False):
    index: int


class AppliedFix(_MayHaveIndex):
    title: str
    rule: str


class Fixed(TypedDict):
    text: str
    applied: list[AppliedFix]
