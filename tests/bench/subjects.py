"""The servers that are measured, and the load generator's process."""

import asyncio
import contextlib
import json
import secrets
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import aiohttp
import psutil

from tests.harness.api import Api
from tests.harness.postgres import PostgresServer, deployed_settings
from tests.harness.processes import Child, free_port
from tests.harness.redis import RedisServer
from tests.harness.service import HOST_KEY, Service
from tests.harness.stores import StorePlace

HERE = Path(__file__).parent
RIVALS = "peer", "floor", "stored floor"


class _Listener(Child):
    def __init__(self, folder, *command):
        self.port = free_port()
        super().__init__([*command[:2], self.port, *command[2:]], folder / "server.log")

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


def cpu_seconds(child):
    if not child:
        return 0
    if not isinstance(child, PostgresServer):
        return _own_seconds(child.process.pid)
    seconds = 0
    for process in child.processes():
        with contextlib.suppress(OSError, psutil.NoSuchProcess):
            seconds += _own_seconds(process.pid)
    return seconds + sum(psutil.Process(child.process.pid).cpu_times()[2:4])  # These are its children that have ended.


def _own_seconds(pid):
    if threads := list(Path(f"/proc/{pid}/task").glob("*/schedstat")):  # Linux counts nanoseconds here.
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9
    return sum(psutil.Process(pid).cpu_times()[:2])


def stolen_seconds():
    """How long a virtual machine's cores have been kept waiting by its host, where the system tells."""
    return getattr(psutil.cpu_times(), "steal", 0)


def start_postgres(stack, data=None):
    """A PostgreSQL with the settings that deploy/ gives it."""
    server = PostgresServer(*deployed_settings(), data=data)
    stack.callback(server.discard)
    if data:
        stack.callback(server.stop)  # so that the next start has nothing to recover
    return server.start()


class Subject:
    """The real service on one of the stores in `OURS`; or one of the `RIVALS`, which pad their messages to `size`.

    `data` is a PostgreSQL's data folder to use, in place of a new one.
    """

    def __init__(self, stack, name, size=0, code=None, plain_way=None, data=None):
        self.name, self.stack, self.rolls = name, stack, 0
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="rollbridge-bench-")))
        # A rewrite of the append-only file would land in some turns and not in others.
        steady = "--auto-aof-rewrite-percentage", 0
        self.postgres = start_postgres(stack, data) if name == "postgres" else None
        self.redis = None if name in ("embedded", "floor") else self._start(RedisServer(folder / "redis", *steady))
        if name == "peer":
            server = _Listener(folder, "node", HERE / "peer.js", self.redis.url, size)
        elif name in RIVALS:
            server = _Listener(
                folder, sys.executable, HERE / "floor.py", size, *[self.redis.port] if self.redis else ()
            )
        else:
            # The limit is on, so that its cost is counted, but out of reach.
            store = StorePlace(self.redis and self.redis.url, self.postgres and self.postgres.url).flags
            server = Service(folder, "--rate-limit", 1_000_000, "--max-log-mib", 4096, *store, code=code)
            if plain_way:
                server.command[2:3] = "tests.bench.plain_ways", plain_way.__name__
        self.server = self._start(server)

    def _start(self, child):
        self.stack.callback(child.kill)
        return child.start()

    def tables(self, count, seats, sheets=0, key=HOST_KEY):
        """For each new table, the `table` and `token` of each seat. `key` may be an organiser's."""
        if self.name in RIVALS:
            return [[{"table": secrets.token_hex(16), "token": ""}] * seats for _ in range(count)]

        async def one(api, turn):
            async with turn:
                gm = await api.table(key=key)
                everyone = [gm] + [await gm.seat(f"Player {number}") for number in range(1, seats)]
                for number in range(sheets):
                    assert (await gm.call("PUT", f"/sheets/{number}", {"values": {"dex": 3}})).status == 200
                return [{"table": seat.table, "token": seat.token} for seat in everyone]

        async def every():
            async with aiohttp.ClientSession() as session:
                api, turn = Api(session, self.server.url), asyncio.Semaphore(50)
                return await asyncio.gather(*(one(api, turn) for _ in range(count)))

        return asyncio.run(every())

    def memory(self):
        return psutil.Process(self.server.process.pid).memory_info().rss


class Load:
    """Clients that are seated at a subject's tables, and roll when told to."""

    def __init__(self, subject, seats, *, rollers, lanes=1, witnessed=False):
        self.subject = subject
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(["node", HERE / "load.js"], stdin=pipe, stdout=pipe, text=True)
        subject.stack.callback(self.close)
        speaks = "socketio" if subject.name == "peer" else "rollbridge"
        port = subject.server.port
        self._ask(
            speaks=speaks,
            port=port,
            seats=seats,
            rollers=rollers,
            lanes=lanes,
            usedIds=subject.rolls,
            witnessed=witnessed,
        )

    def _ask(self, **order):
        print(json.dumps(order), file=self.process.stdin, flush=True)
        if not (answer := self.process.stdout.readline()):
            sys.exit(f"The load generator failed against {self.subject.name}.\n{self.subject.server.output}")
        return json.loads(answer)

    def turn(self, rolls, in_flight, rate=0):
        """The generator's figures, with the CPU seconds of the `server`, its `redis` and its `postgres`."""
        children = {"server": self.subject.server, "redis": self.subject.redis, "postgres": self.subject.postgres}
        before = {name: cpu_seconds(child) for name, child in children.items()}
        stolen = stolen_seconds()
        figures = self._ask(rolls=rolls, inFlight=in_flight, rate=rate)
        figures["stolen"] = stolen_seconds() - stolen
        self.subject.rolls += rolls
        return figures | {name: cpu_seconds(child) - before[name] for name, child in children.items()}

    def close(self):
        self.process.kill()
        self.process.wait()
