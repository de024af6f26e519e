"""Explains one roll from its commit to its total, in words and with the numbers to check by hand."""

import hmac
import itertools
from collections import deque
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from rollbridge.dice import Die
from rollbridge.ledger.calls import answer_note, verdict_of
from rollbridge.ledger.record_reader import FollowUp, commits_in, is_follow_up, kind_of, roll_in
from rollbridge.ledger.records import (
    CallRecord,
    IntentRecord,
    KeepRecord,
    Record,
    Roll,
    RollRecord,
    RollTableRecord,
    SealedTarget,
    SeatRecord,
    UnsealRecord,
)
from rollbridge.ledger.roll_text import HOSTS_WORD, VERDICT_WORDS, shown_text, target_note, target_text
from rollbridge.ledger.text import one_line
from rollbridge.ledger.witnesses import Grade, grade_of, grade_text, witness_names
from rollbridge.systems import SYSTEMS, Plan, Target
from rollbridge.systems.macros import recorded_sources, table_seqs
from rollbridge.systems.roll_tables import RollTable

from .report import Form, quoted
from .rolls import plan_of

_MAX_DICE_SHOWN = 40
_NEAR_MINUTES = 5
_NEAR = _NEAR_MINUTES * 60_000
_GRADE_MEANINGS: dict[Grade, str] = {
    "witnessed": "Nobody chose these faces, unless every witness helped. The witnesses' names are the host's word.",
    "partly_witnessed": "The host may have dropped an answer. Each missing one doubles the results it could pick from.",
    "not_witnessed": "No other seat added a secret. The roll is fair unless the roller can read the host's store.",
    "server_seeded": "It has neither a nonce nor a secret, so the host could have chosen its faces.",
}


class RollExplanation:
    """Collects what concerns the roll at `seq` from the records that pass. An intent's seq stands for its roll."""

    def __init__(self, seq: int) -> None:
        self.seq = seq
        self._intent: IntentRecord | None = None
        self._names: dict[str, str] = {}
        self._published: dict[str, int] = {}
        self._recent: deque[tuple[int, str]] = deque(maxlen=100_000)
        self._near = 0
        self._roll_tables: dict[str, RollTable] = {}
        self._calls: dict[int, CallRecord] = {}
        self._opened_targets: dict[int, Target] = {}
        self._record: Record | None = None
        self._follow_up: FollowUp | None = None

    def add(self, record: Record) -> None:
        if isinstance(record, SeatRecord):
            self._names[record.seat] = record.name
        elif isinstance(record, CallRecord) and record.seq < self.seq:
            self._calls[record.seq] = record
        elif isinstance(record, UnsealRecord) and isinstance(record.contents, SealedTarget):
            self._opened_targets[record.opens] = record.contents.target
        if isinstance(record, IntentRecord) and record.seq in (self.seq - 1, self.seq):
            self._intent, self.seq = record, record.seq + 1
        elif record.seq == self.seq:
            self._record = record
        elif record.seq < self.seq:
            self._published |= dict.fromkeys(commits_in(record), record.seq)
            if isinstance(record, RollTableRecord) and record.rolltable:
                self._roll_tables[record.name] = record.rolltable
            if isinstance(record, RollRecord) and record.sealed:
                self._recent.append((record.time, record.seat))
        elif is_follow_up(record) and record.of == self.seq:
            self._follow_up = record
        elif isinstance(record, RollRecord) and record.sealed:
            self._near += self._is_near(record.time, record.seat)

    def covers(self, seq: int) -> bool:
        """Say whether `seq` is that of this roll or of its intent."""
        return seq == self.seq or (self._intent is not None and seq == self._intent.seq)

    def headline(self) -> str:
        """Describe the roll in one line."""
        record = self._record
        assert isinstance(record, RollRecord)
        who = self._names[record.seat]
        if roll := roll_in(self._follow_up or record, original=record):
            who += f" as {roll.character}" if roll.character else ""
            what = self._plan_of(roll).describe(roll.result) + (f" ({roll.label})" if roll.label else "")
        else:
            what = "a hidden roll, still sealed"
            what += f", shown as {shown_text(record.shown)} ({HOSTS_WORD})" if record.shown else ""
        what += "".join(f" ({note})" for note in (roll and target_note(roll), self._call_note(record, roll)) if note)
        purpose = f", declared as {quoted(record.purpose)}" if record.purpose else ""
        grade = f" [{grade_text(record, self._intent)}]" if self._intent else ""
        return one_line(f"Seq {record.seq}, {_when(record.time)}, {who}: {what}{purpose}{grade}")

    def _call_note(self, record: RollRecord, roll: Roll | None) -> str | None:
        if record.call is None:
            return None
        call, target = self._calls[record.call], self._opened_targets.get(record.call)
        unseen = f"answers call #{call.seq}" + ", whose target was sealed" * bool(call.sealed)
        note = answer_note(call, record.seat, roll) if roll else unseen
        if target is None:
            return note
        verdict = verdict_of(roll, target, under=call.under) if roll else None
        return f"{note} and is {target_text(target, under=call.under)}" + (
            f": {VERDICT_WORDS[verdict]}" if verdict else ""
        )

    def steps(self, form: Form) -> list[str]:
        """Return the explanation's lines. A line that starts with a space belongs to the step above it."""
        if not (record := self._record):
            if self._intent:
                return [
                    f"Seq {self._intent.seq} is an intent, and its roll is not among the records that were checked."
                ]
            return [f"Seq {self.seq} is not among the records that were checked."]
        if isinstance(record, RollRecord):
            return [one_line(line) for line in self._steps(record, form)]
        if is_follow_up(record):
            return [f"Seq {record.seq} settles the roll at seq {record.of}. Explain that one."]
        return [f"Seq {self.seq} is not a roll: its kind is {kind_of(record)}."]

    def _steps(self, record: RollRecord, form: Form) -> Iterator[str]:
        who = quoted(self._names[record.seat])
        yield self.headline()
        yield f"1. Earlier, in seq {self._published[record.seat]}, the host committed to a secret seed for {who}:"
        yield f"   commit  {record.commit}"
        if self._intent:
            yield from _witness_steps(record, self._intent)
        elif record.nonce:
            yield "2. The roller then added a nonce. If it was fresh, the host cannot have picked a seed to suit it:"
            yield f"   nonce   {record.nonce}"
            yield f"   Not witnessed. {_GRADE_MEANINGS['not_witnessed']}"
        else:
            yield "2. The roller sent no nonce. The roll is server-seeded: the host could have chosen its faces."
        if record.sealed:
            yield from self._hidden_steps(record, form)
        if not (roll := self._roll(record)):
            return
        yield "3. The seed was disclosed. Its SHA-256 is that commit, so it is the same seed:"
        yield f"   seed    {roll.seed}"
        if self._intent:
            yield "   The roll without its result hashes to the intent's request, so it is the roll that was fixed."
        yield "4. The seed and nonce fix the faces. A block is HMAC-SHA256(seed, nonce:number), read 8 digits a die:"
        yield from _face_steps(bytes.fromhex(roll.seed), record.nonce, roll.result.dice)
        yield f"5. The formula {quoted(roll.formula)}, under version {roll.rules} of the {roll.system} rules, gives:"
        roll_tables = table_seqs(roll.data or {}) if SYSTEMS[roll.system].reads_macros else {}
        for name, seq in roll_tables.items():
            table = self._roll_tables[name]
            how = "a deck" if table.deck else f"formula {table.formula}"
            yield f"   with the roll table {quoted(name)} of seq {seq} ({how})"
        for key, value in (roll.data or {}).items():
            if key.removeprefix("t[")[:-1] in roll_tables and key.startswith("t["):
                continue
            yield f"   with {key} = {value}" + (", in place of the sheet's" if key in (roll.overrides or ()) else "")
        for name, seq in (roll.private or {}).items():
            yield f"   with the private sheet of {quoted(name)}, as seq {seq} sealed it"
        plan = self._plan_of(roll)
        yield f"   {plan.describe(roll.result)}"
        if isinstance(keep := self._follow_up, KeepRecord):
            faces = ", ".join(str(roll.result.dice[index].face) for index in keep.dice)
            yield f"6. In seq {keep.seq}, {self._name(keep.seat)} chose to keep {faces}:"
            yield f"   {plan.describe(keep.result)}"

    def _hidden_steps(self, record: RollRecord, form: Form) -> Iterator[str]:
        yield "   The roll was hidden, and only its hash was logged:"
        yield f"   sealed  {record.sealed}"
        if reveal := self._follow_up:
            yield f"   In seq {reveal.seq}, {self._name(reveal.seat)} revealed a roll with just that hash."
        else:
            yield "   It is not revealed here, so its faces cannot be checked. Ask a GM to reveal it."
        if form == "log":
            near = self._near + sum(self._is_near(time, seat) for time, seat in self._recent)
            yield f"   Other hidden rolls by this seat within {_NEAR_MINUTES} minutes of it: {near:,}."

    def _roll(self, record: RollRecord) -> Roll | None:
        """Return the roll as it was made, before any dice were kept, or None if it is still sealed."""
        return roll_in(self._follow_up if self._follow_up and record.sealed else record)

    def _plan_of(self, roll: Roll) -> Plan:
        if not SYSTEMS[roll.system].reads_macros:
            return plan_of(roll)
        data = roll.data or {}
        return plan_of(roll, recorded_sources(data, {name: self._roll_tables[name] for name in table_seqs(data)}))

    def _is_near(self, time: int, seat: str) -> bool:
        roll = self._record
        return isinstance(roll, RollRecord) and seat == roll.seat and abs(time - roll.time) <= _NEAR

    def _name(self, seat: str) -> str:
        return quoted(self._names[seat]) if seat in self._names else "another seat"


def _witness_steps(record: RollRecord, intent: IntentRecord) -> Iterator[str]:
    """Show how the intent and the witnesses' secrets give the roll's nonce."""
    yield f"2. In seq {intent.seq}, an intent fixed the whole roll, and named the lock of each witness:"
    yield f"   request {intent.request}"
    yield f"   roller's nonce {intent.nonce}" if intent.nonce else "   The roller sent no nonce."
    yield "   The witnesses then gave their secrets. The SHA-256 of each secret is its lock:"
    for witness, secret in zip(intent.witnesses, record.secrets or (), strict=True):
        yield f"   {quoted(witness.name)}"
        yield f"     lock   {witness.lock}"
        yield f"     secret {secret}" if secret else "     did not answer"
    yield '   The roll\'s nonce is the SHA-256 of {"nonce":the roller\'s,"secrets":[each secret, or ""]}:'
    yield f"   nonce   {record.nonce}"
    yield f"   {grade_text(record, intent)}. {_GRADE_MEANINGS[grade_of(record, intent)]}"
    if grade_of(record, intent) == "partly_witnessed" and not witness_names(
        intent, record.secrets or (), answered=True
    ):
        yield "   No other seat answered, so a roller who can read the host's store could have chosen the faces."


def _face_steps(seed: bytes, nonce: str, dice: tuple[Die, ...]) -> Iterator[str]:
    """Show how each face is drawn. This repeats `SeededFaces`, which does not expose its intermediate values."""
    blocks = itertools.count()
    digits = ""
    for number, die in enumerate(dice[:_MAX_DICE_SHOWN], 1):
        while True:
            if not digits:
                block = next(blocks)
                digits = hmac.digest(seed, f"{nonce}:{block}".encode(), "sha256").hex()
                yield f"   block {block} {digits}"
            word, digits = digits[:8], digits[8:]
            if (value := int(word, 16)) < 2**32 - 2**32 % die.sides:
                break
            yield f"           {word} is skipped, as it would favour the low faces of a d{die.sides}"
        yield f"   die {number:<3} {word} = {value}; mod {die.sides}, plus 1, is {value % die.sides + 1}"
    if len(dice) > _MAX_DICE_SHOWN:
        yield f"   … and {len(dice) - _MAX_DICE_SHOWN:,} more in the same way."
    if not dice:
        yield "   No dice were drawn."


def _when(time: int) -> str:
    try:
        return f"{datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=time):%Y-%m-%d %H:%M:%S} UTC"
    except OverflowError:
        return "at an impossible time"
