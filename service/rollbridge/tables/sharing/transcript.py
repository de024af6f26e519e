"""Writes a table's history for people to read: as HTML, as Markdown or as CSV. Users' text stays text in each."""

import csv
import html
import io
import re
from abc import ABC, abstractmethod
from datetime import date, datetime
from typing import ClassVar

from msgspec import Struct

from rollbridge.dice import Result
from rollbridge.ledger.record_reader import roll_in
from rollbridge.ledger.records import KeepRecord, Role, RollRecord
from rollbridge.ledger.text import escape_markdown, one_line
from rollbridge.protocol.sharing import TranscriptFormat
from rollbridge.tables.rows import Row, Viewer

_ROLLS = "roll", "reveal", "keep"
_READERS: dict[Role, str] = {
    "gm": "It has all that a GM may see, hidden rolls included.",
    "player": "It has what a player may see.",
    "spectator": "It has only what the whole table may see.",
}
# A spreadsheet takes a cell that starts with one of these for a formula. Where lists are separated by semicolons, it
# also starts a cell after each of those.
_FORMULA_START = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[-=+@－＝＋＠])""")
_STYLE = """
:root{color-scheme:light dark;--page:#fcf9f2;--ink:#25211a;--soft:#675f4f;--line:#ddd3be;--link:#17695f;--veil:#654597}
@media screen and (prefers-color-scheme:dark){
:root{--page:#0f1a1a;--ink:#ece6d6;--soft:#a0b2ab;--line:#2a3e3c;--link:#e6b95f;--veil:#c6b0f2}}
body{max-width:48rem;margin:2rem auto;padding:0 1rem;background:var(--page);color:var(--ink);overflow-wrap:anywhere;
font:1rem/1.5 "Segoe UI",Roboto,"Liberation Sans",system-ui,sans-serif}
h1,h2{font-family:Palatino,Charter,Georgia,serif;line-height:1.2}h1{margin:0}h2{margin:2rem 0 .5rem;font-size:1.25rem}
.line{display:grid;grid-template-columns:2.5rem 1fr auto;gap:0 .75rem;align-items:baseline;margin:0;padding:.4rem 0;
border-top:1px solid var(--line)}
time,a,.about,.event{color:var(--soft);font-size:.875rem}a[href]{color:var(--link)}
.hidden{color:var(--veil);font-style:italic}
@media(max-width:30rem){.line{grid-template-columns:1fr auto}.line bdi{grid-area:2/1/3/3}}
@media print{body{background:none}h2{break-after:avoid}.line{break-inside:avoid}}
"""


class TranscriptLine(Struct, frozen=True):
    """One record as its reader may see it. `who` is its seat's name, and `proof` is a link to its roll's receipt."""

    row: Row
    viewer: Viewer
    when: datetime
    who: str
    proof: str | None

    @property
    def text(self) -> str:
        seen = self.row.hidden_for(self.viewer) or self.row.contents_for(self.viewer)
        return seen.text if seen else self.row.text


def belongs_in_transcript(row: Row, viewer: Viewer) -> bool:
    """Whether a record is part of the game's story, rather than of keeping it fair."""
    if row.kind == "privatesheet":
        return row.contents_for(viewer) is not None
    return row.kind not in ("intent", "reseed", "relink")


class TranscriptWriter(ABC):
    """Writes one transcript, in parts."""

    media_type: ClassVar[str]
    suffix: ClassVar[str]

    def __init__(self, table_name: str, role: Role, zone: str) -> None:
        self._title = table_name
        self._about = f"A transcript from Rollbridge. {_READERS[role]} Times are in {zone}."
        self._day: date | None = None

    @abstractmethod
    def opening(self) -> str:
        """Return what comes before the first line."""

    @abstractmethod
    def line(self, line: TranscriptLine) -> str:
        """Return one record's text."""

    def closing(self) -> str:
        """Return what comes after the last line."""
        return ""

    def _new_day(self, when: datetime) -> str | None:
        """Return the day's heading, if the last line was on another day."""
        before, self._day = self._day, when.date()
        return None if before == self._day else f"{when:%A} {when.day} {when:%B %Y}"


class _Html(TranscriptWriter):
    media_type, suffix = "text/html", "html"

    def opening(self) -> str:
        title = html.escape(self._title)
        return (
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
            """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">\n"""
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{title}</title>\n<style>{_STYLE}</style>\n"
            f'<h1>{title}</h1>\n<p class="about">{html.escape(self._about)}</p>\n'
        )

    def line(self, line: TranscriptLine) -> str:
        row, day = line.row, self._new_day(line.when)
        style = "hidden" if row.hidden else "roll" if row.kind in _ROLLS else "event"
        number = f'<a href="{html.escape(line.proof)}">proof #{row.seq}</a>' if line.proof else f"<a>#{row.seq}</a>"
        when = f'<time datetime="{line.when.isoformat(timespec="seconds")}">{line.when:%H:%M}</time>'
        text = f'<bdi dir="ltr" class="{style}">{html.escape(line.text)}</bdi>'
        return f"<h2>{day}</h2>\n" * bool(day) + f'<p class="line">{when} {text} {number}</p>\n'

    def closing(self) -> str:
        return ("" if self._day else "<p>Nothing happened in this time.</p>\n") + "</html>\n"


class _Markdown(TranscriptWriter):
    media_type, suffix = "text/markdown", "md"

    def opening(self) -> str:
        return f"# {escape_markdown(self._title)}\n\n{escape_markdown(self._about)}\n"

    def line(self, line: TranscriptLine) -> str:
        day, seq = self._new_day(line.when), line.row.seq
        number = f"[proof #{seq}](<{line.proof}>)" if line.proof else f"#{seq}"
        return f"\n## {day}\n\n" * bool(day) + f"- **{line.when:%H:%M}** {escape_markdown(line.text)} ({number})\n"

    def closing(self) -> str:
        return "" if self._day else "\nNothing happened in this time.\n"


class _Csv(TranscriptWriter):
    media_type, suffix = "text/csv", "csv"
    _COLUMNS = (
        *("seq", "time", "kind", "who", "character", "purpose", "label", "formula"),
        *("dice", "total", "outcome", "visibility", "text", "proof"),
    )

    def opening(self) -> str:
        return "\ufeff" + _csv_row(*self._COLUMNS)  # Without the mark, Excel does not read the file as UTF-8.

    def line(self, line: TranscriptLine) -> str:
        row, record = line.row, line.row.record()
        roll = roll_in(record, unsealed=row.roll_for(line.viewer))
        result = roll.result if roll else record.result if isinstance(record, KeepRecord) else Result(())
        if not roll and isinstance(record, RollRecord) and record.shown:
            result = Result((), record.shown.total, record.shown.outcome)
        asked = (roll.character, roll.label, roll.formula) if roll else (None, None, getattr(record, "formula", None))
        return _csv_row(
            *(
                row.seq,
                f"{line.when:%Y-%m-%d %H:%M:%S}",
                row.kind,
                line.who,
                asked[0],
                getattr(record, "purpose", None),
            ),
            *(*asked[1:], " ".join(f"d{die.sides}:{die.face}" for die in result.dice), result.total, result.outcome),
            *(row.visibility, line.text, line.proof),
        )


def _csv_row(*cells: object) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(
        _FORMULA_START.sub("'", one_line(cell)) if isinstance(cell, str) else cell for cell in cells
    )
    return text.getvalue()


WRITERS: dict[TranscriptFormat, type[TranscriptWriter]] = {"html": _Html, "markdown": _Markdown, "csv": _Csv}
