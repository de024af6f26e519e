"""Answers a WebSocket's opening request, and takes its connection away from aiohttp.

aiohttp would keep the request, its parser and two tasks for as long as the socket is open. They are most of the memory
of an idle socket.
"""

import asyncio
from typing import Any, cast

from aiohttp import hdrs, web
from websockets.utils import accept_key

from rollbridge.protocol.errors import RequestError
from rollbridge.server.responses import send


class _EarlyBytes(bytearray):
    """Stands in for aiohttp's frame parser, to collect what a client sent without waiting for the answer."""

    feed_data = bytearray.extend

    def feed_eof(self) -> None:
        """Do nothing, since the connection goes on."""


async def accept(request: web.Request) -> web.StreamResponse:
    """Send the answer that opens a socket, or refuse the request.

    Compression is never agreed. It would cost 4 times the CPU and 8 times the memory, and no frame could be shared.
    """
    if not web.WebSocketResponse(compress=False).can_prepare(request):
        raise RequestError("bad_request", "This is a WebSocket. Connect to it with ws:// or wss://.")
    key = accept_key(request.headers[hdrs.SEC_WEBSOCKET_KEY])
    headers = {hdrs.UPGRADE: "websocket", hdrs.CONNECTION: "upgrade", hdrs.SEC_WEBSOCKET_ACCEPT: key}
    response = web.StreamResponse(status=101, headers=headers)
    await send(request, response)
    return response


def take_transport(request: web.Request) -> tuple[asyncio.Transport, bytes]:
    """Make aiohttp forget an open connection without closing it. Return it, with any bytes that followed the request.

    The caller must give the transport a new protocol before it awaits anything.
    """
    http, transport, early = request.protocol, request.transport, _EarlyBytes()
    assert transport
    http.set_parser(cast(Any, early))
    http.transport = None
    http.connection_lost(None)
    return transport, bytes(early)
