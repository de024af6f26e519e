"""Who rolls initiative when a GM asks for the whole party."""

from collections.abc import Iterable, Sequence

from rollbridge.protocol.initiative import Entrant
from rollbridge.protocol.replies import SeatInfo, SheetInfo


def sheets_of(seat: str, sheets: Iterable[SheetInfo]) -> list[SheetInfo]:
    """Return the sheets of a seat that a roll can name, and that are still in play."""
    return [one for one in sheets if one.owner == seat and not (one.shadowed or one.derived.get("dissolute"))]


def party_entrants(
    seats: Iterable[SeatInfo], sheets: Sequence[SheetInfo], besides: Sequence[Entrant] = ()
) -> list[Entrant]:
    """Return an entrant for each player's sheet, and for each player without one, unless it is among `besides`.

    A private sheet's entrant has its player's name, since everyone sees the order.
    """
    taken_sheets = {one.character for one in besides if one.character}
    taken_seats = {one.seat for one in besides if not one.character}
    entrants = []
    for seat in seats:
        if seat.role == "player" and seat.seat not in taken_seats:
            own = [
                Entrant(seat.name if sheet.private else None, sheet.name, seat.seat)
                for sheet in sheets_of(seat.seat, sheets)
            ]
            entrants += [one for one in own or [Entrant(seat=seat.seat)] if one.character not in taken_sheets]
    return entrants
