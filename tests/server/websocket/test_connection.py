"""The socket's own protocol, spoken byte by byte."""

import asyncio
import gc
import json
import logging
import struct
from urllib.parse import urlsplit

import pytest
from aiohttp import web

from rollbridge.server.request_parser import MAX_BYTES
from rollbridge.server.websocket import connection
from rollbridge.server.websocket.message_parser import MessageParser
from rollbridge.server.websocket.session import Session
from tests.harness.processes import PATIENCE, eventually
from tests.server.websocket.test_frame_reader import frame

pytestmark = pytest.mark.both_loops

TEXT, CLOSE, PING, PONG = 0x81, 0x88, 0x89, 0x8A
REQUEST = (  # The key is the example of RFC 6455, section 1.3.
    b"GET /v1/ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
    b"Sec-WebSocket-Extensions: permessage-deflate\r\n\r\n"
)
ASK, ANSWER = b'{"type":"ping"}', (TEXT, b'{"type":"pong"}')


class RawSocket:
    def __init__(self, reader, writer, answer):
        self.reader, self.writer, self.answer = reader, writer, answer

    async def next(self):
        async with asyncio.timeout(PATIENCE):
            first, size = await self.reader.readexactly(2)
            if size == 126:
                size = int.from_bytes(await self.reader.readexactly(2))
            return first, await self.reader.readexactly(size)

    async def close_code(self):
        first, payload = await self.next()
        assert first == CLOSE
        return int.from_bytes(payload[:2])

    async def rest(self):
        return await asyncio.wait_for(self.reader.read(), PATIENCE)


@pytest.fixture
async def connect():
    writers = []

    async def open_socket(api, early=b""):
        reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(api.url).port)
        writers.append(writer)
        writer.write(REQUEST + early)
        return RawSocket(reader, writer, await reader.readuntil(b"\r\n\r\n"))

    yield open_socket
    for writer in writers:
        writer.transport.abort()


def message(type_, **fields):
    return frame(TEXT, json.dumps({"type": type_, **fields}).encode())


def none_is_open(api):
    return b"\nrollbridge_sockets 0.0" in api.context.metrics.render()


async def test_the_answer_accepts_the_key_and_agrees_to_nothing_else(api, connect):
    status, *lines = (await connect(api)).answer.decode().strip().split("\r\n")
    headers = {name.lower(): value for name, value in (line.split(": ") for line in lines)}
    assert status == "HTTP/1.1 101 Switching Protocols"
    assert headers["sec-websocket-accept"] == "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="
    assert headers.keys() == {"upgrade", "connection", "sec-websocket-accept", "date", "server"}


async def test_an_open_socket_keeps_no_request_and_no_task(api, gm):
    def held():
        gc.collect()
        return sum(isinstance(one, web.BaseRequest) for one in gc.get_objects()) + len(asyncio.all_tasks())

    before = held()
    sockets = [await gm.join() for _ in range(20)]
    await eventually(lambda: held() < before + len(sockets) // 2)
    await gm.roll()
    assert [await socket.settled() for socket in sockets] == [[2]] * 20


@pytest.mark.parametrize("early", [3, 21, 25])
async def test_bytes_that_come_with_the_request_are_read(api, connect, early):
    sent = frame(TEXT, ASK) * 2
    socket = await connect(api, sent[:early])
    socket.writer.write(sent[early:])
    assert [await socket.next(), await socket.next()] == [ANSWER, ANSWER]


@pytest.mark.parametrize("piece", [1, 7, 1_000])
async def test_fragments_are_joined_round_a_ping_however_they_are_read(api, connect, piece):
    socket = await connect(api)
    sent = frame(0x01, ASK[:4], b"mask") + frame(PING, b"there?") + frame(0x00, b"") + frame(0x80, ASK[4:], b"\xff012")
    for start in range(0, len(sent), piece):
        socket.writer.write(sent[start : start + piece])
        await api.call("GET", "/healthz")  # by now it has been read
    socket.writer.write(frame(TEXT, ASK))
    assert [await socket.next() for _ in range(3)] == [(PONG, b"there?"), ANSWER, ANSWER]


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        pytest.param(frame(CLOSE, b""), 1000, id="close"),
        pytest.param(frame(CLOSE, struct.pack(">H", 1001)) + frame(TEXT, ASK), 1000, id="text after close"),
        pytest.param(frame(CLOSE, struct.pack(">H", 999)), 1002, id="no such code"),
        pytest.param(frame(TEXT, ASK, None), 1002, id="no mask"),
        pytest.param(frame(0xC1, ASK), 1002, id="compressed"),
        pytest.param(frame(0x83, ASK), 1002, id="no such opcode"),
        pytest.param(frame(0x80, ASK), 1002, id="nothing to continue"),
        pytest.param(frame(0x01, b"{") + frame(TEXT, ASK), 1002, id="text among fragments"),
        pytest.param(frame(PING, bytes(126)), 1002, id="long ping"),
        pytest.param(struct.pack(">BBQ", TEXT, 0xFF, 2**63), 1009, id="huge header"),
        pytest.param(frame(0x01, bytes(MAX_BYTES)) + frame(0x80, b" ")[:2], 1009, id="long in sum"),
    ],
)
async def test_a_close_or_a_bad_frame_ends_the_socket_after_the_frames_before_it(api, connect, sent, code):
    socket = await connect(api)
    socket.writer.write(frame(TEXT, ASK) + sent)
    assert (await socket.next(), await socket.close_code(), await socket.rest()) == (ANSWER, code, b"")
    await eventually(lambda: none_is_open(api))


async def test_a_flood_of_empty_fragments_is_slowed_and_still_read(start_api, connect, monkeypatch):
    api, pauses, throttle = await start_api(rate_limit=2), [], Session.throttle

    def noted(session):
        pauses.append(throttle(session))
        return pauses[-1]

    monkeypatch.setattr(Session, "throttle", noted)
    socket = await connect(api, frame(0x01, ASK) + frame(0x00, b"") * 50 + frame(0x80, b""))
    assert await socket.next() == ANSWER
    assert len(pauses) == 52 and any(pauses)


async def test_rolls_are_stored_though_their_sender_hangs_up_at_once(api, gm, connect):
    socket = await connect(api)
    rolls = message("roll", table=gm.table, formula="1d6") * 100
    socket.writer.write(message("join", table=gm.table, token=gm.token) + rolls)
    socket.writer.write_eof()

    async def stored():
        return (await gm.head())["seq"] == 101

    await eventually(stored)
    await eventually(lambda: none_is_open(api) and not api.context.service.broadcasts._broadcasts)


async def test_a_closing_socket_takes_no_roll_and_is_cut_off_if_it_never_answers(api, gm, connect, monkeypatch):
    monkeypatch.setattr(connection, "_CLOSING_SECONDS", 1)
    socket = await connect(api, message("join", table=gm.table, token=gm.token))
    assert [json.loads((await socket.next())[1])["type"] for _ in range(2)] == ["joined", "live"]
    (subscription,) = api.context.service.broadcasts._broadcasts[gm.table].up_to_date
    subscription._subscriber._connection.close(4008)
    assert await socket.close_code() == 4008
    socket.writer.write(message("roll", table=gm.table, formula="1d6"))
    assert (await socket.rest(), (await gm.head())["seq"]) == (b"", 1)
    await eventually(lambda: none_is_open(api))


async def test_the_deadline_to_join_ends_a_join_that_waits_for_the_store(start_api, store, monkeypatch):
    api = await start_api(join_within=1)
    gm, socket = await api.table(), await api.socket()
    monkeypatch.setattr(store, "read", lambda *_: asyncio.Event().wait())
    await socket.send("join", table=gm.table, token=gm.token)
    assert await socket.next() == {"type": "closed", "code": 1008}
    await eventually(lambda: none_is_open(api))


async def test_a_socket_is_not_read_while_a_message_waits(api, gm, store, connect, monkeypatch):
    go, plain = asyncio.Event(), store.read

    async def held(*args):
        await go.wait()
        return await plain(*args)

    monkeypatch.setattr(store, "read", held)
    socket = await connect(api, message("join", table=gm.table, token=gm.token))
    (transport,) = (one.transport for one in gc.get_objects() if isinstance(one, connection.Socket) and one._waiting)
    socket.writer.write(frame(TEXT, ASK.ljust(60_000)) * 10)
    await eventually(lambda: not transport.is_reading())
    go.set()
    assert [await socket.next() for _ in range(12)][2:] == [ANSWER] * 10


def test_a_flood_is_parsed_a_piece_at_a_time_and_never_logged(caplog):
    caplog.set_level(logging.DEBUG)
    parser = MessageParser()
    parser.feed(frame(TEXT, b"a token") * 10_000)
    assert parser.step()[1] == b"a token"
    assert len(parser._frames) < 100
    messages = 1
    while parser.has_more:
        messages += bool(parser.step())
    assert (messages, caplog.records) == (10_000, [])
