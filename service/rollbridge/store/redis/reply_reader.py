"""A fast path that reads Redis's replies with hiredis as they arrive.

In redis-py, each reply wakes a task and passes through five coroutines. For a roll that is not batched with others,
that costs more than rolling and signing it. redis-py still opens the connection, so passwords, TLS and Sentinel work as
for any other call.
"""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

import hiredis
from redis.asyncio.connection import AbstractConnection, DefaultParser
from redis.exceptions import ConnectionError, InvalidResponse


class ReplyReader(asyncio.Protocol):
    """Takes over a connection that was just opened. `on_reply` gets each reply, or an exception for an error reply.

    `on_lost` is called once if the connection ends, but not after `close`.
    """

    def __init__(
        self, connection: AbstractConnection, on_reply: Callable[[Any], None], on_lost: Callable[[Exception], None]
    ) -> None:
        stream = connection._writer  # redis-py has no public way to get its transport.
        if stream is None or stream.is_closing():
            raise ConnectionError("Connection closed by server.")
        transport = self._transport = stream.transport
        self._original_protocol = transport.get_protocol()
        self._reader = hiredis.Reader(protocolError=InvalidResponse, replyError=DefaultParser.parse_error)
        self._on_reply, self._on_lost = on_reply, on_lost
        self._open = True
        transport.set_protocol(self)

    def send(self, *command: Any) -> None:
        """Write a command."""
        if not self._transport.is_closing():
            self._transport.write(hiredis.pack_command(command))

    def send_all(self, commands: Sequence[tuple[Any, ...]]) -> None:
        """Write several commands at once."""
        if commands and not self._transport.is_closing():
            self._transport.write(b"".join(map(hiredis.pack_command, commands)))

    def close(self) -> None:
        """Drop the connection, and all that is unsent or unread."""
        self._open = False
        if not self._transport.is_closing():
            self._transport.abort()

    def data_received(self, data: bytes) -> None:
        """Pass on each reply that is now whole."""
        reader = self._reader
        reader.feed(data)
        try:
            while self._open and (reply := reader.gets()) is not False:
                self._on_reply(reply)
        except InvalidResponse as error:
            self._end(error)

    def connection_lost(self, exc: Exception | None) -> None:
        """Report the loss, and tell redis-py's stream too, so that it can be closed."""
        self._original_protocol.connection_lost(None)
        self._end(ConnectionError(str(exc or "Connection closed by server.")))

    def _end(self, error: Exception) -> None:
        if self._open:
            self.close()
            self._on_lost(error)
