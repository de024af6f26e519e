"""`Seat`, which does everything that one seat may do at its table."""

import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from datetime import datetime
from typing import Any, Self

import aiohttp
import msgspec

from rollbridge.ledger.records import (
    EndRecord,
    IntentRecord,
    KeepRecord,
    PrivateSheetRecord,
    RevealRecord,
    Role,
    SealedSheet,
    SheetRecord,
    UnsealRecord,
)
from rollbridge.ledger.roll_text import plain_text
from rollbridge.protocol.links import SeatLink, seat_of_token
from rollbridge.protocol.replies import Entry, Grant, Head, TableInfo
from rollbridge.protocol.requests import (
    MAX_PAGE,
    EndRequest,
    KeepRequest,
    NewLink,
    NewSeat,
)
from rollbridge.protocol.sharing import Proof, TranscriptFormat
from rollbridge.protocol.stats import Stats
from rollbridge.systems import Visibility

from .entry_text import EntryDescriber, RollGrade
from .errors import BadLink, Notice, Refused, Unsound
from .grants import GrantRequester
from .log_checker import LogChecker
from .macros.routes import MacroRoutes
from .memory import Memory
from .record_checks import SignedEntry, unsound
from .roller import Roller
from .routes.calls import CallRoutes
from .routes.initiative import InitiativeRoutes
from .routes.invites import InviteRoutes
from .serialization import milliseconds, read_reply
from .sharing.proofs import receipt_link
from .transport import PATIENCE, Transport, with_query
from .witness import SeatWitness

_log = logging.getLogger("rollbridge.client")


def _log_notice(notice: Notice) -> None:
    _log.warning("Table %s: %s", notice.table, notice.message)


class Seat(CallRoutes, InitiativeRoutes, InviteRoutes, MacroRoutes):
    """One seat, by its link. Use it with `async with`. Every entry that it returns has been checked.

    Nonces last as long as `memory`, which by default is this object's own. `on_notice` gets what the user should be
    told, such as a roll on this seat that it did not ask for; by default that is logged as a warning.

    With `witness`, the seat witnesses the table's rolls for as long as it is open, and asks for witnesses to its own.
    """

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

    async def keep(self, seq: int, dice: Sequence[int]) -> Entry:
        """Choose the dice of a pending roll, by index from 0."""
        reply = await self._transport.call("POST", self._path("records", seq, "keep"), KeepRequest(list(dice)))
        return await self._entry(
            reply, lambda kept: isinstance(kept, KeepRecord) and kept.of == seq and sorted(kept.dice) == sorted(dice)
        )

    async def reveal(self, seq: int) -> Entry:
        """Open a hidden roll to the whole table. A GM can also open a call's sealed target, or a private sheet."""

        def opens_it(record: object) -> bool:
            if isinstance(record, UnsealRecord):
                return record.opens == seq
            return isinstance(record, RevealRecord) and record.of == seq

        return await self._entry(await self._transport.call("POST", self._path("records", seq, "reveal")), opens_it)

    async def reveal_sheet(self, name: str, *, owner: str | None = None) -> Entry:
        """Open a private sheet to the whole table, with its notes and every earlier version. Only a GM may."""
        if not (sheet := await self.sheet(name, owner=owner)).private:
            raise Refused("not_hidden", f"The sheet of {sheet.name} is public already.")
        return await self.reveal(sheet.seq)

    async def apply(self, seq: int) -> Entry:
        """Apply a hidden roll's effects to its character's sheet, unless a GM has done so. Return the sheet's entry."""
        reply = await self._transport.call("POST", self._path("records", seq, "apply"))
        entry = await self._entry(reply, lambda edit: isinstance(edit, SheetRecord | PrivateSheetRecord))
        edit = entry.contents or entry.record
        if not isinstance(edit, SheetRecord | SealedSheet) or edit.applies is None:
            raise unsound(entry.record.seq, "It is not what was asked for.")
        return entry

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
        query |= {"since": milliseconds(since), "until": milliseconds(until), "q": words}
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
        """Return a short link with which anyone can open the receipt of one roll.

        A service of an older release has no short links, and there it is the long one, which carries the receipt.
        """
        try:
            return read_reply(await self._transport.call("GET", self._path("records", seq, "proof")), Proof).link
        except Refused as refusal:
            if refusal.code != "not_found":
                raise
        return await self.receipt_link(seq)  # This is refused too if there is no such roll.

    async def receipt_link(self, seq: int) -> str:
        """Return a long link that carries the receipt of one roll, and so can be checked without the service."""
        return receipt_link(self.info.public_url or self.url, msgspec.json.encode(await self.receipt(seq)))

    def transcript(
        self,
        *,
        format: TranscriptFormat = "html",
        role: Role = "spectator",
        since: datetime | None = None,
        until: datetime | None = None,
        after: int | None = None,
        before: int | None = None,
        zone: str = "UTC",
    ) -> AsyncIterator[bytes]:
        """Yield a transcript of what `role` may see, in unchecked pieces. Raises `Unavailable` if it is cut short."""
        query = {"format": format, "role": role, "zone": zone, "after": after, "before": before}
        query |= {"since": milliseconds(since), "until": milliseconds(until)}
        return self._transport.download(with_query(self._path("transcript"), query), what="transcript")

    async def log(self) -> AsyncIterator[bytes]:
        """Yield the log file in pieces, unchecked and as it is sent. Raises `Unavailable` if it is cut short."""
        async for piece in self._transport.download(self._path("log"), (await self.refresh()).head.seq + 1):
            yield piece

    async def stats(self) -> Stats:
        """Return each seat's grades, and for each size of die the count of each face and a test of fairness."""
        return read_reply(await self._transport.call("GET", self._path("stats")), Stats)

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
