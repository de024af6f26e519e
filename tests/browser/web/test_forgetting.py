"""After a seat or the host key is forgotten, only the link itself lets anyone in again."""

import contextlib

import pytest
from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import expect

from tests.browser.web.browser_state import NO_STORAGE
from tests.browser.web.table_page import TablePage, shown_link

STORED = "JSON.stringify([{ ...localStorage }, { ...sessionStorage }])"
KEY_FIELD = "The host’s link or key"


@pytest.fixture(scope="module")
def browser(playwright, launch_options):
    """A Chromium with its back-forward cache, which Playwright usually switches off."""
    chromium = playwright.chromium.launch(**launch_options, ignore_default_args=["--disable-back-forward-cache"])
    yield chromium
    chromium.close()


@pytest.fixture(params=["stored", "blocked"])
def page(request, open_page):
    """An empty tab, in a browser that has storage or in one that has none."""
    page = open_page()
    page.has_storage = request.param == "stored"
    if not page.has_storage:
        page.context.add_init_script(NO_STORAGE)
    return page


def expect_shut_out(page):
    expect(page.get_by_label("Paste your link").or_(page.get_by_label(KEY_FIELD))).to_be_visible()
    expect(page.locator("input.secret")).to_have_value("")
    expect(page.get_by_role("button", name="Forget")).to_have_count(0)
    assert not page.evaluate("history.state?.secret")


def step(page, distance):
    """Go Back or Forward. Playwright's own calls wait for a load, which a page from the cache never has."""
    page.evaluate("document.body.dataset.left = ''")
    # The page may be gone before Playwright has its answer. The check below shows whether it went.
    with contextlib.suppress(PlaywrightError):
        page.evaluate("distance => history.go(distance)", distance)
    expect(page.locator("body[data-left]")).to_have_count(0)


def test_a_forgotten_seat_stays_forgotten(service, page, open_page):
    gm = service.create_table()
    page.goto(gm["link"])
    TablePage(page).roll("1d20 [the secret door]")
    page.goto(service.url)
    page.get_by_label("Paste your link").fill(gm["link"])
    page.keyboard.press("Enter")
    TablePage(page)
    page.reload()
    ana = TablePage(page)
    other_tab = TablePage(open_page(gm["link"], beside=page)).page

    ana.click("Table")
    ana.click("Forget it here")
    expect(ana.dialog).to_contain_text("list of visited addresses")
    ana.confirm("Forget it")
    for tab in (other_tab, page):
        expect_shut_out(tab)
    for _ in range(2):
        step(page, -1)
        expect_shut_out(page)
    page.reload()
    expect_shut_out(page)
    if page.has_storage:
        assert gm["table"] not in page.evaluate(STORED)

    # The library still knows its own roll, so coming back raises no alarm.
    page.goto("about:blank")
    page.goto(gm["link"])
    expect(TablePage(page).cards).to_have_count(1)
    expect(page.locator("#alerts")).to_have_text("")


def test_a_forgotten_key_takes_the_gms_seats_and_overlays_with_it(service, page, open_page):
    link = f"{service.url}/host#{service.host_key}"
    name = f"Bath {page.has_storage}"
    page.goto(link)
    page.get_by_label("Name", exact=True).fill(name)
    page.keyboard.press("Enter")
    gm_link = shown_link(page)
    page.get_by_role("button", name="Stream overlay").click()
    page.get_by_label(name, exact=True).check()
    page.get_by_role("button", name="Make the link").click()
    overlay = shown_link(page)
    page.get_by_role("button", name=f"Open: {name}").click()
    TablePage(page)
    page.goto(link)
    host_tab, gm_tab = open_page(link, beside=page), TablePage(open_page(gm_link, beside=page)).page
    expect(host_tab.get_by_role("heading", name="New table")).to_be_visible()
    player = TablePage(open_page(service.add_seat(service.create_table())["link"], beside=page))

    page.get_by_role("button", name="Forget the key").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"{name} as GM" if page.has_storage else "every GM’s seat")
    page.get_by_role("button", name="Forget it", exact=True).click()
    expect(page.get_by_label(KEY_FIELD)).to_be_visible()
    expect(host_tab.get_by_label(KEY_FIELD)).to_be_visible()
    expect(gm_tab.get_by_label("Paste your link")).to_be_visible()
    if page.has_storage:
        secrets = [service.host_key, *(one.rpartition(".")[2] for one in (gm_link, overlay))]
        assert not [secret for secret in secrets if secret in page.evaluate(STORED)]
    player.click("Table")
    player.click("Forget it here")
    player.confirm("Forget it")
    for distance in (-1, -1, 1):
        step(page, distance)
        expect_shut_out(page)
