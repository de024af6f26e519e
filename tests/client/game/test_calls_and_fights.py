"""Calls and initiative, at a real service."""

import pytest

from rollbridge.client import CombatantEdit, Entrant, NewCombatant, Opponent, Refused, Seat, SheetInfo, party_entrants
from rollbridge.ledger.verifier import verify
from rollbridge.protocol.replies import SeatInfo


async def verdicts(seat, seq):
    return [(one.name, one.total, one.changed, one.verdict) for one in (await seat.read_call(seq)).seats]


async def test_a_sealed_call_from_start_to_end(gm, mara, tom, notices):
    await mara.put_sheet("Dax", {"dex": 14})
    seq = (await gm.call("Stealth", "1d1+@{dex}", target=15, sealed=True)).record.seq
    assert [(call.seq, len(call.waiting)) for call in await tom.open_calls()] == [(seq, 2)]
    with pytest.raises(Refused, match="one roll"):
        await tom.roll_text("2x CrFI", system="middens", data={"Cr": 1, "FI": 1}, call=seq)
    passed, failed = await mara.answer(seq, character="Dax"), await tom.answer(seq, "1d1+2")
    with pytest.raises(Refused) as caught:
        await tom.answer(seq, "1d1+20")
    assert caught.value.code == "already_answered"

    judged = [("Mara", 15, False, "pass"), ("Tom", 3, True, "fail")]
    assert await verdicts(gm, seq) == judged
    assert await verdicts(mara, seq) == [(*row[:3], None) for row in judged]
    assert f"[answers call #{seq}: passed, against 15 (a sealed target)]" in await gm.describe(passed)
    assert f"[answers call #{seq} with a changed formula, whose target was sealed]" in await tom.describe(failed)

    assert (await gm.reveal(seq)).contents.target == 15
    assert await verdicts(mara, seq) == judged
    assert (await gm.open_calls(), notices) == ([], [])
    assert verify([piece async for piece in gm.log()]).counts.opened_targets == 1


async def test_an_answer_takes_the_calls_blindness_and_its_own_formula(gm, mara, tom):
    against = Opponent(tom.info.you.seat, "1d1+4")
    seq = (await gm.call("Wrestle", "1d1", seats=[mara.info.you.seat], target=against, blind=True)).record.seq
    answers = [await mara.answer(seq), await tom.answer(seq)]
    assert {(entry.record.visibility, entry.record.purpose) for entry in answers} == {("blind", "Wrestle")}
    assert await verdicts(gm, seq) == [("Mara", 1, False, "fail"), ("Tom", 5, False, None)]
    assert await verdicts(mara, seq) == [("Mara", None, False, None), ("Tom", None, False, None)]
    closed = await gm.close_call(seq)
    assert (await mara.read_call(seq)).closed == closed.record.seq
    with pytest.raises(Refused, match="not a call"):
        await mara.answer(closed.record.seq)


@pytest.mark.parametrize("formula", ["1d1+?{Bonus|2}", "Sneaks [[1d1+2]]", "/r 1d1+2"])
async def test_an_answer_as_asked_is_not_a_changed_one(gm, mara, formula):
    seq = (await gm.call("Luck", formula, target="3")).record.seq
    await mara.answer(seq)
    assert await verdicts(gm, seq) == [("Mara", 3, False, "pass")]


@pytest.mark.parametrize(
    ("system", "formula", "options", "target"),
    [
        ("viscounts", "Phys + Horse", {"target": "7x3"}, "7X3"),
        ("viscounts", "Phys + Horse 7X3", {}, "7X3"),
        ("viscounts", "Phys + Horse", {"target": "7X3", "sealed": True}, "7X3"),
        ("middens", "CrFI 12", {"target": 12}, 12),
        ("middens", "CrFI", {"target": 12}, 12),
        ("middens", "CrFI", {}, None),
    ],
)
async def test_a_games_call_passes_the_echo_check(shared_service, system, formula, options, target):
    async with Seat(shared_service.create_table(system=system)["link"]) as gm:
        entry = await gm.call("Try", formula, seats=[gm.info.you.seat], **options)
        assert (await gm.read_call(entry.record.seq)).target == target


async def test_a_fight(gm, mara, tom):
    await mara.put_sheet("Dax", {"init": 100})
    await mara.put_sheet("Secret Twin", {"init": 200}, private=True)
    await gm.put_sheet("Troll", {"init": 50}, private=True)
    entrants = [Entrant("Goblin", count=2, dice="-5"), Entrant(character="Troll")]
    fight = await gm.roll_initiative(entrants, party=True, add=[NewCombatant("Lair", 30)])
    names = ["Mara", "Dax", "Troll", "Lair", "Tom", "Goblin 1", "Goblin 2"]
    assert [one.name for one in fight.order] == names
    assert [one.name for one in (await tom.initiative()).order] == [name for name in names if name != "Troll"]

    moved = await gm.pass_turn()
    assert moved.turn == fight.order[1].id
    assert await gm.pass_turn(seen=fight) == moved
    seen = [await tom.describe(entry) async for entry in tom.records(newest_first=True)]
    assert seen[0] == "Round 1: it is the turn of Dax."
    assert not any("Troll" in line or "Twin" in line for line in seen)

    await gm.change_initiative(edit=[CombatantEdit(fight.order[2].id, hidden=False)], remove=[fight.order[0].id])
    await gm.roll_initiative([Entrant("Wolf", bonus=-50)], start=False)
    assert [one.name for one in (await tom.initiative()).order] == [*names[1:], "Wolf"]
    assert (await gm.change_initiative(end=True)).round == 0
    assert verify([piece async for piece in gm.log()]).sound


async def test_the_released_service_takes_what_is_not_new(start_service, released_code):
    async with Seat(start_service(code=released_code).create_table()["link"]) as gm:
        await gm.put_sheet("Dax", {"dex": 1})
        assert (await gm.roll("1d1+@{dex}", character=(await gm.sheet("Dax")).name)).record.roll.result.total == 2
        await gm.reveal((await gm.roll("1d1", visibility="gm")).record.seq)
        with pytest.raises(Refused, match="private"):
            await gm.put_sheet("Troll", {"hp": 84}, private=True)
        with pytest.raises(Refused, match="target"):
            await gm.roll("1d20", target=15)
        await gm.delete_sheet("Dax")
        assert await gm.sheets() == []


def test_a_player_whose_character_is_out_of_play_rolls_without_it():
    seats = [SeatInfo("g", "GM", "gm"), SeatInfo("m", "Mara", "player")]
    assert party_entrants(seats, [SheetInfo("Hadley", "m", {}, {"dissolute": True}, 3)]) == [Entrant(seat="m")]
