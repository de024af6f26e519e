"""Macros at a table: previews, saved macros, other characters' sheets, strict reading and rules versions."""

import asyncio
import json

import pytest

from rollbridge.store import open_store
from tests.harness.witness import Witness, witnessed_roll


async def macro(seat, formula, **fields):
    return await seat.roll(formula, system="roll20-macro", **fields)


async def preview(seat, formula, **fields):
    return await seat.call("POST", "/preview", {"formula": formula, **fields})


@pytest.mark.parametrize(
    ("table_system", "text", "system"),
    [
        ("roll20", "1d20+5", "roll20"),
        ("roll20", "Hit [[1d20+5]]", "roll20-macro"),
        ("roll20", "6x 4d6kh3", "roll20-macro"),
        ("foundry", "/r 1d20\n/r 2d6", "foundry-macro"),
        ("foundry", "&{template:default} {{Hit=[[1d20]]}}", "roll20-macro"),
        ("viscounts", "5 6X2", "viscounts"),
        ("viscounts", "Hit [[1d20+5]]", "roll20-macro"),
    ],
)
async def test_a_preview_chooses_the_system_that_then_rolls_the_text(api, table_system, text, system):
    gm = await api.table(table_system)
    assert (await preview(gm, text)).body == {"formula": text, "system": system, "visibility": "public", "queries": []}
    assert (await gm.head())["seq"] == 1
    assert (await gm.roll(text, system=system)).status == 201
    await gm.verified()


async def test_a_preview_keeps_a_macro_system_that_was_named(gm):
    assert (await preview(gm, "Hit [[1d20]]", system="foundry-macro"))["system"] == "foundry-macro"


async def test_a_games_formula_is_repeated_by_the_client(api):
    gm = await api.table("viscounts")
    reply = await preview(gm, "3x 5 6X2")
    assert (reply["formula"], reply["system"], reply["repeat"]) == ("5 6X2", "viscounts", 3)


async def test_a_preview_asks_until_every_query_is_answered_and_then_checks_the_text(gm):
    text = "/w gm [[?{Mode|Plain,1d20|Bonus,1d20+?{How much&#124;2&#125;}]]"
    assert (await preview(gm, text))["queries"][0]["choices"] == ["Plain", "Bonus"]
    assert (await preview(gm, text, data={"Mode": "Bonus"}))["queries"] == [{"prompt": "How much", "default": "2"}]
    done = await preview(gm, text, data={"Mode": "Bonus", "How much": 3})
    assert (done["queries"], done["visibility"]) == ([], "gm")
    assert (await preview(gm, text, data={"Mode": "Bonus", "How much": "+*"})).refused == (422, "bad_formula")


async def test_no_table_has_a_macro_system_as_its_default(api):
    assert (await api.host("POST", "", {"name": "Friday", "system": "roll20-macro"})).refused == (400, "bad_request")


async def test_a_seats_own_macros_are_private_and_make_no_record(gm):
    mara, tom = await gm.seat(), await gm.seat("Tom")
    head = await gm.head()
    await gm.call("PUT", "/macros/Attack", {"formula": "[[1d20]]", "shared": True})
    await gm.call("PUT", "/macros/Ambush", {"formula": "[[1d100]]"})
    await mara.call("PUT", "/macros/attack", {"formula": "[[1d20+7]]"})
    assert await gm.head() == head
    for seat, names in (gm, ["Ambush", "Attack"]), (mara, ["attack", "Attack"]), (tom, ["Attack"]):
        assert [one["name"] for one in (await seat.call("GET", "/macros"))["macros"]] == names
    for seat, text in (mara, "[[1d20+7]]"), (tom, "[[1d20]]"):
        assert list((await macro(seat, "I swing #ATTACK"))["record"]["roll"]["data"].values()) == [text]
    assert "data" not in (await macro(tom, "#Ambush [[1d4]]"))["record"]["roll"]
    assert (await tom.call("PUT", "/macros/Attack", {"formula": "1", "shared": True})).refused == (403, "forbidden")
    assert (await tom.call("DELETE", "/macros/Attack")).refused == (404, "not_found")
    assert (await gm.call("DELETE", "/macros/attack", params={"shared": "true"})).status == 204
    await gm.verified()


async def test_a_name_alone_is_the_saved_macro_with_all_its_fields(gm):
    await gm.call("PUT", "/sheets/Mara", {"values": {"Physique": 3}})
    saved = {"formula": "Physique 6X2", "system": "viscounts", "character": "Mara", "label": "Leap", "visibility": "gm"}
    await gm.call("PUT", "/macros/Long%20jump", saved)
    for text in "#long-jump", " #Long jump ":
        reply = await preview(gm, text)
        assert (reply["formula"], reply["system"], reply["visibility"]) == ("Physique 6X2", "viscounts", "gm")
        assert reply["macro"] == saved | {"name": "Long jump"}


async def test_a_roll_is_as_hidden_as_any_saved_macro_that_it_takes(gm):
    await gm.call("PUT", "/macros/notice", {"formula": "[[1d20]]", "visibility": "blind"})
    assert (await macro(gm, "The troll: #notice"))["record"]["visibility"] == "blind"


async def test_a_macro_is_replaced_only_when_that_is_meant(gm):
    for _ in range(2):
        assert (await gm.call("PUT", "/macros/Bite", {"formula": "1d4", "new": True})).status == 200
    assert (await gm.call("PUT", "/macros/bite", {"formula": "1d6", "new": True})).refused == (409, "macro_exists")
    await gm.call("PUT", "/macros/bite", {"formula": "1d6"})
    assert (await gm.call("GET", "/macros"))["macros"] == [{"name": "bite", "formula": "1d6"}]


async def test_macros_saved_through_two_processes_are_all_kept_and_used_at_once(start_api, store_place):
    if not store_place.shared:
        pytest.skip("Only Redis can be shared.")
    store = await open_store(store_place.location())
    gm = await (await start_api()).table()
    ways = [gm, gm.through(await start_api(store))]
    await asyncio.gather(*(ways[n % 2].call("PUT", f"/macros/m{n}", {"formula": "[[0]]"}) for n in range(20)))
    assert len((await gm.call("GET", "/macros"))["macros"]) == 20
    for number in range(1, 4):
        await ways[1].call("PUT", "/macros/m0", {"formula": f"[[{number}]]"})
        assert (await macro(gm, "#m0"))["record"]["roll"]["result"]["total"] == number
    await store.close()


async def test_a_removed_seats_macros_are_erased(gm, store):
    mara = await gm.seat()
    await mara.call("PUT", "/macros/Plot", {"formula": "a secret plot [[1d4]]"})
    await gm.call("DELETE", f"/seats/{mara.id}")
    assert not [page async for page in store.facts(gm.table) if b"secret plot" in b"".join(page.values())]


@pytest.mark.parametrize("character", [None, "Dax"])
@pytest.mark.parametrize(
    ("formula", "data", "total", "overridden"),
    [
        ("[[@{mara|dex}]]", {}, 4, False),
        ("[[@{Mara|dex}]]", {"dex": 9}, 4, False),
        ("[[@{Mara|dex}]]", {"Mara|dex": 9}, 9, True),
        ("[[@{Mara|dex}]]", {"Mara|dex": 4}, 4, False),
        ("[[@{Dax|dex}+@{Mara|hp|max}]]", {}, 31, False),
        ("[[@{Nobody|dex}]]", {"Nobody|dex": 2}, 2, False),
        ("%{Mara|Bite}", {}, 7, False),
    ],
)
async def test_another_characters_sheet(gm, character, formula, data, total, overridden):
    await gm.call("PUT", "/sheets/Mara", {"values": {"dex": 4, "hp|max": 30, "%Bite": "[[7]]"}})
    await gm.call("PUT", "/sheets/Dax", {"values": {"dex": 1}})
    witness = await Witness.ready(gm)
    request = {"system": "roll20-macro", "character": character, "data": data}
    hidden = await gm.roll(formula, visibility="gm", **request)
    roll = (await witnessed_roll(gm, [witness], formula, **request))[1]["record"]["roll"]
    assert (roll["result"]["total"], "overrides" in roll) == (total, overridden)
    await gm.call("DELETE", "/sheets/Mara")
    await gm.call("POST", f"/records/{hidden['record']['seq']}/reveal")
    await gm.verified()


@pytest.mark.parametrize("formula", ["[[@{dex}]]", "[[@{selected|dex}]]", "[[@{dax|dex}]]"])
async def test_a_value_in_place_of_the_rolling_characters_is_listed(gm, formula):
    await gm.call("PUT", "/sheets/Dax", {"values": {"dex": 1}})
    for data, total in ({}, 1), ({"dex": 9}, 9):
        roll = (await macro(gm, formula, character="Dax", data=data))["record"]["roll"]
        assert (roll["result"]["total"], "overrides" in roll) == (total, bool(data))
    await gm.verified()


async def test_strict_refuses_a_misread_everywhere_and_gives_the_likely_formula(api, gm):
    request = {"system": "roll20", "formula": "4d6 drop lowest", "strict": True}
    replies = [
        await gm.send(request),
        await gm.call("POST", "/preview", request),
        await api.call("POST", "/v1/odds", json=request),
        await api.call("POST", "/v1/replay", json=request | {"faces": [1, 2, 3, 4]}),
    ]
    socket = await gm.join()
    await socket.send("roll", table=gm.table, **request)
    errors = [reply.body["error"] for reply in replies] + [(await socket.until("error"))["error"]]
    assert {json.dumps(error) for error in errors} == {json.dumps(errors[0])}
    assert (errors[0]["code"], errors[0]["misread"]) == ("bad_formula", True)
    assert len((await gm.send(request | {"formula": errors[0]["suggestion"]}))["record"]["roll"]["result"]["dice"]) == 4
    assert (await gm.send(request | {"strict": False})).status == 201


@pytest.mark.parametrize("visibility", ["public", "gm"])
async def test_a_table_stays_on_rules_1_until_a_roll_needs_more(api, gm, visibility):
    async def rules(seat, formula, **fields):
        reply = await seat.roll(formula, **fields)
        return (reply.body.get("roll") or reply["record"]["roll"])["rules"]

    assert await rules(gm, "1d20+5") == 1
    assert await rules(gm, "1d20＋５", visibility=visibility) == 2
    assert [await rules(gm, "1d20+5"), await rules(gm, "1d20+5", system="foundry")] == [2, 1]
    assert await rules(await api.table(), "1d20+5") == 1
    await gm.call("POST", "/end", {"reveal_all": True})
    await gm.verified()
