"""A game is paired with an invite and a name, and never ends up with two seats."""

import pytest
from playwright.sync_api import expect

from tests.browser.roll20.browser_profile import paste

LOSE_REPLIES = """() => {
  const real = (globalThis.realFetch = fetch);
  globalThis.fetch = async (...request) => (await real(...request), Promise.reject(new TypeError("Failed to fetch")));
}"""


@pytest.fixture
def invite(service, gm):
    return lambda **terms: service.call(gm, "POST", "/invites", terms)


@pytest.fixture
def names(service, gm):
    return lambda: [seat["name"] for seat in service.call(gm, "GET", "")["seats"]]


def join_as(card, name):
    card.get_by_label("Your name").fill(name)
    card.get_by_role("button", name="Join").click()


def copied_link(card):
    card.get_by_role("button", name="Copy my link").click()
    expect(card).to_contain_text("Copied.")
    card.page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    card.page.keyboard.press("ControlOrMeta+V")
    return card.page.locator("textarea").input_value()


def test_an_invite_gives_one_seat_and_no_token_reaches_roll20(profile, campaign, service, invite, names):
    made, game = invite(uses=1), profile.open(campaign)
    game.page.evaluate("heard = []; addEventListener('rollbridge-post', (event) => heard.push(event.detail))")
    game.type(f"/rb join {made['link']}")
    game.notice("A link is a secret")
    card = game.settings()
    paste(card, made["link"])
    expect(card.get_by_label("Your name")).to_have_value("Mara R.")
    card.page.keyboard.press("Enter")
    expect(card).to_contain_text("Mara R. at Friday")
    game.type("/rb 1d20")
    game.cards(1)

    card.get_by_role("button", name="Use another link").click()
    for again in card, profile.open(campaign + 10_000).settings():
        paste(again, made["link"])
        expect(again).to_contain_text("the invite was not used")
        expect(again.get_by_role("status")).to_have_text("Connected")
    assert names() == ["GM", "Mara R."]

    card.page.bring_to_front()
    link = copied_link(card)
    assert link.startswith(f"{service.url}/table#")
    profile.open(campaign + 20_000).pair({"link": link})
    held = game.page.evaluate("JSON.stringify([heard, game.inputs, { ...localStorage }])") + game.page.content()
    assert link.rpartition(".")[2] not in held
    assert made["token"] not in held + card.page.evaluate("chrome.storage.local.get(null).then(JSON.stringify)")


def test_a_taken_name_and_an_ended_invite_say_what_to_do(profile, campaign, service, gm, mara, invite, names):
    made, card = invite(), profile.open(campaign).settings()
    paste(card, made["link"])
    for name, advice in [("MARA", "has that name"), (mara["link"], "That is a link")]:
        join_as(card, name)
        expect(card.get_by_role("alert")).to_contain_text(advice)
        expect(card).to_contain_text("Get my link")
    service.call(gm, "DELETE", f"/invites/{made['invite']}")
    join_as(card, "Tom")
    expect(card.get_by_role("alert")).to_contain_text("withdrawn")
    expect(card.get_by_label("Your name")).to_be_hidden()

    paste(card, mara["link"])
    expect(card).to_contain_text("Mara at Friday")
    assert names() == ["GM", "Mara"]


def test_a_lost_reply_gives_one_seat_even_after_a_restart(start_profile, campaign, invite, names):
    made, profile = invite(uses=1), start_profile()
    game = profile.open(campaign)
    card = game.settings()
    profile.worker.evaluate(LOSE_REPLIES)
    paste(card, made["link"])
    join_as(card, "Red Mara")
    expect(card.get_by_role("alert")).to_contain_text("Try again with the same name", timeout=60_000)
    assert names() == ["GM", "Red Mara"]
    card.page.close()
    game.kill_worker()

    card = game.settings()
    paste(card, made["link"])
    expect(card.get_by_label("Your name")).to_have_value("Red Mara")
    card.get_by_role("button", name="Join").click()
    expect(card).to_contain_text("Red Mara at Friday")
    assert names() == ["GM", "Red Mara"]


def test_a_spectators_invite_keeps_its_link_but_pairs_nothing(profile, campaign, invite, names):
    watching, card = invite(role="spectator"), profile.open(campaign).settings()
    paste(card, watching["link"])
    join_as(card, "Watcher")
    expect(card.get_by_role("alert")).to_contain_text("spectator's seat")
    assert "/table#" in copied_link(card)
    paste(card, watching["link"])
    expect(card.get_by_role("alert")).to_contain_text("spectator's seat")

    paste(card, invite()["link"])
    join_as(card, "Mara")
    expect(card).to_contain_text("Mara at Friday")
    assert names() == ["GM", "Watcher", "Mara"]
