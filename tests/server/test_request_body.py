"""Compressed bodies, and JSON that two programs could read in two ways."""

import gzip
import json
import zlib

import pytest
from aiohttp.http_parser import DeflateBuffer

from rollbridge.server.request_parser import MAX_BYTES

pytestmark = pytest.mark.parametrize("store_place", ["sqlite"], indirect=True)

REPLAY = json.dumps({"system": "roll20", "formula": "1d6+1", "faces": [4]}).encode()
BOMB = gzip.compress(b" " * 60_000_000)


def post(api, body, encoding, path="/v1/replay", method="POST"):
    return api.call(method, path, data=body, headers={"Content-Encoding": encoding})


@pytest.mark.parametrize(
    ("encoding", "compress"),
    [
        ("gzip", gzip.compress),
        ("GZIP", gzip.compress),
        ("deflate", zlib.compress),
        ("deflate", lambda body: zlib.compress(body, wbits=-15)),
        ("identity", bytes),
    ],
)
async def test_a_compressed_body_is_read_up_to_the_limit(api, encoding, compress):
    assert (await post(api, compress(REPLAY.ljust(MAX_BYTES)), encoding))["result"]["total"] == 5
    assert (await post(api, compress(REPLAY.ljust(MAX_BYTES + 1)), encoding)).refused == (413, "too_large")


@pytest.mark.parametrize(
    ("body", "encoding", "words"),
    [
        (REPLAY, "gzip", "wrongly encoded"),
        (gzip.compress(REPLAY)[:-4], "gzip", "cut short"),
        (gzip.compress(REPLAY) + b"more", "gzip", "wrongly encoded"),
        (REPLAY, "br", "does not read br"),
    ],
    ids=["not compressed", "cut short", "trailing bytes", "unknown encoding"],
)
async def test_a_body_that_cannot_be_unpacked_says_why(api, body, encoding, words):
    reply = await post(api, body, encoding)
    assert reply.refused == (400, "bad_request")
    assert words in reply.message


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [("POST", "/v1/replay", 413), ("GET", "/healthz", 200), ("POST", "/v1/tables", 401), ("GET", "/nowhere", 404)],
)
async def test_no_body_is_unpacked_past_the_limit(api, monkeypatch, method, path, status):
    unpacked, real = [], zlib.decompressobj

    class Counting:
        def __init__(self, *args, **kwargs):
            self._real = real(*args, **kwargs)

        def decompress(self, *args):
            unpacked.append(data := self._real.decompress(*args))
            return data

        def __getattr__(self, name):
            return getattr(self._real, name)

    monkeypatch.setattr(zlib, "decompressobj", Counting)
    assert DeflateBuffer(type("Out", (), {})(), "gzip").decompressor.decompress_sync(BOMB, 10) == b" " * 10
    assert unpacked.pop() == b" " * 10  # so aiohttp's own unpacking would be counted too
    assert (await post(api, BOMB, "gzip", path, method)).status == status
    assert (await api.call("GET", "/healthz")).status == 200  # on the same connection, so the body has been passed over
    assert sum(map(len, unpacked)) <= MAX_BYTES + 1


@pytest.mark.parametrize(
    ("fields", "key"),
    [
        ('"visibility": "blind", "visibility": "public"', "visibility"),
        ('"visibility": "blind", "visibilit\\u0079": "public"', "visibility"),
        ('"data": {"a": [{"dex": 1, "dex": 9}]}', "dex"),
    ],
)
async def test_a_repeated_key_is_refused_by_http_and_by_socket(gm, fields, key):
    socket, head = await gm.join(), await gm.head()
    reply = await gm.call("POST", "/rolls", data=f'{{"formula": "1d20", {fields}}}')
    assert reply.refused == (400, "bad_request")
    assert f'"{key}" twice' in reply.message
    await socket.ws.send_str(f'{{"type": "roll", "table": "{gm.table}", "id": "x", "formula": "1d20", {fields}}}')
    error = await socket.expect("error")
    assert (error["error"]["message"], error["id"]) == (reply.message, "x")
    assert await gm.head() == head


async def test_one_key_may_stand_in_several_objects(gm):
    reply = await gm.roll("@{a.n}+@{b.n}", data={"a": {"n": 1}, "b": {"n": 2}}, label='"n": 1, "n": 2')
    assert reply["record"]["roll"]["result"]["total"] == 3
