"""Reads a game's formula from left to right, as words, numbers and the names of values.

A record stores only the values in `used`, and a replay must read the formula the same way from those alone. So every
name that affects the reading is added to `used`. The longest name that matches among all the values is then also the
longest among those used.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rollbridge.systems.base import BadFormula, BadValue, Value, Values
from rollbridge.systems.chat_commands import read_command

from .names import ANY_NUMBER, LARGEST, Bounds, Vocabulary, agreed_value, normalize_signs, quote, suggest, whole_number

#: The most words and signs in one name.
_NAME_PARTS = 16

# A word is a run of anything but spaces and ASCII signs, so that where it ends does not depend on the Unicode version.
_LETTER = r"[^\s!-@\[-^`{-~]"
_IN_WORD = r"[^\s!-/:-@\[-^`{-~]"
_PART = re.compile(rf"{_IN_WORD}+|\S")
_SPACE = re.compile(r"\s*")
_KEYWORD = re.compile(rf"[A-Za-z]++(?!{_LETTER})")
_DIGITS = re.compile(rf"[0-9]++(?!{_IN_WORD}|[.,][0-9])")
_SIGNS = re.compile(r"[+-](?:\s*[+-])?")
_NOT_A_NAME = re.compile(r"[0-9\s.+-]+")
_CHUNK = re.compile(r"[+-]?[^\s+/-]+|\S")
_TYPED_NAME = re.compile(rf"{_LETTER}[^\s+/]*?(?=-[0-9]|[\s+/]|$)")

_ANY_SIZE = Bounds(0, LARGEST)


class NamedValue(NamedTuple):
    """A value that a formula names: its proper name, its number, and its position in the formula."""

    name: str
    number: int
    position: int


class SumTerm(NamedTuple):
    """One part of a sum: either a named value, or a plain number, whose `name` is None."""

    sign: int
    size: int
    name: str | None
    position: int

    @property
    def amount(self) -> int:
        """The signed number that it adds to the sum."""
        return self.sign * self.size


def format_sum(first: str, terms: Iterable[SumTerm]) -> str:
    """Format a sum as a player would write it."""
    return first + "".join(f" {'+' if term.sign > 0 else '-'} {term.name or term.size}" for term in terms)


class FormulaReader:
    """A cursor over a formula. It starts after any chat command, and skips the spaces after whatever it reads.

    Its methods raise `BadFormula`.
    """

    def __init__(self, formula: str, values: Values, vocabulary: Vocabulary) -> None:
        self.visibility, start = read_command(formula)
        self.used: dict[str, Value] = {}
        self._text = normalize_signs(formula)
        self._values = values
        self._vocabulary = vocabulary
        self._names = vocabulary.names_by_key(values)
        self._given: set[str] = set()
        self._move(start)

    @property
    def done(self) -> bool:
        """Whether the whole formula has been read."""
        return self.at == len(self._text)

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Match the pattern at the cursor, without moving."""
        return pattern.match(self._text, self.at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Match the pattern at the cursor, and move past it if it matches."""
        if match := self.peek(pattern):
            self._move(match.end())
        return match

    def keyword(self, *words: str) -> str | None:
        """Read one of these words if it is next, whatever its case, and return it in lower case."""
        match = self.peek(_KEYWORD)
        if not match or match[0].lower() not in words:
            return None
        self._move(match.end())
        return match[0].lower()

    def allow_once(self, what: str, position: int) -> None:
        """Note that the formula gives `what`, and refuse the formula if it has given it before."""
        if what in self._given:
            raise BadFormula(f"The formula gives {what} twice. Keep one.", position)
        self._given.add(what)

    def gave(self, *what: str) -> bool:
        """Whether `allow_once` has been told of any of these."""
        return not self._given.isdisjoint(what)

    @property
    def at_number(self) -> bool:
        """Whether a whole number comes next."""
        return bool(self.peek(_DIGITS))

    def number(self, what: str, bounds: Bounds = _ANY_SIZE) -> int:
        """Read a whole number."""
        if not (digits := self.take(_DIGITS)):
            raise self.expected(f"a whole number for {what}")
        return self.within(digits[0], what, bounds, digits.start())

    @staticmethod
    def within(digits: str, what: str, bounds: Bounds, position: int) -> int:
        """Return the digits as a number, or refuse the formula if it is out of bounds."""
        if len(digits) > 20 or not bounds.holds(int(digits)):
            raise BadFormula(f"{quote(digits)} is out of range for {what}. Give a number {bounds}.", position)
        return int(digits)

    def name(self, prefix: str = "") -> NamedValue | None:
        """Read the longest run of words that names a value once `prefix` is put before it. Return None if none does."""
        start = self.at
        ends = [part.end() for part in islice(_PART.finditer(self._text, start), _NAME_PARTS)]
        for end in reversed(ends):
            run = self._text[start:end]
            if (prefix or not _NOT_A_NAME.fullmatch(run)) and (score := self.find(prefix + run, start)):
                self._move(end)
                return score
        return None

    def term(self, sign: int, what: str, keywords: Sequence[str]) -> SumTerm:
        """Read a name or a number. `what` is the game's word for such a name, such as "Skill", for error messages."""
        position = self.at
        if score := self.name():
            return SumTerm(sign, score.number, score.name, position)
        if self.at_number:
            return SumTerm(sign, self.number("a modifier"), None, position)
        raise self.unknown(what, keywords)

    def more_terms(self, what: str, keywords: Sequence[str]) -> Iterator[SumTerm]:
        """Read the rest of a sum, for as long as a sign comes next. Two signs are allowed, since macros write `+-1`."""
        while signs := self.take(_SIGNS):
            yield self.term(-1 if signs[0].count("-") == 1 else 1, what, keywords)

    def find(self, name: str, position: int) -> NamedValue | None:
        """Return the value with this name and add it to `used`, or return None if there is none."""
        if not (names := self._names.get(self._vocabulary.key(name))):
            return None
        try:
            spelling, number = self._score(names)
        except BadValue as error:
            raise BadFormula(str(error), position) from None
        self.used[names[0]] = self._values[names[0]]
        # The other spellings hold the same value. Dropping them saves comparing them again in a long sum.
        del names[1:]
        return NamedValue(spelling, number, position)

    def require(self, name: str, position: int) -> NamedValue:
        """Return the value with this name and add it to `used`, or refuse the formula if there is none."""
        if score := self.find(name, position):
            return score
        raise self._no_value(name, position)

    def optional_number(self, name: str) -> int | None:
        """Return a value's number, or None if it is missing or invalid.

        The value is not added to `used`, so the roll's result must not depend on it.
        """
        names = self._names.get(self._vocabulary.key(name))
        try:
            return self._score(names)[1] if names else None
        except BadValue:
            return None

    def unknown(
        self, what: str, keywords: Sequence[str], prefix: str = "", known: Sequence[str] = (), advice: str = ""
    ) -> BadFormula:
        """Return the error for a name at the cursor that has no value. The name ends before any of the keywords.

        The error suggests similar names from the values and from `known`. If there are none, it gives `advice` instead.
        """
        words: list[str] = []
        at = self.at
        while (word := _TYPED_NAME.match(self._text, at)) and not (words and _starts_with(word[0], keywords)):
            words.append(word[0])
            at = self._skip(word.end())
        if not words:
            return self.expected(f"the name of a {what}" if prefix else f"a {what} or a whole number")
        typed = " ".join(words)
        if not prefix and self._vocabulary.bounds(spelling := self._vocabulary.proper_name(typed)):
            return self._no_value(spelling, self.at)
        spellings = (self._vocabulary.proper_name(names[0]) for names in self._names.values())
        held = [name.removeprefix(prefix) for name in spellings if name.startswith(prefix)]
        near = suggest(typed, [*known, *held])
        return _missing(what, typed, self.at, near or advice or self._add_it(prefix + typed), prefix)

    def expected(self, what: str, choices: Iterable[str] = ()) -> BadFormula:
        """Return the error for finding something other than `what` at the cursor."""
        if not (chunk := self.peek(_CHUNK)):
            return BadFormula(f"The formula ends too soon. It needs {what}.", self.at)
        return BadFormula(f"Expected {what}, but found {quote(chunk[0])}.{suggest(chunk[0], choices)}", self.at)

    def _score(self, names: list[str]) -> tuple[str, int]:
        spelling = self._vocabulary.proper_name(names[0])
        return spelling, whole_number(
            spelling, agreed_value(self._values, names), self._vocabulary.bounds(spelling) or ANY_NUMBER
        )

    def _no_value(self, name: str, position: int) -> BadFormula:
        return _missing("value", name, position, suggest(name, self._values) or self._add_it(name))

    def _add_it(self, name: str) -> str:
        if not self._values:
            return " This roll has no values at all: choose a character with a sheet, or give them as data."
        return f" Add {quote(name)}, with its number."

    def _move(self, position: int) -> None:
        self.at = self._skip(position)

    def _skip(self, position: int) -> int:
        spaces = _SPACE.match(self._text, position)
        return spaces.end() if spaces else position


def _missing(what: str, name: str, position: int, advice: str, prefix: str = "") -> BadFormula:
    return BadFormula(f"No {what} {quote(name)} on the sheet or in the data.{advice}", position, missing=prefix + name)


def _starts_with(word: str, keywords: Sequence[str]) -> bool:
    letters = _KEYWORD.match(word)
    return letters is not None and letters[0].lower() in keywords
