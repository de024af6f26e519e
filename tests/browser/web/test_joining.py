"""The page that an invite opens."""

import pytest
from playwright.sync_api import expect

from tests.browser.lost_replies import lose_replies
from tests.browser.web.browser_state import NO_STORAGE
from tests.browser.web.table_page import SMALL_PHONE, TablePage, overflows


@pytest.fixture
def gm(service):
    return service.create_table()


@pytest.fixture
def invite(service, gm):
    return lambda **terms: service.call(gm, "POST", "/invites", terms)


@pytest.fixture
def guests(service, gm):
    return lambda: [seat["name"] for seat in service.call(gm, "GET", "")["seats"][1:]]


def give_name(page, name):
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")


def expect_seated(page, name):
    expect(page.locator("#seat bdi")).to_have_text(name)
    return TablePage(page)


def test_a_name_is_all_that_a_phone_needs(gm, invite, open_page, sit):
    host, made = sit(gm), invite()
    page = open_page(f"{made['link']}).", viewport=SMALL_PHONE, subtle=False)
    expect(page.get_by_label("Your name")).to_be_focused()
    assert page.url.endswith(f"/join#{gm['table']}")
    assert not overflows(page)
    page.reload()
    give_name(page, " <b>Mara</b> ")
    mara = expect_seated(page, "<b>Mara</b>")
    assert page.url.endswith(f"/table#{gm['table']}")
    expect(host.page.locator("#feed")).to_contain_text("<b>Mara</b> joined")
    expect(host.card(mara.roll("1d20"))).to_contain_text("Mara")
    page.go_back()
    expect(page.get_by_role("button", name="Continue as <b>Mara</b>")).to_be_visible()
    assert made["token"] not in page.evaluate("JSON.stringify([history.state, localStorage])")


def test_the_same_browser_gets_its_seat_back_and_can_be_lent(invite, guests, open_page):
    link = invite(uses=2)["link"]
    page = open_page(link)
    give_name(page, "Mara")
    expect_seated(page, "Mara")
    for typed, seated in ("mara", "Mara"), ("Tom", "Tom"):
        page.goto(link)
        page.get_by_role("button", name="Join as someone else").click()
        give_name(page, typed)
        expect_seated(page, seated)

    page.goto(link)
    page.get_by_role("button", name="Join as someone else").click()
    give_name(page, "Ines")
    expect(page.get_by_role("alert")).to_contain_text("admitted all the people")
    page.get_by_role("button", name="Continue as Mara").click()
    expect_seated(page, "Mara")
    assert guests() == ["Mara", "Tom"]


def test_a_removed_or_relinked_seat_is_explained(service, gm, invite, guests, open_page):
    link = invite()["link"]
    page = open_page(link)
    give_name(page, "Mara")
    expect_seated(page, "Mara")
    page.goto("about:blank")
    service.call(gm, "DELETE", f"/seats/{service.call(gm, 'GET', '')['seats'][1]['seat']}")
    page.goto(link)
    expect(page.get_by_text("Your seat as Mara was removed")).to_be_visible()
    give_name(page, "Mara")
    expect_seated(page, "Mara")

    page.goto("about:blank")
    service.call(gm, "POST", f"/seats/{service.call(gm, 'GET', '')['seats'][1]['seat']}/token", {})
    page.goto(link)
    expect(page.get_by_text("Your seat as Mara has a new link")).to_be_visible()
    assert guests() == ["Mara"]


def test_a_taken_or_blank_name_spends_nothing(service, gm, invite, open_page):
    service.add_seat(gm, "Mara")
    page = open_page(invite(uses=1, role="spectator")["link"])
    for name, why in ("MARA", "has that name"), ("  ", "Type the name"):
        give_name(page, name)
        expect(page.get_by_role("alert")).to_contain_text(why)
        expect(page.get_by_label("Your name")).to_have_value(name)
    give_name(page, "Cam")
    expect(page.locator("#seat")).to_have_text("Cam · Spectator")


def test_an_invite_that_admits_nobody_says_why(service, gm, invite, open_page):
    withdrawn, whole, page = invite(), invite(), open_page()
    service.call(gm, "DELETE", f"/invites/{withdrawn['invite']}")
    for link in f"{service.url}/join", whole["link"].partition(gm["table"])[0] + gm["table"][:20]:
        page.goto("about:blank")
        page.goto(link)
        expect(page.get_by_role("alert")).to_contain_text("does not hold a whole invite")
    service.call(gm, "POST", "/end", {})
    for link, why in (withdrawn["link"], "withdrawn"), (whole["link"][:-5], "not complete"), (whole["link"], "ended"):
        page.get_by_label("Paste your link").fill(link)
        page.keyboard.press("Enter")
        give_name(page, "Mara")
        expect(page.get_by_role("alert")).to_contain_text(why)
        expect(page.get_by_label("Your name")).to_have_count(0)


def test_a_double_tap_and_a_lost_reply_make_one_seat(invite, guests, open_page):
    page = open_page(invite(uses=1)["link"])
    statuses = lose_replies(page, lambda number: number == 0)
    page.get_by_label("Your name").fill("Mara")
    page.get_by_role("button", name="Join").dblclick()
    expect_seated(page, "Mara")
    assert (statuses, guests()) == ([201, 200], ["Mara"])


def test_a_reload_after_a_lost_reply_gets_the_last_seat(invite, guests, open_page):
    page = open_page(invite(uses=1)["link"])
    lose_replies(page, lambda _: True)
    with page.expect_event("requestfailed"):
        give_name(page, "Mara")
    page.reload()
    page.unroute_all(behavior="ignoreErrors")
    expect(page.get_by_label("Your name")).to_have_value("Mara")
    page.get_by_role("button", name="Join").click()
    expect_seated(page, "Mara")
    assert guests() == ["Mara"]


@pytest.mark.parametrize("start", ["/", "/table"])
def test_a_pasted_invite_works_under_a_prefix_with_no_storage(service, proxy, invite, open_page, start):
    made, page, addresses = invite(), open_page(), []
    page.add_init_script(NO_STORAGE)
    page.goto(proxy + start)
    page.on("framenavigated", lambda frame: addresses.append(frame.url))
    page.get_by_label("Paste your link").fill(f"Join us: {made['link'].replace(service.url, proxy)}!")
    page.keyboard.press("Enter")
    give_name(page, "Mara")
    expect_seated(page, "Mara")
    assert made["token"] not in "".join(addresses)
