"""Reads and writes backups. A backup is one self-contained file in the embedded store's format.

It is written in a temporary folder beside its destination, and moved there once it is whole. Reading it changes nothing
and takes no lock.
"""

import asyncio
import os
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from rollbridge.store.base import COPY, Store, StoreError, check_format

from .backup_checksums import WHOLE, has_checksums, matches_checksum, write_checksums
from .connect import APPLICATION, connect, create_and_lock
from .store import SqliteStore

_MAGIC = b"SQLite format 3\0"
_WAL_MODE = 2  # This is the value of byte 18 of the header of a file in WAL mode.

_IS_ID = "(typeof(id) = 'text' AND length(CAST(id AS BLOB)) = 32 AND length(id) = 32 AND id NOT GLOB '*[^0-9a-f]*')"
_EVERY_COLUMN = """SELECT name, settings.value, id, tables.no, tables.seq, hash, size, epoch, log.no, log.seq, row,
    facts.no, key, facts.value FROM settings, tables, log, facts LIMIT 0"""
# Each query finds a kind of damage that belongs to no single table.
_LOOSE_DAMAGE = {
    "a table's id cannot be read": f"SELECT 1 FROM tables WHERE NOT {_IS_ID} AND NOT instr(id, '{COPY}')",
    "it has records or facts of a table that it does not list": """
        SELECT 1 FROM log WHERE no NOT IN (SELECT no FROM tables)
        UNION ALL SELECT 1 FROM facts WHERE no NOT IN (SELECT no FROM tables)""",
}


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def _connect_read_only(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(
        f"{path.absolute().as_uri()}?mode=ro&immutable=1", uri=True, isolation_level=None, check_same_thread=False
    )
    # Bad text then reaches the checks, which name what is damaged.
    db.text_factory = partial(str, encoding="utf-8", errors="replace")
    return db


class Backup(SqliteStore):
    """A backup's file as a store that can only be read."""

    def __init__(self, path: Path, *, checksummed: bool) -> None:
        super().__init__(path, None, _connect_read_only)
        self._checksummed = checksummed

    async def tables(self, after: str, limit: int) -> list[str]:
        sql = f"SELECT id FROM tables WHERE id > ? AND {_IS_ID} ORDER BY id LIMIT ?"
        return [table for (table,) in await self._reader.query(sql, after, limit)]

    async def damage(self, table: str) -> str | None:
        if await self._fails_checksum(table):
            return "a token's hash, a line of text or another unsigned part of it does not match its checksum"
        return None

    async def loose_damage(self) -> str | None:
        """Return a clause that says what is wrong with the settings or the list of tables, if anything is."""
        for clause, sql in _LOOSE_DAMAGE.items():
            if await self._reader.query(f"{sql} LIMIT 1"):
                return clause
        if await self._fails_checksum(WHOLE):
            return "the host key's hash, an organiser or the list of tables does not match its checksum"
        return None

    async def _fails_checksum(self, name: str) -> bool:
        return self._checksummed and not await self._reader.run(partial(matches_checksum, name=name))


def _in_use(path: Path) -> bool:
    """Whether it is a database whose latest changes may be in another file."""
    return _beside(path.resolve(), "-wal").exists()


def _check(path: Path) -> bool:
    """Refuse a file that SQLite cannot read as a backup, and say whether its checksums apply."""
    if not path.is_file():
        raise StoreError(f"{path} is not a file. Save the backup as one, and give its name.")
    with path.open("rb") as file:
        header = file.read(100)
    if not header.startswith(_MAGIC) or int.from_bytes(header[68:72]) != APPLICATION:
        raise StoreError(
            f"{path} is {'not a Rollbridge backup' if header else 'empty'}. "
            'Give a file that "rollbridge backup" made; if it was compressed, unpack it first.'
        )
    check_format(int.from_bytes(header[60:64]), str(path))
    if _in_use(path):
        raise StoreError(
            f"{path} is a service's own database, and part of it is in another file. "
            'Run "rollbridge backup" with its folder as --data-dir, and restore that.'
        )
    try:
        with closing(_connect_read_only(path)) as db:
            sound = db.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
            db.execute(_EVERY_COLUMN)
            # A file in WAL mode has since been used as a service's database, so its checksums are out of date.
            if checksummed := header[18] != _WAL_MODE and has_checksums(db):
                db.execute("SELECT name, sha256 FROM checksums LIMIT 0")
    except (sqlite3.Error, UnicodeError, MemoryError):  # SQLite reports some impossible sizes as a lack of memory.
        sound = False
    if not sound:
        raise StoreError(f"{path} is damaged or cut short. Copy it again, or use an earlier backup.")
    return checksummed


@asynccontextmanager
async def read_backup(path: Path) -> AsyncIterator[Backup]:
    """Open a backup as a store that can only be read. Raises `StoreError` or `OSError`."""
    store = Backup(path, checksummed=await asyncio.to_thread(_check, path))
    try:
        yield store
    finally:
        await store.close()


def _connect_unsynced(path: Path) -> sqlite3.Connection:
    db = connect(path)
    db.execute("PRAGMA synchronous = OFF")  # `_move_into_place` syncs the file once, at the end.
    return db


def _check_destination(path: Path, *, replace: bool) -> None:
    if not path.parent.is_dir():
        raise StoreError(f"There is no folder {path.parent}. Make it, or name a file in another.")
    if not path.exists():
        return
    if not path.is_file() or _in_use(path) or (path.suffix == ".db" and path.with_suffix(".lock").exists()):
        what = "a service's own database" if path.is_file() else "not a plain file"
        raise StoreError(f"{path} is {what}. Give the backup another name.")
    if not replace:
        raise StoreError(f"{path} exists. Give the backup another name, or add --replace.")


def _sync(path: Path, flags: int) -> None:
    handle = os.open(path, flags)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def _move_into_place(unfinished: Path, path: Path, *, replace: bool) -> None:
    try:
        with closing(sqlite3.connect(unfinished)) as db:
            db.execute("PRAGMA journal_mode = DELETE")
            write_checksums(db)
    except sqlite3.Error as error:
        raise StoreError(f"Cannot finish {path}: {error}. Check the free space.") from None
    _sync(unfinished, os.O_RDWR)
    _check_destination(path, replace=replace)
    unfinished.replace(path)
    with suppress(OSError):  # Windows and some network drives cannot sync a folder.
        _sync(path.parent, os.O_RDONLY)


def _clear(unfinished: Path) -> None:
    for suffix in "", "-wal", "-shm", "-journal":
        _beside(unfinished, suffix).unlink(missing_ok=True)


@asynccontextmanager
async def write_backup(path: Path, *, replace: bool) -> AsyncIterator[Store]:
    """Yield an empty store, which becomes the file unless the block raises. Raises `StoreError` or `OSError`."""
    _check_destination(path, replace=replace)
    folder = _beside(path, ".partial")
    unfinished, lock_file = folder / "unfinished", folder / "lock"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        lock = FileLock(lock_file, mode=0o600).acquire(blocking=False)
    except Timeout:
        raise StoreError(f"Another backup is writing {path}. Wait for it, or give this one another name.") from None
    except OSError as error:
        raise StoreError(f"Cannot make {folder}: {error.strerror}. Name a file in a folder of yours.") from None
    try:
        with lock:
            try:
                _clear(unfinished)  # A run that was killed may have left files here.
                create_and_lock(unfinished, exclusive=False)
                store = SqliteStore(unfinished, None, _connect_unsynced)
                store.where = str(path)
                try:
                    yield store
                finally:
                    await store.close()
                _move_into_place(unfinished, path, replace=replace)
            finally:
                _clear(unfinished)
    finally:
        with suppress(OSError):
            lock_file.unlink(missing_ok=True)
            folder.rmdir()
