"""A table in memory for the document's examples. It runs the real decisions with fixed secrets and a fixed clock."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

import msgspec
from msgspec.structs import replace

from rollbridge.dice import commit_of
from rollbridge.ledger.records import NO_HASH, Record, Role, RollRecord, SeatRecord, TableRecord
from rollbridge.ledger.signing import TableKey
from rollbridge.ledger.witnesses import lock_of
from rollbridge.protocol.links import SeatLink
from rollbridge.protocol.replies import Entry, Grant
from rollbridge.protocol.requests import NewTable, RollRequest
from rollbridge.tables import facts, rolls
from rollbridge.tables.access import Caller, admit, admit_viewer
from rollbridge.tables.rows import Row
from rollbridge.tables.seats import describe_seat
from rollbridge.tables.transaction import CachedTable, Envelope, Limits, Transaction
from rollbridge.tables.witnesses import LockChange, change_locks

URL = "http://127.0.0.1:8765"

_START = 1_767_380_400_000
_PAUSE = 17_321


def _fixed(name: str) -> bytes:
    """Return a fixed substitute for 32 random bytes. No real table ever uses these."""
    return sha256(f"Rollbridge example: {name}".encode()).digest()


class ExampleTable(Transaction):
    """A table whose whole history is one transaction, which is never stored."""

    def __init__(self, table: NewTable) -> None:
        secret = _fixed("key")
        super().__init__(CachedTable(TableKey(secret).table, facts=defaultdict(lambda: None)), Limits(), _START)
        self._witnesses: dict[str, Caller] = {}
        self._drawn = 0
        self.changes[facts.TABLE] = facts.TableState(table.name, table.system, secret.hex())
        self.append(TableRecord(table.name, table.system, self.key().public.hex(), **self.envelope()), "")

    def need(self, keys: Sequence[str]) -> None:
        """Do nothing, since every fact is at hand."""

    def random_hex(self, size: int) -> str:
        """Return other fixed bytes each time."""
        self._drawn += 1
        return _fixed(f"random {self._drawn}")[:size].hex()

    def envelope(self) -> Envelope:
        """Make each record a little later than the last."""
        self.now += _PAUSE
        return super().envelope()

    def append(self, record: Record, text: str, **more: Any) -> Row:
        """Sign the next record, with a fixed commit in place of a random one."""
        if isinstance(record, SeatRecord | RollRecord):
            record = replace(record, next=commit_of(_fixed(f"seed {record.seq}")))
        return super().append(record, text, **more)

    def grant(self, name: str, issue: int = 1) -> Grant:
        """Return the grant for the seat of this name, with its first token or a later one."""
        table, seat = self.state.table, _fixed(name).hex()[:16]
        token = seat + _fixed(f"token {issue} of {name}").hex()[:48]
        return Grant(table, seat, token, str(SeatLink(URL, table, token)))

    def add_seat(self, name: str, role: Role) -> Caller:
        """Add a seat that may roll."""
        grant = self.grant(name)
        caller = Caller.from_token(grant.table, grant.token)
        seq = self.append(SeatRecord(grant.seat, name, role, NO_HASH, **self.envelope()), "").seq
        seat = facts.SeatState(name, role, caller.token, seq, seq, _fixed(f"seed {seq}").hex())
        self.changes |= {facts.SEATS: [*self.names(facts.SEATS), grant.seat], facts.seat_key(grant.seat): seat}
        return caller

    def roll_request(self, roller: Caller, formula: str, **fields: Any) -> RollRequest:
        """Return a roll request with the seat's pending commit and a nonce. It names its system, to suit any table."""
        fields.setdefault("system", "roll20")
        seat_id, seat = admit(self, roller)
        nonce = _fixed(f"nonce {self.seq}").hex()[:32]
        return RollRequest(formula, commit=describe_seat(seat_id, seat).commit, nonce=nonce, **fields)

    def offer_lock(self, witness: Caller) -> str:
        """Make a seat a witness of the next roll that asks for witnesses, and return its lock."""
        assert witness.seat
        self._witnesses[witness.seat] = witness
        lock = lock_of(_fixed(f"secret of {witness.seat}").hex())
        change_locks(self, [LockChange(witness.seat, witness, lock)])
        return lock

    def answer_of(self, seat: str) -> LockChange:
        """Return a witness's answer to the last intent, with its next lock."""
        intent = next(row for row in reversed(self.rows) if row.kind == "intent")
        secret, lock = _fixed(f"secret of {seat}").hex(), lock_of(_fixed(f"next secret of {seat}").hex())
        return LockChange(seat, self._witnesses[seat], lock, intent.seq, secret, lock_of(secret))

    def roll(self, roller: Caller, request: RollRequest) -> Entry:
        """Roll, and give the seat the seed of the commit that `append` put in."""
        rolls.roll(self, roller, request)
        if open_intent := self.open_intent():
            change_locks(self, [self.answer_of(witness.seat) for witness in open_intent.intent.witnesses])
            rolls.finish_roll(self, open_intent)
        seat_id, seat = admit(self, roller)
        self.changes[facts.seat_key(seat_id)] = replace(seat, seed=_fixed(f"seed {self.seq}").hex())
        return self.entry(roller)

    def entry(self, reader: Caller, seq: int = -1) -> Entry:
        """Return a record, by default the last, as this seat gets it."""
        return msgspec.json.decode(self.rows[seq].entry(admit_viewer(self, reader)), type=Entry)
