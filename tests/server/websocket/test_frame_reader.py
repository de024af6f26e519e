"""The fast path that reads rolls, held to the plain way."""

import asyncio
import json
import struct
from functools import partial
from types import SimpleNamespace

import pytest
from aiohttp import WSMsgType
from hypothesis import example, given
from hypothesis import strategies as st

from rollbridge.server.websocket import session
from rollbridge.server.websocket.frame_reader import FrameReader
from tests.harness.processes import eventually

pytestmark = pytest.mark.both_loops

TEXT = 0x81


def frame(first, payload, mask=bytes(4)):
    size = len(payload)
    if size < 126:
        length = bytes([0x80 | size])
    else:
        length = struct.pack(">BH", 0xFE, size) if size < 65_536 else struct.pack(">BQ", 0xFF, size)
    if mask is None:
        return bytes([first, length[0] & 0x7F]) + length[1:] + payload
    return bytes([first]) + length + mask + bytes(byte ^ mask[at % 4] for at, byte in enumerate(payload))


def read(pieces):
    """Each piece, with the message that was taken from it or None. The socket is always idle again at once."""
    taken, passed = [], []
    socket = SimpleNamespace(data_received=passed.append)
    transport = SimpleNamespace(get_protocol=lambda: socket, set_protocol=lambda _: None)
    frame_reader = FrameReader(transport, lambda text: not taken.append(text))
    for piece in pieces:
        frame_reader.idle = True
        frame_reader.data_received(piece)
        assert len(taken) + len(passed) == 1
        assert passed == [] or (passed.pop() == piece and not frame_reader.idle)
        yield taken.pop() if taken else None


@pytest.mark.parametrize("size", [0, 1, 125, 126, 127, 65_535, 65_536])
def test_a_lone_text_frame_is_unmasked_if_it_is_short_enough(size):
    payload = bytes(at * 7 % 256 for at in range(size))
    assert list(read([frame(TEXT, payload, b"\0\xff\x07a")])) == [payload if size < 65_536 else None]


LOOK_ALIKE = frame(TEXT, b"inside another")
_frames = st.tuples(
    st.sampled_from([TEXT, TEXT, TEXT, 0x01, 0x00, 0x80, 0x82, 0x88, 0x89, 0xC1]),
    st.binary(max_size=200) | st.just(LOOK_ALIKE),
    st.binary(min_size=4, max_size=4) | st.sampled_from([bytes(4), None]),
)


@given(st.lists(st.tuples(_frames, st.sampled_from(["whole", "whole", "with the next", 1, 6])), max_size=6))
@example([((TEXT, LOOK_ALIKE, bytes(4)), 6)])
@example([((0x01, b"begun", bytes(4)), "whole"), ((TEXT, b"cuts in", bytes(4)), "whole")])
def test_just_the_lone_messages_are_taken_until_the_stream_is_first_out_of_step(sent):
    pieces, expected, held, in_step = [], [], b"", True
    for (first, payload, mask), how in sent:
        data, held = held + frame(first, payload, mask), b""
        if how == "with the next":
            held, in_step = data, False
            continue
        parts = [data] if how == "whole" or how >= len(data) else [data[:how], data[how:]]
        in_step = in_step and len(parts) == 1 and mask is not None and first >= 0x80
        pieces += parts
        expected += [payload if in_step and first == TEXT else None] * len(parts)
    assert list(read(pieces)) == expected


async def test_a_roll_goes_by_the_frame_reader_and_a_refused_one_is_answered_once(gm, monkeypatch):
    socket, handled = await gm.join(), []
    monkeypatch.setattr(session.Session, "try_handle_at_once", _noting(handled, session.Session.try_handle_at_once))
    await socket.send("roll", table=gm.table, formula="1d20")
    await socket.until("rolled")
    await socket.send("roll", table="elsewhere", formula="1d20")
    assert await socket.refusal() == "unauthorized"
    assert (await socket.settled(), handled) == ([2], [True, False, False])


def _noting(answers, method):
    def noted(*args):
        answers.append(method(*args))
        return answers[-1]

    return noted


async def test_a_roll_does_not_overtake_one_that_waits_behind_a_join(api, gm, store, monkeypatch):
    socket, other = await gm.join(), await api.table()
    reading, go, plain = asyncio.Event(), asyncio.Event(), store.read

    async def held(*args):
        reading.set()
        await go.wait()
        return await plain(*args)

    monkeypatch.setattr(store, "read", held)
    await socket.send("join", table=other.table, token=other.token)
    await reading.wait()
    for id_, send in ("first", socket.ws.send_bytes), ("second", partial(socket.ws.send_frame, opcode=WSMsgType.TEXT)):
        await send(json.dumps({"type": "roll", "table": gm.table, "formula": "1d20", "id": id_}).encode())
        await api.call("GET", "/healthz")  # by now it has been read
    go.set()
    await socket.until("joined")
    await socket.up_to(3)
    assert [entry["record"]["id"] for entry in socket.entries] == ["first", "second"]


async def test_rolls_that_come_one_by_one_are_held_to_the_bound_in_flight(api, gm, store, monkeypatch):
    socket = await gm.join()
    with monkeypatch.context() as patch:
        patch.setattr(store, "flush", lambda: None)
        for _ in range(100):
            await socket.send("roll", table=gm.table, formula="1")
            await api.call("GET", "/healthz")
        queue = api.context.service.write_queues._busy[gm.table].jobs
        await eventually(lambda: len(queue) >= session._MOST_IN_FLIGHT)
        most = len(queue)
    store.flush()
    assert most == session._MOST_IN_FLIGHT
    assert await socket.up_to(101) == list(range(2, 102))
