"""The verifier's report, and the errors that stop a verification."""

from typing import Literal

from msgspec import Struct, field

from rollbridge.ledger.records import CallRecord, RevealRecord, Roll, RollRecord, SeatRecord
from rollbridge.ledger.text import one_line
from rollbridge.ledger.witnesses import Grade
from rollbridge.systems import SYSTEMS
from rollbridge.systems.macros import rows_drawn

Verdict = Literal["sound", "unsound", "unreadable", "newer"]
Form = Literal["log", "receipt"]


class Counts(Struct):
    """Counts of what the records hold.

    Of the `rolls`, `sealed` are hidden and not `revealed`, and `pending` still wait for a `keep`. `repeated` have the
    nonce, or the seat and id, of an earlier one. `odd_sheets` are edits that this release's rules would not store.
    `witnessed`, `partly_witnessed` and `server_seeded` count rolls by their grade, and the rest are `not_witnessed`.
    `draws` are the open rolls that drew from a roll table. `shown` are the sealed rolls that showed a total, and
    `sealed_sheet_rolls` the open ones that read a private sheet which is still sealed. Of the `calls`, some have
    `sealed_targets`, and some had one, and have `opened_targets`.
    """

    records: int = 0
    rolls: int = 0
    sealed: int = 0
    revealed: int = 0
    void: int = 0
    pending: int = 0
    server_seeded: int = 0
    repeated: int = 0
    overridden: int = 0
    reseeds: int = 0
    odd_sheets: int = 0
    witnessed: int = 0
    partly_witnessed: int = 0
    draws: int = 0
    shown: int = 0
    sealed_sheet_rolls: int = 0
    calls: int = 0
    sealed_targets: int = 0
    opened_targets: int = 0

    @property
    def not_witnessed(self) -> int:
        """The number of rolls that have none of the other three grades."""
        return self.rolls - self.witnessed - self.partly_witnessed - self.server_seeded

    def add_roll(self, record: RollRecord, grade: Grade) -> None:
        self.rolls += 1
        self.witnessed += grade == "witnessed"
        self.partly_witnessed += grade == "partly_witnessed"
        self.server_seeded += grade == "server_seeded"
        if record.roll:
            self._add_open(record.roll)
        else:
            self.sealed += 1
            self.shown += record.shown is not None

    def add_call(self, record: CallRecord) -> None:
        self.calls += 1
        self.sealed_targets += record.sealed is not None

    def add_opened_target(self) -> None:
        self.sealed_targets -= 1
        self.opened_targets += 1

    def add_reveal(self, record: RevealRecord, *, was_shown: bool = False) -> None:
        self.shown -= was_shown
        self.sealed -= 1
        self.revealed += 1
        self._add_open(record.roll)

    def _add_open(self, roll: Roll) -> None:
        self.void += roll.result.outcome == "void"
        self.pending += roll.result.outcome == "pending"
        self.overridden += roll.overrides is not None
        self.draws += SYSTEMS[roll.system].reads_macros and bool(rows_drawn(roll.result))


class SeatGrades(Struct):
    """How many of one seat's rolls have each grade."""

    seat: str
    name: str
    witnessed: int = 0
    partly_witnessed: int = 0
    not_witnessed: int = 0
    server_seeded: int = 0

    def add(self, grade: Grade) -> None:
        setattr(self, grade, getattr(self, grade) + 1)


class RelinkNote(Struct, frozen=True, omit_defaults=True, gc=False):
    """Says that a seat's link was replaced at `seq`. `by` and `by_name` are absent if the host did it."""

    seq: int
    seat: str
    name: str
    by: str | None = None
    by_name: str | None = None


class Findings(Struct):
    """The parts of a report that grow as records pass their checks."""

    counts: Counts = field(default_factory=Counts)
    #: Every GM and player by seat id, in the order that they were seated.
    seats: dict[str, SeatGrades] = {}
    relinks: list[RelinkNote] = []
    has_fight: bool = False
    has_opened_sheet: bool = False

    def add_seat(self, record: SeatRecord) -> None:
        if record.role != "spectator":
            self.seats[record.seat] = SeatGrades(record.seat, record.name)

    def add_roll(self, record: RollRecord, grade: Grade) -> None:
        self.counts.add_roll(record, grade)
        self.seats[record.seat].add(grade)


class Report(Struct, frozen=True, kw_only=True):
    """The verifier's answer. Unless it is `sound`, `problem` says why, and `seq` and `line` say where, if known.

    `roller` and `formula` are those of the roll that an `unsound` record claims to be about, as far as they are known.
    `counts`, `seats`, `relinks` and `head` (the last record, as `SEQ:HASH`) cover the records that passed. `roll` is a
    receipt's roll in one line. All text is for people, and its wording may change.
    """

    verdict: Verdict
    problem: str | None = None
    seq: int | None = None
    line: int | None = None
    roller: str | None = None
    formula: str | None = None
    form: Form | None = None
    table: str | None = None
    name: str | None = None
    head: str | None = None
    counts: Counts
    seats: list[SeatGrades] = []
    relinks: list[RelinkNote] = []
    roll: str | None = None
    proved: list[str] = []
    not_proved: list[str] = []
    explanation: list[str] = []

    @property
    def sound(self) -> bool:
        """Whether every check passed."""
        return self.verdict == "sound"


class VerificationError(Exception):
    """Stops a verification. `seq` is set only when the problem is not in the record being checked."""

    verdict: Verdict

    def __init__(self, problem: str, *, seq: int | None = None) -> None:
        super().__init__(one_line(problem))
        self.seq = seq


class UnsoundLog(VerificationError):
    """The file holds a record that an honest service cannot have written."""

    verdict = "unsound"


class UnreadableFile(VerificationError):
    """The file is not a log or a receipt, or is only part of one."""

    verdict = "unreadable"


class NewerFormat(VerificationError):
    """The file holds something that only a newer release could have written."""

    verdict = "newer"


def quoted(text: object) -> str:
    """Put text from the file in quotes, and shorten it to fit a message."""
    text = str(text)
    return f'"{text}"' if len(text) <= 100 else f'"{text[:100]}…"'
