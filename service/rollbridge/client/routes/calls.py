"""The calls of a `Seat` that ask for a roll, answer, and read who has passed."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from rollbridge.client.errors import Refused
from rollbridge.client.game.call_checks import check_call_entries, first_call_mismatch
from rollbridge.client.macros.typed_text import AskQuery
from rollbridge.client.record_checks import unreadable_answer, unsound
from rollbridge.client.serialization import read_reply
from rollbridge.ledger.calls import called_formula
from rollbridge.ledger.records import CallRecord, CloseRecord, Opponent, Show
from rollbridge.protocol.calls import CallInfo, CallList, CallRequest, OpenCall, OpponentRequest, summarize_call
from rollbridge.protocol.replies import Entry
from rollbridge.systems import Target, Visibility

from .base import new_request_id
from .rolls import RollRoutes


class _RawCall(Struct):
    """The only part of the service's summary of a call that is read. The rest is worked out here."""

    entries: list[Any]
    open: bool


class CallRoutes(RollRoutes):
    """Called rolls."""

    async def call(
        self,
        purpose: str,
        formula: str,
        *,
        seats: Sequence[str] | None = None,
        target: Target | Opponent | None = None,
        sealed: bool = False,
        blind: bool = False,
        under: bool = False,
        system: str | None = None,
        request_id: str | None = None,
    ) -> Entry:
        """Ask `seats`, by default every player, for one roll each. Only a GM may.

        A `sealed` target is seen only by the GMs until `reveal`. It is resent after a lost answer, and is made once.
        After `Unavailable`, ask again with the error's `request_id`.
        """
        if isinstance(seats, str):
            raise Refused("bad_request", "Give a list of seats' ids.")
        request = CallRequest(
            purpose,
            formula,
            None if seats is None else list(seats),
            OpponentRequest(**asdict(target)) if isinstance(target, Opponent) else target,
            sealed,
            blind,
            under,
            system,
            request_id or new_request_id(),
        )
        reply = await self._post_with_id(self._path("calls"), request)
        entry = await self._entry(reply, lambda call: isinstance(call, CallRecord) and call.seat == self.info.you.seat)
        if part := first_call_mismatch(request, entry, self.info.system):
            raise unsound(entry.record.seq, f"Its {part} is not what was sent.")
        return entry

    async def answer(
        self,
        seq: int,
        formula: str | None = None,
        *,
        ask: AskQuery | None = None,
        system: str | None = None,
        character: str | None = None,
        data: dict[str, Any] | None = None,
        label: str | None = None,
        purpose: str | None = None,
        visibility: Visibility | None = None,
        strict: bool = False,
        show: Show | None = None,
    ) -> Entry:
        """Make this seat's one roll for the call at `seq`, with the call's formula, system, purpose and blindness.

        Another `formula` is allowed, and everyone who sees the roll sees that it was changed. It is resent as any roll.
        """
        call = await self._describer.call_at(seq)
        if not (call and isinstance(record := call.record, CallRecord)):
            raise Refused("not_found", f"Record {seq} is not a call. List the open calls to find its number.")
        (entry,) = await self.roll_text(
            formula or called_formula(record, self.info.you.seat),
            ask=ask,
            system=system or record.system,
            character=character,
            data=data,
            label=label,
            purpose=purpose or record.purpose,
            visibility="blind" if record.blind else visibility,
            strict=strict,
            call=seq,
            show=show,
        )
        return entry

    async def close_call(self, seq: int) -> Entry:
        """Stop a call from taking more answers. Only a GM may."""
        reply = await self._transport.call("POST", self._path("calls", seq, "close"))
        return await self._entry(reply, lambda close: isinstance(close, CloseRecord) and close.call == seq)

    async def open_calls(self) -> list[OpenCall]:
        """Return those of the table's latest 100 calls that still wait for a seat, by the service's word."""
        return read_reply(await self._transport.call("GET", self._path("calls")), CallList).calls

    async def read_call(self, seq: int) -> CallInfo:
        """Return who has answered a call and who has passed, as worked out here from checked entries."""
        entries, reply = [], read_reply(await self._transport.call("GET", self._path("calls", seq)), _RawCall)
        for raw_entry in reply.entries:
            self._checker.note_seen(signed := await self._checker.check(raw_entry))
            if signed.entry:
                entries.append(signed.entry)
            elif signed.seq == seq:
                raise unreadable_answer(seq)
        call = check_call_entries(seq, entries)
        info = summarize_call(seq, entries, {seat: await self._describer.name_of(seat) for seat in call.seats})
        return replace(info, open=info.open and reply.open)  # The entries do not show that the table has ended.
