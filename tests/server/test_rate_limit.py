"""The rate limit and CORS. The limiter's clock is stopped, so that the counts are exact."""

import itertools
from functools import partial
from ipaddress import ip_network
from types import SimpleNamespace

import aiohttp
import pytest

from rollbridge.operations import roll_job
from rollbridge.server import rate_limit
from tests.harness.convention import Organiser, Wall, invite, join


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, cpu=itertools.repeat(0))
    stopped = SimpleNamespace(monotonic=lambda: clock.now, perf_counter=lambda: next(clock.cpu))
    for module in rate_limit, roll_job:
        monkeypatch.setattr(module, "time", stopped)
    return clock


async def statuses(count, ask):
    return [(await ask()).status for _ in range(count)]


async def test_a_seat_has_one_allowance_for_http_and_sockets(start_api, clock):
    gm = await (await start_api(rate_limit=2)).table()
    player = await gm.seat()
    socket = await player.join()
    assert await statuses(10, player.roll) == [201] * 9 + [429]
    refused = await player.roll()
    assert (refused.refused, refused.headers["Retry-After"]) == ((429, "rate_limited"), "1")
    await socket.send("roll", table=gm.table, formula="1d6")
    assert await socket.refusal() == "rate_limited"
    assert (await gm.roll()).status == 201
    clock.now += 1
    assert await statuses(3, player.roll) == [201, 201, 429]


async def test_an_organiser_and_their_wall_leave_the_address_its_allowance_for_guests(start_api, clock):
    api = await start_api(rate_limit=2)
    organiser = await Organiser.add(api)
    guest, wall = await invite(await organiser.table()), await organiser.wall()
    clock.now += 5
    assert await statuses(20, lambda: organiser.call("GET", "/tables")) == [200] * 10 + [429] * 10
    assert await statuses(20, wall.read) == [200] * 10 + [429] * 10
    assert (await join(guest)).status == 201
    guesses = (Wall(api, f"{organiser.id}{number:040}") for number in itertools.count())
    assert await statuses(11, lambda: next(guesses).read()) == [401] * 10 + [429]


async def test_a_wall_has_an_allowance_at_each_address(start_api):
    api = await start_api(rate_limit=2, trusted_proxies=(ip_network("127.0.0.1"),))
    token = (await (await Organiser.add(api)).wall()).token
    for address in "192.0.2.1", "192.0.2.2":
        read = partial(api.call, "POST", "/v1/wall/rolls", token, headers={"X-Forwarded-For": address})
        assert await statuses(11, read) == [200] * 10 + [429]


async def test_a_request_that_holds_the_loop_counts_as_several(start_api, clock):
    api = await start_api(rate_limit=2)
    gm = await api.table()
    socket = await gm.join()
    clock.cpu = itertools.count(step=0.1)  # five requests' worth
    await socket.send("roll", table=gm.table, formula="1d6")
    await socket.until("rolled")
    assert await statuses(2, gm.roll) == [201, 429]
    request = {"system": "roll20", "formula": "1d6", "faces": [1]}
    assert await statuses(3, lambda: api.call("POST", "/v1/replay", json=request)) == [200, 200, 429]


async def test_guessed_tokens_are_limited_by_address_and_do_not_lock_a_seat_out(start_api):
    api = await start_api(rate_limit=2)
    gm = await api.table()
    await gm.roll()
    guesses = (gm.id + f"{number:048x}" for number in range(99))
    assert await statuses(11, lambda: api.call("GET", f"/v1/tables/{gm.table}", next(guesses))) == [401] * 10 + [429]
    assert (await api.call("GET", "/v1/tables", "a guess")).status == 429
    assert (await gm.roll()).status == 201
    assert await statuses(2, lambda: api.call("GET", "/readyz")) == [200, 200]


async def test_an_old_token_cannot_spend_its_seats_allowance(start_api):
    api = await start_api(rate_limit=2)
    old = await api.table()
    new = type(old)(api, await old.call("POST", f"/seats/{old.id}/token"))
    await new.roll()
    await statuses(30, old.roll)
    assert await statuses(7, new.roll) == [201] * 7


async def test_new_links_do_not_buy_new_allowances(start_api):
    api = await start_api(rate_limit=2)
    seat, links = await api.table(), 0
    while links < 99 and (reply := await seat.call("POST", f"/seats/{seat.id}/token")).status == 201:
        seat, links = type(seat)(api, reply), links + 1
    assert links == 20  # the seat's burst, and then its address's


async def test_sockets_that_never_join_are_limited_and_those_that_do_are_not(start_api):
    api = await start_api(rate_limit=2)
    joined = [await (await api.table()).join() for _ in range(25)]
    idle = [await api.socket() for _ in range(10)]
    with pytest.raises(aiohttp.WSServerHandshakeError, match="429"):
        await api.socket()
    assert [await socket.settled() for socket in (joined[0], idle[0])] == [[], []]


@pytest.mark.parametrize(
    ("trusted", "second", "shared"),
    [
        ("127.0.0.1", "203.0.113.2", False),
        ("127.0.0.1", "203.0.113.2, 2001:db8::1", True),  # the client wrote the first itself
        ("127.0.0.1", "[2001:db8::2]:4000", True),
        ("127.0.0.1", "2001:db8:1::1", False),
        ("127.0.0.1", "2001:db8::1, 127.0.0.1", True),
        ("192.0.2.1", "203.0.113.2", True),
    ],
)
async def test_behind_a_trusted_proxy_the_limit_is_by_the_real_address(start_api, trusted, second, shared):
    api = await start_api(rate_limit=1, trusted_proxies=(ip_network(trusted),))

    def ask(address):
        return api.call("GET", "/v1/systems", headers={"X-Forwarded-For": address})

    assert await statuses(6, lambda: ask("2001:db8::1")) == [200] * 5 + [429]
    assert (await ask(second)).status == (429 if shared else 200)


def test_the_limiter_forgets_the_idle(clock):
    limits = rate_limit.RateLimiter(20)
    for number in range(1_000):
        limits.mark_authenticated("address", rate_limit.Caller("table", str(number)))
    clock.now += 301
    limits.take("address")
    assert (len(limits._clear_at), len(limits._authenticated)) == (1, 0)


async def test_cors_is_open_by_default_errors_too(api):
    asking = {"Origin": "https://any.example", "Access-Control-Request-Method": "POST"}
    preflight, error = [await api.call(method, "/v1/tables", headers=asking) for method in ("OPTIONS", "POST")]
    assert (preflight.status, error.status) == (204, 401)
    assert preflight.headers["Access-Control-Allow-Origin"] == error.headers["Access-Control-Allow-Origin"] == "*"
    assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]


async def test_allowed_origins_narrow_http_and_sockets_but_not_our_own_pages(start_api):
    api = await start_api(allow_origins=("https://foundry.example",))
    for origin in "https://foundry.example", api.url:
        assert (await api.call("GET", "/v1/systems", headers={"Origin": origin})).headers[
            "Access-Control-Allow-Origin"
        ] == origin
        assert await (await api.socket(origin=origin)).settled() == []
    for origin in "https://other.example", "null":
        assert (await api.call("GET", "/v1/systems", headers={"Origin": origin})).refused == (403, "forbidden")
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await api.socket(origin=origin)
