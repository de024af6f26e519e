"""Seats on the table's page: handing out links, keeping them off the screen, and replacing them."""

import re

from playwright.sync_api import expect

from rollbridge.ledger.verifier import verify
from rollbridge.protocol.links import SeatLink
from tests.browser.web.browser_state import NO_STORAGE, come_back
from tests.browser.web.table_page import TablePage, fair_roll, overflows, shown_link
from tests.ledger.roll_table_logs import LOOT


def test_the_token_leaves_the_address_bar_and_a_reload_keeps_the_seat(service, sit, open_page):
    gm = service.create_table()
    ana = sit(gm)
    assert ana.page.url == f"{service.url}/table#{gm['table']}"
    assert gm["token"] not in ana.page.content()

    bookmarked = TablePage(open_page(ana.page.url, beside=ana.page))
    expect(bookmarked.page.locator("#seat")).to_have_text("GM")
    stranger = open_page(ana.page.url)
    expect(stranger.get_by_text("This address holds no seat")).to_be_visible()

    # Another link pasted over the first: each tab then keeps its own seat.
    bookmarked.page.goto(service.add_seat(gm, "Ben")["link"])
    expect(bookmarked.page.locator("#seat")).to_contain_text("Ben")
    ana.page.reload()
    expect(ana.page.locator("#seat")).to_have_text("GM")


def test_a_reload_keeps_the_seat_where_storage_is_blocked(service, open_page):
    page = open_page()
    page.add_init_script(NO_STORAGE)
    page.goto(service.create_table()["link"])
    TablePage(page)
    page.reload()
    ana = TablePage(page)
    expect(ana.card(ana.roll("1d6"))).to_be_visible()


def test_the_front_page_takes_a_pasted_link_and_remembers_the_seat(service, open_page):
    link = service.create_table("Thursday")["link"]
    page, addresses = open_page(service.url), []
    page.on("framenavigated", lambda frame: addresses.append(frame.url))
    page.get_by_label("Paste your link").fill("javascript:alert(1)")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not a seat's link")
    page.get_by_label("Paste your link").fill(f"here you go: <{link}> ")
    page.keyboard.press("Enter")
    TablePage(page)

    page.go_back()
    page.get_by_role("button", name="Open Thursday as GM").click()
    ana = TablePage(page)
    assert link not in addresses
    ana.click("Forget it here")
    ana.confirm("Forget it")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Dice that")
    expect(page.get_by_text("Thursday")).to_have_count(0)


def test_the_gm_adds_relinks_and_removes_a_seat(service, sit):
    gm = sit(service.create_table())
    gm.page.get_by_label("Name", exact=True).fill("Ben")
    gm.click("Add seat")
    expect(gm.dialog).to_contain_text("works only on this computer")
    assert "/table#" not in gm.page.content()
    ben = sit({"link": shown_link(gm.page)})
    ben.click("Table")
    expect(ben.page.get_by_role("button", name=re.compile("Add seat|Remove|End the table"))).to_have_count(0)

    gm.page.reload()
    gm.click("Table")
    gm.click("New link: Ben")
    gm.confirm("Issue the link")
    expect(ben.alerts).to_contain_text("replaced by a newer one")
    expect(ben.formula).to_be_hidden()
    ben.page.goto(shown_link(gm.page))
    expect(ben.state).to_have_text("Live")

    gm.click("Remove: Ben")
    gm.confirm("Remove the seat")
    expect(ben.alerts).to_contain_text("was removed")
    ben.page.reload()
    expect(ben.alerts).to_contain_text("was removed")
    expect(ben.page.get_by_label("Paste your link")).to_be_visible()


def test_a_seats_name_is_checked_and_its_replaced_link_is_offered_no_more(service, sit):
    grant = service.create_table()
    service.add_seat(grant, "Mary Ann")
    gm = sit(grant)
    gm.click("Table")
    gm.page.get_by_role("textbox", name="Name", exact=True).fill("maryann")
    gm.page.get_by_label("Role").select_option("gm")
    gm.click("Add seat")
    expect(gm.dialog).to_contain_text("already a seat named “Mary Ann”")
    assert len(service.call(grant, "GET", "")["seats"]) == 2
    gm.confirm("Add a second seat")
    gm.confirm("Show")
    link = SeatLink.parse(gm.dialog.get_by_label("Link", exact=True).input_value())
    expect(gm.page.get_by_label("Role")).to_have_value("player")
    copy_link = gm.page.get_by_label("Copy link: maryann")
    expect(copy_link).to_have_count(1)

    seat = {"table": link.table, "token": link.token}
    service.call(seat, "POST", f"/seats/{service.call(seat, 'GET', '')['you']['seat']}/token", {})
    expect(gm.dialog).to_contain_text("has been replaced")
    expect(gm.dialog.get_by_role("button")).to_have_text(["Close"])
    expect(copy_link).to_have_count(0)
    gm.confirm("Close")

    # The GM's own replacement stays on offer, and the message that it was copied outlasts its dialog.
    gm.click("New link: maryann")
    gm.confirm("Issue the link")
    gm.confirm("Copy link")
    gm.confirm("Close")
    expect(gm.page.locator("body > .toast")).to_have_text("Link copied")
    expect(copy_link).to_be_visible()


def test_an_error_that_comes_after_its_dialog_was_closed_is_still_shown(service, sit):
    gm, held = sit(service.create_table()), []
    gm.page.route("**/end", lambda route: held.append(route))
    gm.click("End the table")
    with gm.page.expect_request("**/end"):
        gm.confirm("End the table")
    gm.confirm("Cancel")
    held[0].abort()
    expect(gm.dialog).to_contain_text("Cannot reach Rollbridge")


def test_whoever_was_away_reads_why_their_link_is_dead(service, sit, open_page):
    tables = {name: service.create_table(name) for name in ("Removed", "Relinked", "Deleted", "Ended")}
    removed = service.add_seat(tables["Removed"], "Ines", "gm")
    seats = tables | {"Removed": removed}
    page = open_page()
    for seat in seats.values():
        page.goto("about:blank")
        page.goto(seat["link"])
        TablePage(page)
    page.goto(service.url)
    expect(page.get_by_role("button", name="Open Ended as GM")).to_be_visible()
    service.call(tables["Removed"], "DELETE", f"/seats/{removed['seat']}")
    service.call(seats["Relinked"], "POST", f"/seats/{seats['Relinked']['seat']}/token", {})
    service.request("DELETE", f"/v1/tables/{seats['Deleted']['table']}", service.host_key)
    service.call(seats["Ended"], "POST", "/end", {})
    come_back(page)

    causes = {"Removed": "was removed", "Relinked": "was replaced", "Deleted": "probably deleted the table"}
    for name, cause in causes.items():
        row = page.get_by_role("listitem").filter(has_text=f"{name} as")
        expect(row).to_contain_text(cause)
        expect(row.get_by_role("button")).to_have_text(["Forget"])
        bookmark = open_page(f"{service.url}/table#{seats[name]['table']}", beside=page)
        for _ in range(2):
            expect(bookmark.locator("#alerts")).to_contain_text(cause)
            expect(bookmark.locator("body")).not_to_contain_text(re.compile("(the|your) GM"))
            bookmark.reload()
        bookmark.close()
    expect(page.get_by_role("listitem").filter(has_text="Ended as").locator(".tag")).to_have_text(["Ended"])


def test_a_closed_page_keeps_only_buttons_that_work(service, sit, open_page):
    grant = service.create_table()
    service.add_seat(grant)
    service.call(grant, "PUT", "/rolltables/Loot", LOOT)
    gm = sit(grant)
    other_tab = TablePage(open_page(gm.page.url, beside=gm.page))
    gm.click("Table")
    gm.click("Replace it")
    gm.confirm("Issue the link")
    other_tab.click("Use the new link")
    expect(other_tab.state).to_have_text("Live")

    gm.confirm("Close")
    gm.click("Remove: Mara")
    service.request("DELETE", f"/v1/tables/{grant['table']}", service.host_key)
    expect(gm.alerts).to_contain_text("The host has deleted this table")
    expect(gm.page.get_by_role("dialog")).to_have_count(0)
    expect(gm.page.get_by_label("Table", exact=True).get_by_role("button")).to_have_text(["Forget it here"])
    gm.click("Roll tables")
    expect(gm.page.get_by_label("Roll tables", exact=True).get_by_role("button", disabled=False)).to_have_count(0)
    gm.click("Open another link")
    expect(gm.dialog.get_by_label("Paste your link")).to_be_visible()
    gm.page.reload()
    expect(gm.alerts).to_contain_text("The host has deleted this table")


def test_a_name_stays_whole_on_a_small_phone(service, sit):
    name = "Wolfeschlegelsteinhaus"
    grant = service.create_table(name)
    for seat in (name, "W" * 100):
        service.add_seat(grant, seat)
    gm = sit(grant, viewport={"width": 320, "height": 700})
    gm.click("Table")
    for address, within in [(None, ".seat"), (service.url, "#known"), (f"{service.url}/host#{service.host_key}", "h3")]:
        if address:
            gm.page.goto(address)
        assert gm.page.locator(f"{within} bdi", has_text=name).evaluate("name => name.getClientRects().length") == 1
        assert not overflows(gm.page)


def test_a_link_with_a_public_address_gets_no_warning(start_service, sit):
    service = start_service("--public-url", "https://dice.example")
    grant = service.create_table()
    gm = sit({"link": grant["link"].replace("https://dice.example", service.url)})
    gm.page.get_by_label("Name", exact=True).fill("Ben")
    gm.click("Add seat")
    assert shown_link(gm.page).startswith("https://dice.example/table#")
    expect(gm.page.get_by_text("only on this computer")).to_have_count(0)


def test_replacing_my_own_link_keeps_me_seated(service, sit):
    grant = service.create_table()
    gm = sit(grant)
    gm.click("Replace it")
    gm.confirm("Issue the link")
    assert shown_link(gm.page) != grant["link"]
    gm.page.reload()
    expect(gm.card(gm.roll("1d6"))).to_be_visible()


def test_ending_the_table_reveals_all_and_leaves_a_sound_log(service, sit):
    grant = service.create_table("The Den")
    seq = fair_roll(service, grant, "3d6", visibility="gm")
    gm, ben = sit(grant), sit(service.add_seat(grant, "Ben"))
    gm.click("Table")
    gm.click("End the table")
    gm.page.get_by_label("Reveal every hidden roll").check()
    gm.confirm("End the table")
    expect(ben.alerts).to_contain_text("This table has ended")
    expect(ben.formula).to_be_hidden()
    expect(ben.card(seq)).to_contain_text("Revealed in")

    with gm.page.expect_download() as saved:
        gm.click("Download the log")
    assert saved.value.suggested_filename == "The-Den.jsonl"
    assert verify(saved.value.path().read_bytes(), table=grant["table"]).sound


def test_the_page_works_under_a_proxys_prefix(service, proxy, open_page):
    gm = service.create_table()
    page, missing = open_page(), []
    page.on("response", lambda reply: reply.status == 404 and missing.append(reply.url))
    page.goto(f"{proxy}/table/#{gm['table']}.{gm['token']}")
    ana = TablePage(page)
    expect(ana.card(ana.roll("1d6"))).to_be_visible()
    for name, path in [("Foundry manifest", "foundry/module.json"), ("Roll20 extension", "roll20/extension.zip")]:
        assert page.get_by_role("link", name=name).evaluate("link => link.href") == f"{proxy}/{path}"
    assert not missing
