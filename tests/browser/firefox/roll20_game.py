"""A page object for the Roll20 stand-in in Firefox."""

import itertools
from contextlib import suppress

from marionette_driver.errors import StaleElementException

from tests.browser.roll20.stand_in import READ_CARDS, ROLL20
from tests.harness.processes import wait_for

NOTE_ANNOUNCEMENT = """
addEventListener("rollbridge-page", ({ detail }) => (game.announced ||= JSON.parse(detail).type === "game"));
"""

_campaigns = itertools.count(1001)


class Game:
    """A tab with the stand-in."""

    def __init__(self, firefox):
        self.firefox = firefox
        self.tab = firefox.open(f"{ROLL20}/editor/?campaign={next(_campaigns)}")
        firefox.labelled("Chat")
        firefox.run(NOTE_ANNOUNCEMENT)

    def await_extension(self):
        """Wait until an extension that has just been started has found this game."""
        wait_for(lambda: self.firefox.run("return game.announced"), "the extension to start")
        self.firefox.run("game.announced = false")

    def type(self, text):
        self.firefox.send("Chat", text)

    def cards(self, count):
        """The cards in chat, as dicts, once there are at least so many."""
        wait_for(lambda: len(self.firefox.run(f"return ({READ_CARDS})()")) >= count, f"{count} cards")
        return self.firefox.run(f"return ({READ_CARDS})()")

    def notices(self):
        """The notices' elements. Their shadow root is closed to the page, but not to Marionette."""
        hosts = self.firefox.driver.find_elements("css selector", "rollbridge-notices")
        return [one for host in hosts for one in host.shadow_root.find_elements("css selector", "article")]

    def notice(self, words):
        def find():
            with suppress(StaleElementException):  # A notice may go between being listed and being read.
                return next((one for one in self.notices() if words in one.text), None)

        return wait_for(find, repr(words))

    def button(self, words, label):
        return self.notice(words).find_element("xpath", f".//button[.='{label}']")

    def pair(self, link):
        """Roll, follow the notice to the extension's page, and give it the link."""
        self.type("/rb 1d20 --label first")
        self.firefox.follow(self.button("not paired", "Open Rollbridge"))
        self.firefox.send("Paste your seat's link", link)
        self.firefox.find("[role=status]", "Connected")
        self.firefox.driver.close()
        self.firefox.driver.switch_to_window(self.tab)
        self.cards(1)
