"""The decision that opens a call's sealed target, or one version of a private sheet. Each is opened at most once."""

from rollbridge.ledger.records import CallRecord, SealedSheet, SealedTarget, UnsealRecord
from rollbridge.ledger.roll_text import target_text
from rollbridge.protocol.errors import RequestError
from rollbridge.tables import facts
from rollbridge.tables.access import Caller, admit_gm, admit_viewer
from rollbridge.tables.facts import CompletedRequest
from rollbridge.tables.rows import Row, WriteResult
from rollbridge.tables.sheets.lookup import public_name
from rollbridge.tables.sheets.writing import ListReader, check_room, private_changes, public_changes
from rollbridge.tables.transaction import Transaction


def can_be_unsealed(row: Row) -> bool:
    """Whether a row has sealed something that `unseal` opens. A fight's order is opened by showing its combatants."""
    return row.contents is not None and row.kind != "initiative"


def check_unseal(transaction: Transaction, caller: Caller, of: Row) -> bool:
    """Refuse unless the caller can open this row. Return whether that makes a private sheet public."""
    admit_gm(transaction, caller, "reveal a target or a private sheet")
    assert of.contents
    if not (isinstance(contents := of.contents.read(), SealedSheet) and contents.sheet):
        return False
    current = transaction.private_sheet(contents.sheet.owner, contents.name)
    if not (current and current.seq == of.seq):
        return False
    if taken := public_name(transaction, contents.name):
        raise RequestError("sheet_exists", f'This table has a public sheet "{taken}" too. Delete that one first.')
    check_room(transaction, contents.name, private=False)
    return True


def unseal(transaction: Transaction, caller: Caller, of: Row) -> WriteResult:
    """Open what the row `of` sealed. A sheet's earlier versions must have been opened already."""
    public, viewer = check_unseal(transaction, caller, of), admit_viewer(transaction, caller)
    if earlier := transaction.completed_request(facts.follow_up_key(of.seq)):
        return WriteResult(viewer, earlier.seq, new=False)
    assert of.contents
    contents, name = of.contents.read(), transaction.seat_name(viewer.seat)
    record = UnsealRecord(viewer.seat, of.seq, contents, public, **transaction.envelope())
    if isinstance(contents, SealedTarget) and isinstance(call := of.record(), CallRecord):
        target = target_text(contents.target, under=call.under)
        text = f"{name} revealed the target of call #{of.seq}, for {call.purpose}: {target}."
    else:
        assert isinstance(contents, SealedSheet)
        text = f"{name} revealed the sheet of {contents.name}{'' if public else f', as it was in #{of.seq}'}."
    changes = unseal_changes(record, transaction.listed)
    row = transaction.append(record, text)
    transaction.changes |= changes | {facts.follow_up_key(of.seq): CompletedRequest(row.seq, "")}
    return WriteResult(viewer, row.seq, row)


def unseal_changes(record: UnsealRecord, listed: ListReader) -> dict[str, object]:
    """Return the facts of the sheet that an `unseal` record makes public, if it does."""
    if not (record.public and isinstance(contents := record.contents, SealedSheet) and contents.sheet):
        return {}
    gone = private_changes(listed, record.seq, contents.name, contents.sheet.owner, None)
    return gone | public_changes(listed, record.seq, contents.name, contents.sheet, new=True)
