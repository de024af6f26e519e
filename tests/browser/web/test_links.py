"""The links that the pages hand out: where they point, and getting them over a bad network."""

import re

from playwright.sync_api import expect

from rollbridge.protocol.links import HostLink
from tests.browser.lost_replies import lose_replies
from tests.browser.web.table_page import TablePage, shown_link

PUBLIC = "https://dice.example/play"


def test_links_point_at_the_public_url(start_service, sit, open_page):
    service = start_service("--public-url", PUBLIC)
    grant = service.create_table()
    gm = sit({"link": grant["link"].replace(PUBLIC, service.url)}, permissions=["clipboard-read", "clipboard-write"])

    def copied(button, toast):
        gm.click(button)
        expect(gm.page.get_by_text(toast)).to_be_visible()
        return gm.page.evaluate("navigator.clipboard.readText()")

    gm.click("Get my link")
    assert shown_link(gm.page) == grant["link"]
    assert copied("Copy its URL", "Manifest URL copied") == f"{PUBLIC}/foundry/module.json"
    expect(gm.page.get_by_role("link", name="Foundry manifest")).to_have_attribute(
        "href", f"{PUBLIC}/foundry/module.json"
    )
    gm.click("Stream overlay")
    gm.confirm("Make the link")
    assert shown_link(gm.page).startswith(f"{PUBLIC}/overlay#{grant['table']}.")
    gm.card(gm.roll("1d6")).get_by_role("button", name="Verified").click()
    assert copied("Copy link", "Proof link copied").startswith(f"{PUBLIC}/verify#p1.")
    assert copied("Copy long link", "Long link copied").startswith(f"{PUBLIC}/verify#r1.")
    expect(gm.dialog).not_to_contain_text("only on this computer")

    host = open_page(str(HostLink(service.url, service.host_key)), beside=gm.page)
    host.get_by_role("button", name="Stream overlay").click()
    host.get_by_role("button", name="Make the link").click()
    assert shown_link(host).startswith(f"{PUBLIC}/overlay#{grant['table']}.")


def test_a_link_of_any_kind_opens_with_a_sentences_punctuation(start_service, open_page):
    service = start_service(host_key="a-key-that-the-host-chose!")
    gm = service.create_table()
    cam = service.add_seat(gm, "Cam", "spectator")
    host = f"{service.url}/host#a-key-that-the-host-chose!"
    links = {gm["link"]: "Seats", host: "New table", cam["link"].replace("/table#", "/overlay?rolls=2#"): "Friday"}
    page, addresses = open_page(), []
    for link, heading in links.items():
        page.goto(service.url)
        page.on("framenavigated", record := lambda frame: addresses.append(frame.url))
        page.get_by_label("Paste your link").fill(f"Here it is (“{link}”).")
        page.keyboard.press("Enter")
        if heading == "Seats":
            TablePage(page).click("Table")
        expect(page.locator("h2", has_text=heading)).to_have_count(1)
        page.remove_listener("framenavigated", record)
        page.goto("about:blank")
        page.goto(f"{link}).")
        if heading == "Seats":
            TablePage(page).click("Table")
        expect(page.locator("h2", has_text=heading)).to_have_count(1)
    assert not [address for address in addresses if re.search(f"chose|{gm['token']}|{cam['token']}", address)]

    page = open_page(f"{service.url}/host")
    page.get_by_label("The host’s link or key").fill(f"Host: {host}.")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="New table")).to_be_visible()


def test_lost_replies_make_no_double_and_lock_nobody_out(service, open_page):
    page = open_page(str(HostLink(service.url, service.host_key)))
    statuses = lose_replies(page)
    page.get_by_label("Name", exact=True).fill("Bath")
    page.get_by_role("button", name="Create table").click()
    page.goto(shown_link(page))
    gm = TablePage(page)
    page.get_by_label("Name", exact=True).fill("Ben")
    gm.click("Add seat")
    shown_link(page)
    gm.click("Replace it")
    gm.confirm("Issue the link")
    shown_link(page)
    page.reload()
    expect(gm.state).to_have_text("Live")
    assert statuses == [201, 200] * 3
