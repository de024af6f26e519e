"""Checks of what was hidden against what its record showed. Logs, receipts and the client all use them."""

from rollbridge.dice import Result
from rollbridge.ledger.canonical import digest
from rollbridge.ledger.record_reader import shown_of
from rollbridge.ledger.records import SealedTarget, Shown, UnsealRecord
from rollbridge.ledger.roll_text import shown_text

from .report import UnsoundLog, quoted

BLIND_SHOWN = "Only a GM may show the total of a blind roll."


def check_unsealed(record: UnsealRecord, sealed: str) -> None:
    """Raise `UnsoundLog` unless the record's contents are those that have this seal."""
    if digest(record.contents) != sealed:
        what = "target" if isinstance(record.contents, SealedTarget) else "sheet"
        raise UnsoundLog(f"It is a false reveal: this is not the {what} that seq {record.opens} sealed.")


def check_shown(shown: Shown | None, result: Result) -> None:
    """Raise `UnsoundLog` if a hidden roll showed the table something other than its result."""
    if shown is not None and shown != (due := shown_of(result)):
        raise UnsoundLog(
            f"The table was shown {quoted(shown_text(shown))}, but the roll came to {quoted(shown_text(due))}."
        )
