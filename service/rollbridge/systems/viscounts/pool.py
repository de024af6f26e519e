"""The plan for a test of Viscounts & Vagabonds: roll a pool of d10 and any taint dice, and look for a matching set."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from rollbridge.dice import Die, Faces, ListedFaces, Mark, Result
from rollbridge.systems.base import Odds, Plan, Target, TargetVerdict, Values, Visibility

from .odds import pool_odds
from .traits import SIDES

_OUTCOME_WORDS = {"tainted": "tainted success"}
_VERDICTS: dict[str | None, TargetVerdict] = {"success": "pass", "tainted": "tainted"}


def is_botch(faces: Sequence[int]) -> bool:
    """Return whether 1s outnumber every other face."""
    counts = Counter(faces)
    return counts.pop(1, 0) > max(counts.values(), default=0)


def best_set(faces: Sequence[int], target: int, size: int) -> tuple[int, int] | None:
    """Return the count and face of the best set that passes, if any. More dice win, and then the higher face."""
    passing = ((count, face) for face, count in Counter(faces).items() if face >= target and count >= size)
    return max(passing, default=None)


def format_faces(dice: Iterable[Die], term: int) -> str:
    """Format the faces of one term, highest first, so that the dice of a set stand together."""
    return " ".join(map(str, sorted((die.face for die in dice if die.term == term), reverse=True)))


@dataclass(frozen=True, slots=True)
class PoolTest(Plan):
    """A plan that draws `pool` dice and then `taint` dice, and looks for `size` equal faces of `target` or more.

    A botch takes one point from the Attribute that `at_risk` names. `states_test` says if the formula gave a test.
    """

    visibility: Visibility
    used: Values
    title: str
    pool: int
    taint: int
    target: int
    size: int
    joined: bool
    at_risk: str | None
    states_test: bool = field(default=False, compare=False)

    def roll(self, faces: Faces) -> Result:
        drawn = faces.draw_many(self.pool + self.taint, SIDES)
        pool, taint = drawn[: self.pool], drawn[self.pool :]
        count, face = best_set(drawn if self.joined else pool, self.target, self.size) or (0, 0)
        dice = tuple(self._die(shown, index >= self.pool, shown == face) for index, shown in enumerate(drawn))
        detail = {"set": {"face": face, "count": count}} if count else None
        if is_botch(drawn):
            return Result(dice, 0, "botch", detail=detail, effects={self.at_risk: -1} if self.at_risk else None)
        if not count:
            return Result(dice, 0, "failure")
        return Result(dice, count, "tainted" if max(taint, default=0) > face else "success", detail=detail)

    def _die(self, face: int, is_taint: bool, matches: bool) -> Die:
        marks: tuple[Mark, ...] = ("matched",) if matches and (self.joined or not is_taint) else ()
        return Die(SIDES, face, 1, marks=(*marks, "taint")) if is_taint else Die(SIDES, face, marks=marks)

    def stated_target(self) -> Target | None:
        return f"{self.target}X{self.size}" if self.states_test else None

    def verdict(self, result: Result, target: Target) -> TargetVerdict | None:
        face, _, size = str(target).partition("X")
        if not (face.isdecimal() and size.isdecimal()):
            return None
        called = replace(self, target=int(face), size=int(size))
        return _VERDICTS.get(called.roll(ListedFaces([die.face for die in result.dice])).outcome, "fail")

    def describe(self, result: Result) -> str:
        breakdown = format_faces(result.dice, 0)
        if self.taint:
            breakdown += f", taint {format_faces(result.dice, 1)}"
        outcome_text = [_OUTCOME_WORDS.get(str(result.outcome), str(result.outcome))]
        if result.total and result.detail:
            outcome_text.insert(0, "{face}X{count}".format_map(result.detail["set"]))
        outcome_text += (f"{name} {change}" for name, change in (result.effects or {}).items())
        return f"{self.title} -> {breakdown} -> {', '.join(outcome_text)}"

    def exact_odds(self) -> Odds | None:
        outcomes = pool_odds(self.pool, self.taint, self.target, self.size, joined=self.joined)
        return None if outcomes is None else Odds(exact=True, outcomes=outcomes)
