"""What a wall shows of witnessed, revealed, sealed and long rolls, and how it copes with many tables."""

import asyncio
import json

import pytest

from rollbridge.ledger.verifier import verify
from rollbridge.operations.organisers import wall as wall_reader
from tests.harness.convention import Organiser
from tests.harness.witness import Witness, witnessed_roll


@pytest.fixture
async def organiser(api):
    return await Organiser.add(api)


async def read_all(wall):
    """The answers up to the first that has nothing new."""
    pages = []
    while (page := await wall.read())["rolls"] or page["tables"]:
        pages.append(page.body)
    return pages


async def test_witnessed_rolls_and_their_reveals_come_with_their_intents_as_behind_a_proof_link(api, organiser):
    gm, wall = await organiser.table(), await organiser.wall()
    mara = await gm.seat()
    witnesses = [await Witness.ready(seat) for seat in (gm, mara)]
    made = [await witnessed_roll(mara, witnesses, visibility=visibility) for visibility in ("public", "gm")]
    (intent, public), (hidden_intent, hidden) = ((intent, reply["record"]) for intent, reply in made)
    tokens = [(await mara.call("GET", f"/records/{one['seq']}/proof"))["token"] for one in (intent, hidden)]

    async def opened():
        return [(await api.call("GET", "/v1/proof", token)).body for token in tokens]

    assert (await wall.read())["rolls"] == [
        {"record": public, "text": made[0][1]["text"], "who": "Mara", "intent": intent}
    ]
    assert [(report.sound, report.counts.sealed) for report in map(verify, await opened())] == [(True, 0), (True, 1)]

    await gm.call("DELETE", f"/seats/{mara.id}")
    reveal = await gm.call("POST", f"/records/{hidden['seq']}/reveal")
    assert (await wall.read())["rolls"] == [
        {"record": reveal["record"], "text": reveal["text"], "who": "Mara", "original": hidden, "intent": hidden_intent}
    ]
    first, second = await opened()
    assert (first["receipt"][-2:], verify(second).sound) == ([intent, public], True)
    assert second["receipt"][-3:] == [hidden_intent, hidden, reveal["record"]]


async def test_neither_a_wall_nor_a_proof_nor_a_transcript_shows_a_sealed_verdict_or_a_private_sheet(api, organiser):
    gm, wall = await organiser.table(), await organiser.wall()
    mara, fan = await gm.seat(), await gm.seat("Fan", "spectator")
    await wall.read()
    await gm.call("PUT", "/sheets/Gnarlbeard", {"values": {"claw": 7731977}, "private": True})
    asked = {"purpose": "Stealth", "formula": "1d20", "target": -987654321, "sealed": True}
    answer = await mara.roll(call=(await gm.call("POST", "/calls", asked))["record"]["seq"])
    shown = await gm.roll("@{claw} - 7731958", character="Gnarlbeard", visibility="gm", show="total")
    page = await wall.read()
    spectators = [entry for entry in await fan.entries() if entry["record"]["kind"] == "roll"]
    assert [{"record": one["record"], "text": one["text"]} for one in page["rolls"]] == spectators
    assert len(spectators) == 2

    public = [json.dumps(page.body)]
    for roll in answer, shown:
        token = (await gm.call("GET", f"/records/{roll['record']['seq']}/proof"))["token"]
        public.append(json.dumps((await api.call("GET", "/v1/proof", token))["receipt"]))
    for format_ in "html", "markdown", "csv":
        for seat in gm, mara:
            public.append((await seat.call("GET", f"/transcript?role=player&format={format_}")).body.decode())
    assert [word for word in ("Gnarlbeard", "7731977", "987654321", "passed") if word in str(public)] == []


async def test_long_rolls_are_spread_over_answers_and_hold_up_no_other_table(organiser):
    busy, quiet, wall = await organiser.table(), await organiser.table(), await organiser.wall()
    await wall.read()
    long = [(await busy.roll("1000d6"))["record"] for _ in range(20)]
    short = (await quiet.roll())["record"]
    first, *rest = [[one["record"] for one in page["rolls"]] for page in await read_all(wall)]
    assert (first[-1], len(first) < 10) == (short, True)
    assert first[:-1] + [record for page in rest for record in page] == long


async def test_tables_that_do_not_fit_one_answer_come_in_the_next_and_a_flood_is_cut_short(organiser, monkeypatch):
    monkeypatch.setattr(wall_reader, "_PAGE_BYTES", 1)
    gms, wall = await asyncio.gather(*(organiser.table() for _ in range(25))), await organiser.wall()
    made = [(await gm.roll())["record"]["hash"] for gm in gms]
    pages = await read_all(wall)
    assert [len(page["tables"]) for page in pages] == [10, 10, 5]
    assert sorted(one["record"]["hash"] for page in pages for one in page["rolls"]) == sorted(made)
    seqs = [reply["record"]["seq"] for reply in await asyncio.gather(*(gms[0].roll() for _ in range(110)))]
    assert [one["record"]["seq"] for page in await read_all(wall) for one in page["rolls"]] == sorted(seqs)[10:]


async def test_a_wall_that_is_ahead_of_a_table_or_names_anothers_learns_nothing(api, organiser):
    gm, other, wall = await organiser.table(), await api.table(), await organiser.wall()
    await other.roll()
    wall.after = {gm.table: 2**53 - 1, other.table: 0}
    assert (await wall.read()).body == {"name": "Saturday", "tables": [], "rolls": [], "after": {gm.table: 1}}
