"""Reading the parts of a record that depend on its kind, so that checkers and displays need not test kinds.

Nothing here checks a record. `clients/js/records.js` has the same readers for JavaScript.
"""

from typing import TypeGuard

from msgspec.structs import replace

from rollbridge.dice import Number, Result

from .records import KeepRecord, Record, ReseedRecord, RevealRecord, Roll, RollRecord, Shown

#: A record that completes an earlier roll, whose seq is in its `of`.
FollowUp = RevealRecord | KeepRecord


def kind_of(record: Record) -> str:
    """Return the `kind` that the record has in JSON."""
    return str(record.__struct_config__.tag)


def is_follow_up(record: Record | None) -> TypeGuard[FollowUp]:
    """Say whether the record completes an earlier roll."""
    return isinstance(record, FollowUp)


def awaits_follow_up(record: Record) -> TypeGuard[RollRecord]:
    """Say whether the record is a roll that a later record may complete: a hidden one, or one with dice to choose."""
    return isinstance(record, RollRecord) and (not record.roll or record.roll.result.outcome == "pending")


def roll_in(record: Record, *, unsealed: Roll | None = None, original: RollRecord | None = None) -> Roll | None:
    """Return the roll that a record stands for, or None if it has no roll or the roll is hidden.

    `unsealed` is a hidden roll, which the service sends beside its record to the seats that may see it. `original` is
    the record that this one follows up. A keep needs it, because a keep holds only the final result.
    """
    match record:
        case RollRecord():
            return record.roll or unsealed
        case RevealRecord():
            return record.roll
        case KeepRecord() if original and original.roll:
            return replace(original.roll, result=record.result)
    return None


def shown_of(result: Result) -> Shown:
    """Return what a hidden roll with this result shows, if it asks to show its total."""
    return Shown(result.total) if result.outcome is None else Shown(outcome=result.outcome)


def parts_of(result: Result) -> list[Number]:
    """Return the total of each of a macro's rolls. Any other roll has no parts."""
    return list(result.detail.get("totals", ())) if result.detail else []


def total_of(result: Result, part: int | None = None) -> Number | None:
    """Return a result's total, or the total of one of its parts, or None if it has no such total."""
    if part is None:
        return result.total
    parts = parts_of(result)
    return parts[part] if 0 <= part < len(parts) else None


def commits_in(record: Record) -> dict[str, str]:
    """Return the commits that a record publishes, by seat id. Any kind with a `seat` and a `next` publishes one."""
    if isinstance(record, ReseedRecord):
        return record.seats
    seat, commit = getattr(record, "seat", None), getattr(record, "next", None)
    return {seat: commit} if seat is not None and commit else {}


def commit_spent_by(record: Record) -> tuple[str, str] | None:
    """Return the seat id and commit of the seed that a record spends, as any with `seat`, `commit` and `next` does."""
    seat, commit = getattr(record, "seat", None), getattr(record, "commit", None)
    return (seat, commit) if seat is not None and commit and hasattr(record, "next") else None
