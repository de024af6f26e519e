"""A fast path that writes frames straight to WebSockets' transports.

A write to a socket costs more than the dice. So a frame is encoded once, header and all, for every socket that gets
it; and all that a socket is sent in one turn of the loop goes in one write, straight to its transport.
"""

import asyncio
import struct
from collections.abc import Callable

MAX_UNSENT = 1024 * 1024
PING_FRAME = b"\x89\x00"

_medium = struct.Struct(">BBH").pack
_long = struct.Struct(">BBQ").pack
_FINAL_TEXT, _FINAL_CLOSE, _FINAL_PONG = 0x81, 0x88, 0x8A


def text_frame(payload: bytes) -> bytes:
    """Return a server's text frame, as in RFC 6455, section 5.2."""
    size = len(payload)
    if size < 126:
        return bytes((_FINAL_TEXT, size)) + payload
    return (_medium(_FINAL_TEXT, 126, size) if size < 65536 else _long(_FINAL_TEXT, 127, size)) + payload


def pong_frame(payload: bytes) -> bytes:
    """Return the reply to a ping, whose payload is at most 125 bytes."""
    return bytes((_FINAL_PONG, len(payload))) + payload


def close_frame(code: int, reason: bytes) -> bytes:
    """Return a close frame, whose reason is at most 123 bytes."""
    return _medium(_FINAL_CLOSE, 2 + len(reason), code) + reason


class FlushScheduler:
    """Keeps the frame writers that have frames waiting, and flushes them at the loop's next turn."""

    __slots__ = ("soon", "waiting")

    def __init__(self) -> None:
        self.soon = asyncio.get_running_loop().call_soon
        self.waiting: list[FrameWriter] = []

    def flush(self) -> None:
        """Flush every writer that has frames waiting."""
        waiting, self.waiting = self.waiting, []
        for frame_writer in waiting:
            frame_writer.flush()


class FrameWriter:
    """Writes one socket's frames. It never waits or skips: if the client is too far behind, it calls `overflowed`."""

    __slots__ = ("_first", "_more", "_overflowed", "_scheduler", "_transport", "_unsent")

    def __init__(self, scheduler: FlushScheduler, transport: asyncio.Transport, overflowed: Callable[[], None]) -> None:
        self._scheduler = scheduler
        self._transport: asyncio.Transport | None = transport
        self._overflowed = overflowed
        self._first: bytes | None = None  # In most turns a socket is sent to only once, and then needs no list.
        self._more: list[bytes] | None = None
        self._unsent = 0

    def send(self, frames: bytes) -> None:
        """Queue whole frames."""
        if self._first is None:
            self._first, scheduler = frames, self._scheduler
            if not scheduler.waiting:
                scheduler.soon(scheduler.flush)
            scheduler.waiting.append(self)
        elif self._more is None:
            self._more = [self._first, frames]
        else:
            self._more.append(frames)

    def flush(self) -> None:
        """Write what is queued."""
        data, transport = self._first if self._more is None else b"".join(self._more), self._transport
        self._first = self._more = None
        if data is None or transport is None or transport.is_closing():
            return
        # No more can be unsent than was written, so the transport is asked only when that passes the limit.
        if self._unsent > MAX_UNSENT:
            self._unsent = transport.get_write_buffer_size()
            if self._unsent > MAX_UNSENT:
                self._transport = None
                self._overflowed()
                return
        transport.write(data)
        self._unsent += len(data)

    def close(self) -> None:
        """Write what is queued, and nothing after it."""
        self.flush()
        self._transport = None
