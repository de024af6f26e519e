"""Finds the sheet that a name means to one seat.

To any other seat a private sheet does not exist, so its name is free. Several sheets can therefore share a name, and a
GM sees them all. The name then means the seat's own private sheet, or else a GM's, or else the public one.
"""

from collections.abc import Iterable
from itertools import islice

from msgspec import Struct

from rollbridge.ledger.records import Sheet
from rollbridge.ledger.text import one_line
from rollbridge.protocol.errors import RequestError
from rollbridge.systems import SYSTEMS, System
from rollbridge.systems.values import did_you_mean
from rollbridge.tables import facts
from rollbridge.tables.facts import SheetRef
from rollbridge.tables.rows import Viewer
from rollbridge.tables.transaction import Transaction

_MAX_COMPARED = 5_000  # This limits the characters compared for a hint, whose cost is quadratic in a name's length.


class FoundSheet(Struct, frozen=True, gc=False):
    """A sheet, and the seq of the record that last changed it."""

    name: str
    sheet: Sheet
    seq: int
    private: bool


def table_system(transaction: Transaction) -> System:
    """Return the system that sets the rules of the table's sheets."""
    return SYSTEMS[transaction.table().system]


def keys_of_name(viewer: Viewer, name: str) -> tuple[str, ...]:
    """Return the keys of the facts that nearly always settle what a name means, so that one read can load them."""
    own = facts.sheet_key(name), facts.private_sheet_key(viewer.seat, name)
    return (*own, facts.private_owners_key(name)) if viewer.role == "gm" else own


def public_sheet(transaction: Transaction, name: str) -> FoundSheet | None:
    """Return the public sheet with exactly this name."""
    stored = transaction.sheet(name)
    return FoundSheet(name, stored.sheet, stored.seq, False) if stored else None


def public_name(transaction: Transaction, name: str) -> str | None:
    """Return the exact name of the public sheet that has this name in any case."""
    folded = name.strip().casefold()
    return next((other for other in transaction.names(facts.SHEETS) if other.strip().casefold() == folded), None)


def private_sheets_named(transaction: Transaction, viewer: Viewer, name: str) -> list[FoundSheet]:
    """Return the private sheets that a seat may see which have this name in any case. It reads no others."""
    owners = transaction.names(facts.private_owners_key(name)) if viewer.role == "gm" else [viewer.seat]
    transaction.reads.update(facts.private_sheet_key(owner, name) for owner in owners)
    stored = (transaction.private_sheet(owner, name) for owner in owners)
    return [FoundSheet(one.name, one.sheet, one.seq, True) for one in stored if one]


def sheets_named(transaction: Transaction, viewer: Viewer, name: str) -> list[FoundSheet]:
    """Return every sheet with exactly this name that a seat may see."""
    transaction.need(keys_of_name(viewer, name))
    private = [found for found in private_sheets_named(transaction, viewer, name) if found.name == name]
    return [*private, public] if (public := public_sheet(transaction, name)) else private


def sheet_meant(transaction: Transaction, viewer: Viewer, sheets: list[FoundSheet]) -> FoundSheet | None:
    """Return the one that their shared name means to this seat."""

    def rank(found: FoundSheet) -> int:
        if not found.private:
            return 2
        if found.sheet.owner == viewer.seat:
            return 0
        return 1 if (owner := transaction.seat(found.sheet.owner)) and owner.role == "gm" else 3

    if len(sheets) <= 1:
        return next(iter(sheets), None)
    transaction.need([facts.seat_key(found.sheet.owner) for found in sheets if found.private])
    return min(sheets, key=rank)


def visible_sheets(transaction: Transaction, viewer: Viewer) -> list[SheetRef]:
    """List the public sheets, and then the private ones that a seat may see, each oldest first."""
    transaction.need([facts.SHEETS, facts.PRIVATE_SHEETS])
    private: Iterable[SheetRef] = transaction.listed(facts.PRIVATE_SHEETS)
    return [
        *map(SheetRef, transaction.names(facts.SHEETS)),
        *(ref for ref in private if viewer.role == "gm" or ref.private_to == viewer.seat),
    ]


def find_sheet(transaction: Transaction, viewer: Viewer, name: str, owner: str | None = None) -> FoundSheet:
    """Return the sheet that a name means, or the one of that name that has this owner. Refuse if there is none."""
    sheets = [found for found in sheets_named(transaction, viewer, name) if owner in (None, found.sheet.owner)]
    if found := sheet_meant(transaction, viewer, sheets):
        return found
    names = islice((ref.name for ref in visible_sheets(transaction, viewer)), _MAX_COMPARED // (len(name) + 1))
    hint = (owner is None and did_you_mean(name, names)) or " Create it first, or list the sheets."
    whose = "This table" if owner is None else "That seat"
    raise RequestError("not_found", f'{whose} has no sheet "{one_line(name[:100])}".{hint}')


def own_sheet(
    transaction: Transaction, viewer: Viewer, name: str, system: System | None = None, *, owner: str | None = None
) -> FoundSheet:
    """Return the named sheet, if this seat may edit it, or may roll for it under `system`."""
    found = find_sheet(transaction, viewer, name, owner)
    if viewer.role != "gm":
        if found.sheet.owner != viewer.seat:
            raise RequestError("forbidden", f"{name} is another seat's character. A GM can make you the owner.")
        values = found.sheet.values
        if state := table_system(transaction).out_of_play(values) or (system and system.out_of_play(values)):
            raise RequestError("forbidden", f"{name} is {state}, and now the GM's to play and to edit.")
    return found
