"""An organiser's wall: its page, and its overlay."""

from playwright.sync_api import expect

from tests.browser.organiser import Organiser
from tests.browser.web.browser_state import NO_STORAGE
from tests.browser.web.table_page import fair_roll

PROJECTOR, PHONE = {"width": 1920, "height": 1080}, {"width": 390, "height": 800}
# A projector has four columns of six cards, and a phone scrolls through all that a board may keep.
PROJECTOR_CARDS, MAX_CARDS = 24, 40

# Notes the most cards that the board ever had, the most that it got in one frame, and how many had their dice tumble.
COUNT_CARDS = """() => {
  window.most = { cards: 0, added: 0, tumbling: 0 };
  new MutationObserver((changes) => {
    const cards = [...document.querySelectorAll(".wall-card")];
    const added = changes.flatMap((change) => [...change.addedNodes]).filter((node) => cards.includes(node));
    most.cards = Math.max(most.cards, cards.length);
    most.added = Math.max(most.added, added.length);
    most.tumbling += added.filter((card) => card.matches(".fresh")).length;
  }).observe(document.getElementById("board"), { childList: true, subtree: true });
}"""
# Resolves once the wall asks again. That request waits for `release()`, so that all rolls since come in one answer.
HOLD_NEXT_REQUEST = """() => new Promise((isHeld) => {
  const realFetch = fetch;
  window.fetch = async (url, options) => {
    window.fetch = realFetch;
    await new Promise((release) => isHeld(void (window.release = release)));
    return realFetch(url, { ...options, signal: null });
  };
})"""


def cards(page, table=None):
    return page.locator(f'.wall-card[data-table="{table["table"]}"]' if table else ".wall-card")


def test_public_rolls_appear_under_their_tables_names_and_nothing_hidden_does(service, open_page):
    organiser = Organiser(service)
    page = open_page(organiser.wall()["link"], viewport=PHONE)
    expect(page.get_by_text("There are no tables yet")).to_be_visible()
    den, attic = organiser.create_table("<i>Den</i>"), organiser.create_table("Attic")
    fair_roll(service, service.create_table("The host’s own"), "1d4")
    fair_roll(service, service.add_seat(den, "Mara"), "1d1 + 16", label="Stealth")
    expect(cards(page)).to_have_count(1)
    fair_roll(service, den, "1d20", visibility="gm", label="Secret")
    shown = fair_roll(service, attic, "1d1 + 76", visibility="gm", show="total", purpose="Troll")
    expect(cards(page).get_by_role("heading")).to_have_text(["Attic", "<i>Den</i>"])
    expect(cards(page).locator(".total")).to_have_text(["77", "17"])
    expect(cards(page, attic)).to_contain_text("the host's word")
    expect(page.locator("#count")).to_have_text("2 tables")
    expect(page.get_by_text("Rolls appear here")).to_be_hidden()
    assert not any(hidden in page.inner_text("body") for hidden in ("Secret", "1d1 + 76"))

    service.call(attic, "POST", f"/records/{shown}/reveal")
    expect(cards(page, attic)).to_contain_text("1d1 + 76")
    expect(cards(page, attic)).not_to_contain_text("the host's word")
    organiser.call("DELETE", f"/v1/tables/{den['table']}")
    expect(cards(page).get_by_role("heading")).to_have_text(["Attic"])
    expect(page.locator("#count")).to_have_text("1 table")

    organiser.call("POST", "/v1/wall/token")
    expect(page.get_by_role("alert")).to_contain_text("has been replaced")
    expect(cards(page)).to_have_count(0)


def test_the_address_has_no_token_and_works_only_in_its_own_browser(service, open_page, proxy):
    wall = Organiser(service).wall()
    page = open_page(f"{proxy}/wall#{wall['token']}).")
    expect(page.locator("#count")).to_have_text("0 tables")
    assert wall["token"] not in page.url
    expect(open_page(page.url, beside=page).get_by_role("heading")).to_have_text("Dragonmeet")
    expect(open_page(page.url).get_by_role("alert")).to_contain_text("needs a wall’s whole link")
    expect(open_page(wall["link"][:-1]).get_by_role("alert")).to_contain_text("is not complete")

    private = open_page()
    private.add_init_script(NO_STORAGE)
    private.goto(wall["link"])
    expect(private.locator("#count")).to_have_text("0 tables")
    private.reload()
    expect(private.locator("#count")).to_have_text("0 tables")


def test_the_rolls_stay_while_the_service_restarts(start_service, open_page):
    service = start_service()
    organiser = Organiser(service)
    gm = organiser.create_table()
    fair_roll(service, gm, "1d20")
    page = open_page(organiser.wall()["link"])
    expect(cards(page)).to_have_count(1)
    service.stop()
    expect(page.get_by_role("status")).to_have_text("Reconnecting…")
    expect(cards(page)).to_have_count(1)
    service.start()
    fair_roll(service, gm, "1d20")
    expect(cards(page)).to_have_count(2)
    expect(page.locator("#state")).to_be_hidden()


def test_100_busy_tables_keep_within_bounds_and_the_latest_rolls_are_all_there(service, open_page):
    organiser = Organiser(service)
    page = open_page(organiser.wall()["link"], viewport=PROJECTOR)
    expect(page.locator("#count")).to_have_text("0 tables")
    page.evaluate(COUNT_CARDS)
    tables = [organiser.create_table(f"Table {number}") for number in range(100)]
    expect(page.locator("#count")).to_have_text("100 tables")

    page.evaluate(HOLD_NEXT_REQUEST)
    made = [(gm, fair_roll(service, gm, "30d6")) for _ in range(3) for gm in tables]
    page.evaluate("release()")
    expect(cards(page)).to_have_count(PROJECTOR_CARDS)
    assert page.evaluate("most.tumbling") == 0

    made += [(gm, fair_roll(service, gm, "1d20")) for _ in range(2) for gm in tables]
    # Rolls of the same millisecond may come in either order, so the oldest few that fit are not asked for.
    for gm, seq in made[-PROJECTOR_CARDS + 4 :]:
        expect(cards(page, gm).locator(f'[data-seq="{seq}"]')).to_have_count(1)
    expect(cards(page, tables[-1]).first).to_be_visible()

    flood = [fair_roll(service, tables[0], "1d20") for _ in range(30)]
    expect(cards(page, tables[0]).locator(f'[data-seq="{flood[-1]}"]')).to_be_visible()
    expect(cards(page, tables[0])).to_have_count(3)
    assert page.evaluate("[most.cards, most.added]") == [PROJECTOR_CARDS, 4]
    bottoms = page.locator(".wall-card:visible").evaluate_all(
        "all => all.map((one) => one.getBoundingClientRect().bottom)"
    )
    assert len(bottoms) >= 12 and max(bottoms) <= PROJECTOR["height"]

    page.set_viewport_size(PHONE)
    expect(page.locator(".column")).to_have_count(1)
    expect(page.locator(".wall-card.overflowing")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    for gm in tables[1:60]:
        last = fair_roll(service, gm, "1d20")
    expect(cards(page, gm).locator(f'[data-seq="{last}"]')).to_be_visible()
    expect(cards(page)).to_have_count(MAX_CARDS)


def test_a_busy_table_leaves_the_other_in_sight(service, open_page):
    organiser = Organiser(service)
    quiet, busy = organiser.create_table("Quiet"), organiser.create_table("Busy")
    fair_roll(service, quiet, "1d20")
    page = open_page(organiser.wall()["link"], viewport=PROJECTOR)
    expect(cards(page)).to_have_count(1)
    seqs = [fair_roll(service, busy, "1d20") for _ in range(50)]
    expect(page.locator(f'[data-seq="{seqs[-1]}"]')).to_be_visible()
    expect(cards(page, busy)).to_have_count(PROJECTOR_CARDS // 2)
    expect(cards(page, quiet)).to_be_visible()


def test_the_overlay_is_transparent_can_be_framed_and_takes_the_overlays_options(service, open_page):
    organiser = Organiser(service)
    den, attic = organiser.create_table("Den"), organiser.create_table("Attic")
    for table, total in [(attic, 1), (den, 2), (den, 3), (den, 4)]:
        fair_roll(service, table, f"1d1 * {total}")
    link = organiser.wall()["overlay"]
    outer = open_page(f"{service.url}/healthz")
    outer.set_content(f'<iframe width="600" height="700" src="{link.replace("#", "?rolls=2#")}"></iframe>')
    frame = outer.frame_locator("iframe")
    expect(cards(frame).locator(".total")).to_have_text(["4", "3", "1"])
    expect(cards(frame).get_by_role("heading")).to_have_text(["Den", "Den", "Attic"])
    for part in ("html", "body"):
        expect(frame.locator(part)).to_have_css("background-color", "rgba(0, 0, 0, 0)")

    fading = open_page()
    fading.clock.install()
    fading.goto(link.replace("#", "?fade=600#"))
    expect(fading.locator(".column")).not_to_have_count(0)
    expect(fading.locator("#state")).to_be_empty()
    fair_roll(service, attic, "1d1 * 5")
    expect(cards(fading).locator(".total")).to_have_text(["5"])
    fading.clock.fast_forward(600_000)
    expect(cards(fading)).to_have_count(0)

    organiser.call("POST", "/v1/wall/token")
    expect(frame.get_by_role("status")).to_have_text("This link no longer works.")
    expect(cards(frame)).to_have_count(0)
