"""The plan for one roll of Middens and Morals: draw a Virtue's d12s, keep some, and compare their total with the DC."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal

from rollbridge.dice import Die, Faces, Result
from rollbridge.systems.base import BadValue, Odds, Plan, Target, TargetVerdict, Values, Visibility, total_verdict

from .odds import kept_sums
from .traits import FREE_INSPIRATIONS

SIDES = 12
#: How far one Inspiration moves the DC.
STEP = 5

Keeping = Literal["highest", "lowest", "choose"]


@dataclass(frozen=True, slots=True)
class DeclaredDc:
    """The DC that a formula gives, and the Inspirations that it declares.

    `cap` is the highest `inspire` that the character's level allows, or None if the level is not known. `position`
    is where the formula first declares Free Inspirations.
    """

    dc: int
    inspire: int
    free: int
    ease: int
    cap: int | None
    position: int = field(default=0, compare=False)

    def final_dc(self, inspire: int) -> int:
        """Return the DC that the total must reach if `inspire` Inspirations are declared."""
        return self.dc + STEP * (inspire - self.ease)

    def outcome_of(self, total: int) -> tuple[str, dict[str, int | bool]]:
        """Return the result's `outcome` and `detail` for this total."""
        dc = self.final_dc(self.inspire)
        if total >= dc:
            return "success", {"dc": dc, "inspirations": self.inspire + self.free, "overreached": False}
        return "failure", {"dc": dc, "inspirations": 0, "overreached": total >= self.final_dc(0)}

    def __str__(self) -> str:
        options = {"inspire": self.inspire, "free": self.free, "ease": self.ease}
        return f"vs {self.dc}" + "".join(f" {option} {count}" for option, count in options.items() if count)


@dataclass(frozen=True, slots=True)
class MiddensCheck(Plan):
    """A plan that rolls `count` dice and keeps `kept` of them. `title` names its traits and modifiers in full.

    `spent` is how many Free Inspirations it takes from the sheet. They go with the roll, and not with a later keep.
    """

    visibility: Visibility
    used: Values
    title: str
    count: int
    kept: int
    keeping: Keeping
    modifier: int
    declared_dc: DeclaredDc | None
    chooses: bool = False
    spent: int = 0
    rules: int = 1

    def roll(self, faces: Faces) -> Result:
        drawn = faces.draw_many(self.count, SIDES)
        effects = {FREE_INSPIRATIONS: -self.spent} if self.spent else None
        if self.chooses:
            detail = {"keep": self.kept, "modifier": self.modifier}
            if self.declared_dc:
                detail["dc"] = self.declared_dc.final_dc(self.declared_dc.inspire)
            return Result(tuple(Die(SIDES, face) for face in drawn), outcome="pending", detail=detail, effects=effects)
        # The sort is stable in both directions, so the earlier of two equal dice is the one that is kept.
        ranked = sorted(range(self.count), key=drawn.__getitem__, reverse=self.keeping == "highest")
        return self._final_result(drawn, ranked[: self.kept], effects)

    def keep(self, pending: Result, dice: Sequence[int]) -> Result:
        if not self.chooses or pending.outcome != "pending":
            return Plan.keep(self, pending, dice)
        if len(dice) != self.kept:
            raise BadValue(f"Keep exactly {self.kept} of the {self.count} dice, not {len(dice)}.")
        for index in dice:
            if not 0 <= index < self.count:
                raise BadValue(f"There is no die {index}. The dice are numbered from 0 to {self.count - 1}.")
            if dice.count(index) > 1:
                raise BadValue(f"Die {index} is named twice. Name {self.kept} different dice.")
        return self._final_result([die.face for die in pending.dice], dice)

    def _final_result(
        self, drawn: Sequence[int], kept: Collection[int], effects: dict[str, int] | None = None
    ) -> Result:
        dice = tuple(Die(SIDES, face, marks=() if index in kept else ("dropped",)) for index, face in enumerate(drawn))
        total = sum(drawn[index] for index in kept) + self.modifier
        if not self.declared_dc:
            return Result(dice, total)
        outcome, detail = self.declared_dc.outcome_of(total)
        return Result(dice, total, outcome, detail=detail, effects=effects)

    def stated_target(self) -> Target | None:
        return self.declared_dc.dc if self.declared_dc else None

    def verdict(self, result: Result, target: Target) -> TargetVerdict | None:
        if (declared := self.declared_dc) and isinstance(target, int):
            target += declared.final_dc(declared.inspire) - declared.dc
        return total_verdict(result.total, target)

    def describe(self, result: Result) -> str:
        asked = f"{self.title} {self.declared_dc}" if self.declared_dc else self.title
        breakdown = " ".join(str(die.face) for die in result.dice)
        if result.outcome == "pending":
            return f"{asked} -> {breakdown} -> choose {self.kept} to keep"
        if self.kept < self.count:
            breakdown += ", keep " + " ".join(str(die.face) for die in result.dice if not die.marks)
        if self.modifier:
            breakdown += f", {self.modifier:+}"
        return f"{asked} -> {breakdown} -> {result.total}{self._outcome_text(result)}"

    def _outcome_text(self, result: Result) -> str:
        if not self.declared_dc or not (detail := result.detail):
            return ""
        outcome_text = f"{'' if detail['dc'] == self.declared_dc.dc else ' vs ' + str(detail['dc'])}, {result.outcome}"
        if count := detail["inspirations"]:
            return f"{outcome_text} with {count} Inspiration{'s' if count > 1 else ''}"
        return f"{outcome_text}, overreached" if detail["overreached"] else outcome_text

    def exact_odds(self) -> Odds:
        sums = kept_sums(self.count, SIDES, self.kept, lowest=self.keeping == "lowest")
        totals = {kept + self.modifier: ways for kept, ways in sums}
        throws = sum(totals.values())

        def reaching(dc: int) -> int:
            return sum(ways for total, ways in totals.items() if total >= dc)

        outcomes = inspirations = None
        if declared_dc := self.declared_dc:
            passing = reaching(declared_dc.final_dc(declared_dc.inspire))
            outcomes = {"success": passing / throws, "failure": (throws - passing) / throws}
            if declared_dc.cap is not None:
                inspirations = {
                    str(count): reaching(declared_dc.final_dc(count)) / throws for count in range(declared_dc.cap + 1)
                }
        return Odds(
            exact=True,
            outcomes=outcomes,
            mean=sum(total * ways for total, ways in totals.items()) / throws,
            totals={str(total): ways / throws for total, ways in totals.items()},
            inspirations=inspirations,
        )
