"""Reads a change to one value as a person types it."""

import re

from rollbridge.dice import tidy
from rollbridge.protocol.requests import ValueChange

_CHANGE = re.compile(r"(?:(?P<sign>[-+])|=\s*(?P<to>[-+]?))\s*(?P<number>[0-9]{1,15}(?:\.[0-9]{1,10})?)\Z")
_LONGEST = 500


def parse_value_change(text: str) -> ValueChange | None:
    """Read `hp -7`, `hp +3` or `hp =12` as a `value` with `by` or `to`. Return None for any other text."""
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    if len(text) > _LONGEST or not ((found := _CHANGE.search(text)) and (value := text[: found.start()].strip())):
        return None
    number = tidy(float((found["sign"] or found["to"]) + found["number"]))
    return ValueChange(value, by=number) if found["sign"] else ValueChange(value, to=number)
