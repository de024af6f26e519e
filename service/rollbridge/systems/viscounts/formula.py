"""Reads a Viscounts & Vagabonds formula: a pool with its test and options in any order, or `resist` and a Vice."""

import re

from rollbridge.systems.base import BadFormula, Plan
from rollbridge.systems.games import FormulaReader, NamedValue, SumTerm, format_sum, quote

from .pool import PoolTest
from .traits import (
    ATTRIBUTES,
    BOXES,
    POOLS,
    RELATIONSHIP,
    SETS,
    STANDARD_SET,
    STANDARD_TARGET,
    TAINT,
    TAINTS,
    TARGETS,
    VICE,
    attribute,
    bounds,
    half,
)
from .vices import Resistance

_OPTIONS = ("tn", "with", "feud", "taint", "joined", "harmless")
_ENDS_A_NAME = (*_OPTIONS, "x")
_RESIST_OPTIONS = ("by", "stake")
_COMPARISONS = ("highest", "sum")
_AN_ATTRIBUTE = f"an Attribute ({', '.join(ATTRIBUTES)})"

_A_TARGET, _A_SIZE = "a target", "the size of the set"

_TN = re.compile("tn", re.IGNORECASE)
_TEST = re.compile(r"(?:([0-9]+)\s*)?[Xx](?:\s*([0-9]+))?(?!\S)")
_WORD = re.compile(r"[A-Za-z]+(?!\S)")
_LETTER = re.compile(r"[^\s0-9+-]")
_SIGN = re.compile("[+-]")


def read_plan(reader: FormulaReader) -> Plan:
    """Read a whole formula, and return its plan."""
    return _resistance(reader) if reader.keyword("resist") else _PoolTestReader(reader).read()


def read_test(reader: FormulaReader) -> str:
    """Read a test that stands alone, such as "X3 TN 7", and return it as "7X3"."""
    return _PoolTestReader(reader).read_test_alone()


class _PoolTestReader:
    """Reads the formula of a test, and holds the parts that it has read so far."""

    def __init__(self, reader: FormulaReader) -> None:
        self._reader = reader
        self._pool = self._taint = 0
        self._target, self._size = STANDARD_TARGET, STANDARD_SET
        self._people: list[str] = []
        self._flags: list[str] = []
        self._tainted: set[str] = set()

    def read(self) -> PoolTest:
        reader = self._reader
        start = reader.at
        terms = [self._first_term(), *reader.more_terms("Skill", _ENDS_A_NAME)]
        at_risk = _attribute_of(terms)
        for term in terms:
            self._pool += term.amount
            if term.name:
                self._add_standing_taint(term.name, term.position)
        while not reader.done:
            self._option()
        if not POOLS.holds(self._pool):
            scores = "".join(f" {quote(term.name)} is {term.size:,}." for term in terms if term.name)
            raise BadFormula(f"The pool comes to {self._pool:,} dice, but must have {POOLS}.{scores}", start)
        return PoolTest(
            visibility=reader.visibility,
            used=reader.used,
            title=self._title(terms),
            pool=self._pool,
            taint=self._taint,
            target=self._target,
            size=self._size,
            joined="joined" in self._flags,
            at_risk=None if "harmless" in self._flags else at_risk,
            states_test=reader.gave(_A_TARGET, _A_SIZE),
        )

    def read_test_alone(self) -> str:
        reader = self._reader
        while not reader.done and (reader.peek(_TEST) or reader.peek(_TN)):
            self._option()
        if not (reader.done and reader.gave(_A_TARGET, _A_SIZE)):
            raise reader.expected("a test")
        return f"{self._target}X{self._size}"

    def _first_term(self) -> SumTerm:
        reader = self._reader
        start = reader.at
        if score := reader.name():
            return SumTerm(1, score.number, score.name, start)
        if reader.at_number:
            return SumTerm(1, reader.number("the pool"), None, start)
        if reader.peek(_LETTER) and not reader.peek(_TEST):
            advice = f" Start with {_AN_ATTRIBUTE}, or a number of dice."
            raise reader.unknown("Attribute", _ENDS_A_NAME, known=ATTRIBUTES, advice=advice)
        raise reader.expected('a pool first, as in "Physique + Horse 7X3" or "5 6X2"')

    def _option(self) -> None:
        reader = self._reader
        start = reader.at
        if (test := reader.peek(_TEST)) and (test[1] or test[2]):
            reader.take(_TEST)
            self._read_test(test)
            return
        match reader.keyword(*_OPTIONS):
            case "tn":
                reader.allow_once(_A_TARGET, start)
                self._target = reader.number("the target", TARGETS)
            case "with":
                self._add_relationship(reader.name(RELATIONSHIP))
            case "feud":
                self._add_taint(half(reader.number('"feud"')), start)
            case "taint":
                self._add_taint(reader.number('"taint"', TAINTS), start)
            case str(flag):
                reader.allow_once(quote(flag), start)
                self._flags.append(flag)
            case None if reader.peek(_SIGN):
                raise BadFormula('Add to the pool before the test and options, as in "Parley+Flirt+1 6X2".', start)
            case None:
                raise reader.expected(
                    'a test ("7X3", "TN 7") or an option ("with NAME", "taint 1", "feud 3", "joined", "harmless")',
                    _OPTIONS,
                )

    def _read_test(self, test: re.Match[str]) -> None:
        reader = self._reader
        if test[1]:
            reader.allow_once(_A_TARGET, test.start(1))
            self._target = reader.within(test[1], "the target", TARGETS, test.start(1))
        if test[2]:
            reader.allow_once(_A_SIZE, test.start(2))
            self._size = reader.within(test[2], "the size of the set", SETS, test.start(2))

    def _add_relationship(self, relationship: NamedValue | None) -> None:
        if not relationship:
            raise self._reader.unknown("relationship", _ENDS_A_NAME, RELATIONSHIP)
        person = relationship.name.removeprefix(RELATIONSHIP)
        self._reader.allow_once(f'"with {person}"', relationship.position)
        self._people.append(person)
        if relationship.number >= 0:
            self._pool += relationship.number
        else:
            self._add_taint(half(-relationship.number), relationship.position)
        # Attributes may be abbreviated, so "taint.Luc" is a taint on Luck. It must not apply to a friend called Luc.
        if not attribute(person):
            self._add_standing_taint(person, relationship.position)

    def _add_standing_taint(self, name: str, position: int) -> None:
        if (taint := self._reader.find(TAINT + name, position)) and taint.name not in self._tainted:
            self._tainted.add(taint.name)
            self._add_taint(taint.number, position)

    def _add_taint(self, dice: int, position: int) -> None:
        self._taint += dice
        if not TAINTS.holds(self._taint):
            raise BadFormula(f"This makes {self._taint:,} taint dice, but a roll may have {TAINTS.high}.", position)

    def _title(self, terms: list[SumTerm]) -> str:
        first, *others = terms
        pool = format_sum(first.name or f"{first.size} {'die' if first.size == 1 else 'dice'}", others)
        company = [f"with {' and '.join(self._people)}"] if self._people else []
        return " ".join([pool, f"{self._target}X{self._size}", *company, *self._flags])


def _attribute_of(terms: list[SumTerm]) -> str | None:
    """Check that the pool names one Attribute and at most one Skill, and return the Attribute.

    A pool of plain numbers names neither, and gives None.
    """
    named: dict[str, NamedValue] = {}
    for sign, size, name, position in terms:
        if name is None:
            continue
        kind = "Attribute" if name in ATTRIBUTES else "Skill"
        if kind == "Skill" and bounds(name):
            message = f'{quote(name)} is not a Skill. Use "with NAME" for a relationship, and "resist NAME" for a Vice.'
            raise BadFormula(message, position)
        if sign < 0:
            raise BadFormula(f'{quote(name)} can only add dice. To take some away, write "-{abs(size)}".', position)
        if kind in named:
            message = f'A pool has one {kind}, and {quote(name)} is a second. For extra dice, write "{size:+}".'
            raise BadFormula(message, position)
        named[kind] = NamedValue(name, size, position)
    if "Attribute" in named:
        return named["Attribute"].name
    if skill := named.get("Skill"):
        raise BadFormula(f"The Skill {quote(skill.name)} needs {_AN_ATTRIBUTE} beside it.", skill.position)
    return None


def _resistance(reader: FormulaReader) -> Resistance:
    if not (vice := reader.name(VICE)):
        raise reader.unknown("Vice", _RESIST_OPTIONS, VICE)
    name = vice.name.removeprefix(VICE)
    if vice.number == BOXES.high:
        raise BadFormula(
            f"All {BOXES.high} boxes of {quote(name)} are filled: the character is Dissolute, and cannot resist it. "
            "A GM may clear a box on the sheet.",
            vice.position,
        )
    spirit = reader.require("Spirit", vice.position).number
    if spirit > POOLS.high:
        raise BadFormula(f'"Spirit" is {spirit:,}, but a roll may have {POOLS.high} Spirit dice.', vice.position)
    comparison, stake = "highest", "Luck"
    while not reader.done:
        start = reader.at
        if not (option := reader.keyword(*_RESIST_OPTIONS)):
            raise reader.expected('"by sum", or "stake" and an Attribute', _RESIST_OPTIONS)
        reader.allow_once(quote(option), start)
        if option == "stake":
            stake = _stake(reader)
        elif not (comparison := reader.keyword(*_COMPARISONS) or ""):
            raise reader.expected('"sum" or "highest" after "by"', _COMPARISONS)
    return Resistance(reader.visibility, reader.used, name, max(spirit, 0), vice.number, comparison == "sum", stake)


def _stake(reader: FormulaReader) -> str:
    word = reader.peek(_WORD)
    if not word or not (stake := attribute(word[0])):
        raise reader.expected(f"{_AN_ATTRIBUTE} to stake", ATTRIBUTES)
    reader.take(_WORD)
    return stake
