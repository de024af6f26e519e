"""The stream overlay, and making its link."""

import re

from playwright.sync_api import expect

from tests.browser.web.table_page import fair_roll, put_sheet, shown_link


def overlay(service, *seats, query=""):
    return f"{service.url}/overlay{query}#" + ",".join(f"{seat['table']}.{seat['token']}" for seat in seats)


def test_eight_tables_share_a_labelled_grid_and_outlast_a_restart(start_service, open_page):
    service = start_service()
    gms = [service.create_table(f"Table {number}") for number in range(8)]
    watchers = [service.add_seat(gm, "Cam", "spectator") for gm in gms]
    page = open_page(overlay(service, *watchers), viewport={"width": 1920, "height": 1080})
    expect(page.get_by_role("heading")).to_have_text([f"Table {number}" for number in range(8)])
    service.kill()
    expect(page.get_by_text("Reconnecting")).to_have_count(8)
    service.start()

    for number, gm in enumerate(gms):
        fair_roll(service, gm, f"{number + 1}d6")
    fair_roll(service, gms[0], "9d13", visibility="gm")
    for number in range(8):
        pane = page.locator("section", has_text=f"Table {number}")
        expect(pane.locator(".die")).to_have_count(number + 1)
        expect(pane).to_be_in_viewport(ratio=0.99)
    expect(page.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    assert not any(watcher["token"] in page.content() + page.url for watcher in watchers)
    page.reload()
    expect(page.locator(".roll")).to_have_count(8)


def test_only_a_spectators_link_is_shown(service, open_page):
    gm, other, gone = (service.create_table(name) for name in ("Secret", "Open", "Gone"))
    fair_roll(service, gm, "1d20", visibility="gm")
    fair_roll(service, other, "1d6")
    player = service.add_seat(service.create_table())
    page = open_page(overlay(service, gm, player, service.add_seat(other, "Cam", "spectator"), gone | {"token": "x"}))
    expect(page.get_by_text("takes only a spectator’s link")).to_have_count(2)
    expect(page.get_by_text("no longer works")).to_be_visible()
    expect(page.locator(".formula")).to_have_text(["1d6"])


def test_only_open_rolls_show_and_a_reload_finds_them_behind_any_other_records(service, open_page):
    gm = service.create_table()
    page = open_page(overlay(service, service.add_seat(gm, "Cam", "spectator"), query="?rolls=3"))
    formulas = page.locator(".formula")
    fair_roll(service, gm, "1d2")
    fair_roll(service, gm, "1d4")
    hidden = fair_roll(service, gm, "1d6", visibility="gm", purpose="the ambush")
    fair_roll(service, gm, "1d13", visibility="blind", purpose="the traitor")
    fair_roll(service, gm, "1d8")
    expect(formulas).to_have_text(["1d8", "1d4", "1d2"])
    assert not re.search("ambush|traitor|Hidden|Blind", page.content())
    service.call(gm, "POST", f"/records/{hidden}/reveal")
    for number in range(25):
        put_sheet(service, gm, "Troll", {"hp": number})
        service.call(gm, "POST", "/rolls", {"formula": "1d13", "visibility": "gm", "purpose": "the traitor"})
    expect(formulas).to_have_text(["1d6", "1d8", "1d4"])
    page.reload()
    expect(formulas).to_have_text(["1d6", "1d8", "1d4"])

    # A roll that comes while the earlier ones are being fetched goes above them, once.
    held = []
    page.route("**/records?*kind=roll*", lambda route: held.append(route))
    with page.expect_request("**/records?*kind=roll*"):
        page.reload()
    fair_roll(service, gm, "1d10")
    expect(formulas).to_have_text(["1d10"])
    held[0].continue_()
    expect(formulas).to_have_text(["1d10", "1d6", "1d8"])
    assert not re.search("traitor|Hidden|Blind", page.content())


def test_a_shown_total_is_on_the_overlay_and_nothing_else_of_its_roll(service, open_page):
    gm = service.create_table()
    put_sheet(service, gm, "Troll", {"might": 18}, private=True)
    page = open_page(overlay(service, service.add_seat(gm, "Cam", "spectator")))
    fair_roll(service, gm, "1d1+@{might}", character="Troll", visibility="gm", show="total")
    fair_roll(service, gm, "1d1+6", visibility="blind", show="total")
    fair_roll(service, gm, "1d1+2")
    for number in range(45):
        put_sheet(service, gm, "Troll", {"might": number})
    for _ in ("live", "reloaded"):
        expect(page.locator(".total")).to_have_text(["3", "7", "19"])
        expect(page.locator(".roll").last).to_contain_text(re.compile("host.s word", re.IGNORECASE))
        assert not re.search("Troll|might", page.content())
        page.reload()


def test_the_order_of_initiative_is_an_option_and_has_only_what_is_public(service, sit, open_page):
    table = service.create_table()
    put_sheet(service, table, "Vampire", {"hp": 1}, private=True)
    gm = sit(table)
    gm.click("Stream overlay")
    gm.dialog.get_by_label("Show the order of initiative").check()
    gm.confirm("Make the link")
    link = shown_link(gm.page)
    page, plain = open_page(link), open_page(link.replace("?initiative=1", ""))
    gms_own = open_page(overlay(service, table, query="?initiative=1"))
    order = [
        {"name": "Mara", "score": 20},
        {"name": "Ghost", "score": 15, "hidden": True},
        {"name": "Stranger", "score": 10, "character": "Vampire"},
    ]
    service.call(table, "POST", "/initiative", {"add": order})
    for _ in range(5):
        service.call(table, "POST", "/initiative/turn", {})
    for number in range(45):
        put_sheet(service, table, "Vampire", {"hp": number})
    fair_roll(service, table, "1d6")
    for _ in ("live", "reloaded"):
        expect(page.locator(".initiative li")).to_have_text(["20 Mara", "10 Stranger"])
        expect(page.locator(".initiative h3")).to_have_text("Round 2")
        expect(page.locator("[aria-current=true]")).to_have_text("10 Stranger")
        assert not re.search("Ghost|Vampire", page.content())
        page.reload()
    expect(plain.locator(".roll")).to_have_count(1)
    expect(gms_own.get_by_text("takes only a spectator’s link")).to_be_visible()
    assert not re.search("Mara|Ghost", plain.content() + gms_own.content())
    expect(page.locator(".initiative")).to_be_visible()
    service.call(table, "POST", "/initiative", {"end": True})
    expect(page.locator(".initiative")).to_be_hidden()


def test_rolls_are_limited_and_can_fade(service, open_page):
    gm = service.create_table()
    page = open_page()
    page.clock.install()
    page.goto(overlay(service, service.add_seat(gm, "Cam", "spectator"), query="?rolls=2&fade=3600"))
    expect(page.locator("h2")).to_have_text("Friday")
    for sides in (4, 6, 8):
        fair_roll(service, gm, f"1d{sides}")
    expect(page.locator(".formula")).to_have_text(["1d8", "1d6"])
    page.clock.fast_forward("01:00:01")
    expect(page.locator(".roll")).to_have_count(0)


def test_a_gm_makes_a_link_for_many_tables_without_putting_their_own_in_it(service, sit, open_page):
    mine, theirs = service.create_table("Mine"), service.create_table("Theirs")
    gm = sit(mine)

    def make(pasted):
        gm.page.get_by_label("Other tables").fill(pasted)
        gm.confirm("Make the link")

    gm.click("Stream overlay")
    make(service.add_seat(theirs)["link"])
    expect(gm.dialog).to_contain_text("That is a player’s link")
    make(theirs["link"])
    link = shown_link(gm.page)
    assert not re.search(f"{mine['token']}|{theirs['token']}", link)
    expect(open_page(link).get_by_role("heading")).to_have_text(["Mine", "Theirs"])

    gm.click("Stream overlay")
    make(link)
    assert shown_link(gm.page) == link
    assert [seat["role"] for seat in service.call(mine, "GET", "")["seats"]] == ["gm", "spectator"]


def test_the_host_makes_a_link_for_tables_made_here_or_elsewhere(service, open_page):
    cam = service.add_seat(service.create_table("Elsewhere"), "Cam", "spectator")
    page = open_page(f"{service.url}/host#{service.host_key}")
    page.get_by_label("Name", exact=True).fill("Here")
    page.keyboard.press("Enter")
    shown_link(page)
    page.get_by_role("button", name="Stream overlay").click()
    page.get_by_label("Here", exact=True).check()
    page.get_by_label("Other tables").fill(cam["link"])
    page.get_by_role("button", name="Make the link").click()
    expect(open_page(shown_link(page)).get_by_role("heading")).to_have_text(["Here", "Elsewhere"])
