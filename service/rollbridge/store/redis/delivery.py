"""Carries new rows between the processes of a store that is kept elsewhere, by pub/sub alone. It writes no key.

Nothing waits for it. While Redis is away, messages are dropped, and each process polls the heads of its tables instead.
In a cluster it uses one node and plain pub/sub, whose messages reach every node.
"""

import asyncio
import contextlib
import logging
import secrets
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from redis.asyncio import Redis
from redis.exceptions import AuthenticationError, NoPermissionError

from rollbridge.store.base import COPY, Append, StoreListener, StoreUnavailable, TableHead

from .channel_rights import NO_CHANNEL_RIGHTS
from .connect import REDIS_ERRORS, TIMEOUT, RedisConnector, error_summary
from .reply_reader import ReplyReader
from .scripts import TABLES
from .subscriber import DELETED, ORIGIN_LENGTH, ChannelSubscriber

ReadHeads = Callable[[Sequence[str]], Awaitable[list[TableHead | None]]]

_log = logging.getLogger(__name__)

_RETRY_SECONDS = 0.5
_POLL_SECONDS = 0.2
_POLL_RESTS = 4  # A process with many tables rests this many times as long as its last poll took.
_HEADS_AT_ONCE = 200


class _Connections:
    """A publisher's and a subscriber's connections to one server. They are given up together."""

    def __init__(self, client: Redis, origin: bytes) -> None:
        self.client = client
        self.lost: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()
        self.subscriber = ChannelSubscriber(client, origin, lambda _: self._on_reply(NoPermissionError()))
        self._connection = client.connection_pool.make_connection()
        self._replied = True

    async def open(self, channel: str) -> None:
        """Connect, and try the rights on this channel."""
        await self.client.publish(channel, "")  # Listeners ignore an empty message.
        await self.subscriber.try_channel(channel)
        await self._connection.connect()
        self.publisher = ReplyReader(self._connection, self._on_reply, self._on_reply)

    def _on_reply(self, reply: Any) -> None:
        self._replied = True
        if isinstance(reply, Exception) and not self.lost.done():
            self.lost.set_result(reply)

    async def until_lost(self) -> Exception:
        """Return the reason once the server fails or hangs, so that unsent messages cannot pile up."""
        while self._replied:
            self._replied = False
            self.publisher.send("PING")
            if (await asyncio.wait([self.lost], timeout=TIMEOUT / 2))[0]:
                return self.lost.result()
        return TimeoutError("it did not answer in time")

    async def close(self) -> None:
        await self.subscriber.close()
        if hasattr(self, "publisher"):
            self.publisher.close()
        with contextlib.suppress(*REDIS_ERRORS):
            await self._connection.disconnect(nowait=True)
            await self.client.aclose()


class RedisDelivery:
    """Publishes this process's rows, and tells listeners of the others'. Raises `StoreError` for a malformed URL."""

    def __init__(self, url: str) -> None:
        self._connector = RedisConnector(url)
        self._origin = secrets.token_hex(ORIGIN_LENGTH // 2).encode()
        self._listeners: dict[str, StoreListener] = {}
        self._connections: _Connections | None = None
        self._tasks: list[asyncio.Task[None]] = []
        self._why_away = ""

    async def start(self, database: str, read_heads: ReadHeads) -> None:
        """Connect now if Redis is there, and otherwise once it is. Raises `StoreError` if the URL is wrong.

        The channels have the `database`'s name, so that a copy of it that shares the Redis does not mix in its rows.
        """
        self._suffix = f"{self._connector.options.get('db', 0)}:{database}"
        try:
            await self._connect()
        except (AuthenticationError, TypeError) as error:
            raise self._connector.cannot_open(error) from None
        except REDIS_ERRORS as error:
            self._why_away = self._warning(error)
        self._tasks = [asyncio.create_task(self._stay_connected()), asyncio.create_task(self._poll(read_heads))]

    async def close(self) -> None:
        """Drop the connections for good."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._disconnect()

    async def warnings(self, *, is_empty: bool) -> list[str]:
        """Return what the host should know at the start. `is_empty` says that the store has no tables."""
        if not self._connections:
            return [self._why_away]
        with contextlib.suppress(*REDIS_ERRORS):  # The user may have no right to any key.
            has_tables = await asyncio.wait_for(self._connections.client.exists(TABLES), TIMEOUT)
            if is_empty and has_tables:
                return [
                    f"Redis at {self._connector.where} holds tables, which are not served while --postgres is given. "
                    'To bring them along, stop the service and run "rollbridge migrate --to postgres".'
                ]
        return []

    def publish(self, appends: Sequence[Append]) -> None:
        """Send the rows of appends that are durable."""
        if self._connections:
            self._connections.publisher.send_all(
                [
                    ("PUBLISH", self._channel(append.table), self._origin + b"\n".join(append.rows))
                    for append in appends
                    if append.rows and not append.table.endswith(COPY)
                ]
            )

    def publish_deletion(self, table: str) -> None:
        """Say that a table was deleted."""
        if self._connections:
            self._connections.publisher.send("PUBLISH", self._channel(table), DELETED)

    def listen(self, table: str, listener: StoreListener) -> None:
        """Start telling the listener about a table."""
        self._listeners[table] = listener
        if self._connections:
            self._connections.subscriber.listen(self._channel(table).encode(), table, listener)

    def unlisten(self, table: str) -> None:
        """Stop telling the table's listener about it."""
        self._listeners.pop(table, None)
        if self._connections:
            self._connections.subscriber.unlisten(self._channel(table).encode())

    def _channel(self, table: str) -> str:
        return f"rollbridge:{{{table}}}:live:{self._suffix}"

    def _warning(self, error: Exception) -> str:
        if isinstance(error, NoPermissionError):
            return NO_CHANNEL_RIGHTS
        return (
            f"Cannot reach Redis at {self._connector.where} ({error_summary(error)}). Rolls go on, and reach other "
            "processes a little later until it is back."
        )

    async def _connect(self) -> None:
        connections = _Connections(await self._connector.connect_to_one(), self._origin)
        try:
            async with asyncio.timeout(TIMEOUT):
                await connections.open(self._channel("probe"))
        except BaseException:
            await connections.close()
            raise
        self._connections = connections
        for table, listener in self._listeners.items():
            connections.subscriber.listen(self._channel(table).encode(), table, listener)

    async def _disconnect(self) -> None:
        connections, self._connections = self._connections, None
        if connections:
            await connections.close()
        await self._connector.close()

    async def _stay_connected(self) -> None:
        while True:
            if self._connections:
                self._why_away = self._warning(await self._connections.until_lost())
                _log.warning("%s", self._why_away)
            await self._disconnect()
            await asyncio.sleep(_RETRY_SECONDS)
            with contextlib.suppress(*REDIS_ERRORS):
                await self._connect()
                _log.info("Redis carries the rolls again.")

    async def _poll(self, read_heads: ReadHeads) -> None:
        """While Redis is away, tell each listener whenever its table's head has changed."""
        seen: dict[str, TableHead | None] = {}
        while True:
            started, before, seen = time.monotonic(), seen, {}
            tables = [] if self._connections else list(self._listeners)
            with contextlib.suppress(StoreUnavailable):  # Requests and head checks already report that.
                for start in range(0, len(tables), _HEADS_AT_ONCE):
                    some = tables[start : start + _HEADS_AT_ONCE]
                    seen.update(zip(some, await read_heads(some), strict=True))
            for table, head in seen.items():
                if (table not in before or before[table] != head) and (listener := self._listeners.get(table)):
                    listener.on_possible_gap(table)
            await asyncio.sleep(min(max(_POLL_SECONDS, _POLL_RESTS * (time.monotonic() - started)), TIMEOUT))
