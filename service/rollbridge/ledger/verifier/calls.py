"""Tracks calls as a log is read, and checks that each seat answered at most once, and that no target was moved."""

from dataclasses import dataclass

from rollbridge.ledger.calls import MAX_CALLED
from rollbridge.ledger.records import CallRecord, IntentRecord, Opponent, RollRecord, SealedTarget, UnsealRecord

from .report import UnsoundLog
from .seals import check_unsealed


def check_call(record: CallRecord) -> None:
    """Raise `UnsoundLog` if a call, taken alone, is not one that the service would make."""
    if not 1 <= len(record.seats) == len(set(record.seats)) <= MAX_CALLED:
        raise UnsoundLog(f"A call names 1 to {MAX_CALLED} seats, and each of them once.")
    if record.sealed and record.target is not None:
        raise UnsoundLog("It has both an open target and a sealed one.")
    if isinstance(target := record.target, Opponent):
        by_seat = target.seat in record.seats and target.roll is None
        if not (by_seat or (target.roll is not None and target.seat is target.formula is None)):
            raise UnsoundLog("Its opponent is neither one of its seats nor a roll.")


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
            raise UnsoundLog(f"Its seat was not called at seq {record.call}, or had answered already.")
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
        if record.public or not isinstance(record.contents, SealedTarget):
            raise UnsoundLog(f"What seq {record.opens} sealed is not a target.")
        self.sealed = None


class CallTracker:
    """Tracks a table's calls by their seqs."""

    def __init__(self) -> None:
        self._calls: dict[int, TrackedCall] = {}

    def add(self, record: CallRecord) -> None:
        self._calls[record.seq] = TrackedCall.of(record)

    def at(self, seq: int) -> TrackedCall:
        """Return the call that a record names. Raises `UnsoundLog`."""
        if not (call := self._calls.get(seq)):
            raise UnsoundLog(f"It names seq {seq}, which is not an earlier record of the right kind.")
        return call
