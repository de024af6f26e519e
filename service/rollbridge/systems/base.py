"""The interface that every system implements.

A roll has two steps. `System.read` does all the work that needs no faces, and is the only step that may refuse the
formula. It returns a `Plan`, whose `roll` draws the faces and always gives a result.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

from rollbridge.dice import Faces, Number, Result

from .roll_tables import StoredRollTable

MAX_FORMULA = 2_000
MAX_DEPTH = 32

Value = Number | str
Values = Mapping[str, Value]
Visibility = Literal["public", "gm", "blind"]
#: What a roll must reach: a number, or a game's own test such as "7X3".
Target = int | str
#: How a roll fared against a target. `tainted` is a pass with a complication, and only an opposed roll can `tie`.
TargetVerdict = Literal["pass", "tainted", "fail", "tie"]


class BadFormula(ValueError):
    """Raised when a formula is refused, which is always before any face is drawn.

    `position` is where the problem is in the text as typed, counted in code points from 0. If the problem is that a
    value is not there, `missing` is its name.
    """

    def __init__(self, message: str, position: int = 0, *, missing: str | None = None) -> None:
        super().__init__(message, position)
        self.message = message
        self.position = position
        self.missing = missing

    def __str__(self) -> str:
        return self.message


class Misread(BadFormula):
    """Raised by a strict reading, for a formula that can be rolled but probably does not say what its author meant.

    `suggestion` is the whole formula that was likely meant, as it would be typed, or None if there is no good guess.
    """

    def __init__(self, message: str, position: int = 0, suggestion: str | None = None) -> None:
        super().__init__(message, position)
        self.suggestion = suggestion


class BadValue(ValueError):
    """Raised when a sheet, a choice of dice or a look-up breaks a rule. The message says what would be right."""


class Example(Struct, frozen=True, omit_defaults=True):
    """A formula to try, with the data that it needs."""

    formula: str
    about: str
    data: dict[str, Value] | None = None


class Odds(Struct, frozen=True, omit_defaults=True):
    """The odds of a formula. Each chance is from 0 to 1.

    Sampled odds have `samples`, and `margin`, which is the margin of error of any one chance at 95% confidence.
    `inspirations` is the chance of success at each number of Inspirations that the character may declare.
    """

    exact: bool
    outcomes: dict[str, float] | None = None
    mean: float | None = None
    totals: dict[str, float] | None = None
    inspirations: dict[str, float] | None = None
    samples: int | None = None
    margin: float | None = None


class Sources:
    """What a macro may name besides its own values. This base class has nothing, as for a roll at no table.

    Names are matched in any case. A method may raise an exception of its own, which a system must let pass.
    """

    def sheet(self, character: str) -> Values | None:
        """Return the values on a character's sheet."""
        return None

    def saved_macro(self, name: str) -> str | None:
        """Return the text of the macro that `#name` stands for."""
        return None

    def roll_table(self, name: str) -> StoredRollTable | None:
        """Return a roll table as it stands."""
        return None


class ReadOptions(Struct, frozen=True, gc=False):
    """How to read a formula.

    A replay names its `rules`. A new roll does not, and is read as the newest rules read it; its plan then has the
    lowest version, from `least_rules` up, that reads it in the same way. So a table's log stays readable to an older
    release until one of its rolls needs more.

    `character` is the one whose values a new roll has. A formula that asks for another character's value, and would get
    this one's instead, is then refused. With `strict`, so is a probable `Misread`.
    """

    rules: int | None = None
    least_rules: int = 1
    character: str | None = None
    strict: bool = False
    sources: Sources = Sources()


_NEWEST = ReadOptions()
_WHOLE = re.compile(r"\s*[+-]?[0-9]{1,15}\s*", re.ASCII)


class Query(Struct, frozen=True, omit_defaults=True):
    """A question that a formula asks before it is rolled. The answer is given as the value named `prompt`.

    With `choices`, the answer is one of those labels.
    """

    prompt: str
    default: str | None = None
    choices: list[str] | None = None


class Plan(ABC):
    """A formula that has been read and checked, and is ready to roll. Plans may be cached, so they are immutable."""

    __slots__ = ()

    #: The visibility that the formula's chat command asks for.
    visibility: Visibility
    #: The values that the formula used, under the names that they were given. The record stores only these, so
    #: reading the formula with them alone, and the roll tables that they name, must give the same plan.
    used: Values
    #: Whether the player chooses which dice to keep after seeing them. Only a public roll may work that way.
    chooses: bool = False
    #: The rules version that the formula was read under.
    rules: int = 1
    #: Whether its result has one total or an outcome. A macro of several rolls has neither.
    has_one_result: bool = True

    @abstractmethod
    def roll(self, faces: Faces) -> Result:
        """Draw the dice and return the result. A problem that depends on the faces gives the outcome `void`."""

    @abstractmethod
    def describe(self, result: Result) -> str:
        """Return one short line with the formula, the dice and the result, but not the roller's name."""

    def keep(self, pending: Result, dice: Sequence[int]) -> Result:
        """Return the final result of a pending roll, given the indices of the dice to keep. Raises `BadValue`."""
        raise BadValue("This roll leaves no dice to choose.")

    def exact_odds(self) -> Odds | None:
        """Return the exact odds, or None if they would take too long to work out."""
        return None

    def stated_target(self) -> Target | None:
        """Return the difficulty or the test that a game's formula itself gives, if it gives one."""
        return None

    def verdict(self, result: Result, target: Target) -> TargetVerdict | None:
        """Judge a result against this target, in place of any that the formula gives. It is only for display."""
        return total_verdict(result.total, target)


def total_verdict(total: Number | None, target: Target, *, under: bool = False) -> TargetVerdict | None:
    """Pass a total that is at least the target, or with `under` at most. Return None unless both are numbers."""
    if total is None or isinstance(target, str):
        return None
    return "pass" if (total <= target if under else total >= target) else "fail"


class Lookup(Struct, frozen=True):
    """A reference table of a game, served at `/v1/systems/{system}/{name}`. `answer` may raise `BadValue`."""

    name: str
    summary: str
    query: type[Struct]
    reply: type[Struct]
    example: Struct
    answer: Callable[[Any], Struct]


class System(ABC):
    """A way to read a formula, together with the rules for the sheets that supply its values."""

    name: str
    title: str
    #: The newest rules version. Rolls made under any older one must still replay.
    rules: int = 1
    examples: Sequence[Example]
    lookups: Sequence[Lookup] = ()
    #: Whether it reads whole macros. People never name such a system, and no table has one as its default.
    reads_macros: bool = False
    #: The dice that decide the order of a fight at its tables, in Roll20's notation.
    initiative_dice: str = "1d20"

    @abstractmethod
    def read(self, formula: str, values: Values, options: ReadOptions) -> Plan:
        """Read a formula as typed, including any chat command, and return its plan. Raises `BadFormula`."""

    def prepare(self, formula: str, values: Values, rules: int | None = None) -> Plan:
        """Read a formula at no table, under these rules or else as the newest read it. Raises `BadFormula`."""
        return self.read(formula, values, _NEWEST if rules is None else ReadOptions(rules))

    def queries(self, formula: str, values: Values, options: ReadOptions) -> list[Query]:
        """Return the questions of a new roll that `values` does not answer yet. Answers may lead to more of them."""
        return []

    def key(self, name: str) -> str:
        """Return the form in which a name is compared. All names that mean the same value have the same key."""
        return name

    def fallbacks(self, name: str) -> Sequence[str]:
        """Return the names that a formula tries next when no value has this name."""
        return ()

    def unquote(self, value: Value) -> Value:
        """Return the value as a number if this system reads it as one, and otherwise unchanged.

        This matters for a sheet that was stored under another system, which may hold a number as text.
        """
        return value

    def check_sheet(self, values: Values, *, new: bool) -> dict[str, Value]:
        """Check a sheet's values, and return them in the form in which they are stored. Raises `BadValue`."""
        return dict(values)

    def check_player_edit(self, old: Values, new: Values) -> None:
        """Raise `BadValue` if only a GM may change a sheet's values in this way. A new sheet has no `old` ones."""
        return

    def read_target(self, target: Target) -> Target:
        """Return a target as a person gave it, in the form in which it is stored. Raises `BadValue`."""
        if isinstance(target, str) and not _WHOLE.fullmatch(target):
            raise BadValue("A target is a whole number, such as 15.")
        return int(target)

    def with_target(self, formula: str, target: Target) -> str:
        """Return a formula that gives no target of its own, with this one written in if the system has a way to."""
        return formula

    def rank(self, result: Result) -> tuple[Number, ...] | None:
        """Return a value that is greater for the better of two opposed rolls, or None if this one cannot be opposed."""
        return None if result.total is None else (result.total, 0)

    def value_label(self, name: str) -> str:
        """Return the name of a sheet's value as a player knows it. It is only for display."""
        return name

    def derive(self, values: Values) -> dict[str, Any]:
        """Return what follows from a sheet's values, such as spell levels. It is only for display."""
        return {}

    def out_of_play(self, values: Values) -> str | None:
        """Return the game's word for the character's state, such as "Dissolute", if it is out of play.

        Only a GM may roll for such a character or edit its sheet.
        """
        return None
