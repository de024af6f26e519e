"""Tells a resend of a request from another request that has its id."""

import hashlib

import msgspec

from rollbridge.protocol.errors import RequestError

from .facts import CompletedRequest
from .transaction import Transaction

_sorted_json = msgspec.json.Encoder(order="sorted").encode


def request_digest(*parts: object) -> str:
    """Return a hash of what a request asks for. It is stored, so a new field may count only when it is set."""
    return hashlib.sha256(_sorted_json(parts)).hexdigest()[:32]


def earlier_request(transaction: Transaction, key: str, digest: str, what: str = "request") -> CompletedRequest | None:
    """Return what this same request did before, if anything. Refuse it if another request is stored under its key."""
    earlier = transaction.completed_request(key)
    if earlier and earlier.digest != digest:
        raise RequestError("id_reused", f"That id was used for another {what}, #{earlier.seq}. Give this one a new id.")
    return earlier
