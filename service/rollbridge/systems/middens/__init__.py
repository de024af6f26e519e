"""Middens and Morals: roll as many d12 as a Virtue, and keep Trauma + 1 of them."""

from difflib import get_close_matches
from typing import Any

import msgspec

from rollbridge.systems.base import BadValue, Example, Plan, ReadOptions, Target, Value, Values
from rollbridge.systems.games import Bounds, FormulaReader, Game, collapse_spaces, quote

from . import traits
from .formula import read_check
from .lookups import LOOKUPS

_CRUEL: dict[str, Value] = {"Cruel": 7, "Failed Isolation": 3, "Intimidate": 14}
_VALOROUS: dict[str, Value] = {"Valorous": 5, "Hardened Violence": 2, "Melee": 4, "level": 8}


class Middens(Game):
    """The system `middens`."""

    name = "middens"
    title = "Middens and Morals"
    rules = 2
    initiative_dice = "1d12"
    lookups = LOOKUPS
    examples = (
        Example("CrFI+Intimidate 60", "Cruel and Failed Isolation, with a skill, against DC 60", _CRUEL),
        Example("VaHV+Melee+2 vs Very Hard", "A modifier, and a DC by name", _VALOROUS),
        Example("Cruel/Failed Isolation", "The long form; without a DC, just a total", _CRUEL),
        Example("VaHV+Melee 18 inspire 2", "Two Inspirations, which raise the DC by 10", _VALOROUS),
        Example("VaHV+Melee 24 keep choose", "Choose which dice to keep after the roll", _VALOROUS),
    )

    def proper_name(self, name: str) -> str:
        return traits.proper_name(name)

    def bounds(self, spelling: str) -> Bounds | None:
        return traits.bounds(spelling)

    def plan_from(self, reader: FormulaReader, options: ReadOptions) -> Plan:
        return read_check(reader, options)

    def check_sheet(self, values: Values, *, new: bool) -> dict[str, Value]:
        sheet = super().check_sheet(values, new=new)
        for name in sheet:
            if name not in traits.TRAITS:
                _refuse_near_trait(name)
        if (self._free_inspirations(sheet) or 0) < 0:
            raise BadValue(f"A character cannot have fewer than 0 {traits.FREE_INSPIRATIONS}.")
        return sheet

    def check_player_edit(self, old: Values, new: Values) -> None:
        before, after = self._free_inspirations(old), self._free_inspirations(new)
        if (after or 0) > (before or 0):
            raise BadValue(f"Only a GM may grant {traits.FREE_INSPIRATIONS}. Leave them at {before or 0}, and ask one.")
        if after is None and before is not None:
            raise BadValue(f"Only a GM may take the count of {traits.FREE_INSPIRATIONS} off a sheet. Leave it there.")

    def _free_inspirations(self, values: Values) -> int | None:
        count = next((values[name] for name in values if self.key(name) == self.key(traits.FREE_INSPIRATIONS)), None)
        return count if isinstance(count, int) else None

    def read_target(self, target: Target) -> Target:
        text = collapse_spaces(str(target)).lower().removeprefix("vs ").removeprefix("dc ")
        if (dc := traits.DCS.get(text)) is not None:
            return dc
        if text.isascii() and text.isdigit() and len(text) <= 6:
            return int(text)
        raise BadValue(f"A DC is a whole number from 0 up, or one of {', '.join(traits.DIFFICULTIES)}.")

    def with_target(self, formula: str, target: Target) -> str:
        return f"{formula.rstrip()} vs {target}"

    def derive(self, values: Values) -> dict[str, Any]:
        derived: dict[str, Any] = {"spellcasting": {}}
        for name, score in values.items():
            if name in traits.TRAITS and isinstance(score, int):
                derived["spellcasting"][name] = msgspec.to_builtins(traits.spellcasting(traits.TRAITS[name], score))
        if isinstance(level := values.get(traits.LEVEL), int):
            derived["inspiration_cap"] = traits.inspiration_cap(level)
        return derived


def _refuse_near_trait(name: str) -> None:
    """Refuse a name that looks like a mistyped trait, which would otherwise be stored as a skill."""
    if name.lower() == traits.SHARED_CODE:
        raise BadValue(traits.SHARED_CODE_ADVICE)
    kind, _, trauma = name.title().partition(" ")
    if kind in ("Hardened", "Failed") and (near := get_close_matches(trauma, traits.TRAUMAS, n=1, cutoff=0.8)):
        raise BadValue(f'There is no Trauma {quote(name)}. Did you mean "{kind} {near[0]}"?')
