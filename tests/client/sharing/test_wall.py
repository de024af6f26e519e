import asyncio
import copy

import pytest

from rollbridge.client import BadLink, Refused, Seat, Unsound, Wall
from rollbridge.dice import new_seed
from rollbridge.ledger.signing import TableKey


@pytest.fixture
async def wall(ines, gm, notices):
    async with Wall((await ines.wall()).link, interval=0.01, on_notice=notices.append) as opened:
        yield opened


async def test_a_wall_words_each_public_roll_as_a_spectator_would(gm, wall):
    await gm.put_roll_table("Loot", ["a crown", "a boot"])
    player, viewer = await gm.add_seat("Mara"), await gm.add_seat("Stream", "spectator")
    async with Seat(player.link, witness=True) as mara, Seat(viewer.link) as spectator:
        witnessed = await mara.roll("2d20kh1+5", label="Stealth")
        hidden = await mara.roll("1d8", visibility="gm")
        shown = await gm.roll("1d20", visibility="gm", show="total")
        macro = await gm.roll_text("Hits [[1d20]] for [[1d8]]")
        await gm.reveal(hidden.record.seq)
        draw = await gm.draw("Loot")
        seen = [await anext(wall) for _ in range(5)]
        lines = {entry.record.seq: await spectator.describe(entry) async for entry in spectator.records()}

    rolls = [entry.record.seq for entry in (witnessed, shown, *macro)]
    assert [await wall.describe(one) for one in seen[:3]] == [lines[seq] for seq in rolls]
    assert seen[0].entry.intent == witnessed.intent is not None
    assert await wall.describe(seen[3]) == "A " + lines[seen[3].entry.record.seq]
    assert (seen[3].who, seen[3].original.record) == ("Mara", hidden.record)
    assert seen[4].entry.record == draw.record
    assert "not replayed" in await wall.describe(seen[4])


async def test_a_wall_has_the_dice_that_were_kept(gm, wall):
    pending = await gm.roll("CrFI keep choose", system="middens", data={"Cr": 3, "FI": 0})
    kept = await gm.keep(pending.record.seq, [0])
    _, seen = await anext(wall), await anext(wall)
    assert await wall.describe(seen) == await gm.describe(kept)


async def test_tables_come_and_go_and_a_replaced_link_ends_the_wall(ines, gm):
    await gm.roll("1d4")
    async with Wall((await ines.wall()).overlay, interval=0.01) as wall:
        assert (wall.name, (await anext(wall)).live) == ("Ines", False)
        await ines.delete_table(gm.table)
        async with Seat((await ines.create_table("Saturday")).link) as other:
            await other.roll("1d6")
        seen = await anext(wall)
        assert (seen.table.name, seen.live, list(wall.tables)) == ("Saturday", True, [other.table])

        await ines.replace_wall()
        with pytest.raises(Refused, match="was replaced"):
            await anext(wall)


async def test_a_wall_outlasts_a_restart_and_repeats_nothing(service, ines, gm):
    notices = asyncio.Queue()
    async with Wall((await ines.wall()).link, interval=0.01, on_notice=notices.put_nowait) as wall:
        await gm.roll("1d4")
        await anext(wall)
        service.kill()
        waiting = asyncio.create_task(anext(wall))
        assert (await notices.get()).kind == "offline"
        await asyncio.to_thread(service.start)
        rolled = await gm.roll("1d6")
        assert (await waiting).entry.record == rolled.record
        assert (await notices.get()).kind == "online"


async def test_a_roll_that_fails_a_check_is_raised_and_the_rest_go_on(service, ines, gm, answering):
    first, second = [(await gm.roll("1d6", visibility="gm", show="total")).record.seq for _ in range(2)]
    await gm.reveal(first)
    _, page = service.request("POST", "/v1/wall/rolls", (await ines.wall()).token, {})
    _, other, reveal = page["rolls"]
    edited = copy.deepcopy(other)
    edited["record"]["shown"]["total"] = 7
    bad = {
        "does not match its hash": edited,
        "another roll": reveal | {"original": other["record"]},
        "neither a roll": {name: value for name, value in reveal.items() if name != "original"},
        "not its own": other | {"intent": reveal["record"]},
    }
    async with Wall(await answering(page | {"rolls": [*bad.values(), other]}), "token") as wall:
        for problem in bad:
            with pytest.raises(Unsound, match=problem) as raised:
                await anext(wall)
            assert raised.value.table == gm.table
        assert (await anext(wall)).entry.record.seq == second

    page["tables"][0]["key"] = TableKey(new_seed()).public.hex()
    async with Wall(await answering(page), "token") as wall:
        with pytest.raises(Unsound, match="does not match the table's id"):
            await anext(wall)


async def test_a_signed_roll_whose_faces_were_chosen_is_caught(crook, victim, answering):
    await victim.roll("1d1000")
    record = crook.entries[-1]["record"]
    roll = copy.deepcopy(record["roll"])
    roll["result"]["total"] = roll["result"]["dice"][0]["face"] = roll["result"]["total"] % 1000 + 1
    envelope = ("v", "table", "seq", "prev", "time", "hash", "sig", "kind")
    crook.append("roll", **{name: value for name, value in record.items() if name not in envelope} | {"roll": roll})
    table = {"table": crook.key.table, "name": "Den", "system": "roll20", "key": crook.key.public.hex()}
    rolls = [{"record": entry["record"], "text": "", "who": "Me"} for entry in crook.entries[-2:]]
    page = {"name": "Ines", "tables": [table], "rolls": rolls, "after": {crook.key.table: 4}}
    async with Wall(await answering(page), "token") as wall:
        await anext(wall)
        with pytest.raises(Unsound, match="seed"):
            await anext(wall)


def test_another_link_is_not_a_walls():
    with pytest.raises(BadLink, match="not a wall's link"):
        Wall(f"http://dice.example/host#{'a' * 48}")
