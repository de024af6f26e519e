"""A fast path that copies SQLite's write-ahead log into its file between commits.

SQLite's own checkpoints run inside a commit, so a roll waits for each. These run after the commit has returned. While
rolls come one or two at a time, a checkpoint follows every few commits, so that a roll that meets one hardly waits.
Under a heavier load they come less often, and many rolls share each.
"""

import contextlib
import sqlite3

from rollbridge.store.base import StoreUnavailable

from .thread import SqliteThread

_LIGHT_BATCH = 2
_LIGHT_COMMITS, _HEAVY_COMMITS = 8, 32


class Checkpoints:
    """Makes checkpoints on the writer's thread. `lock_db` is a spare connection, which only that thread will use."""

    def __init__(self, writer: SqliteThread, lock_db: sqlite3.Connection) -> None:
        self._writer = writer
        self._lock_db = lock_db
        self._commits = self._appends = 0

    def count_commit(self, appends: int) -> None:
        """Count a commit, and queue a checkpoint if one is due. If that fails, the next one copies its pages too."""
        self._commits += 1
        self._appends += appends
        is_light = self._appends <= _LIGHT_BATCH * self._commits
        if self._commits >= (_LIGHT_COMMITS if is_light else _HEAVY_COMMITS):
            self._commits = self._appends = 0
            with contextlib.suppress(StoreUnavailable):  # The store has closed, which makes a checkpoint too.
                self._writer.start(self.checkpoint, lambda _: None, transaction=False)

    def close(self) -> None:
        """Close the spare connection. The writer must be closed first."""
        self._lock_db.close()

    def checkpoint(self, db: sqlite3.Connection) -> None:
        """Make a checkpoint at once. Call this on the writer's thread, outside any transaction."""
        # Before SQLite 3.51.3, a checkpoint that races a commit, as by "rollbridge restore", can damage the file.
        # The modes that keep writers out also wait for readers, so the spare connection takes the write lock instead.
        self._lock_db.execute("BEGIN IMMEDIATE")
        try:
            db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        finally:
            self._lock_db.rollback()
