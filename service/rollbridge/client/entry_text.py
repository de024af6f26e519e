"""Wording a checked entry as one line. The service's own `text` is not signed, so the line is built from the record."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable

from msgspec import Struct

from rollbridge.ledger.calls import call_text
from rollbridge.ledger.initiative import initiative_text
from rollbridge.ledger.record_reader import awaits_follow_up, is_follow_up, roll_in
from rollbridge.ledger.records import (
    CallRecord,
    CloseRecord,
    EndRecord,
    InitiativeRecord,
    IntentRecord,
    KeepRecord,
    PrivateSheetRecord,
    RelinkRecord,
    ReseedRecord,
    ReshuffleRecord,
    RevealRecord,
    Roll,
    RollRecord,
    RollTableRecord,
    SealedOrder,
    SealedSheet,
    SealedTarget,
    SeatRecord,
    SheetRecord,
    TableRecord,
    TurnRecord,
    UnsealRecord,
    UnseatRecord,
)
from rollbridge.ledger.roll_text import (
    HOSTS_WORD,
    Span,
    SpanKind,
    breakdown,
    heading,
    notes,
    overrides_note,
    shown_text,
    target_note,
    target_text,
    unapplied_note,
)
from rollbridge.ledger.witnesses import Grade, grade_of, grade_text
from rollbridge.protocol.replies import Entry, FollowUps, SeatInfo
from rollbridge.systems import SYSTEMS, Plan

from .errors import Refused
from .game.wording import answer_text, private_sheet_text, sheet_text

_MAX_REMEMBERED_ROLLS = 5_000
_MAX_REMEMBERED_CALLS = 200
_NEIGHBOURS_FETCHED = 100
_ROLES = {"gm": "a GM", "player": "a player", "spectator": "a spectator"}
_FOLLOW_UP_VERBS = {RevealRecord: "reveals", KeepRecord: "keeps dice of"}
# Only the service's text says how many hidden rolls a revealed one could have been picked from.
_NEARBY = re.compile(r"made ((?:at least )?(?:no|\d+) other hidden rolls? within \d+ minutes) of it\.$")
_GRADE_KINDS: dict[Grade, SpanKind] = {"witnessed": "good_grade", "not_witnessed": "plain_grade"}


class RollGrade(Struct, frozen=True):
    """How far a roll was out of the host's hands. `mark` says so in a few words, such as "Witnessed by you and Tom".

    `by_you` is this device's own knowledge that its secret is in the roll. The other names are the host's word.
    """

    grade: Grade
    mark: str
    by_you: bool


def _follow_up_notes(entry: Entry) -> list[Span]:
    """Say what has become of a roll since, by the service's word."""
    later = entry.follow_ups or FollowUps()
    events = ("revealed", later.reveal), ("dice kept", later.keep), ("applied", later.apply)
    return notes(*(f"{what} in #{seq}" for what, seq in events if seq is not None and seq > entry.record.seq))


class EntryDescriber:
    """Words one table's entries for the seat `you`. It looks up seats and earlier records with `Seat.records`."""

    def __init__(
        self,
        seats: Iterable[SeatInfo],
        records: Callable[..., AsyncIterator[Entry]],
        has_own_secret: Callable[[RollRecord, IntentRecord | None], bool],
        plan_of: Callable[[RollRecord, Roll], Awaitable[Plan | None]],
        you: str,
    ) -> None:
        self._records = records
        self._has_own_secret = has_own_secret
        self._plan_of = plan_of
        self._you = you
        self._names = {info.seat: info.name for info in seats}
        self._originals: dict[int, tuple[RollRecord, IntentRecord | None]] = {}
        self._calls: dict[int, Entry] = {}
        self._last_order: InitiativeRecord | None = None

    async def spans(self, entry: Entry, headline: list[Span] | None = None) -> list[Span]:
        """Return the entry's line in pieces. There are none if its kind is not meant to be shown.

        A `headline` takes the place of a roll's dice and result, for a display that shows those below the line.
        """
        record = entry.record
        if isinstance(record, RollRecord):
            self._remember(entry)
            roll = await self._roll_spans(record, roll_in(record, unsealed=entry.roll), headline)
            return roll + _follow_up_notes(entry) + self._mark(record, entry.intent)
        if is_follow_up(record):
            opening = Span(f"{await self.name_of(record.seat)} {_FOLLOW_UP_VERBS[type(record)]} #{record.of}. ")
            original, intent = await self.original_at(record.of)
            nearby = _NEARBY.search(entry.text or "") if original.sealed else None
            roll = await self._roll_spans(original, roll_in(record, original=original), headline)
            marks = *notes(nearby and nearby[1]), *_follow_up_notes(entry), *self._mark(original, intent)
            return [opening, *roll, *marks]
        if not (text := await self._event_text(entry) or await self._game_text(entry)):
            return []
        is_private = isinstance(record, PrivateSheetRecord) and entry.contents is not None
        kind: SpanKind = "plain" if isinstance(record, CallRecord | InitiativeRecord | TurnRecord) else "event"
        return [Span(text, kind), *notes("private" if is_private else None)]

    async def grade(self, entry: Entry) -> RollGrade | None:
        """Return the grade of the roll that the entry holds or follows up, or None if it has no roll."""
        if isinstance(entry.record, RollRecord):
            return self._grade(entry.record, entry.intent)
        return self._grade(*await self.original_at(entry.record.of)) if is_follow_up(entry.record) else None

    def _grade(self, record: RollRecord, intent: IntentRecord | None) -> RollGrade:
        by_you = self._has_own_secret(record, intent)
        return RollGrade(
            grade_of(record, intent), grade_text(record, intent, you=self._you if by_you else None), by_you
        )

    def _mark(self, record: RollRecord, intent: IntentRecord | None) -> list[Span]:
        """Return the grade's mark. It always ends the line, so that no label or formula can imitate it."""
        grade = self._grade(record, intent)
        # Scripts look for this one in lower case.
        text = "server-seeded" if grade.grade == "server_seeded" else grade.mark
        return [Span(f" [{text}]", _GRADE_KINDS.get(grade.grade, "note"))]

    async def _event_text(self, entry: Entry) -> str | None:
        """Word a record that holds no roll. A kind that has no case here or in `_game_text` is not shown.

        No record says whether its roll table is new, so that one word follows the service's text.
        """
        match record := entry.record:
            case TableRecord():
                title = SYSTEMS[record.system].title if record.system in SYSTEMS else record.system
                return f'The table "{record.name}" was opened, for {title}.'
            case SeatRecord():
                self._names[record.seat] = record.name
                return f"{record.name} was seated as {_ROLES[record.role]}."
            case SheetRecord():
                return sheet_text(await self.name_of(record.seat), record, entry.text or "")
            case RollTableRecord():
                added, edited, deleted = [
                    f"{await self.name_of(record.seat)} {verb} the roll table {record.name}."
                    for verb in ("added", "edited", "deleted")
                ]
                return deleted if not record.rolltable else added if entry.text == added else edited
            case ReshuffleRecord():
                return f"{await self.name_of(record.seat)} reshuffled {record.name}."
            case ReseedRecord():
                return "Every seat got a fresh seed, as after a restart or a restore."
            case RelinkRecord():
                return f"{await self.name_of(record.by)} issued a new link for {await self.name_of(record.seat)}."
            case UnseatRecord():
                return f"{await self.name_of(record.by)} removed {await self.name_of(record.seat)} from the table."
            case EndRecord():
                return f"{await self.name_of(record.by)} ended the table. It is read-only from here."
        return None

    async def _game_text(self, entry: Entry) -> str | None:
        """Word the record of a private sheet, a call or a fight, with whatever this seat may see of its contents."""
        contents = entry.contents
        match record := entry.record:
            case PrivateSheetRecord():
                return private_sheet_text(await self.name_of(record.seat), record, entry)
            case CallRecord():
                self._remember_call(entry)
                names = {seat: await self.name_of(seat) for seat in (record.seat, *record.seats)}
                target = contents.target if isinstance(contents, SealedTarget) else None
                return call_text(record, lambda seat: names.get(seat, seat), target)
            case CloseRecord():
                return f"{await self.name_of(record.seat)} closed {(await self._named_call(record.call))[0]}."
            case UnsealRecord(contents=SealedTarget(target=target)):
                call, under = await self._named_call(record.opens)
                who = await self.name_of(record.seat)
                return f"{who} revealed the target of {call}: {target_text(target, under=under)}."
            case UnsealRecord(contents=SealedSheet(name=name)):
                version = "" if record.public else f", as it was in #{record.opens}"
                return f"{await self.name_of(record.seat)} revealed the sheet of {name}{version}."
            case InitiativeRecord():
                self._last_order = record
                order = contents.order if isinstance(contents, SealedOrder) else None
                return initiative_text(await self.name_of(record.seat), record, order)
            case TurnRecord():
                return f"Round {record.round}: it is the turn of {await self._combatant_name(record)}."
        return None

    async def _named_call(self, seq: int) -> tuple[str, bool]:
        """Return words such as "call #7, for Stealth", and whether a lower total is better in that call."""
        if (entry := await self.call_at(seq)) and isinstance(call := entry.record, CallRecord):
            return f"call #{seq}, for {call.purpose}", call.under
        return f"call #{seq}", False

    def _remember_call(self, entry: Entry) -> None:
        self._calls[entry.record.seq] = entry
        if len(self._calls) > _MAX_REMEMBERED_CALLS:
            del self._calls[next(iter(self._calls))]

    async def call_at(self, seq: int) -> Entry | None:
        """Return the entry at `seq`, if it is a call."""
        if seq >= 0 and seq not in self._calls:
            async for entry in self._records(after=seq - 1, before=seq + 1, limit=1):
                if isinstance(entry.record, CallRecord):
                    self._remember_call(entry)
        return self._calls.get(seq)

    async def _combatant_name(self, turn: TurnRecord) -> str:
        """Return the name of whoever has this turn, from the order before it."""

        def known() -> str | None:
            order = self._last_order.order if self._last_order and self._last_order.seq < turn.seq else []
            return next((combatant.name for combatant in order if combatant.id == turn.turn), None)

        if not known():
            async for entry in self._records(before=turn.seq, newest_first=True, kinds=["initiative"], limit=1):
                if isinstance(entry.record, InitiativeRecord):
                    self._last_order = entry.record
        return known() or "someone who is not in the order"

    async def _roll_spans(self, record: RollRecord, roll: Roll | None, headline: list[Span] | None) -> list[Span]:
        who = await self.name_of(record.seat)
        answers = None if record.call is None else answer_text(record, roll, await self.call_at(record.call))
        hidden = None if record.visibility == "public" else f"{record.visibility} roll"
        marks = notes(target_note(roll) if roll else None, answers, hidden)
        if not roll and record.shown:
            shown = Span(shown_text(record.shown), "result", record.shown.outcome)
            return [*heading(who, record.purpose), shown, *notes(HOSTS_WORD), *marks]
        if not roll:
            return [*heading(who, record.purpose), Span("hidden", "hidden"), *marks]
        result = roll.result
        if plan := await self._plan_of(record, roll):
            description = plan.describe(result)
        else:
            ending = ", ".join(str(part) for part in (result.total, result.outcome) if part is not None)
            description = f"{roll.formula} -> {' '.join(str(die.face) for die in result.dice)} -> {ending}"
        if roll.character not in (None, who):
            who = f"{who} as {roll.character}"
        marks += notes(f"everyone sees {shown_text(record.shown)}" if record.shown else None)
        marks += notes(unapplied_note(roll, record.visibility))
        marks += notes(overrides_note(roll.overrides, roll.data), None if plan else "not replayed")
        return [*heading(who, record.purpose, roll.label), *(headline or breakdown(description, result)), *marks]

    async def name_of(self, seat: str | None) -> str:
        """Return a seat's name. Where a record names no seat, the host acted."""
        if seat is None:
            return "The host"
        if seat not in self._names:  # The seat is new or was removed, and its first record has its name.
            first = [entry.record async for entry in self._records(seat=seat, limit=1)]
            self._names[seat] = first[0].name if first and isinstance(first[0], SeatRecord) else seat
        return self._names[seat]

    def _remember(self, entry: Entry) -> None:
        if awaits_follow_up(record := entry.record):
            self._originals[record.seq] = record, entry.intent
            if len(self._originals) > _MAX_REMEMBERED_ROLLS:
                del self._originals[next(iter(self._originals))]

    async def original_at(self, seq: int) -> tuple[RollRecord, IntentRecord | None]:
        """Return the hidden or pending roll at `seq`, and its intent if it has one."""
        if seq not in self._originals:  # Reveals come in runs, so its neighbours are fetched too.
            after, before = max(seq - _NEIGHBOURS_FETCHED, -1), seq + _NEIGHBOURS_FETCHED
            async for entry in self._records(after=after, before=before):
                self._remember(entry)
        if seq not in self._originals:
            raise Refused("not_pending", f"Record {seq} is not a roll that waits for a choice of dice.")
        return self._originals[seq]
