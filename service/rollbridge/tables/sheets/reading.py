"""Decisions that read sheets. Every seat may read every public sheet."""

from collections.abc import Sequence

from rollbridge.protocol.replies import SheetInfo
from rollbridge.protocol.requests import SheetQuery
from rollbridge.tables.access import Caller, admit_viewer
from rollbridge.tables.facts import SheetRef
from rollbridge.tables.rows import Viewer
from rollbridge.tables.transaction import Transaction

from .lookup import FoundSheet, find_sheet, keys_of_name, sheet_meant, sheets_named, table_system, visible_sheets


def sheet_info(transaction: Transaction, found: FoundSheet, *, shadowed: bool = False) -> SheetInfo:
    """Return a sheet as it is sent."""
    sheet = found.sheet
    derived = table_system(transaction).derive(sheet.values)
    return SheetInfo(found.name, sheet.owner, sheet.values, derived, found.seq, sheet.notes, found.private, shadowed)


def is_shadowed(transaction: Transaction, viewer: Viewer, found: FoundSheet) -> bool:
    """Whether this sheet's name means another sheet to this seat."""
    return sheet_meant(transaction, viewer, sheets_named(transaction, viewer, found.name)) != found


def read_sheet(transaction: Transaction, caller: Caller, name: str, owner: str | None = None) -> SheetInfo:
    """Return one sheet."""
    viewer = admit_viewer(transaction, caller)
    found = find_sheet(transaction, viewer, name, owner)
    return sheet_info(transaction, found, shadowed=is_shadowed(transaction, viewer, found))


def list_refs(transaction: Transaction, caller: Caller, query: SheetQuery) -> tuple[Viewer, list[SheetRef], str | None]:
    """Return the reader, the sheets that its query asks for, and the `after` of the next page if there is one.

    Pages are in name order, so that `after` still marks a place when its sheet has been deleted. Sheets of one name are
    on one page.
    """
    viewer = admit_viewer(transaction, caller)
    refs = visible_sheets(transaction, viewer)
    if query.after is None and query.limit is None:
        return viewer, refs, None
    rest = sorted((ref for ref in refs if ref.name > (query.after or "")), key=lambda ref: ref.name)
    last = rest[: query.limit][-1].name if rest else ""
    page = [ref for ref in rest if ref.name <= last]
    return viewer, page, last if len(page) < len(rest) else None


def read_sheets(transaction: Transaction, caller: Caller, viewer: Viewer, refs: Sequence[SheetRef]) -> list[SheetInfo]:
    """Return those of the listed sheets that still exist."""
    transaction.reads.update(key for ref in refs for key in keys_of_name(viewer, ref.name))  # One read loads them all.
    viewer = admit_viewer(transaction, caller)
    return [
        sheet_info(transaction, found, shadowed=is_shadowed(transaction, viewer, found))
        for ref in refs
        for found in sheets_named(transaction, viewer, ref.name)
        if ref.private_to == (found.sheet.owner if found.private else None)
    ]
