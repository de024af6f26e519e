"""The decision that starts a fight, changes its order, or ends it."""

from collections.abc import Mapping

from msgspec.structs import replace

from rollbridge.dice import Number, tidy
from rollbridge.ledger.initiative import initiative_text, public_order
from rollbridge.ledger.records import Combatant, InitiativeRecord, SealedOrder
from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.initiative import MAX_COMBATANTS, CombatantEdit, Initiative, InitiativeRequest, NewCombatant
from rollbridge.tables import facts
from rollbridge.tables.access import Caller, admit_gm, admit_viewer
from rollbridge.tables.facts import CompletedRequest, InitiativeState
from rollbridge.tables.resends import earlier_request, request_digest
from rollbridge.tables.rows import HiddenContents, Viewer
from rollbridge.tables.seats import present_seat
from rollbridge.tables.sheets.lookup import find_sheet, keys_of_name
from rollbridge.tables.transaction import Transaction
from rollbridge.tables.validation import check_name

from .turns import Turn, current_fight, gm_turn, no_fight, public_turn, read_initiative, stepped, store_turn

#: The totals that a request's combatants name, by their `roll` and `part`.
Totals = Mapping[tuple[int, int | None], Number]


def change_initiative(
    transaction: Transaction, caller: Caller, request: InitiativeRequest, totals: Totals
) -> Initiative:
    """Make the request's changes, unless it made them before, and return the fight."""
    name, viewer = admit_gm(transaction, caller, "change the initiative"), admit_viewer(transaction, caller)
    id_, digest = request.id or transaction.random_hex(16), request_digest("initiative", request)
    key, state = facts.request_key(viewer.seat, id_), current_fight(transaction)
    if request.id and earlier_request(transaction, key, digest):
        return read_initiative(transaction, caller)
    transaction.require_open(room=not request.end)
    if request.end and (request.start or request.add or request.edit or request.remove):
        raise RequestError("bad_request", '"end" comes alone. Leave out the other changes.')
    old = None if request.start else state
    if request.end:
        order, turn = [], Turn(0, None)
    elif old or request.start or request.add:
        order = _new_order(transaction, viewer, old.order if old else [], request, totals)
        turn = _turn_after(old.order, gm_turn(transaction, old), order) if old else _first_turn(order)
    else:
        raise no_fight()
    is_unchanged = not old if request.end else old is not None and old.order == order
    if is_unchanged:
        return read_initiative(transaction, caller)

    shown, contents = (
        public_turn(order, turn),
        HiddenContents.of(SealedOrder(order, salt=transaction.random_hex(32)), ""),
    )
    record = InitiativeRecord(
        viewer.seat, id_, public_order(order), shown.round, contents.seal(), shown.turn, **transaction.envelope()
    )
    contents = replace(contents, text=initiative_text(name, record, order))
    row = transaction.append(record, initiative_text(name, record), contents=contents)
    store_turn(transaction, InitiativeState(order, shown.round, shown.turn, row.seq), turn)
    transaction.changes[key] = CompletedRequest(row.seq, digest)
    return read_initiative(transaction, caller)


def _new_order(
    transaction: Transaction, viewer: Viewer, old: list[Combatant], request: InitiativeRequest, totals: Totals
) -> list[Combatant]:
    """Return the order after the request's changes. Of two equal scores, the one that was there first stays first."""
    by_id = {combatant.id: combatant for combatant in old}
    for edit in request.edit:
        if edit.id not in by_id:
            raise RequestError("not_found", "No combatant has that id. Read the initiative to see their ids.")
        by_id[edit.id] = _edited(by_id[edit.id], edit)
    for gone in request.remove:
        by_id.pop(gone, None)
    if len(by_id) + len(request.add) > MAX_COMBATANTS:
        raise RequestError("table_full", f"A fight may have {MAX_COMBATANTS} combatants. Let a group act as one.")
    transaction.reads.update(key for new in request.add if new.character for key in keys_of_name(viewer, new.character))
    transaction.reads.update(facts.seat_key(new.seat) for new in request.add if new.seat)
    added = [_combatant(transaction, viewer, new, totals) for new in request.add]
    return sorted([*by_id.values(), *added], key=lambda combatant: -combatant.score)


def _edited(combatant: Combatant, edit: CombatantEdit) -> Combatant:
    if edit.score is not None and edit.score != combatant.score:
        combatant = replace(combatant, score=tidy(edit.score), roll=None, part=None)
    hidden = combatant.hidden if edit.hidden is None else edit.hidden
    return replace(combatant, name=check_name(edit.name or combatant.name), hidden=hidden)


def _combatant(transaction: Transaction, viewer: Viewer, new: NewCombatant, totals: Totals) -> Combatant:
    if new.roll is not None and new.score is None:
        score = totals[new.roll, new.part]
    elif new.score is not None and new.roll is None and new.part is None:
        score = tidy(new.score)
    else:
        raise RequestError("bad_request", 'Give each combatant either a "score" or a "roll".')
    if new.seat:
        present_seat(transaction, new.seat)
    private = new.character is not None and find_sheet(transaction, viewer, new.character).private
    # An id is random, since a gap in a sequence would show a hidden combatant.
    id_ = transaction.random_hex(6)
    return Combatant(id_, check_name(new.name), score, new.roll, new.part, new.seat, new.character, new.hidden, private)


def _first_turn(order: list[Combatant]) -> Turn:
    return Turn(1, order[0].id if order else None)


def _turn_after(old: list[Combatant], turn: Turn, order: list[Combatant]) -> Turn:
    """Return whose turn it is once the order has changed. Until someone has acted, it is always the first one's."""
    if turn == _first_turn(old):
        return _first_turn(order)
    staying = {combatant.id for combatant in order}
    turns = (stepped(old, turn, steps) for steps in range(len(old)))
    return next((one for one in turns if one.turn in staying), _first_turn(order)._replace(round=turn.round))
