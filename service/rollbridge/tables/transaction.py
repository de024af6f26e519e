"""A table's cached state, and the transaction that collects the changes that decisions make to it.

A decision is a function that takes a `Transaction`. It makes all its checks first, and only then writes. It may be run
again on newer state, so it must have no other effect. Nothing that it returns or raises may reach a client before the
transaction is stored.
"""

import secrets
from collections.abc import Sequence
from typing import Any, TypedDict

from msgspec import Struct
from msgspec.structs import replace

from rollbridge.ledger.records import FORMAT, NO_HASH, Record
from rollbridge.ledger.signing import TableKey
from rollbridge.ledger.text import one_line
from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.replies import RollTableSummary, SavedMacro
from rollbridge.systems.roll_tables import StoredRollTable

from . import facts
from .facts import (
    CallState,
    CompletedGrant,
    CompletedRequest,
    DeckState,
    HiddenTurn,
    InitiativeState,
    InviteState,
    OpenIntent,
    PrivateSheetState,
    RevokedToken,
    SeatState,
    SheetState,
    TableState,
    WitnessState,
)
from .rows import Hidden, HiddenContents, Row


class Limits(Struct, frozen=True):
    """How large a table may grow."""

    seats: int = 1_000
    sheets: int = 1_000
    log_bytes: int = 2**30


class CachedTable(Struct):
    """A table's head and the facts that were read at that head. A fact that is known to be absent is None.

    `stale` means that the store may have gone back in time, so that the pending seeds must not be used.
    """

    table: str
    seq: int = -1
    hash: str = NO_HASH
    size: int = 0
    stale: bool = False
    facts: dict[str, Any] = {}
    key: TableKey | None = None


class Envelope(TypedDict):
    """The fields of `BaseRecord` that are set before a record is signed."""

    v: int
    table: str
    seq: int
    prev: str
    time: int


class FactsNotLoaded(Exception):
    """Raised when a decision needs facts that were not read yet. Their keys are in `Transaction.reads`."""


def no_such_table() -> RequestError:
    """Return the refusal of the host's or an organiser's request for a table that they do not have."""
    return RequestError("not_found", "There is no table with that id. List the tables to find it.")


class Transaction:
    """Collects new records and changed facts on top of a cached table, which it leaves unchanged."""

    __slots__ = (
        "absent",
        "changes",
        "hash",
        "limits",
        "lines",
        "now",
        "reads",
        "rows",
        "seq",
        "size",
        "state",
        "unlogged",
    )

    def __init__(self, state: CachedTable, limits: Limits, now: int) -> None:
        self.state, self.limits, self.now = state, limits, now
        self.seq, self.hash, self.size = state.seq, state.hash, state.size
        self.rows: list[Row] = []
        self.lines: list[bytes] = []  # These are the same rows in their stored form.
        self.changes: dict[str, Any] = {}  # A value of None deletes the fact.
        self.reads: set[str] = set()
        self.absent: list[str] = []  # These keys are assumed to be absent, and the append checks that.
        self.unlogged: set[str] = set()  # The head does not vouch for these facts, so the append checks them too.

    def need(self, keys: Sequence[str]) -> None:
        """Make sure that these facts are loaded, with one read of the store for all of them."""
        self.reads.update(keys)
        if any(key not in self.state.facts and key not in self.changes for key in keys):
            raise FactsNotLoaded

    def _get(self, key: str) -> Any:
        if key in self.changes:
            return self.changes[key]
        self.reads.add(key)
        try:
            return self.state.facts[key]
        except KeyError:
            raise FactsNotLoaded from None

    def _get_unlogged(self, key: str) -> Any:
        if key not in self.changes:
            self.unlogged.add(key)
        return self._get(key)

    def table(self) -> TableState:
        """Return the table's own fact, or refuse the request if the table does not exist."""
        table: TableState | None = self._get(facts.TABLE)
        if table is None:
            raise no_such_table()
        return table

    def names(self, key: str) -> list[str]:
        """Return the seat ids under `SEATS`, or the sheet names under `SHEETS`."""
        return self.listed(key)

    def listed(self, key: str) -> list[Any]:
        """Return any fact that is a list. One that is absent is empty."""
        return self._get(key) or []

    def seat(self, seat: str) -> SeatState | None:
        """Return the seat with this id, even if it was removed."""
        found: SeatState | None = self._get(facts.seat_key(seat))
        return found

    def sheet(self, name: str) -> SheetState | None:
        """Return the sheet with exactly this name."""
        found: SheetState | None = self._get(facts.sheet_key(name))
        return found

    def private_sheet(self, owner: str, name: str) -> PrivateSheetState | None:
        """Return this seat's private sheet with this name in any case."""
        found: PrivateSheetState | None = self._get(facts.private_sheet_key(owner, name))
        return found

    def call(self, seq: int) -> CallState | None:
        """Return the call at this seq, if that record is one."""
        found: CallState | None = self._get(facts.call_key(seq))
        return found

    def initiative(self) -> InitiativeState | None:
        """Return the latest fight, even if it is over."""
        found: InitiativeState | None = self._get(facts.INITIATIVE)
        return found

    def hidden_turn(self) -> HiddenTurn | None:
        """Return the last turn that was given to a hidden combatant."""
        found: HiddenTurn | None = self._get_unlogged(facts.HIDDEN_TURN)
        return found

    def open_intent(self) -> OpenIntent | None:
        """Return the intent that is waiting for its roll, if the last record is one."""
        found: OpenIntent | None = self._get(facts.OPEN_INTENT)
        return found

    def witnesses(self) -> WitnessState:
        """Return the waiting locks and the secrets given so far."""
        return self._get_unlogged(facts.WITNESSES) or WitnessState()

    def invites(self) -> list[InviteState]:
        """Return the invites, even those that have lately expired or been used up."""
        return self._get_unlogged(facts.INVITES) or []

    def saved_macros(self, seat: str | None) -> list[SavedMacro]:
        """Return a seat's own macros, or with None, the whole table's."""
        return self._get_unlogged(facts.macros_key(seat)) or []

    def roll_tables(self) -> list[RollTableSummary]:
        """Return a summary of each roll table, without `left`."""
        return self._get(facts.ROLL_TABLES) or []

    def roll_table(self, name: str) -> StoredRollTable | None:
        """Return the roll table with this name in any case, with its drawn rows if it is a deck."""
        self.need([facts.roll_table_key(name), facts.deck_key(name)])
        stored: StoredRollTable | None = self._get(facts.roll_table_key(name))
        return replace(stored, drawn=deck.drawn) if stored and (deck := self.deck(name)) else stored

    def deck(self, name: str) -> DeckState | None:
        """Return the state of the deck with this name in any case."""
        found: DeckState | None = self._get(facts.deck_key(name))
        return found

    def seat_name(self, seat_id: str) -> str:
        """Return the name of a seat that a record names. A removed seat keeps its name."""
        seat = self.seat(seat_id)
        assert seat
        return seat.name

    def completed_request(self, key: str) -> CompletedRequest | None:
        """Return the earlier request that is stored under this key, if there is one.

        There seldom is, so a key that is not loaded is assumed to be absent, which saves a read. The append checks it.
        """
        if key not in self.changes and key not in self.state.facts:
            self.reads.add(key)
            self.absent.append(key)
            return None
        found: CompletedRequest | None = self._get(key)
        return found

    def completed_grant(self, key: str) -> CompletedGrant | None:
        """Return the earlier request for a token that is stored under this key, if there is one."""
        found: CompletedGrant | None = self._get(key)
        return found

    def revoked_token(self, token_hash: str) -> RevokedToken | None:
        """Return why the token with this hash stopped working, if it ever worked here."""
        found: RevokedToken | None = self._get(facts.revoked_key(token_hash))
        return found

    def key(self) -> TableKey:
        """Return the table's signing key."""
        if self.state.key is None:
            self.state.key = TableKey(bytes.fromhex(self.table().secret))
        return self.state.key

    def require_open(self, *, room: bool = False) -> None:
        """Refuse the request if the table has ended. With `room`, also refuse it if the log is full."""
        if self.table().end is not None:
            raise RequestError("table_ended", "This table has ended, and is read-only. Ask the host for a new one.")
        if room and self.size >= self.limits.log_bytes:
            raise RequestError("table_full", "This table's log is full. Export it, and ask the host for a new table.")

    def random_hex(self, size: int) -> str:
        """Return this many fresh random bytes, in hex, for a salt or an id."""
        return secrets.token_hex(size)

    def envelope(self) -> Envelope:
        """Return the fields that the next record must have, whatever its kind."""
        return {"v": FORMAT, "table": self.state.table, "seq": self.seq + 1, "prev": self.hash, "time": self.now}

    def append(
        self,
        record: Record,
        text: str,
        *,
        basis: int | None = None,
        hidden: Hidden | None = None,
        contents: HiddenContents | None = None,
    ) -> Row:
        """Sign and add the next record, which was made with `envelope`. `text` is its public line of chat."""
        assert record.prev == self.hash
        hash_, json = self.key().sign(record)
        row = Row.of(record, hash_, json, one_line(text), basis, hidden, contents)
        line = row.encode()
        self.rows.append(row)
        self.lines.append(line)
        self.seq, self.hash, self.size = record.seq, hash_, self.size + len(line)
        return row
