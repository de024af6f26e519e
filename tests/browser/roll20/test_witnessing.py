"""Every paired player is a witness. A card names the witnesses, and a warning reaches only its own player."""

import itertools
import json

import pytest

from tests.browser.roll20.browser_profile import number, rolls
from tests.harness.processes import wait_for

_campaigns = itertools.count(9001)


@pytest.fixture
def sit(profile):
    """Pairs a new campaign with a seat. It makes one roll, because the extension's lock is waiting after that."""

    def sit(grant, browser=profile, **options):
        game = browser.open(next(_campaigns)).pair(grant, **options)
        game.settled()
        return game

    return sit


def roll(game, line="1d20"):
    game.type(f"/rb {line}")
    return game.settled()[-1]


def test_a_card_names_every_witness_as_text_and_never_says_you(sit, service, gm, mara):
    names = ["[[1d4]] @{x}", "}} {{Result=20", "/w gm *hi*", "You"]
    sit(gm), *[sit(service.add_seat(gm, name)) for name in names]
    game = sit(mara)

    card = roll(game)
    [intent] = service.call(gm, "GET", f"/records?after={number(card) - 2}&limit=1")["entries"]
    named = [witness["name"] for witness in intent["record"]["witnesses"]]
    assert sorted(named) == sorted(["Mara", "GM", *names])
    *others, last = [name.replace("You", "a seat named “You”") for name in named[1:]]
    assert card["Fairness"] == f"Witnessed by {', '.join(others)} and {last}"
    assert card["Result"] == str(rolls(service, gm)[0]["roll"]["result"]["total"])
    assert game.read("acts") == game.read("tracker") == []
    assert not game.notices()


def test_a_hidden_rolls_notice_says_you_and_its_reveal_names_the_witnesses(sit, gm, mara):
    host, game = sit(gm), sit(mara)
    game.type("/rb /blindroll 1d20 --label Search")
    assert "Witnessed by you and GM" in game.notice("only a GM can see it").inner_text()
    assert "Fairness: Witnessed by you" in host.notice("Mara: Search").inner_text()
    host.press("Mara: Search", "Reveal to everyone")

    host.cards(2)
    assert [(card["name"], card["Fairness"]) for card in host.settled()] == [("Mara: Search", "Witnessed by GM")]


def test_a_tab_that_runs_no_script_at_all_is_still_a_witness(sit, gm, mara):
    """The service worker answers, so it does not matter how far the browser slows a background tab."""
    host, game = sit(gm), sit(mara)
    devtools = host.profile.context.new_cdp_session(host.page)
    devtools.send("Debugger.enable")
    devtools.send("Debugger.pause")
    assert roll(game)["Fairness"] == "Witnessed by GM"
    devtools.detach()


def test_a_dropped_answer_stays_until_it_is_dismissed_and_its_records_can_be_saved(sit, service, liar, gm, mara):
    host, game = sit(liar.adopt(gm)), sit(liar.adopt(mara))
    liar.swallow("answer", mara)
    host.type("/rb 1d1000000")
    card = host.cards(2)[1]
    liar.mend()
    title = f"Your answer was dropped from roll #{number(card)}"
    assert card["Fairness"] == "Partly witnessed: no answer from Mara"
    assert "With your answer, the same dice would have shown" in game.notice(title).inner_text()
    assert not host.notices()

    # Neither a flood of other notices, nor "Dismiss all", a restart, a reload or another seat removes it.
    game.type("\n".join(f"/rb 1d6 --wrong{index}" for index in range(52)))
    game.notice("wrong51")
    game.page.evaluate_handle("noticesRoot.querySelector('.all')").click()
    wait_for(lambda: len(game.notices()) == 1)
    game.kill_worker()
    game.reload()
    settings = game.settings()
    settings.locator("[data-part=forget]").click()
    settings.get_by_text("Not paired").wait_for()

    with game.page.expect_download() as download:
        game.press(title, "Save the signed records")
    [saved] = json.loads(download.value.path().read_text())["warnings"]
    assert [(record["kind"], record["seq"]) for record in saved["records"]] == [
        ("intent", number(card) - 1),
        ("roll", number(card)),
    ]
    assert all(record["sig"] for record in saved["records"])
    assert set(saved) == {"kind", "seq", "records", "secret"}
    assert "dropped from" not in game.page.content() + str(game.read("inputs"))
    game.press(title, "Dismiss")
    game.await_no_notice()


@pytest.mark.parametrize("stopped", ["witness", "roller"])
def test_a_worker_that_is_stopped_in_mid_roll_raises_no_alarm(sit, start_profile, service, liar, gm, mara, stopped):
    host, game = sit(liar.adopt(gm)), sit(liar.adopt(mara), start_profile())

    def head():
        return service.call(gm, "GET", "/records?order=newest&limit=1")["entries"][0]["record"]

    # Nothing reaches the extensions, so the worker dies with its secret while the intent is open.
    liar.hold("to_client")
    (host if stopped == "witness" else game).type("/rb 1d20")
    wait_for(lambda: head()["kind"] == "intent")
    game.kill_worker()
    liar.release()
    [card] = (host if stopped == "witness" else game).settled()
    assert card["Fairness"].startswith("Partly witnessed: no answer from")
    assert "Mara" in card["Fairness"]

    # Both are witnesses again. Warnings come in order, so a false one would be on the screen before these true ones.
    game.settled()
    assert roll(host)["Fairness"] == "Witnessed by Mara"
    liar.fail("no_witnesses")
    seq = number(roll(game))
    for tab, words in (game, f"You were left out of roll #{seq}"), (host, f"Mara made roll #{seq} without witnesses"):
        tab.notice(words)
        assert len(tab.notices()) == 1
