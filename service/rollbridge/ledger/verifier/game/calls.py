"""Tracks calls as a log is read, and checks that each seat answered at most once, and that no target was moved."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from rollbridge.ledger.calls import MAX_CALLED
from rollbridge.ledger.records import (
    CallRecord,
    CloseRecord,
    IntentRecord,
    Opponent,
    RollRecord,
    SealedTarget,
    UnsealRecord,
)
from rollbridge.ledger.verifier.report import Counts, UnsoundLog, quoted
from rollbridge.ledger.verifier.seals import check_unsealed
from rollbridge.ledger.verifier.seats import SeatTracker

SECOND_ANSWER = "Its seat was not called at seq {}, or had answered already."

_TEST = re.compile(r"[1-9][0-9]{0,2}X[1-9][0-9]{0,2}")
_NOT_A_ROLL = "Its target is seq {}, which is not an earlier roll."


def check_call(record: CallRecord) -> None:
    """Raise `UnsoundLog` if a call, taken alone, is not one that the service would make."""
    if not 1 <= len(record.seats) == len(set(record.seats)) <= MAX_CALLED:
        raise UnsoundLog(f"A call names 1 to {MAX_CALLED} seats, and each of them once.")
    if record.sealed and record.target is not None:
        raise UnsoundLog("It has both an open target and a sealed one.")
    _check_test(target := record.target)
    if isinstance(target, Opponent):
        by_seat = target.seat in record.seats and target.roll is None
        if not (by_seat or (target.roll is not None and target.seat is target.formula is None)):
            raise UnsoundLog("Its opponent is neither one of its seats nor a roll.")
        if target.roll is not None and not 0 < target.roll < record.seq:
            raise UnsoundLog(_NOT_A_ROLL.format(target.roll))


def _check_test(target: object) -> None:
    if isinstance(target, str) and not _TEST.fullmatch(target):
        raise UnsoundLog(f"Its target, {quoted(target)}, is neither a whole number nor a test such as 7X3.")


@dataclass(slots=True)
class TrackedCall:
    """A call. `waiting` has the seats that may still answer it, and `sealed` is None once its target is open."""

    waiting: set[str]
    blind: bool
    sealed: str | None
    closed: bool = False

    @classmethod
    def of(cls, record: CallRecord) -> "TrackedCall":
        check_call(record)
        return cls(set(record.seats), record.blind, record.sealed)

    def check_answer(self, record: RollRecord | IntentRecord) -> None:
        if self.closed:
            raise UnsoundLog(f"It answers the call at seq {record.call}, which had been closed.")
        if record.seat not in self.waiting:
            raise UnsoundLog(SECOND_ANSWER.format(record.call))
        if self.blind and record.visibility != "blind":
            raise UnsoundLog(f"The call at seq {record.call} is blind, and this answer is not.")

    def close(self) -> None:
        if self.closed:
            raise UnsoundLog("It closes a call that was closed already.")
        self.closed, self.waiting = True, set()

    def unseal(self, record: UnsealRecord) -> None:
        if not self.sealed:
            raise UnsoundLog(f"It opens seq {record.opens}, which has no sealed target, or was opened already.")
        check_unsealed(record, self.sealed)
        if not isinstance(record.contents, SealedTarget):
            raise UnsoundLog(f"What seq {record.opens} sealed is not a target.")
        if record.public:
            raise UnsoundLog("Only a sheet can be made public.")
        _check_test(record.contents.target)
        self.sealed = None


class CallTracker:
    """Tracks a table's calls. `is_roll` says whether an earlier seq is a roll. Its methods raise `UnsoundLog`."""

    def __init__(self, seats: SeatTracker, counts: Counts, is_roll: Callable[[int], bool]) -> None:
        self._seats, self._counts, self._is_roll = seats, counts, is_roll
        self._calls: dict[int, TrackedCall] = {}

    def add(self, record: CallRecord) -> None:
        self._seats.require_gm(record.seat, "call for a roll")
        self._calls[record.seq] = TrackedCall.of(record)
        for seat in record.seats:
            self._seats.playing(seat)
        if isinstance(target := record.target, Opponent) and not (target.roll is None or self._is_roll(target.roll)):
            raise UnsoundLog(_NOT_A_ROLL.format(target.roll))
        self._counts.add_call(record)

    def answer(self, record: RollRecord | IntentRecord) -> None:
        """Check that the record may answer its call, if it names one. Only the roll uses up the seat's answer."""
        if record.call is not None:
            call = self._at(record.call)
            call.check_answer(record)
            if isinstance(record, RollRecord):
                call.waiting.remove(record.seat)

    def close(self, record: CloseRecord) -> None:
        self._seats.require_gm(record.seat, "close a call")
        self._at(record.call).close()

    def unseal(self, record: UnsealRecord) -> None:
        """Open a target. The record is known not to open a private sheet."""
        if not (call := self._calls.get(record.opens)):
            raise UnsoundLog(f"It opens seq {record.opens}, which is neither a call nor a private sheet.")
        call.unseal(record)
        self._counts.add_opened_target()

    def _at(self, seq: int) -> TrackedCall:
        if not (call := self._calls.get(seq)):
            raise UnsoundLog(f"It names seq {seq}, which is not an earlier call.")
        return call
