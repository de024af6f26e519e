"""Tracks a fight as a log is read, and checks each score against the roll that it is said to come from."""

from collections import defaultdict
from itertools import pairwise

import msgspec

from rollbridge.dice import Number, Result
from rollbridge.ledger.record_reader import parts_of
from rollbridge.ledger.records import Combatant, InitiativeRecord, TurnRecord
from rollbridge.ledger.verifier.compact_sets import CompactMap
from rollbridge.ledger.verifier.report import UnsoundLog, quoted
from rollbridge.ledger.verifier.seats import SeatTracker

_pack = msgspec.msgpack.Encoder().encode
_SEALED = b""


class InitiativeTracker:
    """Remembers each roll's totals, in about 20 bytes, since any later order may name it. Raises `UnsoundLog`."""

    def __init__(self, seats: SeatTracker) -> None:
        self._seats = seats
        self._totals = CompactMap()
        self._revealed: dict[int, bytes] = {}
        # The places whose rolls are still sealed, by the seqs of those rolls. Each dict serves as an ordered set.
        self._unchecked: defaultdict[int, dict[Combatant, None]] = defaultdict(dict)
        self._order: dict[str, Combatant] = {}

    def is_roll(self, seq: int) -> bool:
        return seq in self._totals

    def add_roll(self, seq: int, result: Result | None) -> None:
        """Note a roll that has passed its checks. It has no `result` if it is sealed."""
        self._totals.add(seq, _SEALED if result is None else _packed(result))

    def add_reveal(self, seq: int, result: Result) -> None:
        self._revealed[seq] = _packed(result)
        for combatant in self._unchecked.pop(seq, ()):
            self._check_score(combatant)

    def change(self, record: InitiativeRecord) -> None:
        self._seats.require_gm(record.seat, "change the initiative")
        order = {combatant.id: combatant for combatant in record.order}
        if len(order) < len(record.order) or any(one.hidden or one.private for one in record.order):
            raise UnsoundLog("Its order names a combatant twice, or one that is hidden.")
        if any(one.score < following.score for one, following in pairwise(record.order)):
            raise UnsoundLog("Its order does not run from the best score to the worst.")
        if record.round < bool(order) or (record.turn not in order if order else record.turn is not None):
            raise UnsoundLog("Its round and its turn do not fit its order.")
        for combatant in record.order:
            if combatant != self._order.get(combatant.id):
                self._check_score(combatant)
        self._order = order

    def pass_turn(self, record: TurnRecord) -> None:
        self._seats.require_gm(record.seat, "pass the turn")
        if record.turn not in self._order:
            raise UnsoundLog("It gives the turn to someone who is not in the fight.")
        if record.round < 1:
            raise UnsoundLog("A fight's rounds are counted from 1.")

    def _check_score(self, combatant: Combatant) -> None:
        seq, part = combatant.roll, combatant.part
        if seq is part is None:
            return
        if seq is None or (packed := self._revealed.get(seq) or self._totals.get(seq)) is None:
            raise UnsoundLog(f"The order takes the score of {quoted(combatant.name)} from no earlier roll.")
        if packed == _SEALED:
            self._unchecked[seq][combatant] = None
            return
        totals: list[Number | None] = msgspec.msgpack.decode(packed)
        total, *parts = totals
        if combatant.score != (total if part is None else parts[part] if 0 <= part < len(parts) else None):
            raise UnsoundLog(
                f"The order gives {quoted(combatant.name)} {combatant.score} from the roll at seq {seq}, "
                "which did not come to that."
            )


def _packed(result: Result) -> bytes:
    return _pack([result.total, *parts_of(result)])
