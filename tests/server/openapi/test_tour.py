"""The real service gives every answer that the document lists, and each one fits its schema."""

import io
import json
import re

import pytest

from rollbridge.operations.organisers import accounts
from rollbridge.server.websocket import session
from rollbridge.store import open_store
from rollbridge.systems import SYSTEMS
from rollbridge.tables.invites import MAX_INVITES
from rollbridge.tables.transaction import Limits
from tests.harness.api import Api
from tests.harness.convention import Organiser, invite, join
from tests.harness.service import HOST_KEY
from tests.harness.witness import Witness, witnessed_roll
from tests.server.openapi.contract import (
    DOCUMENT,
    OPERATIONS,
    CheckedApi,
    examples,
    named,
    outcomes,
    resolved,
    validator,
)

NOWHERE = "0" * 32
CHOOSE = {"formula": "VaHV 12 keep choose", "system": "middens", "data": {"Valorous": 3, "Hardened Violence": 1}}


def tags(union):
    return set(DOCUMENT["components"]["schemas"][union]["discriminator"]["mapping"])


async def try_example(api, operation, gm, tokens=None, **changes):
    """The operation's first example, at this GM's table. `tokens` has those of operations that take their own."""
    parameters = [part for part in map(resolved, operation.get("parameters", ())) if part["required"]]
    values = {part["name"]: part["example"] for part in parameters} | {"table": gm.table}
    usual = gm.token if {"seatToken": []} in operation["security"] else HOST_KEY
    request = {
        "token": (tokens or {}).get(operation["operationId"], usual),
        "params": {part["name"]: part["example"] for part in parameters if part["in"] == "query"},
    }
    content = operation.get("requestBody", {}).get("content", {})
    if file := content.get("application/octet-stream"):
        request["data"] = examples(file)[0].encode()
    elif content:
        request["json"] = examples(content["application/json"])[0]
    return await api.call(operation["method"], operation["path"].format(**values), **request | changes)


async def rolls(gm):
    player, spectator = await gm.seat(), await gm.seat("Stream", "spectator")
    fair = await player.fair("2d20kh1", label="Stealth", purpose="the gate")
    for request in fair, fair, fair | {"formula": "1d4"}, fair | {"id": "another"}, {"formula": "2d"}:
        await player.send(request)
    await player.roll(character="Nobody")
    await player.roll("1/(1d1-1)")
    for system in SYSTEMS.values():
        for shown in system.examples:
            await player.roll(shown.formula, system=system.name, data=shown.data)
    hidden, pending = (await gm.roll(visibility="gm"))["record"]["seq"], (await player.send(CHOOSE))["record"]["seq"]
    for seq in hidden, hidden, pending, 9999:
        await gm.call("POST", f"/records/{seq}/reveal")
        await gm.call("GET", f"/records/{seq}/receipt")
    for seq, dice in (pending, [0, 1]), (pending, [0, 1]), (pending, [0, 2]), (hidden, [0]), (9999, [0]):
        await player.call("POST", f"/records/{seq}/keep", {"dice": dice})
    await player.call("PUT", "/sheets/Hadley", {"values": {"Spirit": 0, "vice.Gambling": 1}})
    vice = await player.roll("resist Gambling", system="viscounts", character="Hadley", visibility="gm")
    for seq in vice["record"]["seq"], vice["record"]["seq"], hidden, 9999:
        await gm.call("POST", f"/records/{seq}/apply")
    await player.roll("200d6 + 1d1000 + 4dF")
    for reader in gm, spectator:
        for path in "", "/records", "/records?limit=1", "/records?seat=Mara", "/stats":
            await reader.call("GET", path)


async def sheets(gm):
    sheet = {"values": {"Physique": 3, "Luck": 1.0, "motto": "Onward"}, "notes": "Limps."}
    for more in {}, {"seq": 0, "notes": "Runs."}:
        await gm.call("PUT", "/sheets/Mara", sheet | more)
    await gm.call("PUT", "/sheets/MARA", sheet)
    await gm.roll("Physique 6X2", character="Mara", data={"Physique": 4})
    await gm.call("GET", "/sheets")
    for method in "GET", "DELETE", "GET", "DELETE":
        await gm.call(method, "/sheets/Mara")


async def private_sheets(gm):
    troll = {"values": {"Physique": 3}, "private": True}
    player, version = await gm.seat(), (await gm.call("PUT", "/sheets/Troll", troll))["seq"]
    await player.call("PUT", "/sheets/Troll", {"values": {}})
    for more in {}, {"visibility": "gm", "show": "total"}:
        await gm.roll("Physique 6X2", character="Troll", **more)
    for name, by in ("Troll", 1), ("Troll", 2), ("Nobody", 1):
        await gm.call("POST", f"/sheets/{name}/changes", {"value": "Physique", "by": by, "id": f"change {name}"})
    await gm.call("GET", "/sheets")
    await gm.call("PUT", "/sheets/Troll", troll, params={"owner": "nobody"})
    for seq in version, (await gm.call("GET", "/sheets/Troll"))["seq"]:
        await gm.call("POST", f"/records/{seq}/reveal")
    await gm.call("DELETE", "/sheets/Troll", params={"owner": player.id})


async def calls(gm):
    player = await gm.seat("Ann")
    asked = {"purpose": "Stealth", "formula": "1d20", "system": "roll20", "target": 12, "sealed": True, "id": "call-1"}
    seq = (await gm.call("POST", "/calls", asked))["record"]["seq"]
    opposed = {"id": None, "sealed": False, "target": {"seat": gm.id, "formula": "1d12"}}
    for more in {}, {"target": 13}, opposed, opposed | {"formula": "2d"}, opposed | {"target": {"roll": 9999}}:
        await gm.call("POST", "/calls", asked | more)
    for call in seq, seq, seq + 1:
        await gm.call("POST", f"/calls/{seq + 1}/close")
        await player.roll(system="roll20", call=call, target=12)
    await gm.call("POST", f"/records/{seq}/reveal")
    for path in "", f"/{seq}", f"/{seq + 1}", "/0":
        await gm.call("GET", f"/calls{path}")
    await gm.call("POST", "/calls/0/close")


async def fight(gm):
    await gm.call("POST", "/initiative/turn", {})
    for entrant in {"name": "Imp", "count": 2}, {"character": "Nobody"}, {"name": "Imp", "dice": "2d"}:
        await gm.call("POST", "/initiative/preview", {"entrants": [entrant]})
    added = [{"name": "Imp", "score": 2.5}, {"name": "Lurker", "score": 9, "hidden": True}, {"name": "Ann", "score": 1}]
    changes = {"remove": ["nobody"]}, {"add": added, "id": "fight-1"}, {"end": True, "id": "fight-1"}
    for change in *changes, {"edit": [{"id": "nobody"}]}:
        await gm.call("POST", "/initiative", change)
    for _ in range(2):
        await gm.call("POST", "/initiative/turn", {})
    await gm.call("GET", "/initiative")


async def macros(gm):
    for more in {}, {"formula": "1d4", "new": True}:
        await gm.call("PUT", "/macros/Bite", {"formula": "[[?{Bonus}]]", "data": {"a": 1}, "label": "Bite"} | more)
    for request in {"formula": "#Bite"}, {"formula": "1d20 adv", "strict": True}, {"formula": "1", "character": "X"}:
        await gm.call("POST", "/preview", request)
    await gm.call("GET", "/macros")
    deck = {"rows": [{"text": "Ace"}, {"text": "King"}], "deck": True}
    for more in {}, {"deck": False, "new": True}, {"deck": False, "seq": 0}:
        await gm.call("PUT", "/rolltables/Loot", deck | more)
    await gm.roll("1t[Loot]", system="roll20-macro")
    await gm.call("GET", "/rolltables")
    for _ in range(2):
        for method, path in ("GET", ""), ("POST", "/reshuffle"), ("DELETE", ""):
            await gm.call(method, f"/rolltables/Loot{path}")
        await gm.call("DELETE", "/macros/Bite")
    for name in "read_roll_table_file", "read_character_file":
        await try_example(gm.api, OPERATIONS[name], gm)


async def seats(gm):
    player = await gm.seat("Tom")
    for name in "Ann", "Ann", "Bo":
        await gm.call("POST", "/seats", {"name": name, "role": "player", "id": "seat-1"})
    for id_ in "link-1", "link-1", "seat-1":
        await gm.call("POST", f"/seats/{player.id}/token", {"id": id_})
    for method, path in ("POST", "/token"), ("DELETE", ""), ("POST", "/token"), ("DELETE", ""):
        await gm.call(method, f"/seats/{player.id}{path}")
    await gm.call("DELETE", f"/seats/{gm.id}")


async def invites(gm):
    for more in {}, {}, {"uses": 2}:
        await gm.call("POST", "/invites", {"uses": 1, "id": "invite-1"} | more)
    guest = await invite(gm, uses=1)
    await gm.call("GET", "/invites")
    for name in "GM", "Guest", "Latecomer":
        await join(guest, name)
    for _ in range(2):
        await gm.call("DELETE", f"/invites/{guest.id}")
    await try_example(gm.api, OPERATIONS["draw_qr_code"], gm)
    for _ in range(MAX_INVITES):
        await gm.call("POST", "/invites", {})


async def organisers(api, monkeypatch):
    monkeypatch.setattr(accounts, "MAX_ORGANISERS", 1)
    organiser = await Organiser.add(api, limit=1)
    gm = await organiser.table()
    await organiser.create()
    for name in "add_organiser", "list_organisers":
        await try_example(api, OPERATIONS[name], gm)
    await organiser.call("GET", "/tables")
    await organiser.call("POST", "/wall/token")
    await gm.roll(visibility="gm", show="total")
    await gm.call("POST", f"/records/{(await gm.send(CHOOSE))['record']['seq']}/keep", {"dice": [0, 1]})
    witness = await Witness.ready(gm.through(Api(api.session, api.url)))  # Frames have a test of their own.
    _, hidden = await witnessed_roll(gm, [witness], visibility="gm")
    await witness.socket.ws.close()
    await gm.call("POST", f"/records/{hidden['record']['seq']}/reveal")
    assert len((await (await organiser.wall()).read())["rolls"]) == 4
    for operation in OPERATIONS.values():
        if operation["security"] == [{"hostKey": []}]:
            await try_example(api, operation, gm, token=organiser.key)
    for _ in range(2):
        for method, path, body in ("PUT", "", {"limit": 2}), ("POST", "/key", None), ("DELETE", "", None):
            await api.call(method, f"/v1/organisers/{organiser.id}{path}", HOST_KEY, body)


async def sharing(gm):
    proof = await gm.call("GET", f"/records/{(await gm.roll('5 6X2'))['record']['seq']}/proof")
    await gm.api.call("GET", "/v1/proof", proof["token"])
    await gm.call("GET", "/records/0/proof")
    for format_ in "html", "markdown", "csv":
        await gm.call("GET", "/transcript", params={"format": format_})
    return proof["token"]


async def ending(gm):
    pending = (await gm.send(CHOOSE))["record"]["seq"]
    call = (await try_example(gm.api, OPERATIONS["make_call"], gm))["record"]["seq"]
    for _ in range(2):
        await gm.call("POST", "/end")
    await gm.call("POST", f"/calls/{call}/close")
    await gm.call("POST", f"/records/{pending}/keep", {"dice": [0, 1]})
    for operation in OPERATIONS.values():
        if "table_ended" in outcomes(operation):
            await try_example(gm.api, operation, gm)


async def hosting(api):
    spare = await api.table()
    for name in "Sunday", "Sunday", "Monday":
        await api.host("POST", json={"name": name, "id": "table-1"})
    await api.host("GET", "?limit=1")
    for _ in range(2):
        await api.host("DELETE", f"/{spare.table}")
    for method, path in ("GET", "/log"), ("POST", "/end"):
        await api.host(method, f"/{NOWHERE}{path}")


async def tableless(api, gm):
    for operation in OPERATIONS.values():
        if not operation["security"]:
            await try_example(api, operation, gm)
    await api.call("GET", "/v1/systems/chess")
    for path in "/v1/replay", "/v1/odds":
        await api.call("POST", path, json={"system": "roll20", "formula": "2d"})
    for system, formula in ("roll20", "2d6"), ("viscounts", "30 6X2 taint 30"):
        await api.call("POST", "/v1/odds", json={"system": system, "formula": formula})


async def bad_requests(api, gm, tokens):
    spectator = await gm.seat("Stream", "spectator")
    for operation in OPERATIONS.values():
        if operation["security"]:
            await try_example(api, operation, gm, token="wrong")
            await try_example(api, operation, gm, token=spectator.token)
        if "requestBody" in operation:
            for body in b'{"misspelt": [', b" " * (9 * 2**20 if "MiB" in operation.get("description", "") else 70_000):
                await try_example(api, operation, gm, tokens, json=None, data=io.BytesIO(body))
        elif "400" in operation["responses"]:
            await try_example(api, operation, gm, params={"misspelt": 1})
    # These pass over unknown names, as they did before they took any.
    await gm.call("GET", "/sheets", params={"limit": 0})
    for method in "GET", "DELETE":
        await gm.call(method, "/sheets/Mara", params={"owner": "x" * 101})
    await gm.call("POST", f"/seats/{gm.id}/token", {"id": 1})


async def test_every_documented_answer_is_given_and_no_other(start_api, start_redis, monkeypatch):
    seen = set()

    async def start(**settings):
        return CheckedApi(await start_api(**settings), seen)

    api = await start()
    gm = await api.table("viscounts")
    for part in sheets, private_sheets, calls, fight, macros, seats:
        await part(gm)
    await rolls(await api.table())
    await hosting(api)
    await invites(await api.table())
    await organisers(api, monkeypatch)
    organiser = await Organiser.add(api)
    tokens = {"open_proof_link": await sharing(gm), "read_wall": (await organiser.wall()).token}
    tokens |= dict.fromkeys(("read_wall_links", "replace_wall_token"), organiser.key)
    await tableless(api, gm)
    await bad_requests(api, gm, tokens)
    await api.socket()

    full = await start(limits=Limits(log_bytes=1, sheets=0))
    await gm.through(full).call("POST", f"/records/{(await gm.call('GET', '/sheets/Troll'))['seq']}/reveal")
    for name in "change_value", "make_call", "change_initiative", "pass_turn":
        await try_example(full, OPERATIONS[name], gm)
    for name in "roll", "add_seat", "put_sheet", "apply", "put_roll_table", "reshuffle_deck":
        await try_example(full, OPERATIONS[name], gm)
    for name in "abc":
        await gm.call("PUT", f"/macros/{name}", {"formula": "1d6", "data": {"padding": " " * 60_000}})
    await ending(gm)
    await gm.verified()

    narrow, strict = await start(allow_origins=("https://foundry.example",)), await start(rate_limit=1e-6)
    await strict.call("GET", "/v1/systems")  # its one request
    redis = start_redis()
    lost = await open_store(redis.url)
    away = await start(store=lost)
    redis.kill()
    away.context.stopping = True
    for operation in OPERATIONS.values():
        await try_example(narrow, operation, gm, headers={"Origin": "https://other.example"})
        await try_example(strict, operation, gm)
        if "503" in operation["responses"]:
            await try_example(away, operation, gm, tokens)
    await lost.close()

    documented = {(name, outcome) for name, operation in OPERATIONS.items() for outcome in outcomes(operation)}
    assert seen == {(name, outcome) for name, outcome in documented if outcome != "internal"}


async def test_a_fault_of_the_service_is_as_documented(api, monkeypatch):
    monkeypatch.setattr(api.context.metrics, "render", lambda: 1 / 0)
    reply = await CheckedApi(api, set()).call("GET", "/metrics")
    assert reply.body == DOCUMENT["components"]["examples"]["internal"]["value"]


@pytest.mark.parametrize(
    ("path", "refused"), [("/v1/dice", (404, "not_found")), ("/v1/odds", (405, "method_not_allowed"))]
)
async def test_an_error_outside_any_operation_is_a_failure_too(api, path, refused):
    reply = await api.call("GET", path)
    validator(named("Failure")).validate(reply.body)
    assert reply.refused == refused


async def test_every_kind_of_record_fits(start_api, tmp_path):
    store = await open_store(tmp_path / "restarted")
    gm = await (await start_api(store)).table("viscounts")
    await store.close()
    store = await open_store(tmp_path / "restarted")
    gm = gm.through(await start_api(store))
    for part in sheets, private_sheets, calls, fight, macros, seats:
        await part(gm)
    await gm.call("POST", f"/records/{(await gm.send(CHOOSE))['record']['seq']}/keep", {"dice": [0, 1]})
    await witnessed_roll(gm, [await Witness.ready(gm)], "5 6X2", visibility="blind")
    await gm.call("POST", "/end", {"reveal_all": True})
    records = [json.loads(line) for line in (await gm.call("GET", "/log")).body.splitlines()]
    await store.close()
    for record in records:
        validator(named("SignedRecord")).validate(record)
    assert {record["kind"] for record in records} == tags("SignedRecord")


async def test_every_frame_and_socket_error_is_as_documented(api, monkeypatch):
    monkeypatch.setattr(session, "MAX_TABLES", 1)
    seen = set()
    api = CheckedApi(api, seen)
    gm, other = await api.table(), await api.table()
    socket = await gm.join(after=-1)
    await socket.until("live")
    for visibility in "public", "gm":
        await socket.send("roll", table=gm.table, **await gm.fair(visibility=visibility))
        await socket.until("rolled")
    await socket.settled()
    witness = Witness(gm, socket)
    await witness.offer()
    await witnessed_roll(gm, [witness])
    await socket.send("roll", table=gm.table, formula="2d", id="broken")
    assert await socket.refusal() == "bad_formula"

    codes = []
    for seat in gm, other:
        await socket.send("join", table=seat.table, token=seat.token)
        codes.append(await socket.refusal())
    await socket.send("leave", table=gm.table)
    await socket.expect("left")
    await socket.send("join", table=gm.table, token=gm.token, after=99)
    codes.append(await socket.refusal())
    await socket.expect("left")
    await socket.send("join", table=gm.table, token=" " * 70_000)
    await socket.expect("closed")

    operation = OPERATIONS["open_socket"]
    assert codes == re.findall(r"\| `(\w+)`", operation["description"].split("\n\n")[-2])
    assert ("closed", 1009) in seen and "1009" in operation["x-websocket"]["closeCodes"]
    for union in "ClientFrame", "ServerFrame":
        assert {tag for kind, tag in seen if kind == union} == tags(union)
