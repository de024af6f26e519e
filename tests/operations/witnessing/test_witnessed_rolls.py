"""The witness protocol, through real sockets, on every store."""

import asyncio
import json
import secrets

import pytest

from rollbridge.dice import SeededFaces
from rollbridge.ledger.verifier import verify
from rollbridge.ledger.witnesses import witnessed_nonce
from rollbridge.operations.witnessing import coordinator
from rollbridge.store import open_store
from rollbridge.systems import SYSTEMS
from rollbridge.tables import facts
from rollbridge.tables import witnesses as lock_rules
from tests.harness.api import Seat
from tests.harness.witness import Witness, new_secret, witnessed_roll


@pytest.fixture
def short_wait(monkeypatch):
    monkeypatch.setattr(coordinator, "INTENT_SECONDS", 0.3)


@pytest.fixture
def endless_wait(monkeypatch):
    """Only the answers can end an intent, so a test that passes did not pass by a time-out."""
    monkeypatch.setattr(coordinator, "INTENT_SECONDS", 3600)


@pytest.fixture
async def mara(gm):
    return await gm.seat("Mara")


@pytest.fixture
async def pair(gm, mara):
    """The GM's witness and Mara's."""
    return [await Witness.ready(gm), await Witness.ready(mara)]


def names(intent):
    return [witness["name"] for witness in intent["witnesses"]]


async def test_without_a_witness_it_is_an_ordinary_roll(gm):
    request = await gm.fair(witnessed=True)
    record = (await gm.send(request))["record"]
    assert (record["seq"], record["nonce"], "secrets" in record) == (2, request["nonce"], False)


async def test_a_request_that_does_not_ask_is_not_witnessed(gm, pair):
    entry = await gm.send(await gm.fair())
    assert "secrets" not in entry["record"]
    assert [record["kind"] for record in await gm.records()] == ["table", "seat", "seat", "roll"]


async def test_the_faces_follow_from_every_secret(gm, mara, pair, endless_wait):
    request = await mara.fair("3d20", witnessed=True, purpose="Stealth")
    reply, intent, _ = await asyncio.gather(mara.send(request), *(witness.answer() for witness in pair))
    record = reply["record"]
    assert (reply.status, record["prev"], names(intent)) == (201, intent["hash"], ["Mara", "GM"])
    assert (intent["nonce"], intent["commit"], intent["purpose"]) == (request["nonce"], request["commit"], "Stealth")
    assert record["secrets"] == [witness.secret_for(intent) for witness in reversed(pair)]
    assert record["nonce"] == witnessed_nonce(request["nonce"], record["secrets"])
    result = (
        SYSTEMS["roll20"].prepare("3d20", {}).roll(SeededFaces(bytes.fromhex(record["roll"]["seed"]), record["nonce"]))
    )
    assert record["roll"]["result"]["total"] == result.total
    assert reply["text"].endswith("(for: Stealth; witnessed by GM)")
    assert [entry["text"] for entry in await gm.entries(after=intent["seq"] - 1)] == ["", reply["text"]]
    await gm.verified()


async def test_a_refused_roll_makes_no_intent_and_spends_no_lock(gm, pair, endless_wait):
    assert (await gm.roll("1d", witnessed=True)).refused == (422, "bad_formula")
    intent, _ = await witnessed_roll(gm, pair)
    assert (intent["seq"], len(intent["witnesses"])) == (3, 2)


async def test_a_hidden_roll_shows_nothing_in_its_intent(gm, mara, pair, endless_wait):
    intent, reply = await witnessed_roll(gm, pair, "/gmroll 1d20+777", label="ambush")
    seed = reply["roll"]["seed"]
    seen = str(await mara.entries()) + str(pair[1].socket.entries)
    assert intent["visibility"] == "gm"
    assert not any(secret in seen for secret in (seed, "+777", "ambush"))
    await gm.call("POST", f"/records/{intent['seq'] + 1}/reveal")
    await gm.verified()


async def test_a_sheet_takes_the_effects_of_a_witnessed_roll(gm, pair, endless_wait):
    await gm.call("PUT", "/sheets/Mara", {"values": {"Spirit": 0, "vice.Drink": 3}})
    await witnessed_roll(gm, pair, "resist Drink", system="viscounts", character="Mara")  # With no dice, it must fail.
    assert (await gm.call("GET", "/sheets/Mara"))["values"] == {"Spirit": 0, "vice.Drink": 4}
    await gm.verified()


async def test_rolls_back_to_back_lose_no_witness(gm, mara, pair, endless_wait):
    async with asyncio.TaskGroup() as group:
        answering = [group.create_task(witness.keep_answering()) for witness in pair]
        replies = await asyncio.gather(*(seat.roll(witnessed=True) for seat in [gm, mara] * 40))
        for task in answering:
            task.cancel()
    assert all(len(reply["record"]["secrets"]) == 2 and all(reply["record"]["secrets"]) for reply in replies)
    await gm.verified()


async def test_a_witness_may_send_a_burst_of_rolls_on_its_own_socket(gm, endless_wait):
    witness = await Witness.ready(gm)
    for _ in range(100):
        await witness.send("roll", formula="1d6", witnessed=True)
    for _ in range(100):
        await witness.answer()
    assert all((await witness.next_record("roll"))["secrets"])


async def test_writes_wait_in_order_for_the_roll_and_reads_and_other_tables_do_not(api, gm, mara, pair, endless_wait):
    request = await gm.fair(witnessed=True)
    rolling = asyncio.create_task(gm.send(request))
    intent = await pair[0].answer()
    waiting = [gm.send(request), mara.roll(), gm.call("POST", "/seats", {"name": "Tom", "role": "player"})]
    waiting = [asyncio.create_task(one) for one in waiting]
    assert (await (await api.table()).roll()).status == 201
    late = await Witness.ready(mara)
    assert late.socket.joined["head"]["seq"] == (await gm.head())["seq"] == intent["seq"]
    assert (await gm.call("GET", f"/records/{intent['seq']}/receipt")).refused == (404, "not_found")
    await gm.verified()
    assert not any(task.done() for task in [rolling, *waiting])

    await pair[1].answer()
    first, resent, *others = await asyncio.gather(rolling, *waiting)
    assert (first.status, resent.status, resent.body) == (201, 200, first.body)
    assert first["record"]["seq"] == intent["seq"] + 1
    assert [reply.status for reply in others] == [201, 201]
    assert (await gm.send(request | {"witnessed": False})).refused == (409, "id_reused")


async def test_a_silent_witness_is_named_once_and_its_late_answer_counts_as_an_offer(gm, pair, short_wait):
    present, silent = pair
    missed, reply = await witnessed_roll(gm, [present])
    assert reply["record"]["secrets"] == [present.secret_for(missed), ""]
    assert reply["text"].endswith("(partly witnessed: no answer from Mara)")
    assert names((await witnessed_roll(gm, [present]))[0]) == ["GM"]
    await silent.answer(missed)
    await silent.socket.settled()
    await present.offer()  # Its reply shows that the late answer, which came first, is stored.
    assert names((await witnessed_roll(gm, [present]))[0]) == ["GM", "Mara"]
    await gm.verified()


async def test_a_roll_with_neither_a_nonce_nor_a_secret_is_server_seeded(gm, mara, short_wait):
    await Witness.ready(mara)
    assert (await gm.roll(witnessed=True))["text"].endswith("(server-seeded)")
    assert (await gm.call("GET", "/stats"))["grades"]["server_seeded"] == 1


async def test_a_wrong_secret_or_another_seats_is_no_answer(gm, mara, pair, endless_wait):
    rolling = asyncio.create_task(gm.roll(witnessed=True))
    intent = await pair[0].next_record("intent")
    for secret in new_secret()[0], pair[1].secret_for(intent):
        await pair[0].send("answer", of=intent["seq"], secret=secret)
        assert await pair[0].socket.refusal() == "bad_request"
    await pair[0].answer(intent)
    assert (await gm.head())["seq"] == intent["seq"]
    await pair[1].answer(intent)
    assert all((await rolling)["record"]["secrets"])


async def test_a_witness_that_rejoins_in_time_can_still_answer(gm, mara, endless_wait):
    witness = await Witness.ready(mara)
    rolling = asyncio.create_task(gm.roll(witnessed=True))
    intent = await witness.next_record("intent")
    await witness.socket.ws.close()
    witness.socket = await mara.join()
    await witness.answer(intent)
    assert (await rolling)["record"]["secrets"] == [witness.secret_for(intent)]


@pytest.mark.parametrize("how", ["withdraw", "leave", "close", "relink", "remove"])
async def test_a_lock_ends(gm, mara, pair, store, how, endless_wait):
    stays, goes = pair
    if how == "withdraw":
        await goes.send("witness")
        assert await goes.socket.until("witnessing") == {"type": "witnessing", "table": gm.table}
    elif how == "leave":
        await goes.send("leave")
        await goes.socket.until("left")
    elif how == "close":
        await goes.socket.ws.close()
        while goes.lock.encode() in (await store.read(gm.table, [facts.WITNESSES])).facts[facts.WITNESSES]:
            await asyncio.sleep(0.01)
    else:
        await (
            gm.call("POST", f"/seats/{mara.id}/token") if how == "relink" else gm.call("DELETE", f"/seats/{mara.id}")
        )
    assert names((await witnessed_roll(gm, [stays]))[0]) == ["GM"]
    await gm.verified()


async def test_a_new_lock_takes_the_place_of_the_sockets_last(gm, endless_wait):
    witness = await Witness.ready(gm)
    await witness.offer()
    offered = witness.lock
    intent, _ = await witnessed_roll(gm, [witness])
    assert [one["lock"] for one in intent["witnesses"]] == [offered]


async def test_an_answer_without_a_next_lock_leaves_a_newer_offer_waiting(gm, endless_wait):
    witness = await Witness.ready(gm)
    rolling = asyncio.create_task(gm.roll(witnessed=True))
    intent = await witness.next_record("intent")
    await witness.offer()
    await witness.send("answer", of=intent["seq"], secret=witness.secret_for(intent))
    await rolling
    assert all((await witnessed_roll(gm, [witness]))[1]["record"]["secrets"])


async def test_a_lock_is_used_once(gm, pair, endless_wait):
    intent, _ = await witnessed_roll(gm, pair)
    await pair[1].offer()
    for lock in *(one["lock"] for one in intent["witnesses"]), pair[1].lock:
        await pair[0].send("witness", lock=lock)
        refusal = await pair[0].socket.until("error")
        assert (refusal["error"]["code"], refusal["id"]) == ("bad_request", lock)


async def test_the_order_of_a_full_list(gm, mara, endless_wait):
    watcher = await gm.seat("Watcher", "spectator")
    witnesses = [await Witness.ready(seat) for seat in [watcher] * 6 + [gm] * 2 + [mara] * 6]
    asking = witnesses[8]  # Mara's oldest lock
    own_lock = asking.lock
    await asking.send("roll", formula="1d20", witnessed=True)
    intent, *_ = await asyncio.gather(*(witness.answer() for witness in witnesses))
    assert names(intent) == ["Mara"] * 4 + ["GM"] + ["Watcher"] * 6 + ["GM"]
    assert intent["witnesses"][0]["lock"] == own_lock
    assert all((await asking.socket.until("rolled"))["record"]["secrets"])


async def test_at_a_large_table_the_players_take_turns(gm, endless_wait):
    witnesses = [await Witness.ready(await gm.seat(f"Player {number}")) for number in range(20)]
    first, second = [(await witnessed_roll(gm, witnesses))[0] for _ in range(2)]
    assert len({*names(first), *names(second)}) == 20


async def test_the_limits_on_locks(gm, mara, monkeypatch):
    for name, limit in ("MAX_LOCKS", 4), ("MAX_SEAT_LOCKS", 2), ("MAX_SPECTATOR_LOCKS", 1):
        monkeypatch.setattr(lock_rules, name, limit)
    watcher = await gm.seat("Watcher", "spectator")
    ready = []
    for seat, room, why in (watcher, 1, "among spectators"), (mara, 2, "This seat has"), (gm, 1, "its 4 witnesses"):
        ready += [await Witness.ready(seat) for _ in range(room)]
        extra = Witness(seat, await seat.join())
        await extra.send("witness", lock=extra.new_lock())
        error = (await extra.socket.until("error"))["error"]
        assert error["code"] == "table_full"
        assert why in error["message"]
        await ready[-1].offer()  # A device that has a lock can always replace it.


async def test_only_a_joined_socket_at_an_open_table_may_witness(api, gm):
    stranger = Witness(gm, await api.socket())
    await stranger.send("witness", lock=stranger.new_lock())
    await stranger.send("answer", of=1, secret=new_secret()[0])
    assert [await stranger.socket.refusal() for _ in range(2)] == ["unauthorized"] * 2
    witness = await Witness.ready(gm)
    await witness.send("witness", lock="not a hash")
    assert await witness.socket.refusal() == "bad_request"
    await gm.call("POST", "/end", {})
    await witness.send("witness", lock=witness.new_lock())
    assert await witness.socket.refusal() == "table_ended"


async def test_an_answer_that_is_due_is_never_rate_limited_and_others_are(start_api, endless_wait):
    unlimited, limited = await start_api(), await start_api(rate_limit=1)
    gm = await unlimited.table()
    mara = (await gm.seat()).through(limited)
    gm = gm.through(limited)
    witness = await Witness.ready(mara)
    while (await mara.call("GET")).status == 200:
        pass
    intent, reply = await witnessed_roll(gm, [witness])
    assert all(reply["record"]["secrets"])
    for _ in range(5):
        await witness.answer(intent)
    assert await witness.socket.refusal() == "rate_limited"


async def test_deleting_the_table_ends_the_wait(api, gm, pair, store, endless_wait):
    rolling = asyncio.create_task(gm.roll(witnessed=True))
    await pair[0].next_record("intent")
    await api.host("DELETE", f"/{gm.table}")
    assert (await rolling).refused == (401, "unauthorized")
    assert await store.heads([gm.table]) == [None]


async def test_receipts_searches_and_stats(gm, mara, pair, endless_wait):
    await mara.send(await mara.fair())
    intent, reply = await witnessed_roll(mara, pair, label="Stealth")
    seq = reply["record"]["seq"]
    receipt = await gm.call("GET", f"/records/{seq}/receipt")
    assert [record["seq"] for record in receipt["receipt"]] == [0, 2, 3, seq - 1, seq]
    assert (await gm.call("GET", f"/records/{seq - 1}/receipt")).body == receipt.body
    assert verify(json.dumps(receipt.body).encode()).sound

    assert await gm.entries(q="stealth") == [reply.body | {"intent": intent}]
    assert [entry.get("intent") for entry in await gm.entries(visibility="public", order="newest")] == [intent, None]
    assert [entry["record"]["kind"] for entry in await gm.entries(seat=mara.id)] == ["seat", "roll", "intent", "roll"]
    stats = await gm.call("GET", "/stats")
    grades = {"witnessed": 1, "partly_witnessed": 0, "not_witnessed": 1, "server_seeded": 0}
    assert stats["grades"] == stats["seats"][0]["grades"] == grades


async def test_a_stale_table_finishes_its_roll_with_the_secrets_at_hand_and_then_reseeds(gm, pair, store, endless_wait):
    rolling = asyncio.create_task(gm.roll(witnessed=True))
    intent = await pair[0].answer()
    await pair[0].offer()  # Its reply shows that the answer is stored.
    await store.mark_stale(gm.table)
    assert (await rolling)["record"]["secrets"] == [pair[0].secret_for(intent), ""]
    assert [record["kind"] for record in await gm.records()][-3:] == ["intent", "roll", "reseed"]
    await gm.verified()


async def test_a_process_keeps_nothing_once_its_witnesses_have_left(api, gm, pair, endless_wait):
    await witnessed_roll(gm, pair)
    for witness in pair:
        await witness.socket.ws.close()
    service = api.context.service
    async with asyncio.timeout(10):
        while service.witnesses._tables or service.write_queues._paused:
            await asyncio.sleep(0.01)


async def test_witnesses_spread_over_processes(start_api, store_place, endless_wait):
    if not store_place.shared:
        pytest.skip("Only Redis can be shared.")
    stores = [await open_store(store_place.location()) for _ in range(3)]
    apis = [await start_api(store) for store in stores]
    gm = await apis[0].table()
    seats = [gm, *[await gm.seat(f"Player {number}") for number in range(3)]]
    # The third process has no witness and no subscriber, so it hears of nothing by pub/sub.
    witnesses = [await Witness.ready(seat.through(apis[number % 2])) for number, seat in enumerate(seats)]

    async def play(seat: Seat):
        return [await seat.through(api).roll(witnessed=True, id=secrets.token_hex(8)) for api in apis * 5]

    async with asyncio.TaskGroup() as group:
        answering = [group.create_task(witness.keep_answering()) for witness in witnesses]
        played = await asyncio.gather(*map(play, seats))
        for task in answering:
            task.cancel()
    for seat, replies in zip(seats, played, strict=True):
        for reply in replies:
            assert (reply.status, reply["record"]["seat"]) == (201, seat.id)
            assert [bool(secret) for secret in reply["record"]["secrets"]] == [True] * 4
    await gm.verified()
    for api, store in zip(apis, stores, strict=True):
        await api.context.service.close()
        await store.close()
