"""What readers and subscribers are told when another process deletes their table, or the store loses it."""

import logging

import pytest

from rollbridge.store import open_store
from rollbridge.store.redis.subscriber import ChannelSubscriber


@pytest.fixture
async def other_process(store, store_place, tmp_path, monkeypatch):
    """A second opening of the store, whose pub/sub messages are all lost."""
    monkeypatch.setattr(ChannelSubscriber, "_deliver", lambda *_: None)
    opened = await open_store(store_place.location(tmp_path / "store"), exclusive=False)
    yield opened
    await opened.close()


@pytest.fixture
def delete_before_rows(store, other_process, monkeypatch, caplog):
    """Has the table deleted between the reading of its head and of its rows. Nothing may be logged about that."""
    rows = store.rows

    async def delete_and_read(table, first, last):
        await other_process.delete(table)
        return await rows(table, first, last)

    yield lambda: monkeypatch.setattr(store, "rows", delete_and_read)
    assert [record.message for record in caplog.get_records("call") if record.levelno >= logging.WARNING] == []


async def test_a_deletion_whose_message_is_lost_is_still_called_a_deletion(other_process, api, gm):
    socket = await gm.join()
    await other_process.delete(gm.table)
    await api.context.service.broadcasts.check_heads()
    assert (await socket.until("left", "error")).get("reason") == "deleted"


@pytest.mark.parametrize("store_place", ["redis"], indirect=True)
async def test_a_table_that_redis_has_lost_is_not_called_deleted(api, gm, _module_redis):
    socket = await gm.join()
    _module_redis.call("FLUSHALL")
    await api.context.service.broadcasts.check_heads()
    assert await socket.refusal() == "diverged"


@pytest.mark.parametrize(
    "route", ["GET /stats", "GET /records", "GET /records/2/receipt", "POST /records/2/reveal", "GET /log"]
)
async def test_a_read_that_races_a_deletion_reports_no_outage(api, gm, delete_before_rows, route):
    await gm.roll(visibility="gm")
    delete_before_rows()
    reply = await gm.call(*route.split())
    assert reply.refused == (401, "unauthorized")
    assert "deleted" in reply.message
    assert b"rollbridge_store_errors_total 0.0" in (await api.call("GET", "/metrics")).body


async def test_a_subscription_that_is_catching_up_is_told_of_the_deletion(gm, delete_before_rows):
    delete_before_rows()
    socket = await gm.join(after=-1)
    assert (await socket.until("left", "error")).get("reason") == "deleted"


async def test_a_broadcast_that_is_catching_up_tells_of_the_deletion(api, gm, delete_before_rows, monkeypatch):
    socket, service = await gm.join(), api.context.service
    monkeypatch.setattr(service.broadcasts, "deliver", lambda *_: None)
    await gm.roll()
    delete_before_rows()
    service.broadcasts.schedule_resync(gm.table)
    assert (await socket.until("left", "error")).get("reason") == "deleted"
