"""Says in a few words what an edit changed on a sheet."""

from collections.abc import Iterator

from rollbridge.ledger.records import Sheet
from rollbridge.systems import System, Value

_MAX_LISTED = 8
_MAX_CHARACTERS = 40


def describe_changes(system: System, old: Sheet, new: Sheet, new_owner: str) -> str:
    """Return words such as "hp 10 → 7; added dex 3; changed the notes". `new_owner` is the name of the new owner."""
    changes = list(_value_changes(system, old, new))
    if len(changes) > _MAX_LISTED:
        changes[_MAX_LISTED - 1 :] = [f"{len(changes) - _MAX_LISTED + 1:,} more values"]
    if old.notes != new.notes:
        changes.append(f"{'added' if not old.notes else 'changed' if new.notes else 'removed'} the notes")
    if old.owner != new.owner:
        changes.append(f"gave it to {new_owner}")
    return "; ".join(changes)


def _value_changes(system: System, old: Sheet, new: Sheet) -> Iterator[str]:
    for name in new.values | old.values:
        before, after = old.values.get(name), new.values.get(name)
        if before == after:
            continue
        label = _shorten(system.value_label(name))
        if after is None:
            yield f"removed {label}"
        elif before is None:
            yield f"added {label} {_shown(after)}"
        elif _shown(before) == _shown(after):
            yield f"changed {label}"
        else:
            yield f"{label} {_shown(before)} → {_shown(after)}"


def _shown(value: Value) -> str:
    return f'"{_shorten(value)}"' if isinstance(value, str) else str(value)


def _shorten(text: str) -> str:
    return text if len(text) <= _MAX_CHARACTERS else f"{text[: _MAX_CHARACTERS - 1]}…"
