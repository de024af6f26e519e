"""Invites, organisers and walls, for tests."""

import secrets

from .api import Seat
from .service import HOST_KEY


async def invite(gm, **fields):
    """An invite, in a form that can make requests as a seat does."""
    made = await gm.call("POST", "/invites", fields)
    return Seat(gm.api, made.body | {"table": gm.table, "seat": made["invite"]})


def join(guest, name="Mara", **fields):
    return guest.call("POST", "/seats", {"name": name, **fields})


class Organiser:
    def __init__(self, api, grant):
        self.api, self.grant, self.id, self.key = api, grant, grant["organiser"], grant["key"]

    @classmethod
    async def add(cls, api, name="Saturday", **fields):
        return cls(api, await api.call("POST", "/v1/organisers", HOST_KEY, {"name": name, **fields}))

    def call(self, method, path, body=None):
        return self.api.call(method, f"/v1{path}", self.key, body)

    def create(self, name="Friday", **fields):
        return self.call("POST", "/tables", {"name": name, **fields})

    async def table(self, name="Friday", **fields):
        return Seat(self.api, await self.create(name, **fields))

    async def tables(self):
        return {table["table"] for table in (await self.call("GET", "/tables"))["tables"]}

    async def wall(self):
        return Wall(self.api, (await self.call("GET", "/wall"))["token"])


class Wall:
    def __init__(self, api, token):
        self.api, self.token, self.after = api, token, None

    async def read(self):
        page = await self.api.call("POST", "/v1/wall/rolls", self.token, {"after": self.after})
        self.after = page.body.get("after", self.after)
        return page


def ask(service, method, path, token, body=None):
    """A request to a `Service`, which must succeed."""
    status, reply = service.request(method, f"/v1{path}", token, body)
    assert status < 300, reply
    return reply


def open_convention(service, name="Saturday"):
    """Add an organiser who may have two tables and has one, with a roll, and an invite that has one use of two left.

    Returns all that the two checks below need, in a form that JSON can hold.
    """
    organiser = ask(service, "POST", "/organisers", service.host_key, {"name": name, "limit": 2})
    gm = ask(service, "POST", "/tables", organiser["key"], {"name": "Hall A"})
    withdrawn, made = (service.call(gm, "POST", "/invites", {"uses": 2}) for _ in range(2))
    service.call(gm, "DELETE", f"/invites/{withdrawn['invite']}")
    joining = {"name": "Mara", "id": secrets.token_hex(16)}
    mara = ask(service, "POST", f"/tables/{gm['table']}/seats", made["token"], joining)
    roll = service.call(mara, "POST", "/rolls", {"formula": "1d20"})["record"]
    return {
        "organiser": {field: organiser[field] for field in ("organiser", "name", "key")},
        "wall": ask(service, "POST", "/wall/token", organiser["key"])["token"],
        "gm": {field: gm[field] for field in ("table", "token")},
        "invite": made["token"],
        "withdrawn": withdrawn["token"],
        "joining": joining,
        "guest": mara["token"],
        "roll": roll,
        "proof": service.call(mara, "GET", f"/records/{roll['seq']}/proof")["token"],
    }


def assert_table_goes_on(service, kept):
    """The table's proof link opens, and its invite admits just one more."""
    seats = f"/v1/tables/{kept['gm']['table']}/seats"
    assert ask(service, "GET", "/proof", kept["proof"])["receipt"][-1] == kept["roll"]
    assert [(one["used"], one["uses"]) for one in service.call(kept["gm"], "GET", "/invites")["invites"]] == [(1, 2)]
    status, resent = service.request("POST", seats, kept["invite"], kept["joining"])
    assert (status, resent["token"]) == (200, kept["guest"])
    guests = (kept["withdrawn"], "Tom"), (kept["invite"], "Tom"), (kept["invite"], "Dax")
    assert [service.request("POST", seats, token, {"name": name})[0] for token, name in guests] == [401, 201, 401]


def assert_organiser_goes_on(service, kept):
    """The organiser has their key, their table, their wall and their limit."""
    organiser, table = kept["organiser"], kept["gm"]["table"]
    info = {"organiser": organiser["organiser"], "name": organiser["name"], "limit": 2, "tables": [table]}
    assert ask(service, "GET", "/tables", organiser["key"])["organiser"] == info
    assert info in ask(service, "GET", "/organisers", service.host_key)["organisers"]
    assert ask(service, "GET", "/wall", organiser["key"])["token"] == kept["wall"]
    assert [one["record"] for one in ask(service, "POST", "/wall/rolls", kept["wall"])["rolls"]] == [kept["roll"]]
    assert [service.request("POST", "/v1/tables", organiser["key"], {"name": "B"})[0] for _ in range(2)] == [201, 409]
