"""Checks of sealed contents against their seals. They are hashed as plain JSON, so a newer release's fields count."""

from typing import Any

from msgspec.structs import replace

from rollbridge.client.record_checks import has_digest, unsound
from rollbridge.ledger.initiative import public_order
from rollbridge.ledger.records import (
    CallRecord,
    InitiativeRecord,
    PrivateSheetRecord,
    Record,
    SealedOrder,
    SealedSheet,
    SealedTarget,
    UnsealRecord,
)
from rollbridge.protocol.replies import Entry

_SEALED_TYPES = {PrivateSheetRecord: SealedSheet, CallRecord: SealedTarget, InitiativeRecord: SealedOrder}


def with_checked_contents(entry: Entry, raw_entry: Any) -> Entry:
    """Check the `contents` that came beside a record. They are left off if its kind seals none."""
    record, contents = entry.record, entry.contents
    if contents is None:
        return entry
    if not isinstance(record, PrivateSheetRecord | CallRecord | InitiativeRecord):
        return replace(entry, contents=None)
    if not (isinstance(contents, _SEALED_TYPES[type(record)]) and has_digest(raw_entry["contents"], record.sealed)):
        raise unsound(record.seq, "The contents shown for it are not those that were sealed.")
    if (
        isinstance(record, InitiativeRecord)
        and isinstance(contents, SealedOrder)
        and public_order(contents.order) != record.order
    ):
        raise unsound(record.seq, "The order that the GMs see does not agree with the one that the table sees.")
    return entry


def check_unseal(record: UnsealRecord, raw_contents: Any, opened: Record) -> None:
    """Check that an `unseal` holds just what the record that it opens had sealed."""
    if not (isinstance(opened, PrivateSheetRecord | CallRecord) and opened.sealed):
        raise unsound(record.seq, f"Record {record.opens} has no sealed target or sheet.")
    what = "target" if isinstance(opened, CallRecord) else "sheet"
    if not (isinstance(record.contents, _SEALED_TYPES[type(opened)]) and has_digest(raw_contents, opened.sealed)):
        raise unsound(record.seq, f"It is a false reveal: this is not the {what} that record {record.opens} sealed.")
