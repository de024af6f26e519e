"""What a client remembers: each request with its nonce, how far each seat has read, and the rolls it witnessed.

It never holds a token or a witness's secret. Users have these files already, so the SQL names must not change.
An older release may share them, and cannot read a request with a field that it does not know. So `asked` holds only
the first release's fields, `asked_witnessed` lists the requests that also asked for witnesses, and `asked_options` has
any later fields.
"""

import asyncio
import hashlib
import os
import sqlite3
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, Literal, Self

import msgspec
from filelock import AsyncFileLock, FileLock
from msgspec.structs import replace

from rollbridge.ledger.records import IntentRecord, Show
from rollbridge.protocol.replies import Head
from rollbridge.protocol.requests import RollRequest

from .errors import RollbridgeError, Unavailable

_SCHEMA = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS place (seat TEXT PRIMARY KEY, seq INTEGER, hash TEXT, pending TEXT);
    CREATE TABLE IF NOT EXISTS ahead (seat TEXT, seq INTEGER, hash TEXT, PRIMARY KEY (seat, seq));
    CREATE TABLE IF NOT EXISTS asked (
        seat TEXT, id TEXT, pending TEXT, request BLOB, time REAL, state TEXT, seq INTEGER, hash TEXT, UNIQUE (seat, id)
    );
    CREATE TABLE IF NOT EXISTS uncertain (seat TEXT, pending TEXT, UNIQUE (seat, pending));
    CREATE TABLE IF NOT EXISTS named_locks (
        seat TEXT, lock TEXT, hash TEXT, seq INTEGER, intent BLOB, UNIQUE (seat, lock)
    );
    CREATE TABLE IF NOT EXISTS asked_witnessed (seat TEXT, id TEXT, PRIMARY KEY (seat, id)) WITHOUT ROWID;
    CREATE TRIGGER IF NOT EXISTS forget_asked_witnessed AFTER DELETE ON asked BEGIN
        DELETE FROM asked_witnessed WHERE seat = old.seat AND id = old.id;
    END;
    CREATE TABLE IF NOT EXISTS asked_options (seat TEXT, id TEXT, options BLOB, PRIMARY KEY (seat, id)) WITHOUT ROWID;
    CREATE TRIGGER IF NOT EXISTS forget_asked_options AFTER DELETE ON asked BEGIN
        DELETE FROM asked_options WHERE seat = old.seat AND id = old.id;
    END;
    CREATE INDEX IF NOT EXISTS asked_by_commit ON asked (seat, pending);
    CREATE INDEX IF NOT EXISTS asked_by_state ON asked (seat, state);
"""
_REQUESTS_KEPT = 10_000
_LOCKS_KEPT, _INTENTS_KEPT = 100_000, 1_000

_decode_request = msgspec.json.Decoder(RollRequest).decode

RequestState = Literal["sent", "refused", "done"]


class LogPosition(Head, frozen=True):
    """The last record of a seat's unbroken reading, and the seat's pending commit as of it."""

    commit: str | None = None


class SentRequest(msgspec.Struct, frozen=True):
    """A roll that was requested. `logged_at` is its record, once that has been seen.

    `hidden_by_default` says that the user gave no visibility, and that it is `gm` because it reads a private sheet.
    """

    request: RollRequest
    time: float
    state: RequestState
    logged_at: Head | None
    hidden_by_default: bool = False


class _Options(msgspec.Struct, frozen=True, omit_defaults=True):
    """What is remembered of a request beyond the first release's fields. A later release may add to it."""

    call: int | None = None
    show: Show | None = None
    target: int | None = None
    hidden_by_default: bool = False


def _sent_request(row: tuple[Any, ...]) -> SentRequest:
    stored, witnessed, stored_options, sent, state, seq, hash_ = row
    options = msgspec.json.decode(stored_options or b"{}", type=_Options)
    request = replace(
        _decode_request(stored), witnessed=bool(witnessed), call=options.call, show=options.show, target=options.target
    )
    return SentRequest(request, sent, state, hash_ and Head(seq, hash_), options.hidden_by_default)


class NamedLock(msgspec.Struct, frozen=True):
    """A lock of this device, with the hash and seq of the first intent that named it.

    `seq` is None once the user has accepted another log. `intent` is that record's JSON, for the latest locks only.
    """

    hash: str
    seq: int | None
    intent: bytes | None


class Memory:
    """Holds nonces and the last records seen. In a `folder` they outlast the process, and others can share them."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self._folder = None if folder is None else Path(folder)
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        with self._reporting_errors():
            if self._folder:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                (self._folder / "seats.db").touch(mode=0o600)  # It holds the formulas of hidden rolls.
            # Two processes that both switch a new file to WAL fail at once, whatever the busy time-out.
            with FileLock(self._folder / "seats.lock") if self._folder else nullcontext():
                self._db = sqlite3.connect(self._folder / "seats.db" if self._folder else "", isolation_level=None)
                self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise RollbridgeError(
                f"Nonces cannot be kept in {self._folder} ({error}). Make it writable, or use another folder."
            ) from error


class SeatMemory:
    """One seat's part of a `Memory`. Other processes may write to it too, so each change is one statement."""

    def __init__(self, memory: Memory, table: str, seat: str) -> None:
        self._memory = memory
        self._key = hashlib.sha256(f"{table}/{seat}".encode()).hexdigest()[:32]  # It also names a lock file.

    def _run(self, sql: str, *values: object) -> list[Any]:
        with self._memory._reporting_errors():
            return self._memory._db.execute(sql, (self._key, *values)).fetchall()

    @asynccontextmanager
    async def roll_lock(self, patience: float) -> AsyncIterator[None]:
        """Wait until no other task is rolling for this seat, and then up to `patience` seconds for other processes."""
        async with self._memory._locks[self._key], AsyncExitStack() as held:
            if folder := self._memory._folder:
                with self._memory._reporting_errors():
                    try:
                        lock = AsyncFileLock(folder / f"{self._key}.lock", patience, run_in_executor=False)
                        await held.enter_async_context(lock)
                    except TimeoutError:
                        raise Unavailable("Nothing was sent: another program is still rolling on this seat.") from None
            yield

    def position(self) -> LogPosition | None:
        rows = self._run("SELECT seq, hash, pending FROM place WHERE seat = ?1")
        return LogPosition(*rows[0]) if rows else None

    def save_position(self, position: LogPosition) -> None:
        self._run(
            "INSERT INTO place VALUES (?1, ?2, ?3, ?4) "
            "ON CONFLICT (seat) DO UPDATE SET seq = ?2, hash = ?3, pending = ?4 WHERE seq < ?2",
            *msgspec.structs.astuple(position),
        )
        self._run("DELETE FROM ahead WHERE seat = ?1 AND seq < ?2", position.seq)

    def replace_commit(self, old: str, new: str) -> None:
        """Change the seat's pending commit without moving its position."""
        self._run("UPDATE place SET pending = ?3 WHERE seat = ?1 AND pending = ?2", old, new)

    def mark_uncertain(self, commit: str) -> None:
        """Remember that the records that could be read do not prove that this commit is the seat's pending one."""
        if not self.is_uncertain(commit):
            self._run("INSERT OR IGNORE INTO uncertain VALUES (?1, ?2)", commit)
            self._run("DELETE FROM uncertain WHERE rowid <= last_insert_rowid() - ?2 AND +seat = ?1", _REQUESTS_KEPT)

    def is_uncertain(self, commit: str) -> bool:
        return bool(self._run("SELECT 1 FROM uncertain WHERE seat = ?1 AND pending = ?2", commit))

    def save_seen(self, head: Head) -> None:
        """Remember a record that was seen beyond the seat's position. The first one seen at a seq stays."""
        self._run("INSERT OR IGNORE INTO ahead VALUES (?1, ?2, ?3)", head.seq, head.hash)

    def _seen(self, clause: str, *values: object) -> Head | None:
        both = "SELECT seq, hash FROM place WHERE seat = ?1 UNION ALL SELECT seq, hash FROM ahead WHERE seat = ?1"
        rows = self._run(f"SELECT * FROM ({both}) {clause} LIMIT 1", *values)
        return Head(*rows[0]) if rows else None

    def conflict_with(self, head: Head) -> Head | None:
        """Return a different record that was seen at the same seq, if there is one."""
        return self._seen("WHERE seq = ?2 AND hash != ?3", head.seq, head.hash)

    def furthest(self) -> Head | None:
        return self._seen("ORDER BY seq DESC")

    def forget_log(self) -> None:
        """Forget what was seen. The nonces stay, since a log that went back may revive their commits."""
        self._run("DELETE FROM ahead WHERE seat = ?1")
        self._run("DELETE FROM place WHERE seat = ?1")
        self._run("UPDATE asked SET state = 'done', seq = NULL, hash = NULL WHERE seat = ?1")
        self._run("UPDATE named_locks SET seq = NULL WHERE seat = ?1")

    def save_named_locks(self, locks: Iterable[str], intent: IntentRecord) -> None:
        """Remember that this intent named these locks of this device, before their secrets are sent."""
        for lock in locks:
            values = lock, intent.hash, intent.seq, msgspec.json.encode(intent)
            self._run("INSERT OR IGNORE INTO named_locks VALUES (?1, ?2, ?3, ?4, ?5)", *values)
            self._run("DELETE FROM named_locks WHERE rowid <= last_insert_rowid() - ?2", _LOCKS_KEPT)
            self._run("UPDATE named_locks SET intent = NULL WHERE rowid = last_insert_rowid() - ?2", _INTENTS_KEPT)

    def named_lock(self, lock: str) -> NamedLock | None:
        """Return what is known of a lock, if it is this device's and an intent has named it."""
        rows = self._run("SELECT hash, seq, intent FROM named_locks WHERE seat = ?1 AND lock = ?2", lock)
        return NamedLock(*rows[0]) if rows else None

    def save_request(self, request: RollRequest, *, hidden_by_default: bool = False) -> None:
        """Remember a request before it is sent. `strict` is left out, since it does not make it another request."""
        if request.witnessed:
            self._run("INSERT OR IGNORE INTO asked_witnessed VALUES (?1, ?2)", request.id)
        if (options := _Options(request.call, request.show, request.target, hidden_by_default)) != _Options():
            self._run(
                "INSERT OR IGNORE INTO asked_options VALUES (?1, ?2, ?3)", request.id, msgspec.json.encode(options)
            )
        stored = msgspec.json.encode(replace(request, witnessed=False, strict=False, call=None, show=None, target=None))
        self._run(
            "INSERT INTO asked VALUES (?1, ?2, ?3, ?4, ?5, 'sent', NULL, NULL)",
            *(request.id, request.commit, stored, time.time()),
        )
        self._run(
            "DELETE FROM asked WHERE rowid <= last_insert_rowid() - ?2 AND +seat = ?1 AND +state = 'done'",
            _REQUESTS_KEPT,
        )

    def mark(self, request: RollRequest, state: RequestState) -> None:
        self._run("UPDATE asked SET state = ?3 WHERE seat = ?1 AND id = ?2", request.id, state)

    def save_record_of(self, request: RollRequest, head: Head) -> None:
        self._run("UPDATE asked SET seq = ?3, hash = ?4 WHERE seat = ?1 AND id = ?2", request.id, head.seq, head.hash)

    def _requests(self, clause: str, *values: object) -> list[SentRequest]:
        is_witnessed = (
            "EXISTS (SELECT 1 FROM asked_witnessed AS marked WHERE marked.seat = ?1 AND marked.id = asked.id)"
        )
        options = "(SELECT options FROM asked_options AS later WHERE later.seat = ?1 AND later.id = asked.id)"
        columns = f"request, {is_witnessed}, {options}, time, state, seq, hash"
        rows = self._run(f"SELECT {columns} FROM asked WHERE seat = ?1 AND {clause}", *values)
        return [_sent_request(row) for row in rows]

    def request(self, id_: str) -> SentRequest | None:
        return next(iter(self._requests("id = ?2", id_)), None)

    def unanswered(self) -> list[SentRequest]:
        return self._requests("state = 'sent'")

    def nonce_for(self, commit: str | None) -> str | None:
        """Return the nonce that has been sent with this commit, if there is one."""
        return next((sent.request.nonce for sent in self._requests("pending = ?2 LIMIT 1", commit)), None)
