"""Checks that a log's records, one after another, are what an honest service would have written."""

from typing import assert_never

import msgspec
from msgspec import Struct

from rollbridge.dice import ListedFaces
from rollbridge.ledger.records import (
    CallRecord,
    CloseRecord,
    EndRecord,
    InitiativeRecord,
    IntentRecord,
    KeepRecord,
    PrivateSheetRecord,
    Record,
    RelinkRecord,
    ReseedRecord,
    ReshuffleRecord,
    RevealRecord,
    Roll,
    RollRecord,
    RollTableRecord,
    SeatRecord,
    Sheet,
    SheetRecord,
    TableRecord,
    TurnRecord,
    UnsealRecord,
    UnseatRecord,
)
from rollbridge.ledger.witnesses import grade_of
from rollbridge.systems import SYSTEMS, Value, Visibility

from .bad_record import RollClaim
from .compact_sets import CompactMap, CompactSet
from .game.calls import CallTracker
from .game.initiative import InitiativeTracker
from .game.private_sheets import PrivateSheetTracker
from .intents import check_completes, check_request, check_witness_count
from .report import Findings, RelinkNote, UnsoundLog
from .roll_tables import RollTableTracker
from .rolls import check_keep, check_roll, check_seed
from .sealed_rolls import SealedRollTracker
from .seals import check_shown
from .seats import SeatTracker, TrackedSeat
from .sheets import SheetTracker

_pack = msgspec.msgpack.Encoder().encode


class _PendingRoll(Struct, array_like=True):
    """Holds what a `keep` will need of its roll."""

    roller: int
    system: str
    rules: int
    formula: str
    data: dict[str, Value]
    faces: list[int]


class LogVerifier:
    """Checks the meaning of each record that `ChainVerifier` has passed, from seq 0 on. `add` raises `UnsoundLog`."""

    def __init__(self, table: TableRecord, findings: Findings) -> None:
        self._findings = findings
        self._counts = findings.counts
        self._seats = SeatTracker()
        self._sheets = SheetTracker(SYSTEMS[table.system], self._seats)
        self.roll_tables = RollTableTracker()
        self._private = PrivateSheetTracker(self._seats, self._sheets, self._counts)
        self._initiative = InitiativeTracker(self._seats)
        self._calls = CallTracker(self._seats, self._counts, self._initiative.is_roll)
        self._sealed = SealedRollTracker(self._seats)
        self._pending = CompactMap()
        self._requests = CompactSet()
        # The seqs of the first and last roll under each version of each system's rules.
        self._rules_spans: dict[tuple[str, int], tuple[int, int]] = {}
        self._ended = False
        #: The latest record, if it is an intent. Its roll must come next.
        self.open_intent: IntentRecord | None = None

    def add(self, record: Record, *, replayed: bool = False) -> None:
        """Check the next record. `replayed` says that it is a roll that has passed `check_roll` already."""
        if record.seq == 1 and not (isinstance(record, SeatRecord) and record.role == "gm"):
            raise UnsoundLog("A table's second record must seat its GM.")
        if self._ended and not isinstance(record, RevealRecord | UnsealRecord | RelinkRecord):
            raise UnsoundLog("The table had ended, and only reveals and new links may follow that.")
        if self.open_intent and not isinstance(record, RollRecord):
            what = "a second intent" if isinstance(record, IntentRecord) else "another kind of record"
            raise UnsoundLog(f"The intent at seq {self.open_intent.seq} was abandoned: {what} is in its roll's place.")
        match record:
            case IntentRecord():
                check_witness_count(record)
                self._seats.check_intent(record)
                self._calls.answer(record)
                self.open_intent = record
            case RollRecord():
                self._roll(record, self.open_intent, replayed)
                self.open_intent = None
            case RevealRecord():
                self._reveal(record)
            case KeepRecord():
                self._keep(record)
            case SheetRecord():
                self._sheet(record)
            case (
                PrivateSheetRecord() | UnsealRecord() | CallRecord() | CloseRecord() | InitiativeRecord() | TurnRecord()
            ):
                self._game_record(record)
            case RollTableRecord():
                self._seats.require_gm(record.seat, "change a roll table")
                self.roll_tables.edit(record, self._sheets.last_hidden)
            case ReshuffleRecord():
                self._seats.require_gm(record.seat, "reshuffle a deck")
                self.roll_tables.reshuffle(record)
            case SeatRecord():
                self._seats.add(record)
                self._findings.add_seat(record)
            case UnseatRecord():
                self._seats.remove(record)
            case ReseedRecord():
                self._seats.reseed(record)
                self._counts.reseeds += 1
            case RelinkRecord():
                self._relink(record)
            case EndRecord():
                self._seats.require_gm(record.by, "end the table")
                self._ended = True
            case TableRecord():
                pass
            case _:
                assert_never(record)

    def earlier_roll(self, seq: int) -> RollClaim:
        """Return what is remembered of a roll that was hidden, or that left dice to choose."""
        if roller := self._sealed.roller_of(seq):
            return RollClaim(roller.id)
        if packed := self._pending.get(seq):
            pending = _PendingRoll(*msgspec.msgpack.decode(packed))
            return RollClaim(self._seats.by_number[pending.roller].id, pending.formula)
        return RollClaim()

    def _game_record(
        self, record: PrivateSheetRecord | UnsealRecord | CallRecord | CloseRecord | InitiativeRecord | TurnRecord
    ) -> None:
        match record:
            case PrivateSheetRecord():
                self._private.add(record)
            case UnsealRecord():
                self._unseal(record)
            case CallRecord():
                self._calls.add(record)
            case CloseRecord():
                self._calls.close(record)
            case InitiativeRecord():
                self._initiative.change(record)
                self._findings.has_fight = True
            case TurnRecord():
                self._initiative.pass_turn(record)

    def _unseal(self, record: UnsealRecord) -> None:
        self._seats.require_gm(record.seat, "reveal a target or a private sheet")
        if record.opens in self._private:
            editor, contents = self._private.unseal(record)
            self._check_edit(editor, contents.sheet, contents.applies, record.opens)
            self._findings.has_opened_sheet = True
        else:
            self._calls.unseal(record)

    def _sheet(self, record: SheetRecord) -> None:
        self._sheets.edit(record)
        self._check_edit(self._seats.playing(record.seat), record.sheet, record.applies, record.seq)

    def _check_edit(self, seat: TrackedSeat, sheet: Sheet | None, applies: int | None, seq: int) -> None:
        """Make the checks that the version at `seq` of a public or a private sheet has in common."""
        self._counts.odd_sheets += sheet is not None and self._sheets.is_odd(sheet)
        if applies is None:
            return
        seat.require_gm("apply a roll to a sheet")
        if not sheet:
            raise UnsoundLog("It both applies a roll and deletes the sheet.")
        self._sealed.apply(applies, seq)

    def _relink(self, record: RelinkRecord) -> None:
        seat = self._seats.present(record.seat)
        if record.by != record.seat:
            self._seats.require_gm(record.by, "replace another seat's link")
        by = None if record.by is None else self._seats.present(record.by)
        self._findings.relinks.append(
            RelinkNote(record.seq, seat.id, seat.name, by.id if by else None, by.name if by else None)
        )

    def _roll(self, record: RollRecord, intent: IntentRecord | None, replayed: bool) -> None:
        check_completes(record, intent)
        roller = self._seats.spend(record)
        self._calls.answer(record)
        if roll := record.roll:
            if intent:
                check_request(roll, intent)
            check_seed(roll, record.commit)
            self._check_open(record.seq, roller, roll, record.nonce, record.visibility, replayed)
            self._sheets.apply(record.seq, roll)
            if SYSTEMS[roll.system].reads_macros:
                self.roll_tables.apply(roll.result)
            if roll.result.outcome == "pending":
                faces = [die.face for die in roll.result.dice]
                pending = _PendingRoll(roller.number, roll.system, roll.rules, roll.formula, roll.data or {}, faces)
                self._pending.add(record.seq, _pack(pending))
        else:
            self._sealed.add(record, intent, roller)
            self._sheets.last_hidden = record.seq
        self._initiative.add_roll(record.seq, roll.result if roll else None)
        self._findings.add_roll(record, grade_of(record, intent))
        # The format allows a nonce or an id to be used again, so these are counted and are not faults.
        old_id = self._requests.check_and_add(f"{roller.number}\n{record.id}")
        own_nonce = (intent or record).nonce
        old_nonce = own_nonce != "" and self._requests.check_and_add(own_nonce)
        # A witness's secret makes even an old nonce unforeseeable.
        self._counts.repeated += old_id or (old_nonce and not any(record.secrets or ()))

    def _reveal(self, record: RevealRecord) -> None:
        roller, nonce, visibility, shown = self._sealed.reveal(record)
        self._check_open(record.of, roller, record.roll, nonce, visibility)
        check_shown(shown, record.roll.result)
        self._initiative.add_reveal(record.of, record.roll.result)
        self._counts.add_reveal(record, was_shown=shown is not None)

    def _keep(self, record: KeepRecord) -> None:
        seat = self._seats.playing(record.seat)
        if (packed := self._pending.take(record.of)) is None:
            raise UnsoundLog(f"It keeps dice of seq {record.of}, which leaves none to choose, or was settled already.")
        pending = _PendingRoll(*msgspec.msgpack.decode(packed))
        if seat.number != pending.roller:
            self._seats.require_gm(seat.id, "keep dice for another seat")
        plan = SYSTEMS[pending.system].prepare(pending.formula, pending.data, pending.rules)
        check_keep(record, plan, plan.roll(ListedFaces(pending.faces)))
        self._counts.pending -= 1

    def _check_open(
        self, seq: int, roller: TrackedSeat, roll: Roll, nonce: str, visibility: Visibility, replayed: bool = False
    ) -> None:
        """Check a roll that can be seen, as things stood at `seq`. For a revealed roll, that is an earlier seq."""
        for (system, rules), (first, last) in self._rules_spans.items():
            if system == roll.system and (first < seq if rules > roll.rules else rules < roll.rules and last > seq):
                other = first if rules > roll.rules else last
                raise UnsoundLog(f"The rules go back: the roll has version {roll.rules}, and seq {other} has {rules}.")
        first, last = self._rules_spans.get((roll.system, roll.rules), (seq, seq))
        self._rules_spans[roll.system, roll.rules] = min(first, seq), max(last, seq)
        roll_tables = self.roll_tables.at(seq)
        if not replayed:
            check_roll(roll, nonce, visibility, roll_tables)
        self._private.check_roll(seq, roller, roll, roll_tables)
