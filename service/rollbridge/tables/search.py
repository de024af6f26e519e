"""Decides which records a search finds. It looks only at what the seat may see, or a match would be a leak."""

import re
from collections.abc import Callable
from typing import get_args

from rollbridge.ledger.records import (
    CallRecord,
    PrivateSheetRecord,
    Record,
    RevealRecord,
    Roll,
    RollRecord,
    SealedSheet,
    SheetRecord,
    UnsealRecord,
)
from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.requests import RecordQuery

from .rows import Row, Viewer

_KINDS = [str(kind.__struct_config__.tag) for kind in get_args(Record)]

_CHAT_COMMAND = re.compile(r"^\s*/[^\W\d]+", re.MULTILINE)
_SPACED_SIGN = re.compile(r" ?([-+*/]) ?")
_NUMBER = re.compile(r"\b[0-9]+\b")
_DICE = re.compile(r"(?<![\w.])([0-9]*)d([0-9]+|f|%)")


class Search:
    """One seat's query, made ready to test many records."""

    def __init__(self, query: RecordQuery, viewer: Viewer) -> None:
        self._query = query
        self._viewer = viewer
        self._words = set((query.q or "").casefold().split())
        self._character = (query.character or "").casefold()
        self._kinds = _kinds_in(query.kind) if query.kind else _KINDS
        #: Whether the filters leave out every intent, so that a witnessed roll must bring its own.
        self.skips_intents = bool(self._words or self._character or query.visibility) or "intent" not in self._kinds
        #: Whether `matches` asks for the names of rollers.
        self.reads_names = bool(self._words)

    def matches(self, row: Row, roller_of: Callable[[Row], str]) -> bool:
        """Whether a record passes all of the query's filters. `roller_of` names the roller of a roll or a reveal."""
        query = self._query
        if (
            (query.since is not None and row.time < query.since)
            or (query.until is not None and row.time >= query.until)
            or query.seat not in (None, row.seat)
            or query.visibility not in (None, row.visibility)
            or row.kind not in self._kinds
            or (self.skips_intents and row.kind == "intent")
        ):
            return False
        if not (self._words or self._character):
            return True
        match row.record():
            case RollRecord(purpose=purpose, roll=roll):
                roll = roll or row.roll_for(self._viewer)
            case RevealRecord(roll=roll):
                purpose = None
            case SheetRecord(name=name) | UnsealRecord(contents=SealedSheet(name=name)):
                return not self._words and self._character == name.casefold()
            case PrivateSheetRecord() if not self._words and (hidden := row.contents_for(self._viewer)):
                return isinstance(sealed := hidden.read(), SealedSheet) and self._character == sealed.name.casefold()
            case CallRecord(purpose=purpose):
                return not self._character and self._has_words(None, purpose)
            case _:
                return False
        if self._character and self._character != ((roll and roll.character) or "").casefold():
            return False
        return not self._words or self._has_words(roll, f"{roller_of(row)} {purpose or ''}")

    def _has_words(self, roll: Roll | None, public_text: str) -> bool:
        text = " ".join([public_text, *filter(None, (roll.label, roll.character) if roll else ())]).casefold()
        if not (missing := [word for word in self._words if word not in text]) or roll is None:
            return not missing
        formula = _SPACED_SIGN.sub(r"\1", _CHAT_COMMAND.sub("", roll.formula.casefold()))
        whole = {*_dice_words(formula), *_NUMBER.findall(formula)}
        return all(word in (whole if word.isdigit() or _DICE.fullmatch(word) else formula) for word in missing)


def _dice_words(formula: str) -> set[str]:
    """Return the words that find a formula's dice: `3d6` and `d6` for 3d6, but neither for 13d66."""
    return {word for count, sides in _DICE.findall(formula) for word in (f"{count or 1}d{sides}", f"d{sides}")}


def _kinds_in(text: str) -> list[str]:
    kinds = [kind.strip().lower() for kind in text.split(",")]
    if not set(kinds) <= set(_KINDS):
        raise RequestError("bad_request", f'"kind" takes any of these, with commas between: {", ".join(_KINDS)}.')
    return kinds
