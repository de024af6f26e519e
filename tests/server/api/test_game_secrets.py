"""Nothing of a private sheet, a sealed target or a hidden combatant reaches a seat that may not see it, by any path."""

import asyncio
import json
import re

import pytest

from tests.harness.api import Api, Seat
from tests.harness.game_night import SECRETS, GameNight


def secrets_in(shown):
    text = shown if isinstance(shown, str) else json.dumps(shown, default=bytes.decode)
    return {one for one in SECRETS if re.search(rf"(?<![0-9a-f]){one}(?![0-9a-f])" if one.isdigit() else one, text)}


async def every_answer(seat, last):
    """The body of each answer that a seat gets, by its request. None of the requests holds a whole secret."""
    reads = ["", "/log", "/records", "/stats", "/sheets", "/sheets?limit=1", "/sheets/Gnarlbear", "/calls"]
    reads += ["/initiative", "/records?order=newest&limit=9", "/records?kind=call,initiative,turn,privatesheet"]
    reads += [path for seq in range(last + 1) for path in (f"/records/{seq}/receipt", f"/calls/{seq}")]
    requests = [("GET", path, None) for path in reads]
    if (await seat.call("GET"))["you"]["role"] != "gm":
        requests += [
            ("POST", "/preview", {"formula": "[[@{Gnarlbear|hp}]]"}),
            ("POST", "/rolls", {"formula": "VaHV", "character": "Gnarlbear"}),
            ("POST", "/initiative/preview", {"entrants": [{"character": "Gnarlbear"}]}),
            ("POST", "/initiative/turn", {}),
        ]
        for seq in range(last + 1):
            requests += [("POST", f"/records/{seq}/{deed}", None) for deed in ("reveal", "apply")]
            requests.append(("POST", "/sheets/Own/changes", {"value": "hp", "roll": seq, "times": 1}))
            requests.append(("POST", "/calls", {"purpose": "Luck", "formula": "VaHV", "target": {"roll": seq}}))
    return {str(request): (await seat.call(*request)).body for request in requests}


async def test_every_path_for_every_role(store_place, start_service, session):
    """With Redis, the seats are on another process than the one that the GM plays on."""
    played = await asyncio.to_thread(start_service, *store_place.flags)
    watched = await asyncio.to_thread(start_service, *store_place.flags) if store_place.shared else played
    api, gm = Api(session, watched.url), played.create_table("Friday", "middens")
    mara = played.add_seat(gm)
    roles = "gm", "spectator"
    seats = {role: Seat(api, played.add_seat(gm, role, role)) for role in roles} | {"player": Seat(api, mara)}
    await seats["player"].call("PUT", "/sheets/Own", {"values": {"hp": 0}})
    live = {role: await seat.join() for role, seat in seats.items()}
    await asyncio.to_thread(GameNight(played, gm, mara).play)
    last = (await seats["gm"].head())["seq"]

    for role, seat in seats.items():
        expected = set(SECRETS) if role == "gm" else set()
        late = await seat.join(after=-1)
        for socket in live[role], late:
            await socket.up_to(last)
            assert secrets_in(socket.entries) == expected, role
        answers = await every_answer(seat, last)
        assert secrets_in(answers) == expected, (role, [asked for asked in answers if secrets_in(answers[asked])])
        for query in {"q": "gnarlbeard"}, {"character": "gnarlbeard"}, {"q": "skulker"}:
            assert bool(await seat.entries(**query)) == (role == "gm"), (role, query)
        assert await seat.entries(q="60913") == []

    for service in played, watched:
        paths = "/metrics", "/v1/tables", f"/v1/tables/{gm['table']}/log"
        replies = [service.request("GET", path, service.host_key) for path in paths]
        assert [status for status, _ in replies] == [200] * 3
        assert secrets_in(replies) | secrets_in(service.output) == set()


@pytest.mark.parametrize("query", [{}, {"order": "newest"}, {"character": "gnarlbeard"}, {"q": "nerve"}])
async def test_pages_are_alike_and_end_alike_whatever_is_sealed(api, query):
    async def pages(name, size, target):
        gm = await api.table()
        mara = await gm.seat()
        for number in range(80):  # Together the large ones are more than a page may hold.
            await gm.call("PUT", f"/sheets/{name}", {"values": {"hp": number}, "notes": "x" * size, "private": True})
        call = {"purpose": "Nerve", "formula": "1d1", "target": target, "sealed": True}
        seq = (await gm.call("POST", "/calls", call))["record"]["seq"]
        await mara.roll("1d1", call=seq)
        hidden = [{"name": name, "score": 1, "hidden": True}] * (size // 1_000)
        await gm.call("POST", "/initiative", {"add": [{"name": "Mara", "score": 2}, *hidden]})
        replies = await mara.call("GET", "/records", params=query), await mara.call("GET", f"/calls/{seq}")
        return re.sub("[0-9a-f]{12,}", "", json.dumps([reply.body for reply in replies]))

    assert await pages("Gnarlbeard", 60_000, 1) == await pages("Imp", 1, 1_000_000)
