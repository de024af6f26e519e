"""Two processes on one Redis race over one answer, one value, one turn and one reveal."""

import asyncio

import pytest

from tests.harness.api import Api

ROUNDS = 15


@pytest.fixture
async def gms(pair, session):
    """One GM's seat, through each process."""
    apis = [Api(session, service.url) for service in pair]
    gm = await apis[0].table()
    yield [gm.through(api) for api in apis]
    await gm.verified()


async def test_of_two_answers_one_counts_and_none_counts_after_a_close(gms):
    mara = await gms[0].seat()
    for number in range(ROUNDS):
        seq = (await gms[0].call("POST", "/calls", {"purpose": "Stealth", "formula": "1d20"}))["record"]["seq"]
        closing = [gms[1].call("POST", f"/calls/{seq}/close")] if number % 2 else []
        replies = await asyncio.gather(*(mara.through(gm.api).roll(call=seq) for gm in gms), *closing)
        made = [reply["record"]["seq"] for reply in replies[:2] if reply.status == 201]
        refused = [reply.refused[1] for reply in replies[:2] if reply.status != 201]
        assert refused == ["already_answered"] or (closing and refused == ["call_closed"] * 2)
        for gm in gms:
            assert [seat["roll"] for seat in (await gm.call("GET", f"/calls/{seq}"))["seats"] if "roll" in seat] == made


@pytest.mark.parametrize("private", [False, True])
async def test_every_change_counts_once_though_both_processes_get_it(gms, private):
    await gms[0].call("PUT", "/sheets/Troll", {"values": {"hp": 1_000}, "private": private})

    async def strike(gm, damage):
        for number in range(ROUNDS):
            change = {"value": "hp", "by": -damage, "id": f"{damage} {number}"}
            assert (await gm.call("POST", "/sheets/Troll/changes", change)).status == 200

    await asyncio.gather(*(strike(gm, damage) for gm in gms for damage in (1, 10)))
    sheets = [await gm.call("GET", "/sheets/Troll") for gm in gms]
    assert [sheet["values"]["hp"] for sheet in sheets] == [1_000 - 11 * ROUNDS] * 2
    if private:
        replies = await asyncio.gather(*(gm.call("POST", f"/records/{sheets[0]['seq']}/reveal") for gm in gms))
        assert sorted(reply.status for reply in replies) == [200, 201]
        assert len(await gms[0].entries(kind="unseal")) == 1 + 2 * ROUNDS


async def test_hidden_turns_make_no_record_and_yet_none_is_lost_or_taken_twice(gms):
    added = [{"name": f"Imp {number}", "score": -number, "hidden": number > 0} for number in range(4 * ROUNDS)]
    fight = await gms[0].call("POST", "/initiative", {"add": added})
    ids, head = [combatant["id"] for combatant in fight["order"]], await gms[0].head()
    for number in range(ROUNDS):
        await asyncio.gather(*(gm.call("POST", "/initiative/turn", {}) for gm in gms))
        seen = {"round": 1, "turn": ids[3 * number + 2]}
        await asyncio.gather(*(gm.call("POST", "/initiative/turn", seen) for gm in gms))
        assert [(await gm.call("GET", "/initiative"))["turn"] for gm in gms] == [ids[3 * number + 3]] * 2
    assert await gms[1].head() == head
