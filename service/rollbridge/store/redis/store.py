"""The `Store` that keeps tables in Redis."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial
from typing import Any

from redis.asyncio import Redis, RedisCluster
from redis.exceptions import NoPermissionError, NoScriptError, ReadOnlyError, ResponseError

from rollbridge.ledger.records import NO_HASH
from rollbridge.store.base import (
    COPY,
    FORMAT,
    Append,
    AppendResult,
    BatchCallback,
    Snapshot,
    Store,
    StoreError,
    StoreListener,
    StoreUnavailable,
    TableHead,
    check_format,
)
from rollbridge.store.callbacks import run_with_callback

from .append_connection import AppendConnection
from .channel_rights import NO_CHANNEL_RIGHTS, ChannelRights
from .connect import REDIS_ERRORS, TIMEOUT, Client, RedisConnector, error_summary
from .durability import durability_warnings
from .scripts import (
    APPEND,
    DELETE,
    PING,
    PROMOTE_COPY,
    READ,
    SETTINGS,
    SWAP_SETTING,
    TABLES,
    UNPUBLISHED,
    Script,
    TableKeys,
    deletion_marker,
    pack_appends,
    read_snapshot,
    table_keys,
)
from .subscriber import DELETED, ORIGIN_LENGTH, ChannelSubscriber

_MOST_CALLS = 64
_BY_HASH = "EVALSHA", APPEND.sha
_PING_PADDING = bytes(64 * 1024)
# A process that is cut off from Redis for longer than this mistakes a deleted table for a lost one.
_MARKER_SECONDS = 24 * 3600


def _refused_by_replica(reply: Any) -> bool:
    """Whether a reply is a replica's refusal to write.

    Redis 6 gives a script's errors no code, so check the text too.
    """
    return isinstance(reply, ReadOnlyError) or (isinstance(reply, bytes | ResponseError) and "READONLY" in str(reply))


class RedisStore(Store):
    """A store in Redis, which any number of processes may share."""

    shared = True

    def __init__(self, connector: RedisConnector, client: Client) -> None:
        super().__init__(connector.where)
        self._connector = connector
        self._client = client
        self._clustered = isinstance(client, RedisCluster)
        # A cluster's client finds a new primary only when its own time-out has run out.
        self._timeout = 3 * TIMEOUT if self._clustered else TIMEOUT
        self._publish = "SPUBLISH" if self._clustered else "PUBLISH"
        self._db = connector.options.get("db", 0)
        self._origin = secrets.token_hex(ORIGIN_LENGTH // 2)
        self._rights = ChannelRights(self._may_use_channel)
        self._subscriber = ChannelSubscriber(client, self._origin.encode(), self._rights.refused)
        self._append_connection = AppendConnection(client) if isinstance(client, Redis) else None
        self._calls = asyncio.Semaphore(_MOST_CALLS)

    @classmethod
    async def open(cls, location: str, *, exclusive: bool = True) -> "RedisStore":
        connector = RedisConnector(location)
        try:
            store = cls(connector, await connector.connect())
        except StoreError:
            await connector.close()
            raise
        try:
            if (found := await store.setting("format")) is None:
                await store.put_setting("format", str(FORMAT), replace=False)
            check_format(int(found or FORMAT), f"Redis at {store.where}")
            await store.read(NO_HASH, ())  # This fails now if scripts or INFO are forbidden.
        except StoreError:
            await store.close()
            raise
        return store

    @staticmethod
    def describe(location: str) -> str:
        return RedisConnector(location).where

    async def close(self) -> None:
        await self._subscriber.close()
        if self._append_connection:
            await self._append_connection.close()
        await self._rights.close()
        await self._client.aclose()
        await self._connector.close()

    async def _call(self, *command: Any) -> Any:
        try:
            async with asyncio.timeout(self._timeout), self._calls:
                return await self._client.execute_command(*command)
        except REDIS_ERRORS as error:
            if _refused_by_replica(error):
                await self._leave_replica()
            raise self._unavailable(error) from error

    def _unavailable(self, error: Exception) -> StoreUnavailable:
        return StoreUnavailable(f"Redis at {self.where}: {error_summary(error)}")

    async def _leave_replica(self) -> None:
        """Drop idle connections to a server that is now a replica. New ones ask Sentinel, or DNS, for the primary."""
        if isinstance(self._client, Redis):
            await self._client.connection_pool.disconnect(inuse_connections=False)

    async def _run(self, script: Script, keys: Sequence[str], args: Sequence[str | bytes]) -> Any:
        try:
            return await self._call("EVALSHA", script.sha, len(keys), *keys, *args)
        except StoreUnavailable as error:
            if not isinstance(error.__cause__, NoScriptError):
                raise
        return await self._call("EVAL", script.source, len(keys), *keys, *args)

    def _keys(self, table: str) -> TableKeys:
        return table_keys(table, self._db)

    async def ping(self) -> None:
        await self._run(PING, [SETTINGS], [str(FORMAT), _PING_PADDING])

    async def warnings(self) -> list[str]:
        try:
            async with asyncio.timeout(5 * TIMEOUT):
                warnings = await durability_warnings(self._client)
        except REDIS_ERRORS as error:
            raise self._unavailable(error) from error
        if not await self._may_use_channel(self._keys(NO_HASH[:32]).channel):
            warnings.append(NO_CHANNEL_RIGHTS)
        return warnings

    async def _may_use_channel(self, channel: str) -> bool:
        try:
            async with asyncio.timeout(self._timeout):
                await self._client.execute_command(self._publish, channel, "")  # Listeners ignore an empty message.
                await self._subscriber.try_channel(channel)
        except NoPermissionError:
            return False
        except REDIS_ERRORS as error:
            raise self._unavailable(error) from error
        return True

    async def setting(self, name: str) -> str | None:
        value = await self._call("HGET", SETTINGS, name)
        return None if value is None else str(value, "utf-8")

    async def put_setting(self, name: str, value: str, *, replace: bool = True) -> bool:
        return bool(await self._call("HSET" if replace else "HSETNX", SETTINGS, name, value)) or replace

    async def swap_setting(self, name: str, old: str | None, new: str | None) -> bool:
        return bool(await self._run(SWAP_SETTING, [SETTINGS], [name, old or "", new or ""]))

    async def read(self, table: str, keys: Sequence[str]) -> Snapshot:
        (reply,) = await self._run(READ, [self._keys(table).state], keys)
        return read_snapshot(reply, keys)

    async def heads(self, tables: Sequence[str]) -> list[TableHead | None]:
        if self._clustered:  # A cluster's script may touch only one slot.
            return [found.head for found in await asyncio.gather(*(self.read(table, ()) for table in tables))]
        replies = await self._run(READ, [self._keys(table).state for table in tables], ())
        return [read_snapshot(reply, ()).head for reply in replies]

    def submit(self, append: Append, done: Callable[[AppendResult], None]) -> None:
        if self._clustered or append.prev == NO_HASH:  # A cluster's script may touch only one table.
            run_with_callback(self._append_alone(append), done)
        else:
            super().submit(append, done)

    async def _append_alone(self, append: Append) -> AppendResult:
        if append.prev == NO_HASH and not append.table.endswith(COPY):
            # A new table is listed first, so that none can exist unlisted. In a cluster the two cannot be one step.
            await self._call("ZADD", TABLES, 0, append.table)
        return (await self.append_batch([append]))[0]

    async def append_batch(self, appends: list[Append]) -> Sequence[AppendResult]:
        replies = await self._run(APPEND, *self._script_arguments(appends))
        if any(map(_refused_by_replica, replies)):
            await self._leave_replica()
        return list(map(self._append_result, replies, appends))

    def _start_batch(
        self, appends: list[Append], done: BatchCallback, script: tuple[str, str | bytes] = _BY_HASH
    ) -> None:
        """Do what `append_batch` does, on the connection that is kept for appends."""
        assert self._append_connection
        keys, args = self._script_arguments(appends)
        self._append_connection.call((*script, len(keys), *keys, *args), partial(self._on_batch_reply, appends, done))

    def _on_batch_reply(self, appends: list[Append], done: BatchCallback, replies: Any) -> None:
        if isinstance(replies, NoScriptError):
            self._start_batch(appends, done, ("EVAL", APPEND.source))
            return
        failed = isinstance(replies, Exception)
        if not failed and not any(replies):
            done([None] * len(appends))
            return
        if self._append_connection and any(map(_refused_by_replica, [replies] if failed else replies)):
            self._append_connection.disconnect()
            run_with_callback(self._leave_replica(), lambda _: None)
        done(self._unavailable(replies) if failed else list(map(self._append_result, replies, appends)))

    def _script_arguments(self, appends: list[Append]) -> tuple[list[str], list[str | bytes]]:
        keys, packed = pack_appends(appends, self._db)
        return keys, [self._publish, self._origin, packed]

    def _append_result(self, reply: list[Any] | bytes | int, append: Append) -> AppendResult:
        if isinstance(reply, bytes):
            return StoreUnavailable(f"Redis at {self.where}: {reply.decode(errors='replace')}")
        if reply == UNPUBLISHED and not append.table.endswith(COPY):
            self._rights.refused(self._keys(append.table).channel)
        return read_snapshot(reply, append.reads) if isinstance(reply, list) else None

    async def rows(self, table: str, first: int, last: int) -> list[bytes]:
        entries = await self._call("XRANGE", self._keys(table).log, f"{first}-1", f"{last}-1") if first <= last else ()
        return [fields[b"row"] for _, fields in entries]

    async def facts(self, table: str) -> AsyncIterator[dict[str, bytes]]:
        cursor = None
        while cursor != 0:
            cursor, page = await self._call("HSCAN", self._keys(table).state, cursor or 0, "COUNT", 1_000)
            yield {key.decode(errors="replace"): value for key, value in page.items() if not key.startswith(b"@")}

    async def tables(self, after: str, limit: int) -> list[str]:
        return [id_.decode() for id_ in await self._call("ZRANGEBYLEX", TABLES, f"({after}", "+", "LIMIT", 0, limit)]

    async def delete(self, table: str) -> bool:
        own, copy = self._keys(table), self._keys(table + COPY)
        keys = own.state, own.log, copy.state, copy.log, deletion_marker(table)
        seconds = 0 if table.endswith(COPY) else _MARKER_SECONDS
        deleted = await self._run(DELETE, keys, [self._publish, own.channel, DELETED, str(seconds)])
        await self._call("ZREM", TABLES, table)
        return bool(deleted)

    async def was_deleted(self, table: str) -> bool:
        return bool(await self._call("EXISTS", deletion_marker(table)))

    async def promote_copy(self, table: str, head: str, *, replace: bool) -> bool:
        await self._call("ZADD", TABLES, 0, table)
        own, copy = self._keys(table), self._keys(table + COPY)
        keys = copy.state, copy.log, own.state, own.log
        return bool(await self._run(PROMOTE_COPY, keys, [head, "replace" if replace else ""]))

    async def mark_stale(self, table: str) -> None:
        await self._call("HDEL", self._keys(table).state, "@epoch")

    def listen(self, table: str, listener: StoreListener) -> None:
        self._subscriber.listen(self._keys(table).channel.encode(), table, listener)

    def unlisten(self, table: str) -> None:
        self._subscriber.unlisten(self._keys(table).channel.encode())
