"""The decision that applies a hidden roll's effects to its character's sheet. A roll is applied at most once.

The roll cannot do that itself, as a public one does, because every seat would see that a sheet had changed.
"""

from msgspec.structs import replace

from rollbridge.protocol.errors import RequestError
from rollbridge.systems import SYSTEMS, BadValue
from rollbridge.systems.values import apply_effects
from rollbridge.tables import facts
from rollbridge.tables.access import Caller, admit_gm, admit_viewer
from rollbridge.tables.facts import CompletedRequest
from rollbridge.tables.rows import Row, Viewer, WriteResult
from rollbridge.tables.sheets.change_text import describe_changes
from rollbridge.tables.sheets.lookup import FoundSheet, sheet_meant, sheets_named
from rollbridge.tables.sheets.writing import write_sheet
from rollbridge.tables.transaction import Transaction


def apply_roll(transaction: Transaction, caller: Caller, of: Row) -> WriteResult:
    """Make the edit that the hidden roll in the row `of` calls for, to the sheet as it now is."""
    name, viewer = admit_gm(transaction, caller, "apply a roll to a sheet"), admit_viewer(transaction, caller)
    # The earlier request is read, and not assumed to be absent, since its own change may now cause a refusal.
    transaction.need([facts.applied_key(of.seq)])
    if earlier := transaction.completed_request(facts.applied_key(of.seq)):
        return WriteResult(viewer, earlier.seq, new=False)
    transaction.require_open(room=True)
    if not (of.hidden and (roll := of.roll_for(viewer))):
        raise _refusal(of, "is not a hidden roll. A public roll changes its sheet by itself.")
    if not (roll.character and roll.result.effects):
        raise _refusal(of, "changes no sheet, so there is nothing to apply.")
    if not (
        stored := _sheet_of(transaction, viewer, of, roll.character, private=roll.character in (roll.private or ()))
    ):
        raise _refusal(of, f"is for {roll.character}, whose sheet has been deleted.")

    old, system = stored.sheet, SYSTEMS[roll.system]
    sheet = replace(old, values=apply_effects(system, old.values, roll.result.effects, roll.overrides or ()))
    if sheet == old:
        raise _refusal(of, f"changes only values that did not come from the sheet of {roll.character}, or are gone.")
    try:
        SYSTEMS[transaction.table().system].check_sheet(sheet.values, new=False)
    except BadValue as error:
        raise _refusal(of, f"no longer fits the sheet of {roll.character}. {error} Edit the sheet by hand.") from None

    text = (
        f"{name} applied roll #{of.seq} to the sheet of {roll.character}: {describe_changes(system, old, sheet, '')}."
    )
    row = write_sheet(
        transaction, viewer.seat, stored, stored.name, sheet, text, private=stored.private, applies=of.seq
    )
    transaction.changes[facts.applied_key(of.seq)] = CompletedRequest(row.seq, facts.PRIVATELY * stored.private)
    return WriteResult(viewer, row.seq, row)


def _sheet_of(transaction: Transaction, gm: Viewer, of: Row, name: str, *, private: bool) -> FoundSheet | None:
    """Return the sheet that a roll was for. Of several with its name, that is the one most like what it read."""
    sheets = sheets_named(transaction, gm, name)
    alike = [found for found in sheets if found.private == private] or sheets
    return sheet_meant(transaction, gm, [found for found in alike if found.sheet.owner == of.seat] or alike)


def _refusal(of: Row, words: str) -> RequestError:
    return RequestError("cannot_apply", f"Record #{of.seq} {words}")
