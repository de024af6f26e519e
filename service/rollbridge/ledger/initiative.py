"""What everyone sees of a fight's order, and how it is worded."""

from collections.abc import Iterable

from msgspec.structs import replace

from .records import Combatant, InitiativeRecord

_MOST_LISTED = 20


def public_order(order: Iterable[Combatant]) -> list[Combatant]:
    """Return an order without its hidden combatants, and without the names of private sheets."""
    return [replace(one, character=None, private=False) if one.private else one for one in order if not one.hidden]


def initiative_text(who: str, record: InitiativeRecord, order: list[Combatant] | None = None) -> str:
    """Word a change to a fight in one line. `order` is the whole order, for a reader who may see it."""
    if not record.round:
        return f"{who} ended the fight."
    order = record.order if order is None else order
    places = [f"{one.name} ({one.score}{', hidden' * one.hidden})" for one in order[:_MOST_LISTED]]
    more = f", and {len(order) - _MOST_LISTED} more" * (len(order) > _MOST_LISTED)
    return f"Initiative, round {record.round}: {', '.join(places) or 'nobody yet'}{more}."
