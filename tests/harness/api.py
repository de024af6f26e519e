"""A thin async client that keeps none of the client rules, so that tests can break them."""

import asyncio
import secrets
import socket
from dataclasses import dataclass

import aiohttp

from rollbridge.ledger.verifier import verify

from .processes import PATIENCE
from .service import HOST_KEY


@dataclass
class Reply:
    status: int
    body: object
    headers: dict

    def __getitem__(self, key):
        assert self.status < 300, self.body
        return self.body[key]

    @property
    def refused(self):
        """The status and the error's code."""
        assert self.status >= 400, self.body
        return self.status, self.body["error"]["code"]

    @property
    def message(self):
        return self.body["error"]["message"]


class Api:
    def __init__(self, session, url):
        self.session, self.url = session, url
        self._narrow_sessions = []

    async def call(self, method, path, token=None, json=None, headers=(), **more):
        headers = dict(headers) | ({"Authorization": f"Bearer {token}"} if token else {})
        async with self.session.request(method, self.url + path, json=json, headers=headers, **more) as reply:
            body = await reply.json() if reply.content_type == "application/json" else await reply.read()
            return Reply(reply.status, body, reply.headers)

    async def host(self, method, path="", json=None):
        return await self.call(method, f"/v1/tables{path}", HOST_KEY, json)

    async def table(self, system="roll20", name="Friday", key=HOST_KEY):
        """A new table's GM."""
        return Seat(self, await self.call("POST", "/v1/tables", key, {"name": name, "system": system}))

    async def socket(self, **options):
        return Socket(await self.session.ws_connect(f"{self.url}/v1/ws", **options))

    async def narrow_socket(self):
        """A socket with a small receive window, so that the service soon feels it when it is not read."""

        def small(address):
            sock = socket.socket(*address[:3])
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 16_384)
            return sock

        self._narrow_sessions.append(aiohttp.ClientSession(connector=aiohttp.TCPConnector(socket_factory=small)))
        return await Api(self._narrow_sessions[-1], self.url).socket()

    async def close(self):
        for session in self._narrow_sessions:
            await session.close()


class Seat:
    def __init__(self, api, grant):
        self.api, self.grant = api, grant
        self.table, self.id, self.token = grant["table"], grant["seat"], grant["token"]

    def through(self, api):
        """The same seat, by way of another process."""
        return Seat(api, self.grant)

    async def call(self, method, path="", json=None, **more):
        return await self.api.call(method, f"/v1/tables/{self.table}{path}", self.token, json, **more)

    async def seat(self, name="Mara", role="player"):
        return Seat(self.api, await self.call("POST", "/seats", {"name": name, "role": role}))

    async def commit(self):
        return (await self.call("GET"))["you"]["commit"]

    async def head(self):
        return (await self.call("GET"))["head"]

    async def fair(self, formula="1d20", **fields):
        """A request with the pending commit and a fresh nonce."""
        return {"formula": formula, "commit": await self.commit(), "nonce": secrets.token_hex(16), **fields}

    async def send(self, request):
        return await self.call("POST", "/rolls", request)

    async def roll(self, formula="1d20", **fields):
        """A server-seeded roll."""
        return await self.send({"formula": formula, **fields})

    async def entries(self, **query):
        return (await self.call("GET", "/records", params=query))["entries"]

    async def records(self):
        found = []
        while more := await self.entries(after=len(found) - 1):
            found += [entry["record"] for entry in more]
        return found

    async def verified(self):
        """The verifier's report on the exported log, which must be sound."""
        report = verify((await self.call("GET", "/log")).body, table=self.table)
        assert report.sound, report.problem
        return report

    async def join(self, socket=None, **more):
        """A socket that has had `joined`; and, unless it asked for a catch-up, `live`."""
        socket = socket or await self.api.socket()
        await socket.send("join", table=self.table, token=self.token, **more)
        socket.joined = await socket.expect("joined")
        if "after" not in more:
            await socket.until("live")
        return socket


class Socket:
    def __init__(self, ws):
        self.ws = ws
        self.entries = []  # every entry frame read so far

    async def send(self, type_, **fields):
        await self.ws.send_json({"type": type_, **fields})

    async def next(self):
        """The next frame; a close is `{"type": "closed", "code": …}`."""
        async with asyncio.timeout(PATIENCE):
            message = await self.ws.receive()
        if message.type != aiohttp.WSMsgType.TEXT:
            return {"type": "closed", "code": self.ws.close_code}
        frame = message.json()
        if frame["type"] == "entry":
            self.entries.append(frame)
        return frame

    async def expect(self, type_):
        frame = await self.next()
        assert frame["type"] == type_, frame
        return frame

    async def until(self, *types):
        """The next frame of one of these types, with nothing but entries and answered rolls before it."""
        while (frame := await self.next())["type"] not in types:
            assert frame["type"] in ("entry", "rolled", "live"), frame
        return frame

    async def up_to(self, seq):
        """The seqs of all the entries, once that one has come."""
        while not self.entries or self.entries[-1]["record"]["seq"] < seq:
            await self.until("entry")
        return self.seqs

    async def settled(self):
        """The seqs of all the entries, once a ping has shown that no more are on their way."""
        await self.send("ping")
        await self.until("pong")
        return self.seqs

    async def refusal(self):
        return (await self.until("error"))["error"]["code"]

    @property
    def seqs(self):
        return [entry["record"]["seq"] for entry in self.entries]
