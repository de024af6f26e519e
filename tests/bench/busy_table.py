"""What a roll costs at a table with many calls and private sheets."""

import asyncio
from contextlib import ExitStack
from statistics import median

import aiohttp

from tests.harness.api import Api

from .figures import OURS, ratio
from .subjects import Subject, cpu_seconds

SHEETS, CALLS = 1_000, 5_000
ROLLS_A_TURN = 300
SHEET = {"values": {"dex": 3}, "private": True}
CALL = {"purpose": "Stealth", "formula": "1d20+5", "target": 15}
KINDS = "a plain roll", "for a private sheet", "an answer"


def busy_table(rounds):
    """A table with 1,000 private sheets and 5,000 answered calls, against a fresh one; one roll at a time over HTTP"""
    yield "", "", "fresh: CPU µs a roll, with the store's", "busy", "busy ÷ fresh"
    for name in OURS:
        with ExitStack() as stack:
            turns = asyncio.run(_turns(Subject(stack, name), Subject(stack, name), rounds))
        for kind in KINDS:
            fresh, busy = ([turn[kind] for turn in side] for side in zip(*turns, strict=True))
            yield name, kind, f"{median(fresh):.0f}", f"{median(busy):.0f}", ratio(float, busy, fresh)


async def _table(session, subject, sheets=1, calls=0):
    """A GM and a player, at a table where the GM has these private sheets and the player has answered these calls."""
    gm = await Api(session, subject.server.url).table()
    player = await gm.seat()
    for number in range(sheets):
        assert (await gm.call("PUT", f"/sheets/{number}", SHEET)).status == 200
    for _ in range(calls):
        assert (await player.roll(CALL["formula"], call=await _call(gm))).status == 201
    return gm, player


async def _call(gm):
    return (await gm.call("POST", "/calls", CALL))["record"]["seq"]


async def _turn(subject, gm, player):
    """The CPU µs of a roll of each kind. Each call is made just before its answer, and its own cost is not counted."""

    def cpu():
        return sum(map(cpu_seconds, (subject.server, subject.redis, subject.postgres)))

    costs = dict.fromkeys(KINDS, 0.0)
    for _ in range(ROLLS_A_TURN):
        rolls = (
            (player, {"formula": "1d20+5"}),
            (gm, {"formula": "1d20+@{dex}", "character": "0", "visibility": "gm"}),
            (player, {"formula": CALL["formula"], "call": await _call(gm)}),
        )
        for kind, (seat, request) in zip(KINDS, rolls, strict=True):
            before = cpu()
            assert (await seat.send(request)).status == 201
            costs[kind] += (cpu() - before) / ROLLS_A_TURN * 1e6
    return costs


async def _turns(fresh, busy, rounds):
    """For each round, the costs at a new table and at the busy one, which has a store of its own."""
    async with aiohttp.ClientSession() as session:
        seats = await _table(session, busy, SHEETS, CALLS)
        turns = [
            (await _turn(fresh, *await _table(session, fresh)), await _turn(busy, *seats)) for _ in range(rounds + 1)
        ]
    return turns[1:]  # The first warms up.
