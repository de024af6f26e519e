"""Witnessed rolls that answer a call, show a total, have a target or read a private sheet."""

import asyncio
import json

import pytest

from rollbridge.ledger.verifier import verify
from rollbridge.operations.witnessing import coordinator
from tests.harness.witness import Witness, witnessed_roll

BARON = {"values": {"Spirit": 0, "vice.Gambling": 2}, "private": True}


@pytest.fixture
async def table(api, monkeypatch):
    """A GM, a player, and their witnesses. Only their answers can end an intent."""
    monkeypatch.setattr(coordinator, "INTENT_SECONDS", 3600)
    gm = await api.table()
    mara = await gm.seat()
    return gm, mara, [await Witness.ready(gm), await Witness.ready(mara)]


async def call(gm, **fields):
    return (await gm.call("POST", "/calls", {"purpose": "Stealth", "formula": "1d20", **fields}))["record"]["seq"]


async def test_the_intent_fixes_the_call_and_the_showing_and_seals_the_target_and_the_sheet(table):
    gm, mara, witnesses = table
    version = (await mara.call("PUT", "/sheets/Pangolin", {"values": {"dex": 3}, "private": True}))["seq"]
    seq = await call(gm, target=2)
    fields = {"character": "Pangolin", "visibility": "gm", "call": seq, "show": "total", "target": 7_000_001}
    intent, reply = await witnessed_roll(mara, witnesses, "1d20 + @{dex}", **fields)
    record, roll = reply["record"], reply["roll"]
    assert (intent["call"], intent["show"], record["call"]) == (seq, "total", seq)
    assert record["shown"] == {"total": roll["result"]["total"]}
    assert (roll["target"], roll["private"]) == (7_000_001, {"Pangolin": version})
    public = json.dumps(await (await gm.seat("Stream", "spectator")).entries())
    assert "Pangolin" not in public and "7000001" not in public
    assert (await gm.call("GET", f"/calls/{seq}"))["seats"][0]["verdict"] == "pass"

    for opened in record["seq"], version:  # The verifier then checks the roll against the intent's `request`.
        await gm.call("POST", f"/records/{opened}/reveal")
    assert (await gm.verified()).counts.sealed_sheet_rolls == 0
    receipt = (await gm.call("GET", f"/records/{record['seq']}/receipt")).body
    assert [one["kind"] for one in receipt["receipt"]] == ["table", "seat", "call", "intent", "roll", "reveal"]
    assert verify(json.dumps(receipt).encode()).sound


async def test_what_would_change_the_roll_waits_until_it_is_made(table):
    gm, mara, witnesses = table
    await mara.call("PUT", "/sheets/Mara", {"values": {"dex": 3}, "private": True})
    seq = await call(gm)
    answer = asyncio.create_task(mara.roll("@{dex}", character="Mara", visibility="gm", call=seq, witnessed=True))
    intent = await witnesses[0].answer()
    waiting = asyncio.gather(
        mara.roll(call=seq),
        gm.call("POST", f"/calls/{seq}/close"),
        gm.call("POST", "/sheets/Mara/changes", {"value": "dex", "by": 1}),
    )
    await witnesses[1].answer()
    second, closed, changed = await waiting
    assert ((await answer)["record"]["seq"], (await answer)["roll"]["result"]["total"]) == (intent["seq"] + 1, 3)
    assert (second.refused, closed.status, changed["values"]) == ((409, "already_answered"), 201, {"dex": 4})
    await gm.verified()


async def test_a_refused_answer_makes_no_intent(table):
    gm, mara, _ = table
    await mara.call("PUT", "/sheets/Mara", {"values": {}, "private": True})
    blind, others = await call(gm, blind=True), await call(gm, seats=[gm.id])
    head = await gm.head()
    for fields, code in (
        ({"call": blind}, "bad_request"),
        ({"call": others}, "forbidden"),
        ({"character": "Mara"}, "visibility_needed"),
        ({"visibility": "blind", "show": "total"}, "forbidden"),
    ):
        assert (await mara.roll(witnessed=True, **fields)).refused[1] == code
    assert await gm.head() == head


async def test_a_public_rolls_effects_follow_it_in_a_sealed_version(table):
    gm, mara, witnesses = table
    await mara.call("PUT", "/sheets/Baron", BARON)
    fields = {"system": "viscounts", "character": "Baron", "visibility": "public"}
    for boxes in 3, 4:
        intent, reply = await witnessed_roll(mara, witnesses, "resist Gambling", **fields)
        assert (reply["record"]["prev"], all(reply["record"]["secrets"])) == (intent["hash"], True)
        assert [record["kind"] for record in await gm.records()][-3:] == ["intent", "roll", "privatesheet"]
        sheet = await mara.call("GET", "/sheets/Baron")
        assert (sheet["values"]["vice.Gambling"], sheet["seq"]) == (boxes, intent["seq"] + 2)
    await gm.call("POST", f"/records/{sheet['seq']}/reveal")
    assert (await gm.verified()).counts.sealed_sheet_rolls == 0
