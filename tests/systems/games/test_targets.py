"""How each system reads a call's target, writes it into a formula, and judges a roll against it or against another."""

from itertools import pairwise

import pytest

from rollbridge.dice import ListedFaces
from rollbridge.systems import SYSTEMS, BadValue
from tests.systems.games.play import Game, every_throw

middens = Game("middens", {"Valorous": 2, "Hardened Violence": 1, "level": 8})
viscounts = Game("viscounts", {"Spirit": 1, "vice.Gambling": 2})
VERDICTS = {"success": "pass", "tainted": "tainted", "failure": "fail", "botch": "fail"}


@pytest.mark.parametrize(
    ("system", "given", "stored"),
    [
        *(("roll20", given, -15) for given in (-15, " -15 ")),
        *(("middens", given, 34) for given in (34, "34", "very  HARD", "vs Very Hard", "DC 34")),
        ("middens", "Mundane", 0),
        *(("viscounts", given, "7X3") for given in ("7X3", "7 x 3", "7×3", "X3 TN 7")),
        *(("viscounts", given, "7X2") for given in (7, "7", "TN 7")),
    ],
)
def test_a_target_is_stored_in_one_form(system, given, stored):
    assert SYSTEMS[system].read_target(given) == SYSTEMS[system].read_target(stored) == stored


@pytest.mark.parametrize("given", ["", " ", "1.5", "²", "\x1c5\x00", "9" * 99, "Tricky", "7X3 joined", "7X3 8X2"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_anything_else_is_refused(system, given):
    with pytest.raises(BadValue):
        SYSTEMS[system].read_target(given)


@pytest.mark.parametrize(
    ("game", "formula", "target"), [(middens, "VaHV + 2 keep lowest ", 0), (viscounts, "4 taint 1 joined ", "8X3")]
)
def test_a_formula_states_the_target_that_was_written_into_it(game, formula, target):
    assert game.plan(formula).stated_target() is None
    assert game.plan(game.system.with_target(formula, target)).stated_target() == target


@pytest.mark.parametrize(
    ("game", "sides", "counts", "answer", "asked", "target"),
    [
        (middens, 12, [2], "VaHV + 1", "VaHV + 1 vs 14", 14),
        (middens, 12, [2], "VaHV 0 inspire 1 free 1", "VaHV 9 inspire 1", 9),
        (middens, 12, [2], "VaHV 64 ease 2", "VaHV 24 ease 2", 24),
        (viscounts, 10, [4], "4 2X2", "4 7X3", "7X3"),
        (viscounts, 10, [3, 1], "3 taint 1", "3 4X2 taint 1", "4X2"),
        (viscounts, 10, [2, 2], "2 10X4 taint 2 joined", "2 5X3 taint 2 joined", "5X3"),
    ],
)
def test_a_verdict_is_the_outcome_that_those_dice_would_have_had(game, sides, counts, answer, asked, target):
    plan, judge, seen = game.plan(answer), game.plan(asked), set()
    for result, _ in every_throw(plan, sides, *counts):
        outcome = judge.roll(ListedFaces([die.face for die in result.dice])).outcome
        assert plan.verdict(result, target) == VERDICTS[outcome]
        seen.add(VERDICTS[outcome])
    assert seen >= {"pass", "fail"}


@pytest.mark.parametrize(
    ("game", "formula", "faces", "target"),
    [
        (middens, "VaHV keep choose", [12, 12], 1),
        (middens, "VaHV 12", [12, 12], "7X2"),
        (viscounts, "2", [9, 9], 1),
        (viscounts, "resist Gambling", [9, 1, 1], "7X2"),
    ],
)
def test_what_cannot_be_compared_is_not_judged(game, formula, faces, target):
    assert game.plan(formula).verdict(game.roll(formula, faces), target) is None


def test_opposed_pools_rank_by_the_size_of_the_set_and_then_its_face():
    rising = [1, 1, 9], [2, 3, 9], [6, 6, 2], [10, 10, 2], [6, 6, 6]
    ranks = [viscounts.system.rank(viscounts.roll("3 6X2", faces)) for faces in rising]
    assert all(lower < higher for lower, higher in pairwise(ranks))
    assert viscounts.system.rank(viscounts.roll("3 6X2", [9, 6, 6])) == ranks[2]
