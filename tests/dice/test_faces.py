import hmac
import json
import struct
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollbridge.dice import MAX_FACES, BadFaces, ListedFaces, SeededFaces, Void, commit_of
from rollbridge.dice.hmac_sha256 import hmac_sha256

STREAMS = json.loads((Path(__file__).parents[1] / "vectors.json").read_text("utf-8"))["streams"]


@pytest.mark.parametrize("vector", STREAMS, ids=lambda vector: vector["nonce"] or "no nonce")
def test_the_stream_matches_the_vectors(vector):
    seed = bytes.fromhex(vector["seed"])
    faces = SeededFaces(seed, vector["nonce"])
    assert commit_of(seed) == vector["commit"]
    assert [faces.draw(sides) for sides in vector["sides"]] == vector["faces"]


@given(st.binary(min_size=32, max_size=32), st.text(max_size=128))
def test_the_stream_is_the_hmac_of_the_nonce_and_each_block_number(seed, nonce):
    blocks = b"".join(hmac.digest(seed, f"{nonce}:{block}".encode(), "sha256") for block in range(12))
    assert SeededFaces(seed, nonce).draw_many(96, 2**32) == [word + 1 for word in struct.unpack(">96I", blocks)]


def test_drawing_many_is_drawing_one_at_a_time():
    one, many = SeededFaces(bytes(32), "n"), SeededFaces(bytes(32), "n")
    assert [one.draw(900_000_000) for _ in range(50)] == many.draw_many(3, 900_000_000) + many.draw_many(
        47, 900_000_000
    )


def test_a_draw_past_the_budget_is_void_and_draws_nothing():
    faces = SeededFaces(bytes(32), "")
    faces.draw_many(MAX_FACES - 1, 6)
    with pytest.raises(Void, match="dice_budget"):
        faces.draw_many(2, 6)
    assert faces.drawn == MAX_FACES - 1
    assert 1 <= faces.draw(6) <= 6


@pytest.mark.parametrize(
    ("listed", "words"), [([3], "at least 2 faces"), ([3, 7], "number 2 is 7"), ([0, 1], "1 is 0")]
)
def test_listed_faces_must_fit(listed, words):
    with pytest.raises(BadFaces, match=words):
        ListedFaces(listed).draw_many(2, 6)


@pytest.mark.parametrize("key_length", [0, 1, 32, 63, 64, 65, 200])
@given(st.data(), st.binary(max_size=200))
def test_the_two_hashes_give_what_the_hmac_module_gives(key_length, data, message):
    key = data.draw(st.binary(min_size=key_length, max_size=key_length))
    assert hmac_sha256(key, message) == hmac.digest(key, message, "sha256")
