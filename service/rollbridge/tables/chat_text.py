"""Writes the lines of chat that describe rolls."""

import logging

from rollbridge.dice import Result
from rollbridge.ledger.calls import answer_note
from rollbridge.ledger.records import CallRecord, IntentRecord, Roll, RollRecord
from rollbridge.ledger.roll_text import HOSTS_WORD, shown_text, target_note, unapplied_note
from rollbridge.ledger.witnesses import grade_of, listed, witness_names
from rollbridge.systems import Plan, Visibility

_log = logging.getLogger(__name__)

_HIDDEN: dict[Visibility, str] = {"gm": "hidden roll", "blind": "blind roll"}


def _breakdown(plan: Plan, result: Result) -> str:
    try:
        return plan.describe(result)
    except Exception as error:
        # Drawn faces are always logged, or an error would be a free retry. The error's message might show them.
        _log.error("A roll could not be put into words (%s).", type(error).__name__)
        return " ".join(str(part) for part in ("rolled", result.total, result.outcome) if part is not None)


def _notes(*notes: str | None) -> str:
    text = "; ".join(filter(None, notes))
    return text and f" ({text})"


def _purpose(purpose: str | None) -> str | None:
    return purpose and f"for: {purpose}"


def grade_note(record: RollRecord, intent: IntentRecord | None) -> str | None:
    """Return the words for a roll's grade. An ordinary roll that is not witnessed has none."""
    grade = grade_of(record, intent)
    if intent is None or grade in ("not_witnessed", "server_seeded"):
        return "server-seeded" if grade == "server_seeded" else None
    names = listed(witness_names(intent, record.secrets or (), answered=grade == "witnessed").values())
    return f"witnessed by {names}" if grade == "witnessed" else f"partly witnessed: no answer from {names}"


def roll_line(
    name: str,
    record: RollRecord,
    plan: Plan,
    roll: Roll,
    grade: str | None,
    call: CallRecord | None,
    *,
    borrowed: bool = False,
) -> str:
    """Return a roll's line for those who may see it.

    If its character is `borrowed` from another seat, the line names the roller too.
    """
    line = f"{roll.character or name}{_notes(roll.label) if roll.label else ''}: {_breakdown(plan, roll.result)}"
    purpose, visibility = record.purpose, record.visibility
    if not (grade or purpose or roll.overrides or borrowed or call) and visibility == "public" and roll.target is None:
        return line
    data = roll.data or {}
    overrides = ", ".join(f"{key} = {data[key]}" for key in roll.overrides or ())
    return line + _notes(
        target_note(roll),
        answer_note(call, record.seat, roll) if call else None,
        f"rolled by {name}" if borrowed else None,
        _HIDDEN.get(visibility),
        f"everyone sees {shown_text(record.shown)}" if record.shown else None,
        unapplied_note(roll, visibility),
        _purpose(purpose),
        overrides and f"in place of the sheet's: {overrides}",
        grade,
    )


def sealed_line(name: str, record: RollRecord, grade: str | None) -> str:
    """Return a hidden roll's line for those who may not see it. It is not given the roll, so it cannot leak it."""
    shown = f": {shown_text(record.shown)}" if record.shown else ""
    answers = None if record.call is None else f"answers call #{record.call}"
    notes = _notes(shown and HOSTS_WORD, answers, _purpose(record.purpose), grade)
    return f"{name} made a {_HIDDEN[record.visibility]}{shown}{notes}."


def reveal_line(by: str, seq: int, line: str, roller: str, nearby: int, minutes: int, *, at_least: bool) -> str:
    """Return a reveal's line, which says how many other hidden rolls the roller could have picked from."""
    count = f"{'at least ' * at_least}{nearby if nearby or at_least else 'no'} other hidden roll{'s' * (nearby != 1)}"
    return f"{by} revealed roll #{seq}. {line}. {roller} made {count} within {minutes} minutes of it."


def keep_line(by: str, seq: int, roller: str, plan: Plan, result: Result) -> str:
    """Return the line for the choice of dice that finishes a pending roll."""
    return f"{roller}: {_breakdown(plan, result)} (roll #{seq}, dice chosen by {by})"
