"""Tracks a fight as a log is read, and checks each score against the roll that it is said to come from."""

from collections import defaultdict

import msgspec

from rollbridge.dice import Number, Result
from rollbridge.ledger.record_reader import parts_of
from rollbridge.ledger.records import Combatant, InitiativeRecord, TurnRecord

from .compact_sets import CompactMap
from .report import UnsoundLog, quoted

_pack = msgspec.msgpack.Encoder().encode
_SEALED = b""


class InitiativeTracker:
    """Remembers each roll's totals, in about 20 bytes, since any later order may name it. Raises `UnsoundLog`."""

    def __init__(self) -> None:
        self._totals = CompactMap()
        self._revealed: dict[int, bytes] = {}
        # The places whose rolls are still sealed, by the seqs of those rolls.
        self._unchecked: defaultdict[int, set[Combatant]] = defaultdict(set)
        self._order: list[Combatant] = []

    def is_roll(self, seq: int) -> bool:
        return seq in self._totals

    def add_roll(self, seq: int, result: Result | None) -> None:
        """Note a roll. It has no `result` if it is sealed."""
        self._totals.add(seq, _SEALED if result is None else _packed(result))

    def add_reveal(self, seq: int, result: Result) -> None:
        self._revealed[seq] = _packed(result)
        for combatant in self._unchecked.pop(seq, ()):
            self._check_score(combatant)

    def change(self, record: InitiativeRecord) -> None:
        ids = {combatant.id for combatant in record.order}
        if len(ids) < len(record.order) or any(one.hidden or one.private for one in record.order):
            raise UnsoundLog("Its order names a combatant twice, or one that is hidden.")
        if [one.score for one in record.order] != sorted((one.score for one in record.order), reverse=True):
            raise UnsoundLog("Its order does not run from the best score to the worst.")
        if record.round < bool(ids) or (record.turn not in ids if ids else record.turn is not None):
            raise UnsoundLog("Its round and its turn do not fit its order.")
        known, self._order = set(self._order), record.order
        for combatant in record.order:
            if combatant not in known:
                self._check_score(combatant)

    def pass_turn(self, record: TurnRecord) -> None:
        if record.round < 1 or all(combatant.id != record.turn for combatant in self._order):
            raise UnsoundLog("It gives the turn to someone who is not in the fight.")

    def _check_score(self, combatant: Combatant) -> None:
        if (seq := combatant.roll) is None:
            return
        if (packed := self._revealed.get(seq) or self._totals.get(seq)) == _SEALED:
            self._unchecked[seq].add(combatant)
            return
        totals: list[Number | None] = msgspec.msgpack.decode(packed) if packed else []
        place = 0 if combatant.part is None else combatant.part + 1 if combatant.part >= 0 else len(totals)
        if totals[place : place + 1] != [combatant.score]:
            raise UnsoundLog(
                f"The order gives {quoted(combatant.name)} {combatant.score} from the roll at seq {seq}, "
                "which did not come to that."
            )


def _packed(result: Result) -> bytes:
    return _pack([result.total, *parts_of(result)])
