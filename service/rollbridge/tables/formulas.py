"""Reads a request's formula at a table, with the table's sheets, rules versions, saved macros and roll tables."""

from msgspec import Struct
from msgspec.structs import replace

from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.replies import Preview
from rollbridge.protocol.requests import PreviewRequest, RollRequest
from rollbridge.systems import SYSTEMS, BadFormula, Plan, Query, ReadOptions, System, Values, Visibility
from rollbridge.systems.chat_commands import more_hidden
from rollbridge.systems.games import Game
from rollbridge.systems.macros import MAX_REPEATS, borrowed_overrides, choose_system, deck_names, split_repeat
from rollbridge.systems.values import overlay, overrides

from .access import Caller, admit_player
from .facts import CallState
from .macros.saved_macros import macros_by_name
from .macros.sources import TableSources
from .rows import Viewer
from .sheets.lookup import FoundSheet, own_sheet
from .transaction import Transaction
from .validation import flat_values, formula_refusal, read_formula, system_named


class ReadRoll(Struct, frozen=True, gc=False):
    """A formula that has been read. `overrides` and `private` are as in the roll's record."""

    system: System
    plan: Plan
    visibility: Visibility
    sheet: FoundSheet | None
    overrides: list[str] | None
    private: dict[str, int] | None


def read_roll(transaction: Transaction, viewer: Viewer, request: RollRequest, data: Values) -> ReadRoll:
    """Make every check that can refuse a request's formula. `data` is the request's, flattened."""
    table, formula, character = transaction.table(), request.formula, request.character
    system = system_named(table.system if request.system is None else request.system)
    found = own_sheet(transaction, viewer, character, system) if character else None
    sheet, asked = found.sheet if found else None, request.visibility or "public"
    values = overlay(system, sheet.values, data) if sheet else data
    options = ReadOptions(None, table.rules.get(system.name, 1), character, request.strict)
    if system.reads_macros:
        with TableSources(transaction, viewer, formula, found) as sources:
            plan = read_formula(system, formula, values, replace(options, sources=sources))
        visibility = more_hidden(more_hidden(asked, plan.visibility), sources.visibility)
        if visibility != "public" and (decks := deck_names(plan)):
            raise _hidden_deck(decks[0], formula)
        replaced = {
            *borrowed_overrides(plan.used, sources),
            *overrides(system, sheet.values if sheet else {}, data, plan.used),
        }
        return ReadRoll(system, plan, visibility, found, sorted(replaced) or None, sources.private or None)
    plan = read_formula(system, formula, values, options)
    visibility = more_hidden(asked, plan.visibility)
    if plan.chooses and visibility != "public":
        advice = 'Dice can be chosen only for a public roll. Roll in the open, or use "keep highest".'
        raise RequestError("bad_formula", advice, position=max(formula.lower().rfind("choose"), 0))
    if not found:
        return ReadRoll(system, plan, visibility, None, None, None)
    given = overrides(system, found.sheet.values, data, plan.used) or None
    return ReadRoll(system, plan, visibility, found, given, {found.name: found.seq} if found.private else None)


def check_options(viewer: Viewer, request: RollRequest, read: ReadRoll, call: CallState | None) -> None:
    """Refuse a roll whose visibility, `show` or `target` does not suit its formula, its sheets or its call."""
    if call and call.call.blind and read.visibility != "blind":
        raise RequestError("bad_request", f"Call #{request.call} is blind. Answer it with a blind roll.")
    if read.private and request.visibility is None and read.visibility == "public":
        raise RequestError(
            "visibility_needed",
            'This roll reads a private sheet. Send "visibility": "gm" to hide it, or "public" to show everyone the '
            "sheet's name and the values that it uses.",
        )
    if request.show:
        if read.visibility == "public":
            raise RequestError("bad_request", 'A public roll shows everything. Hide it, or leave out "show".')
        if read.visibility == "blind" and viewer.role != "gm":
            raise RequestError("forbidden", 'Only a GM may show the total of a blind roll. Leave out "show".')
    if request.target is not None and isinstance(read.system, Game):
        raise RequestError("bad_request", f'In {read.system.title} the formula has the difficulty. Leave out "target".')
    if (request.show or request.target is not None) and not read.plan.has_one_result:
        what = "to show" if request.show else "for a target"
        raise RequestError("bad_request", f"This macro has no one total {what}. Make that roll by itself.")


def _hidden_deck(name: str, formula: str) -> RequestError:
    advice = (
        f'"{name}" is a deck, and its next draw would show what a hidden one took. '
        "Draw in the open, or use a roll table that is not a deck."
    )
    return RequestError("bad_formula", advice, position=max(formula.find("t["), 0))


def preview(transaction: Transaction, caller: Caller, typed: PreviewRequest) -> Preview:
    """Work out how a typed or pasted text is to be rolled. If it asks nothing more, refuse it as its roll would be."""
    seat_id, seat = admit_player(transaction, caller, "roll")
    viewer = Viewer(seat_id, seat.role)
    request = RollRequest(typed.formula, typed.system, character=typed.character, strict=typed.strict)
    data, macro, repeat = flat_values(typed.data), None, None
    if (text := typed.formula.strip()).startswith("#") and (macro := macros_by_name(transaction, seat_id)(text[1:])):
        saved = {"system": macro.system or typed.system, "character": macro.character or typed.character}
        request = replace(request, formula=macro.formula, visibility=macro.visibility, **saved)
        data = (macro.data or {}) | data
    system, queries = _system_and_queries(transaction, viewer, request, data)
    request = replace(request, system=system.name)
    if not system.reads_macros and (repeated := split_repeat(request.formula)):
        repeat, request = repeated[0], replace(request, formula=repeated[1])
        if not 1 <= repeat <= MAX_REPEATS:
            raise RequestError("bad_formula", f"A roll may be repeated 1 to {MAX_REPEATS} times.", position=0)
    if queries:
        return Preview(request.formula, system.name, request.visibility or "public", queries, macro, repeat)
    read = read_roll(transaction, viewer, request, data)
    return Preview(request.formula, system.name, read.visibility, [], macro, repeat, bool(read.private))


def _system_and_queries(
    transaction: Transaction, viewer: Viewer, request: RollRequest, data: Values
) -> tuple[System, list[Query]]:
    """Return the system that reads the request's text, and the questions that its values do not answer yet."""
    default = system_named(transaction.table().system if request.system is None else request.system)
    name = request.character
    found = own_sheet(transaction, viewer, name, default) if name else None
    sheet = found.sheet.values if found else {}
    with TableSources(transaction, viewer, request.formula, found) as sources:
        options = ReadOptions(character=name, sources=sources)
        values = overlay(default, sheet, data)
        system = (
            default if default.reads_macros else SYSTEMS[choose_system(request.formula, default.name, values, options)]
        )
        try:
            return system, system.queries(request.formula, overlay(system, sheet, data), options)
        except BadFormula as error:
            raise formula_refusal(error) from None
