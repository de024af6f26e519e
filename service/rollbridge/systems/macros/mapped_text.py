"""A macro's text while names and answers go in. It knows where each character came from in the text as sent."""

import re
from bisect import bisect_left
from collections.abc import Callable
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from rollbridge.systems.base import BadFormula
from rollbridge.systems.notation.preprocess import quoted

from .limits import MAX_EXPANDED, MAX_INSERTIONS
from .markup import SURROGATE

_HALF_A_CHARACTER = "This is half of a character. Delete it, and type it again."


class Insertion(NamedTuple):
    """A value that was put in, with the span as sent of the outermost name or query that led to it."""

    name: str
    length: int
    start: int
    end: int


class MappedText:
    """`text` is the macro as it now stands, and `sent` is the macro as it was sent."""

    __slots__ = ("_empty", "_origins", "insertions", "sent", "text")

    def __init__(self, sent: str) -> None:
        self.sent = self.text = sent
        self.insertions: list[Insertion] = []
        #: For each character and for the end, its position as sent, or else `~n` if it is from insertion n.
        self._origins = list(range(len(sent) + 1))
        #: The position of each empty value, with its insertion, in order.
        self._empty: list[tuple[int, Insertion]] = []
        if broken := SURROGATE.search(sent):
            raise BadFormula(_HALF_A_CHARACTER, broken.start())

    def substitute(self, pattern: re.Pattern[str], value_of: Callable[[re.Match[str]], tuple[str, str] | None]) -> int:
        """Replace each match with a value, and return the position of the first that was replaced, or else -1.

        `value_of` gives the value's name and text, or None to leave the match. If this raises, `text` is as it was.
        """
        texts: list[str] = []
        origins: list[int] = []
        empty: list[tuple[int, Insertion]] = []
        at, length, first = 0, len(self.text), -1
        for match in pattern.finditer(self.text):
            if not (found := value_of(match)):
                continue
            (name, value), (start, end) = found, match.span()
            if (length := length + len(value) - (end - start)) > MAX_EXPANDED:
                raise BadFormula(
                    f"With {quoted(name)} put in, this passes {MAX_EXPANDED:,} characters. Shorten it.", start
                )
            if len(self.insertions) >= MAX_INSERTIONS:
                raise BadFormula(f"A macro may use names {MAX_INSERTIONS:,} times. Write some of them out.", start)
            if SURROGATE.search(value):
                raise BadFormula(f"In the value of {quoted(name)}: {_HALF_A_CHARACTER}", start)
            first = first if texts else start
            empty += self._empty_values(at, start, len(origins) - at)
            texts += (self.text[at:start], value)
            origins += self._origins[at:start]
            origins += [~len(self.insertions)] * len(value)
            self.insertions.append(Insertion(name, len(value), self.sent_span(start)[0], self.sent_span(end - 1)[1]))
            if not value:
                empty.append((len(origins), self.insertions[-1]))
            at = end
        if texts:
            self._empty = empty + self._empty_values(at, len(self.text), len(origins) - at)
            self.text = "".join(texts) + self.text[at:]
            self._origins = origins + self._origins[at:]
        return first

    def _empty_values(self, start: int, end: int, shift: int = 0) -> list[tuple[int, Insertion]]:
        """Return the empty values from `start` to `end`, both included, with their positions shifted."""
        first, last = (bisect_left(self._empty, at, key=itemgetter(0)) for at in (start, end + 1))
        return [(position + shift, insertion) for position, insertion in self._empty[first:last]]

    def whole_values(self, start: int, end: int) -> list[tuple[int, int, str]]:
        """Return, in order, the span and the name of each value here that went in as it is, with no names in it."""
        values = [(position, position, insertion.name) for position, insertion in self._empty_values(start, end)]
        for origin, run in groupby(self._origins[start:end]):
            length = sum(1 for _ in run)
            if origin < 0 and length == self.insertions[~origin].length:
                values.append((start, start + length, self.insertions[~origin].name))
            start += length
        return sorted(values, key=itemgetter(0, 1))

    def break_lines(self, line_break: re.Pattern[str]) -> None:
        """Write each line break as a line feed. Spaces after it make up the length, so that no position moves."""
        self.text = line_break.sub(lambda found: "\n".ljust(len(found[0])), self.text)

    def insertion_at(self, position: int) -> Insertion | None:
        """Return the value that the character at this position is from, or None if it was sent as it is."""
        origin = self._origins[position]
        return self.insertions[~origin] if origin < 0 else None

    def sent_span(self, position: int) -> tuple[int, int]:
        """Return the start and the end, in the text as sent, of whatever gave the character at this position."""
        if insertion := self.insertion_at(position):
            return insertion.start, insertion.end
        return self._origins[position], self._origins[position] + 1

    def sent_range(self, start: int, end: int) -> tuple[int, int] | None:
        """Return the span as sent that gave this span, or None if either end of it is inside a value.

        Text that is added where only an empty value stands takes that value's place.
        """
        before = [self.sent_span(at - 1)[1] if at else 0 for at in (start, end)]
        after = [self.sent_span(at)[0] for at in (start, end)]
        if before[0] > after[0] or before[1] > after[1]:
            return None
        return (before[0], after[0]) if start == end else (after[0], before[1])

    def as_sent(self, error: BadFormula) -> BadFormula:
        """Return the error with its position in the text as sent. If it is inside a value, its message names that."""
        position = min(error.position, len(self.text))
        insertion = self.insertion_at(position)
        within = f"In the value of {quoted(insertion.name)}: " if insertion else ""
        return BadFormula(within + error.message, self.sent_span(position)[0], missing=error.missing)
