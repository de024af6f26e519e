"""Makes a seat's rolls one after another. Each commit gets one nonce, and no request is ever rolled twice.

A request is fixed before it is first sent, and is only ever sent again unchanged. After a restart the service then
answers with the first entry if it had stored one, and otherwise, having reseeded, with `commit_spent`. Moving the
request to the new commit would let a host redraw any roll by staging a restart, so that is left to the user.
"""

import secrets
import time
from contextlib import suppress
from typing import Any, NoReturn

from msgspec.structs import replace

from rollbridge.ledger.record_reader import roll_in
from rollbridge.ledger.records import RollRecord
from rollbridge.protocol.frames import RollFrame
from rollbridge.protocol.replies import Entry, Head
from rollbridge.protocol.requests import RollRequest

from .connection import FollowedTable, RollSender
from .echo_check import first_mismatch
from .errors import CommitSpent, Diverged, Refused, RollbridgeError, Unavailable, lacks_field
from .log_checker import LogChecker
from .memory import SentRequest
from .record_checks import unreadable_answer, unsound
from .serialization import encode
from .transport import Transport, path_of
from .witness import SeatWitness

#: For so many seconds, asking again for a roll that got no answer is a resend.
RESEND_WINDOW = 600


def _as_wanted(request: RollRequest) -> RollRequest:
    """Return a request without the fields that `Roller.roll` adds to it."""
    return replace(request, id=None, commit=None, nonce=None, witnessed=False)


def _repeats(wanted: RollRequest, sent: SentRequest) -> bool:
    """Say whether asking for `wanted` is asking again for a request that was sent."""
    earlier = _as_wanted(sent.request)
    if replace(earlier, visibility=wanted.visibility) != wanted:
        return False
    match wanted.visibility, earlier.visibility:
        case None, "gm":
            return sent.hidden_by_default
        case None, "public":  # Unless it was rolled already, this could show a private sheet that the user now hides.
            return sent.logged_at is not None
        case "public", None:  # The first release remembers a public roll without its visibility.
            return True
    return wanted.visibility == earlier.visibility


class Roller:
    """Sends rolls over the socket of the seat's witness or feed while one is live, and otherwise over HTTP."""

    def __init__(self, transport: Transport, checker: LogChecker) -> None:
        self._transport = transport
        self._checker = checker
        self.witness: SeatWitness | None = None
        self.feed_table: FollowedTable | None = None

    @property
    def socket(self) -> RollSender | None:
        """The function that rolls over a socket, if any. The witness's socket puts its lock first in an intent."""
        return next((table.send_roll for table in (self.witness, self.feed_table) if table and table.send_roll), None)

    async def roll(self, wanted: RollRequest) -> Entry:
        """Make a roll from a request that has no id, commit or nonce yet."""
        checker, memory = self._checker, self._checker.memory
        async with memory.roll_lock(self._transport.patience):
            if not self.socket or checker.position.seq < checker.furthest.seq:
                await checker.catch_up()
            witnessed = await self._can_ask_for_witnesses()
            request = self._unanswered(replace(wanted, strict=False))
            request = request or self._new_request(replace(wanted, witnessed=witnessed))
            try:
                return await self._complete(request, strict=wanted.strict)
            except Refused as refusal:
                if refusal.code != "visibility_needed" or request.visibility:
                    raise
            # The commit and the nonce stay, even after a reseed, so a false refusal buys the host no other faces.
            request = replace(request, id=secrets.token_hex(16), visibility=wanted.visibility or "gm")
            memory.save_request(request, hidden_by_default=wanted.visibility is None)
            return await self._complete(request, strict=wanted.strict)

    async def _complete(self, request: RollRequest, *, strict: bool) -> Entry:
        """Send a request that is remembered as sent, check its answer, and remember what became of it."""
        memory = self._checker.memory
        try:
            entry = await self._accept(request, await self._send_until_answered(replace(request, strict=strict)))
        except Unavailable as error:
            raise Unavailable(
                f"{error} The roll may have been made. Ask for the same roll within "
                f"{RESEND_WINDOW // 60} minutes: it will not be made twice."
            ) from None
        except Refused as refusal:
            memory.mark(request, "refused")
            if isinstance(refusal, CommitSpent):
                await self._explain_spent(request)
            raise
        except RollbridgeError:
            memory.mark(request, "done")
            raise
        memory.mark(request, "done")
        if request.witnessed and self.witness:
            await self.witness.review_own_roll(entry)
        return entry

    async def _can_ask_for_witnesses(self) -> bool:
        """Say whether this device will witness its own roll. If not, a host could invent all of the witnesses."""
        if not (witness := self.witness):
            return False
        if not await witness.wait_until_ready() and witness.is_recovering:
            # This waits out a restart. A roll without witnesses would be weaker, and would alert the other seats.
            await self._checker.catch_up()
            await witness.wait_until_ready()
        return witness.ready

    def _unanswered(self, wanted: RollRequest) -> RollRequest | None:
        """Return the unanswered request that this one repeats, if any. Tell the user of any that was rolled."""
        repeated = None
        for sent in self._checker.memory.unanswered():
            request = sent.request
            may_be_logged = request.commit == self._checker.position.commit
            same = _repeats(wanted, sent)
            if same and (may_be_logged or (sent.logged_at and time.time() < sent.time + RESEND_WINDOW)):
                repeated = request
            elif not may_be_logged:
                self._checker.memory.mark(request, "done")
            if sent.logged_at:
                seq = sent.logged_at.seq
                self._checker.notify("late", f"An earlier roll that got no answer was made: it is record {seq}.", seq)
        return repeated

    def unanswered_for(self, typed: RollRequest) -> RollRequest | None:
        """Return what was asked for by a request for this very text that got no answer, but was rolled."""
        for sent in self._checker.memory.unanswered():
            request = sent.request
            is_same = (request.formula, request.character, request.call) == (typed.formula, typed.character, typed.call)
            if is_same and sent.logged_at and time.time() < sent.time + RESEND_WINDOW:
                return _as_wanted(request)
        return None

    def _new_request(self, wanted: RollRequest) -> RollRequest:
        checker = self._checker
        if checker.ended:
            raise Refused("table_ended", "This table has ended, and takes no more rolls.")
        if not (commit := checker.position.commit):  # The client never falls back on a server-seeded roll.
            raise Refused("forbidden", "This seat can watch but not roll. Ask a GM for a player's seat.")
        nonce = checker.memory.nonce_for(commit) or secrets.token_hex(16)
        request = replace(wanted, id=secrets.token_hex(16), commit=commit, nonce=nonce)
        encode(self._frame(request))  # This refuses what cannot be sent, before it is remembered as sent.
        checker.memory.save_request(request)
        return request

    def _frame(self, request: RollRequest) -> RollFrame:
        return RollFrame(
            table=self._checker.table, **{name: getattr(request, name) for name in request.__struct_fields__}
        )

    async def _send_until_answered(self, request: RollRequest) -> Any:
        try:
            return await self._transport.retry(lambda: self._send(request))
        except Refused as refusal:
            if not lacks_field(refusal, "strict"):
                raise
        return await self._transport.retry(lambda: self._send(replace(request, strict=False)))

    async def _send(self, request: RollRequest) -> Any:
        if request.witnessed and self.witness and not self.witness.ready:
            await self.witness.wait_until_ready()  # A resend may make a new intent, which should name this device.
        if socket := self.socket:
            return await socket(self._frame(request))
        return await self._transport.attempt("POST", path_of("tables", self._checker.table, "rolls"), encode(request))

    async def _accept(self, request: RollRequest, reply: Any) -> Entry:
        checker = self._checker
        signed = await checker.check(reply)
        entry = signed.entry
        if not entry and signed.seat == checker.you.seat:
            checker.note_seen(signed)
            raise unreadable_answer(signed.seq)
        if not (entry and isinstance(record := entry.record, RollRecord) and record.seat == checker.you.seat):
            raise unsound(signed.seq, "It came as the answer to your roll, but is not a roll of your seat.")
        roll = roll_in(record, unsealed=entry.roll)
        if not roll and (record.visibility != "blind" or checker.you.role == "gm"):
            raise unsound(record.seq, "The service withheld a roll that your seat may see.")
        if part := first_mismatch(request, entry, roll, checker.system, signed.roll_tables):
            raise unsound(record.seq, f"Its {part} is not what was sent.")
        sent = checker.memory.request(record.id)
        if signed.seq <= checker.position.seq and not (sent and sent.logged_at == Head(signed.seq, signed.hash)):
            raise Diverged(Head(signed.seq, signed.hash))  # The chain has passed that seq, and this roll was not there.
        checker.note_seen(signed)
        if signed.seq == checker.position.seq + 1:
            checker.advance(signed)
        return entry

    async def _explain_spent(self, request: RollRequest) -> NoReturn:
        with suppress(Unavailable):
            await self._checker.replace_spent_commit(str(request.commit))
        raise CommitSpent(
            "commit_spent",
            "Nothing was rolled: your seed was used by another roll on your seat, or replaced at a restart, "
            "before this roll was made. Roll again if you still want to.",
        )
