"""A report as a notebook shows it."""

from html import escape

from .types import Status

# White text can be read on each, and each stands out from a light theme and from a dark one.
_COLOURS = {"fails": "#cf222e", "waits": "#9a6700", "unknown": "#9a6700", "valid": "#57606a", "fits": "#1a7f37"}


def as_html(status: Status, text: str) -> str:
    colour = _COLOURS[status]
    return (
        f'<div style="border-left: 4px solid {colour}; padding-left: 0.8em; margin: 0.4em 0">'
        f'<b style="background: {colour}; color: white; border-radius: 4px; padding: 0.15em 0.6em">{status}</b>'
        f'<pre style="white-space: pre-wrap; margin: 0.6em 0 0">{escape(text)}</pre>'
        "</div>"
    )
