"""A fight: rolling initiative, the order, the turns, and what hidden combatants leave unseen."""

import asyncio
import random
from urllib.parse import quote

import pytest


@pytest.fixture
async def table(api):
    gm = await api.table()
    return gm, await gm.seat()


def change(gm, **fields):
    return gm.call("POST", "/initiative", fields)


def scored(**scores):
    """Combatants by name, of which those in lower case are hidden."""
    return [{"name": name, "score": score, "hidden": name.islower()} for name, score in scores.items()]


async def seen(seat):
    """The round, whose turn it is, and the order's names."""
    fight = (await seat.call("GET", "/initiative")).body
    names = {one["id"]: one["name"] for one in fight["order"]}
    return fight["round"], names.get(fight.get("turn")), " ".join(names.values())


async def id_of(gm, name):
    return next(one["id"] for one in (await gm.call("GET", "/initiative"))["order"] if one["name"] == name)


async def roll_initiative(gm, entrants):
    added, rolled = [], []
    for planned in (await gm.call("POST", "/initiative/preview", {"entrants": entrants}))["rolls"]:
        combatants = planned.pop("combatants")
        rolled.append(await gm.send(await gm.fair(**planned)))
        added += [one | {"roll": rolled[-1]["record"]["seq"]} for one in combatants]
    return await change(gm, add=added, start=True), rolled


async def test_the_party_rolls_in_the_open_and_all_the_monsters_in_one_hidden_roll(table):
    gm, mara = table
    await mara.call("PUT", "/sheets/Mara", {"values": {"Initiative_Bonus": 100}})
    await gm.call("PUT", "/sheets/Troll", {"values": {"abilities": {"dex": {"mod": -50}}}, "private": True})
    entrants = [
        {"character": "Troll"},
        {"name": "Goblin", "hidden": True, "dice": "1d1", "bonus": 70},
        {"name": "Goblin", "count": 2, "dice": "1d1+49"},
        {"character": "Mara", "seat": mara.id},
    ]
    fight, (party, monsters) = await roll_initiative(gm, entrants)
    assert (party["record"]["roll"]["data"], monsters["record"]["visibility"]) == ({"Mara|Initiative_Bonus": 100}, "gm")
    assert await seen(gm) == (1, "Mara", "Mara Goblin 3 Goblin 1 Goblin 2 Troll")
    assert await seen(mara) == (1, "Mara", "Mara Goblin 1 Goblin 2")
    assert [one["part"] for one in (await mara.call("GET", "/initiative"))["order"]] == [0, 0, 1]
    await change(gm, edit=[{"id": fight["order"][-1]["id"], "hidden": False, "name": "Brute"}])
    assert "character" not in (await mara.call("GET", "/initiative"))["order"][-1]
    await gm.verified()
    await gm.call("POST", f"/records/{monsters['record']['seq']}/reveal")
    await gm.verified()


async def test_the_orders_line_names_a_hidden_combatant_to_the_gm_alone(table):
    gm, mara = table
    await change(gm, add=[{"name": "Goblin 2", "score": 21}, {"name": "Troll", "score": 9, "hidden": True}], start=True)
    lines = [(await seat.call("GET", "/records"))["entries"][-1]["text"] for seat in (gm, mara)]
    assert lines == ["Initiative, round 1: Goblin 2 (21), Troll (9, hidden).", "Initiative, round 1: Goblin 2 (21)."]


async def test_any_name_and_any_number_of_monsters_can_be_rolled(table):
    gm, _ = table
    names = ["name", "6x [[1d4]] }} {{a=b", "@{Mara|hp} ?{x} #m 1t[Loot]", "A|B", "selected", "🐉", "x" * 100]
    names += [f"Orc {letter}{n}" for letter in "AB" for n in range(20)]
    for name in names:
        assert (await gm.call("PUT", f"/sheets/{quote(name, safe='')}", {"values": {"init": 100}})).status == 200
    entrants = [*({"character": name} for name in names), {"name": "A rat with a long name", "count": 500 - len(names)}]
    fight, _ = await roll_initiative(gm, entrants)
    assert {one["name"] for one in fight["order"] if one["score"] > 100} == set(names)
    assert len({one["name"] for one in fight["order"]}) == 500
    assert (await change(gm, add=scored(One=1))).refused == (409, "table_full")
    await gm.call("POST", "/end", {"reveal_all": True})
    await gm.verified()


@pytest.mark.parametrize(("system", "dice"), [("middens", "1d12"), ("viscounts", "1d10"), ("foundry", "1d20")])
async def test_each_game_rolls_its_own_die_and_may_add_a_value(api, system, dice):
    gm = await api.table(system)
    await gm.call("PUT", "/sheets/Ada", {"values": {"Speed": 100}})
    fight, [rolled] = await roll_initiative(gm, [{"character": "Ada", "value": "speed"}])
    assert f"[[{dice}+@{{Ada|Speed}}]]" in rolled["roll"]["formula"]
    assert fight["order"][0]["score"] > 100


@pytest.mark.parametrize(
    "entrant",
    [
        {},
        {"name": "A", "dice": "[[1d20]]"},
        {"name": "A", "dice": "1d20 adv"},
        {"name": "A", "value": "dex"},
        {"name": "A\nB"},
    ],
)
async def test_an_entrant_that_cannot_be_rolled_is_refused(table, entrant):
    assert (await table[0].call("POST", "/initiative/preview", {"entrants": [entrant]})).status in (400, 422)


async def test_only_a_gm_runs_the_fight(table):
    gm, mara = table
    assert (await gm.call("POST", "/initiative/turn")).refused == (409, "no_fight")
    hidden = (await gm.roll(visibility="gm"))["record"]["seq"]
    for path, body in ("", {"add": [{"name": "A", "roll": hidden}]}), ("/turn", {}), ("/preview", {"entrants": [{}]}):
        assert (await mara.call("POST", f"/initiative{path}", body)).refused == (403, "forbidden")


async def test_turns_go_round_and_back_and_a_resend_moves_none(table):
    gm, mara = table
    fight = await change(gm, add=scored(A=3, B=2))
    saw = {"round": fight["round"], "turn": fight["turn"]}
    await asyncio.gather(*(gm.call("POST", "/initiative/turn", saw) for _ in range(3)))
    assert await seen(mara) == (1, "B", "A B")
    for step, now in ("next", (2, "A")), ("back", (1, "B")), ("back", (1, "A")), ("back", (1, "A")):
        await gm.call("POST", "/initiative/turn", {"step": step})
        assert (await seen(mara))[:2] == now
    await gm.verified()


async def test_the_turn_survives_changes_to_the_order(table):
    gm, mara = table
    await change(gm, add=scored(B=8, C=5))
    await change(gm, add=scored(A=9))
    assert await seen(mara) == (1, "A", "A B C")
    await gm.call("POST", "/initiative/turn")
    for _ in range(2):
        await change(gm, add=scored(Z=20, D=5), id="late")
    assert await seen(mara) == (1, "B", "Z A B C D")
    await change(
        gm, remove=[await id_of(gm, name) for name in "BC"], edit=[{"id": await id_of(gm, "A"), "score": 20.5}]
    )
    assert await seen(mara) == (1, "D", "A Z D")
    await change(gm, remove=[await id_of(gm, "D")])
    assert await seen(mara) == (2, "A", "A Z")
    heads = [((await change(gm, end=True))["round"], await gm.head()) for _ in range(2)]
    assert heads[0] == heads[1]
    assert await seen(mara) == (0, None, "")
    await gm.verified()


@pytest.mark.parametrize("seed", range(4))
async def test_players_get_the_same_records_with_hidden_combatants_as_without(api, seed):
    scores = random.Random(seed).sample(range(30), 6)

    async def three_rounds(names):
        gm = await api.table()
        mara = await gm.seat()
        await change(gm, add=scored(**dict(zip(names, scores, strict=False))))
        acted = []
        while (now := await seen(gm))[0] < 4 or now[1].islower():
            acted.append(now[1])
            await gm.call("POST", "/initiative/turn")
        assert set(acted) == set(names)
        await gm.verified()
        return [(entry["text"], sorted(entry), sorted(entry["record"])) for entry in await mara.entries()]

    assert await three_rounds("ABCxyz") == await three_rounds("ABC")
