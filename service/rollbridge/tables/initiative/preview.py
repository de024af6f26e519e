"""Works out the rolls that give a fight's initiative. They are ordinary macros, which the GM's client then rolls.

All the monsters share one hidden roll, so that the number of rolls does not show how many of them are hidden.
"""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.initiative import (
    MAX_COMBATANTS,
    Entrant,
    InitiativePreview,
    InitiativePreviewRequest,
    PlannedCombatant,
    PlannedRoll,
)
from rollbridge.systems import SYSTEMS, ReadOptions, Visibility
from rollbridge.systems.games import quote
from rollbridge.systems.games.names import suggest, unquote
from rollbridge.systems.macros import MAX_MACRO
from rollbridge.tables import facts
from rollbridge.tables.access import Caller, admit_gm, admit_viewer
from rollbridge.tables.macros.sources import MAX_SHEETS, TableSources
from rollbridge.tables.rows import Viewer
from rollbridge.tables.seats import present_seat
from rollbridge.tables.sheets.lookup import FoundSheet, find_sheet, keys_of_name, table_system
from rollbridge.tables.sheets.values import spelling_of
from rollbridge.tables.transaction import Transaction
from rollbridge.tables.validation import check_name, read_formula

PURPOSE = "Initiative"

_HEADING = f"&{{template:default}} {{{{name={PURPOSE}}}}}"
#: The names under which Roll20's and Foundry's sheets have the initiative bonus, or failing that, Dexterity's.
_BONUSES = (
    *("initiative_bonus", "attributes.init.total", "attributes.init.mod", "initiative", "init"),
    *("dexterity_mod", "dex_mod", "abilities.dex.mod"),
)
_PLAIN_DICE = re.compile(r"[A-Za-z0-9 +*/()<>=!%.-]+")
_NOT_PLAIN_TEXT = re.compile(r"[^\w .,'’-]+|_")
_PLAIN_NAME = re.compile(
    r"(?!(?:selected|target|max)$)[^\s{}|#%@\[\]](?:[^{}|#%@\[\]]*[^\s{}|#%@\[\]])?", re.IGNORECASE
)


class _Line(Struct, frozen=True):
    """One combatant's row of a macro. `reads` is the sheet that its `formula` names, if any."""

    name: str
    formula: str
    reads: str | None
    entrant: Entrant
    hidden: bool
    visibility: Visibility

    def text(self) -> str:
        label = _NOT_PLAIN_TEXT.sub(" ", self.name).strip()
        return f" {{{{{label if label.casefold() not in ('', 'name') else 'Combatant'}=[[{self.formula}]]}}}}"


def preview_initiative(
    transaction: Transaction, caller: Caller, request: InitiativePreviewRequest
) -> InitiativePreview:
    """Return the rolls to make for these entrants."""
    admit_gm(transaction, caller, "roll initiative")
    viewer, entrants = admit_viewer(transaction, caller), request.entrants
    if sum(entrant.count for entrant in entrants) > MAX_COMBATANTS:
        raise RequestError("bad_request", f"A fight may have {MAX_COMBATANTS} combatants. Let a group act as one.")
    transaction.reads.update(key for one in entrants if one.character for key in keys_of_name(viewer, one.character))
    transaction.reads.update(facts.seat_key(one.seat) for one in entrants if one.seat)
    sources = TableSources(transaction, viewer, "")
    # The hidden ones come last, so that neither the numbers in names nor the parts of a roll show a gap.
    kinds = [(_line(transaction, viewer, sources, one), one.count) for one in entrants]
    lines = list(_numbered(sorted(kinds, key=lambda kind: kind[0].hidden)))
    shown: tuple[Visibility, ...] = ("public", "gm")
    return InitiativePreview([roll for one in shown for roll in _rolls([ln for ln in lines if ln.visibility == one])])


def _line(transaction: Transaction, viewer: Viewer, sources: TableSources, entrant: Entrant) -> _Line:
    found = find_sheet(transaction, viewer, entrant.character) if entrant.character else None
    seat = present_seat(transaction, entrant.seat) if entrant.seat else None
    if not (name := entrant.name or entrant.character or (seat and seat.name)):
        raise RequestError("bad_request", 'Give each entrant a "name", a "character" or a "seat".')
    dice = entrant.dice or table_system(transaction).initiative_dice
    if entrant.dice:
        if not _PLAIN_DICE.fullmatch(dice) or dice.lstrip().startswith("/"):
            raise RequestError("bad_request", f'{quote(dice)} is not plain dice, such as "2d20kh1" or "1d20+2".')
        read_formula(SYSTEMS["roll20"], dice, {}, ReadOptions(strict=True))
    bonus, reads = _bonus(entrant, found, sources)
    is_private = bool(found and found.private)
    hidden = is_private and not entrant.name if entrant.hidden is None else entrant.hidden
    is_open = seat is not None and seat.role == "player" and not (hidden or is_private)
    return _Line(check_name(name), dice + bonus, reads, entrant, hidden, "public" if is_open else "gm")


def _bonus(entrant: Entrant, found: FoundSheet | None, sources: TableSources) -> tuple[str, str | None]:
    """Return the text that adds an entrant's bonus, and the name of the sheet if that text names it."""
    if entrant.value and (entrant.bonus is not None or not found):
        raise RequestError("bad_request", '"value" names a value of the entrant\'s "character", in place of "bonus".')
    if entrant.bonus is not None or not found or (entrant.dice and not entrant.value):
        return f"{entrant.bonus:+}" if entrant.bonus else "", None
    values = found.sheet.values
    for wanted in [entrant.value] if entrant.value else _BONUSES:
        name = spelling_of(values, wanted)
        if name in values and not isinstance(number := unquote(values[name]), str):
            can_be_named = number == values[name] and _PLAIN_NAME.fullmatch(found.name) and _PLAIN_NAME.fullmatch(name)
            # A macro takes a name in any case, so it could find another sheet, even a private one.
            if can_be_named and sources.find_sheet(found.name) == found:
                return f"+@{{{found.name}|{name}}}", found.name
            return f"{number:+}", None
    if entrant.value:
        hint = suggest(entrant.value, values) or ' Add it, or give a "bonus".'
        raise RequestError("bad_request", f"The sheet of {found.name} has no number {quote(entrant.value)}.{hint}")
    return "", None


def _numbered(kinds: list[tuple[_Line, int]]) -> Iterator[_Line]:
    """Yield a line for each combatant. A name that several have is numbered, but never for a hidden one's sake."""
    all_of_a_name, shown_of_a_name, so_far = Counter[str](), Counter[str](), Counter[str]()
    for line, count in kinds:
        all_of_a_name[line.name] += count
        shown_of_a_name[line.name] += count * (not line.hidden)
    for line, count in kinds:
        for _ in range(count):
            so_far[line.name] += 1
            several = (all_of_a_name if line.hidden else shown_of_a_name)[line.name] > 1
            yield replace(line, name=f"{line.name[:95]} {so_far[line.name]}") if several else line


def _rolls(lines: list[_Line]) -> list[PlannedRoll]:
    """Put the lines into as few macros as a macro's limits allow."""
    rolls: list[PlannedRoll] = []
    sheets: set[str | None] = set()
    for line in lines:
        text = line.text()
        sheets |= {line.reads} - {None}
        if not rolls or len(sheets) > MAX_SHEETS or len(rolls[-1].formula) + len(text) > MAX_MACRO:
            rolls.append(PlannedRoll(_HEADING, "roll20-macro", PURPOSE, line.visibility, []))
            sheets = {line.reads} - {None}
        last, entrant = rolls[-1], line.entrant
        last.combatants.append(
            PlannedCombatant(line.name, len(last.combatants), entrant.seat, entrant.character, line.hidden)
        )
        rolls[-1] = replace(last, formula=last.formula + text)
    return rolls
