"""Remembers each hidden roll of a log, in few bytes, so that its reveal can be held to it."""

import hashlib
import re
from typing import NamedTuple

import msgspec
from msgspec import Struct

from rollbridge.dice import Number, commit_of
from rollbridge.ledger.canonical import digest
from rollbridge.ledger.records import IntentRecord, RevealRecord, RollRecord, Shown
from rollbridge.ledger.witnesses import request_hash
from rollbridge.systems import Visibility

from .compact_sets import CompactMap
from .intents import WRONG_REQUEST
from .report import UnsoundLog
from .rolls import FALSE_REVEAL, WRONG_SEED
from .seals import BLIND_SHOWN
from .seats import SeatTracker, TrackedSeat

_HEX = re.compile(r"(?:[0-9a-f]{2})+")
_pack = msgspec.msgpack.Encoder().encode


class _SealedRoll(Struct, array_like=True):
    """Holds what a reveal will need of a hidden roll. It takes 60 to 80 bytes, since a log may hold a million.

    `binding` is one hash of the commit, the seal and the intent's request. The hints are the first digits of the last
    two, and serve only to tell which part of a false reveal is wrong. Without an intent, `request_hint` is empty.
    """

    roller: int
    blind: bool
    nonce: str | bytes
    binding: bytes
    seal_hint: str
    request_hint: str
    shown: tuple[Number | None, str | None] | None


class OpenedRoll(NamedTuple):
    """What the record of a hidden roll said, now that its reveal has been found to be the roll that it sealed."""

    roller: TrackedSeat
    nonce: str
    visibility: Visibility
    shown: Shown | None


def _binding(commit: str, sealed: str, request: str) -> bytes:
    return hashlib.sha256((commit + sealed + request).encode()).digest()


def _unpack(packed: bytes) -> _SealedRoll:
    return _SealedRoll(*msgspec.msgpack.decode(packed))


class SealedRollTracker:
    """Tracks which hidden rolls have been revealed, and which applied to a sheet. Its methods raise `UnsoundLog`."""

    def __init__(self, seats: SeatTracker) -> None:
        self._seats = seats
        self._sealed = CompactMap()
        self._applied: set[int] = set()

    def add(self, record: RollRecord, intent: IntentRecord | None, roller: TrackedSeat) -> None:
        assert record.sealed
        if (blind := record.visibility == "blind") and record.shown and roller.role != "gm":
            raise UnsoundLog(BLIND_SHOWN)
        nonce = bytes.fromhex(record.nonce) if _HEX.fullmatch(record.nonce) else record.nonce
        request = intent.request if intent else ""
        binding = _binding(record.commit, record.sealed, request)
        shown = (record.shown.total, record.shown.outcome) if record.shown else None
        hidden = _SealedRoll(roller.number, blind, nonce, binding, record.sealed[:6], request[:6], shown)
        self._sealed.add(record.seq, _pack(hidden))

    def roller_of(self, seq: int) -> TrackedSeat | None:
        """Return the seat that made the hidden roll at `seq`, if that is one."""
        packed = self._sealed.get(seq)
        return self._seats.by_number[_unpack(packed).roller] if packed else None

    def reveal(self, record: RevealRecord) -> OpenedRoll:
        """Check that the record's seat may reveal its roll, and that this is the roll that was sealed."""
        seat = self._seats.playing(record.seat)
        if (packed := self._sealed.take(record.of)) is None:
            raise UnsoundLog(f"It reveals seq {record.of}, which is not a hidden roll, or was revealed already.")
        hidden = _unpack(packed)
        roller = self._seats.by_number[hidden.roller]
        if hidden.blind or seat is not roller:
            seat.require_gm("reveal a blind roll, or another seat's")
        sealed = digest(record.roll)
        request = request_hash(record.roll) if hidden.request_hint else ""
        if _binding(commit_of(bytes.fromhex(record.roll.seed)), sealed, request) != hidden.binding:
            if not sealed.startswith(hidden.seal_hint):
                raise UnsoundLog(FALSE_REVEAL)
            raise UnsoundLog(WRONG_SEED if request.startswith(hidden.request_hint) else WRONG_REQUEST)
        nonce = hidden.nonce.hex() if isinstance(hidden.nonce, bytes) else hidden.nonce
        return OpenedRoll(
            roller, nonce, "blind" if hidden.blind else "gm", Shown(*hidden.shown) if hidden.shown else None
        )

    def apply(self, seq: int, by: int) -> None:
        """Note that the sheet's version at seq `by` applies the hidden roll at `seq`."""
        if seq not in self._sealed or seq in self._applied or seq > by:
            raise UnsoundLog(f"It applies seq {seq}, which is not a hidden roll, or was applied already.")
        self._applied.add(seq)
