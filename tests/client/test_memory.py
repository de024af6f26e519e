"""A state folder that is shared with the first release."""

import os
import subprocess
import sys

import pytest

from rollbridge.client import Memory, Refused, Seat
from rollbridge.client.memory import SeatMemory
from rollbridge.protocol.requests import RollRequest
from tests.harness.processes import PATIENCE

RELEASED_ROLL = """
import asyncio, sys
from rollbridge.client import Memory, Seat

async def main(link, folder):
    with Memory(folder) as memory:
        async with Seat(link, memory=memory) as seat:
            print((await seat.roll("1d20")).record.nonce)

asyncio.run(main(*sys.argv[1:]))
"""


def released_roll(released_code, link, folder):
    released = subprocess.run(
        [sys.executable, "-c", RELEASED_ROLL, link, folder],
        env=os.environ | {"PYTHONPATH": str(released_code / "service")},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
    )
    return released.stdout, released.stderr


async def test_the_release_reads_a_witnessed_and_strict_request_and_keeps_its_nonce(service, released_code, tmp_path):
    link = service.create_table()["link"]
    with Memory(tmp_path) as memory:
        async with Seat(link, memory=memory, witness=True) as seat:
            with pytest.raises(Refused):
                await seat.roll("1d20 adv", strict=True)
            (sent,) = seat._checker.memory._requests("state = 'refused'")
    assert sent.request.witnessed
    assert released_roll(released_code, link, tmp_path) == (f"{sent.request.nonce}\n", "")


def test_a_request_that_is_forgotten_leaves_no_mark(monkeypatch):
    monkeypatch.setattr("rollbridge.client.memory._REQUESTS_KEPT", 2)
    with Memory() as memory:
        seat = SeatMemory(memory, "table", "seat")
        for number in range(5):
            seat.save_request(request := RollRequest("1d20", id=str(number), witnessed=number != 3, call=number))
            seat.mark(request, "done")
        assert [seat.request(id_).request.witnessed for id_ in "34"] == [False, True]
        assert seat._run("SELECT id FROM asked_witnessed WHERE seat = ?1") == [("4",)]
        assert seat._run("SELECT id FROM asked_options WHERE seat = ?1") == [("3",), ("4",)]


async def test_the_release_reads_a_request_with_later_fields_and_keeps_its_nonce(service, released_code, tmp_path):
    link = service.create_table()["link"]
    with Memory(tmp_path) as memory:
        async with Seat(link, memory=memory) as seat:
            with pytest.raises(Refused):
                await seat.roll("1d20", call=0, show="total", target=0)
            (sent,) = seat._checker.memory._requests("state = 'refused'")
    assert (sent.request.call, sent.request.show, sent.request.target) == (0, "total", 0)
    assert released_roll(released_code, link, tmp_path) == (f"{sent.request.nonce}\n", "")


@pytest.mark.parametrize(
    ("remembered", "again", "rolls"),
    [(None, None, 1), (None, "public", 1), ("public", None, 1), (None, "gm", 2), ("gm", None, 2)],
)
async def test_a_public_roll_is_resent_with_or_without_its_visibility(crook, victim, remembered, again, rolls):
    """The first release leaves a public roll's visibility out of what it remembers."""
    request = RollRequest("1d20", visibility=remembered, id="lost", commit=victim.info.you.commit, nonce="n")
    victim._checker.memory.save_request(request)
    crook.roll({"id": "lost", "visibility": remembered or "public"})
    assert (await victim.roll("1d20", visibility=again)).record.seq == 2 + rolls
