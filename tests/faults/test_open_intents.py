"""An intent is followed by its roll, whatever fails between the two."""

import asyncio
import contextlib

import aiohttp
import pytest

from tests.cli.running import run
from tests.faults.relay import Relay
from tests.harness.api import Api
from tests.harness.processes import eventually
from tests.harness.witness import Witness


class OpenIntent:
    """A table whose last record is an intent. The GM's witness has given its secret, and Mara's has not yet."""

    @classmethod
    async def start(cls, session, rolling_service, witnessing_service, prepare=None):
        """`prepare` may set the table up, and gives more fields of the roll's request."""
        self = cls()
        self.gm = await Api(session, rolling_service.url).table()
        fields = await prepare(self.gm) if prepare else {}
        self.mara = (await self.gm.seat()).through(Api(session, witnessing_service.url))
        self.prompt, self.slow = await Witness.ready(self.gm), await Witness.ready(self.mara)
        self.request = await self.gm.fair(witnessed=True, **fields)
        self.rolling = asyncio.create_task(self.gm.send(self.request))
        self.intent = await self.prompt.answer()
        await self.prompt.offer()  # Its reply shows that the answer is stored.
        return self

    async def check(self, seat, *, answered, kinds=("intent", "roll")):
        """Assert how the log ends, and that the roller's resend gets that very roll."""
        with contextlib.suppress(aiohttp.ClientError):
            await self.rolling
        resent = await self.gm.through(seat.api).send(self.request)
        records = (await seat.records())[self.intent["seq"] :]
        assert tuple(record["kind"] for record in records) == kinds
        assert (resent.status, resent["record"]) == (200, records[1])
        assert [bool(secret) for secret in records[1]["secrets"]] == answered
        await seat.verified()


async def test_another_process_takes_the_last_answer_after_a_kill(pair, session):
    dying, other = pair
    table = await OpenIntent.start(session, dying, other)
    dying.kill()
    await table.slow.answer()
    await table.check(table.mara, answered=[True, True])


async def test_another_process_ends_the_wait_after_a_kill_with_no_request_to_prompt_it(pair, session):
    dying, other = pair
    table = await OpenIntent.start(session, dying, other)
    dying.kill()
    await table.slow.next_record("roll")
    await table.check(table.mara, answered=[True, False])


async def test_a_read_finishes_an_intent_that_no_living_process_knew(pair, session):
    dying, other = pair
    table = await OpenIntent.start(session, dying, dying)
    dying.kill()
    reader = table.gm.through(Api(session, other.url))

    async def has_its_roll():
        return (await reader.head())["seq"] > table.intent["seq"]

    await eventually(has_its_roll)
    await table.check(reader, answered=[True, False])


async def test_the_embedded_service_finishes_the_roll_and_then_reseeds_after_a_kill(service, session):
    table = await OpenIntent.start(session, service, service)
    service.kill()
    await asyncio.to_thread(service.start)
    await table.check(table.gm, answered=[True, False], kinds=("intent", "roll", "reseed"))
    assert "secrets" not in (await table.gm.roll(witnessed=True))["record"], "the dead sockets' locks were named"


async def test_a_shutdown_waits_for_the_answers_and_withdraws_its_locks(pair, session):
    leaving, other = pair
    table = await OpenIntent.start(session, leaving, leaving)
    leaving.process.terminate()
    await table.slow.answer()
    assert all((await table.rolling)["record"]["secrets"])
    for witness in table.prompt, table.slow:
        assert (await witness.socket.until("closed"))["code"] == 1001
    assert await asyncio.to_thread(leaving.process.wait) == 0
    assert "Traceback" not in leaving.output
    assert "secrets" not in (await table.gm.through(Api(session, other.url)).roll(witnessed=True))["record"]


async def test_a_failover(start_redis, start_pair, session):
    old = start_redis("--repl-diskless-sync-delay", 0)
    new = start_redis("--replicaof", "127.0.0.1", old.port, "--repl-diskless-sync-delay", 0)
    await eventually(lambda: new.call("ROLE")[3] == b"connected")
    async with Relay(old.port) as relay:
        table = await OpenIntent.start(session, *await start_pair(relay.url))
        relay.port = new.port
        old.call("FAILOVER")
        await table.slow.next_record("reseed")
        await table.check(table.mara, answered=[True, False], kinds=("intent", "roll", "reseed"))


@pytest.mark.parametrize("lost", [b'"kind":"intent"', b'"secrets":['], ids=["of the intent", "of the roll"])
async def test_a_lost_reply(redis_server, start_service, session, lost):
    async with Relay(redis_server.port) as relay:
        service = await asyncio.to_thread(start_service, "--redis", relay.url)
        gm = await Api(session, service.url).table()
        witness, request = await Witness.ready(gm), await gm.fair(witnessed=True)
        relay.lose = lambda sent, data: "cut" if lost in sent and not relay.lost else None
        failed, intent = await asyncio.gather(gm.send(request), witness.answer())
        assert failed.refused == (503, "store_unavailable")
        roll = await witness.next_record("roll")
        assert roll["secrets"] == [witness.secret_for(intent)]
        assert (await gm.send(request))["record"] == roll
        again, _ = await asyncio.gather(gm.roll(witnessed=True), witness.answer())
        assert all(again["record"]["secrets"]), "the answer's next lock was lost"


async def test_a_full_store_keeps_the_answers_and_can_be_read(redis_server, start_service, session):
    service = start_service("--redis", redis_server.url)
    table = await OpenIntent.start(session, service, service)
    redis_server.call("CONFIG", "SET", "maxmemory", 1)
    await table.slow.answer()
    assert (await table.rolling).refused == (503, "store_unavailable")
    assert (await table.gm.roll()).refused == (503, "store_unavailable")
    await table.gm.verified()
    redis_server.call("CONFIG", "SET", "maxmemory", 0)
    await table.check(table.gm, answered=[True, True])


async def test_a_backup_that_ends_with_an_intent(service, start_service, session, tmp_path):
    table = await OpenIntent.start(session, service, service)
    service.kill()
    await asyncio.to_thread(run, "backup", tmp_path / "backup", "--data-dir", service.data_dir)
    restored = start_service()
    await asyncio.to_thread(run, "restore", tmp_path / "backup", "--data-dir", restored.data_dir)
    seat = table.gm.through(Api(session, restored.url))
    await table.check(seat, answered=[False, False], kinds=("intent", "roll", "reseed"))
    await asyncio.to_thread(run, "backup", tmp_path / "again", "--data-dir", restored.data_dir)


@pytest.mark.parametrize("visibility", ["public", "gm"])
@pytest.mark.parametrize("way", ["restart", "backup"])
async def test_an_answer_for_a_private_sheet_is_finished_as_its_intent_fixed_it(
    service, start_service, session, tmp_path, way, visibility
):
    async def prepare(gm):
        await gm.call("PUT", "/sheets/Baron", {"values": {"Spirit": 0, "vice.Gambling": 2}, "private": True})
        asked = {"formula": "resist Gambling", "system": "viscounts"}
        call = (await gm.call("POST", "/calls", {"purpose": "Dice", "seats": [gm.id], **asked}))["record"]["seq"]
        show = "total" if visibility == "gm" else None
        return asked | {"character": "Baron", "visibility": visibility, "call": call, "show": show}

    table = await OpenIntent.start(session, service, service, prepare)
    service.kill()
    if way == "restart":
        await asyncio.to_thread(service.start)
    else:
        await asyncio.to_thread(run, "backup", tmp_path / "backup", "--data-dir", service.data_dir)
        service = start_service()
        await asyncio.to_thread(run, "restore", tmp_path / "backup", "--data-dir", service.data_dir)
    gm, is_public = table.gm.through(Api(session, service.url)), visibility == "public"
    kinds = "intent", "roll", *["privatesheet"] * is_public, "reseed"
    await table.check(gm, answered=[way == "restart", False], kinds=kinds)
    [answer] = (await gm.call("GET", f"/calls/{table.request['call']}"))["seats"]
    assert (answer["roll"], answer["verdict"]) == (table.intent["seq"] + 1, "fail")
    assert (await gm.records())[answer["roll"]].get("shown") == (None if is_public else {"outcome": "succumbed"})
    assert (await gm.call("GET", "/sheets/Baron"))["values"]["vice.Gambling"] == 2 + is_public
    await asyncio.to_thread(run, "backup", tmp_path / "again", "--data-dir", service.data_dir)
