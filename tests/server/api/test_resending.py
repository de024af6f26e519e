"""Creating a table or a seat, and replacing a link, with a request id."""

import asyncio
import secrets

import pytest

from rollbridge.operations.backup.copy_tables import copy_table
from rollbridge.store import StoreUnavailable, open_store
from rollbridge.tables.transaction import Limits
from tests.harness.api import Api, Seat
from tests.harness.service import HOST_KEY

REUSED, UNAUTHORIZED = (409, "id_reused"), (401, "unauthorized")
SECRET = "6b1f0e2c9d4a47d8b35e7a90c1f28d64"
FRIDAY = {"name": "Friday", "id": "table-1"}
TOM = {"name": "Tom", "role": "player", "id": "seat-1"}


async def every_request(gm):
    """The path, bearer and body of each kind of request that takes an id."""
    seats = f"/v1/tables/{gm.table}/seats"
    ann, bo, cy = [await gm.seat(name) for name in ("Ann", "Bo", "Cy")]
    return [
        ("/v1/tables", HOST_KEY, FRIDAY),
        (seats, gm.token, TOM),
        (f"{seats}/{ann.id}/token", gm.token, {"id": "link-1"}),
        (f"{seats}/{bo.id}/token", HOST_KEY, {"id": "link-1"}),
        (f"{seats}/{cy.id}/token", cy.token, {"id": SECRET}),
    ]


async def kinds(gm):
    return [record["kind"] for record in await gm.records() if record["kind"] != "reseed"]


async def test_racing_resends_all_get_the_one_working_link(api, start_api, gm):
    other = await start_api(public_url=api.url)  # It has write queues of its own, as another process would.
    for request in await every_request(gm):
        replies = await asyncio.gather(*(way.call("POST", *request) for way in [api, other] * 4))
        replies.append(await api.call("POST", *request))
        assert sorted(reply.status for reply in replies) == [200] * 8 + [201]
        assert all(reply.body == replies[0].body for reply in replies)
        assert await Seat(api, replies[0]).commit()
    assert len((await api.host("GET"))["tables"]) == 2
    assert await kinds(gm) == ["table", *["seat"] * 5, *["relink"] * 3]
    await gm.verified()


async def test_a_resend_outlasts_a_crash(start_service, store_place, session):
    service = await asyncio.to_thread(start_service, *store_place.flags)
    api = Api(session, service.url)
    requests = await every_request(await api.table())
    first = [(await api.call("POST", *request)).body for request in requests]
    service.kill()
    await asyncio.to_thread(service.start)
    again = [await api.call("POST", *request) for request in requests]
    assert [(reply.status, reply.body) for reply in again] == [(200, grant) for grant in first]


async def test_a_copy_of_the_table_remembers_its_ids(gm, store, start_api, tmp_path):
    first = await gm.call("POST", "/seats", TOM)
    copy = await open_store(tmp_path / "copy")
    try:
        await copy_table(store, copy, gm.table, *await store.heads([gm.table]), replace=False, advance=lambda _: None)
        again = await gm.through(await start_api(store=copy)).call("POST", "/seats", TOM)
        assert (again.status, again["token"]) == (200, first["token"])
    finally:
        await copy.close()


async def test_another_request_under_the_same_id_is_refused(api):
    gm = Seat(api, await api.host("POST", json=FRIDAY))
    for change in {"name": "Sunday"}, {"system": "middens"}, {"gm": "Ann"}:
        assert (await api.host("POST", json=FRIDAY | change)).refused == REUSED
    tom = Seat(api, await gm.call("POST", "/seats", TOM))
    for change in {"name": "Ann"}, {"role": "gm"}:
        assert (await gm.call("POST", "/seats", TOM | change)).refused == REUSED
    assert (await gm.call("POST", f"/seats/{tom.id}/token", {"id": TOM["id"]})).refused == REUSED
    assert (await gm.call("POST", f"/seats/{tom.id}/token", {"id": SECRET})).status == 201
    assert (await gm.call("POST", f"/seats/{gm.id}/token", {"id": SECRET})).refused == REUSED
    assert await kinds(gm) == ["table", "seat", "seat", "relink"]


async def test_an_id_belongs_to_its_caller(gm):
    other_gm, player = await gm.seat("Ann", "gm"), await gm.seat()
    first, second = [await caller.call("POST", "/seats", TOM) for caller in (gm, other_gm)]
    assert (second.status, second["seat"] != first["seat"]) == (201, True)
    assert (await player.call("POST", "/seats", TOM)).refused == (403, "forbidden")


async def test_a_refused_request_does_not_use_up_its_id(api, gm):
    assert (await api.host("POST", json=FRIDAY | {"system": "chess"})).status == 400
    assert (await api.host("POST", json=FRIDAY)).status == 201
    assert (await gm.call("POST", "/seats", TOM | {"name": " "})).status == 400
    assert (await gm.call("POST", "/seats", TOM)).status == 201


async def test_a_resend_is_answered_at_a_table_that_it_filled_and_that_has_ended(start_api):
    gm = await (await start_api(limits=Limits(seats=2))).table()
    first = await gm.call("POST", "/seats", TOM)
    assert (await gm.call("POST", "/seats", TOM)).body == first.body
    await gm.call("POST", "/end")
    assert (await gm.call("POST", "/seats", TOM)).body == first.body


async def test_an_old_token_is_worth_nothing_without_the_id(api, gm):
    old = await gm.seat()
    path = f"/seats/{old.id}/token"
    new = Seat(api, await old.call("POST", path, {"id": SECRET}))
    wrong = (await old.call("GET")).body
    for body in None, {"id": "short"}, {"id": secrets.token_hex(16)}:
        assert (await old.call("POST", path, body)).body == wrong
    assert (await old.call("POST", f"/seats/{gm.id}/token", {"id": SECRET})).body == wrong
    assert (await old.call("POST", "/seats", TOM | {"id": SECRET})).body == wrong
    guess = old.id + "0" * 48
    guessed = await api.call("POST", f"/v1/tables/{gm.table}{path}", guess, {"id": SECRET})
    assert guessed.body == (await api.call("GET", f"/v1/tables/{gm.table}", guess)).body
    assert wrong["error"]["code"] == guessed.body["error"]["code"] == "unauthorized"
    assert await new.commit()


async def test_a_short_id_is_refused_for_ones_own_link(gm):
    reply = await gm.call("POST", f"/seats/{gm.id}/token", {"id": SECRET[:31]})
    assert (reply.refused, "at least 32 random characters" in reply.message) == ((400, "bad_request"), True)
    assert await kinds(gm) == ["table", "seat"]


async def test_the_store_holds_no_id_and_no_token(api, gm, store):
    old = await gm.seat()
    new = await old.call("POST", f"/seats/{old.id}/token", {"id": SECRET})
    stored = repr([[page async for page in store.facts(gm.table)], await store.rows(gm.table, 0, 99)])
    assert "grant:" in stored
    assert [secret for secret in (SECRET, old.token[16:], new["token"][16:]) if secret in stored] == []


async def test_the_same_key_and_id_do_not_give_the_same_token_twice(api):
    gms = [await api.table(), await api.table()]
    grants = [await api.host("POST", f"/{gm.table}/seats/{gm.id}/token", {"id": "link-1"}) for gm in gms]
    assert grants[0]["token"][16:] != grants[1]["token"][16:]


@pytest.mark.parametrize(("method", "rest"), [("POST", "/token"), ("DELETE", "")], ids=["relinked", "removed"])
async def test_a_resend_revives_no_link(api, gm, method, rest):
    for path, bearer, body in await every_request(gm):
        seat = Seat(api, await api.call("POST", path, bearer, body))
        if body is FRIDAY:
            await seat.seat("Heir", "gm")
        assert (await api.host(method, f"/{seat.table}/seats/{seat.id}{rest}")).status < 300
        head = await gm.head()
        assert (await api.call("POST", path, bearer, body)).refused == (
            UNAUTHORIZED if body["id"] == SECRET else REUSED
        )
        assert (await seat.call("GET")).refused == UNAUTHORIZED
        assert await gm.head() == head


async def test_a_gm_with_a_new_link_makes_no_second_seat(api, gm):
    await gm.call("POST", "/seats", TOM)
    relinked = Seat(api, await gm.call("POST", f"/seats/{gm.id}/token"))
    assert (await gm.call("POST", "/seats", TOM)).refused == UNAUTHORIZED
    assert (await relinked.call("POST", "/seats", TOM)).refused == REUSED


async def test_a_resend_revives_no_deleted_table(api):
    await api.host("DELETE", f"/{(await api.host('POST', json=FRIDAY))['table']}")
    reply = await api.host("POST", json=FRIDAY)
    assert (reply.refused, "deleted" in reply.message) == (REUSED, True)
    assert (await api.host("GET"))["tables"] == []


@pytest.mark.parametrize(("failing", "status"), [(False, 201), (True, 200)], ids=["reserving", "settling"])
async def test_a_creation_that_was_cut_short_is_finished_by_its_resend(api, store, monkeypatch, failing, status):
    put_setting = store.put_setting

    async def cut_short(name, value, *, replace=True):
        stored = replace or await put_setting(name, value, replace=False)
        if replace == failing:
            raise StoreUnavailable("The store went away.")
        return stored

    with monkeypatch.context() as patch:
        patch.setattr(store, "put_setting", cut_short)
        reply = await api.host("POST", json=FRIDAY)
    assert (reply.status, "Send the same request again" in reply.message) == (503, True)
    reply = await api.host("POST", json=FRIDAY)
    assert (reply.status, [table["table"] for table in (await api.host("GET"))["tables"]]) == (status, [reply["table"]])


async def test_a_503_advises_a_plain_resend_only_with_an_id(start_api, start_redis, tmp_path):
    redis = start_redis()
    store = await open_store(redis.url)
    try:
        api = await start_api(store=store)
        requests = await every_request(await api.table())
        redis.call("CONFIG", "SET", "maxmemory", 1)
        for path, bearer, body in requests:
            assert "Send the same request again" in (await api.call("POST", path, bearer, body)).message
        for path, bearer, body in (*requests[:2], requests[-1]):
            assert 'with an "id" is safe' in (await api.call("POST", path, bearer, body | {"id": None})).message
    finally:
        await store.close()
