"""The decision that changes one number on a sheet. It starts from the sheet as it is, so two at once both count."""

import math
from collections.abc import Callable

from msgspec.structs import replace

from rollbridge.dice import MAX_NUMBER, Number, tidy
from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.replies import SheetInfo
from rollbridge.protocol.requests import ValueChange
from rollbridge.systems import BadValue, Values
from rollbridge.systems.games import quote
from rollbridge.systems.games.names import suggest, unquote
from rollbridge.systems.values import flatten
from rollbridge.tables import facts
from rollbridge.tables.access import Caller, admit_player
from rollbridge.tables.facts import CompletedRequest
from rollbridge.tables.resends import earlier_request, request_digest
from rollbridge.tables.rows import Viewer
from rollbridge.tables.transaction import Transaction

from .change_text import describe_changes
from .editing import checked_values
from .lookup import FoundSheet, find_sheet, own_sheet, table_system
from .reading import is_shadowed, sheet_info
from .writing import write_sheet

_PLACES = 10  # Sums are rounded to this many decimal places, so that 0.1 and 0.2 make 0.3.


def check_change(request: ValueChange) -> None:
    """Refuse a request whose fields do not go together."""
    if sum(field is not None for field in (request.by, request.to, request.roll)) != 1:
        raise RequestError("bad_request", 'Give just one of "by", "to" and "roll".')
    if (request.roll is None) != (request.times is None) or (request.roll is None and request.part is not None):
        raise RequestError(
            "bad_request", '"roll" needs "times": -1 for damage, or 1 for healing. "times" and "part" need "roll".'
        )


def change_value(
    transaction: Transaction,
    caller: Caller,
    name: str,
    request: ValueChange,
    *,
    total: Number | None = None,
    of_owner: str | None = None,
) -> SheetInfo:
    """Change a value, unless this request did so before, and return the sheet. `total` is that of its `roll`."""
    seat_id, seat = admit_player(transaction, caller, "change a sheet")
    viewer, digest = Viewer(seat_id, seat.role), request_digest(name, of_owner, request)
    key = request.id and facts.change_key(seat_id, request.id)
    if key and earlier_request(transaction, key, digest):
        # The first try may have put the character out of play, which must not refuse its resend.
        found = find_sheet(transaction, viewer, name, of_owner)
        return sheet_info(transaction, found, shadowed=is_shadowed(transaction, viewer, found))
    transaction.require_open(room=True)
    old, system = own_sheet(transaction, viewer, name, owner=of_owner), table_system(transaction)
    value = spelling_of(old.sheet.values, request.value, system.key)
    number = _new_number(old, value, request, total)
    sheet = replace(old.sheet, values=checked_values(transaction, viewer, old, old.sheet.values | {value: number}))
    shadowed = is_shadowed(transaction, viewer, old)
    if sheet == old.sheet:
        return sheet_info(transaction, old, shadowed=shadowed)
    if value not in old.sheet.values:
        _check_size(name, sheet.values)

    why = "" if request.roll is None else f", by roll #{request.roll}"
    text = f"{seat.name} edited the sheet of {name}: {describe_changes(system, old.sheet, sheet, '')}{why}."
    row = write_sheet(transaction, seat_id, old, name, sheet, text, private=old.private)
    if key:
        transaction.changes[key] = CompletedRequest(row.seq, digest)
    return sheet_info(transaction, replace(old, sheet=sheet, seq=row.seq), shadowed=shadowed)


def _check_size(name: str, values: Values) -> None:
    """Hold a sheet that grows a value at a time to the limit of one that is put whole."""
    try:
        flatten(values)
    except BadValue:
        raise RequestError("bad_request", f"The sheet of {name} has too many values. Take some off first.") from None


def spelling_of(values: Values, typed: str, key: Callable[[str], str] = str) -> str:
    """Return the name under which the sheet has this value, in any case, or the name as typed if it has none."""
    if typed in values:
        return typed
    wanted = key(typed).casefold()
    found = [name for name in values if key(name).casefold() == wanted]
    if len(found) > 1:
        raise RequestError("bad_request", f"That could be {quote(found[0])} or {quote(found[1])}. Spell it just so.")
    return found[0] if found else typed


def _new_number(old: FoundSheet, value: str, request: ValueChange, total: Number | None) -> Number:
    if request.to is not None:
        return tidy(request.to)
    values = old.sheet.values
    if value not in values:
        hint = suggest(value, values) or " Set it to a number first."
        raise RequestError("bad_request", f"The sheet of {old.name} has no value {quote(value)}.{hint}")
    if isinstance(before := unquote(values[value]), str):
        raise RequestError(
            "bad_request", f"{quote(value)} is {quote(before)}, which is no number. Set it to one first."
        )
    # A total below 0, as from 1d4-3, does no damage, and must not heal.
    change = (request.by or 0) if total is None else math.trunc(max(total, 0) * (request.times or 0))
    after = round(before + change, _PLACES)
    if request.limit is not None:  # A value that is past the limit already stays where it is.
        after = min(after, max(request.limit, before)) if change > 0 else max(after, min(request.limit, before))
    if abs(after) > MAX_NUMBER:
        raise RequestError("bad_request", f"That would take {quote(value)} past ±{MAX_NUMBER:,}. Change it by less.")
    return tidy(after)
