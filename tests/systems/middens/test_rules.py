"""Rules 2 spend a character's count of Free Inspirations, and differ from rules 1 in nothing else."""

from itertools import product

import pytest
from msgspec.structs import replace

from rollbridge.dice import ListedFaces
from rollbridge.systems import BadFormula, BadValue, ReadOptions
from tests.systems.games.play import Game

COUNT = "Free Inspirations"
game = Game("middens", {"Valorous": 4, "Hardened Violence": 1, "level": 8})
FACES = [4, 9, 6, 2]


def read(formula, values, **options):
    return game.system.read(formula, game.values | values, ReadOptions(**options))


@pytest.mark.parametrize(
    ("options", "spent"), [("12 free 1", 1), ("12 ease 2", 2), ("64 free 2 ease 1 inspire 2", 3), ("0 free 3", 3)]
)
def test_free_and_ease_are_spent_whatever_the_outcome(options, spent):
    plan = game.plan(f"VaHV {options}", {COUNT: 3})
    assert (plan.rules, plan.used[COUNT]) == (2, 3)
    assert game.roll(f"VaHV {options}", FACES, {COUNT: 3}).effects == {COUNT: -spent}


@pytest.mark.parametrize(
    ("formula", "values"),
    [("VaHV", {COUNT: 3}), ("VaHV 12 inspire 1", {COUNT: 3}), ("VaHV 12 free 0", {COUNT: 0}), ("VaHV 12 free 9", {})],
)
def test_a_roll_that_spends_nothing_stays_on_rules_1_and_does_not_show_the_count(formula, values):
    plan = game.plan(formula, values)
    assert (plan.rules, COUNT in plan.used, plan.roll(ListedFaces(FACES)).effects) == (1, False, None)
    assert read(formula, values, least_rules=2).rules == 2


def test_more_than_are_left_is_refused():
    assert "they have 2" in game.refusal("VaHV 12 inspire 1 ^free 2 ease 1", {COUNT: 2})


def test_a_choice_of_dice_spends_with_the_roll_and_not_again_with_the_keep():
    plan = game.plan("VaHV 12 free 1 keep choose", {COUNT: 1})
    pending = plan.roll(ListedFaces(FACES))
    assert (pending.effects, plan.keep(pending, [1, 2]).effects) == ({COUNT: -1}, None)


@pytest.mark.parametrize("count", [0, -1, 9, "many"])
def test_rules_1_never_look_at_the_count(count):
    plan = read("VaHV 24 free 2 ease 2", {COUNT: count}, rules=1)
    result = plan.roll(ListedFaces(FACES))
    assert (plan.rules, COUNT in plan.used) == (1, False)
    assert (result.total, result.outcome, result.effects) == (15, "success", None)
    assert result.detail == {"dc": 14, "inspirations": 2, "overreached": False}


def test_the_two_rules_give_the_same_results_but_for_the_effects():
    for dc, inspire, free, ease, keep in product((0, 15, 16), (0, 2), (0, 1), (0, 2), ("highest", "lowest", "choose")):
        formula = f"VaHV {dc} inspire {inspire} free {free} ease {ease} keep {keep}"
        old, new = (read(formula, {COUNT: 3}, rules=rules).roll(ListedFaces(FACES)) for rules in (1, 2))
        assert replace(new, effects=None) == old


@pytest.mark.parametrize("rules", [0, 3])
def test_there_are_no_other_rules(rules):
    with pytest.raises(BadFormula, match="The newest is 2"):
        read("VaHV", {}, rules=rules)


def test_a_player_may_lower_the_count_but_not_raise_it_or_take_it_off():
    for old, new in ({COUNT: 2}, {COUNT: 1}), ({COUNT: 2}, {"free inspirations": 2}), ({}, {COUNT: 0}):
        game.system.check_player_edit(old, new)
    for old, new in ({COUNT: 2}, {"FREE INSPIRATIONS": 3}), ({}, {COUNT: 1}), ({COUNT: 0}, {}):
        with pytest.raises(BadValue, match="Only a GM"):
            game.system.check_player_edit(old, new)
    assert "fewer than 0" in game.sheet_refusal({COUNT: -1})
