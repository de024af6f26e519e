"""The facts that a table keeps beside its log, each under a key. The keys and the JSON are a stored format.

A request reads only the few facts that it needs, so its cost does not grow with the table.
"""

from typing import Any

import msgspec
from msgspec import Struct

from rollbridge.ledger.records import CallRecord, Combatant, IntentRecord, Role, Sheet
from rollbridge.ledger.witnesses import RollInputs
from rollbridge.protocol.errors import Revocation
from rollbridge.protocol.invites import InviteInfo
from rollbridge.protocol.replies import RollTableSummary, SavedMacro
from rollbridge.systems.roll_tables import StoredRollTable

TABLE = "table"
SEATS = "seats"  # This lists the ids of the present seats, oldest first.
SHEETS = "sheets"  # This lists the names of the sheets, oldest first.
PRIVATE_SHEETS = "privatesheets"  # This lists a `SheetRef` for each private sheet, oldest first.
CALLS = "calls"  # This lists the seqs of the latest calls, oldest first.
INVITES = "invites"  # This lists an `InviteState` for each invite, oldest first.
INITIATIVE = "initiative"
HIDDEN_TURN = "hiddenturn"
ROLL_TABLES = "rolltables"  # This lists a summary of each roll table, oldest first.
OPEN_INTENT = "intent"
WITNESSES = "witnesses"

#: The `digest` of an applied roll whose sheet is private. Only a GM is told that such a roll was applied.
PRIVATELY = "private"


class TableState(Struct, frozen=True, omit_defaults=True):
    """The table's own fact.

    `secret` is the signing key, `era` is the hash of the last reseed record, and `end` is the seq of the end record.
    `rules` has the rules version of each system whose rolls here have needed more than version 1.
    """

    name: str
    system: str
    secret: str
    era: str = ""
    end: int | None = None
    rules: dict[str, int] = {}


class SeatState(Struct, frozen=True, omit_defaults=True, gc=False):
    """A seat and its pending seed.

    `token` is the token's hash, and is empty once the seat is removed. `seq` is the record that added the seat, and
    `basis` is the record that published its pending commit.
    """

    name: str
    role: Role
    token: str
    seq: int
    basis: int
    seed: str | None = None


class InviteState(Struct, frozen=True):
    """An invite and its token's hash. With `salt`, a resend of the request that made it can derive the token again."""

    info: InviteInfo
    token: str
    salt: str
    digest: str


class SheetState(Struct, frozen=True):
    """A sheet, and the seq of the record that last changed it."""

    sheet: Sheet
    seq: int


class PrivateSheetState(SheetState, frozen=True):
    """A private sheet. Its key has its name only in lower case."""

    name: str


class SheetRef(Struct, frozen=True, array_like=True, gc=False):
    """A sheet's name, and if it is private, its owner. Private sheets of different owners may share a name."""

    name: str
    private_to: str | None = None


class CallState(Struct, frozen=True, omit_defaults=True):
    """A call's record without its hash and signature, and the seq of each answer by its seat.

    `seq` is the record that last changed it, and `closed` is the one that closed it.
    """

    call: CallRecord
    seq: int
    answers: dict[str, int] = {}
    closed: int | None = None


class InitiativeState(Struct, frozen=True):
    """A fight's whole order, with the round and the turn that everyone sees, and the record that last changed them."""

    order: list[Combatant]
    round: int
    turn: str | None
    seq: int


class HiddenTurn(Struct, frozen=True):
    """The turn of a hidden combatant, which no record shows. It holds only while `InitiativeState` has this `seq`."""

    round: int
    turn: str
    seq: int


class DeckState(Struct, frozen=True):
    """The indices of a deck's drawn rows, in rising order.

    `seq` is the record that last changed them, and `shuffled` is the one that last made the deck whole.
    """

    drawn: list[int]
    seq: int
    shuffled: int


class CompletedRequest(Struct, frozen=True, gc=False):
    """The seq of the record that a request made, and a digest that tells a resend from another request.

    It never changes.
    """

    seq: int
    digest: str


class CompletedGrant(CompletedRequest, frozen=True, gc=False):
    """A request that issued a token to `seat`. The record at `seq` is that seat's `seat` or `relink` record.

    `salt` is random, and is one of the things from which a resend derives the token again.
    """

    seat: str
    salt: str


class RevokedToken(Struct, frozen=True):
    """Why a token of `seat` stopped working. The record at `seq` is that seat's `relink` or `unseat` record."""

    seq: int
    seat: str
    reason: Revocation


class OpenIntent(Struct, frozen=True):
    """An intent that is the table's last record, with all that any process needs to finish its roll.

    `intent` has no hash or signature. `digest` is for the roll's `CompletedRequest`.
    """

    intent: IntentRecord
    inputs: RollInputs
    digest: str

    @property
    def seq(self) -> int:
        """The intent's seq."""
        return self.intent.seq


class WaitingLock(Struct, frozen=True, array_like=True, gc=False):
    """A lock that an intent may name. `device` is the id of the socket that offered it."""

    device: str
    seat: str
    name: str
    role: Role
    lock: str


class WitnessState(Struct, frozen=True, omit_defaults=True):
    """The waiting locks, oldest first, and the `secrets` that were given for the open intent, keyed by lock.

    The locks that the open intent names stay in `locks` until its roll. `used` joins the first digits of each lock that
    was used lately into one string.
    """

    locks: list[WaitingLock] = []
    secrets: dict[str, str] = {}
    used: str = ""


def seat_key(seat: str) -> str:
    """Return the key of a `SeatState`."""
    return f"seat:{seat}"


def sheet_key(name: str) -> str:
    """Return the key of a `SheetState`."""
    return f"sheet:{name}"


def private_sheet_key(owner: str, name: str) -> str:
    """Return the key of a `PrivateSheetState`, whose name may be in any case."""
    return f"privatesheet:{owner}:{name.strip().casefold()}"


def private_owners_key(name: str) -> str:
    """Return the key of the list of the seats that own a private sheet of this name, in any case."""
    return f"privateowners:{name.strip().casefold()}"


def call_key(seq: int) -> str:
    """Return the key of a `CallState`."""
    return f"call:{seq}"


def roll_table_key(name: str) -> str:
    """Return the key of a `StoredRollTable`, whose name may be in any case. Its `drawn` is in the `DeckState`."""
    return f"rolltable:{name.casefold()}"


def deck_key(name: str) -> str:
    """Return the key of a `DeckState`, whose name may be in any case."""
    return f"deck:{name.casefold()}"


def macros_key(seat: str | None) -> str:
    """Return the key of a seat's list of `SavedMacro`s, or with None, the whole table's."""
    return f"macros:{seat or 'shared'}"


def is_unlogged(key: str) -> bool:
    """Whether a fact changes with no record, and so while the table's head stays the same."""
    return key in (WITNESSES, HIDDEN_TURN, INVITES) or key.startswith("macros:")


def request_key(seat: str, id_: str) -> str:
    """Return the key of the `CompletedRequest` of a roll, a call or a change to a fight."""
    return f"request:{seat}:{id_}"


def change_key(seat: str, id_: str) -> str:
    """Return the key of the `CompletedRequest` that changed one value of a sheet."""
    return f"change:{seat}:{id_}"


def grant_key(seat: str | None, id_hash: str) -> str:
    """Return the key of a seat's `CompletedGrant`, or with None, the host's. The id is hashed as it may be a secret."""
    return f"grant:{seat or 'host'}:{id_hash}"


def follow_up_key(seq: int) -> str:
    """Return the key of the `CompletedRequest` that revealed or unsealed the record at `seq`, or kept its dice."""
    return f"sequel:{seq}"


def applied_key(seq: int) -> str:
    """Return the key of the `CompletedRequest` that applied the effects of the hidden roll at `seq`."""
    return f"applied:{seq}"


def revoked_key(token_hash: str) -> str:
    """Return the key of a `RevokedToken`."""
    return f"revoked:{token_hash}"


_TYPES: dict[str, Any] = {
    TABLE: TableState,
    SEATS: list[str],
    SHEETS: list[str],
    PRIVATE_SHEETS: list[SheetRef],
    CALLS: list[int],
    INVITES: list[InviteState],
    INITIATIVE: InitiativeState,
    HIDDEN_TURN: HiddenTurn,
    ROLL_TABLES: list[RollTableSummary],
    OPEN_INTENT: OpenIntent,
    WITNESSES: WitnessState,
    "seat": SeatState,
    "sheet": SheetState,
    "privatesheet": PrivateSheetState,
    "privateowners": list[str],
    "call": CallState,
    "rolltable": StoredRollTable,
    "deck": DeckState,
    "macros": list[SavedMacro],
    "request": CompletedRequest,
    "change": CompletedRequest,
    "sequel": CompletedRequest,
    "applied": CompletedRequest,
    "grant": CompletedGrant,
    "revoked": RevokedToken,
}
_DECODERS = {kind: msgspec.json.Decoder(type_) for kind, type_ in _TYPES.items()}

encode_fact = msgspec.json.Encoder().encode


def decode_fact(key: str, data: bytes) -> Any:
    """Decode a fact as the type that its key calls for."""
    return _DECODERS[key.partition(":")[0]].decode(data)
