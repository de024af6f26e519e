"""Following an organiser's wall."""

import pytest

from tests.browser.organiser import Organiser
from tests.browser.web.table_page import fair_roll

WATCH = """
window.wall = Object.assign(new rb.Wall(link, options), { rolls: [], states: [] });
wall.on("roll", ({ table, entry }) => wall.rolls.push({ ...entry, table: table.name }));
wall.on("state", (state) => wall.states.push(state));
"""


def watch_wall(tab, organiser, **options):
    tab.run(WATCH, link=organiser.wall()["link"], options=options)
    tab.until('wall.state === "live"')
    return tab


def rolls(tab, count):
    tab.until(f"wall.rolls.length >= {count}")
    return tab.get("wall.rolls")


def test_it_finds_new_tables_drops_deleted_ones_and_closes_when_replaced(open_tab, service, gm):
    organiser = Organiser(service)
    den = organiser.create_table("Den")
    fair_roll(service, den, "1d4")
    tab = watch_wall(open_tab(), organiser)
    fair_roll(service, gm, "1d6")
    fair_roll(service, den, "1d8", visibility="gm")
    fair_roll(service, service.add_seat(organiser.create_table("Attic"), "Mara"), "1d10")
    seen = [(one["table"], one["who"], one["roll"]["formula"], one["live"]) for one in rolls(tab, 2)]
    assert seen == [("Den", "GM", "1d4", False), ("Attic", "Mara", "1d10", True)]

    organiser.call("DELETE", f"/v1/tables/{den['table']}")
    tab.until("wall.tables.size === 1")
    assert tab.get("[wall.name, [...wall.tables.values()][0].name]") == ["Dragonmeet", "Attic"]
    organiser.call("POST", "/v1/wall/token")
    tab.until('wall.state === "closed"')
    assert tab.get("[wall.states, wall.error.code]") == [["live", "closed"], "unauthorized"]


def test_witnessed_rolls_shown_totals_reveals_and_keeps_are_checked(open_tab, service):
    organiser = Organiser(service)
    gm = organiser.create_table()
    mara = service.add_seat(gm, "Mara")
    open_tab().witness(gm)
    roller, tab = open_tab().witness(mara), watch_wall(open_tab(), organiser)
    roller.roll()
    hidden = roller.roll(visibility="gm", show="total")
    service.call(gm, "POST", f"/records/{hidden['seq']}/reveal")
    choice = roller.roll("CrFI 12 keep choose", system="middens", data={"Cruel": 5, "Failed Isolation": 1})
    roller.get("table.keep(seq, [0, 3])", seq=choice["seq"])

    public, shown, reveal, pending, keep = entries = rolls(tab, 5)
    assert {(one["roller"]["name"], one["witnessing"]["grade"]) for one in entries} == {("Mara", "witnessed")}
    assert (shown["check"]["status"], shown["record"]["shown"]) == ("sealed", {"total": hidden["total"]})
    assert (reveal["total"], reveal["check"]["seal"], reveal["who"]) == (hidden["total"], "ok", None)
    for one in (public, reveal, pending, keep):
        found = [one["check"][part] for part in ("signature", "faces", "witnesses", "published", "status")]
        assert found == ["ok", "ok", "ok", "unchecked", "partial"]


@pytest.mark.parametrize(
    ("tamper", "part"),
    [
        (lambda page, _: page["rolls"][0]["record"]["roll"]["result"]["dice"][0].update(face=21), "faces"),
        (lambda page, _: page["rolls"][0]["original"].update(time=1), "hash"),
        (lambda page, other: page["tables"][0].update(key=other), "signature"),
    ],
)
def test_a_changed_answer_fails_its_check(open_tab, service, gm, tamper, part):
    organiser, tab, other_key = Organiser(service), open_tab(), service.call(gm, "GET", "")["key"]
    own = organiser.create_table()
    service.call(own, "POST", f"/records/{fair_roll(service, own, '1d20', visibility='gm')}/reveal")

    def carry(route):
        reply = route.fetch()
        tamper(page := reply.json(), other_key)
        route.fulfill(response=reply, json=page)

    tab.page.route("**/v1/wall/rolls", carry, times=1)
    check = rolls(watch_wall(tab, organiser), 1)[0]["check"]
    assert (check["status"], check[part]) == ("failed", "failed")


def test_no_roll_is_missed_or_repeated_across_a_restart(open_tab, start_service):
    service = start_service()
    organiser = Organiser(service)
    gm, tab = organiser.create_table(), watch_wall(open_tab(), organiser)
    seqs = [fair_roll(service, gm, "1d20")]
    rolls(tab, 1)
    service.stop()
    tab.until('wall.state === "reconnecting"')
    service.start()
    seqs += [fair_roll(service, gm, "1d20") for _ in range(3)]
    assert [one["seq"] for one in rolls(tab, 4)] == seqs
    tab.until('wall.state === "live"')


def test_every_roll_of_100_tables_comes_once_unless_only_the_latest_are_wanted(open_tab, service):
    organiser = Organiser(service)
    tab = watch_wall(open_tab(), organiser)
    tables = {f"Table {number}": organiser.create_table(f"Table {number}") for number in range(100)}
    made = [(name, fair_roll(service, gm, "2d6")) for _ in range(3) for name, gm in tables.items()]
    entries = rolls(tab, len(made))
    assert sorted((one["table"], one["seq"]) for one in entries) == sorted(made)
    assert {(one["check"]["signature"], one["check"]["faces"]) for one in entries} == {("ok", "ok")}

    latest = watch_wall(open_tab(subtle=False), organiser, latest=7).get("wall.rolls")
    assert [one["record"]["time"] for one in latest] == sorted(one["record"]["time"] for one in entries)[-7:]


def test_a_hidden_tab_asks_seldom_and_at_once_when_it_is_shown(open_tab, service):
    organiser, tab = Organiser(service), open_tab()
    gm = organiser.create_table()
    # Each wait is noted, and never ends by itself.
    tab.run("""
        Object.defineProperty(document, "hidden", { value: true, writable: true });
        const realTimeout = setTimeout;
        window.waits = [];
        window.setTimeout = (job, ms) => (ms < 1000 ? realTimeout(job, ms) : void waits.push(ms));
    """)
    watch_wall(tab, organiser)
    fair_roll(service, gm, "1d20")
    tab.run('document.hidden = false; document.dispatchEvent(new Event("visibilitychange"))')
    tab.until("waits.length === 2")
    assert tab.get("[waits, wall.rolls.length]") == [[15_000, 1000], 1]
