"""The checked line of an entry, and the record types that a program can import."""

from typing import get_args

from rollbridge import client
from rollbridge.client import Entrant, Entry, Host, IntentRecord, KeepRecord, RevealRecord, RollRecord, Seat
from rollbridge.ledger.records import BaseRecord, Record
from tests.client.test_roller import restart


def test_every_kind_of_record_is_exported():
    for kind in get_args(Record):
        assert kind.__name__ in client.__all__
        assert getattr(client, kind.__name__) is kind


async def test_every_kind_is_described_to_a_seat_that_comes_later(service):
    async with Host(service.url, service.host_key) as host:
        table = await host.create_table("Friday", gm="Gwen")
        async with Seat(table.link) as gm:
            grant = await gm.add_seat("Mara")
            async with Seat(grant.link) as mara:
                await mara.put_sheet("Dax", {"dex": 1})
                await mara.put_sheet("Dax", {"dex": 2})
                await mara.roll("1d1+@{dex}", character="Dax", data={"dex": 5}, label="Stealth")
                await mara.delete_sheet("Dax")
                blind = await mara.roll("1d1", visibility="blind", purpose="Listen")
                assert await mara.describe(blind) == "Mara (Listen): hidden [blind roll] [Not witnessed]"
                pending = await mara.roll("CrFI keep choose", system="middens", data={"Cr": 3, "FI": 0})
                await mara.keep(pending.record.seq, [0])
            await gm.reveal(blind.record.seq)
            await host.relink(table.table, grant.seat)
            await gm.remove_seat(grant.seat)
    await restart(service)
    async with Seat(table.link) as gm:
        await gm.put_roll_table("Fates", ["Sun"], deck=True)
        await gm.draw("fates")
        await gm.reshuffle("Fates")
        await gm.put_roll_table("Fates", ["Moon"])
        await gm.delete_roll_table("Fates")
        await gm.roll("1d1")
        for private in (False, True, False, True):
            await gm.put_sheet("Troll", {"hp": 9}, private=private)
        await gm.change_value("Troll", "hp", by=-2)
        await gm.roll_initiative([Entrant("Orc", count=2), Entrant(character="Troll", bonus=-99)])
        await gm.pass_turn()
        await gm.change_initiative(end=True)
        await gm.reveal_sheet("Troll")
        call = await gm.call("Luck", "1d100", seats=[table.seat], target=45, sealed=True, under=True)
        await gm.close_call(call.record.seq)
        await gm.reveal(call.record.seq)
        await gm.end()
        described = [(entry, await gm.describe(entry)) async for entry in gm.records(newest_first=True)][::-1]
    assert {type(entry.record) for entry, _ in described} == set(get_args(Record)) - {IntentRecord}
    for entry, line in described:
        if not isinstance(entry.record, RollRecord | RevealRecord | KeepRecord):
            assert line.removesuffix(" [private]") == entry.text
    lines = [line for _, line in described]
    assert lines[5].startswith("Mara as Dax (Stealth): ")
    assert lines[5].endswith(" = 6 [overrides dex=5] [Not witnessed]")
    assert lines[9].startswith("Mara keeps dice of #8. Mara: ")
    assert lines[10].startswith("Gwen reveals #7. Mara (Listen): ")
    assert lines[10].endswith(" = 1 [blind roll] [no other hidden rolls within 5 minutes] [Not witnessed]")


async def test_the_services_text_cannot_change_the_line(crook, victim):
    crook.roll({"formula": "1d1", "nonce": "", "label": "a\nb\x1b[2J"}, seat="other")["text"] = "Other: 20"
    crook.append("relink", seat="other")["text"] = "Other rolled a 20."
    roll, relink = [await victim.describe(entry) async for entry in victim.records(after=2)]
    assert roll.startswith("Other (a b [2J): ")
    assert roll.endswith(" = 1 [server-seeded]")
    assert relink == "The host issued a new link for Other."


async def test_a_kind_that_is_not_meant_to_be_shown_has_no_line(victim):
    class QuietRecord(BaseRecord, frozen=True, tag="quiet"):
        pass

    record = QuietRecord(v=1, table=victim.table, seq=3, prev="0" * 64, time=0)
    assert await victim.describe(Entry(record, text="Something happened.")) is None
