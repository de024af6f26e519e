"""The requests and replies of a fight's order of initiative."""

from typing import Annotated, Literal

from msgspec import Meta, field

from rollbridge.ledger.records import Combatant
from rollbridge.systems import Visibility

from .replies import Reply
from .requests import Finite, Integer, Name, PartIndex, PublicId, Request, Whole

MAX_COMBATANTS = 500

_Seat = Annotated[Name, Meta(description="The id of the seat that plays it.")]
_Character = Annotated[Name, Meta(description="Its sheet's exact name. A private sheet's is shown only to the GMs.")]
_Few = Meta(max_length=MAX_COMBATANTS)


class Entrant(Request, frozen=True):
    """One who joins a fight, or `count` of a kind, which are numbered. It is named for its sheet or seat by default.

    It rolls `dice` and adds `bonus`, or the `value` of that name on its sheet. With none of the three, it adds the
    sheet's initiative bonus if there is one. It is `hidden` by default if it would be named for a private sheet.
    """

    name: Name | None = None
    character: _Character | None = None
    seat: _Seat | None = None
    count: Annotated[int, Meta(ge=1, le=MAX_COMBATANTS)] = 1
    dice: Annotated[Name, Meta(description="In Roll20's notation. By default 1d20, or the game's own die.")] | None = (
        None
    )
    bonus: Integer | None = None
    value: Annotated[str, Meta(min_length=1, max_length=200)] | None = None
    hidden: bool | None = None


class InitiativePreviewRequest(Request, frozen=True):
    """Those who are to roll initiative."""

    entrants: Annotated[list[Entrant], Meta(min_length=1, max_length=MAX_COMBATANTS)]


class PlannedCombatant(Reply, frozen=True):
    """A combatant whose score is yet to be rolled. Add it as it is, with the `roll` that was made."""

    name: str
    part: int
    seat: str | None = None
    character: str | None = None
    hidden: bool = False


class PlannedRoll(Reply, frozen=True):
    """One roll to make, with these four fields, and the combatants whose scores it gives."""

    formula: str
    system: str
    purpose: str
    visibility: Visibility
    combatants: list[PlannedCombatant]


class InitiativePreview(Reply, frozen=True):
    """The rolls that give everyone's initiative: as a rule a public one for the party, and a hidden one too."""

    rolls: list[PlannedRoll]


class NewCombatant(Request, frozen=True):
    """A combatant to add, with either a `score` or the seq of the `roll` that gives it."""

    name: Name
    score: Finite | None = None
    roll: Whole | None = None
    part: PartIndex | None = None
    seat: _Seat | None = None
    character: _Character | None = None
    hidden: bool = False


class CombatantEdit(Request, frozen=True):
    """What to change of the combatant with this `id`."""

    id: Name
    name: Name | None = None
    score: Finite | None = None
    hidden: bool | None = None


class InitiativeRequest(Request, frozen=True):
    """Changes to the order, which are made all together. `remove` takes combatants' ids.

    `start` begins a new fight in place of any other, as does adding to none. `end` ends the fight, and comes alone.
    """

    add: Annotated[list[NewCombatant], _Few] = field(default_factory=list)
    edit: Annotated[list[CombatantEdit], _Few] = field(default_factory=list)
    remove: Annotated[list[Name], _Few] = field(default_factory=list)
    start: bool = False
    end: bool = False
    id: PublicId | None = None


class TurnRequest(Request, frozen=True):
    """A request to pass the turn on, or back.

    With the `round` and `turn` that you saw, nothing is done if the turn has moved since, so it is safe to resend.
    """

    step: Literal["next", "back"] = "next"
    round: Whole | None = None
    turn: Name | None = None


class Initiative(Reply, frozen=True):
    """A fight as one seat may see it, best score first. `turn` is a combatant's id, and `round` is 0 without a fight.

    `seq` is the last record that changed it. Only a GM sees the hidden combatants, and their turns.
    """

    round: int
    order: list[Combatant]
    turn: str | None = None
    seq: int | None = None
