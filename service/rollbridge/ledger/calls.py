"""Judges the answers to a call. A verdict is only for display, and is in no record.

`clients/js/` has the same rules for JavaScript.
"""

from collections.abc import Callable

from rollbridge.dice import Number
from rollbridge.systems import SYSTEMS, BadFormula, Target, TargetVerdict
from rollbridge.systems.base import total_verdict
from rollbridge.systems.chat_commands import read_command
from rollbridge.systems.games import Game

from .records import CallRecord, Opponent, Roll, Shown
from .roll_text import VERDICT_WORDS, target_text
from .witnesses import listed

MAX_CALLED = 100

_MOST_NAMED = 8
_OUTCOMES: dict[str | None, TargetVerdict] = {
    **dict.fromkeys(("success", "resisted"), "pass"),
    **dict.fromkeys(("failure", "botch", "succumbed", "dissolute"), "fail"),
    "tainted": "tainted",
}


def called_formula(call: CallRecord, seat: str) -> str:
    """Return the formula that a call asks of one of its seats."""
    target = call.target
    return target.formula if isinstance(target, Opponent) and target.seat == seat and target.formula else call.formula


def is_changed(call: CallRecord, seat: str, roll: Roll) -> bool:
    """Say whether an answer differs from what was asked in more than its spaces, letter case and chat command."""
    return (roll.system, _bare(roll.formula)) != (call.system, _bare(called_formula(call, seat)))


def _bare(formula: str) -> str:
    try:
        start = read_command(formula)[1]
    except BadFormula:
        start = 0
    return "".join(formula[start:].split()).lower()


def verdict_of(roll: Roll, target: Target | None, *, under: bool = False) -> TargetVerdict | None:
    """Judge a checked roll against a target, or without one by its own outcome. Return None if neither can be done."""
    if target is None:
        return _OUTCOMES.get(roll.result.outcome)
    if isinstance(system := SYSTEMS.get(roll.system), Game) and roll.rules <= system.rules and not under:
        return system.prepare(roll.formula, roll.data or {}, roll.rules).verdict(roll.result, target)
    return total_verdict(roll.result.total, target, under=under)


def _rank(roll: Roll | Shown) -> tuple[Number, ...] | None:
    if isinstance(roll, Shown):
        return None if roll.total is None else (roll.total, 0)
    return system.rank(roll.result) if (system := SYSTEMS.get(roll.system)) else None


def opposed_verdict(roll: Roll | Shown, other: Roll | Shown, *, under: bool = False) -> TargetVerdict | None:
    """Judge a roll, or what it showed, against the one that opposes it. Return None if either has no total."""
    ours, theirs = _rank(roll), _rank(other)
    if ours is None or theirs is None:
        return None
    return "tie" if ours == theirs else "pass" if (ours < theirs) == under else "fail"


def answer_note(call: CallRecord, seat: str, roll: Roll) -> str:
    """Say what an answer is to, and how it fared if the call's own record has a target that everyone sees."""
    note = f"answers call #{call.seq}" + " with a changed formula" * is_changed(call, seat, roll)
    if call.sealed:
        return f"{note}, whose target was sealed"
    if isinstance(call.target, int | str) and (verdict := verdict_of(roll, call.target, under=call.under)):
        return f"{note}: {VERDICT_WORDS[verdict]}, against {target_text(call.target, under=call.under)}"
    return note


def call_text(call: CallRecord, name_of: Callable[[str], str], sealed_target: Target | None = None) -> str:
    """Word a call in one line. `sealed_target` is for a reader who may see it."""
    target = call.target
    opponent = target.seat if isinstance(target, Opponent) else None
    if isinstance(target, Opponent):
        against = f"against {name_of(opponent)}" if opponent else f"against roll #{target.roll}"
    elif sealed_target is not None:
        against = f"against {target_text(sealed_target, under=call.under)}, which is sealed"
    elif target is not None:
        against = f"against {target_text(target, under=call.under)}"
    else:
        against = "against a sealed target" if call.sealed else ""
    names = [name_of(seat) for seat in call.seats if seat != opponent]
    who = listed(names) if 0 < len(names) <= _MOST_NAMED else f"{len(names)} seats"
    terms = "; ".join(filter(None, (against, "blind" * call.blind)))
    return f"{name_of(call.seat)} calls on {who} for {call.purpose}: {call.formula}{terms and f' ({terms})'}"
