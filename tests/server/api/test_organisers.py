"""Organisers, who have the host's powers over their own tables only, and their walls."""

import asyncio
import json

import pytest

from rollbridge.protocol.links import HostLink
from tests.harness.convention import Organiser, Wall
from tests.harness.service import HOST_KEY


@pytest.fixture
async def organiser(api):
    return await Organiser.add(api)


async def test_a_key_works_as_the_hosts_does_for_its_own_tables(api):
    added = await api.call("POST", "/v1/organisers", HOST_KEY, {"name": "Saturday"})
    assert (added.status, HostLink.parse(added["link"] + ".")) == (201, HostLink(api.url, added["key"]))
    organiser = Organiser(api, added)
    tables = sorted([(await organiser.table()).table for _ in range(3)])
    first = await organiser.call("GET", "/tables?limit=2")
    rest = await organiser.call("GET", f"/tables?after={first['next']}")
    assert [one["table"] for one in first["tables"] + rest["tables"]] == tables
    info = {"organiser": organiser.id, "name": "Saturday", "limit": 1000, "tables": tables}
    assert (first["organiser"], (await api.call("GET", "/v1/organisers", HOST_KEY))["organisers"]) == (info, [info])

    table, seat = f"/tables/{tables[0]}", first["tables"][0]["seats"][0]["seat"]
    steps = ("GET", "/log"), ("POST", f"/seats/{seat}/token"), ("POST", "/end"), ("DELETE", "")
    assert [(await organiser.call(method, table + path)).status for method, path in steps] == [200, 201, 201, 204]
    assert await organiser.tables() == set(tables[1:]) == {one["table"] for one in (await api.host("GET"))["tables"]}


async def test_the_tables_of_others_are_as_if_they_did_not_exist(api, organiser):
    others = await api.table(), await (await Organiser.add(api)).table(id="same")
    assert await organiser.tables() == set()
    for gm in others:
        steps = (
            ("GET", "/log"),
            ("POST", f"/seats/{gm.id}/token"),
            ("DELETE", f"/seats/{gm.id}"),
            ("POST", "/end"),
            ("DELETE", ""),
        )
        for method, path in steps:
            theirs, none = [await organiser.call(method, f"/tables/{table}{path}") for table in (gm.table, "0" * 32)]
            assert (theirs.refused, theirs.body) == ((404, "not_found"), none.body)
        assert (await organiser.call("GET", f"/tables/{gm.table}")).status == 401
        assert (await gm.roll()).status == 201
    assert (await organiser.table(id="same")).table != others[1].table


async def test_only_the_host_manages_organisers(api, organiser):
    own = f"/organisers/{organiser.id}"
    for method, path in (
        ("POST", "/organisers"),
        ("GET", "/organisers"),
        ("PUT", own),
        ("DELETE", own),
        ("POST", f"{own}/key"),
    ):
        assert (await organiser.call(method, path)).refused == (403, "forbidden")
    for id_ in "0" * 16, "format":
        for method, path in ("PUT", ""), ("DELETE", ""), ("POST", "/key"):
            assert (await api.call(method, f"/v1/organisers/{id_}{path}", HOST_KEY)).refused == (404, "not_found")
    assert (await api.call("GET", "/v1/wall", HOST_KEY)).refused == (403, "forbidden")


async def test_a_new_key_or_a_removal_stops_the_old_key_and_wall_but_no_table(api, organiser):
    gm, path = await organiser.table(), f"/v1/organisers/{organiser.id}"
    for method, suffix in ("POST", "/key"), ("DELETE", ""):
        wall = Wall(api, (await organiser.call("GET", "/wall"))["token"])
        assert (await organiser.tables(), (await wall.read()).status) == ({gm.table}, 200)
        changed = await api.call(method, path + suffix, HOST_KEY)
        assert [(await organiser.call("GET", "/tables")).status, (await wall.read()).status] == [401, 401]
        if suffix:
            organiser = Organiser(api, changed)
    assert ((await gm.roll()).status, (await api.call("GET", "/v1/organisers", HOST_KEY))["organisers"]) == (201, [])


async def test_the_limit_holds_however_many_race_and_a_deletion_frees_a_place(api):
    organiser = await Organiser.add(api, limit=3)
    replies = await asyncio.gather(*(organiser.create(id=str(n)) for n in range(12)))
    assert sorted(reply.status for reply in replies) == [201] * 3 + [409] * 9
    number, made = next((n, reply) for n, reply in enumerate(replies) if reply.status == 201)
    assert (await organiser.create(id=str(number))).body == made.body
    await api.host("DELETE", f"/{made['table']}")
    assert (await organiser.create(system="chess")).status == 400
    assert [(await organiser.create()).status for _ in range(2)] == [201, 409]
    assert (await api.call("PUT", f"/v1/organisers/{organiser.id}", HOST_KEY, {"limit": 4}))["limit"] == 4
    assert (await organiser.create()).status == 201
    assert "You may have 4 tables" in (await organiser.create()).message


async def test_the_wall_has_each_public_roll_once_and_picks_up_new_tables(api, organiser):
    first, wall = await organiser.table("First"), Wall(api, (await organiser.call("GET", "/wall"))["token"])
    await (await api.table()).roll(label="Elsewhere")
    await first.roll(label="Before")
    page = await wall.read()
    assert (page["name"], [one["name"] for one in page["tables"]], len(page["rolls"])) == ("Saturday", ["First"], 1)
    assert (await wall.read()).body == {"name": "Saturday", "tables": [], "rolls": [], "after": {first.table: 2}}

    second = await organiser.table("Second", system="middens")
    mara = await second.seat()
    pending = (await mara.roll("VaHV keep choose", data={"Valorous": 2, "HV": 0}))["record"]
    await second.call("POST", f"/records/{pending['seq']}/keep", {"dice": [0]})
    await first.call("PUT", "/sheets/Mara", {"values": {}, "notes": "Unshown"})
    await first.roll(visibility="gm", label="Unshown", purpose="Unshown")
    await first.roll("19", visibility="gm", label="Unshown", show="total")
    page = await wall.read()
    rolls = [(one["record"]["kind"], one["who"], one.get("original")) for one in page["rolls"]]
    assert rolls == [("roll", "Mara", None), ("keep", "Mara", pending), ("roll", "GM", None)]
    assert (page["tables"][0]["name"], page["rolls"][2]["record"]["shown"]) == ("Second", {"total": 19})
    assert "Unshown" not in json.dumps(page.body)
    await organiser.call("DELETE", f"/tables/{second.table}")
    assert list((await wall.read())["after"]) == [first.table]


async def test_a_walls_token_reads_nothing_else_and_can_be_replaced(api, organiser):
    gm, links = await organiser.table(), await organiser.call("GET", "/wall")
    assert (await organiser.call("GET", "/wall")).body == links.body
    for path in "/v1/tables", "/v1/wall", f"/v1/tables/{gm.table}/log", f"/v1/tables/{gm.table}/records", "/v1/proof":
        assert (await api.call("GET", path, links["token"])).status == 401
    replaced = await organiser.call("POST", "/wall/token")
    tokens = links["token"], organiser.key, replaced["token"]
    assert [(await Wall(api, token).read()).status for token in tokens] == [401, 401, 200]
    assert (await organiser.call("GET", "/wall"))["link"] == f"{api.url}/wall#{replaced['token']}"
