"""`Seat`, which does everything that one seat may do at its table."""

import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from datetime import datetime
from typing import Any, Self

import aiohttp
from msgspec.structs import replace

from rollbridge.ledger.records import EndRecord, IntentRecord, KeepRecord, RevealRecord, Role, SheetRecord
from rollbridge.ledger.roll_text import plain_text
from rollbridge.protocol.links import SeatLink, seat_of_token
from rollbridge.protocol.replies import Entry, Grant, Head, Preview, SheetInfo, SheetList, TableInfo
from rollbridge.protocol.requests import (
    MAX_PAGE,
    EndRequest,
    KeepRequest,
    NewLink,
    NewSeat,
    PreviewRequest,
    RollRequest,
    SheetRequest,
)
from rollbridge.protocol.sharing import Proof
from rollbridge.protocol.stats import Stats
from rollbridge.systems import BadValue, Visibility
from rollbridge.systems.macros import check_roll_table_name

from .entry_text import EntryDescriber, RollGrade
from .errors import BadLink, Notice, Refused, Unsound
from .grants import GrantRequester
from .log_checker import LogChecker
from .macros.routes import MacroRoutes
from .macros.typed_text import AskQuery, prepare_typed
from .memory import Memory
from .record_checks import SignedEntry, unreadable_answer, unsound
from .roller import Roller
from .serialization import flatten_values, read_reply
from .transport import PATIENCE, Transport, path_of
from .witness import SeatWitness

_log = logging.getLogger("rollbridge.client")


def _log_notice(notice: Notice) -> None:
    _log.warning("Table %s: %s", notice.table, notice.message)


def _milliseconds(moment: datetime | None) -> int | None:
    return None if moment is None else max(round(moment.timestamp() * 1000), 0)


class Seat(MacroRoutes):
    """One seat, by its link. Use it with `async with`. Every entry that it returns has been checked.

    Nonces last as long as `memory`, which by default is this object's own. `on_notice` gets what the user should be
    told, such as a roll on this seat that it did not ask for; by default that is logged as a warning.

    With `witness`, the seat witnesses the table's rolls for as long as it is open, and asks for witnesses to its own.
    """

    #: The table, its seats and who this is, as of the start or the last `refresh`.
    info: TableInfo

    def __init__(
        self,
        link: str,
        *,
        memory: Memory | None = None,
        on_notice: Callable[[Notice], None] = _log_notice,
        session: aiohttp.ClientSession | None = None,
        patience: float = PATIENCE,
        witness: bool = False,
    ) -> None:
        try:
            parsed = SeatLink.parse(link)
        except ValueError as error:
            raise BadLink(str(error)) from None
        self.table = parsed.table
        self._transport = Transport(parsed.url, parsed.token, session, patience)
        self._grants = GrantRequester(self._transport)
        self._memory = memory
        self._on_notice = on_notice
        self._is_witness = witness

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self._transport.close)
            memory = self._memory or stack.enter_context(Memory())
            info = await self.refresh()
            self._checker = LogChecker(
                self._transport, self.table, info, memory, self._on_notice, witness=self._is_witness
            )
            self._roller = Roller(self._transport, self._checker)
            self._describer = EntryDescriber(
                info.seats, self.records, self._checker.has_own_secret, self._checker.plan_of, info.you.seat
            )
            stack.push_async_callback(self._stop_witnessing)
            await self._start_witnessing()
            self._opened = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._opened.aclose()

    async def _start_witnessing(self) -> None:
        if self._is_witness:
            self._roller.witness = SeatWitness(self._transport, self._checker)
            await self._roller.witness.start()

    async def _stop_witnessing(self) -> None:
        witness, self._roller.witness = self._roller.witness, None
        if witness:
            await witness.stop()

    @asynccontextmanager
    async def _witnessing_paused(self) -> AsyncIterator[None]:
        """Stop witnessing while the seat's token or its view of the log is replaced, and then start afresh."""
        await self._stop_witnessing()
        try:
            yield
        finally:
            await self._start_witnessing()

    @property
    def witnessing(self) -> bool:
        """Whether this seat is a witness just now. It is not while it has no connection, or the service refuses."""
        return self._roller.witness is not None and self._roller.witness.ready

    def _path(self, *parts: str | int) -> str:
        return path_of("tables", self.table, *parts)

    async def _entry(self, reply: Any, fits: Callable[[object], bool]) -> Entry:
        signed = await self._checker.check(reply)
        if signed.entry and not fits(signed.entry.record):
            raise unsound(signed.seq, "It is not what was asked for.")
        self._checker.note_seen(signed)
        if not signed.entry:
            raise unreadable_answer(signed.seq)
        return signed.entry

    async def refresh(self) -> TableInfo:
        """Read `info` again."""
        self.info = read_reply(await self._transport.call("GET", self._path()), TableInfo)
        return self.info

    @property
    def head(self) -> Head:
        """The latest record that has been seen, which pins the log for `rollbridge verify --head`."""
        return self._checker.furthest

    async def catch_up(self) -> None:
        """Check every record since the last that was seen. `roll` and `Feed.join` do this themselves."""
        await self._checker.catch_up()

    async def resync(self) -> None:
        """Accept the log as it now is, after `Diverged` or `Unsound`. Call it only on the user's word."""
        async with self._checker.memory.roll_lock(self._transport.patience), self._witnessing_paused():
            info = await self.refresh()
            self._checker.memory.forget_log()
            self._checker.start(info)

    async def roll(
        self,
        formula: str,
        *,
        system: str | None = None,
        character: str | None = None,
        data: dict[str, Any] | None = None,
        label: str | None = None,
        purpose: str | None = None,
        visibility: Visibility = "public",
        strict: bool = False,
    ) -> Entry:
        """Roll, and return the roll's entry. It goes over a socket if this seat is a witness or is joined to a `Feed`.

        After `Unavailable` or a cancellation the roll may have been made: for ten minutes, the same call again is a
        resend, and returns that roll. With `strict`, a probable misread such as `1d20+5 adv` is refused.
        """
        wanted = RollRequest(
            formula, system, label or None, purpose or None, character, flatten_values(data) or None, visibility
        )
        return await self._roller.roll(replace(wanted, strict=strict))

    async def roll_text(
        self,
        text: str,
        *,
        ask: AskQuery | None = None,
        system: str | None = None,
        character: str | None = None,
        data: dict[str, Any] | None = None,
        label: str | None = None,
        purpose: str | None = None,
        visibility: Visibility = "public",
        strict: bool = False,
    ) -> list[Entry]:
        """Roll whatever a person typed or pasted: a formula, a whole macro, `6x 4d6kh3` or `#name`.

        `ask` is given each query that `data` does not answer. Without it, queries take their defaults. There is one
        entry, unless the text repeats a game's formula. `system` is only for a text that does not show its own.
        """
        values = flatten_values(data) or None
        typed = RollRequest(text, system, label or None, purpose or None, character, values, visibility)
        try:
            wanted, times = await prepare_typed(typed, self.info.system, self._preview, ask)
        except Refused:
            # If this text was rolled and its answer was lost, that very roll may have emptied its deck.
            if not self._checker.memory.unanswered():
                raise
            await self.catch_up()
            if not (rolled := self._roller.unanswered_for(typed)):
                raise
            wanted, times = rolled, 1
        return [await self._roller.roll(replace(wanted, strict=strict)) for _ in range(times)]

    async def preview(
        self,
        text: str,
        *,
        system: str | None = None,
        character: str | None = None,
        data: dict[str, Any] | None = None,
        strict: bool = False,
    ) -> Preview:
        """Learn how to roll a text, and what it asks. Once it asks nothing, it is refused as its roll would be."""
        return await self._preview(PreviewRequest(text, system, character, flatten_values(data) or None, strict))

    async def _preview(self, request: PreviewRequest) -> Preview:
        return read_reply(await self._transport.call("POST", self._path("preview"), request), Preview)

    async def draw(
        self,
        name: str,
        count: int = 1,
        *,
        modifier: int = 0,
        label: str | None = None,
        purpose: str | None = None,
        visibility: Visibility = "public",
    ) -> Entry:
        """Draw `count` times from a roll table, as one roll. It is resent as any roll is."""
        try:
            table = check_roll_table_name(name) + (f"|{modifier:+d}" if modifier else "")
        except BadValue as error:
            raise Refused("bad_request", str(error)) from None
        if count < 1:
            raise Refused("bad_request", "Draw at least once.")
        formula = f"{count:d}t[{table}]"
        return await self.roll(formula, system="roll20-macro", label=label, purpose=purpose, visibility=visibility)

    async def keep(self, seq: int, dice: Sequence[int]) -> Entry:
        """Choose the dice of a pending roll, by index from 0."""
        reply = await self._transport.call("POST", self._path("records", seq, "keep"), KeepRequest(list(dice)))
        return await self._entry(
            reply, lambda kept: isinstance(kept, KeepRecord) and kept.of == seq and sorted(kept.dice) == sorted(dice)
        )

    async def reveal(self, seq: int) -> Entry:
        """Open a hidden roll to the whole table."""
        reply = await self._transport.call("POST", self._path("records", seq, "reveal"))
        return await self._entry(reply, lambda reveal: isinstance(reveal, RevealRecord) and reveal.of == seq)

    async def apply(self, seq: int) -> Entry:
        """Apply a hidden roll's effects to its character's sheet, unless a GM has done so. Return the sheet's entry."""
        reply = await self._transport.call("POST", self._path("records", seq, "apply"))
        return await self._entry(reply, lambda edit: isinstance(edit, SheetRecord) and edit.applies is not None)

    async def records(
        self,
        *,
        after: int | None = None,
        before: int | None = None,
        limit: int | None = None,
        newest_first: bool = False,
        since: datetime | None = None,
        until: datetime | None = None,
        seat: str | None = None,
        character: str | None = None,
        visibility: Visibility | None = None,
        words: str | None = None,
        kinds: Sequence[str] = (),
    ) -> AsyncIterator[Entry]:
        """Yield the entries that match, up to `limit`. `words` find rolls by formula, label, purpose or name.

        An intent is not an entry of its own, and does not count towards `limit`. It comes as its roll's `intent`.
        """
        query: dict[str, Any] = {"after": after, "before": before, "order": "newest" if newest_first else None}
        query |= {"since": _milliseconds(since), "until": _milliseconds(until), "q": words}
        query |= {"seat": seat, "character": character, "visibility": visibility, "kind": ",".join(kinds) or None}
        bound = "before" if newest_first else "after"
        last: SignedEntry | None = None
        while limit is None or limit > 0:
            # Up to half of a page may be intents.
            page = await self._checker.page(**query, limit=min(2 * (limit or MAX_PAGE), MAX_PAGE))
            for entry in page.entries:
                signed = await self._checker.check(entry)
                if last:
                    _check_order(*((signed, last) if newest_first else (last, signed)))
                self._checker.note_seen(last := signed)
                if signed.entry and not isinstance(signed.entry.record, IntentRecord):
                    yield signed.entry
                    if limit is not None and not (limit := limit - 1):
                        return
            if page.next in (None, query[bound]):
                return
            query[bound] = page.next

    async def describe(self, entry: Entry) -> str | None:
        """Return one line of text for an entry that this seat returned, or None if its kind is not meant to be shown.

        Unlike `entry.text`, the line is worded here from the checked record. It may need to fetch an earlier record.
        """
        return plain_text(await self._describer.spans(entry)) or None

    async def grade(self, entry: Entry) -> RollGrade | None:
        """Return the grade of the roll that an entry of this seat holds or follows up, or None if it has no roll."""
        return await self._describer.grade(entry)

    async def receipt(self, seq: int) -> dict[str, Any]:
        """Return the records that prove one roll, as plain JSON that keeps even the fields of a newer release."""
        reply = await self._transport.call("GET", self._path("records", seq, "receipt"))
        records = read_reply(reply, dict[str, Any]).get("receipt")
        checked = [await self._checker.check({"record": record}) for record in read_reply(records, list[Any])]
        if not any(signed.seq == seq for signed in checked):
            raise Unsound(f"The service's receipt does not hold record {seq}.")
        return {"receipt": records}

    async def proof_link(self, seq: int) -> str:
        """Return a short link with which anyone can open the receipt of one roll."""
        return read_reply(await self._transport.call("GET", self._path("records", seq, "proof")), Proof).link

    async def log(self) -> AsyncIterator[bytes]:
        """Yield the log file in pieces, unchecked and as it is sent. Raises `Unavailable` if it is cut short."""
        async for piece in self._transport.download(self._path("log"), (await self.refresh()).head.seq + 1):
            yield piece

    async def stats(self) -> Stats:
        """Return each seat's grades, and for each size of die the count of each face and a test of fairness."""
        return read_reply(await self._transport.call("GET", self._path("stats")), Stats)

    async def sheets(self) -> list[SheetInfo]:
        """Return every sheet of the table."""
        return read_reply(await self._transport.call("GET", self._path("sheets")), SheetList).sheets

    async def sheet_page(self, *, after: str | None = None, limit: int = 100) -> SheetList:
        """Return up to `limit` sheets, in the order of their names. If the page has a `next`, ask again after it."""
        reply = await self._transport.call("GET", self._path("sheets"), query={"after": after, "limit": limit})
        return read_reply(reply, SheetList)

    async def sheet(self, name: str) -> SheetInfo:
        """Return the sheet with exactly this name."""
        return read_reply(await self._transport.call("GET", self._path("sheets", name)), SheetInfo)

    async def put_sheet(
        self,
        name: str,
        values: dict[str, Any],
        *,
        notes: str | None = None,
        new: bool = False,
        owner: str | None = None,
        seq: int | None = None,
    ) -> SheetInfo:
        """Make or replace a whole sheet. `new` applies the rules for a starting character. `owner` is a seat's id.

        With the `seq` that the sheet was read at, it is refused if a roll or an edit has changed the sheet since.
        """
        request = SheetRequest(flatten_values(values), notes, new, owner, seq)
        # Sent twice, it could undo the effects of a roll made in between.
        reply = await self._transport.call("PUT", self._path("sheets", name), request, repeatable=False)
        return read_reply(reply, SheetInfo)

    async def delete_sheet(self, name: str) -> None:
        """Delete a sheet. The log keeps what it held."""
        await self._transport.call("DELETE", self._path("sheets", name), repeatable=False)

    async def add_seat(self, name: str, role: Role = "player", *, request_id: str | None = None) -> Grant:
        """Seat someone. Only a GM may."""
        return await self._grants.ask(self._path("seats"), NewSeat(name, role, request_id))

    async def relink(self, seat: str | None = None, *, request_id: str | None = None) -> Grant:
        """Replace a seat's link at once. By default it is this seat's, and this object goes on with the new one."""
        own = seat in (None, self.info.you.seat)
        path = self._path("seats", seat or self.info.you.seat, "token")
        async with self._witnessing_paused() if own else nullcontext():
            grant = await self._grants.ask(path, NewLink(request_id))
            if own:
                self._transport.token = grant.token
        return grant

    async def resend_relink(self, request_id: str) -> Grant:
        """Return the link that an unanswered `relink()` issued in place of this one.

        Call it without `async with`, which needs a link that works. After it, this seat has the new link.
        """
        seat = seat_of_token(self._transport.token or "")
        try:
            grant = await self._grants.ask(self._path("seats", seat or "-", "token"), NewLink(request_id))
        finally:
            await self._transport.close()
        self._transport.token = grant.token
        return grant

    async def remove_seat(self, seat: str) -> None:
        """Remove a seat. Only a GM may."""
        await self._transport.call("DELETE", self._path("seats", seat), repeatable=False)

    async def end(self, *, reveal_all: bool = False) -> Entry:
        """Make the table read-only, for good. Only a GM may."""
        reply = await self._transport.call("POST", self._path("end"), EndRequest(reveal_all), repeatable=False)
        return await self._entry(reply, lambda record: isinstance(record, EndRecord))


def _check_order(earlier: SignedEntry, later: SignedEntry) -> None:
    if later.seq <= earlier.seq or (later.seq == earlier.seq + 1 and later.prev != earlier.hash):
        raise unsound(later.seq, f"It does not follow record {earlier.seq}.")
