"""Checks that a log's records, one after another, are what an honest service would have written."""

import hashlib
import re
from typing import assert_never

import msgspec
from msgspec import Struct

from rollbridge.dice import ListedFaces, commit_of
from rollbridge.ledger.canonical import digest
from rollbridge.ledger.records import (
    CallRecord,
    CloseRecord,
    EndRecord,
    InitiativeRecord,
    IntentRecord,
    KeepRecord,
    Opponent,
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
    Shown,
    TableRecord,
    TurnRecord,
    UnsealRecord,
    UnseatRecord,
)
from rollbridge.ledger.witnesses import grade_of, request_hash
from rollbridge.systems import SYSTEMS, Sources, Value, Visibility
from rollbridge.systems.macros import recorded_sources, table_seqs

from .bad_record import RollClaim
from .calls import CallTracker
from .compact_sets import CompactMap, CompactSet
from .initiative import InitiativeTracker
from .intents import WRONG_REQUEST, check_completes, check_request, check_witness_count
from .private_sheets import PrivateSheetTracker
from .report import Findings, RelinkNote, UnsoundLog
from .roll_tables import RollTableTracker
from .rolls import FALSE_REVEAL, WRONG_SEED, check_keep, check_roll, check_seed
from .seals import BLIND_SHOWN, check_shown
from .seats import SeatTracker, TrackedSeat
from .sheets import SheetTracker

_HEX = re.compile(r"(?:[0-9a-f]{2})+")
_pack = msgspec.msgpack.Encoder().encode


class _SealedRoll(Struct, array_like=True):
    """Holds what a reveal will need of a hidden roll. It takes 60 to 80 bytes, since a log may hold a million.

    `binding` is one hash of the commit, the seal and the intent's request. The hints are the first digits of the last
    two, and serve only to tell which part of a false reveal is wrong. Without an intent, `request_hint` is empty.
    """

    roller: int
    blind: bool
    nonce: str | bytes
    binding: bytes
    seal_hint: str
    request_hint: str


class _PendingRoll(Struct, array_like=True):
    """Holds what a `keep` will need of its roll."""

    roller: int
    system: str
    rules: int
    formula: str
    data: dict[str, Value]
    faces: list[int]


class _UncheckedRoll(Struct):
    """An open roll that read a private sheet which is still sealed. It is checked again as each of them is opened."""

    seq: int
    roller: TrackedSeat
    roll: Roll
    roll_tables: Sources


def _binding(commit: str, sealed: str, request: str) -> bytes:
    return hashlib.sha256((commit + sealed + request).encode()).digest()


class LogVerifier:
    """Checks the meaning of each record that `ChainVerifier` has passed, from seq 0 on. `add` raises `UnsoundLog`."""

    def __init__(self, table: TableRecord, findings: Findings) -> None:
        self._findings = findings
        self._counts = findings.counts
        self._seats = SeatTracker()
        self._sheets = SheetTracker(SYSTEMS[table.system], self._seats)
        self.roll_tables = RollTableTracker()
        self._private = PrivateSheetTracker()
        self._unchecked: dict[int, list[_UncheckedRoll]] = {}  # These are keyed by the seq of a sealed version.
        self._calls = CallTracker()
        self._initiative = InitiativeTracker()
        self._sealed = CompactMap()
        self._shown = CompactMap()
        self._pending = CompactMap()
        self._applied: set[int] = set()
        self._requests = CompactSet()
        # The seqs of the first and last roll under each version of each system's rules.
        self._rules_spans: dict[tuple[str, int], tuple[int, int]] = {}
        self._ended = False
        #: The latest record, if it is an intent. Its roll must come next.
        self.open_intent: IntentRecord | None = None

    def add(self, record: Record) -> None:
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
                if record.call is not None:
                    self._calls.at(record.call).check_answer(record)
                self.open_intent = record
            case RollRecord():
                self._roll(record, self.open_intent)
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
        if packed := self._sealed.get(seq):
            return RollClaim(self._seats.by_number[_SealedRoll(*msgspec.msgpack.decode(packed)).roller].id)
        if packed := self._pending.get(seq):
            pending = _PendingRoll(*msgspec.msgpack.decode(packed))
            return RollClaim(self._seats.by_number[pending.roller].id, pending.formula)
        return RollClaim()

    def _game_record(
        self, record: PrivateSheetRecord | UnsealRecord | CallRecord | CloseRecord | InitiativeRecord | TurnRecord
    ) -> None:
        seat = self._seats.playing(record.seat)
        match record:
            case PrivateSheetRecord():
                self._private.add(record)
            case UnsealRecord():
                seat.require_gm("reveal a target or a private sheet")
                self._unseal(record)
            case CallRecord():
                seat.require_gm("call for a roll")
                self._call(record)
            case CloseRecord():
                seat.require_gm("close a call")
                self._calls.at(record.call).close()
            case InitiativeRecord():
                seat.require_gm("change the initiative")
                self._initiative.change(record)
            case TurnRecord():
                seat.require_gm("pass the turn")
                self._initiative.pass_turn(record)

    def _call(self, record: CallRecord) -> None:
        self._calls.add(record)
        for seat in record.seats:
            self._seats.playing(seat)
        if isinstance(target := record.target, Opponent) and not (
            target.roll is None or self._initiative.is_roll(target.roll)
        ):
            raise UnsoundLog(f"Its target is seq {target.roll}, which is not an earlier roll.")
        self._counts.calls += 1
        self._counts.sealed_targets += record.sealed is not None

    def _unseal(self, record: UnsealRecord) -> None:
        if not (version := self._private.versions.get(record.opens)):
            self._calls.at(record.opens).unseal(record)
            self._counts.add_opened_target()
            return
        contents, old = self._private.unseal(record)
        editor = self._seats.ever(version.seat)
        self._sheets.check_private_edit(editor, contents, old)
        self._check_edit(editor, contents.sheet, contents.applies, record.opens)
        for unchecked in self._unchecked.pop(record.opens, ()):
            try:
                private = self._private.read_by(unchecked.seq, unchecked.roll)
                self._sheets.check_roll(unchecked.seq, unchecked.roller, unchecked.roll, unchecked.roll_tables, private)
            except UnsoundLog as error:
                raise UnsoundLog(
                    f"The sheet that it opens does not fit the roll at seq {unchecked.seq}. {error}"
                ) from None
            self._counts.sealed_sheet_rolls -= all(private.values())
        if record.public:
            self._sheets.make_public(record.seq, contents)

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
        if applies not in self._sealed or applies in self._applied or applies > seq:
            raise UnsoundLog(f"It applies seq {applies}, which is not a hidden roll, or was applied already.")
        self._applied.add(applies)

    def _relink(self, record: RelinkRecord) -> None:
        seat = self._seats.present(record.seat)
        if record.by != record.seat:
            self._seats.require_gm(record.by, "replace another seat's link")
        by = None if record.by is None else self._seats.present(record.by)
        self._findings.relinks.append(
            RelinkNote(record.seq, seat.id, seat.name, by.id if by else None, by.name if by else None)
        )

    def _roll(self, record: RollRecord, intent: IntentRecord | None) -> None:
        check_completes(record, intent)
        roller = self._seats.spend(record)
        if record.call is not None:
            call = self._calls.at(record.call)
            call.check_answer(record)
            call.waiting.remove(record.seat)
        self._initiative.add_roll(record.seq, record.roll.result if record.roll else None)
        if roll := record.roll:
            if intent:
                check_request(roll, intent)
            check_seed(roll, record.commit)
            self._check_open(record.seq, roller, roll, record.nonce, record.visibility)
            self._sheets.apply(record.seq, roll)
            if SYSTEMS[roll.system].reads_macros:
                self.roll_tables.apply(roll.result)
            if roll.result.outcome == "pending":
                faces = [die.face for die in roll.result.dice]
                pending = _PendingRoll(roller.number, roll.system, roll.rules, roll.formula, roll.data or {}, faces)
                self._pending.add(record.seq, _pack(pending))
        else:
            assert record.sealed
            nonce = bytes.fromhex(record.nonce) if _HEX.fullmatch(record.nonce) else record.nonce
            request = intent.request if intent else ""
            blind, binding = record.visibility == "blind", _binding(record.commit, record.sealed, request)
            hidden = _SealedRoll(roller.number, blind, nonce, binding, record.sealed[:6], request[:6])
            self._sealed.add(record.seq, _pack(hidden))
            self._sheets.last_hidden = record.seq
            if record.shown:
                if blind and roller.role != "gm":
                    raise UnsoundLog(BLIND_SHOWN)
                self._shown.add(record.seq, _pack(record.shown))
        self._findings.add_roll(record, grade_of(record, intent))
        # The format allows a nonce or an id to be used again, so these are counted and are not faults.
        old_id = self._requests.check_and_add(f"{roller.number}\n{record.id}")
        own_nonce = (intent or record).nonce
        old_nonce = own_nonce != "" and self._requests.check_and_add(own_nonce)
        # A witness's secret makes even an old nonce unforeseeable.
        self._counts.repeated += old_id or (old_nonce and not any(record.secrets or ()))

    def _reveal(self, record: RevealRecord) -> None:
        seat = self._seats.playing(record.seat)
        if (packed := self._sealed.take(record.of)) is None:
            raise UnsoundLog(f"It reveals seq {record.of}, which is not a hidden roll, or was revealed already.")
        hidden = _SealedRoll(*msgspec.msgpack.decode(packed))
        roller = self._seats.by_number[hidden.roller]
        if hidden.blind or seat is not roller:
            self._seats.require_gm(seat.id, "reveal a blind roll, or another seat's")
        sealed = digest(record.roll)
        request = request_hash(record.roll) if hidden.request_hint else ""
        if _binding(commit_of(bytes.fromhex(record.roll.seed)), sealed, request) != hidden.binding:
            if not sealed.startswith(hidden.seal_hint):
                raise UnsoundLog(FALSE_REVEAL)
            raise UnsoundLog(WRONG_SEED if request.startswith(hidden.request_hint) else WRONG_REQUEST)
        nonce = hidden.nonce.hex() if isinstance(hidden.nonce, bytes) else hidden.nonce
        self._check_open(record.of, roller, record.roll, nonce, "blind" if hidden.blind else "gm")
        shown = self._shown.take(record.of)
        check_shown(msgspec.msgpack.decode(shown, type=Shown) if shown else None, record.roll.result)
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

    def _check_open(self, seq: int, roller: TrackedSeat, roll: Roll, nonce: str, visibility: Visibility) -> None:
        """Check a roll that can be seen, as things stood at `seq`. For a revealed roll, that is an earlier seq."""
        for (system, rules), (first, last) in self._rules_spans.items():
            if system == roll.system and (first < seq if rules > roll.rules else rules < roll.rules and last > seq):
                other = first if rules > roll.rules else last
                raise UnsoundLog(f"The rules go back: the roll has version {roll.rules}, and seq {other} has {rules}.")
        first, last = self._rules_spans.get((roll.system, roll.rules), (seq, seq))
        self._rules_spans[roll.system, roll.rules] = min(first, seq), max(last, seq)
        roll_tables = self.roll_tables.at(seq)
        check_roll(roll, nonce, visibility, roll_tables)
        private = self._private.read_by(seq, roll)
        self._sheets.check_roll(seq, roller, roll, roll_tables, private)
        if sealed := {stated for name, stated in (roll.private or {}).items() if not private[name]}:
            self._check_later(_UncheckedRoll(seq, roller, roll, _as_they_stood(roll, roll_tables)), sealed)

    def _check_later(self, unchecked: _UncheckedRoll, versions: set[int]) -> None:
        for version in versions:
            self._unchecked.setdefault(version, []).append(unchecked)
        self._sheets.last_hidden = max(self._sheets.last_hidden, unchecked.seq)
        self._counts.sealed_sheet_rolls += 1


def _as_they_stood(roll: Roll, roll_tables: Sources) -> Sources:
    """Return the roll tables that a roll reached, in a form that later draws and edits do not change."""
    data = roll.data or {}
    tables = {name: stored.rolltable for name in table_seqs(data) if (stored := roll_tables.roll_table(name))}
    return recorded_sources(data, tables)
