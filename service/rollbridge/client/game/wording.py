"""Words for the records of sheets and for what a roll answers or shows."""

import re

from msgspec.structs import replace

from rollbridge.ledger.calls import answer_note
from rollbridge.ledger.records import (
    CallRecord,
    PrivateSheetRecord,
    Roll,
    RollRecord,
    SealedSheet,
    SealedTarget,
    SheetRecord,
)
from rollbridge.protocol.replies import Entry

_BY_ROLL = re.compile(r"Roll #\d+ changed ")


def sheet_text(who: str, version: SheetRecord | SealedSheet, service_text: str) -> str:
    """Word one version of a sheet.

    It does not say whether the sheet is new, what changed, or whether it is half of a move between public and private.
    Those are the service's words, as long as they agree with it.
    """
    sheet, is_private = f"the sheet of {version.name}", isinstance(version, SealedSheet)
    if service_text == f"{who} made {sheet} {'private' if is_private == bool(version.sheet) else 'public'}.":
        return service_text
    if not version.sheet:
        return f"{who} deleted {sheet}."
    if service_text == f"{who} created the {'private ' * is_private}sheet of {version.name}.":
        return service_text
    if version.applies is not None:
        opening = f"{who} applied roll #{version.applies} to {sheet}"
    elif is_private and (by_roll := _BY_ROLL.match(service_text)):
        opening = by_roll[0] + sheet
    else:
        opening = f"{who} edited {sheet}"
    return service_text if service_text.startswith(f"{opening}: ") and service_text.endswith(".") else f"{opening}."


def private_sheet_text(who: str, record: PrivateSheetRecord, entry: Entry) -> str:
    """Word a private sheet's record, with as much as this seat may see of it."""
    if isinstance(entry.contents, SealedSheet):
        return sheet_text(who, entry.contents, entry.text or "")
    return f"{who} {'added' if record.replaces is None else 'changed'} a private sheet."


def answer_text(record: RollRecord, roll: Roll | None, call: Entry | None) -> str:
    """Say which call a roll answers and how it fared, as far as this seat may see the roll and the call's target."""
    if not (roll and call and isinstance(called := call.record, CallRecord)):
        return f"answers call #{record.call}"
    if isinstance(call.contents, SealedTarget):
        opened = replace(called, sealed=None, target=call.contents.target)
        return f"{answer_note(opened, record.seat, roll)} (a sealed target)"
    return answer_note(called, record.seat, roll)
