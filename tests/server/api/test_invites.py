"""Invites: whom they admit, and all that their tokens cannot do."""

import asyncio
import re
import secrets
import time

import msgspec
import pytest

from rollbridge.protocol.links import InviteLink
from rollbridge.server.api import TOPICS
from rollbridge.server.openapi.examples import Examples
from tests.harness.api import Seat
from tests.harness.convention import invite, join

EXAMPLES = Examples()


async def listed(gm):
    return [(one["invite"], one["used"]) for one in (await gm.call("GET", "/invites"))["invites"]]


async def test_it_makes_a_seat_of_its_role_and_the_table_sees_who_joined(api):
    gm = await api.table()
    socket, before = await gm.join(), time.time() * 1000
    guest = await invite(gm)
    assert InviteLink.parse(guest.grant["link"]) == InviteLink(api.url, gm.table, guest.token)
    assert before - 1 <= guest.grant["expires"] - 86_400_000 <= time.time() * 1000
    joined = await join(guest, " Mara ")
    assert (joined.status, (await Seat(api, joined).roll()).status) == (201, 201)
    assert (await socket.until("entry"))["text"] == "Mara joined with an invite, as a player."
    fan = Seat(api, await join(await invite(gm, role="spectator"), "Fan"))
    assert (await fan.call("GET"))["you"]["role"] == "spectator"
    assert guest.token not in (await gm.call("GET", "/log")).body.decode() + str(
        (await gm.call("GET", "/invites")).body
    )
    await gm.verified()


async def test_its_token_can_do_nothing_else(api):
    gm = await api.table()
    await gm.roll()
    guest = await invite(gm)
    names = {"table": gm.table, "seat": gm.id, "invite": guest.id, "seq": 2, "call": 2}
    for route in (route for topic in TOPICS for route in topic.all):
        if route.access not in ("anyone", "operator", "seat or invite"):
            path = route.path.format_map({name: names.get(name, "x") for name in re.findall(r"{(\w+)}", route.path)})
            example = next(iter(EXAMPLES.requests[route.handler.__name__].values()), None)
            reply = await api.call(route.method, path, guest.token, example and msgspec.to_builtins(example))
            assert reply.refused == (401, "unauthorized"), path
    socket = await api.socket()
    await socket.send("join", table=gm.table, token=guest.token)
    assert await socket.refusal() == "unauthorized"
    other_table = Seat(api, guest.grant | {"table": (await api.table()).table})
    assert (await join(other_table)).refused == (401, "unauthorized")


async def test_another_role_or_a_taken_name_spends_no_use(api):
    gm = await api.table()
    tom, guest = await gm.seat("Tom Reed"), await invite(gm, uses=1)
    for role in "gm", "spectator":
        assert (await join(guest, role=role)).refused == (403, "forbidden")
    for name in "gm", "TOM  reed", "Tom\u200b Reed", "Ｔom Reed", "Tom Reed\u3164\ufe0f":
        assert (await join(guest, name)).refused == (409, "name_taken")
    for name in "\u200b", "\u3164 \u2800":
        assert (await join(guest, name)).refused == (400, "bad_request")
    assert await listed(gm) == [(guest.id, 0)]
    await gm.call("DELETE", f"/seats/{tom.id}")
    assert (await join(guest, "Tom Reed", role="player")).status == 201
    assert ((await join(guest)).body["error"]["reason"], await listed(gm)) == ("used_up", [])


async def test_two_uses_admit_exactly_two_however_many_race(api):
    gm = await api.table()
    guest = await invite(gm, uses=2)
    replies = await asyncio.gather(*(join(guest, f"Guest {n}") for n in range(20)))
    assert sorted(reply.status for reply in replies) == [201] * 2 + [401] * 18
    assert len((await gm.call("GET"))["seats"]) == 3


async def test_it_admits_nobody_once_it_is_withdrawn_or_expired_or_its_gm_is_removed(api):
    gm = await api.table()
    other_gm = await gm.seat("Ines", "gm")
    brief, withdrawn, orphaned = (
        await invite(gm, expires=int(time.time() * 1000) + 1000),
        await invite(gm),
        await invite(other_gm),
    )
    mara = Seat(api, await join(withdrawn))
    assert [(await gm.call("DELETE", f"/invites/{withdrawn.id}")).status for _ in range(2)] == [204, 404]
    await gm.call("DELETE", f"/seats/{other_gm.id}")
    while await listed(gm):
        await asyncio.sleep(0.05)
    errors = [(await join(guest, "Tom")).body["error"] for guest in (brief, withdrawn, orphaned)]
    assert [(one["code"], one.get("reason")) for one in errors] == [("unauthorized", "expired")] + [
        ("unauthorized", None)
    ] * 2
    assert (await mara.roll()).status == 201


async def test_making_one_and_joining_are_safe_to_resend(api):
    gm = await api.table()
    first, again = [await gm.call("POST", "/invites", {"uses": 1, "id": "a"}) for _ in range(2)]
    assert (first.status, again.status, again.body) == (201, 200, first.body)
    assert (await gm.call("POST", "/invites", {"id": "a"})).refused == (409, "id_reused")
    guest, id_ = await invite(gm, uses=1), secrets.token_hex(16)
    assert "keep them secret" in (await join(guest, id="1")).message
    first, again = [await join(guest, id=id_) for _ in range(2)]
    assert (first.status, again.status, again.body) == (201, 200, first.body)
    assert (await join(guest, id=secrets.token_hex(16))).status == 401


@pytest.mark.parametrize("fields", [{"role": "gm"}, {"uses": 0}, {"expires": 1_800_000_000}, {"expires": 2**50}])
async def test_an_invite_that_makes_no_sense_is_refused(api, fields):
    assert (await (await api.table()).call("POST", "/invites", fields)).refused == (400, "bad_request")


async def test_only_a_gm_manages_them_and_a_table_has_a_hundred(api):
    gm = await api.table()
    mara, guests = await gm.seat(), [await invite(gm, uses=1) for _ in range(100)]
    for method, path, body in (
        ("POST", "/invites", {}),
        ("GET", "/invites", None),
        ("DELETE", f"/invites/{guests[0].id}", None),
        ("POST", "/qr", {"text": "a"}),
    ):
        assert (await mara.call(method, path, body)).refused == (403, "forbidden")
    assert (await gm.call("POST", "/invites")).refused == (409, "table_full")
    await join(guests[0], "Tom")
    assert (await gm.call("POST", "/invites")).status == 201
    await gm.call("POST", "/end")
    assert ((await join(guests[1], "Dax")).refused, await listed(gm)) == ((409, "table_ended"), [])


@pytest.mark.parametrize("text", ["1", "ああ", "🎲" * 400], ids=["digit", "kana", "longest"])
async def test_any_text_within_the_limit_has_a_square_qr_code(gm, text):
    rows = (await gm.call("POST", "/qr", {"text": text}))["rows"]
    assert ({len(row) for row in rows}, rows[0][:8]) == ({len(rows)}, "11111110")
