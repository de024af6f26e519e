"""Viscounts & Vagabonds: roll a pool of d10 and look for a matching set. It has taint dice, botches and Vices."""

from typing import Any

from rollbridge.dice import Number, Result
from rollbridge.systems.base import BadFormula, BadValue, Example, Plan, ReadOptions, Target, Value, Values
from rollbridge.systems.games import Bounds, FormulaReader, Game, quote

from . import traits, vices
from .formula import read_plan, read_test
from .lookups import LOOKUPS


class Viscounts(Game):
    """The system `viscounts`."""

    name = "viscounts"
    title = "Viscounts & Vagabonds"
    initiative_dice = "1d10"
    lookups = LOOKUPS
    examples = (
        Example("5 6X2", "Five dice, for a pair of 6s or better"),
        Example("6 7X2 taint 2", "With two taint dice"),
        Example("Phys + Horse 7X3", "An Attribute and a Skill, for three of a kind", {"Physique": 4, "Horse": 3}),
        Example(
            "Parley + Flirt with Arabella feud 3",
            "A relationship adds dice, and a companion's feud adds taint dice",
            {"Parley": 3, "Flirt": 2, "relationship.Arabella": 2},
        ),
        Example("resist Gambling stake Wealth", "Resist a Vice", {"Spirit": 3, "vice.Gambling": 2}),
    )

    def proper_name(self, name: str) -> str:
        return traits.proper_name(name)

    def bounds(self, spelling: str) -> Bounds | None:
        return traits.bounds(spelling)

    def plan_from(self, reader: FormulaReader, options: ReadOptions) -> Plan:
        return read_plan(reader)

    def check_sheet(self, values: Values, *, new: bool) -> dict[str, Value]:
        sheet = super().check_sheet(values, new=new)
        for prefix in (traits.VICE, traits.RELATIONSHIP, traits.TAINT):
            if prefix in sheet:
                raise BadValue(f'{quote(prefix)} needs a name after the dot, as in "vice.Gambling".')
        vices.check_vices(sheet, new=new)
        return sheet

    def read_target(self, target: Target) -> Target:
        text = str(target).strip()
        try:
            return read_test(FormulaReader(f"TN {text}" if text.isdigit() else text, {}, self))
        except BadFormula as error:
            raise BadValue(f'A target here is a test, such as "7X3". {error}') from None

    def with_target(self, formula: str, target: Target) -> str:
        return f"{formula.rstrip()} {target}"

    def rank(self, result: Result) -> tuple[Number, ...] | None:
        # The set with more dice wins, and then the higher face. Any failure beats a botch.
        if result.total is None:
            return None
        return (
            (result.total, result.detail["set"]["face"])
            if result.total and result.detail
            else (0, -(result.outcome == "botch"))
        )

    def value_label(self, name: str) -> str:
        return traits.label(name)

    def derive(self, values: Values) -> dict[str, Any]:
        derived = {"dissolute": vices.is_dissolute(values), "filled_boxes": sum(vices.boxes_by_vice(values).values())}
        if (boxes := vices.starting_boxes(values)) is not None:
            derived["starting_boxes"] = boxes
        return derived

    def out_of_play(self, values: Values) -> str | None:
        return "Dissolute" if vices.is_dissolute(values) else None
