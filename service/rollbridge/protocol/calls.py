"""The requests and replies of called rolls, and how a call stands given its entries."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta

from rollbridge.dice import Number
from rollbridge.ledger.calls import MAX_CALLED, is_changed, opposed_verdict, verdict_of
from rollbridge.ledger.record_reader import is_follow_up, roll_in
from rollbridge.ledger.records import (
    CallRecord,
    CloseRecord,
    Opponent,
    Roll,
    RollRecord,
    SealedTarget,
    Shown,
    UnsealRecord,
)
from rollbridge.systems import Target, TargetVerdict
from rollbridge.systems.base import total_verdict

from .replies import Entry, Reply
from .requests import Formula, Integer, Name, PublicId, Request, Whole


class OpponentRequest(Request, frozen=True):
    """The roll to beat: an earlier `roll`, or the answer of `seat`, which is called too, perhaps for `formula`."""

    seat: Name | None = None
    formula: Formula | None = None
    roll: Whole | None = None


class CallRequest(Request, frozen=True):
    """A GM's request that each of `seats` makes one roll. Without `seats`, every player is called.

    `target` is a number, a DC's name in `middens`, a test such as `7X3` in `viscounts`, or another roll.
    """

    purpose: Annotated[str, Meta(min_length=1, max_length=500, description="What the roll is for. Everyone sees it.")]
    formula: Formula
    seats: Annotated[list[Name], Meta(min_length=1, max_length=MAX_CALLED, description="Seats' ids.")] | None = None
    target: Integer | Name | OpponentRequest | None = None
    sealed: Annotated[bool, Meta(description="Only the GMs see the target, until one reveals it.")] = False
    blind: Annotated[bool, Meta(description="Every answer must be a blind roll.")] = False
    under: Annotated[bool, Meta(description="A lower total is better, as in a percentile game.")] = False
    system: Annotated[str, Meta(description="By default, the table's.")] | None = None
    id: PublicId | None = None


class CalledSeat(Reply, frozen=True):
    """One seat of a call. `roll` is the seq of its answer, and the rest is as much of that as the reader may see.

    `changed` says that the answer's formula is not the one that was asked for.
    """

    seat: str
    name: str
    roll: int | None = None
    total: Number | None = None
    outcome: str | None = None
    changed: bool = False
    verdict: TargetVerdict | None = None


class CallInfo(Reply, frozen=True):
    """How the call at `seq` stands, as one seat may know it. It is `open` while a seat can still answer.

    `target` is absent while it is sealed to this seat. `closed` and `unsealed` are the seqs of the records that did so.
    `entries` has all that the rest was worked out from, by seq: the call, the rolls, and what followed them.
    """

    seq: int
    open: bool
    seats: list[CalledSeat]
    entries: list[Entry]
    target: Target | Opponent | None = None
    closed: int | None = None
    unsealed: int | None = None


class OpenCall(Reply, frozen=True):
    """A call that is open, and the ids of the seats that it is `waiting` for."""

    seq: int
    purpose: str
    waiting: list[str]


class CallList(Reply, frozen=True):
    """Those of a table's latest 100 calls that are open, oldest first."""

    calls: list[OpenCall]


def summarize_call(seq: int, entries: Sequence[Entry], names: Mapping[str, str]) -> CallInfo:
    """Work out how the call at `seq` stands. `entries` are in order of seq, and `names` are the seats' by their ids."""
    call = next(entry.record for entry in entries if entry.record.seq == seq)
    assert isinstance(call, CallRecord)
    target, closed, unsealed = call.target, None, None
    records: dict[int, RollRecord] = {}
    rolls: dict[int, Roll | None] = {}
    for entry in entries:
        contents = entry.contents if entry.record is call else None
        match record := entry.record:
            case RollRecord():
                records[record.seq], rolls[record.seq] = record, roll_in(record, unsealed=entry.roll)
            case CloseRecord() if record.call == seq:
                closed = record.seq
            case UnsealRecord() if record.opens == seq:
                contents, unsealed = record.contents, record.seq
        if is_follow_up(record) and record.of in records:
            rolls[record.of] = roll_in(record, original=records[record.of])
        if isinstance(contents, SealedTarget):
            target = contents.target
    answers = {record.seat: record for record in reversed(records.values()) if record.call == seq}

    def verdict(seat: str, roll: Roll | None, shown: Shown) -> TargetVerdict | None:
        if isinstance(target, Opponent):
            other = answers[target.seat].seq if target.seat in answers else target.roll
            theirs = rolls[other] or records[other].shown if other in records and seat != target.seat else None
            return opposed_verdict(roll or shown, theirs, under=call.under) if theirs else None
        if target is None:
            return verdict_of(roll, None) if roll and not call.sealed else None
        if roll:
            return verdict_of(roll, target, under=call.under)
        return total_verdict(shown.total, target, under=call.under)

    def called_seat(seat: str) -> CalledSeat:
        if not (answer := answers.get(seat)):
            return CalledSeat(seat, names.get(seat, seat))
        roll = rolls[answer.seq]
        shown = Shown(roll.result.total, roll.result.outcome) if roll else answer.shown or Shown()
        changed = roll is not None and is_changed(call, seat, roll)
        return CalledSeat(
            seat, names.get(seat, seat), answer.seq, shown.total, shown.outcome, changed, verdict(seat, roll, shown)
        )

    is_open = closed is None and not answers.keys() >= set(call.seats)
    return CallInfo(seq, is_open, [called_seat(seat) for seat in call.seats], list(entries), target, closed, unsealed)
