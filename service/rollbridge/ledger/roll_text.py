"""The parts of a roll's line of text. A local roll and a table's record are worded alike, so both use these."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from rollbridge.dice import Result
from rollbridge.systems import Target, TargetVerdict, Values, Visibility
from rollbridge.systems.base import total_verdict

from .records import Roll, Shown
from .text import one_line

SpanKind = Literal[
    "plain", "name", "italic", "detail", "result", "note", "hidden", "event", "good_grade", "plain_grade"
]

#: What a display says beside a hidden roll's `shown`, until the roll is revealed.
HOSTS_WORD = "the host's word until it is revealed"
VERDICT_WORDS: dict[TargetVerdict, str] = {
    "pass": "passed",
    "tainted": "passed, tainted",
    "fail": "failed",
    "tie": "tied",
}


class Span(NamedTuple):
    """A piece of a line. A display picks its style from `kind`, and for a result from the roll's `outcome` too."""

    text: str
    kind: SpanKind = "plain"
    outcome: str | None = None


def plain_text(spans: Iterable[Span]) -> str:
    """Join the spans into one line that has no control characters."""
    return "".join(one_line(span.text) for span in spans)


def heading(who: str | None, *reasons: str | None) -> list[Span]:
    """Say who rolled and what for, as in "Mara (Stealth): ", or as much of that as is known."""
    why = "; ".join(dict.fromkeys(filter(None, reasons)))
    if not who:
        return [Span(why and f"{why}: ")]
    return [Span(who, "name"), Span(f" ({why}): " if why else ": ")]


def breakdown(description: str, result: Result) -> list[Span]:
    """Split a system's description of a result into the steps, and the total or outcome that they come to."""
    text = one_line(description)
    cut = max(text.rfind(sign) + len(sign) if sign in text else 0 for sign in (" -> ", " = "))
    return [Span(text[:cut]), Span(text[cut:], "result", result.outcome)] if cut else [Span(text)]


def overrides_note(names: Iterable[str] | None, data: Values | None) -> str | None:
    """List the values that were given in place of a sheet's, or return None if there are none."""
    given = ", ".join(f"{name}={(data or {}).get(name)}" for name in names or ())
    return f"overrides {given}" if given else None


def unapplied_note(roll: Roll, visibility: Visibility) -> str | None:
    """Return the warning for a roll whose effects did not change its sheet, because it is hidden."""
    is_waiting = visibility != "public" and roll.character and roll.result.effects
    return "the sheet changes only when a GM applies it" if is_waiting else None


def target_note(roll: Roll) -> str | None:
    """Say whether a roll hit its own target, as in "hit, against 15", or return None if it has no target."""
    if roll.target is None or not (verdict := total_verdict(roll.result.total, roll.target)):
        return None
    return f"{'hit' if verdict == 'pass' else 'miss'}, against {roll.target}"


def shown_text(shown: Shown) -> str:
    """Return what a hidden roll shows to everyone."""
    return str(shown.total if shown.outcome is None else shown.outcome)


def target_text(target: Target, *, under: bool) -> str:
    """Word a call's target, as in "15", "7X3" or "45 or less"."""
    return f"{target} or less" if under else str(target)


def notes(*texts: str | None) -> list[Span]:
    """Put each text that is not empty in square brackets, to follow a roll's line."""
    return [Span(f" [{text}]", "note") for text in texts if text]
