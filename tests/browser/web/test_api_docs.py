"""`/docs`, in a browser. `open_page` fails a test whose page breaks its policy."""

import os
import subprocess

from playwright.sync_api import expect

from rollbridge.ledger.verifier import verify
from tests.browser.web.table_page import overflows
from tests.harness.service import HOST_KEY

# This also finds what Swagger UI would cut off, where the page itself does not scroll.
PAST_THE_EDGE = """() => [
  ...document.querySelectorAll("#start *, .opblock :is(button, input, select, textarea, pre, td)"),
]
  .filter((element) => element.getBoundingClientRect().right > innerWidth)
  .map((element) => element.outerHTML.slice(0, 100))"""


class DocsPage:
    def __init__(self, page, url):
        self.page, self.asked = page, []
        page.set_default_timeout(120_000)  # Swagger UI is heavy for a busy machine
        page.on("request", lambda request: self.asked.append(request.url))
        page.goto(f"{url}/docs/")
        page.locator(".opblock").first.wait_for()

    def use(self, link, words):
        self.page.get_by_label("Your seat’s link").fill(link)
        self.page.get_by_role("button", name="Use this link").click()
        expect(self.page.locator("#link-status")).to_contain_text(words)

    def try_out(self, name):
        """Opens an operation and presses "Try it out", unless that was done before."""
        block = self.page.locator(f".opblock[id$='-{name}']")
        if not block.locator(".execute").count():
            if "is-open" not in block.get_attribute("class"):
                block.locator(".opblock-summary-control").click()
            block.locator(".try-out__btn").click()
        return block

    def execute(self, name, example=None):
        """Sends an operation as it is given, or with the example that has these words. Gives the reply."""
        block = self.try_out(name)
        if example:
            choice = block.locator(".opblock-section-request-body .examples-select select")
            choice.select_option(choice.locator("option", has_text=example).get_attribute("value"))
        method = block.locator(".opblock-summary-method").text_content()
        with self.page.expect_response(lambda reply: reply.request.method == method) as sent:
            block.locator(".execute").click()
        assert sent.value.ok, (name, example, sent.value.text())
        expect(block.locator(".live-responses-table .response-col_status").last).to_have_text(str(sent.value.status))
        return sent.value

    def close(self, name):
        """Closes an operation, having checked that it fits the screen."""
        assert (overflows(self.page), self.page.evaluate(PAST_THE_EDGE)) == (False, []), name
        self.page.locator(f".opblock[id$='-{name}'] .opblock-summary-control").click()

    def expect_refusal(self, name, words):
        block = self.try_out(name)
        block.locator(".execute").click()
        expect(block.locator(".live-responses-table")).to_contain_text(words)


def assert_fair_rolls(service, seat, count):
    records = [entry["record"] for entry in service.call(seat, "GET", "/records")["entries"]]
    report = verify(records)
    assert (report.sound, report.counts.rolls) == (True, count)
    assert (report.counts.server_seeded, report.counts.repeated) == (0, 0)


def test_a_link_alone_gives_fair_rolls_under_a_proxys_prefix_and_no_other_site_is_asked(service, proxy, open_page):
    gm = service.create_table("Den", "viscounts")
    docs = DocsPage(open_page(permissions=["clipboard-read", "clipboard-write"]), proxy)
    page = docs.page
    docs.expect_refusal("roll", "Paste your seat's link at the top")
    docs.use("hello", "That is not a seat's link.")
    docs.use(service.call(gm, "POST", "/seats", {"name": "Eve", "role": "spectator"})["link"], "cannot roll")
    docs.expect_refusal("roll", "A spectator cannot roll.")
    # The link's own address is never used.
    docs.use(f"{gm['link']}.", "You are GM (gm) at Den")
    assert gm["token"] not in page.locator("#start").inner_text() + page.get_by_label("Your seat’s link").input_value()
    page.get_by_role("link", name="Open Roll").click()
    expect(page.locator(".opblock[id$='-roll'] .opblock-summary-control")).to_be_in_viewport()
    assert [docs.execute("roll").status for _ in range(2)] == [201, 201]
    assert_fair_rolls(service, gm, 2)

    # A refusal must not buy the host a new nonce.
    body = docs.try_out("roll").locator("textarea")
    given = body.input_value()
    body.fill(given.replace("2d20kh1", "2d"))
    with page.expect_request("**/rolls") as refused:
        docs.expect_refusal("roll", "bad_formula")
    body.fill(given)
    assert docs.execute("roll").json()["record"]["nonce"] == refused.value.post_data_json["nonce"]

    snippets = []
    for button in page.get_by_role("button", name="Copy with my link").all():
        button.click()
        snippets.append(page.evaluate("navigator.clipboard.readText()"))
    # A macro runs at another origin, as the body of an async function.
    vtt = open_page(f"{service.url}/healthz", subtle=False)
    for _ in range(2):
        vtt.evaluate(f"async () => {{ {snippets[0]} }}")
        env = os.environ | {"NO_PROXY": "127.0.0.1"}
        subprocess.run(["sh", "-ec", snippets[1].replace(proxy, service.url)], env=env, capture_output=True, check=True)
    assert_fair_rolls(service, gm, 7)

    expect(page.locator(".errors-wrapper")).to_have_count(0)
    assert [url for url in docs.asked if not url.startswith((f"{proxy}/", "data:"))] == []


def test_the_examples_that_need_a_seq_a_seat_or_a_file_work_as_given_on_a_phone(service, open_page):
    gm = service.create_table("Den", "roll20")
    docs = DocsPage(open_page(viewport={"width": 320, "height": 800}), service.url)
    page = docs.page
    docs.use(gm["link"], "You are GM")
    docs.expect_refusal("reveal", "Make a roll on this page first")
    docs.execute("roll", "Hidden, as its roller")
    # Swagger UI slows down with each open operation, so each is closed once it is seen to fit.
    docs.close("roll")
    for name in "reveal", "read_roll_table_file":
        docs.execute(name)
        docs.close(name)
    added = docs.execute("add_seat", "Safe to resend")
    assert "5f0c1d7e" not in added.request.post_data
    docs.close("add_seat")
    docs.expect_refusal("close_call", "Call for a roll on this page first")
    call = docs.execute("make_call").json()["record"]["seq"]
    docs.close("make_call")
    assert docs.execute("close_call").json()["record"]["call"] == call
    docs.close("close_call")
    page.once("dialog", lambda dialog: dialog.dismiss())
    docs.expect_refusal("change_initiative", "Nothing was sent.")
    docs.close("change_initiative")

    # What cannot be undone is sent only after a question.
    page.once("dialog", lambda dialog: dialog.dismiss())
    docs.expect_refusal("remove_seat", "Nothing was sent.")
    page.once("dialog", lambda dialog: dialog.accept())
    assert docs.execute("remove_seat").url.endswith(added.json()["seat"])
    docs.close("remove_seat")
    docs.use(f"{service.url}/host#{HOST_KEY}", "The host's routes")
    docs.execute("list_tables")
    docs.close("list_tables")

    socket = page.locator(".opblock[id$='-open_socket']")
    socket.locator(".opblock-summary-control").click()
    expect(socket).to_contain_text("Close code")
    expect(socket.locator(".try-out__btn")).to_have_count(0)
    docs.close("open_socket")
