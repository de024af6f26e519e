"""Printing a table's entries, one line each, or a macro as its card."""

from collections import Counter
from contextlib import suppress
from datetime import datetime

import msgspec

from rollbridge.client import Entry, Refused, Roll, Seat, Unavailable, natural_of
from rollbridge.ledger.record_reader import roll_in
from rollbridge.ledger.roll_text import Span, notes

from .card import TerminalCard, has_card
from .roll_text import coloured
from .terminal import Printable, print_json, say, styled

_MOST_NATURALS = 4


def local_time(milliseconds: int) -> str:
    try:
        return f"{datetime.fromtimestamp(milliseconds // 1000):%Y-%m-%d %H:%M:%S}"
    except (OverflowError, OSError, ValueError):
        return str(milliseconds)


def _with_naturals(spans: list[Span], roll: Roll | None) -> list[Span]:
    """Put a mark for a roll's natural highs and lows before the notes that end its line."""
    if not roll or (roll.result.detail or {}).get("draws"):  # On a roll table, a 20 is just another row.
        return spans
    counts = Counter((natural, die.face) for die in roll.result.dice if (natural := natural_of(die)))
    marks = [
        Span(f" [natural {face}{f' x{count}' * (count > 1)}]", "result", "success" if natural == "high" else "failure")
        for (natural, face), count in list(counts.items())[:_MOST_NATURALS]
    ]
    end = len(spans)
    while end and spans[end - 1].kind in ("note", "good_grade", "plain_grade"):
        end -= 1
    return [*spans[:end], *marks, *spans[end:]]


def print_entry_line(entry: Entry, spans: list[Span], prefix: Printable = "", *, timed: bool = True) -> None:
    """Print an entry's words in colour, after its time and its number."""
    spans = _with_naturals(spans, roll_in(entry.record, unsealed=entry.roll))
    when = f"{local_time(entry.record.time)}  " if timed else ""
    say(prefix, styled(f"{when}#{entry.record.seq}  ", "dim"), coloured(spans))


class EntryPrinter:
    """Prints one table's entries as JSON, or as the client's checked line in colour."""

    def __init__(self, seat: Seat, as_json: bool) -> None:
        self.describer = seat._describer
        self._plan_of = seat._checker.plan_of
        self._as_json = as_json

    async def print_card(self, entry: Entry) -> None:
        """Print an entry that the user has just made, without its time. A macro that was replayed gets its card."""
        roll = None if self._as_json else roll_in(entry.record, unsealed=entry.roll)
        if not (roll and (plan := await self._plan_of(entry.record, roll)) and has_card(plan, roll.result)):
            await self.print(entry, timed=False)
            return
        card = TerminalCard(roll.result)
        await self.print(entry, timed=False, headline=card.headline)
        card.print_body()

    async def print(
        self, entry: Entry, prefix: Printable = "", *, timed: bool = True, headline: list[Span] | None = None
    ) -> None:
        """Print the entry, unless its kind is not meant to be shown. As JSON, an entry with a roll gains a `grade`."""
        if self._as_json:
            fields = msgspec.to_builtins(entry)
            with suppress(Refused, Unavailable):
                if grade := await self.describer.grade(entry):
                    fields["grade"] = grade
            print_json(fields)
            return
        try:
            spans = await self.describer.spans(entry, headline)
        except (Refused, Unavailable):  # A look-up that failed must not lose the entry.
            spans = [Span(entry.text or ""), *notes("in the service's words")]
        if spans:
            print_entry_line(entry, spans, prefix, timed=timed)
