"""A table in full play through several processes, and the promise that must hold whatever happens to them."""

import asyncio
import contextlib
import itertools
import json
from collections import Counter

import aiohttp

from tests.harness.api import Api
from tests.harness.processes import eventually
from tests.harness.witness import Witness

AWAY = (aiohttp.ClientError, ConnectionError)
PAUSE = 0.02


def reseeds(log):
    return [record["kind"] for record in log].count("reseed")


class Watcher:
    """Follows and witnesses the table on one process, and rejoins with `after` when its socket closes."""

    def __init__(self, seat):
        self.seat = seat
        self.records, self.closes = [], []
        self.diverged = False
        self.witness = Witness(seat, None)

    async def run(self):
        while not self.diverged:
            with contextlib.suppress(*AWAY):
                await self.follow(await self.seat.api.socket())
            await asyncio.sleep(PAUSE)

    async def follow(self, socket):
        last = {"after": self.records[-1]["seq"], "hash": self.records[-1]["hash"]} if self.records else {"after": -1}
        await socket.send("join", table=self.seat.table, token=self.seat.token, **last)
        witness, live = self.witness, False
        witness.socket = socket
        while (frame := await socket.next())["type"] != "closed":
            if frame["type"] == "error" and frame.get("id") not in witness.secrets:
                break
            if record := frame.get("record"):
                self.records.append(record)
                if record["kind"] == "intent":
                    await witness.answer(record)
            live = live or frame["type"] == "live"
            if frame["type"] in ("live", "error") or (live and record and record["kind"] == "reseed"):
                await asyncio.sleep(PAUSE)
                await witness.send("witness", lock=witness.new_lock())
        if frame["type"] == "closed":
            self.closes.append(frame["code"])
        else:
            assert frame["error"]["code"] in ("diverged", "store_unavailable")
            self.diverged = frame["error"]["code"] == "diverged"
            await socket.ws.close()


class Game:
    """Four seats roll without pause, keeping the client rules; two ask for witnesses. Each process has a watcher."""

    def __init__(self, session, services):
        self.apis = [Api(session, service.url) for service in services]
        self.acknowledged, self.refusals = [], Counter()
        self.tasks, self.resting = [], False

    async def start(self):
        self.gm = await self.apis[0].table()
        self.players = [await self.gm.seat(f"Player {number}") for number in range(4)]
        self.watchers = [Watcher(self.gm.through(api)) for api in self.apis]
        self.tasks = [asyncio.create_task(watcher.run()) for watcher in self.watchers]
        self.resume()
        await eventually(lambda: all(watcher.records for watcher in self.watchers))
        await self.goes_on()
        return self

    def resume(self):
        self.resting = False
        self.rolling = [asyncio.create_task(self.play(seat, number)) for number, seat in enumerate(self.players)]
        self.tasks += self.rolling

    async def rest(self):
        """Let every seat finish its roll."""
        self.resting = True
        await asyncio.gather(*self.rolling)

    async def close(self):
        for task in self.tasks:
            task.cancel()
        await asyncio.gather(*self.tasks, return_exceptions=True)

    async def insist(self, ways, *request):
        """Resend, to each process in turn, until the answer is not "try again"."""
        while True:
            with contextlib.suppress(*AWAY):
                reply = await next(ways).call(*request)
                if reply.status >= 400:
                    self.refusals[reply.refused[1]] += 1
                if reply.status != 503:
                    return reply
            await asyncio.sleep(PAUSE)

    async def play(self, seat, number):
        ways = itertools.islice(itertools.cycle([seat.through(api) for api in self.apis]), number, None)
        commit = (await self.insist(ways, "GET"))["you"]["commit"]
        while not self.resting:
            nonce = f"{commit[:16]}-{number}"  # one nonce a commit
            request = {"formula": "3d6", "commit": commit, "nonce": nonce, "witnessed": number >= 2}
            reply = await self.insist(ways, "POST", "/rolls", request)
            if reply.status == 409 and reply.refused[1] == "commit_spent":
                commit = reply.body["error"]["commit"]
            else:
                self.acknowledged.append(reply["record"])
                commit = reply["record"]["next"]

    async def until(self, condition):
        def met():
            for task in self.tasks:
                if task.done():
                    task.result()
            return condition()

        await eventually(met)

    async def goes_on(self):
        """Wait for every seat to get some more rolls."""
        before = len(self.acknowledged)

        def enough():
            rolls = Counter(record["seat"] for record in self.acknowledged[before:])
            return all(rolls[player.id] >= 5 for player in self.players)

        await self.until(enough)

    async def is_refused(self):
        """Wait for the rolls to get 503."""
        before = self.refusals["store_unavailable"]
        await self.until(lambda: self.refusals["store_unavailable"] >= before + len(self.players))

    async def readiness(self):
        return [(await api.call("GET", "/readyz")).status for api in self.apis]

    async def is_ready(self):
        return set(await self.readiness()) == {200}

    async def check_went_back(self, kept):
        """Assert the promise, for a store that has lost all but the first `kept` acknowledged rolls."""
        await self.goes_on()
        log = await self.check(may_lose=True)
        revived = self.acknowledged[kept]  # its seed was revealed, and is pending again in what the store has
        assert revived not in log
        assert reseeds(log) == 1
        assert all(watcher.diverged for watcher in self.watchers)
        again = {"formula": "3d6", "commit": revived["commit"], "nonce": "chosen to win"}
        (cheat,) = (player for player in self.players if player.id == revived["seat"])
        assert (await cheat.send(again)).refused == (409, "commit_spent")

    async def check(self, *, may_lose=False):
        """Assert the promise, and give the log. With `may_lose`, the store may have gone back."""
        await self.goes_on()
        await self.rest()
        for api in self.apis:  # the rolls show only that one process has recovered
            assert (await self.insist(itertools.repeat(self.gm.through(api)), "GET")).status == 200
        await self.gm.verified()
        log = [json.loads(line) for line in (await self.gm.call("GET", "/log")).body.splitlines()]
        await self.until(lambda: all(one.diverged or one.records[-1] == log[-1] for one in self.watchers))
        for watcher in self.watchers:
            assert [record["seq"] for record in watcher.records] == list(range(len(watcher.records)))
            assert watcher.records == log or (may_lose and watcher.diverged)

        stored = {record["hash"] for record in log if record["kind"] == "roll"}
        acknowledged = [record["hash"] for record in self.acknowledged]
        assert len(set(acknowledged)) == len(acknowledged)
        assert stored <= set(acknowledged) if may_lose else stored == set(acknowledged)
        seen = itertools.chain(log, self.acknowledged, *(watcher.records for watcher in self.watchers))
        # An intent fixes its roll, and a store that goes back to just after it has to finish that roll again.
        rolls = {one["prev" if "secrets" in one else "hash"]: one["commit"] for one in seen if one["kind"] == "roll"}
        assert len(set(rolls.values())) == len(rolls), "a seed was used twice"
        assert log[-1]["kind"] != "intent", "an intent was abandoned"  # The verifier has checked the earlier ones.
        assert any(record.get("secrets") and all(record["secrets"]) for record in log)
        return log

    @property
    def sockets_stayed_open(self):
        return not any(watcher.closes for watcher in self.watchers)
