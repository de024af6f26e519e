"""Called rolls: making and answering them, and watching them."""

import re

import pytest

from tests.browser.lost_replies import lose_replies

STEALTH = {"purpose": "Stealth", "formula": "1d20"}
WATCH = "window.calls = table.watchCalls(); window.changes = []; calls.on('change', (one) => changes.push(one))"


@pytest.fixture
def tom(service, gm):
    return service.add_seat(gm, "Tom")


def call(service, gm, **more):
    return service.call(gm, "POST", "/calls", STEALTH | more)["record"]["seq"]


def reads_of_calls(tab):
    urls = []
    tab.page.on("request", lambda request: re.search(r"/calls/\d+$", request.url) and urls.append(request.url))
    return urls


def test_an_answer_takes_the_calls_terms_and_is_the_only_one(open_tab, service, gm, tom):
    service.call(tom, "PUT", "/sheets/Mara", {"values": {"dex": 30}})
    master, player = open_tab().witness(gm), open_tab().witness(tom)
    asked = {"purpose": "Hide", "formula": "1d20 + @dex", "system": "foundry", "target": 25, "blind": True}
    seq = master.get("table.call(asked)", asked=asked)["seq"]
    assert player.get("table.openCalls()") == [{"seq": seq, "purpose": "Hide", "waiting": [tom["seat"]]}]
    answer = player.get("table.answer(seq, { character: 'Mara', visibility: 'public' })", seq=seq)
    assert [answer["record"][name] for name in ("call", "purpose", "visibility")] == [seq, "Hide", "blind"]
    assert (answer["check"]["echo"], answer["check"]["witnesses"], answer["intent"]["call"]) == ("ok", "ok", seq)
    assert player.get("failure(table.answer(seq, { character: 'Mara' }))", seq=seq)["code"] == "already_answered"
    [seen], [own] = (tab.get("table.readCall(seq)", seq=seq)["seats"] for tab in (master, player))
    assert (seen["verdict"], seen["changed"], own["roll"], "total" in own) == ("pass", False, answer["seq"], False)


def test_an_answer_that_is_cancelled_repeated_or_to_no_call_rolls_nothing(open_tab, service, gm, tom):
    seq, tab = call(service, gm, formula="1d20 + ?{Bonus|0}"), open_tab().sit(tom)
    assert tab.get("table.answer(seq, { ask: () => undefined })", seq=seq) is None
    repeat = tab.get("failure(table.answer(seq, { formula: '2x 5 6X2', system: 'viscounts' }))", seq=seq)
    assert repeat["message"] == "A call takes one roll. Leave out the repeat."
    assert tab.get("Promise.all([table.answer(1), table.readCall(1)].map(failure))")[1]["code"] == "not_found"
    assert tab.get("table.answer(seq, { ask: () => ['3'] })", seq=seq)["seq"] == seq + 1
    assert tab.get("table.readCall(seq)", seq=seq)["seats"][0]["changed"] is False


def test_a_call_whose_reply_is_lost_is_made_once(open_tab, gm, tom):
    tab = open_tab().sit(gm)
    statuses = lose_replies(tab.page)
    assert tab.get("table.call(asked)", asked=STEALTH)["check"]["status"] == "verified"
    assert (statuses, len(tab.get("table.openCalls()"))) == ([201, 200], 1)


def test_a_watcher_follows_a_sealed_call_without_a_request(open_tab, service, gm, tom):
    others, tab = [service.add_seat(gm, name) for name in "AB"], open_tab().sit(tom)
    reads = reads_of_calls(tab)
    with tab.page.expect_request_finished(lambda request: request.url.endswith("/calls")):
        tab.run(WATCH + "; table.on('entry', ({ seq }) => (window.known ??= calls.get(seq)))")
    seq = call(service, gm, target=0, sealed=True)
    tab.until("changes.length")
    assert tab.get("[known.waitingForYou, known.target, calls.open.length]") == [True, None, 1]
    for seat in (tom, *others):
        service.call(seat, "POST", "/rolls", {"formula": "1d20", "call": seq})
    tab.until("!changes.at(-1).open")
    assert tab.get("changes.at(-1).seats.map(({ verdict }) => verdict)") == [None] * 3
    service.call(gm, "POST", f"/records/{seq}/reveal")
    tab.until("changes.at(-1).unsealed")
    assert tab.get("changes.at(-1).seats.map(({ verdict }) => verdict)") == ["pass"] * 3
    assert (tab.get("[changes.length, calls.open, calls === table.watchCalls()]"), reads) == ([5, [], True], [])


@pytest.mark.parametrize("recent", [0, 50])
def test_after_a_reload_only_an_open_call_prompts(open_tab, service, gm, tom, recent):
    answered, closed, waiting = (call(service, gm) for _ in range(3))
    service.call(tom, "POST", "/rolls", {"formula": "1d20", "call": answered})
    service.call(gm, "POST", f"/calls/{closed}/close")
    tab = open_tab()
    tab.run(f"window.table = rb.join(link, {{ recent }}); {WATCH}", link=tom["link"], recent=recent)
    tab.until("changes.some(({ open }) => open)")
    assert tab.get("changes.filter((one) => one.waitingForYou).map(({ seq }) => seq)") == [waiting]
    assert tab.get("calls.open.map(({ seq }) => seq)") == [waiting]


def test_an_answer_that_comes_while_a_call_is_being_fetched_counts(open_tab, service, gm, tom):
    seq, tab, held = call(service, gm), open_tab().sit(gm), []
    tab.page.route(f"**/calls/{seq}", lambda route: held.append((route, route.fetch())), times=1)
    tab.run(WATCH)
    while not held:
        tab.get("table.info()")
    answer = service.call(tom, "POST", "/rolls", {"formula": "1d20", "call": seq})["record"]["seq"]
    tab.entry(answer)
    held[0][0].fulfill(response=held[0][1])
    assert tab.get("calls.load(seq)", seq=seq)["seats"][0]["roll"] == answer


def test_a_watcher_catches_up_after_a_lost_socket(open_tab, service, liar, gm, tom):
    liar.adopt(gm)
    first, tab = call(service, gm), open_tab().sit(liar.adopt(tom))
    tab.run(WATCH)
    tab.until("calls.open.length")
    liar.freeze()
    service.call(gm, "POST", f"/calls/{first}/close")
    second = call(service, gm)
    liar.hang_up()
    tab.until("changes.length === 3")
    assert tab.get("calls.open.map(({ seq }) => seq)") == [second]


def test_a_call_stops_waiting_for_a_seat_that_left_and_at_the_end(open_tab, service, gm, tom):
    tab = open_tab().sit(gm)
    tab.run(WATCH)
    toms, own = call(service, gm), call(service, gm, seats=[gm["seat"]])
    tab.until("calls.open.length === 2")
    tab.run("await table.removeSeat(seat)", seat=tom["seat"])
    assert tab.get("[calls.open.map(({ seq }) => seq), calls.get(toms).seats[0].name]", toms=toms) == [[own], "Tom"]
    tab.run("await table.end()")
    assert tab.get("calls.open") == []


def test_the_services_own_verdicts_are_not_taken(open_tab, service, gm, tom):
    seq, tab = call(service, gm, target=21), open_tab().sit(gm)
    service.call(tom, "POST", "/rolls", {"formula": "1d20", "call": seq})

    def lie(route):
        reply = route.fetch()
        status = reply.json() | {"target": 1}
        status["seats"][0] |= {"verdict": "pass", "total": 99}
        route.fulfill(response=reply, json=status)

    tab.page.route(f"**/calls/{seq}", lie)
    status = tab.get("table.readCall(seq)", seq=seq)
    assert (status["target"], status["seats"][0]["verdict"], status["seats"][0]["total"] <= 20) == (21, "fail", True)


def test_watchers_stay_empty_at_a_released_service(open_tab, start_service, released_code):
    tab = open_tab().sit(start_service(code=released_code).create_table())
    with tab.page.expect_response(lambda reply: reply.url.endswith("/calls")) as listing:
        tab.run(WATCH)
    assert listing.value.status == 404
    assert tab.get("table.watchInitiative().refresh()") == {"round": 0, "order": []}
    tab.run("await table.putSheet('Mara', { values: { dex: 2 } })")
    assert tab.get("table.rollText('1d20+@{dex}', { character: 'Mara' })")[0]["check"]["status"] == "verified"
    assert tab.get("[calls.open, changes, table.states]") == [[], [], ["live"]]
