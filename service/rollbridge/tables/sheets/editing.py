"""The decisions that put and delete a whole sheet."""

from msgspec.structs import replace

from rollbridge.ledger.records import Sheet
from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.replies import SheetInfo
from rollbridge.protocol.requests import SheetRequest
from rollbridge.systems import BadValue, Value, Values
from rollbridge.tables import facts
from rollbridge.tables.access import Caller, admit_player
from rollbridge.tables.rows import Viewer
from rollbridge.tables.transaction import Transaction
from rollbridge.tables.validation import check_name, flat_values

from .change_text import describe_changes
from .lookup import FoundSheet, own_sheet, private_sheets_named, public_name, public_sheet, sheets_named, table_system
from .reading import is_shadowed, sheet_info
from .writing import check_room, name_taken, write_sheet


def checked_values(
    transaction: Transaction, viewer: Viewer, old: FoundSheet | None, values: Values, *, new: bool = False
) -> dict[str, Value]:
    """Return a sheet's values as they are stored, or refuse them if they break a rule or this seat may not set them."""
    system = table_system(transaction)
    try:
        checked = system.check_sheet(values, new=new)
    except BadValue as error:
        raise RequestError("bad_request", str(error)) from None
    if viewer.role != "gm":
        try:
            system.check_player_edit(old.sheet.values if old else {}, checked)
        except BadValue as error:
            raise RequestError("forbidden", str(error)) from None
    return checked


def put_sheet(
    transaction: Transaction, caller: Caller, name: str, request: SheetRequest, of_owner: str | None = None
) -> SheetInfo:
    """Create or replace a sheet. A request that changes nothing makes no record, so it is safe to resend."""
    seat_id, seat = admit_player(transaction, caller, "write a sheet")
    viewer = Viewer(seat_id, seat.role)
    transaction.require_open(room=True)
    exists = of_owner is not None or sheets_named(transaction, viewer, name)
    old = own_sheet(transaction, viewer, name, owner=of_owner) if exists else None
    values = checked_values(transaction, viewer, old, flat_values(request.values), new=request.new)
    owner = _owner(transaction, viewer, old.sheet.owner if old else seat_id, request.owner)
    sheet = Sheet(owner, values, request.notes or None)
    private = bool(old and old.private) if request.private is None else request.private
    if old and (old.sheet, old.private) == (sheet, private):
        return sheet_info(transaction, old, shadowed=is_shadowed(transaction, viewer, old))
    if old and request.new:
        raise RequestError(
            "sheet_exists", f'"{name}" has a sheet already. Pick another name, or leave out "new" to edit it.'
        )
    if request.seq is not None and request.seq != (old and old.seq):
        raise RequestError(
            "sheet_changed", f"{name}'s sheet changed since you read it. Read it again, and redo your edit."
        )
    if not old:
        _check_new_name(transaction, viewer, name)
    elif owner != old.sheet.owner:
        _check_one_of_a_name(transaction, name, owner)
    if not old or old.private != private:
        check_room(transaction, name, private=private)

    text = f"{seat.name} created the {'private ' * private}sheet of {name}."
    if old and old.private != private:
        if not (private or _plays(transaction, owner)):  # The log gives a new public sheet only to a seat that plays.
            _check_one_of_a_name(transaction, name, seat_id)
            sheet = replace(sheet, owner=seat_id)
        text = f"{seat.name} made the sheet of {name} {'private' if private else 'public'}."
        write_sheet(transaction, seat_id, old, name, None, text, private=old.private)
        old = None
    elif old and private and owner != old.sheet.owner:  # The new owner reads this, and never saw the old values.
        text = f"{seat.name} gave the private sheet of {name} to {transaction.seat_name(owner)}."
    elif old:
        changes = describe_changes(table_system(transaction), old.sheet, sheet, transaction.seat_name(owner))
        text = f"{seat.name} edited the sheet of {name}: {changes}."
    row = write_sheet(transaction, seat_id, old, name, sheet, text, private=private)
    found = FoundSheet(name, sheet, row.seq, private)
    return sheet_info(transaction, found, shadowed=is_shadowed(transaction, viewer, found))


def _plays(transaction: Transaction, seat_id: str) -> bool:
    return bool((seat := transaction.seat(seat_id)) and seat.seed)


def _owner(transaction: Transaction, viewer: Viewer, present: str, asked: str | None) -> str:
    if asked is None or asked == present:
        return present
    if viewer.role != "gm":
        raise RequestError("forbidden", 'Only a GM may name a sheet\'s owner. Leave out "owner".')
    if not _plays(transaction, asked):
        raise RequestError("bad_request", "\"owner\" must be the id of a player's or a GM's seat at this table.")
    return asked


def _check_new_name(transaction: Transaction, viewer: Viewer, name: str) -> None:
    if not check_name(name).strip("."):  # A URL cannot hold "." or ".." as a part of its path.
        raise RequestError("bad_request", "A sheet's name needs more than dots.")
    transaction.need([facts.SHEETS, facts.PRIVATE_SHEETS, facts.private_owners_key(name)])
    private = (found.name for found in private_sheets_named(transaction, viewer, name))
    if taken := next(private, None) or public_name(transaction, name):
        raise name_taken(taken)


def _check_one_of_a_name(transaction: Transaction, name: str, owner: str) -> None:
    """Refuse to give a seat a second sheet of one name, since its owner is what tells such sheets apart."""
    public = public_sheet(transaction, public_name(transaction, name) or name)
    if transaction.private_sheet(owner, name) or (public and public.sheet.owner == owner):
        raise RequestError("sheet_exists", f'That seat has another sheet "{name}". Delete one of the two first.')


def delete_sheet(transaction: Transaction, caller: Caller, name: str, of_owner: str | None = None) -> None:
    """Delete a sheet. The log keeps every version of it."""
    seat_id, seat = admit_player(transaction, caller, "delete a sheet")
    transaction.require_open()
    old = own_sheet(transaction, Viewer(seat_id, seat.role), name, owner=of_owner)
    write_sheet(transaction, seat_id, old, name, None, f"{seat.name} deleted the sheet of {name}.", private=old.private)
