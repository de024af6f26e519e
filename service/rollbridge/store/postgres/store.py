"""The `Store` that keeps tables in PostgreSQL. With a Redis to carry new rows, any number of processes may share it."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING

from rollbridge.store.base import (
    COPY,
    Append,
    AppendResult,
    BatchCallback,
    Snapshot,
    Store,
    StoreError,
    StoreListener,
    StoreUnavailable,
    TableHead,
    split_by_table,
)
from rollbridge.store.callbacks import run_with_callback
from rollbridge.store.group_commit import GroupCommit

from .batches import APPEND, SNAPSHOTS, Columns, Read, append_arrays, read_arrays, snapshot_of
from .connect import TIMEOUT, DriverConnection, PostgresConnector
from .connections import ConnectionPool
from .durability import durability_warnings
from .schema import check_rights, prepare_schema
from .service_lock import retake_service_lock, take_service_lock

if TYPE_CHECKING:
    from rollbridge.store.redis.delivery import RedisDelivery

_NO = "(SELECT no FROM rollbridge.tables WHERE id = $1)"
_WAITING_FOR_STANDBY = "SELECT 1 FROM pg_stat_activity WHERE application_name = $1 AND wait_event = 'SyncRep'"
_READERS = 4
_FACTS_PAGE = 1_000
_BATCHED_KEYS = 16
_OPEN_SECONDS = 30
_by_table = attrgetter("table")


class PostgresStore(Store):
    """A store in PostgreSQL. Each write is one statement, and so one round trip and one transaction."""

    def __init__(self, connector: PostgresConnector, delivery: "RedisDelivery | None", *, exclusive: bool) -> None:
        super().__init__(connector.where)
        self.shared = delivery is not None
        self._connector, self._delivery, self._exclusive = connector, delivery, exclusive
        self._readers = ConnectionPool(connector, _READERS, connector.connect)
        self._writer = ConnectionPool(connector, 1, self._connect_writer)
        # After a restart thousands of sockets join at once, and a few connections could not make their reads singly.
        self._reads = GroupCommit[Read, Columns](lambda reads, done: run_with_callback(self._read_batch(reads), done))
        self._is_prepared = False
        self._erasing: asyncio.Task[None] | None = None

    @classmethod
    async def open(cls, location: str, *, exclusive: bool = True, redis_url: str | None = None) -> "PostgresStore":
        """Open the store. With `redis_url`, new rows go to the other processes through that Redis."""
        connector, delivery = PostgresConnector(location), None
        if redis_url:
            from rollbridge.store.redis.delivery import RedisDelivery

            delivery = RedisDelivery(redis_url)
        store = cls(connector, delivery, exclusive=exclusive)
        try:
            ((database,),) = await store._writer.fetch("SELECT current_database()")
            if delivery:
                await delivery.start(database, store.heads)
        except BaseException as error:
            await store.close()
            if isinstance(error, StoreUnavailable):
                raise connector.cannot_open(error) from None
            raise
        if exclusive:
            store._erasing = asyncio.create_task(store._erase_leftovers())
        return store

    async def _connect_writer(self) -> DriverConnection:
        # While a standby is away every commit waits, so each new attempt would hold one more session.
        if self._writer.failed and await self._readers.fetch(_WAITING_FOR_STANDBY, self._connector.name):
            raise StoreUnavailable(
                f"PostgreSQL at {self.where} is waiting for a synchronous standby. Start one, or change "
                "synchronous_standby_names"
            )
        db = await self._connector.connect()
        self._readers.disconnect_idle()  # They may still lead to the primary that this one has replaced.
        try:
            async with asyncio.timeout(TIMEOUT if self._is_prepared else _OPEN_SECONDS):
                await self._prepare(db)
        except BaseException:
            db.terminate()
            raise
        return db

    async def _prepare(self, db: DriverConnection) -> None:
        where, locks = f"PostgreSQL at {self.where}", self._exclusive and not self._connector.pooled
        if not self._is_prepared:
            await prepare_schema(db, where)
            if self._exclusive:
                await check_rights(db, where)
            if locks:
                await take_service_lock(db, where, shared=self.shared)
            self._is_prepared = True
        elif locks:
            await retake_service_lock(db, shared=self.shared)

    @staticmethod
    def describe(location: str) -> str:
        return PostgresConnector(location).where

    async def close(self) -> None:
        if self._erasing:
            self._erasing.cancel()
            await asyncio.wait([self._erasing])
        if self._delivery:
            await self._delivery.close()
        self._writer.close()
        self._readers.close()

    async def ping(self) -> None:
        ((read_only,),) = await self._readers.fetch("SELECT current_setting('transaction_read_only')::boolean")
        if read_only or self._writer.failed:  # Only a write can show that the cause has passed.
            await self.put_setting("probe", "")

    async def warnings(self) -> list[str]:
        warnings = await durability_warnings(self._readers)
        if self._delivery:
            warnings += await self._delivery.warnings(is_empty=not await self.tables("", 1))
        return warnings

    async def setting(self, name: str) -> str | None:
        found = await self._readers.fetch("SELECT value FROM rollbridge.settings WHERE name = $1", name.encode())
        return str(found[0][0], "utf-8") if found else None

    async def put_setting(self, name: str, value: str, *, replace: bool = True) -> bool:
        otherwise = "UPDATE SET value = $2" if replace else "NOTHING"
        sql = f"INSERT INTO rollbridge.settings VALUES ($1, $2) ON CONFLICT (name) DO {otherwise} RETURNING 1"
        return bool(await self._writer.fetch(sql, name.encode(), value.encode()))

    async def swap_setting(self, name: str, old: str | None, new: str | None) -> bool:
        if old is None:
            return await self.put_setting(name, new, replace=False) if new else await self.setting(name) is None
        change = "DELETE FROM rollbridge.settings" if new is None else "UPDATE rollbridge.settings SET value = $3"
        values = [text.encode() for text in (name, old, new) if text is not None]
        return bool(await self._writer.fetch(f"{change} WHERE name = $1 AND value = $2 RETURNING 1", *values))

    async def read(self, table: str, keys: Sequence[str]) -> Snapshot:
        read = table, [*map(str.encode, keys)]
        if len(keys) > _BATCHED_KEYS:  # This may be a page of large sheets, for which no roll should wait.
            return snapshot_of((await self._read_batch([read]))[0], keys)
        return snapshot_of(await self._reads.run(read), keys)

    async def _read_batch(self, reads: list[Read]) -> list[Columns]:
        found = {record[0]: record[1:] for record in await self._readers.fetch(SNAPSHOTS, *read_arrays(reads))}
        return [found.get(place, ()) for place in range(1, len(reads) + 1)]

    async def heads(self, tables: Sequence[str]) -> list[TableHead | None]:
        sql = "SELECT id, seq, hash, size, stale FROM rollbridge.heads WHERE id = ANY ($1)"
        found = {record[0]: TableHead(*record[1:]) for record in await self._readers.fetch(sql, tables)}
        return [found.get(table) for table in tables]

    def _start_batch(self, appends: list[Append], done: BatchCallback) -> None:
        def on_written(results: Sequence[AppendResult] | Exception) -> None:
            done(results)
            # This comes after the writes to this process's own sockets, which `done` has scheduled.
            if self._delivery and not isinstance(results, Exception):
                stored = [append for append, result in zip(appends, results, strict=True) if result is None]
                asyncio.get_running_loop().call_soon(self._delivery.publish, stored)

        run_with_callback(self.append_batch(appends), on_written)

    async def append_batch(self, appends: list[Append]) -> Sequence[AppendResult]:
        results: list[AppendResult] = []
        for group in split_by_table(appends):  # A service has one append in flight for a table, and so one group.
            ordered, conflicts = sorted(group, key=_by_table), {}
            for place, *snapshot in await self._writer.fetch_in_own_task(APPEND, *append_arrays(ordered)):
                append = ordered[place - 1]
                conflicts[append.table] = snapshot_of(snapshot, append.reads)
            results += map(conflicts.get, map(_by_table, group))
        return results

    async def rows(self, table: str, first: int, last: int) -> list[bytes]:
        sql = f"SELECT row_bytes FROM rollbridge.log WHERE no = {_NO} AND seq BETWEEN $2 AND $3 ORDER BY seq"
        return [row for (row,) in await self._readers.fetch(sql, table, first, last)]

    async def facts(self, table: str) -> AsyncIterator[dict[str, bytes]]:
        sql = f"SELECT key, value FROM rollbridge.facts WHERE no = {_NO} AND key > $2 ORDER BY key LIMIT {_FACTS_PAGE}"
        after = b""
        while page := await self._readers.fetch(sql, table, after):
            yield {key.decode(errors="replace"): value for key, value in page}
            after = page[-1][0]

    async def tables(self, after: str, limit: int) -> list[str]:
        sql = "SELECT id FROM rollbridge.tables WHERE id > $1 AND strpos(id, $2) = 0 ORDER BY id LIMIT $3"
        return [table for (table,) in await self._readers.fetch(sql, after, COPY, limit)]

    async def delete(self, table: str) -> bool:
        ((deleted,),) = await self._writer.fetch("SELECT rollbridge.delete_table($1, $2)", table, table + COPY)
        if deleted and self._delivery:
            self._delivery.publish_deletion(table)
        await self._erase_leftovers()
        return bool(deleted)

    async def _erase_leftovers(self) -> None:
        """Erase the rows and facts of deleted tables. If that is cut short, the next deletion or start goes on."""
        with contextlib.suppress(StoreError):
            while (await self._writer.fetch("SELECT rollbridge.erase_some()"))[0][0]:
                pass

    async def was_deleted(self, table: str) -> bool:
        return bool(await self._readers.fetch("SELECT 1 FROM rollbridge.deletions WHERE id = $1", table))

    async def promote_copy(self, table: str, head: str, *, replace: bool) -> bool:
        sql = "SELECT rollbridge.promote_copy($1, $2, $3, $4)"
        ((promoted,),) = await self._writer.fetch(sql, table, table + COPY, head, replace)
        if promoted and replace:
            await self._erase_leftovers()
        return bool(promoted)

    async def mark_stale(self, table: str) -> None:
        await self._writer.fetch("UPDATE rollbridge.tables SET epoch = '' WHERE id = $1", table)

    def listen(self, table: str, listener: StoreListener) -> None:
        if self._delivery:
            self._delivery.listen(table, listener)

    def unlisten(self, table: str) -> None:
        if self._delivery:
            self._delivery.unlisten(table)
