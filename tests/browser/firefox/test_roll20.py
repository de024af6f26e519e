"""The Roll20 extension in Firefox, installed from the zip that the service serves."""

import io
import json
import zipfile

import pytest
from marionette_driver.addons import Addons
from marionette_driver.keys import Keys

from tests.browser.firefox.firefox_profile import HOME_NETWORK_HOST
from tests.browser.firefox.roll20_game import Game
from tests.browser.roll20.browser_profile import formulas
from tests.browser.web.table_page import TablePage
from tests.harness.processes import wait_for

EXTENSION = "WebExtensionPolicy.getByID(arguments[0]).extension"
SET_ENABLED = """
const [id, isEnabled] = arguments;
return AddonManager.getAddonByID(id).then((addon) => (isEnabled ? addon.enable() : addon.disable())).then(() => null);
"""


@pytest.fixture
def install(firefox, service, tmp_path):
    """Loads the zip's add-on as a temporary one, and gives its id. Loading it again is an update."""
    download = zipfile.ZipFile(io.BytesIO(service.request("GET", "/roll20/extension.zip")[1]))
    path, installed = download.extract("rollbridge-firefox.xpi", tmp_path), set()

    def install():
        installed.add(addon := Addons(firefox.driver).install(path, temp=True))
        return addon

    yield install
    for addon in installed:
        Addons(firefox.driver).uninstall(addon)


@pytest.fixture
def gm(service):
    return service.create_table()


@pytest.fixture
def mara(service, gm):
    return service.add_seat(gm, "Mara")


def test_it_rolls_posts_and_witnesses_over_plain_http(firefox, install, open_page, service, gm, mara):
    host = TablePage(open_page(gm["link"], reduced_motion="reduce"))
    host.roll("1d4")
    addon = install()
    assert firefox.run_privileged(f"return {EXTENSION}.warnings", addon) == []
    game = Game(firefox)
    game.pair(mara["link"].replace("127.0.0.1", HOME_NETWORK_HOST))

    firefox.run("Object.assign(game, { macro: 'rollbridge 2d6+@{dex}', values: { dex: 3 } })")
    firefox.find("#macro").click()
    card = game.cards(2)[1]
    assert (card["Roll"], card["Fairness"]) == ("2d6+3", "Witnessed by GM")
    host.card(host.roll("1d8")).get_by_text("Witnessed by you and Mara").wait_for()

    # Firefox may suspend the background page, and the tab then starts it again.
    firefox.run_privileged(f"return {EXTENSION}.terminateBackground({{ disableResetIdleForTest: true }})", addon)
    game.type("/rb /gmroll 1d20+?{Bonus|0} --label Secret")
    game.notice("Bonus").find_element("css selector", "input").send_keys("4", Keys.ENTER)
    assert game.notice("Mara: Secret").value_of_css_property("border-left-width") == "4px"
    assert "Secret" not in firefox.run("return document.documentElement.outerHTML + game.inputs")
    game.button("Mara: Secret", "Reveal to everyone").click()
    assert game.cards(3)[2]["name"] == "Mara: Secret"


def test_an_open_game_follows_an_install_an_update_and_being_turned_off(firefox, install, service, gm, mara):
    """Unlike Chromium, Firefox starts and ends the content scripts of tabs that are already open."""
    game = Game(firefox)
    addon = install()
    game.await_extension()
    game.pair(mara["link"])
    game.type("/rb /gmroll 1d4")
    game.notice("Reveal")

    install()
    game.await_extension()
    firefox.run("game.values['selected|dex'] = 3")
    game.type("/rb 1d6+@{dex}")
    game.cards(2)
    assert firefox.run("return game.acts").count("whispered") == 1
    assert len(game.notices()) == 1

    firefox.run_privileged(SET_ENABLED, addon, False)
    game.type("/rb 1d8")
    box = firefox.labelled("Chat")
    assert box.get_property("value") == "/rb 1d8"
    assert "turned off" in box.get_property("validationMessage")
    firefox.run_privileged(SET_ENABLED, addon, True)
    game.await_extension()
    game.type("")
    game.cards(3)
    assert formulas(service, gm) == ["1d20", "/gmroll 1d4", "1d6+@{dex}", "1d8"]
    assert box.get_property("validationMessage") == ""


def test_a_call_is_answered_from_its_prompt_but_not_by_a_script(firefox, install, service, gm, mara):
    install()
    game = Game(firefox)
    game.pair(mara["link"])
    service.call(gm, "POST", "/calls", {"purpose": "Stealth", "formula": "1d1", "target": 5})
    firefox.run("arguments[0].click(); arguments[0].form.requestSubmit()", game.button("Stealth", "Roll"))
    game.type("/rb 1d4")
    assert game.cards(2)[1]["Roll"] == "1d4"

    game.notice("Stealth").find_element("css selector", "input").send_keys("+4", Keys.ENTER)
    assert game.cards(3)[2]["Verdict"] == "Passed"


def test_an_invite_takes_a_seat_whose_link_can_be_copied(firefox, install, service, gm):
    invite = service.call(gm, "POST", "/invites", {"uses": 1})
    install()
    game = Game(firefox)
    game.type("/rb 1d20")
    firefox.follow(game.button("not paired", "Open Rollbridge"))
    firefox.send("Paste your seat's link", invite["link"].replace("127.0.0.1", HOME_NETWORK_HOST))
    assert firefox.labelled("Your name").get_property("value") == "Mara R."
    firefox.find("button", "Join").click()
    firefox.find("[role=status]", "Connected")
    firefox.find("button", "Copy my link").click()
    firefox.find("p", "Copied.")

    firefox.find("button", "Use another link").click()
    firefox.labelled("Paste the new link").send_keys(Keys.CONTROL, "v")
    firefox.find("button", "Use another link")  # It is back only once the pasted link has paired.
    assert [seat["name"] for seat in service.call(gm, "GET", "")["seats"]] == ["GM", "Mara R."]
    firefox.driver.switch_to_window(game.tab)
    assert game.cards(1)[0]["Roll"] == "1d20"


def test_a_warnings_records_can_be_saved(firefox, install, liar, gm, mara):
    install()
    game = Game(firefox)
    game.pair(liar.adopt(mara)["link"])
    liar.fail("no_witnesses")
    game.type("/rb 1d20")
    game.button("You were left out", "Save the signed records").click()

    [saved] = wait_for(lambda: [path for path in firefox.downloads.glob("*.json") if path.stat().st_size], "the file")
    assert json.loads(saved.read_text())["warnings"][0]["records"]
