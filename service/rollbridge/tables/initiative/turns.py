"""Whose turn it is, to a GM and to everyone else.

A hidden combatant's turn makes no record, since its place in the order would show. The table goes on seeing the turn of
the last combatant before it that is not hidden.
"""

from typing import NamedTuple

from msgspec.structs import replace

from rollbridge.ledger.initiative import public_order
from rollbridge.ledger.records import Combatant, TurnRecord
from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.initiative import Initiative, TurnRequest
from rollbridge.tables import facts
from rollbridge.tables.access import Caller, admit_gm, admit_viewer
from rollbridge.tables.facts import HiddenTurn, InitiativeState
from rollbridge.tables.transaction import Transaction


class Turn(NamedTuple):
    """A round, and the id of the combatant that acts, if the order has any."""

    round: int
    turn: str | None


def current_fight(transaction: Transaction) -> InitiativeState | None:
    """Return the fight that is under way."""
    transaction.need([facts.INITIATIVE, facts.HIDDEN_TURN])
    state = transaction.initiative()
    return state if state and state.round else None


def no_fight() -> RequestError:
    """Return the refusal of a request that needs a fight."""
    return RequestError("no_fight", "No fight is under way. Roll initiative first.")


def gm_turn(transaction: Transaction, state: InitiativeState) -> Turn:
    """Return whose turn it really is."""
    hidden = transaction.hidden_turn()
    return Turn(hidden.round, hidden.turn) if hidden and hidden.seq == state.seq else Turn(state.round, state.turn)


def stepped(order: list[Combatant], start: Turn, steps: int) -> Turn:
    """Return the turn that comes some steps after `start`, or before it. Nothing comes before the very first."""
    ids = [combatant.id for combatant in order]
    if start.turn not in ids:
        return start
    rounds, place = divmod(max((start.round - 1) * len(ids) + ids.index(start.turn) + steps, 0), len(ids))
    return Turn(rounds + 1, ids[place])


def public_turn(order: list[Combatant], turn: Turn) -> Turn:
    """Return the turn that everyone sees."""
    shown = [place for place, combatant in enumerate(order) if not combatant.hidden]
    if not shown:
        return Turn(min(turn.round, 1), None)
    now = next(place for place, combatant in enumerate(order) if combatant.id == turn.turn)
    if earlier := [place for place in shown if place <= now]:
        return Turn(turn.round, order[earlier[-1]].id)
    return Turn(turn.round - 1, order[shown[-1]].id) if turn.round > 1 else Turn(1, order[shown[0]].id)


def store_turn(transaction: Transaction, state: InitiativeState, turn: Turn) -> None:
    """Store a fight, and beside it the real turn if that is not the one that everyone sees."""
    is_hidden = turn != (state.round, state.turn)
    transaction.changes[facts.INITIATIVE] = state
    transaction.changes[facts.HIDDEN_TURN] = (
        HiddenTurn(turn.round, turn.turn, state.seq) if turn.turn and is_hidden else None
    )


def read_initiative(transaction: Transaction, caller: Caller) -> Initiative:
    """Return the fight as the caller may see it."""
    transaction.reads.update((facts.INITIATIVE, facts.HIDDEN_TURN))
    viewer = admit_viewer(transaction, caller)
    if not (state := transaction.initiative()):
        return Initiative(0, [])
    if viewer.role != "gm":
        return Initiative(state.round, public_order(state.order), state.turn, state.seq)
    turn = gm_turn(transaction, state)
    return Initiative(turn.round, state.order, turn.turn, state.seq)


def pass_turn(transaction: Transaction, caller: Caller, request: TurnRequest) -> Initiative:
    """Give the turn to the next combatant or to the last one, unless it has moved since the caller saw it."""
    admit_gm(transaction, caller, "pass the turn")
    assert caller.seat
    transaction.require_open(room=True)
    if not (state := current_fight(transaction)):
        raise no_fight()
    now = gm_turn(transaction, state)
    if request.round in (None, now.round) and request.turn in (None, now.turn):
        turn = stepped(state.order, now, 1 if request.step == "next" else -1)
        shown = public_turn(state.order, turn)
        if shown.turn and shown != (state.round, state.turn):
            name = next(combatant.name for combatant in state.order if combatant.id == shown.turn)
            record = TurnRecord(caller.seat, shown.round, shown.turn, **transaction.envelope())
            row = transaction.append(record, f"Round {shown.round}: it is the turn of {name}.")
            state = replace(state, round=shown.round, turn=shown.turn, seq=row.seq)
        store_turn(transaction, state, turn)
    return read_initiative(transaction, caller)
