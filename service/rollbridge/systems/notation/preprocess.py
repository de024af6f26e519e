"""Prepares a typed formula for the parser, by substituting its values and removing its comment.

Values are substituted from left to right. The new text is scanned too, since a value may hold names, labels or the
start of the comment. Every edit is recorded, so that an error can point into the text that the user typed.
"""

import re
from abc import ABC, abstractmethod
from decimal import Decimal
from itertools import islice

from msgspec import Struct

from rollbridge.dice import tidy
from rollbridge.systems.base import MAX_DEPTH, MAX_FORMULA, BadFormula, Value, Values
from rollbridge.systems.chat_commands import unpaste
from rollbridge.systems.values import did_you_mean

from .typeset import PLAIN_FORMS, TYPESET

#: The most substitutions in one formula. The length limit is not enough, since empty values add no length.
MAX_NAMES = 1_000

LABEL = r"\[[^\[\]]*+\]"
_SURROGATE = re.compile("[\ud800-\udfff]")
_NEXT_ROLL = re.compile(r"[\r\n][ \t]*+(/[A-Za-z])")
_LABELS = re.compile(rf"(\[\[)|{LABEL}")
_TYPESET_OR_LABEL = re.compile(rf"\[\[|{LABEL}|({TYPESET})")


def quoted(text: str) -> str:
    """Return a user's text in a form fit for an error message: short, printable and in quotes."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text[:60])
    return f'"{shown}..."' if len(text) > 60 else f'"{shown}"'


def without_labels(text: str) -> str:
    """Return the text with its labels taken out."""
    return _LABELS.sub(r"\1", text) if "[" in text else text


def blank_labels(text: str) -> str:
    """Return the text with spaces in place of its labels, so that every position stays the same."""
    return _LABELS.sub(lambda found: found[1] or " " * len(found[0]), text) if "[" in text else text


class Substitution(Struct, frozen=True, gc=False):
    """One edit of a formula's text: where it starts, and how many characters it removed and added.

    `name` is that of the value that was put in, or None if a typeset sign was replaced with a longer plain one.
    """

    start: int
    removed: int
    added: int
    name: str | None


class NameSyntax(ABC):
    """How a dialect writes the names of values, and comments, in one rules version."""

    def __init__(self, name: str, comment: str, rules: int) -> None:
        """`name` is a pattern for the start of a name, and `comment` is one for the possible start of a comment."""
        self.rules = rules
        self.next_mark = re.compile(rf"\[\[|{LABEL}|(?P<name>{name})|(?P<comment>{comment})").search

    @abstractmethod
    def fill(self, source: "SourceText", start: int) -> None:
        """Replace the name at `start` with its value. Raises `BadFormula`."""

    @abstractmethod
    def is_comment(self, source: "SourceText", start: int) -> bool:
        """Return whether the comment starts here. Raises `BadFormula` if it would hide part of the formula."""


class SourceText:
    """A formula's text while its values are being substituted.

    After `fill`, `text` is ready for the parser, and `used` holds the values that the record must store. `comment`
    is the text that was removed from the end, and `rules` is the lowest rules version that gives the same outcome.
    """

    __slots__ = ("_open", "answers", "character", "comment", "edits", "rules", "start", "text", "used", "values")

    def __init__(self, formula: str, start: int, values: Values, character: str | None = None) -> None:
        """`start` is where the formula's chat command ends. `character` says whose the values are, if that is known."""
        self.text = unpaste(formula[start:])
        self.values = values
        self.character = character
        self.used: dict[str, Value] = {}
        #: The answer that each prompt was given.
        self.answers: dict[str, str] = {}
        self.comment = ""
        self.rules = 1
        self.start = start
        #: The edits in the order made: the values from left to right, and then the typeset signs from left to right.
        self.edits: list[Substitution] = []
        #: The substituted values that the scan is now inside, outermost first. Each is the length of the text that
        #: follows it, and its name.
        self._open: list[tuple[int, str]] = []

    def fill(self, names: NameSyntax) -> None:
        """Substitute every value, and remove the comment.

        The position of a `BadFormula` from this or any later stage must be corrected with `as_typed`.
        """
        self._check_characters()
        at = 0
        while mark := names.next_mark(self.text, at):
            at = mark.start()
            while self._open and at >= self.end_of_value():
                self._open.pop()
            if mark.lastgroup == "name":
                names.fill(self, at)
            elif mark.lastgroup == "comment" and names.is_comment(self, at):
                if second := _NEXT_ROLL.search(self.text, at):
                    raise BadFormula("This line starts another command. Send one roll at a time.", second.start(1))
                self.text, self.comment = self.text[:at], self.text[at:]
                break
            else:
                at = mark.end()
        if names.rules > 1 and not self.text.isascii():
            self._replace_typeset()

    def _replace_typeset(self) -> None:
        """Replace the full-width and typeset characters that stand outside labels with their plain forms."""
        grown = 0

        def plain_form(found: re.Match[str]) -> str:
            nonlocal grown
            if not found[1]:
                return found[0]
            self.rules = 2
            if len(form := PLAIN_FORMS[found[1]]) > 1:
                self.edits.append(Substitution(found.start() + grown, 1, len(form), None))
                grown += len(form) - 1
            return form

        self.text = _TYPESET_OR_LABEL.sub(plain_form, self.text)

    def is_in_label(self, position: int) -> bool:
        """Return whether a label is open at this position. A value that is put in later may still close it."""
        before = _LABELS.sub("", self.text[:position])
        return before.rfind("[") > before.rfind("]")

    def end_of_value(self) -> int:
        """Return where the value that is being scanned ends. Outside any value, return where the text ends."""
        return len(self.text) - self._open[-1][0] if self._open else len(self.text)

    def after_values(self) -> str:
        """Return the typed text that follows the values being scanned. Outside any value, return ""."""
        return self.text[len(self.text) - self._open[0][0] :] if self._open else ""

    def use_value(self, name: str) -> str:
        """Record that the formula uses this value, which must exist, and return it as text."""
        value = self.used[name] = self.values[name]
        if isinstance(value, str):
            return unpaste(value[: MAX_FORMULA + 1])
        return str(value) if isinstance(value, int) else f"{Decimal(repr(tidy(value))):f}"

    def missing(self, name: str, position: int, advice: str = "") -> BadFormula:
        """Return the error for a name that has no value."""
        # The time to find similar names grows with their length and number. The sender chooses both, so both are
        # limited.
        near = did_you_mean(name, islice(self.values, 5_000 // (len(name) + 1))) if len(name) <= 60 else ""
        advice = advice or near or " Add it to the character's sheet or the roll's data."
        return BadFormula(f"No value is named {quoted(name)}.{advice}", position, missing=name)

    def substitute(self, start: int, end: int, name: str, value: str) -> None:
        """Replace the name between `start` and `end` with a value."""
        if self._open and any(name == outer for _, outer in self._open):
            raise BadFormula(f"{quoted(name)} refers to itself. Give it a value that does not.", start)
        if len(self._open) >= MAX_DEPTH:
            raise BadFormula(f"Values may refer to one another {MAX_DEPTH} deep. Write some of them out.", start)
        if len(self.edits) >= MAX_NAMES:
            raise BadFormula(f"A formula may use names {MAX_NAMES:,} times. Write some of them out.", start)
        if self.start + len(self.text) - (end - start) + len(value) > MAX_FORMULA:
            raise BadFormula(f"With {quoted(name)} put in, this passes {MAX_FORMULA:,} characters. Shorten it.", start)
        self._open.append((len(self.text) - end, name))
        self.edits.append(Substitution(start, end - start, len(value), name))
        self.text = self.text[:start] + value + self.text[end:]
        if not value.isascii():
            self._check_characters()

    def as_typed(self, error: BadFormula) -> BadFormula:
        """Return the error with its position moved to the text that the user typed.

        An error inside a substituted value points at that value's name, and its message says which value it was in.
        """
        position, within = error.position, ""
        for edit in reversed(self.edits):
            if position >= edit.start + edit.added:
                position += edit.removed - edit.added
            elif position >= edit.start:
                position = edit.start
                if edit.name is not None:
                    within = within or f"In the value of {quoted(edit.name)}: "
        return BadFormula(within + error.message, self.start + position, missing=error.missing)

    def _check_characters(self) -> None:
        if not self.text.isascii() and (broken := _SURROGATE.search(self.text)):
            raise BadFormula("This is half of a character. Delete it, and type it again.", broken.start())
