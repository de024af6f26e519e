"""A host that holds its table's key and signs properly, but lies when a test tells it to."""

import json

import msgspec
from aiohttp import web

from rollbridge.dice import SeededFaces, commit_of, new_seed
from rollbridge.ledger.canonical import digest
from rollbridge.ledger.signing import TableKey
from rollbridge.systems import SYSTEMS, ReadOptions, Sources
from rollbridge.systems.roll_tables import RollTable, StoredRollTable


class ClaimedRollTables(Sources):
    """The roll tables that the host draws from, which a test may change behind the log's back."""

    def __init__(self):
        self.by_name = {}

    def roll_table(self, name):
        return self.by_name.get(name)


def error(status, code, headers=None, **fields):
    return web.json_response({"error": {"code": code, "message": "No.", **fields}}, status=status, headers=headers)


class Crook:
    """One table, whose seat `me` is the client's.

    `answers` are functions that answer the next roll requests in place of `roll`; one that returns None hangs up.
    `on_call` answers any request about calls, given its body.
    `asked` and `joins` are the roll requests and join frames that arrived. Like the first release, it has no witnesses.
    """

    def __init__(self):
        self.key = TableKey(new_seed())
        self.entries, self.seeds, self.first_answers = [], {}, {}
        self.answers, self.asked, self.joins, self.join_errors, self.sockets = [], [], [], [], []
        self.claims = {}
        self.on_call = lambda asked: {"calls": []}
        self.roll_tables, self.pages_read, self.preview = ClaimedRollTables(), [], None
        self.append("table", name="Den", system="roll20", key=self.key.public.hex())
        for seat in ("me", "other"):
            self.append("seat", seat=seat, name=seat.title(), role="player", next=self.new_commit(seat))

    async def start(self, aiohttp_server):
        app = web.Application()
        app.router.add_get("/v1/ws", self._socket)
        app.router.add_get("/v1/tables/{table}", self._info)
        app.router.add_get("/v1/tables/{table}/records", self._records)
        app.router.add_get("/v1/tables/{table}/log", self._log)
        app.router.add_post("/v1/tables/{table}/rolls", self._roll)
        app.router.add_post("/v1/tables/{table}/preview", self._preview)
        app.router.add_route("*", "/v1/tables/{table}/calls{rest:.*}", self._calls)
        server = await aiohttp_server(app)
        self.link = f"http://127.0.0.1:{server.port}/table#{self.key.table}.secret-token"
        return self

    @property
    def head(self):
        return {name: self.entries[-1]["record"][name] for name in ("seq", "hash")}

    def new_commit(self, seat):
        self.seeds[seat] = new_seed()
        return commit_of(self.seeds[seat])

    def append(self, kind, opened=None, **fields):
        prev = self.head["hash"] if self.entries else "0" * 64
        record = {"v": 1, "table": self.key.table, "seq": len(self.entries), "prev": prev, "time": 0, "kind": kind}
        entry = {"record": json.loads(self.key.sign(record | fields)[1]), **({"roll": opened} if opened else {})}
        self.entries.append(entry)
        return entry

    def put_roll_table(self, name, texts, **fields):
        rows = [{"low": number, "high": number, "text": text} for number, text in enumerate(texts, 1)]
        table = {"formula": f"1d{len(rows)}", "rows": rows} | fields
        seq = self.append("rolltable", seat="other", name=name, rolltable=table)["record"]["seq"]
        known = {field: table[field] for field in RollTable.__struct_fields__ if field in table}
        self.roll_tables.by_name[name] = StoredRollTable(name, seq, msgspec.convert(known, RollTable))
        return self.roll_tables.by_name[name]

    def reseed(self):
        return self.append("reseed", seats={seat: self.new_commit(seat) for seat in self.seeds})

    def roll(self, request=None, *, seat="me", seed=None, edit=lambda roll: None, **fields):
        """Append a roll. `seed`, `edit` and `fields` falsify it before it is signed."""
        request = {"formula": "1d20", "id": "theirs", "nonce": "n", "visibility": "public"} | (request or {})
        commit, seed, system = commit_of(self.seeds[seat]), seed or self.seeds[seat], request.get("system", "roll20")
        options = ReadOptions(sources=self.roll_tables)
        plan = SYSTEMS[system].read(request["formula"], request.get("data", {}), options)
        result = json.loads(msgspec.json.encode(plan.roll(SeededFaces(seed, request["nonce"]))))
        roll = {"system": system, "rules": 1, "formula": request["formula"], "seed": seed.hex(), "result": result}
        roll |= {name: request[name] for name in ("label", "character", "target") if name in request}
        roll |= {"data": dict(plan.used)} if plan.used else {}
        edit(roll)
        self.last_roll = roll
        record = {name: request[name] for name in ("id", "nonce", "visibility", "purpose", "call") if name in request}
        record |= {"shown": {"total": result["total"]}} if request.get("show") else {}
        record |= {"roll": roll} if request["visibility"] == "public" else {"sealed": digest(roll)}
        record |= {"seat": seat, "commit": commit, "next": self.new_commit(seat)}
        entry = self.append("roll", roll if request["visibility"] == "gm" else None, **record | fields)
        self.first_answers[request["id"]] = entry
        return entry

    async def send(self, kind, **fields):
        await self.sockets[-1].send_json({"type": kind, "table": self.key.table, **fields})

    async def _info(self, _request):
        you = {"seat": "me", "role": "player", "commit": commit_of(self.seeds["me"])}
        seats = [{"seat": seat, "name": seat.title(), "role": "player"} for seat in self.seeds]
        info = {"table": self.key.table, "name": "Den", "system": "roll20", "key": self.key.public.hex()}
        return web.json_response(info | {"head": self.head, "you": you, "seats": seats} | self.claims)

    async def _preview(self, _request):
        return (
            web.json_response({"visibility": "public", "queries": []} | self.preview)
            if self.preview
            else error(404, "not_found")
        )

    async def _calls(self, request):
        return web.json_response(self.on_call(await request.json() if request.can_read_body else None))

    async def _records(self, request):
        self.pages_read.append(dict(request.query))
        entries = self.entries[int(request.query.get("after", -1)) + 1 :]
        return web.json_response({"entries": entries, "head": self.head})

    async def _log(self, _request):
        return web.Response(text="".join(json.dumps(entry["record"]) + "\n" for entry in self.entries[:-1]))

    async def answer_to(self, asked):
        self.asked.append(asked)
        if self.answers:
            return self.answers.pop(0)(asked)
        if first := self.first_answers.get(asked["id"]):
            return first
        return self.roll(asked) if asked["commit"] == commit_of(self.seeds["me"]) else error(409, "commit_spent")

    async def roll_over_socket(self, frame):
        if isinstance(answer := await self.answer_to(frame), web.Response):
            await self.send("error", id=frame["id"], **json.loads(answer.text))
        else:
            await self.send("rolled", id=frame["id"], **answer)

    async def on_other_frame(self, frame):
        if frame["type"] == "witness":
            await self.send("error", error={"code": "bad_request", "message": "There is no such type of frame."})

    async def _roll(self, request):
        if (answer := await self.answer_to(await request.json())) is None:
            request.transport.abort()
        return answer if isinstance(answer, web.Response) else web.json_response(answer)

    async def _socket(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self.sockets.append(socket)
        async for message in socket:
            frame = message.json()
            if frame["type"] == "roll":
                await self.roll_over_socket(frame)
            elif frame["type"] == "join":
                self.joins.append(frame)
                if self.join_errors:
                    await self.send("error", error={"code": self.join_errors.pop(0), "message": "No."})
                    continue
                await self.send("joined", head=self.head)
                for entry in self.entries[frame["after"] + 1 :]:
                    await self.send("entry", **entry)
                await self.send("live")
            else:
                await self.on_other_frame(frame)
        return socket
