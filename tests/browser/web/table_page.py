"""A page object for the table's page, and API calls that its tests share."""

import secrets
from urllib.parse import quote

from playwright.sync_api import expect

PHONE = {"width": 390, "height": 800}
SMALL_PHONE = {"width": 360, "height": 700}
HADLEY = {
    "Physique": 3,
    "Spirit": 0,
    "Parley": 2,
    "Horse": 2,
    "vice": {"Gambling": 3},
    "relationship": {"Arabella": 2},
    "taint": {"Horse": 1},
}


class TablePage:
    def __init__(self, page):
        self.page = page
        self.formula = page.get_by_label("Formula")
        self.state = page.get_by_label("Connection")
        self.cards = page.locator("#feed .roll")
        self.alerts = page.locator("#alerts")
        self.dialog = page.get_by_role("dialog").last
        expect(self.state).to_have_text("Live")

    def card(self, seq):
        return self.page.locator(f'#feed [data-seq="{seq}"]')

    def click(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def confirm(self, verb):
        self.click(verb, self.dialog)

    def send(self, formula):
        self.formula.fill(formula)
        self.formula.press("Enter")

    def roll(self, formula=None):
        """Roll this, or what is in the box. Gives the record's seq."""
        with self.page.expect_response(lambda reply: reply.url.endswith("/rolls")) as answer:
            self.send(formula or self.formula.input_value())
        assert answer.value.ok, answer.value.text()
        expect(self.formula).to_have_value("")
        return answer.value.json()["record"]["seq"]


def shown_link(page):
    """The link in the open dialog, which it then closes."""
    dialog = page.get_by_role("dialog").last
    dialog.get_by_role("button", name="Show").click()
    link = dialog.get_by_label("Link", exact=True).input_value()
    dialog.get_by_role("button", name="Close").click()
    return link


def fair_roll(service, seat, formula, **fields):
    """A roll with a nonce, from outside the browser. Gives its seq."""
    fair = {"commit": service.call(seat, "GET", "")["you"]["commit"], "nonce": secrets.token_hex(16)}
    return service.call(seat, "POST", "/rolls", {"formula": formula, **fair, **fields})["record"]["seq"]


def call_for(service, gm, purpose, formula, **fields):
    """A call, from outside the browser. Gives its seq."""
    return service.call(gm, "POST", "/calls", {"purpose": purpose, "formula": formula, **fields})["record"]["seq"]


def record(service, seat, seq):
    return service.call(seat, "GET", f"/records?after={seq - 1}&limit=1")["entries"][0]["record"]


def put_sheet(service, seat, name, values, **fields):
    service.call(seat, "PUT", f"/sheets/{quote(name, safe='')}", {"values": values, **fields})


def get_sheet(service, seat, name):
    return service.call(seat, "GET", f"/sheets/{quote(name, safe='')}")


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
