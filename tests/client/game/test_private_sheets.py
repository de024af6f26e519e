"""Private sheets, shown totals and changes to one value, at a real service."""

import asyncio

import pytest

from rollbridge.client import (
    Die,
    Feed,
    Memory,
    Refused,
    Seat,
    Unavailable,
    ValueChange,
    natural_of,
    parse_value_change,
    target_result,
)
from tests.client.test_resending import with_reply_lost

CLAW = {"character": "Troll"}


async def lines(seat, **query):
    return [await seat.describe(entry) async for entry in seat.records(**query)]


@pytest.fixture
async def troll(gm):
    return await gm.put_sheet("Troll", {"hp": 84, "claw": 7}, private=True)


async def test_only_a_roll_that_gives_no_visibility_is_hidden_for_its_sheet(gm, troll, notices):
    await gm.put_macro("claw", "1d1+@{claw}", **CLAW)
    hidden = [
        await gm.roll("1d1+@{claw}", **CLAW),
        *await gm.roll_text("Hits [[1d1+@{Troll|claw}]]"),
        *await gm.roll_text("#claw"),
    ]
    public = [await gm.roll("1d1+@{claw}", visibility="public", **CLAW), await gm.roll("1d1")]
    assert [entry.record.visibility for entry in hidden + public] == ["gm"] * 3 + ["public"] * 2
    await gm.catch_up()
    assert notices == []


async def test_a_witnessed_roll_of_a_private_sheet_shows_its_total(table, gm, mara, troll, notices):
    async with Seat(table["link"], witness=True, on_notice=notices.append) as seat, Feed() as feed:
        await feed.join(mara)
        entry = await seat.roll("1d1+@{claw}", show="total", target=9, purpose="Claw", **CLAW)
        _, seen = await anext(feed)
        assert "= 8 [miss, against 9] [gm roll] [everyone sees 8]" in await seat.describe(entry)
    assert (entry.intent.show, target_result(entry.roll), notices) == ("total", "miss", [])
    assert (await mara.describe(seen)).startswith("GM (Claw): 8 [the host's word until it is revealed] [gm roll]")


async def test_a_player_learns_nothing_until_the_sheet_is_revealed(gm, mara, troll):
    await gm.change_value("Troll", "HP", by=-4)
    assert await lines(mara, kinds=["privatesheet"]) == ["GM added a private sheet.", "GM changed a private sheet."]
    assert (await lines(gm))[-1] == "GM edited the sheet of Troll: hp 84 → 80. [private]"
    assert await mara.sheets() == []

    await gm.reveal_sheet("Troll")
    assert [entry.contents.sheet.values["hp"] async for entry in mara.records(kinds=["unseal"])] == [84, 80]
    with pytest.raises(Refused, match="public already"):
        await gm.reveal_sheet("Troll")


async def test_a_shadowed_sheet_is_reached_by_its_owner(gm, mara, troll):
    await mara.put_sheet("Troll", {"hp": 1})
    owner = mara.info.you.seat
    await gm.put_sheet("Troll", {"hp": 2}, of_owner=owner)
    await gm.change_value("Troll", "hp", by=3, owner=owner)
    assert [(await gm.sheet("Troll", owner=one)).values["hp"] for one in (owner, None)] == [5, 84]
    await gm.delete_sheet("Troll", owner=owner)
    assert [sheet.private for sheet in await gm.sheets()] == [True]


async def test_a_hidden_roll_is_applied_to_a_private_sheet(shared_service):
    async with Seat(shared_service.create_table(system="middens")["link"]) as gm:
        await gm.put_sheet("Ann", {"Cruel": 3, "Failed Isolation": 1, "Free Inspirations": 2}, private=True)
        hidden = (await gm.roll("CrFI 12 free 1", character="Ann")).record.seq
        assert (await gm.describe(await gm.apply(hidden))).startswith(
            f"GM applied roll #{hidden} to the sheet of Ann: "
        )
        public = (await gm.roll("CrFI 12 free 1", character="Ann", visibility="public")).record.seq
        assert (await lines(gm))[-1].startswith(f"Roll #{public} changed the sheet of Ann: ")


async def test_changes_at_once_all_count(gm, troll):
    damage = (await gm.roll("9")).record.seq
    await asyncio.gather(
        gm.change_value("Troll", "hp", by=-7),
        gm.change_value("Troll", "hp", by=-7),
        gm.change_value("Troll", "hp", roll=damage, times=-0.5),
    )
    assert (await gm.sheet("Troll")).values["hp"] == 66
    with pytest.raises(Refused, match="finite"):
        await gm.change_value("Troll", "hp", by=-100, limit=float("nan"))


async def test_what_lost_its_answer_is_done_once(service, relay):
    table = service.create_table()
    async with Seat(relay.link(table)) as gm:
        await gm.put_sheet("Troll", {"hp": 84}, private=True)
        await with_reply_lost(relay, gm.call("Luck", "1d20", seats=[table["seat"]]))
        relay.lose("replies", b'"hp":77')
        changing = asyncio.create_task(gm.change_value("Troll", "hp", by=-7))
        await relay.lost.wait()
        service.kill()
        gm._transport.patience = 0
        relay.cut()
        with pytest.raises(Unavailable) as caught:
            await changing
    service.start()
    async with Seat(table["link"]) as gm:
        again = await gm.change_value("Troll", "hp", by=-7, request_id=caught.value.request_id)
        assert (again.values["hp"], len(await gm.open_calls())) == (77, 1)


async def test_a_roll_that_was_hidden_for_its_sheet_is_resent_by_the_next_run(service, relay, tmp_path):
    table, options = service.create_table(), {"show": "total", "target": 5, **CLAW}
    with Memory(tmp_path) as memory:
        async with Seat(relay.link(table), memory=memory) as gm:
            await gm.put_sheet("Troll", {"claw": 7}, private=True)
            relay.lose("replies", b"201 Created")
            rolling = asyncio.create_task(gm.roll("1d20+@{claw}", **options))
            await relay.lost.wait()
            rolling.cancel()
            await asyncio.wait([rolling])
    notices = []
    with Memory(tmp_path) as memory:
        async with Seat(table["link"], memory=memory, on_notice=notices.append) as gm:
            entry = await gm.roll("1d20+@{claw}", **options)
            assert [found.record async for found in gm.records(kinds=["roll"])] == [entry.record]
    assert [notice.kind for notice in notices] == ["late"]


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("hp -7", ValueChange("hp", by=-7)),
        (" hit points+ 3 ", ValueChange("hit points", by=3)),
        ("hp =12", ValueChange("hp", to=12)),
        ("hp=-0.5", ValueChange("hp", to=-0.5)),
        ("slot-2 -1", ValueChange("slot-2", by=-1)),
        *((text, None) for text in ("hp 7", "-7", "hp -1d6", "hp -", "hp -" + "9" * 30)),
    ],
)
def test_a_typed_change_is_read(text, change):
    assert parse_value_change(text) == change


def test_only_a_die_that_counts_is_a_natural():
    dice = Die(20, 20), Die(20, 1), Die(20, 19, marks=("critical",)), Die(20, 1, marks=("dropped",)), Die(100, 20)
    assert [natural_of(die) for die in dice] == ["high", "low", "high", None, None]
