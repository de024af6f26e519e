"""The embedded store. One thread writes and another reads, so neither the loop nor a roll waits for an export."""

import asyncio
import contextlib
import secrets
import sqlite3
from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from filelock import BaseFileLock

from rollbridge.store.base import (
    COPY,
    FORMAT,
    Append,
    AppendResult,
    BatchCallback,
    Snapshot,
    Store,
    StoreError,
    StoreUnavailable,
    TableHead,
    split_by_table,
)
from rollbridge.store.callbacks import await_callback

from .append import append_group
from .checkpoints import Checkpoints
from .connect import connect, create_and_lock
from .delete import erase_some, has_hidden, hide
from .reserved_space import ReservedSpace, lacks_room
from .thread import SqliteThread, Work

T = TypeVar("T")

_NO = "(SELECT no FROM tables WHERE id = ?)"
_FACTS_PAGE = 1_000
_PROBE_BYTES = 64 * 1024
_LOW_BYTES = 2**20  # With less free space than this, only a write can show that a roll would be stored.
_EMPTY_LOG = "PRAGMA wal_checkpoint(TRUNCATE)"


def _delete(db: sqlite3.Connection, table: str) -> None:
    db.execute(f"DELETE FROM log WHERE no = {_NO}", (table,))
    db.execute(f"DELETE FROM facts WHERE no = {_NO}", (table,))
    db.execute("DELETE FROM tables WHERE id = ?", (table,))


def _commit(db: sqlite3.Connection, work: Work[T]) -> T:
    with db:
        db.execute("BEGIN IMMEDIATE")
        return work(db)


class SqliteStore(Store):
    """Keeps tables in one SQLite file. Each opening starts a new epoch, since the file may be an older copy."""

    def __init__(
        self, path: Path, lock: BaseFileLock | None, connect: Callable[[Path], sqlite3.Connection] = connect
    ) -> None:
        super().__init__(str(path))
        self._lock = lock
        self._reserve = ReservedSpace(path, owns=lock is not None)
        self._epoch = secrets.token_hex(16)
        self._writer = SqliteThread(connect(path), "BEGIN IMMEDIATE")
        self._reader = SqliteThread(connect(path), "BEGIN")
        self._checkpoints = Checkpoints(self._writer, connect(path))
        self._failing = False

    @classmethod
    async def open(cls, location: str, *, exclusive: bool = True) -> "SqliteStore":
        path = Path(location)
        lock = create_and_lock(path, exclusive=exclusive)
        try:
            store = await asyncio.to_thread(cls._open_with_room, path, lock)
        except BaseException:
            if lock:
                lock.release()
            raise
        if lock:
            with contextlib.suppress(StoreUnavailable):  # The next deletion tries again.
                if await store._reader.run(has_hidden):
                    await store._erase_hidden()
            await asyncio.to_thread(store._reserve.refill)
        return store

    @classmethod
    def _open_with_room(cls, path: Path, lock: BaseFileLock | None) -> "SqliteStore":
        """Open the store, and release the reserved space if the disk is too full for that.

        Opening creates a side file, and a host whose disk is full must still be able to start and delete a table.
        """
        try:
            return cls(path, lock)
        except StoreError as error:
            if not lacks_room(error.__cause__):
                raise
        ReservedSpace(path, owns=lock is not None).release()
        return cls(path, lock)

    async def close(self) -> None:
        await self._reader.close()
        await self._writer.close()
        self._checkpoints.close()
        if self._lock and self._lock.is_locked:
            self._reserve.close()
            self._lock.release()

    async def upgrade_format(self) -> None:
        if await self._reader.query("PRAGMA user_version") != [(FORMAT,)]:
            await self._writer.query(f"PRAGMA user_version = {FORMAT}")

    async def ping(self) -> None:
        if self._failing or await asyncio.to_thread(self._reserve.free_bytes) < _LOW_BYTES:
            await self._writer.run(self._probe, transaction=False)
            self._failing = False
        await self.setting("probe")

    def _probe(self, db: sqlite3.Connection) -> None:
        """Try a write to both the write-ahead log and the file.

        A full disk can still be read, and either may lack room.
        """
        for value in secrets.token_hex(_PROBE_BYTES // 2), "":
            self._checkpoints.checkpoint(db)
            db.execute("INSERT OR REPLACE INTO settings VALUES ('probe', ?)", (value,))
        if self._reserve.free_bytes() > _LOW_BYTES:
            self._reserve.refill()

    async def setting(self, name: str) -> str | None:
        found = await self._reader.query("SELECT value FROM settings WHERE name = ?", name)
        return found[0][0] if found else None

    async def put_setting(self, name: str, value: str, *, replace: bool = True) -> bool:
        sql = f"INSERT OR {'REPLACE' if replace else 'IGNORE'} INTO settings VALUES (?, ?)"
        return await self._writer.run(lambda db: db.execute(sql, (name, value)).rowcount > 0)

    async def swap_setting(self, name: str, old: str | None, new: str | None) -> bool:
        if old is None:
            return await self.put_setting(name, new, replace=False) if new else await self.setting(name) is None
        change = "DELETE FROM settings" if new is None else "UPDATE settings SET value = :new"
        sql, values = f"{change} WHERE name = :name AND value = :old", {"name": name, "old": old, "new": new}
        return await self._writer.run(lambda db: db.execute(sql, values).rowcount > 0)

    def _head(self, db: sqlite3.Connection, table: str) -> tuple[int | None, TableHead | None]:
        found = db.execute("SELECT no, seq, hash, size, epoch FROM tables WHERE id = ?", (table,)).fetchone()
        if found is None:
            return None, None
        no, seq, hash_, size, epoch = found
        return no, TableHead(seq, hash_, size, epoch != self._epoch)

    @staticmethod
    def _fact(db: sqlite3.Connection, no: int | None, key: str) -> bytes | None:
        found = db.execute("SELECT value FROM facts WHERE no = ? AND key = ?", (no, key)).fetchone()
        return found[0] if found else None

    def _snapshot(self, db: sqlite3.Connection, table: str, keys: Sequence[str]) -> Snapshot:
        no, head = self._head(db, table)
        return Snapshot(head, {key: self._fact(db, no, key) for key in keys})

    async def read(self, table: str, keys: Sequence[str]) -> Snapshot:
        return await self._reader.run(lambda db: self._snapshot(db, table, keys))

    async def heads(self, tables: Sequence[str]) -> list[TableHead | None]:
        return await self._reader.run(lambda db: [self._head(db, table)[1] for table in tables])

    async def append_batch(self, appends: list[Append]) -> Sequence[AppendResult]:
        return await await_callback(partial(self._start_batch, appends))

    def _start_batch(self, appends: list[Append], done: BatchCallback) -> None:
        def on_committed(results: Sequence[AppendResult] | Exception) -> None:
            if isinstance(results, StoreUnavailable):
                self._failing = True
            elif not isinstance(results, Exception):
                self._checkpoints.count_commit(len(appends))
            done(results)

        self._writer.start(partial(self._commit_batch, appends), on_committed, transaction=False)

    def _commit_batch(self, appends: list[Append], db: sqlite3.Connection) -> list[Snapshot | None]:
        try:
            return _commit(db, partial(self._apply, appends))
        except sqlite3.OperationalError as error:
            if not lacks_room(error):
                raise
        self._checkpoints.checkpoint(db)  # The write-ahead log cannot grow, but after this it starts from its front.
        return _commit(db, partial(self._apply, appends))

    def _apply(self, appends: list[Append], db: sqlite3.Connection) -> list[Snapshot | None]:
        results = []
        for group in split_by_table(appends):
            conflicts = append_group(db, group, self._epoch)
            results += [self._snapshot(db, one.table, one.reads) if one.table in conflicts else None for one in group]
        return results

    async def rows(self, table: str, first: int, last: int) -> list[bytes]:
        sql = f"SELECT row FROM log WHERE no = {_NO} AND seq BETWEEN ? AND ? ORDER BY seq"
        return [row for (row,) in await self._reader.query(sql, table, first, last)]

    async def facts(self, table: str) -> AsyncIterator[dict[str, bytes]]:
        sql = f"SELECT key, value FROM facts WHERE no = {_NO} AND key > ? ORDER BY key LIMIT {_FACTS_PAGE}"
        after = ""
        while page := await self._reader.query(sql, table, after):
            yield dict(page)
            after = page[-1][0]

    async def tables(self, after: str, limit: int) -> list[str]:
        sql = "SELECT id FROM tables WHERE id > ? AND NOT instr(id, ?) ORDER BY id LIMIT ?"
        return [table for (table,) in await self._reader.query(sql, after, COPY, limit)]

    async def delete(self, table: str) -> bool:
        try:
            if deleted := await self._deletion_step(partial(hide, table=table)):
                await self._erase_hidden()
        finally:
            await self._writer.run(lambda _: self._reserve.refill(), transaction=False)
        return deleted

    async def was_deleted(self, table: str) -> bool:
        return await self.heads([table]) == [None]  # A file that is open cannot lose a table in any other way.

    async def _erase_hidden(self) -> None:
        while await self._deletion_step(lambda db: erase_some(db, self._reserve.free_bytes())):
            pass
        # The write-ahead log still holds copies of the table, which take up space.
        await self._writer.query(_EMPTY_LOG)

    async def _deletion_step(self, work: Work[bool]) -> bool:
        """Commit the work, and release the reserved space for it if the disk is full."""

        def step(db: sqlite3.Connection) -> bool:
            try:
                self._checkpoints.checkpoint(db)  # This step then overwrites the last one in the write-ahead log.
                return _commit(db, work)
            except sqlite3.OperationalError as error:
                if not lacks_room(error):
                    raise
            self._reserve.release()
            # This may succeed later, once some steps have shortened the file.
            with contextlib.suppress(sqlite3.OperationalError):
                db.execute(_EMPTY_LOG).fetchall()
            return _commit(db, work)

        return await self._writer.run(step, transaction=False)

    async def promote_copy(self, table: str, head: str, *, replace: bool) -> bool:
        def promote_copy(db: sqlite3.Connection) -> bool:
            no, copy = self._head(db, table + COPY)
            if not copy or copy.hash != head or (not replace and self._head(db, table)[1]):
                return False
            _delete(db, table)
            db.execute("UPDATE tables SET id = ?, epoch = '' WHERE no = ?", (table, no))
            return True

        return await self._writer.run(promote_copy)

    async def mark_stale(self, table: str) -> None:
        await self._writer.query("UPDATE tables SET epoch = '' WHERE id = ?", table)
