"""The macros and commands in docs/foundry.md work as they are written."""

import re
from pathlib import Path

from playwright.sync_api import expect

from rollbridge.systems import SYSTEMS
from tests.ledger.roll_table_logs import LOOT

DOCS = (Path(__file__).parents[3] / "docs" / "foundry.md").read_text("utf-8")
SHEET = {"Cruel": 7, "Failed Isolation": 3, "Intimidate": 14, "Physique": 3, "Horse": 2, "Spirit": 2, "vice.Drink": 2}
ACTOR = {"abilities": {"dex": {"mod": 14}}}
ENCOUNTER = """
    game.combat = { combatants: Array.from({ length: 21 }, (_, index) => ({
      name: `Goblin ${index}`, isNPC: index > 0, actor, update(changes) { Object.assign(this, changes); },
    })) };
"""


def test_every_macro_and_command_rolls(new_game):
    game = new_game(14)
    game.call("gm", "PUT", "/sheets/Mara", {"values": SHEET})
    game.call("gm", "PUT", "/rolltables/Loot", LOOT)
    game.call("gm", "PUT", "/macros/attack", {"formula": "1d20"})
    game.grant("Mara")
    gm = game.sit("gm")
    gm.select("Mara", ACTOR)
    gm.macro(ENCOUNTER)

    sections = re.findall(r"^### `(\w+)`\n(.*?)(?=^##)", DOCS, re.DOTALL | re.MULTILINE)
    assert {system for system, _ in sections} == {name for name in SYSTEMS if not SYSTEMS[name].reads_macros}
    for system, section in sections:
        before = len(game.entries("roll"))
        for macro in re.findall(r"```js\n(.*?)```", section, re.DOTALL):
            gm.macro(macro)
        assert {entry["record"]["roll"]["system"] for entry in game.entries("roll")[before:]} == {system}

    rolls = [entry["record"]["roll"] for entry in game.entries("roll")]
    goblins = [[roll["label"], roll["result"]["total"]] for roll in rolls if "Goblin" in roll.get("label", "")]
    assert gm.macro("return game.combat.combatants.slice(1).map((one) => [one.name, one.initiative])") == goblins
    assert [len(card) for card in game.world.cards if len(card) > 1] == [20]

    commands = set(re.findall(r"`(/rb (?!join)[^`]+)`", DOCS))
    assert len(commands) > 5
    for count, command in enumerate(sorted(commands), len(game.world.cards)):
        gm.type(command)
        if "?{" in command or command.endswith(" d4"):
            gm.dialog.get_by_role("button", name="Roll").first.click()
        expect(gm.card(count)).to_contain_text("Verified")
    expect(gm.notices.locator(".error")).to_have_count(0)
