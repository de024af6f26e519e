"""The floor: a bare aiohttp broadcast, with no dice, checks or store. python floor.py PORT MESSAGE_BYTES [REDIS_PORT]

With a Redis it adds each message to a Stream first, and nothing else: the least that a stored roll can wait.
"""

import asyncio
import sys
from collections import defaultdict, deque

import hiredis
import msgspec
from aiohttp import WSMsgType, web

PORT, SIZE, *REDIS_PORT = map(int, sys.argv[1:])
ENTRY = b'{"type":"entry","id":"%b","padding":"%b"}'
ROLLED = b'{"type":"rolled","id":"%b","padding":"%b"}'
PADDING = b"x" * (SIZE - len(ENTRY % (b"~00000000", b"")))

tables = defaultdict(list)


class Redis(asyncio.Protocol):
    def connection_made(self, transport):
        self.transport, self.reader, self.waiting = transport, hiredis.Reader(), deque()

    def add(self, key, entry):
        self.transport.write(hiredis.pack_command(("XADD", key, "*", "row", entry)))
        self.waiting.append(stored := asyncio.get_running_loop().create_future())
        return stored

    def data_received(self, data):
        self.reader.feed(data)
        while reply := self.reader.gets():
            assert isinstance(reply, bytes), reply
            self.waiting.popleft().set_result(None)


redis = Redis() if REDIS_PORT else None


async def connect(_):
    if redis:
        await asyncio.get_running_loop().create_connection(lambda: redis, "127.0.0.1", *REDIS_PORT)


async def socket(request):
    ws = web.WebSocketResponse(compress=False, decode_text=False)
    await ws.prepare(request)
    async for message in ws:
        frame = msgspec.json.decode(message.data)
        if frame["type"] == "join":
            tables[frame["table"]].append(ws)
            await ws.send_str('{"type":"live"}')
            continue
        parts = frame["id"].encode(), PADDING
        entry = ENTRY % parts
        if redis:
            await redis.add(frame["table"], entry)
        for other in tables[frame["table"]]:
            await other.send_frame(entry, WSMsgType.TEXT)
        await ws.send_frame(ROLLED % parts, WSMsgType.TEXT)
    return ws


app = web.Application()
app.on_startup.append(connect)
app.router.add_get("/v1/ws", socket)
web.run_app(app, host="127.0.0.1", port=PORT, backlog=4096, print=None, access_log=None)
