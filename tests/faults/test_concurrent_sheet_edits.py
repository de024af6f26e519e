"""Two processes on one Redis edit one sheet at once."""

import asyncio

from tests.harness.api import Api

EDITS = 15


async def test_no_edit_is_lost_and_no_roll_is_applied_twice(pair, session):
    apis = [Api(session, service.url) for service in pair]
    first = await apis[0].table("viscounts")
    gms = [first, (await first.seat("Ines", "gm")).through(apis[1])]
    await first.call("PUT", "/sheets/Hadley", {"values": {"Spirit": 0, "Horse": 0, "vice.Gambling": 1}})
    hidden = [(await first.roll("resist Gambling", character="Hadley", visibility="gm"))["record"] for _ in range(5)]
    conflicts = []

    async def edit(gm, writer):
        for number in range(EDITS):
            while True:
                sheet = (await gm.call("GET", "/sheets/Hadley")).body
                values = sheet["values"] | {"Horse": sheet["values"]["Horse"] + 1}
                notes = f"{sheet.get('notes', '')}{writer}.{number}\n"
                reply = await gm.call("PUT", "/sheets/Hadley", {"values": values, "notes": notes, "seq": sheet["seq"]})
                if reply.status == 200:
                    break
                conflicts.append(reply.refused)

    async def apply(gm):
        return [(await gm.call("POST", f"/records/{record['seq']}/apply")).status for record in hidden]

    *_, here, there = await asyncio.gather(*(edit(gm, n) for n, gm in enumerate(gms * 2)), *map(apply, gms))
    assert set(conflicts) == {(409, "sheet_changed")}
    assert [sorted(pair) for pair in zip(here, there, strict=True)] == [[200, 201]] * 5
    for gm in gms:
        sheet = await gm.call("GET", "/sheets/Hadley")
        assert sheet["values"] == {"Spirit": 0, "Horse": 4 * EDITS, "vice.Gambling": 6}
        assert sorted(sheet["notes"].split()) == sorted(f"{w}.{n}" for w in range(4) for n in range(EDITS))
    await first.verified()
