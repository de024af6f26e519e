"""Checks a stored table for damage as it is read. Whether its host was honest is a question for the verifier.

The rows are checked against their signatures, and the facts against what the rows say.
"""

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec.structs import replace

from rollbridge.dice import commit_of
from rollbridge.ledger import records
from rollbridge.ledger.signing import TableKey, hash_of, is_signed
from rollbridge.ledger.text import one_line
from rollbridge.ledger.verifier.report import quoted
from rollbridge.ledger.witnesses import request_hash
from rollbridge.store import TableHead
from rollbridge.systems import SYSTEMS
from rollbridge.tables import facts
from rollbridge.tables.rows import Row, Viewer

from .expected_facts import ExpectedFacts

_NEWER = "was made by a newer release; upgrade Rollbridge"
_LISTS = {
    facts.SHEETS: "sheets",
    facts.PRIVATE_SHEETS: "private sheets",
    facts.ROLL_TABLES: "roll tables",
    facts.CALLS: "calls",
}
_GM = Viewer("", "gm")

_is_hex64 = re.compile("[0-9a-f]{64}").fullmatch
_is_request_digest = re.compile("[0-9a-f]{32}").fullmatch


class Damaged(Exception):
    """Raised when a table cannot be copied faithfully. The message is a clause that says why."""


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, AttributeError, RecursionError, msgspec.DecodeError):
        raise Damaged(f"{what} cannot be read") from None


def _fact_name(key: str) -> str:
    return f"its fact {one_line(quoted(key))}"


def is_readable(head: TableHead) -> bool:
    """Whether a head holds values of the right types. A store passes on whatever it finds."""
    return (type(head.seq), type(head.hash), type(head.size)) == (int, str, int) and min(head.seq, head.size) >= 0


def read_fact(key: str, data: bytes | None) -> Any:
    """Decode a fact that must exist. Raises `Damaged`."""
    if data is None:
        raise Damaged(f"{_fact_name(key)} is missing")
    if not (isinstance(key, str) and isinstance(data, bytes)):
        raise Damaged(f"{_fact_name(key)} cannot be read")
    with _reading(_fact_name(key)):
        try:
            return facts.decode_fact(key, data)
        except KeyError:
            raise Damaged(f"{_fact_name(key)} is damaged, or {_NEWER}") from None


class IntegrityCheck:
    """Checks one table, and raises `Damaged` at the first problem.

    Call `add` for each row from the first, then `check_state`, then `should_copy` for each fact, and then
    `finish`.
    """

    def __init__(self, table: str, table_fact: bytes | None) -> None:
        with _reading("its signing key"):
            self._key = TableKey(bytes.fromhex(read_fact(facts.TABLE, table_fact).secret))
        if self._key.table != table:
            raise Damaged("its signing key is another table's")
        self.seq, self.hash = -1, records.NO_HASH
        self._size = 0
        self._expected = ExpectedFacts()

    @property
    def keys(self) -> set[str]:
        """The keys of the facts that can change, as of the last row added."""
        return {facts.TABLE, *_LISTS, *self._expected.state}

    def add(self, stored: bytes) -> None:
        """Check the next row."""
        name = f"record #{self.seq + 1}"
        row = self._signed_row(name, stored)
        self.seq, self.hash, self._size = row.seq, row.hash, self._size + len(stored)
        try:
            record = row.record()
        except msgspec.ValidationError:
            record = None
        if record is None or record.v > records.FORMAT or _needs_unknown_system(record):
            raise Damaged(f"{name} {_NEWER}")
        try:
            if row.basis != self._expected.basis_of(record):
                raise Damaged(f"{name} points to the wrong record for its commit")
            hidden = row.contents.read() if row.contents else row.roll_for(_GM) if row.hidden else None
            if row.contents and row.contents.reader != self._expected.reader_of(record, hidden):
                raise Damaged(f"the hidden part of {name} would be shown to the wrong seat")
            self._expected.add(record, hidden)
        except (KeyError, ValueError):
            raise Damaged(f"{name} names a seat, a sheet or a roll table that the table did not have") from None

    def _signed_row(self, name: str, stored: bytes) -> Row:
        if not isinstance(stored, bytes):
            raise Damaged(f"{name} cannot be read")
        with _reading(name):
            row = Row.decode(stored)
            plain = msgspec.json.decode(row.json)
            if (row.seq, row.prev) != (self.seq + 1, self.hash):
                raise Damaged(f"{name} does not follow the one before it")
            if hash_of(plain) != row.hash or not is_signed(self._key.public, row.hash, plain.get("sig", "")):
                raise Damaged(f"{name} has changed since it was signed")
        hidden = row.hidden.roll if row.hidden else row.contents and row.contents.json
        if plain.get("sealed") != (hidden and hashlib.sha256(hidden).hexdigest()):
            raise Damaged(
                f"the hidden {'roll' if row.kind == 'roll' else 'part'} of {name} is not the one that was sealed"
            )
        return row

    def check_state(self, head: TableHead, found: Mapping[str, bytes | None]) -> dict[str, Any]:
        """Check the facts under `keys` and the head at which they were read, and return those facts decoded."""
        if head.hash != self.hash:
            raise Damaged("its last record is not its head")
        if head.size != self._size:
            raise Damaged("its log is not of the size that its head states")
        expected = self._expected.state
        for key, what in _LISTS.items():
            if found[key] is not None and key not in expected:
                raise Damaged(f"it lists {what}, and its log has none")
        state = {key: read_fact(key, found[key]) for key in expected}
        # A copy of an open table has placeholders for its pending seeds, and is stale until a reseed replaces them.
        real_seeds = not head.stale or state[facts.TABLE].end is not None
        for key, fact in state.items():
            shown = self._as_in_log(fact, expected[key], real_seeds=real_seeds)
            if shown != expected[key]:
                raise Damaged(f"{_fact_name(key)} is not what its log says{_first_difference(shown, expected[key])}")
        return state

    def _as_in_log(self, fact: Any, expected: Any, *, real_seeds: bool) -> Any:
        """Return a fact with each well-formed secret replaced by what `ExpectedFacts` has in its place."""
        if isinstance(fact, facts.TableState) and _is_hex64(fact.secret):
            return replace(fact, secret=TableKey(bytes.fromhex(fact.secret)).public.hex())
        if isinstance(fact, facts.OpenIntent):
            sound = request_hash(fact.inputs) == fact.intent.request and _is_request_digest(fact.digest)
            return fact.intent if sound else None
        if not isinstance(fact, facts.SeatState):
            return fact
        seed = fact.seed
        if seed is not None and expected.seed and _is_hex64(seed):
            seed = commit_of(bytes.fromhex(seed)) if real_seeds else expected.seed
        return replace(fact, seed=seed, token="present" if _is_hex64(fact.token) else fact.token and "malformed")

    def should_copy(self, key: str, value: bytes) -> bool:
        """Check any stored fact, and return whether to copy it as it is.

        That is so for saved macros, for invites, for a hidden turn, and for the `CompletedRequest` or `RevokedToken` of
        one of the rows added so far. The table may have grown meanwhile, so a fact that names a later one is skipped.
        """
        fact = read_fact(key, value)
        if getattr(fact, "seq", 0) > self.seq:
            return False
        if not isinstance(fact, facts.CompletedRequest | facts.RevokedToken):
            is_list = key in _LISTS or key.startswith(facts.private_owners_key(""))  # A list names no record.
            if not (is_list or key in self._expected.state or facts.is_unlogged(key)):
                raise Damaged(f"{_fact_name(key)} is not in its log")
            return facts.is_unlogged(key) and key != facts.WITNESSES
        malformed = key.startswith(("request:", "change:")) and not _is_request_digest(getattr(fact, "digest", ""))
        if malformed or not self._expected.requests.mark_found(key, fact):
            raise Damaged(f"{_fact_name(key)} is not what its log says")
        return True

    def finish(self) -> None:
        """Check that no `CompletedRequest` is missing. Without it, a resent request would be carried out again."""
        if (seq := self._expected.requests.first_missing()) is not None:
            raise Damaged(f"the stored answer to the request that made record #{seq} is missing")


def _needs_unknown_system(record: records.Record) -> bool:
    """Whether a roll changes a sheet by the rules of a system that this release lacks."""
    roll = record.roll if isinstance(record, records.RollRecord) else None
    return bool(roll and roll.result.effects and roll.system not in SYSTEMS)


def _first_difference(found: Any, expected: Any) -> str:
    """Return words that name the field in which two facts differ. They never show its value, which may be a secret."""
    path = []
    found, expected = msgspec.to_builtins(found), msgspec.to_builtins(expected)
    while isinstance(found, dict) and isinstance(expected, dict):
        names = [name for name in expected | found if found.get(name) != expected.get(name)]
        path.append(names[0])
        found, expected = found.get(names[0]), expected.get(names[0])
    return f", in {one_line(quoted('.'.join(path)))}" if path else ""
