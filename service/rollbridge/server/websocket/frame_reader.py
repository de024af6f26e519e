"""A fast path that reads a roll from a WebSocket without the general parser.

A roll nearly always comes by itself, as one whole text frame in one read. `FrameReader` sits in front of the socket's
protocol and handles just those. Everything else is passed on untouched, so the parser still refuses all bad frames.
"""

import asyncio
from collections.abc import Callable
from typing import cast

try:
    from websockets.speedups import apply_mask
except ImportError:  # The package was built without its C extension.
    from websockets.utils import apply_mask

_FINAL_TEXT = 0x81
_FINAL = _MASKED = 0x80
_TWO_BYTES = 126


def _payload_start(data: bytes) -> int:
    """Return where the payload starts, or 0 unless this is exactly one final, masked frame of under 64 KiB.

    The format is in RFC 6455, section 5.2.
    """
    if len(data) < 6 or not data[0] & _FINAL:
        return 0
    size = data[1] - _MASKED
    if size == _TWO_BYTES:
        return 8 if len(data) == 8 + (data[2] << 8 | data[3]) else 0
    return 6 if size < _TWO_BYTES and len(data) == 6 + size else 0


class FrameReader(asyncio.Protocol):
    """Offers each lone message to `try_handle`, which returns whether it has handled it.

    The socket sets `idle` once it has handled all that was passed on, so that no message overtakes another.
    """

    __slots__ = ("_at_frame_start", "_socket", "_try_handle", "idle")

    def __init__(self, transport: asyncio.Transport, try_handle: Callable[[bytes], bool]) -> None:
        self.idle = False
        self._try_handle = try_handle
        self._at_frame_start = True  # While every read has been a whole frame, the next one starts with a header.
        self._socket = cast(asyncio.Protocol, transport.get_protocol())
        transport.set_protocol(self)

    def data_received(self, data: bytes) -> None:
        """Offer a lone message, or pass the bytes on."""
        if not (start := _payload_start(data)):
            self._at_frame_start = False
        elif self.idle and self._at_frame_start and data[0] == _FINAL_TEXT:
            text = apply_mask(data[start:], data[start - 4 : start])
            if self._try_handle(text):
                return
        self.idle = False
        self._socket.data_received(data)

    def eof_received(self) -> bool | None:
        """Pass the event on to the socket."""
        return self._socket.eof_received()

    def connection_lost(self, exc: Exception | None) -> None:
        """Pass the event on to the socket."""
        self._socket.connection_lost(exc)

    def pause_writing(self) -> None:
        """Pass the event on to the socket."""
        self._socket.pause_writing()

    def resume_writing(self) -> None:
        """Pass the event on to the socket."""
        self._socket.resume_writing()
