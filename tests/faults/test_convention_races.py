"""Invites and organisers, with two real processes over one Redis."""

import asyncio

import pytest

from tests.harness.api import Api
from tests.harness.convention import Organiser, Wall, invite, join
from tests.harness.service import HOST_KEY


@pytest.fixture
def services(pair):
    return pair


@pytest.fixture
def apis(services, session):
    return [Api(session, service.url) for service in services]


async def statuses(requests):
    return sorted(reply.status for reply in await asyncio.gather(*requests))


async def test_an_invite_admits_its_number_and_each_name_once_and_is_withdrawn_everywhere(apis):
    gm = await apis[0].table()
    for turn in range(5):
        guest = await invite(gm, uses=2)
        racing = (join(guest.through(apis[n % 2]), f"Guest {turn}.{n}") for n in range(20))
        assert await statuses(racing) == [201] * 2 + [401] * 18
    guest = await invite(gm)
    assert await statuses(join(guest.through(apis[n % 2])) for n in range(10)) == [201] + [409] * 9
    # A withdrawal adds no record, so the other process's cached head does not show it.
    assert (await gm.call("DELETE", f"/invites/{guest.id}")).status == 204
    assert (await join(guest.through(apis[1]), "Tom")).status == 401
    assert len((await gm.call("GET"))["seats"]) == 12
    await gm.verified()


async def test_an_organisers_limit_holds_and_no_place_is_lost(apis):
    grant = (await Organiser.add(apis[0], limit=3)).grant
    both = [Organiser(api, grant) for api in apis]
    for _ in range(3):
        assert await statuses(both[n % 2].create() for n in range(16)) == [201] * 3 + [409] * 13
        tables = await both[0].tables()
        assert tables == await both[1].tables() == {one["table"] for one in (await apis[0].host("GET"))["tables"]}
        assert await statuses(both[1].call("DELETE", f"/tables/{table}") for table in tables) == [204] * 3


async def test_organisers_who_are_added_at_once_are_all_listed(apis):
    added = await asyncio.gather(*(Organiser.add(apis[n % 2]) for n in range(20)))
    listed = (await apis[0].call("GET", "/v1/organisers", HOST_KEY))["organisers"]
    assert sorted(one["organiser"] for one in listed) == sorted(one.id for one in added)


async def test_a_removed_key_stops_everywhere_at_once_and_no_secret_was_logged_or_counted(apis, services):
    here = await Organiser.add(apis[0])
    there, gm = Organiser(apis[1], here.grant), await here.table()
    wall, guest = Wall(apis[1], (await here.wall()).token), await invite(gm)
    roll = (await gm.roll())["record"]
    proof = (await gm.call("GET", f"/records/{roll['seq']}/proof"))["token"]
    assert (await there.tables(), (await wall.read())["rolls"][0]["record"]) == ({gm.table}, roll)
    assert (await apis[0].call("DELETE", f"/v1/organisers/{here.id}", HOST_KEY)).status == 204
    assert await statuses([there.create(), there.call("DELETE", f"/tables/{gm.table}"), wall.read()]) == [401] * 3
    assert await statuses([gm.through(apis[1]).roll(), apis[1].call("GET", "/v1/proof", proof)]) == [200, 201]

    secrets, shown = (here.key, wall.token, guest.token, proof), []
    for api, service in zip(apis, services, strict=True):
        shown += [(await api.call("GET", "/v1/organisers", secret)).message for secret in secrets]
        shown += [(await api.call("GET", "/metrics")).body.decode(), service.output]
    assert [secret for secret in secrets if secret[-24:] in str(shown)] == []
