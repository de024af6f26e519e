"""The code that the two games share. Their formulas are made of words, and the names of their values ignore case."""

from .game import Game
from .lookups import NoQuery, Range
from .names import ANY_NUMBER, Bounds, collapse_spaces, fold, quote
from .reader import FormulaReader, NamedValue, SumTerm, format_sum
from .stand_ins import read_with_stand_ins

__all__ = [
    "ANY_NUMBER",
    "Bounds",
    "FormulaReader",
    "Game",
    "NamedValue",
    "NoQuery",
    "Range",
    "SumTerm",
    "collapse_spaces",
    "fold",
    "format_sum",
    "quote",
    "read_with_stand_ins",
]
