"""Check Ray and YARN resource requests before you submit them."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike

from . import _engine, ray, types
from ._report import Report, WillNotFit
from .types import Fixed, Kind

__all__ = ["Report", "WillNotFit", "check", "check_all", "fix", "ray", "types"]
__version__ = _engine.VERSION

_NOTHING_FOUND = "This holds no request that willitfit knows. A str is read as text; pass a file as a pathlib.Path."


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
