"""A fast path that copies SQLite's write-ahead log into its file while rolls go on.

SQLite's own checkpoints run inside a commit, so every roll that comes meanwhile waits. Here another thread copies
nearly all of the log, and the writer only finishes the job. A checkpoint costs about as much after many rolls as after
few, since they change the same pages, so a busy store makes them seldom.

Before SQLite 3.51.3, a checkpoint can damage the file if a commit starts the log again from its front at that moment.
So every checkpoint here holds either the write lock, which keeps commits out, or a read, which keeps the log in place.
"""

import contextlib
import sqlite3
import threading
import time
from collections.abc import Callable, Sequence

from rollbridge.store.base import Append, StoreUnavailable

from .thread import SqliteThread

# A checkpoint is due after this many appends, or this many bytes of rows, which the reserved space has room for.
_APPENDS, _ROW_BYTES = 2_048, 2 * 2**20
# It is also due after this many commits, once this much time has passed. It does not wait for that if the disk has less
# room than this, or if a reader kept the last checkpoint from finishing.
_COMMITS, _SECONDS = 32, 5.0
_ROOMY_BYTES = 256 * 2**20
# SQLite flushes the file only if no commit came while it copied. Later passes are short, so one nearly always does.
_PASSES = 4
# Beside batches as large as this, each pass would copy most pages again, so the writer makes the whole checkpoint.
_LARGE_BATCH = 16
_COPY = "PRAGMA wal_checkpoint(PASSIVE)"


class Checkpoints:
    """Makes the checkpoints of the file that `writer` writes. `connect` opens another connection to that file."""

    def __init__(
        self, writer: SqliteThread, connect: Callable[[], sqlite3.Connection], free_bytes: Callable[[], int]
    ) -> None:
        self._writer, self._free_bytes = writer, free_bytes
        self._copier = SqliteThread(connect(), "BEGIN")
        self._lock_db = connect()
        self._turn = threading.Lock()  # Whichever thread holds this may make a checkpoint, and use `_lock_db`.
        self._log_may_grow = self._copying = False
        self._start_counting()

    def count_commit(self, appends: Sequence[Append]) -> None:
        """Count a commit, and start a checkpoint if one is due. If that fails, the next one copies its pages too."""
        self._commits += 1
        self._appends += len(appends)
        self._row_bytes += sum([len(row) for append in appends for row in append.rows])
        if self._copying or not self._is_due():
            return
        is_saturated = self._appends > _LARGE_BATCH * self._commits
        self._start_counting()
        if is_saturated or not self._log_may_grow:
            self._finish()
            return
        self._copying = True
        with contextlib.suppress(StoreUnavailable):  # The store has closed, which makes a checkpoint too.
            self._copier.start(self._copy_beside_commits, self._finish, transaction=False)

    def checkpoint(self, db: sqlite3.Connection) -> None:
        """Make a checkpoint at once. Call this on the writer's thread, outside any transaction."""
        # The modes that keep other writers out also wait for readers, so a spare connection takes the write lock.
        with self._turn, self._lock_db:
            self._log_may_grow = False
            self._lock_db.execute("BEGIN IMMEDIATE")
            ((busy, pages, copied),) = db.execute(_COPY).fetchall()
            self._log_may_grow = not busy and copied == pages and self._free_bytes() > _ROOMY_BYTES

    def empty_log(self, db: sqlite3.Connection) -> None:
        """Make a checkpoint, and cut the log to nothing. Call this as `checkpoint` is called."""
        with self._turn:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    async def close(self) -> None:
        """Close the connections. The writer must be closed first."""
        await self._copier.close()
        self._lock_db.close()

    def _start_counting(self) -> None:
        self._commits = self._appends = self._row_bytes = 0
        self._counted_since = time.monotonic()

    def _is_due(self) -> bool:
        if self._appends >= _APPENDS or self._row_bytes >= _ROW_BYTES:
            return True
        if self._commits < _COMMITS:
            return False
        return not self._log_may_grow or time.monotonic() - self._counted_since >= _SECONDS

    def _copy_beside_commits(self, db: sqlite3.Connection) -> None:
        for _ in range(_PASSES):
            with self._turn, self._lock_db:
                self._lock_db.execute("BEGIN")
                self._lock_db.execute("PRAGMA user_version").fetchall()  # This read lasts until the block ends.
                db.execute(_COPY).fetchall()

    def _finish(self, _: object = None) -> None:
        """Copy the last few commits on the writer's thread, so that the next one starts the log from its front."""
        self._copying = False
        with contextlib.suppress(StoreUnavailable):
            self._writer.start(self.checkpoint, lambda _: None, transaction=False)
