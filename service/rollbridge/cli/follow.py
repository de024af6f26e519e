"""Following tables and printing their entries until stopped, which `watch` and `witness` both do."""

from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from typing import Self

import click

from rollbridge.cli.input.arguments import LINK_VARIABLE, link_in_environment
from rollbridge.cli.output.calls import prompt_to_answer
from rollbridge.cli.output.entries import EntryPrinter
from rollbridge.cli.output.notices import show_notice
from rollbridge.cli.output.terminal import note, styled
from rollbridge.client import (
    CallRecord,
    EndRecord,
    Entry,
    Feed,
    Memory,
    Notice,
    PrivateSheetRecord,
    Refused,
    RollbridgeError,
    Seat,
    Unavailable,
)

from .connect import seat_link
from .errors import command_error_for
from .paths import state_dir

links_option = click.option(
    "--link", "links", multiple=True, metavar="LINK", help=f"A seat's link, or several; or ${LINK_VARIABLE}."
)


def seat_links(links: Sequence[str]) -> list[str]:
    """Return the links that were given, or else those in the environment. There is always at least one."""
    given = [seat_link(link) for link in dict.fromkeys(links or (link_in_environment() or "").split())]
    return given or [seat_link(None)]


class TableFollower:
    """Opens the seat of each link. Use it with `async with`, and then call `join` and `print_entries`."""

    def __init__(self, links: Sequence[str], *, as_json: bool, witness: bool = False) -> None:
        self._links = links
        self._as_json = as_json
        self._witness = witness
        self._feed = Feed()
        self._printers: dict[Seat, EntryPrinter] = {}
        self._labels: dict[str, str] = {}
        self._told_of_unasked: set[str] = set()
        self._prompted: set[tuple[Seat, int]] = set()

    @property
    def seats(self) -> list[Seat]:
        return list(self._printers)

    async def __aenter__(self) -> Self:
        several = len(self._links) > 1
        async with AsyncExitStack() as stack:
            memory = stack.enter_context(Memory(state_dir()))
            for number, link in enumerate(self._links, 1):
                try:
                    seat = Seat(link, memory=memory, on_notice=self._show, witness=self._witness)
                    await stack.enter_async_context(seat)
                except RollbridgeError as error:
                    raise command_error_for(error, f"Link {number}: " if several else "") from None
                self._printers[seat] = EntryPrinter(seat, self._as_json)
                self._labels[seat.table] = f"[{seat.info.name}] " if several else ""
            await stack.enter_async_context(self._feed)
            self._opened = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._opened.aclose()

    def _show(self, notice: Notice) -> None:
        label = self._labels.get(notice.table, "")
        if not (self._witness and notice.kind == "unasked"):
            show_notice(notice, label)
        elif notice.table not in self._told_of_unasked:  # A player usually rolls in a browser while this runs.
            self._told_of_unasked.add(notice.table)
            note(f"{label}{notice.message} This is said only once.")

    async def join(self, *, last: int | None = None, after: int | None = None) -> None:
        """Follow each table from now, from its `last` few entries, or from past the record `after`."""
        for seat in self._printers:
            try:
                if last:
                    latest = seat.records(newest_first=True, limit=last)
                    after = min([entry.record.seq async for entry in latest], default=0) - 1
                await self._feed.join(seat, after=after)
            except RollbridgeError as error:
                raise command_error_for(error, self._labels[seat.table]) from None

    def _prompt(self, seat: Seat, seq: int, purpose: str, called: Sequence[str]) -> None:
        if seat.info.you.seat in called and (seat, seq) not in self._prompted:
            self._prompted.add((seat, seq))
            prompt_to_answer(seq, purpose, styled(self._labels[seat.table], "magenta"))

    async def _print(self, seat: Seat, entry: Entry) -> None:
        record = entry.record
        if self._as_json or not (isinstance(record, PrivateSheetRecord) and entry.contents is None):
            await self._printers[seat].print(entry, styled(self._labels[seat.table], "magenta"))
        # An earlier call may have been answered, and got its prompt at the start if it was not.
        if isinstance(record, CallRecord) and record.seq > seat.info.head.seq:
            self._prompt(seat, record.seq, record.purpose, record.seats)

    async def print_entries(self) -> None:
        """Print entries until no table is left. A table's failure ends the command only if it was the last table."""
        for seat in self._printers:
            with suppress(Refused, Unavailable):  # A service of an older release has no calls.
                for call in await seat.open_calls():
                    self._prompt(seat, call.seq, call.purpose, call.waiting)
        following = len(self._printers)
        while following:
            try:
                async for seat, entry in self._feed:
                    await self._print(seat, entry)
                    if self._witness and isinstance(entry.record, EndRecord):
                        await self._feed.leave(seat)
                        following -= 1
                return
            except RollbridgeError as error:
                failure = command_error_for(error, self._labels.get(error.table or "", ""))
                following -= 1
                if not (following and error.table):
                    raise failure from None
                failure.show()
