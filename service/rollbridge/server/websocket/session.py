"""Handles a socket's frames, which join and leave tables, roll and witness."""

import asyncio
from collections.abc import Awaitable, Hashable, Sequence
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Any, Protocol

import msgspec

from rollbridge.ledger.witnesses import lock_of
from rollbridge.operations.live.subscription import Subscription, diverged
from rollbridge.operations.roll_job import RollJob
from rollbridge.operations.witnessing.table_witnesses import WitnessDevice
from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.frames import (
    AnswerFrame,
    ClientFrame,
    ErrorFrame,
    JoinFrame,
    LeaveFrame,
    Leaving,
    LeftFrame,
    LiveFrame,
    PongFrame,
    RollFrame,
    ServerFrame,
    WitnessFrame,
    WitnessingFrame,
)
from rollbridge.server.context import Context, unavailable
from rollbridge.server.rate_limit import seat_rate_key
from rollbridge.server.request_parser import decode_json
from rollbridge.tables.access import Caller, unauthorized
from rollbridge.tables.rows import Row, Viewer, WriteResult
from rollbridge.tables.witnesses import LockChange

from .frame_writer import FrameWriter, text_frame

MAX_TABLES = 256

_MOST_IN_FLIGHT = 64  # Past this the socket is not read, so a flood waits in the sender's own buffers.
_FLOOD_PAUSE = 0.01

_encode = msgspec.json.Encoder().encode


class Connection(Protocol):
    """What a session needs from its socket."""

    frame_writer: FrameWriter

    def expect_join(self, expected: bool) -> None:
        """Say whether the socket is at no table."""

    def turn(self, caller: Caller) -> AbstractAsyncContextManager[None]:
        """Wait until the socket has room for more of a catch-up."""


class _FrameIds(msgspec.Struct):
    """The fields of a refused frame that its error repeats."""

    table: Any = None
    id: Any = None
    nonce: Any = None
    lock: Any = None


def _table_and_id(text: bytes) -> tuple[str | None, str | None]:
    try:
        frame = msgspec.json.decode(text, type=_FrameIds)
    except (ValueError, msgspec.MsgspecError, RecursionError):
        return None, None
    parts = frame.table, frame.id or frame.nonce or frame.lock
    table, id_ = (part if isinstance(part, str) and len(part) <= 128 else None for part in parts)
    return table, id_


class Session:
    """One socket's tables, and its requests that wait for the store."""

    __slots__ = (
        "_address",
        "_authenticated",
        "_connection",
        "_context",
        "_devices",
        "_in_flight",
        "_room",
        "_subscriptions",
        "frame_writer",
        "turn",
    )

    def __init__(self, context: Context, connection: Connection, address: str) -> None:
        self.frame_writer, self.turn = connection.frame_writer, connection.turn
        self._context = context
        self._connection = connection
        self._address = address
        self._subscriptions: dict[str, Subscription] = {}
        self._devices: dict[str, WitnessDevice] = {}
        self._authenticated = False
        self._in_flight = 0
        self._room: asyncio.Future[None] | None = None

    def handle_frame(self, text: bytes) -> Awaitable[None] | None:
        """Act on a frame. The next must not be read until what this returns, if anything, is done."""
        try:
            frame = decode_json(text, ClientFrame)
            if isinstance(frame, RollFrame):
                return self._start_roll(frame)
            if isinstance(frame, AnswerFrame):
                return self._answer(frame)
            if isinstance(frame, WitnessFrame):
                return self._offer_lock(frame)
            if isinstance(frame, JoinFrame):
                return self._join(frame)
            if not isinstance(frame, LeaveFrame):
                self._send(PongFrame())
            elif subscription := self._subscriptions.get(frame.table):
                subscription.drop("asked")
            else:
                self._send(LeftFrame(frame.table, "asked"))
        except Exception as error:
            self._send_error(error, *_table_and_id(text))
        return self.throttle()

    def try_handle_at_once(self, text: bytes) -> bool:
        """Start a roll or an answer that needs neither an error nor a wait.

        If this returns False, use `handle_frame`.
        """
        if self._in_flight + 1 >= self._most_in_flight():
            return False
        try:
            frame = decode_json(text, ClientFrame)
            if isinstance(frame, RollFrame):
                self._start_roll(frame)
            elif isinstance(frame, AnswerFrame):
                self._answer(frame)
            else:
                return False
        except Exception:
            return False
        return True

    def end(self) -> None:
        """Leave every table. Rolls in flight are still stored."""
        for subscription in self._subscriptions.values():
            subscription.stop()
        self._subscriptions.clear()
        for table in list(self._devices):
            self._stop_witnessing(table)

    def encode(self, table: str, rows: Sequence[Row], viewer: Viewer) -> bytes:
        """Encode these rows as `entry` frames."""
        opening = b'{"type":"entry","table":"%b",' % table.encode()
        if len(rows) == 1:
            return text_frame(rows[0].entry(viewer, opening))
        return b"".join([text_frame(row.entry(viewer, opening)) for row in rows])

    def went_live(self, table: str) -> None:
        """Say that catching up is over."""
        self._send(LiveFrame(table))

    def left(self, table: str, reason: Leaving) -> None:
        """Say that no more entries will come."""
        del self._subscriptions[table]
        self._stop_witnessing(table)
        if reason == "diverged":
            self._send_error(diverged(), table)
        self._send(LeftFrame(table, reason))
        if not self._subscriptions:
            self._connection.expect_join(True)

    def _send(self, frame: ServerFrame) -> None:
        self.frame_writer.send(text_frame(_encode(frame)))

    def _send_error(self, error: Exception, table: str | None, id_: str | None = None) -> None:
        self._send(ErrorFrame(self._context.refusal(error).problem, table, id_))

    def throttle(self) -> Awaitable[None] | None:
        """Return a pause if the socket is flooding. Pings and refused frames cost little, so they are only slowed."""
        try:
            self._context.limiter.take(id(self))
        except RequestError:
            return asyncio.sleep(_FLOOD_PAUSE)
        return None

    async def _join(self, frame: JoinFrame) -> None:
        try:
            await self._subscribe(frame)
        except Exception as error:
            self._send_error(error, frame.table)
            if isinstance(error, RequestError) and error.code == "diverged":
                self._send(LeftFrame(frame.table, "diverged"))
            elif not (isinstance(error, RequestError) or self._subscriptions):
                self._connection.expect_join(True)  # An outage of the store must not use up the time to join.
            if pause := self.throttle():
                await pause

    async def _subscribe(self, frame: JoinFrame) -> None:
        limiter, caller = self._context.limiter, Caller.from_token(frame.table, frame.token)
        if frame.table in self._subscriptions:
            raise RequestError(
                "already_joined", "This socket is at that table already. Leave it first, or open another."
            )
        if len(self._subscriptions) >= MAX_TABLES:
            raise RequestError("too_many_tables", f"A socket may join {MAX_TABLES} tables. Leave one, or open another.")
        unauthenticated = limiter.admit(self._address, caller)
        if not caller.table:
            raise unauthorized()
        with limiter.forget_if_unauthorized(caller):
            subscription, joined = await Subscription.join(self._context.service, self, caller, frame)
        if unauthenticated:
            limiter.mark_authenticated(self._address, caller)
        if not self._authenticated:
            self._authenticated = True
            limiter.refund(self._address)  # This refunds the request that opened the socket.
        self._subscriptions[frame.table] = subscription
        self._connection.expect_join(False)
        self._send(joined)
        subscription.start()

    def _caller_at(self, table: str) -> Caller:
        if subscription := self._subscriptions.get(table):
            return subscription.caller
        raise RequestError("unauthorized", "This socket is not at that table. Send a join frame first.")

    def _most_in_flight(self) -> int:
        """Return how many requests may wait for the store.

        A witness may have more, since its own rolls wait for answers that must still be read from this socket.
        """
        return 2 * (_MOST_IN_FLIGHT + len(self._devices)) if self._devices else _MOST_IN_FLIGHT

    def _request_started(self) -> Awaitable[None] | None:
        """Count a request that waits for the store. If there are too many, return a wait until one has ended."""
        self._in_flight += 1
        if self._in_flight < self._most_in_flight():
            return None
        self._room = asyncio.get_running_loop().create_future()
        return self._room

    def _request_ended(self) -> None:
        self._in_flight -= 1
        if self._room and not self._room.done():
            self._room.set_result(None)

    def _start_roll(self, frame: RollFrame) -> Awaitable[None] | None:
        context, caller = self._context, self._caller_at(frame.table)
        if context.stopping:
            raise unavailable("The service is shutting down")
        context.limiter.take(rate_key := seat_rate_key(caller))
        device = self._devices.get(frame.table)
        job = RollJob(context.service, caller, frame, device.id if device else None)
        job.start(partial(self._send_roll_result, job, rate_key))
        return self._request_started()

    def _send_roll_result(self, job: RollJob, rate_key: Hashable, result: WriteResult | Exception) -> None:
        table = job.caller.table
        self._context.count_roll(job, rate_key)
        if isinstance(result, Exception):
            self._send_error(result, table, job.request.id or job.request.nonce)
        else:
            assert result.row
            opening = b'{"type":"rolled","table":"%b","id":%b,' % (table.encode(), _encode(result.id))
            self.frame_writer.send(text_frame(result.row.entry(result.viewer, opening)))
        self._request_ended()

    def _device_at(self, table: str) -> WitnessDevice:
        if (device := self._devices.get(table)) is None:
            device = self._devices[table] = self._context.service.witnesses.connect(self._caller_at(table))
        return device

    def _stop_witnessing(self, table: str) -> None:
        if device := self._devices.pop(table, None):
            self._context.service.witnesses.table(table).remove(device)

    def _offer_lock(self, frame: WitnessFrame) -> Awaitable[None] | None:
        device = self._device_at(frame.table)
        if frame.lock or not device.lock:  # Withdrawing a lock is free, since the table would wait for it otherwise.
            self._context.limiter.take(seat_rate_key(device.caller))
        self._context.service.witnesses.table(frame.table).offer(device, frame.lock, partial(self._on_offered, frame))
        return self._request_started()

    def _on_offered(self, frame: WitnessFrame, refusal: Exception | None) -> None:
        if refusal:
            self._send_error(refusal, frame.table, frame.lock)
        else:
            self._send(WitnessingFrame(frame.table, frame.lock))
        self._request_ended()

    def _answer(self, frame: AnswerFrame) -> Awaitable[None] | None:
        device = self._device_at(frame.table)
        change = LockChange(device.id, device.caller, frame.lock, frame.of, frame.secret, lock_of(frame.secret))
        witnesses = self._context.service.witnesses.table(frame.table)
        if not witnesses.was_asked_for(device, change):
            self._context.limiter.take(seat_rate_key(device.caller))
        witnesses.answer(device, change, partial(self._on_answered, frame))
        return self._request_started()

    def _on_answered(self, frame: AnswerFrame, refusal: Exception | None) -> None:
        if refusal:
            self._send_error(refusal, frame.table, frame.lock)
        self._request_ended()
