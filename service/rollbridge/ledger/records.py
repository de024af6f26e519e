"""Record format 1. Logs must verify for years: nothing here may change meaning, and no field may go."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rollbridge.dice import Number, Result
from rollbridge.systems import Target, Value, Visibility
from rollbridge.systems.roll_tables import RollTable

FORMAT = 1
NO_HASH = "0" * 64

Role = Literal["gm", "player", "spectator"]
Show = Literal["total"]
# A length as well as a pattern, since `$` also matches before a final newline.
Hex32 = Annotated[str, Meta(pattern="^[0-9a-f]{32}$", min_length=32, max_length=32)]
Hex64 = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", min_length=64, max_length=64)]


class Roll(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """All that replays a roll, but its nonce. `overrides` names the `data` that replaced a sheet's values.

    `private` names the private sheets that it read, each with the seq of the record that sealed that version. `target`
    is the total that hits, and changes no result.
    """

    system: str
    rules: int
    formula: str
    seed: Hex64
    result: Result
    label: str | None = None
    character: str | None = None
    data: dict[str, Value] | None = None
    overrides: list[str] | None = None
    private: dict[str, int] | None = None
    target: int | None = None


class Shown(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a hidden roll shows to everyone: its outcome if it has one, and otherwise its total."""

    total: Number | None = None
    outcome: str | None = None


class Sheet(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A character. `owner` is a seat's id."""

    owner: str
    values: dict[str, Value]
    notes: str | None = None


class Opponent(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The roll that an opposed call must beat: the earlier one at seq `roll`, or else `seat`'s answer to the call.

    `formula` is what that seat is asked to roll, if that differs from the call's.
    """

    seat: str | None = None
    formula: str | None = None
    roll: int | None = None


class Combatant(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One place in a fight's order. `seat` plays it, and `character` is its sheet, which may be `private`.

    With `roll`, the `score` is that roll's total, or with `part` too, that one of a macro's `totals`.
    """

    id: str
    name: str
    score: Number
    roll: int | None = None
    part: int | None = None
    seat: str | None = None
    character: str | None = None
    hidden: bool = False
    private: bool = False


class BaseContents(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="type"):
    """What a record that is no roll has sealed. `salt` is 32 fresh random bytes, so that it cannot be guessed."""

    salt: Hex64


class SealedSheet(BaseContents, frozen=True, tag="sheet"):
    """One version of a private sheet, or its deletion if `sheet` is absent. `applies` is as in a `sheet` record."""

    name: str
    sheet: Sheet | None = None
    applies: int | None = None


class SealedTarget(BaseContents, frozen=True, tag="target"):
    """The target of a call."""

    target: Target


class SealedOrder(BaseContents, frozen=True, tag="order"):
    """A fight's order as its GMs see it, with the hidden combatants and the names of private sheets."""

    order: list[Combatant]


Contents = SealedSheet | SealedTarget | SealedOrder


class BaseRecord(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="kind"):
    """What every record has. `hash` and `sig` are empty only until it is signed."""

    v: int
    table: Hex32
    seq: int
    prev: Hex64
    time: int
    hash: str = ""
    sig: str = ""


class TableRecord(BaseRecord, frozen=True, tag="table"):
    """A table's first record: its name, default system and public key."""

    name: str
    system: str
    key: Hex64


class SeatRecord(BaseRecord, frozen=True, tag="seat"):
    """A new seat. `next` is its first commit; a spectator has none."""

    seat: str
    name: str
    role: Role
    next: Hex64 | None = None


class Witness(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """A device of `seat`, which holds the secret whose hash is `lock`. `name` is the seat's, for receipts."""

    seat: str
    name: str
    lock: Hex64


class IntentRecord(BaseRecord, frozen=True, tag="intent"):
    """Fixes a witnessed roll before its witnesses give their secrets. That roll is always the next record.

    `nonce` is the roller's own, or empty. `request` is the hash of the `roll` object without its `result`.
    """

    seat: str
    id: str
    commit: Hex64
    nonce: str
    visibility: Visibility
    request: Hex64
    witnesses: list[Witness]
    purpose: str | None = None
    call: int | None = None
    show: Show | None = None


class RollRecord(BaseRecord, frozen=True, tag="roll"):
    """A roll: `roll` if it is public, else `sealed`, the hash of it. An empty nonce means server-seeded.

    After an intent, `secrets` has each witness's secret, or "" if it did not answer, and `nonce` is derived from them.
    `call` is the seq of the call that it answers. Until a reveal, `shown` is only the host's word.
    """

    seat: str
    id: str
    commit: Hex64
    nonce: str
    next: Hex64
    visibility: Visibility
    purpose: str | None = None
    roll: Roll | None = None
    sealed: Hex64 | None = None
    secrets: list[str] | None = None
    call: int | None = None
    shown: Shown | None = None


class RevealRecord(BaseRecord, frozen=True, tag="reveal"):
    """`seat` opened the hidden roll at seq `of`."""

    seat: str
    of: int
    roll: Roll


class KeepRecord(BaseRecord, frozen=True, tag="keep"):
    """`seat` chose `dice`, by index from 0, for the pending roll at seq `of`."""

    seat: str
    of: int
    dice: list[int]
    result: Result


class SheetRecord(BaseRecord, frozen=True, tag="sheet"):
    """`seat` put a sheet, or deleted it if `sheet` is absent.

    With `applies`, the edit is the effects of the hidden roll at that seq.
    """

    seat: str
    name: str
    sheet: Sheet | None = None
    applies: int | None = None


class PrivateSheetRecord(BaseRecord, frozen=True, tag="privatesheet"):
    """`seat` put or deleted a private sheet. `sealed` is the hash of a `SealedSheet`.

    `replaces` is the seq of the sheet's previous version, unless it is new.
    """

    seat: str
    sealed: Hex64
    replaces: int | None = None


class CallRecord(BaseRecord, frozen=True, tag="call"):
    """The GM `seat` asked each of `seats` for one roll.

    It has a `target`, or `sealed`, the hash of a `SealedTarget`, or neither. With `under`, a lower total is better.
    """

    seat: str
    id: str
    purpose: str
    formula: str
    system: str
    seats: list[str]
    target: Target | Opponent | None = None
    sealed: Hex64 | None = None
    under: bool = False
    blind: bool = False


class CloseRecord(BaseRecord, frozen=True, tag="close"):
    """The GM `seat` closed the call at seq `call`, which then takes no more answers."""

    seat: str
    call: int


class UnsealRecord(BaseRecord, frozen=True, tag="unseal"):
    """The GM `seat` opened the private sheet's version or the call's target at seq `opens`.

    With `public`, that version was the sheet's last, and it is an ordinary sheet from here on.
    """

    seat: str
    opens: int
    contents: Contents
    public: bool = False


class InitiativeRecord(BaseRecord, frozen=True, tag="initiative"):
    """The GM `seat` started, changed or ended a fight. `order` leaves out the hidden combatants.

    `turn` is a combatant's id, and round 0 means that the fight is over. `sealed` is the hash of a `SealedOrder`. It is
    there whether or not anything is hidden.
    """

    seat: str
    id: str
    order: list[Combatant]
    round: int
    sealed: Hex64
    turn: str | None = None


class TurnRecord(BaseRecord, frozen=True, tag="turn"):
    """The GM `seat` gave the turn to the combatant whose id is `turn`."""

    seat: str
    round: int
    turn: str


class RollTableRecord(BaseRecord, frozen=True, tag="rolltable"):
    """`seat` put a roll table, or deleted it if `rolltable` is absent. A deck that is put starts whole."""

    seat: str
    name: str
    rolltable: RollTable | None = None


class ReshuffleRecord(BaseRecord, frozen=True, tag="reshuffle"):
    """`seat` put every drawn row back into the deck `name`."""

    seat: str
    name: str


class ReseedRecord(BaseRecord, frozen=True, tag="reseed"):
    """New commits, by seat id. The seeds that they retire stay secret."""

    seats: dict[str, Hex64]


class RelinkRecord(BaseRecord, frozen=True, tag="relink"):
    """`seat` has a new token. `by` is absent for the host."""

    seat: str
    by: str | None = None


class UnseatRecord(BaseRecord, frozen=True, tag="unseat"):
    """`seat` was removed. `by` is absent for the host."""

    seat: str
    by: str | None = None


class EndRecord(BaseRecord, frozen=True, tag="end"):
    """The table is read-only from here, but for reveals, unseals and relinks."""

    by: str | None = None


Record = (
    TableRecord
    | SeatRecord
    | IntentRecord
    | RollRecord
    | RevealRecord
    | KeepRecord
    | SheetRecord
    | PrivateSheetRecord
    | CallRecord
    | CloseRecord
    | UnsealRecord
    | InitiativeRecord
    | TurnRecord
    | RollTableRecord
    | ReshuffleRecord
    | ReseedRecord
    | RelinkRecord
    | UnseatRecord
    | EndRecord
)
