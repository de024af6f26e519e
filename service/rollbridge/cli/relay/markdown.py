"""Turning spans of users' text into Discord's Markdown, within a limit."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import groupby

from rollbridge.ledger.roll_text import Span
from rollbridge.ledger.text import escape_markdown

# `escape_markdown` leaves these: the start of a list, and the dot of an address such as discord.gg/name.
_STILL_ACTIVE = re.compile(r"^(?:[-+]|\d+[.)])|\.(?=[a-zA-Z]+/)")
_BOLD_KINDS = ("name", "result")


def length_of(text: str) -> int:
    """Count UTF-16 units. Discord does not say what it counts, and code points or glyphs would come to no more."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def markdown(spans: Iterable[Span], limit: int) -> str:
    """Return Markdown that shows the spans as they are, with names and results in bold.

    If that is over `limit`, the text is cut before it is escaped, so that no escape or bold mark is ever split.
    """
    pieces = list(spans)
    size = sum(len(span.text) for span in pieces)
    if size <= limit and length_of(whole := _render(pieces)) <= limit:
        return whole
    fitting = bisect_right(range(min(size, limit)), limit, key=lambda kept: length_of(_shortened(pieces, kept)))
    return _shortened(pieces, max(fitting - 1, 0))


def _shortened(spans: Sequence[Span], kept: int) -> str:
    start = []
    for span in spans:
        start.append(span._replace(text=span.text[:kept]))
        if (kept := kept - len(span.text)) <= 0:
            break
    return _render([*start, Span("…")])


def _render(spans: Sequence[Span]) -> str:
    lines: list[list[Span]] = [[]]
    for span in spans:
        first, *others = span.text.split("\n")
        lines[-1].append(span._replace(text=first))
        lines += [[span._replace(text=text)] for text in others]
    return "\n".join(filter(None, map(_render_line, lines)))


def _render_line(spans: Sequence[Span]) -> str:
    """Neighbours are escaped together, since a link could otherwise be put together from two harmless halves."""
    line = ""
    for is_bold, run in groupby((span for span in spans if span.text), lambda span: span.kind in _BOLD_KINDS):
        text = escape_markdown("".join(span.text for span in run).replace(" -> ", " → "))
        if core := text.strip():
            safe = _STILL_ACTIVE.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", core)
            text = text.replace(core, f"**{safe}**" if is_bold else safe, 1)
        line += text
    return line.strip()
