"""Checks that a roll is the one that its request asked for. There is no I/O here."""

import re

from rollbridge.ledger.records import Roll, RollRecord
from rollbridge.protocol.replies import Entry
from rollbridge.protocol.requests import RollRequest
from rollbridge.systems import SYSTEMS, BadFormula, Sources, Visibility
from rollbridge.systems.chat_commands import more_hidden, read_command
from rollbridge.systems.macros.names import is_character, split_owner
from rollbridge.systems.values import overlay

from .record_checks import plan_of

# A macro can be blind only by a blind command, or by text that a name or an answer brings in.
_MAY_BE_BLIND = re.compile(r"/b|#|[@%?]\{", re.IGNORECASE)


def first_mismatch(
    request: RollRequest, entry: Entry, roll: Roll | None, default_system: str, roll_tables: Sources | None
) -> str | None:
    """Name the first part of the request that a checked entry does not match. `roll` is None while it is hidden."""
    record = entry.record
    assert isinstance(record, RollRecord)
    # A host who has seen the nonce could invent witnesses, so only a request that asked for them may have an intent.
    nonce = entry.intent.nonce if entry.intent and request.witnessed else record.nonce
    asked = _visibility_of_text(request, roll, roll_tables)
    echoes = {
        "id": record.id == request.id,
        "commit": record.commit == request.commit,
        "nonce": nonce == request.nonce,
        "visibility": record.visibility == more_hidden(request.visibility or "public", asked or record.visibility),
        "purpose": record.purpose == request.purpose,
        "call": record.call == request.call,
        "choice to show the total": (record.shown is None) == (request.show is None),
    }
    if roll:
        echoes |= {
            "formula": roll.formula == request.formula,
            "system": roll.system == (request.system or default_system),
            "label": roll.label == request.label,
            "character": roll.character == request.character,
            "target": roll.target == request.target,
            "data": _echoes_data(request, roll, roll_tables),
        }
    return next((part for part, echoed in echoes.items() if not echoed), None)


def _visibility_of_text(request: RollRequest, roll: Roll | None, roll_tables: Sources | None) -> Visibility | None:
    """Return the visibility that the text itself asks for, or None if only the service can know it."""
    if not ((system := SYSTEMS.get(request.system or "")) and system.reads_macros):
        try:
            return read_command(request.formula)[0]
        except BadFormula:  # The command may be a newer release's.
            return None
    if not roll:
        return None if _MAY_BE_BLIND.search(request.formula) else "public"
    # A saved macro has a visibility of its own, which no record shows.
    if any(name.startswith("#") for name in roll.data or ()) or not (plan := plan_of(roll, roll_tables)):
        return None
    return plan.visibility


def _echoes_data(request: RollRequest, roll: Roll, roll_tables: Sources | None) -> bool:
    # The record holds just the values used, so read the formula again: a value left out can change a roll too.
    values = sent = request.data or {}
    used = roll.data or {}
    if (system := SYSTEMS.get(roll.system)) and (request.character or system.reads_macros):
        added = {name: value for name, value in used.items() if request.character or _is_from_the_table(name)}
        values = dict(overlay(system, added, sent))
    try:
        plan = plan_of(roll, roll_tables, values)
    except BadFormula:
        return False
    if plan:
        return dict(plan.used) == used
    return all(sent.get(name, value) == value for name, value in used.items())


def _is_from_the_table(name: str) -> bool:
    """Say whether the service may add this value to any macro: a saved macro, or a value of a character by name."""
    return name.startswith("#") or is_character(split_owner(name)[0])
