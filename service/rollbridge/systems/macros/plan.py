"""The plan of a macro that has been read."""

from collections.abc import Mapping
from typing import Any

from rollbridge.dice import Faces, Result, Void
from rollbridge.systems.base import Odds, Plan, Values
from rollbridge.systems.roll_tables import StoredRollTable

from .card import CardReader
from .description import describe
from .evaluator import MacroEvaluator


class MacroPlan(Plan):
    """A macro's rolls, its card, and the roll tables that it can reach, by their folded names."""

    __slots__ = ("_macro", "_main", "_messages", "_rolls", "has_one_result", "tables", "used", "visibility")

    def __init__(self, macro: str, card: CardReader, tables: Mapping[str, StoredRollTable], used: Values) -> None:
        self.visibility = card.visibility
        self.used = used
        self.tables = tables
        self._macro = macro
        self._rolls = card.rolls
        self._messages = card.messages
        #: The roll whose total is the result's, if only one is outermost.
        self._main = card.outermost[0] if len(card.outermost) == 1 else None
        self.has_one_result = self._main is not None

    def roll(self, faces: Faces) -> Result:
        evaluator = MacroEvaluator(faces, self.tables)
        try:
            indices = evaluator.roll(self._rolls)
        except Void as void:
            dice = tuple(evaluator.drawn.dice)
            return Result(dice, outcome="void", reason=void.reason, detail={"totals": [], **evaluator.kinds})
        totals = [roll["total"] for roll in evaluator.rolls[: len(self._rolls)]]
        detail: dict[str, Any] = {"totals": totals, "messages": self._messages, "rolls": evaluator.rolls}
        if evaluator.draws:
            detail["draws"] = evaluator.draws
        total = totals[indices[self._main]] if self._main else None
        return Result(tuple(evaluator.drawn.dice), total, detail=detail | evaluator.kinds)

    def describe(self, result: Result) -> str:
        return describe(self._macro, result)

    def exact_odds(self) -> Odds | None:
        main = self._main
        if main and main.plan and not self.tables and all(roll.constant is not None for roll in main.inner):
            return main.plan.exact_odds()
        return None


def deck_names(plan: Plan) -> list[str]:
    """Return the stored names of the decks that a plan can reach. A plan that is no macro's has none."""
    tables = plan.tables.values() if isinstance(plan, MacroPlan) else ()
    return [table.name for table in tables if table.rolltable.deck]
