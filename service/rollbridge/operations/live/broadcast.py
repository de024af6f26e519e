"""Sends a table's records, in order, to this process's subscriptions.

Rows come from this process's appends and from pub/sub, which may lose or repeat any of them. So a broadcast resyncs,
reading what it lacks from the store: on a gap, whenever pub/sub subscribes, and when the periodic head check disagrees.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Protocol

from rollbridge.operations.log_scan import TableDeleted, scan
from rollbridge.protocol.frames import Leaving
from rollbridge.protocol.replies import Head
from rollbridge.store import Store, StoreUnavailable
from rollbridge.tables.rows import Row, Viewer

REVOKING: dict[str, Leaving] = {"relink": "relinked", "unseat": "removed"}

_HEADS_AT_ONCE = 200


class Sink(Protocol):
    """The place to which a listener's frames are written."""

    def send(self, frames: bytes) -> None:
        """Send without waiting."""


class Listener(Protocol):
    """A subscription, as its broadcast sees it. None of these methods may block or raise."""

    viewer: Viewer

    def encode(self, rows: Sequence[Row]) -> bytes:
        """Encode these rows as frames, with only what the listener's seat may see."""

    def offer(self, rows: Sequence[Row]) -> None:
        """Receive the broadcast's next rows, which the listener must send itself."""

    def drop(self, reason: Leaving) -> None:
        """Detach from the broadcast, because it has ended."""


class Broadcast:
    """One table's listeners in this process, and the last record that was passed on to them.

    The listeners in `up_to_date` were last sent exactly that record. They share one encoding of what comes next, and
    need no position of their own. Those in `out_of_sync` are catching up, or are ahead of the broadcast.
    """

    __slots__ = ("checked_seq", "hash", "out_of_sync", "resync_task", "resync_wanted", "seq", "table", "up_to_date")

    def __init__(self, table: str, head: Head) -> None:
        self.table = table
        self.seq, self.hash = head.seq, head.hash
        self.up_to_date: dict[Listener, Sink] = {}
        self.out_of_sync: set[Listener] = set()
        self.resync_task: asyncio.Task[None] | None = None
        self.resync_wanted = False
        self.checked_seq = head.seq  # This is its seq at the last head check.

    @property
    def has_subscribers(self) -> bool:
        """Whether any listener is attached."""
        return bool(self.up_to_date or self.out_of_sync)

    def accept(self, rows: Sequence[Row]) -> bool:
        """Send whichever of these consecutive rows are new. Return False if they do not follow the last record."""
        if not rows or (last := rows[-1]).seq < self.seq:
            return True
        if last.seq == self.seq:
            return last.hash == self.hash
        if rows[0].seq <= self.seq:
            rows = rows[self.seq + 1 - rows[0].seq :]
        if rows[0].prev != self.hash:
            return False
        self.seq, self.hash = last.seq, last.hash
        out_of_sync = tuple(self.out_of_sync) if self.out_of_sync else ()
        named: set[str | None] = set()
        for row in rows:
            if row.hidden or row.contents or row.kind in REVOKING:
                named.add(row.contents.reader if row.contents else row.seat)
        if named:
            self._send_by_role(rows, named)
        elif self.up_to_date:
            frames = next(iter(self.up_to_date)).encode(rows)
            for sink in self.up_to_date.values():
                sink.send(frames)
        for listener in out_of_sync:
            listener.offer(rows)
        return True

    def _send_by_role(self, rows: Sequence[Row], named: set[str | None]) -> None:
        """Send rows that differ by role, encoding them once for each role.

        The `named` seats send the rows themselves, as they may see more than their role does, or lose their token.
        """
        frames: dict[str, bytes] = {}
        for listener, sink in tuple(self.up_to_date.items()):
            if listener.viewer.seat in named:
                listener.offer(rows)
                continue
            if (role := listener.viewer.role) not in frames:
                frames[role] = listener.encode(rows)
            sink.send(frames[role])

    def end(self, reason: Leaving) -> None:
        """Drop every listener."""
        for listener in (*self.up_to_date, *self.out_of_sync):
            listener.drop(reason)


class Broadcasts:
    """The broadcasts of the tables that have a subscriber.

    `head` reads a table's head, after any reseed. `caught_up` is called for each read of missed records, and
    `on_foreign_rows` gets the rows that came by pub/sub or by such a read.
    """

    def __init__(
        self,
        store: Store,
        head: Callable[[str], Awaitable[Head | None]],
        caught_up: Callable[[], None],
        on_foreign_rows: Callable[[str, Sequence[Row]], None],
    ) -> None:
        self._on_foreign_rows = on_foreign_rows
        self._store = store
        self._head = head
        self._caught_up = caught_up
        self._broadcasts: dict[str, Broadcast] = {}
        self._deleting: list[str] = []

    async def attach(self, table: str, head: Head, listener: Listener) -> Broadcast:
        """Add a listener to a table whose head was just read.

        Return the broadcast, which is at that head or past it.
        """
        broadcast = self._broadcasts.get(table)
        if broadcast and broadcast.hash != head.hash:
            await self._resync(broadcast)  # It is behind, or ahead, or on a history that the store has lost.
            broadcast = self._broadcasts.get(table)
        if broadcast is None:
            broadcast = self._broadcasts[table] = Broadcast(table, head)
            self._store.listen(table, self)
            self.schedule_resync(table)  # Rows that were appended since the head was read had no broadcast to go to.
        broadcast.out_of_sync.add(listener)
        return broadcast

    def detach(self, broadcast: Broadcast, listener: Listener) -> None:
        """Remove a listener, and the broadcast too if that was its last one."""
        broadcast.up_to_date.pop(listener, None)
        broadcast.out_of_sync.discard(listener)
        if not broadcast.has_subscribers:
            del self._broadcasts[broadcast.table]
            self._store.unlisten(broadcast.table)

    def deliver(self, table: str, rows: Sequence[Row]) -> None:
        """Send committed rows to the table's subscribers."""
        if (broadcast := self._broadcasts.get(table)) and not broadcast.accept(rows):
            self.schedule_resync(table)

    def appended(self, table: str, rows: list[bytes]) -> None:
        """Deliver rows that another process has appended."""
        decoded = [Row.decode(row) for row in rows]
        self.deliver(table, decoded)
        self._on_foreign_rows(table, decoded)

    def deleted(self, table: str) -> None:
        """Tell the table's subscribers that it was deleted."""
        if broadcast := self._broadcasts.get(table):
            broadcast.end("deleted")

    @contextlib.contextmanager
    def deleting(self, table: str) -> Iterator[None]:
        """While the table is being deleted, do not report it to subscribers as lost."""
        self._deleting.append(table)
        try:
            yield
        finally:
            self._deleting.remove(table)

    def on_possible_gap(self, table: str) -> None:
        """Recover any messages of this table that pub/sub may have lost."""
        self.schedule_resync(table)

    def schedule_resync(self, table: str) -> None:
        """Start a check of this table's head in the store, which delivers any records that pub/sub missed."""
        if broadcast := self._broadcasts.get(table):
            broadcast.resync_wanted = True
            if not broadcast.resync_task:
                broadcast.resync_task = asyncio.create_task(self._resync_until_current(broadcast))

    async def check_heads(self) -> None:
        """Resync each broadcast that has not moved since the last check, and is not at its table's head.

        This finds a lost message that no later message exposed as a gap.
        """
        broadcasts = [broadcast for broadcast in self._broadcasts.values() if broadcast.seq == broadcast.checked_seq]
        for broadcast in self._broadcasts.values():
            broadcast.checked_seq = broadcast.seq
        for start in range(0, len(broadcasts), _HEADS_AT_ONCE):
            some = broadcasts[start : start + _HEADS_AT_ONCE]
            for broadcast, head in zip(
                some, await self._store.heads([broadcast.table for broadcast in some]), strict=True
            ):
                if head is None or head.stale or head.hash != broadcast.hash:
                    self.schedule_resync(broadcast.table)

    async def _resync_until_current(self, broadcast: Broadcast) -> None:
        try:
            with contextlib.suppress(StoreUnavailable):  # The next head check tries again.
                while broadcast.resync_wanted and broadcast.has_subscribers:
                    broadcast.resync_wanted = False
                    await self._resync(broadcast)
        except TableDeleted:
            broadcast.end("deleted")
        finally:
            broadcast.resync_task = None

    async def _resync(self, broadcast: Broadcast) -> None:
        # These are taken before the read, so a head that is behind them means that the store went back in time.
        seq, hash_ = broadcast.seq, broadcast.hash
        head = await self._head(broadcast.table)
        if head is None:
            deleted = broadcast.table in self._deleting or await self._store.was_deleted(broadcast.table)
            broadcast.end("deleted" if deleted else "diverged")
        elif head.seq < seq or (head.seq == seq and head.hash != hash_):
            broadcast.end("diverged")
        elif broadcast.seq < head.seq:
            self._caught_up()
            async for rows in scan(self._store, broadcast.table, broadcast.seq + 1, head.seq):
                if not broadcast.accept(rows):
                    broadcast.end("diverged")
                self._on_foreign_rows(broadcast.table, rows)
                if not broadcast.has_subscribers:
                    return
