"""Reads who joins a fight, as in `Goblin x3 +2`, and finds a combatant by what the user typed."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from rollbridge.cli.output.terminal import fail
from rollbridge.client import Combatant
from rollbridge.dice import Number, tidy
from rollbridge.protocol.initiative import MAX_COMBATANTS
from rollbridge.systems.values import did_you_mean

SCORE = r"-?[0-9]{1,9}(?:\.[0-9]{1,6})?"
_DETAIL = re.compile(
    rf"[x×](?P<count>[0-9]{{1,9}})|(?P<bonus>[-+][0-9]{{1,9}})|=(?P<score>{SCORE})"
    r"|(?P<dice>[0-9]*d[0-9]\S*)|(?P<hidden>hidden|shown)",
    re.IGNORECASE,
)
_EXAMPLE = 'Write a name and then its details, as in "Goblin x3 +2".'


class Fighter(Struct, frozen=True):
    """One who joins a fight, or `count` of a kind. With a `score` it does not roll."""

    name: str
    count: int | None = None
    bonus: int | None = None
    dice: str | None = None
    score: Number | None = None
    hidden: bool | None = None


def read_fighters(arguments: Sequence[str]) -> list[Fighter]:
    """Read each argument as a name and its details. One with only details goes with the name before it."""
    fighters: list[Fighter] = []
    for argument in arguments:
        words, details = argument.split(), list[re.Match[str]]()
        while words and (detail := _DETAIL.fullmatch(words[-1])):
            details.append(detail)
            words.pop()
        if name := " ".join(words):
            if re.fullmatch(f"{SCORE}|[-+=x×].?[0-9.]*", name) and not name.isalpha():
                fail(
                    f'"{name}" is no name. Write x3 for a number of them, +2 for a bonus or =14 for a score.', status=2
                )
            fighters.append(Fighter(name))
        elif not fighters:
            fail(f'"{argument}" has no name. {_EXAMPLE}', status=2)
        for detail in details:
            fighters[-1] = _with_detail(fighters[-1], detail)
    for fighter in fighters:
        if fighter.score is not None and (fighter.bonus is not None or fighter.dice):
            fail(f"{fighter.name} has a score, so it does not roll. Leave out its bonus and its dice.", status=2)
    if any(one.count == 0 for one in fighters) or sum(one.count or 1 for one in fighters) > MAX_COMBATANTS:
        fail(f"Give at least 1 of each, and at most {MAX_COMBATANTS} in all.", status=2)
    return fighters


def _with_detail(fighter: Fighter, detail: re.Match[str]) -> Fighter:
    field = str(detail.lastgroup)
    if getattr(fighter, field) is not None:
        fail(f'"{detail[0]}" clashes with another detail of {fighter.name}. {_EXAMPLE}', status=2)
    text = detail[field].lower()
    value = text if field == "dice" else text == "hidden" if field == "hidden" else tidy(float(text))
    return replace(fighter, **{field: value})


def find_combatants(typed: Sequence[str], order: Sequence[Combatant]) -> list[Combatant]:
    """Find combatants by their names, in any case, or their places from 1. Words that make one name need no quotes."""

    def named(name: str) -> list[Combatant]:
        return [one for one in order if one.name.casefold().split() == name.casefold().split()]

    names: list[str] = []
    for word in typed:  # In `Goblin 2`, the number is part of a name and never a place.
        if word.isdecimal() and names and not names[-1][-1:].isdecimal():
            names[-1] += f" {word}"
        else:
            names.append(word)
    found = []
    for name in [" ".join(typed)] if named(" ".join(typed)) else names:
        matches = named(name) or [one for place, one in enumerate(order, 1) if name in (str(place), one.id)]
        if len(matches) > 1:
            places = " or ".join(str(order.index(one) + 1) for one in matches)
            fail(f'More than one combatant is called "{name}". Give its place: {places}.', code="ambiguous")
        if not matches:
            near = did_you_mean(name, (one.name for one in order))
            fail(f'Nobody in the fight is called "{name}".{near}', code="not_found")
        found += matches
    return found
