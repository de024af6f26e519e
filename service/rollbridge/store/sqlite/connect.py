"""Opens the embedded store's file, and sets up its folder, permissions, lock, settings and schema."""

import os
import sqlite3
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from rollbridge.store.base import FORMAT, StoreError, check_format

from .append import STATEMENTS

APPLICATION = int.from_bytes(b"Roll")

_KEPT_LOG_BYTES = 64 * 2**20  # A saturated store fills much of this between checkpoints, and growing it again is slow.

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS tables (
    no INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
    seq INTEGER NOT NULL, hash TEXT NOT NULL, size INTEGER NOT NULL, epoch TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS log (no INTEGER NOT NULL, seq INTEGER NOT NULL, row BLOB NOT NULL, PRIMARY KEY (no, seq));
CREATE TABLE IF NOT EXISTS facts (
    no INTEGER NOT NULL, key TEXT NOT NULL, value BLOB NOT NULL, PRIMARY KEY (no, key)
) WITHOUT ROWID;
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


def create_and_lock(path: Path, *, exclusive: bool) -> BaseFileLock | None:
    """Create the file if it is missing, readable only by its owner.

    With `exclusive`, also take and return a lock, which the OS frees if the process dies.
    """
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            # SQLite gives its side files the same mode. Closing any handle drops this process's locks on the file.
            os.close(os.open(path, os.O_RDWR | os.O_CREAT, 0o600))
        if not exclusive:
            return None
        lock = FileLock(path.with_suffix(".lock"), mode=0o600, thread_local=False)
        lock.acquire(blocking=False)
    except Timeout:
        raise StoreError(
            f"Another Rollbridge is using {path.parent}. Stop it, or pick another folder with --data-dir."
        ) from None
    except OSError as error:
        raise StoreError(
            f"Cannot write to {path.parent}: {error.strerror}. Pick a folder of yours with --data-dir."
        ) from None
    return lock


def connect(path: Path) -> sqlite3.Connection:
    """Open a connection whose commits are on the disk when they return."""
    db = None
    try:
        db = sqlite3.connect(
            path, timeout=3, isolation_level=None, check_same_thread=False, cached_statements=STATEMENTS
        )
        (application,), (found,) = (
            db.execute(f"PRAGMA {name}").fetchone() for name in ("application_id", "user_version")
        )
        if application != APPLICATION and db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise StoreError(f"{path} is another program's database. Pick another folder with --data-dir.")
        check_format(found, str(path))
        if not found:
            # This lets a deletion shorten the file. It can be set only on a new file.
            db.execute("PRAGMA auto_vacuum = INCREMENTAL")
        # fullfsync is for macOS, whose plain fsync stops at the drive's cache.
        for pragma in (
            "journal_mode = WAL",
            "synchronous = FULL",
            "fullfsync = ON",
            "secure_delete = ON",
            # Otherwise a large statement's undo pages, with their seeds, would go to a temporary file.
            "temp_store = MEMORY",
            "wal_autocheckpoint = 0",  # SQLite's own checkpoints hold no write lock, so checkpoints.py makes them.
            f"journal_size_limit = {_KEPT_LOG_BYTES}",  # Otherwise the write-ahead log never shrinks.
        ):
            db.execute(f"PRAGMA {pragma}")
        if not found:
            db.executescript(_SCHEMA)
    except (sqlite3.Error, StoreError) as error:
        if db:
            db.close()
        if isinstance(error, StoreError):
            raise
        raise StoreError(
            f"Cannot open {path}: {error}. Check its permissions and the free space, or restore a backup."
        ) from error
    return db
