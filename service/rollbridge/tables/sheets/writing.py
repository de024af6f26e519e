"""Appends a sheet's new version: in the open for a public sheet, and sealed for a private one."""

from collections.abc import Callable
from typing import Any

from rollbridge.ledger.records import PrivateSheetRecord, SealedSheet, Sheet, SheetRecord
from rollbridge.protocol.errors import RequestError
from rollbridge.tables import facts
from rollbridge.tables.facts import PrivateSheetState, SheetRef, SheetState
from rollbridge.tables.rows import HiddenContents, Row
from rollbridge.tables.transaction import Transaction

from .lookup import FoundSheet, public_name

#: Returns the fact under a key, which is a list. An absent one is empty.
ListReader = Callable[[str], list[Any]]


def name_taken(name: str) -> RequestError:
    """Return the refusal of a name that a sheet which the caller may see already has."""
    return RequestError("sheet_exists", f'This table has a sheet "{name}". Spell it just so, or pick another name.')


def check_room(transaction: Transaction, name: str, *, private: bool) -> None:
    """Refuse one more private sheet, or one more public one of this name, if the table cannot take it."""
    if not private and (taken := public_name(transaction, name)):
        raise name_taken(taken)
    if len(transaction.listed(facts.PRIVATE_SHEETS if private else facts.SHEETS)) >= (
        most := transaction.limits.sheets
    ):
        raise RequestError("table_full", f"This table has its {most:,} {'private ' * private}sheets. Delete one first.")


def public_changes(listed: ListReader, seq: int, name: str, sheet: Sheet | None, *, new: bool) -> dict[str, Any]:
    """Return the facts that change when the record at `seq` puts or deletes a public sheet."""
    changes: dict[str, Any] = {facts.sheet_key(name): sheet and SheetState(sheet, seq)}
    if new or not sheet:
        changes[facts.SHEETS] = [other for other in listed(facts.SHEETS) if other != name] + [name] * new
    return changes


def private_changes(listed: ListReader, seq: int, name: str, was: str | None, sheet: Sheet | None) -> dict[str, Any]:
    """Return the facts that change when the record at `seq` puts or deletes a private sheet, whose owner `was` that."""
    owner, changes = sheet.owner if sheet else None, dict[str, Any]()
    if was != owner:
        owners = [one for one in listed(facts.private_owners_key(name)) if one != was]
        refs = [ref for ref in listed(facts.PRIVATE_SHEETS) if ref != SheetRef(name, was)]
        changes[facts.private_owners_key(name)] = [*owners, owner] if owner else owners or None
        changes[facts.PRIVATE_SHEETS] = [*refs, SheetRef(name, owner)] if owner else refs
    if was:
        changes[facts.private_sheet_key(was, name)] = None
    if sheet:
        changes[facts.private_sheet_key(sheet.owner, name)] = PrivateSheetState(sheet, seq, name)
    return changes


def write_sheet(
    transaction: Transaction,
    seat_id: str,
    old: FoundSheet | None,
    name: str,
    sheet: Sheet | None,
    text: str,
    *,
    private: bool,
    applies: int | None = None,
) -> Row:
    """Append the version that follows `old`, which is as `private` as it is. Without a `sheet`, it is deleted.

    `text` is the line of chat for those who may see the sheet.
    """
    seq = transaction.seq + 1
    if not private:
        changes = public_changes(transaction.listed, seq, name, sheet, new=old is None)
        row = transaction.append(SheetRecord(seat_id, name, sheet, applies, **transaction.envelope()), text)
    else:
        was = old.sheet.owner if old else None
        changes = private_changes(transaction.listed, seq, name, was, sheet)
        sealed = SealedSheet(name, sheet, applies, salt=transaction.random_hex(32))
        contents = HiddenContents.of(sealed, text, sheet.owner if sheet else was)
        record = PrivateSheetRecord(seat_id, contents.seal(), old.seq if old else None, **transaction.envelope())
        public_text = f"{transaction.seat_name(seat_id)} {'changed' if old else 'added'} a private sheet."
        row = transaction.append(record, public_text, contents=contents)
    transaction.changes |= changes
    return row
