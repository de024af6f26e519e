"""The replies that the service sends. A client ignores any field that it does not know."""

from typing import Any

from msgspec import Struct

from rollbridge.dice import Result
from rollbridge.ledger.records import Contents, IntentRecord, Record, Role, Roll
from rollbridge.systems import Example, Query, Value, Visibility
from rollbridge.systems.roll_tables import RollTableRow


class Reply(Struct, frozen=True, omit_defaults=True):
    """The base class of everything that the service sends."""


class Head(Reply, frozen=True):
    """The seq and hash of a table's last record."""

    seq: int
    hash: str


class FollowUps(Reply, frozen=True):
    """The seqs of the records that revealed a roll, kept its dice, and applied its effects to a sheet."""

    reveal: int | None = None
    keep: int | None = None
    apply: int | None = None


class Entry(Reply, frozen=True):
    """A record as one seat receives it, with `text`, a plain line for chat.

    `roll` is a hidden roll that this seat may see. An intent's `text` is empty, because it is not meant to be shown. In
    a search that finds only rolls, a witnessed roll comes with its `intent`. In a page of records, a roll and its
    reveal come with the roll's `follow_ups`, if it has any. `contents` is what any other record has sealed, if this
    seat may see it.
    """

    record: Record
    roll: Roll | None = None
    text: str | None = None
    intent: IntentRecord | None = None
    follow_ups: FollowUps | None = None
    contents: Contents | None = None


class Page(Reply, frozen=True):
    """A page of entries, in the order asked for.

    If it has `next`, there is more to look through, even if this page is empty. Ask again with that as `after`, or as
    `before` when the newest come first.
    """

    entries: list[Entry]
    head: Head
    next: int | None = None


class Receipt(Reply, frozen=True):
    """The few records that prove one roll, in order of seq."""

    receipt: list[Record]


class Grant(Reply, frozen=True):
    """A seat's token and link. Only a resend of the request, with its `id`, shows them again."""

    table: str
    seat: str
    token: str
    link: str


class SeatInfo(Reply, frozen=True):
    """One person at a table."""

    seat: str
    name: str
    role: Role


class You(Reply, frozen=True):
    """The seat that made the request. `commit` is its pending commit, if it may roll."""

    seat: str
    role: Role
    commit: str | None = None


class TableSummary(Reply, frozen=True, kw_only=True):
    """A table and its present seats. `key` is its public key."""

    table: str
    name: str
    system: str
    key: str
    head: Head
    seats: list[SeatInfo]
    ended: bool = False


class TableInfo(TableSummary, frozen=True):
    """A table as one of its seats sees it. `public_url` is where links should point, if the host has set that.

    Without one, a caller on the service's own computer gets `network_urls`, at which other devices may reach it.
    """

    you: You
    public_url: str | None = None
    network_urls: list[str] | None = None


class OrganiserInfo(Reply, frozen=True):
    """An organiser, with the ids of the `tables` that they made, and the `limit` on how many they may have."""

    organiser: str
    name: str
    limit: int
    tables: list[str]


class TableList(Reply, frozen=True):
    """A page of tables. If it has `next`, ask again with that as `after`. An organiser also gets their own details."""

    tables: list[TableSummary]
    next: str | None = None
    organiser: OrganiserInfo | None = None


class SheetInfo(Reply, frozen=True):
    """A character sheet.

    `derived` is what the table's system works out from it, and `seq` is the record that last changed it. A
    `private` sheet is seen only by the GMs and its owner. A `shadowed` one shares its name with another that this seat
    sees, and that name means the other.
    """

    name: str
    owner: str
    values: dict[str, Value]
    derived: dict[str, Any]
    seq: int
    notes: str | None = None
    private: bool = False
    shadowed: bool = False


class SheetList(Reply, frozen=True):
    """A table's sheets, or a page of them. If it has `next`, ask again with that as `after`."""

    sheets: list[SheetInfo]
    next: str | None = None


class SavedMacro(Reply, frozen=True):
    """A saved macro or formula, with the fields that its roll will have. A `shared` one is the whole table's."""

    name: str
    formula: str
    system: str | None = None
    label: str | None = None
    purpose: str | None = None
    character: str | None = None
    data: dict[str, Value] | None = None
    visibility: Visibility = "public"
    shared: bool = False


class SavedMacroList(Reply, frozen=True):
    """A seat's own macros and then the table's, each oldest first."""

    macros: list[SavedMacro]


class Preview(Reply, frozen=True):
    """How to roll a text. Ask the user its `queries`, add the answers to `data`, and ask again until there are none.

    Then roll `formula` with `system`, at least as hidden as `visibility`. If the text is just `#name`, then `macro` is
    that saved macro, and the roll takes its character, and its label, purpose and data wherever the user gave none.
    With `repeat`, which is for a game's formula, make that many rolls. A text that reads a `private` sheet must be
    rolled with a visibility, unless it is hidden anyway.
    """

    formula: str
    system: str
    visibility: Visibility
    queries: list[Query]
    macro: SavedMacro | None = None
    repeat: int | None = None
    private: bool = False


class RollTableSummary(Reply, frozen=True):
    """A roll table without its rows. `size` is how many it has, and for a deck, `left` is how many are not drawn."""

    name: str
    formula: str
    size: int
    seq: int
    deck: bool = False
    left: int | None = None


class RollTableList(Reply, frozen=True):
    """A table's roll tables, oldest first."""

    rolltables: list[RollTableSummary]


class RollTableInfo(Reply, frozen=True):
    """A roll table. `seq` is the record that stated it, and `drawn` has the indices of a deck's drawn rows.

    The answer to a `PUT` also has `notes`, which say in plain words where its gaps and overlaps are.
    """

    name: str
    formula: str
    rows: list[RollTableRow]
    seq: int
    deck: bool = False
    system: str = "roll20"
    description: str | None = None
    drawn: list[int] = []
    notes: list[str] = []


class Replayed(Reply, frozen=True):
    """The result of a formula with the given dice."""

    result: Result
    text: str


class SystemInfo(Reply, frozen=True):
    """A system, with its newest rules version and the names of its look-ups.

    One with `macros` reads whole macros. A preview chooses it, so a form need not offer it.
    """

    system: str
    title: str
    rules: int
    examples: list[Example]
    lookups: list[str]
    macros: bool = False


class SystemList(Reply, frozen=True):
    """Every system."""

    systems: list[SystemInfo]


class Health(Reply, frozen=True):
    """The service is up."""

    status: str
    version: str
