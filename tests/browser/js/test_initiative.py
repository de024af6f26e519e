"""Rolling initiative, passing the turn, and watching a fight."""

import pytest

from tests.browser.lost_replies import lose_replies

WATCH = "window.fight = table.watchInitiative(); window.seen = []; fight.on('change', (one) => seen.push(one))"
ORDER = [{"name": "Tom", "score": 9}, {"name": "Lurker", "score": 7, "hidden": True}, {"name": "Orc", "score": 5}]
ACTING = "fight.current.order.find(({ id }) => id === fight.current.turn)?.name"


@pytest.fixture
def tom(service, gm):
    return service.add_seat(gm, "Tom")


@pytest.fixture
def entrants(tom):
    return [{"seat": tom["seat"]}, {"name": "Orc", "count": 2}]


def kinds_since_seating(service, gm):
    return [entry["record"]["kind"] for entry in service.call(gm, "GET", "/records?after=2")["entries"]]


def test_the_party_and_the_monsters_roll_in_one_step(open_tab, service, gm, tom):
    ann, _, _ = service.add_seat(gm, "Ann"), service.add_seat(gm, "Bo"), service.add_seat(gm, "Eye", "spectator")
    service.call(tom, "PUT", "/sheets/Mara", {"values": {"initiative": 100}})
    service.call(ann, "PUT", "/sheets/Spy", {"values": {"initiative": 50}, "private": True})
    tab = open_tab().sit(gm)
    fight = tab.get(
        "table.rollInitiative([...rb.partyEntrants(table.seats, await table.sheets()), orc])",
        orc={"name": "Orc", "bonus": -50, "hidden": True},
    )
    assert [one["name"] for one in fight["order"]] == ["Mara", "Ann", "Bo", "Orc"]
    assert "Spy" not in str(service.call(tom, "GET", "/records"))
    joined = tab.get("table.rollInitiative([{ name: 'Wolf', bonus: -100 }], { start: false })")
    assert joined["order"][:-1] == fight["order"]
    assert tab.get("table.changeInitiative({ end: true })")["round"] == 0


def test_lost_replies_roll_nothing_twice_and_pass_one_turn(open_tab, service, gm, entrants):
    tab = open_tab().sit(gm)
    lose_replies(tab.page)
    fight = tab.get("table.rollInitiative(entrants)", entrants=entrants)
    assert tab.get("table.passTurn()")["turn"] == fight["order"][1]["id"]
    assert tab.get("table.passTurn('next', fight)", fight=fight)["turn"] == fight["order"][1]["id"]
    assert kinds_since_seating(service, gm) == ["roll", "roll", "initiative", "turn"]


@pytest.mark.parametrize("answered", [1, 2, 3])
def test_the_same_call_after_an_outage_goes_on_where_it_stopped(open_tab, service, gm, entrants, answered):
    tab, outage = open_tab().sit(gm, timeout=3_000), [True]
    lose_replies(tab.page, lambda number: outage and number >= answered)
    assert tab.get("failure(table.rollInitiative(entrants))", entrants=entrants)["code"] in ("timeout", "unreachable")
    outage.clear()
    assert len(tab.get("table.rollInitiative(entrants)", entrants=entrants)["order"]) == 3
    assert kinds_since_seating(service, gm) == ["roll", "roll", "initiative"]
    tab.run("await table.rollInitiative(entrants)", entrants=entrants)
    assert kinds_since_seating(service, gm) == ["roll", "roll", "initiative"] * 2


def test_each_watcher_has_the_fight_as_its_seat_may_see_it(open_tab, service, gm, tom):
    service.call(gm, "POST", "/initiative", {"add": ORDER})
    master, phone, player = tabs = [open_tab().sit(seat) for seat in (gm, gm, tom)]
    for tab in tabs:
        tab.run(WATCH)
        tab.until(f"{ACTING} === 'Tom'")
    requests = []
    player.page.on("request", lambda request: requests.append(request.url))
    master.run("await table.passTurn()")
    phone.run("await fight.refresh()")
    assert [tab.get(ACTING) for tab in tabs] == ["Lurker", "Lurker", "Tom"]
    master.run("await table.passTurn()")
    for tab in tabs:
        tab.until(f"{ACTING} === 'Orc'")
    assert (player.get("fight.current"), phone.get("fight.current")) == tuple(
        service.call(seat, "GET", "/initiative") for seat in (tom, gm)
    )
    master.run("await table.changeInitiative({ end: true })")
    for tab in tabs:
        tab.until("fight.current.round === 0")
    assert ([tab.get("seen.length") for tab in tabs], requests) == ([4, 4, 3], [])


def test_a_watcher_catches_up_after_a_lost_socket(open_tab, service, liar, gm, tom):
    liar.adopt(gm)
    tab = open_tab().sit(liar.adopt(tom))
    tab.run(WATCH + "; await fight.refresh()")
    liar.freeze()
    service.call(gm, "POST", "/initiative", {"add": ORDER})
    for _ in range(2):
        service.call(gm, "POST", "/initiative/turn", {})
    liar.hang_up()
    tab.until(f"{ACTING} === 'Orc'")
