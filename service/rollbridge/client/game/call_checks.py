"""Checks that a call is the one that was asked for, and that the entries given for a call can all be true."""

from collections.abc import Sequence
from itertools import pairwise

from rollbridge.client.errors import Unsound
from rollbridge.client.record_checks import reporting_as_unsound
from rollbridge.ledger.records import CallRecord, CloseRecord, Opponent, RollRecord, SealedTarget
from rollbridge.ledger.verifier.game.calls import TrackedCall
from rollbridge.protocol.calls import CallRequest, OpponentRequest
from rollbridge.protocol.replies import Entry
from rollbridge.systems import SYSTEMS, BadFormula, BadValue, ReadOptions, System, Target
from rollbridge.systems.games import Game, read_with_stand_ins
from rollbridge.systems.macros import choose_system


def first_call_mismatch(request: CallRequest, entry: Entry, default_system: str) -> str | None:
    """Name the first part of the request that a call's checked entry does not match."""
    record = entry.record
    assert isinstance(record, CallRecord)
    opponent = request.target.seat if isinstance(request.target, OpponentRequest) else None
    seats = {*(request.seats or record.seats), *filter(None, [opponent])}
    echoes = {
        "id": record.id == request.id,
        "purpose": record.purpose == request.purpose,
        "system": record.system == (request.system or choose_system(request.formula, default_system)),
        "list of seats": set(record.seats) == seats,
        "seal": bool(record.sealed) == request.sealed,
        "blindness": record.blind == request.blind,
        "direction": record.under == request.under,
    }
    if system := SYSTEMS.get(record.system):  # Only a newer release can say what another system makes of a target.
        target = entry.contents.target if isinstance(entry.contents, SealedTarget) else record.target
        try:
            due_formula, due_target = _formula_and_target(system, request)
        except BadValue:
            return "target"
        echoes |= {"target": target == due_target, "formula": record.formula == due_formula}
    return next((part for part, echoed in echoes.items() if not echoed), None)


def _formula_and_target(system: System, request: CallRequest) -> tuple[str, Target | Opponent | None]:
    """Return what the call must hold. In a game, an open target is in the formula too. Raises `BadValue`."""
    formula = request.formula
    if isinstance(asked := request.target, OpponentRequest):
        return formula, Opponent(asked.seat, asked.formula or None, asked.roll)
    stated = _stated_target(system, formula)
    if asked is None:
        return formula, stated
    target = system.read_target(asked)
    return (formula if request.sealed or stated is not None else system.with_target(formula, target)), target


def _stated_target(system: System, formula: str) -> Target | None:
    """Return the DC or the test that a game's formula has in it, whatever the character."""
    if not isinstance(system, Game):
        return None
    try:
        plan = read_with_stand_ins(system, lambda values: system.read(formula, values, ReadOptions()))
    except BadFormula:
        return None
    return plan.stated_target() if plan else None


def check_call_entries(seq: int, entries: Sequence[Entry]) -> CallRecord:
    """Check that the entries are in order, and that each seat gave one answer that it could. Return the call."""
    records = [entry.record for entry in entries]
    call = next((record for record in records if record.seq == seq), None)
    if not isinstance(call, CallRecord) or any(first.seq >= second.seq for first, second in pairwise(records)):
        raise Unsound(f"The service's answer is not the call at record {seq} and what followed it, in order.")
    with reporting_as_unsound(seq):
        tracked = TrackedCall.of(call)
    for record in records:
        with reporting_as_unsound(record.seq):
            if isinstance(record, RollRecord) and record.call == seq:
                tracked.check_answer(record)
                tracked.waiting.remove(record.seat)
            elif isinstance(record, CloseRecord) and record.call == seq:
                tracked.close()
    return call
