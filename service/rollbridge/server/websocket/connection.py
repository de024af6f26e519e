"""Reads the messages of open WebSockets, keeps their heartbeats, and closes them with the right code."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable
from random import random

from aiohttp import web
from websockets.frames import Opcode

from rollbridge.protocol.frames import CLOSE_NOT_JOINED, CLOSE_SHUTDOWN, CLOSE_TOO_SLOW
from rollbridge.server.context import Context, unavailable
from rollbridge.server.proxy import client_address
from rollbridge.tables.access import Caller

from .frame_reader import FrameReader
from .frame_writer import PING_FRAME, FlushScheduler, FrameWriter, close_frame, pong_frame
from .handshake import accept, take_transport
from .message_parser import MessageParser
from .session import Session

_CLOSING_SECONDS = 30  # A slow reader has this long to get as far as the close frame.
_SHUTDOWN_SECONDS = 2
_FRAMES_A_TURN = 16
_REASONS = {
    CLOSE_NOT_JOINED: b"Send a join frame soon after connecting.",
    CLOSE_SHUTDOWN: b"The service is shutting down. Join again.",
    CLOSE_TOO_SLOW: b"Too slow for the live stream. Join again, with after.",
}


class Socket(asyncio.Protocol):
    """One WebSocket connection. It has a task only while a message makes the next one wait.

    Its one deadline is first for joining a table and then, once the session has ended, for closing.
    """

    __slots__ = (
        "_address",
        "_closing",
        "_context",
        "_deadline",
        "_drained",
        "_heartbeat",
        "_lost",
        "_parser",
        "_silent_beats",
        "_sockets",
        "_turns",
        "_waiting",
        "frame_reader",
        "frame_writer",
        "session",
        "transport",
    )

    def __init__(self, context: Context, sockets: "Sockets", transport: asyncio.Transport, address: str) -> None:
        self.transport = transport
        self.frame_writer = FrameWriter(sockets.scheduler, transport, self._overflowed)
        self.session = Session(context, self, address)
        self._context, self._sockets, self._address = context, sockets, address
        self._parser = MessageParser()
        self._waiting: asyncio.Future[None] | None = None
        self._deadline: asyncio.TimerHandle | None = None
        self._closing = self._lost = False
        self._turns: asyncio.Lock | None = None
        self._drained: asyncio.Event | None = None
        self._silent_beats = 0
        # The first check is at a random time, so that sockets that connected together, as after a restart, are not
        # pinged together.
        self._beat_in(random() * context.config.heartbeat)
        self.expect_join(True)
        transport.set_write_buffer_limits(0)  # `resume_writing` then means that nothing is unsent.
        transport.set_protocol(self)
        self.frame_reader = FrameReader(transport, self._try_handle)

    def data_received(self, data: bytes) -> None:
        """Handle the messages in these bytes, after any that came before."""
        self._parser.feed(data)
        if self._waiting:
            self.transport.pause_reading()  # A flood then waits in the sender's own buffers.
        else:
            self._read()

    def connection_lost(self, exc: Exception | None) -> None:
        """End the socket, once the messages that it has sent are handled."""
        self._lost = True
        self.resume_writing()
        if not self._waiting:
            self._forget()

    def resume_writing(self) -> None:
        """Let a catch-up go on."""
        if self._drained:
            self._drained.set()

    def _try_handle(self, text: bytes) -> bool:
        self._silent_beats = 0
        return self.session.try_handle_at_once(text)

    def _read(self) -> None:
        """Handle messages until none is left, or one must be waited for, or other sockets are due a turn."""
        parser, frames = self._parser, 0
        waiting: Awaitable[None] | None = None
        while parser.has_more and not (waiting or parser.close_code or (self._lost and self._closing)):
            if (frames := frames + 1) > _FRAMES_A_TURN:
                waiting = asyncio.sleep(0)
            elif frame := parser.step():
                waiting = self.session.throttle() if self._closing else self._handle(*frame)
        if waiting:
            self._waiting = asyncio.ensure_future(waiting)
            self._waiting.add_done_callback(self._read_on)
        elif self._lost:
            self._forget()
        elif code := parser.close_code:
            self._end_session(code)
            self.transport.close()
        else:
            self.frame_reader.idle = not self._closing

    def _read_on(self, _: asyncio.Future[None]) -> None:
        self._waiting = None
        self._read()
        if not self._waiting and not self.transport.is_closing():
            self.transport.resume_reading()

    def _handle(self, opcode: Opcode, payload: bytes) -> Awaitable[None] | None:
        self._silent_beats = 0
        if opcode is Opcode.TEXT:
            return self.session.handle_frame(payload)
        if opcode is Opcode.PING:
            self.frame_writer.send(pong_frame(payload))
        return self.session.throttle()

    def _beat_in(self, seconds: float) -> None:
        self._heartbeat = asyncio.get_running_loop().call_later(seconds, self._check_heartbeat)

    def _check_heartbeat(self) -> None:
        """Ping a socket that was silent for a whole heartbeat interval, and cut it off if it is silent for another."""
        self._silent_beats += 1
        if self._silent_beats == 2:
            self.frame_writer.send(PING_FRAME)
        elif self._silent_beats > 2:
            self.transport.abort()
        self._beat_in(self._context.config.heartbeat)

    @contextlib.asynccontextmanager
    async def turn(self, caller: Caller) -> AsyncIterator[None]:
        """Wait for the socket to drain, one catch-up at a time, so that together they cannot overflow it."""
        self._turns = self._turns or asyncio.Lock()
        async with self._turns:
            await self._drain(caller)
            yield
            await self._drain(caller)

    async def _drain(self, caller: Caller) -> None:
        self.frame_writer.flush()
        if not self.transport.is_closing() and (unsent := self.transport.get_write_buffer_size()):
            self._drained = asyncio.Event()
            try:
                with self._context.slow_readers.writing(self.transport, unsent, self._address, caller):
                    await self._drained.wait()
            finally:
                self._drained = None

    def expect_join(self, expected: bool) -> None:
        """Start the deadline to join when the socket is at no table, or stop it."""
        if self._closing:
            return
        self._cancel_deadline()
        if expected:
            seconds = self._context.config.join_within
            self._deadline = asyncio.get_running_loop().call_later(seconds, self._end_session, CLOSE_NOT_JOINED)

    def _cancel_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None

    def _overflowed(self) -> None:
        self._context.metrics.slow_readers.inc()
        self.close(CLOSE_TOO_SLOW)

    def close(self, code: int) -> None:
        """Close with this code at the loop's next turn, so that the caller may be in the middle of a write."""
        asyncio.get_running_loop().call_soon(self._end_session, code)

    def _end_session(self, code: int | None) -> None:
        """Leave every table, and send a close frame if there is a code. Only the client's close frame is then read."""
        if self._closing:
            return
        self._closing, self.frame_reader.idle = True, False
        if self._waiting:
            self._waiting.cancel()
        self._heartbeat.cancel()
        self._cancel_deadline()
        self.session.end()
        self.frame_writer.close()
        if code and not self.transport.is_closing():
            self.transport.write(close_frame(code, _REASONS.get(code, b"")))
        self._deadline = asyncio.get_running_loop().call_later(_CLOSING_SECONDS, self.transport.abort)

    def _forget(self) -> None:
        self._end_session(None)
        self.session.end()  # A join may have finished in spite of being cancelled.
        self._cancel_deadline()
        self._sockets.remove(self)


class Sockets:
    """A process's open sockets."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.scheduler = FlushScheduler()
        self._open: set[Socket] = set()
        self._none_left = asyncio.Event()

    async def serve(self, request: web.Request) -> web.StreamResponse:
        """Upgrade a request to a socket, which stays open after this returns."""
        context = self._context
        if context.stopping:
            raise unavailable("The service is shutting down")
        address = client_address(request, context.config)
        response = await accept(request)
        if request.transport and not request.transport.is_closing():
            transport, early = take_transport(request)
            self._open.add(socket := Socket(context, self, transport, address))
            context.metrics.sockets.inc()
            if early:
                socket.frame_reader.data_received(early)
            if context.stopping:
                socket.close(CLOSE_SHUTDOWN)
        return response

    def remove(self, socket: Socket) -> None:
        """Forget a socket that has closed."""
        self._context.metrics.sockets.dec()
        self._open.remove(socket)
        if not self._open:
            self._none_left.set()

    async def close(self) -> None:
        """Close every socket with 1001, and cut off those that do not answer."""
        self._none_left.clear()
        for socket in self._open:
            socket.close(CLOSE_SHUTDOWN)
        if self._open:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._none_left.wait(), _SHUTDOWN_SECONDS)
        for socket in self._open:
            socket.transport.abort()


SOCKETS = web.AppKey("sockets", Sockets)
