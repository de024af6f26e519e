"""Called rolls: who may answer, what each seat learns, and the two games' own targets."""

import asyncio
import json

import pytest

from rollbridge.ledger.verifier import verify

VALOROUS = {"Valorous": 1, "HV": 0, "level": 4}


@pytest.fixture
async def table(api):
    gm = await api.table()
    return gm, await gm.seat(), await gm.seat("Tom")


async def call(gm, **fields):
    """Make a call, and return its seq."""
    return (await gm.call("POST", "/calls", {"purpose": "Stealth", "formula": "1d1 + 9", **fields}))["record"]["seq"]


async def standing(seat, seq, field="verdict"):
    return [called.get(field) for called in (await seat.call("GET", f"/calls/{seq}"))["seats"]]


async def test_each_seat_that_is_called_answers_once(table):
    gm, mara, tom = table
    request = {"purpose": "Stealth", "formula": "1d1 + @{dex}", "seats": [mara.id], "target": 4}
    assert (await mara.call("POST", "/calls", request)).refused == (403, "forbidden")
    made = await gm.call("POST", "/calls", request)
    assert (made.status, made["text"]) == (201, "GM calls on Mara for Stealth: 1d1 + @{dex} (against 4)")
    seq = made["record"]["seq"]
    assert (await tom.call("GET", "/calls"))["calls"] == [{"seq": seq, "purpose": "Stealth", "waiting": [mara.id]}]
    assert (await tom.roll(call=seq)).refused == (403, "forbidden")
    assert (await gm.roll(call=seq)).refused == (403, "forbidden")
    assert (await mara.roll(call=seq - 1)).refused == (404, "not_found")
    assert (await mara.roll("1d", call=seq)).status == 422  # A refusal is no attempt.

    await mara.call("PUT", "/sheets/Mara", {"values": {"dex": 3}})
    answer = await mara.fair("/r 1D1+@{dex}", character="Mara", call=seq)
    first, resent = await mara.send(answer), await mara.send(answer)
    assert (first.status, resent.status, first["record"]["call"]) == (201, 200, seq)
    assert f"answers call #{seq}: passed, against 4" in first["text"]
    assert (await mara.roll(call=seq)).refused == (409, "already_answered")
    info = await tom.call("GET", f"/calls/{seq}")
    assert info["seats"] == [
        {"seat": mara.id, "name": "Mara", "roll": first["record"]["seq"], "total": 4, "verdict": "pass"}
    ]
    assert (info["open"], (await tom.call("GET", "/calls"))["calls"]) == (False, [])
    assert (await gm.verified()).counts.calls == 1


async def test_of_many_answers_at_once_one_counts(table):
    gm, mara, _ = table
    seq = await call(gm)
    replies = await asyncio.gather(*(mara.roll(call=seq) for _ in range(10)))
    assert sorted(reply.status for reply in replies) == [201] + [409] * 9


async def test_a_changed_formula_is_flagged_and_judged_all_the_same(table):
    gm, mara, tom = table
    seq = await call(gm, target=11)
    assert "with a changed formula: passed" in (await mara.roll("1d1 + 10", call=seq))["text"]
    await tom.roll("1d1+9", call=seq)
    assert (await standing(gm, seq, "changed"), await standing(gm, seq)) == ([True, None], ["pass", "fail"])


async def test_a_lower_total_can_be_the_better(table):
    gm, mara, tom = table
    seq = await call(gm, target=10, under=True)
    await mara.roll("10", call=seq)
    await tom.roll("11", call=seq)
    assert await standing(tom, seq) == ["pass", "fail"]


async def test_a_closed_call_takes_no_answer(table):
    gm, mara, _ = table
    seq = await call(gm)
    assert (await mara.call("POST", f"/calls/{seq}/close")).refused == (403, "forbidden")
    first, again = [await gm.call("POST", f"/calls/{seq}/close") for _ in range(2)]
    assert (first.status, again.status, again.body) == (201, 200, first.body)
    assert (await mara.roll(call=seq)).refused == (409, "call_closed")
    info = await mara.call("GET", f"/calls/{seq}")
    assert (info["open"], info["closed"], (await mara.call("GET", "/calls"))["calls"]) == (False, seq + 1, [])
    await gm.verified()


async def test_a_call_is_not_open_once_its_table_has_ended(table):
    gm, mara, _ = table
    path = f"/calls/{await call(gm)}"
    before = (await mara.call("GET", path)).body
    await gm.call("POST", "/end")
    assert (before["open"], (await mara.call("GET", path)).body) == (True, before | {"open": False})


async def test_a_call_is_safe_to_resend(table):
    gm = table[0]
    request = {"purpose": "Stealth", "formula": "1d20", "target": 5, "sealed": True, "id": "one"}
    first, again = [await gm.call("POST", "/calls", request) for _ in range(2)]
    assert (first.status, again.status, again.body) == (201, 200, first.body)
    assert (await gm.call("POST", "/calls", request | {"target": 6})).refused == (409, "id_reused")


async def test_players_see_neither_a_sealed_target_nor_who_passed_until_it_is_revealed(api):
    async def as_a_player_sees_it(target):
        gm = await api.table()
        mara, tom = await gm.seat(), await gm.seat("Tom")
        socket = await mara.join()
        seq = await call(gm, target=target, sealed=True)
        answers = [
            await seat.roll("1d1 + 9", call=seq, visibility=how) for seat, how in ((mara, "gm"), (tom, "public"))
        ]
        await socket.up_to(seq + 2)
        info = (await mara.call("GET", f"/calls/{seq}")).body
        entries = [*socket.entries, *info.pop("entries"), *await mara.entries(after=seq - 1), answers[0].body]
        assert not any("contents" in entry or "target" in entry["record"] for entry in entries)
        assert (await mara.call("POST", f"/records/{seq}/reveal")).refused == (403, "forbidden")
        seen = [entry["text"] for entry in entries], json.dumps(info).replace(mara.id, "").replace(tom.id, "")
        return seen, (gm, mara, seq)

    (passing, (gm, mara, seq)), (failing, _) = await as_a_player_sees_it(10), await as_a_player_sees_it(11)
    assert passing == failing
    assert (await standing(gm, seq), (await gm.verified()).counts.sealed_targets) == (["pass", "pass"], 1)
    opened = await gm.call("POST", f"/records/{seq}/reveal")
    assert (opened.status, opened["record"]["kind"], opened["record"]["contents"]["target"]) == (201, "unseal", 10)
    assert (await gm.call("POST", f"/records/{seq}/reveal")).status == 200
    assert await standing(mara, seq) == ["pass", "pass"]
    assert (await gm.verified()).counts.opened_targets == 1
    receipt = verify((await mara.call("GET", f"/records/{seq + 2}/receipt")).body)
    assert receipt.sound, receipt.problem
    assert "whose target was sealed and is 10: passed" in receipt.roll


async def test_ending_with_reveal_all_opens_the_targets(table):
    gm = table[0]
    await call(gm, target=10, sealed=True)
    open_target = await call(gm, target=10)
    assert (await gm.call("POST", f"/records/{open_target}/reveal")).refused == (409, "not_hidden")
    await gm.call("POST", "/end", {"reveal_all": True})
    assert (await gm.verified()).counts.opened_targets == 1
    assert (await gm.call("GET", "/calls"))["calls"] == []


async def test_a_blind_call_takes_only_blind_answers_and_shows_the_roller_nothing(table):
    gm, mara, _ = table
    seq = await call(gm, target=10, blind=True, seats=[mara.id])
    for fields in {}, {"visibility": "public"}, {"visibility": "gm"}:
        assert "is blind" in (await mara.roll(call=seq, **fields)).message
    answer = await mara.roll("1d1 + 9", call=seq, visibility="blind")
    assert "passed" not in answer["text"]
    assert (await mara.call("GET", f"/calls/{seq}"))["seats"] == [{"seat": mara.id, "name": "Mara", "roll": seq + 1}]
    assert await standing(gm, seq) == ["pass"]
    await gm.call("POST", f"/records/{seq + 1}/reveal")
    assert await standing(mara, seq) == ["pass"]
    assert verify((await mara.call("GET", f"/records/{seq + 1}/receipt")).body).sound


async def test_an_opposed_call_is_judged_once_both_rolls_can_be_seen(table):
    gm, mara, tom = table
    seq = await call(gm, target={"seat": gm.id, "formula": "1d1 + 9 + 0"})
    await mara.roll("1d1 + 9", call=seq)
    await tom.roll("1d1 + 10", call=seq)
    assert await standing(gm, seq) == [None, None, None]
    troll = (await gm.roll("1d1 + 9 + 0", call=seq, visibility="gm"))["record"]["seq"]
    assert (await standing(gm, seq), await standing(mara, seq)) == (["tie", "pass", None], [None, None, None])
    assert await standing(gm, seq, "changed") == [None, True, None]
    await gm.call("POST", f"/records/{troll}/reveal")
    assert await standing(mara, seq) == ["tie", "pass", None]

    again = await call(gm, target={"roll": troll}, seats=[mara.id])
    await mara.roll("1d1", call=again)
    assert await standing(tom, again) == ["fail"]

    shown = (await gm.roll("19", visibility="gm", show="total"))["record"]["seq"]
    last = await call(gm, target={"roll": shown})
    await mara.roll("20", call=last)
    await tom.roll("18", call=last, visibility="gm", show="total")
    assert await standing(mara, last) == ["pass", "fail"]
    await gm.verified()


@pytest.mark.parametrize(
    ("system", "asked", "formula", "target"),
    [
        ("middens", {"formula": "VaHV+Melee", "target": "very  hard"}, "VaHV+Melee vs 34", 34),
        ("middens", {"formula": "VaHV+Free Climbing Average"}, "VaHV+Free Climbing Average", 18),
        ("middens", {"formula": "VaHV 18", "target": "DC 18"}, "VaHV 18", 18),
        ("viscounts", {"formula": "Phys + Horse", "target": "x3 TN 7"}, "Phys + Horse 7X3", "7X3"),
        ("viscounts", {"formula": "Parley with Arabella", "target": 8}, "Parley with Arabella 8X2", "8X2"),
        ("viscounts", {"formula": "Phys 7×3"}, "Phys 7×3", "7X3"),
        ("viscounts", {"formula": "resist Gambling"}, "resist Gambling", None),
        ("foundry", {"formula": "1d20 + @abilities.dex.mod", "target": "15"}, "1d20 + @abilities.dex.mod", 15),
    ],
)
async def test_a_call_carries_the_games_own_difficulty(api, system, asked, formula, target):
    gm = await api.table(system)
    record = (await gm.call("POST", "/calls", {"purpose": "A test", "seats": [gm.id], **asked}))["record"]
    assert (record["formula"], record.get("target"), record["system"]) == (formula, target, system)


async def test_a_middens_answer_cannot_lower_the_dc_but_its_inspirations_count(api):
    gm = await api.table("middens")
    seats = [await gm.seat(name) for name in "ABC"]
    seq = await call(gm, formula="VaHV+100", target=113, sealed=True)
    for seat, formula in zip(
        seats, ("VaHV+100 vs 0", "VaHV+100 vs 0 ease 3", "VaHV+112 vs 0 inspire 1 keep choose"), strict=True
    ):
        last = (await seat.roll(formula, data=VALOROUS, call=seq))["record"]
    assert await standing(gm, seq) == ["fail", "pass", None]
    await gm.call("POST", f"/records/{last['seq']}/keep", {"dice": [0]})
    assert (await standing(gm, seq))[2] == ("pass" if last["roll"]["result"]["dice"][0]["face"] > 5 else "fail")
    assert await standing(seats[0], seq) == [None, None, None]


@pytest.mark.parametrize(
    ("system", "fields", "status", "words"),
    [
        ("roll20", {"formula": "1d20 +"}, 422, "ends too soon"),
        ("roll20", {"purpose": " "}, 400, "what the roll is for"),
        ("roll20", {"seats": ["Mara"]}, 400, "not names"),
        ("roll20", {"seats": [str(n) for n in range(101)]}, 400, "100"),
        ("roll20", {"target": "hard"}, 400, "whole number"),
        ("roll20", {"target": "\x1c5"}, 400, "whole number"),
        ("roll20", {"sealed": True}, 400, "can be sealed"),
        ("roll20", {"target": {"roll": 1}}, 400, "not a roll"),
        ("roll20", {"target": {"roll": 99}}, 404, "no such record"),
        ("roll20", {"target": {}}, 400, "opposed"),
        ("roll20", {"formula": "[[1d20]] [[1d6]]", "target": 5}, 400, "no one total"),
        ("middens", {"formula": "VaHV+Melee inspire"}, 422, "whole number"),
        ("middens", {"formula": "VaHV", "target": "Tricky"}, 400, "Very Hard"),
        ("middens", {"formula": "VaHV 18", "target": 18, "sealed": True}, 400, "target of its own"),
        ("middens", {"formula": "VaHV 18", "target": 24}, 400, "target of its own"),
        ("middens", {"formula": "VaHV keep choose", "blind": True}, 422, "blind"),
        ("middens", {"formula": "VaHV", "under": True}, 400, "higher roll"),
        ("viscounts", {"formula": "Phys", "target": "11X2"}, 400, "from 2 to 10"),
        ("viscounts", {"formula": "Phys", "target": "7X2 joined"}, 400, "a test"),
        ("viscounts", {"formula": "resist Gambling", "target": "7X2", "sealed": True}, 422, "stake"),
    ],
)
async def test_a_call_that_cannot_be_answered_is_refused(api, system, fields, status, words):
    gm = await api.table(system)
    await gm.seat()
    reply = await gm.call("POST", "/calls", {"purpose": "Stealth", "formula": "1d20", **fields})
    assert (reply.status, words in reply.message) == (status, True), reply.message


async def test_a_call_may_name_a_saved_macro_or_a_roll_table(table):
    gm, mara, _ = table
    await gm.call("PUT", "/macros/Save", {"formula": "1d1 + 2", "shared": True})
    await gm.call("PUT", "/rolltables/Omens", {"rows": [{"text": "A crow"}], "deck": True})
    for formula, target, verdict in ("[[#Save ]]", 3, "pass"), ("1t[Omens]", None, None):
        seq = await call(gm, formula=formula, target=target, seats=[mara.id])
        assert (await mara.roll(formula, system="roll20-macro", call=seq)).status == 201
        assert await standing(gm, seq) == [verdict]
    await gm.call("POST", "/rolltables/Omens/reshuffle", {})
    for fields, words in ({"formula": "1t[Loot]"}, "No roll table"), ({"formula": "1t[Omens]", "blind": True}, "deck"):
        assert words in (await gm.call("POST", "/calls", {"purpose": "Fate", **fields})).message
    await gm.verified()
