"""Turns the bytes of a WebSocket into messages, with the parser of the `websockets` package, which does no I/O."""

import logging

from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import Protocol, Side

from rollbridge.server.request_parser import MAX_BYTES

_PIECE_BYTES = 1024  # One read may hold 40,000 frames, and parsing them all at once would stop every table.

_log = logging.getLogger(__name__)
_log.setLevel(logging.WARNING)  # Below this level the parser would log each frame, with its token.


class MessageParser:
    """Holds what a socket has sent, and parses it a piece at a time."""

    __slots__ = ("_fragments", "_frames", "_protocol", "_unparsed")

    def __init__(self) -> None:
        self._protocol = Protocol(Side.SERVER, max_size=MAX_BYTES, logger=_log)
        self._unparsed = bytearray()
        self._frames: list[Frame] = []  # The oldest is last.
        self._fragments = bytearray()

    def feed(self, data: bytes) -> None:
        """Add bytes that were read."""
        self._unparsed += data

    @property
    def has_more(self) -> bool:
        """Whether `step` has anything left to do."""
        return bool(self._frames or self._unparsed)

    @property
    def close_code(self) -> int | None:
        """The code to close with, once every message before the client's close frame, or its bad frame, is taken."""
        if self._frames or (close := self._protocol.close_sent) is None:
            return None
        return CloseCode.NORMAL_CLOSURE if self._protocol.close_rcvd else close.code

    def step(self) -> tuple[Opcode, bytes] | None:
        """Take the next frame, if one is complete, and return its kind and its payload.

        Any whole message counts as `TEXT`. A fragment that does not end one is an empty `CONT`.
        """
        if not self._frames:
            self._protocol.receive_data(self._unparsed[:_PIECE_BYTES])
            del self._unparsed[:_PIECE_BYTES]
            self._protocol.data_to_send()  # These replies are dropped, since the socket sends its own in their turn.
            self._frames = [frame for frame in reversed(self._protocol.events_received()) if isinstance(frame, Frame)]
        if not self._frames or (frame := self._frames.pop()).opcode is Opcode.CLOSE:
            return None
        if frame.opcode is Opcode.PING or frame.opcode is Opcode.PONG:
            return frame.opcode, bytes(frame.data)
        self._fragments += frame.data
        if not frame.fin:
            return Opcode.CONT, b""
        message = bytes(self._fragments)
        self._fragments.clear()
        return Opcode.TEXT, message
