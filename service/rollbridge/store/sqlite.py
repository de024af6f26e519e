"""The embedded store. One thread writes and another reads, so neither the loop nor a roll waits for an export."""

import asyncio
import secrets
import sqlite3
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path

from filelock import BaseFileLock

from .base import COPY, Change, Snapshot, Store, StoreUnavailable, Tip, Verdict
from .batching import Batcher, Written
from .sqlite_appends import append_wave, waves
from .sqlite_checkpoints import Checkpoints
from .sqlite_file import claim, connect
from .sqlite_lane import Lane

_NO = "(SELECT no FROM tables WHERE id = ?)"
_FACTS_PAGE = 1_000


def _delete(db: sqlite3.Connection, table: str) -> bool:
    db.execute(f"DELETE FROM log WHERE no = {_NO}", (table,))
    db.execute(f"DELETE FROM facts WHERE no = {_NO}", (table,))
    return db.execute("DELETE FROM tables WHERE id = ?", (table,)).rowcount > 0


class SqliteStore(Store):
    """Tables in one SQLite file. Each opening is a new epoch, since the file may be an older copy."""

    def __init__(
        self, path: Path, lock: BaseFileLock | None, connect: Callable[[Path], sqlite3.Connection] = connect
    ) -> None:
        self.where = str(path)
        self._lock = lock
        self._epoch = secrets.token_hex(16)
        self._writer = Lane(connect(path), "BEGIN IMMEDIATE")
        self._reader = Lane(connect(path), "BEGIN")
        self._batcher = Batcher(self._write)
        self._checkpoints = Checkpoints(self._writer, connect(path))
        self._failing = False

    @classmethod
    async def open(cls, path: Path, *, exclusive: bool = True) -> "SqliteStore":
        """Open the file, or make it. Raises `StoreError`."""
        lock = claim(path, exclusive=exclusive)
        try:
            return await asyncio.to_thread(cls, path, lock)
        except BaseException:
            if lock:
                lock.release()
            raise

    async def close(self) -> None:
        await self._reader.close()
        await self._writer.close()
        self._checkpoints.close()
        if self._lock:
            self._lock.release()

    async def ping(self) -> None:
        if self._failing:  # a full disk still reads, so only a write can show that it has room again
            await self.put_setting("probe", secrets.token_hex(32_768))
            await self.put_setting("probe", "")
            self._failing = False
        await self.setting("probe")

    async def setting(self, name: str) -> str | None:
        found = await self._reader.query("SELECT value FROM settings WHERE name = ?", name)
        return found[0][0] if found else None

    async def put_setting(self, name: str, value: str, *, replace: bool = True) -> bool:
        sql = f"INSERT OR {'REPLACE' if replace else 'IGNORE'} INTO settings VALUES (?, ?)"
        return await self._writer.run(lambda db: db.execute(sql, (name, value)).rowcount > 0)

    def _tip(self, db: sqlite3.Connection, table: str) -> tuple[int | None, Tip | None]:
        found = db.execute("SELECT no, seq, hash, size, epoch FROM tables WHERE id = ?", (table,)).fetchone()
        if found is None:
            return None, None
        no, seq, hash_, size, epoch = found
        return no, Tip(seq, hash_, size, epoch != self._epoch)

    @staticmethod
    def _fact(db: sqlite3.Connection, no: int | None, key: str) -> bytes | None:
        found = db.execute("SELECT value FROM facts WHERE no = ? AND key = ?", (no, key)).fetchone()
        return found[0] if found else None

    def _snapshot(self, db: sqlite3.Connection, table: str, keys: Sequence[str]) -> Snapshot:
        no, tip = self._tip(db, table)
        return Snapshot(tip, {key: self._fact(db, no, key) for key in keys})

    async def read(self, table: str, keys: Sequence[str]) -> Snapshot:
        return await self._reader.run(lambda db: self._snapshot(db, table, keys))

    async def tips(self, tables: Sequence[str]) -> list[Tip | None]:
        return await self._reader.run(lambda db: [self._tip(db, table)[1] for table in tables])

    def submit(self, change: Change, done: Callable[[Verdict], None]) -> None:
        self._batcher.submit(change, done)

    def flush(self) -> None:
        self._batcher.flush()

    def _write(self, changes: list[Change], written: Written) -> None:
        def done(verdicts: list[Snapshot | None] | Exception) -> None:
            self._failing = isinstance(verdicts, StoreUnavailable)
            written(verdicts)

        self._writer.start(lambda db: self._apply(db, changes), done)
        self._checkpoints.count_commit()

    def _apply(self, db: sqlite3.Connection, changes: list[Change]) -> list[Snapshot | None]:
        verdicts = []
        for wave in waves(changes):
            lost = append_wave(db, wave, self._epoch)
            verdicts += [self._snapshot(db, one.table, one.reads) if one.table in lost else None for one in wave]
        return verdicts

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
        deleted = await self._writer.run(lambda db: _delete(db, table) | _delete(db, table + COPY))
        await self._writer.query("PRAGMA wal_checkpoint(TRUNCATE)")  # the write-ahead log holds copies too
        return deleted

    async def adopt(self, table: str, head: str, *, replace: bool) -> bool:
        def adopt(db: sqlite3.Connection) -> bool:
            no, copy = self._tip(db, table + COPY)
            if not copy or copy.hash != head or (not replace and self._tip(db, table)[1]):
                return False
            _delete(db, table)
            db.execute("UPDATE tables SET id = ?, epoch = '' WHERE no = ?", (table, no))
            return True

        return await self._writer.run(adopt)

    async def retire_seeds(self, table: str) -> None:
        await self._writer.query("UPDATE tables SET epoch = '' WHERE id = ?", table)
