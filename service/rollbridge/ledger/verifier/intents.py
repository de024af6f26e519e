"""Checks of an intent, and of the roll that completes it. Logs, receipts and the client all use them."""

import re

from rollbridge.ledger.records import IntentRecord, Roll, RollRecord
from rollbridge.ledger.witnesses import MAX_WITNESSES, lock_of, request_hash, witnessed_nonce

from .report import UnsoundLog, quoted

WRONG_REQUEST = "It is not the roll that its intent fixed: the formula, or something else in the request, was changed."
MISSING_INTENT = "It has witnesses' secrets, but the intent that names those witnesses does not come just before it."

_SECRET = re.compile(r"[0-9a-f]{64}")
_SHARED_FIELDS = ("seat", "id", "commit", "visibility", "purpose", "call")


def check_witness_count(intent: IntentRecord) -> None:
    """Raise `UnsoundLog` if the intent names no witness, or too many."""
    if not 1 <= len(intent.witnesses) <= MAX_WITNESSES:
        raise UnsoundLog(f"It names {len(intent.witnesses):,} witnesses, and an intent has 1 to {MAX_WITNESSES}.")


def check_completes(record: RollRecord, intent: IntentRecord | None) -> None:
    """Raise `UnsoundLog` unless the roll completes the intent just before it, or has neither an intent nor secrets.

    This leaves out the request, which `check_request` checks once the roll can be seen.
    """
    if intent is None:
        if record.secrets is not None:
            raise UnsoundLog(MISSING_INTENT)
        return
    if record.secrets is None:
        raise UnsoundLog(f"The intent at seq {intent.seq} was abandoned: this roll was made without its witnesses.")
    for field in _SHARED_FIELDS:
        if getattr(record, field) != getattr(intent, field):
            raise UnsoundLog(f"Its {field} is not the one that its intent fixed.")
    if (record.shown is None) != (intent.show is None):
        raise UnsoundLog("Whether it shows its total is not what its intent fixed.")
    if len(record.secrets) != len(intent.witnesses):
        raise UnsoundLog(
            f"The number of secrets is {len(record.secrets):,}, but the number of witnesses is {len(intent.witnesses)}."
        )
    for witness, secret in zip(intent.witnesses, record.secrets, strict=True):
        if secret and not (_SECRET.fullmatch(secret) and lock_of(secret) == witness.lock):
            raise UnsoundLog(f"The secret given for {quoted(witness.name)} does not open that witness's lock.")
    if record.nonce != witnessed_nonce(intent.nonce, record.secrets):
        raise UnsoundLog("Its nonce is not the one that its intent's nonce and the witnesses' secrets give.")


def check_request(roll: Roll, intent: IntentRecord) -> None:
    """Raise `UnsoundLog` unless this is the roll that the intent fixed."""
    if request_hash(roll) != intent.request:
        raise UnsoundLog(WRONG_REQUEST)
