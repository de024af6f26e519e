"""Reads a formula before it is known whose values it will use, as a GM's call for a roll must."""

from collections.abc import Callable

from rollbridge.systems.base import BadFormula, Plan, System, Value, Values

from .game import Game

_STAND_IN, _MOST_STAND_INS = 4, 16  # Every score of both games may be 4.


def read_with_stand_ins(system: System, read: Callable[[Values], Plan]) -> Plan | None:
    """Call `read`, with a stand-in for each score that it finds missing. Return None if stand-ins will not do.

    Raises `BadFormula` if no character could roll the formula.
    """
    values: dict[str, Value] = {}
    while True:
        try:
            return read(values)
        except BadFormula as error:
            if error.missing is None:
                raise
            # In dice notation a value may be any text, so no number can stand in for it.
            if not isinstance(system, Game) or error.missing in values or len(values) == _MOST_STAND_INS:
                return None
            values[error.missing] = _STAND_IN
