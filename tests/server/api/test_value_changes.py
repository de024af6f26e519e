"""Changing one number on a sheet, and the Free Inspirations of Middens and Morals."""

import asyncio

import pytest

SHEET = {"hp": 20, "hp|max": 24, "ac": "15", "class": "Rogue"}


@pytest.fixture
async def table(api):
    gm = await api.table()
    mara = await gm.seat()
    await mara.call("PUT", "/sheets/Mara", {"values": SHEET})
    return gm, mara


def change(seat, **fields):
    return seat.call("POST", "/sheets/Mara/changes", fields)


@pytest.mark.parametrize(
    ("fields", "changed"),
    [
        ({"value": "HP", "by": -7}, {"hp": 13}),
        ({"value": "hp", "by": 9, "limit": 24}, {"hp": 24}),
        ({"value": "hp", "by": -30, "limit": 0}, {"hp": 0}),
        ({"value": "hp", "by": 5, "limit": 10}, {}),
        ({"value": "hp", "by": -19.9}, {"hp": 0.1}),
        ({"value": "ac", "by": 2}, {"ac": 17}),
        ({"value": "gold", "to": 0}, {"gold": 0}),
    ],
)
async def test_it_changes_that_value_alone(table, fields, changed):
    gm, mara = table
    assert (await change(mara, **fields))["values"] == SHEET | changed
    await gm.verified()


async def test_changes_at_once_all_count_and_each_only_once(table):
    gm, mara = table
    requests = [change(seat, value="hp", by=-1, id=f"hit {n}") for n in range(6) for seat in (gm, mara, gm)]
    assert {reply.status for reply in await asyncio.gather(*requests)} == {200}
    assert (await gm.call("GET", "/sheets/Mara"))["values"]["hp"] == 8
    assert (await change(gm, value="hp", by=-2, id="hit 0")).refused == (409, "id_reused")


async def test_a_rolls_total_is_damage_or_healing(table):
    gm, mara = table
    macro = (await gm.roll("[[15]] for [[7]] and [[-2]]", system="roll20-macro"))["record"]["seq"]
    for part, times, hp in (1, -1, 13), (1, -0.5, 10), (0, 1, 25), (2, -1, 25):
        assert (await change(mara, value="hp", roll=macro, part=part, times=times))["values"]["hp"] == hp
    assert (await gm.entries())[-1]["text"] == f"Mara edited the sheet of Mara: hp 10 → 25, by roll #{macro}."
    assert '"part"' in (await change(mara, value="hp", roll=macro, times=-1)).message


async def test_a_hidden_total_cannot_be_learnt_by_applying_it(table):
    gm, mara = table
    blind = (await mara.roll("5", visibility="blind"))["record"]["seq"]
    shown = (await gm.roll("[[ [[2]] + 1]]", system="roll20-macro", visibility="gm", show="total"))["record"]["seq"]
    assert (await change(mara, value="hp", roll=blind, times=-1)).refused == (403, "forbidden")
    assert (await change(mara, value="hp", roll=shown, part=0, times=-1)).refused == (400, "bad_request")
    assert (await change(mara, value="hp", roll=shown, times=-1))["values"]["hp"] == 17
    assert (await change(gm, value="hp", roll=blind, times=-1))["values"]["hp"] == 12


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"value": "hp"}, "just one"),
        ({"value": "hp", "by": 1, "to": 2}, "just one"),
        ({"value": "hp", "roll": 1}, "for damage"),
        ({"value": "hp", "roll": 1, "times": -1}, "not a roll"),
        ({"value": "hpp", "by": 1}, 'Did you mean "hp"'),
        ({"value": "class", "by": 1}, "no number"),
        ({"value": "hp", "by": 2**53 - 1}, "by less"),
    ],
)
async def test_a_change_that_makes_no_sense_is_refused(table, fields, words):
    reply = await change(table[1], **fields)
    assert (reply.status, words in reply.message) == (400, True), reply.message


async def test_only_its_owner_or_a_gm_may_and_the_games_rules_hold(api):
    gm = await api.table("viscounts")
    mara, tom = await gm.seat(), await gm.seat("Tom")
    await mara.call("PUT", "/sheets/Mara", {"values": {"Physique": 3, "vice.Gambling": 9}})
    assert (await change(tom, value="Phys", by=-1)).refused == (403, "forbidden")
    assert (await change(mara, value="phys", by=-1))["values"]["Physique"] == 2
    assert (await change(mara, value="vice.Gambling", by=2)).refused == (400, "bad_request")
    for _ in range(2):
        assert (await change(mara, value="vice.Gambling", by=1, id="last box"))["derived"]["dissolute"]


async def test_the_gm_grants_free_inspirations_and_a_roll_spends_them(api):
    gm = await api.table("middens")
    mara, traits = await gm.seat(), {"Valorous": 3, "Hardened Violence": 1}

    async def held():
        return (await gm.call("GET", "/sheets/Mara"))["values"]["Free Inspirations"]

    await mara.call("PUT", "/sheets/Mara", {"values": traits})
    without = (await mara.roll("VaHV 12 free 9", character="Mara"))["record"]["roll"]
    assert (without["rules"], "effects" in without["result"]) == (1, False)
    assert (await change(mara, value="Free Inspirations", to=3)).refused == (403, "forbidden")
    await change(gm, value="Free Inspirations", to=4)
    assert (await mara.roll("VaHV 12", character="Mara"))["record"]["roll"]["rules"] == 1
    assert (await mara.call("PUT", "/sheets/Mara", {"values": traits})).refused == (403, "forbidden")

    spent = (await mara.roll("VaHV 12 free 1 ease 1", character="Mara"))["record"]["roll"]
    assert (spent["rules"], spent["result"]["effects"], await held()) == (2, {"Free Inspirations": -2}, 2)
    refused = await mara.roll("VaHV 12 ease 3", character="Mara")
    assert (refused.status, refused.body["error"]["position"], "they have 2" in refused.message) == (422, 8, True)
    assert (await mara.roll("VaHV 12 free 3", character="Mara", data={"free inspirations": "many"})).status == 422

    pending = await mara.roll("VaHV 12 free 1 keep choose", character="Mara")
    await mara.call("POST", f"/records/{pending['record']['seq']}/keep", {"dice": [0, 1]})
    assert await held() == 1
    hidden = [(await mara.roll("VaHV 12 free 1", character="Mara", visibility="gm"))["record"]["seq"] for _ in range(2)]
    assert [(await gm.call("POST", f"/records/{seq}/apply")).status for seq in hidden] == [201, 409]
    assert await held() == 0
    await gm.call("POST", "/end", {"reveal_all": True})
    await gm.verified()


async def test_added_values_cannot_grow_a_sheet_past_what_could_be_put(gm):
    nested = {"x" * 190: dict.fromkeys(map(str, range(1_140)), 1)}
    assert (await gm.call("PUT", "/sheets/Mara", {"values": nested})).status == 200
    replies = [await change(gm, value=f"{number:0200}", to=1) for number in range(10)]
    assert (replies[0].status, replies[-1].refused) == (200, (400, "bad_request"))
    assert "Take some off" in replies[-1].message
