"""Answers that are asked for and never read."""

import asyncio

import pytest

from rollbridge.server import slow_readers
from tests.harness.processes import eventually
from tests.harness.unread import Unread

pytestmark = [pytest.mark.parametrize("store_place", ["sqlite"], indirect=True), pytest.mark.both_loops]

END_OF_CHUNKS = b"\r\n0\r\n\r\n"


def dropped(api):
    return api.context.metrics.slow_readers._value.get()


def waiting(api, key):
    """How many writes are waiting for a client."""
    return sum(bool(one.get_write_buffer_size()) for one in api.context.slow_readers._waiting.get(key, ()))


@pytest.fixture
async def large(gm):
    """A table whose log and sheets are more than the system's buffers hold."""
    for number in range(130):
        assert (await gm.call("PUT", f"/sheets/{number}", {"values": {}, "notes": "n" * 65_000})).status == 200
    return gm


@pytest.fixture
def ask():
    asked = []

    async def get(*args, **more):
        asked.append(await Unread.get(*args, **more))
        assert asked[-1].status == 200
        return asked[-1]

    yield get
    for one in asked:
        one.close()


@pytest.mark.parametrize("path", ["/log", "/sheets"])
async def test_a_streamed_answer_has_a_deadline_and_cannot_pass_for_whole(start_api, large, ask, path):
    api = await start_api(stalled=0.5)
    unread = await ask(api.url, f"/v1/tables/{large.table}{path}", large.token)
    await eventually(lambda: dropped(api) == 1)
    assert not (await unread.rest()).endswith(END_OF_CHUNKS)
    await eventually(lambda: not api.context.slow_readers._waiting)


@pytest.mark.parametrize("path", ["/openapi.json", "/docs/swagger-ui-bundle.js", "/foundry/module.zip"])
async def test_so_has_an_answer_that_needs_no_token(start_api, ask, path):
    api = await start_api(stalled=0.5)
    unread = await ask(api.url, path, times=200)
    await eventually(lambda: dropped(api) == 1)
    assert (await unread.rest()).count(b"HTTP/1.1 200 OK") < 199


async def test_past_a_seats_bound_its_oldest_is_cut_and_nobody_is_locked_out(api, large, ask, monkeypatch):
    monkeypatch.setattr(slow_readers, "SEAT_BYTES", 3 * slow_readers.LEAST_BYTES)
    other, path = await large.seat(), f"/v1/tables/{large.table}/sheets"
    await ask(api.url, path, other.token)
    unread = []
    for count in 2, 3, 4, 4, 4:
        unread.append(await ask(api.url, path, large.token))
        await eventually(lambda count=count: waiting(api, "127.0.0.1") == count)
    assert dropped(api) == 2
    assert not (await unread[0].rest()).endswith(END_OF_CHUNKS)
    assert len((await large.call("GET", "/sheets"))["sheets"]) == 130


async def test_an_address_has_a_bound_over_all_its_seats(api, large, ask, monkeypatch):
    monkeypatch.setattr(slow_readers, "ADDRESS_BYTES", 2 * slow_readers.LEAST_BYTES)
    seats, path = [await large.seat() for _ in range(4)], f"/v1/tables/{large.table}/log"
    await ask(api.url, path, large.token)
    for seat in seats:
        await ask(api.url, path, seat.token, source="127.0.0.2")
    await eventually(lambda: (dropped(api), waiting(api, "127.0.0.2"), waiting(api, "127.0.0.1")) == (2, 2, 1))


async def test_many_answers_at_once_all_arrive_if_they_are_read(large):
    pages = await asyncio.gather(*(large.entries(limit=4) for _ in range(100)))
    assert [len(page) for page in pages] == [4] * 100


async def test_a_socket_that_does_not_read_its_catch_up_has_the_same_deadline(start_api, large):
    api = await start_api(stalled=0.5)
    deaf = await large.through(api).join(await api.narrow_socket(), after=-1)
    await eventually(lambda: dropped(api) == 1)
    while (frame := await deaf.next())["type"] == "entry":
        pass
    assert frame["type"] == "closed"
    assert deaf.seqs == list(range(len(deaf.seqs))) != list(range(132))
