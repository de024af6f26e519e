"""A fast path: one Redis connection that is used only for appends.

Appends are sent one batch at a time, so they need no pool, and one timer can serve many calls.
"""

import asyncio
from collections.abc import Callable
from typing import Any

from redis.asyncio import Redis
from redis.exceptions import NoScriptError

from rollbridge.store.callbacks import run_with_callback
from rollbridge.store.deadline import CallDeadline

from .connect import TIMEOUT
from .reply_reader import ReplyReader


class AppendConnection:
    """Makes one call at a time. A call that fails drops the connection, and is never resent."""

    def __init__(self, client: Redis) -> None:
        self._connection = client.connection_pool.make_connection()
        self._reply_reader: ReplyReader | None = None
        self._done: Callable[[Any], None] | None = None
        self._deadline = CallDeadline(lambda: self._on_reply(TimeoutError()))

    def call(self, command: tuple[Any, ...], done: Callable[[Any], None]) -> None:
        """Call `done` later with Redis's reply, or with an exception."""
        if self._reply_reader is None:
            run_with_callback(self._connect(), lambda error: done(error) if error else self.call(command, done))
            return
        self._reply_reader.send(*command)
        self._done = done
        self._deadline.start(TIMEOUT)

    def disconnect(self) -> None:
        """Drop the connection between calls. The next call opens another."""
        if self._reply_reader:
            self._reply_reader.close()
            self._reply_reader = None

    async def close(self) -> None:
        """Drop the connection, and fail any call."""
        self._on_reply(ConnectionError("The store was closed."))
        self._deadline.close()
        await self._connection.disconnect(nowait=True)

    async def _connect(self) -> None:
        await self._connection.disconnect(nowait=True)
        async with asyncio.timeout(TIMEOUT):
            await self._connection.connect()
        self._reply_reader = ReplyReader(self._connection, self._on_reply, self._on_reply)

    def _on_reply(self, reply: Any) -> None:
        done, self._done = self._done, None
        self._deadline.finish()
        if done is None or (isinstance(reply, Exception) and not isinstance(reply, NoScriptError)):
            self.disconnect()
        if done:
            done(reply)
