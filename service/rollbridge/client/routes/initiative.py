"""The calls of a `Seat` that read and run a fight."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import asdict

from rollbridge.client.errors import Unavailable
from rollbridge.client.game.party import party_entrants
from rollbridge.client.serialization import read_reply
from rollbridge.protocol.initiative import (
    CombatantEdit,
    Entrant,
    Initiative,
    InitiativePreview,
    InitiativePreviewRequest,
    InitiativeRequest,
    NewCombatant,
    TurnRequest,
)

from .base import new_request_id
from .rolls import RollRoutes
from .sheets import SheetRoutes


class InitiativeRoutes(RollRoutes, SheetRoutes):
    """A fight. Its rolls are checked as any others, and the order that these calls return is the service's word."""

    async def initiative(self) -> Initiative:
        """Return the fight as this seat may see it. Its `round` is 0 if there is none."""
        return read_reply(await self._transport.call("GET", self._path("initiative")), Initiative)

    async def roll_initiative(
        self,
        entrants: Sequence[Entrant] = (),
        *,
        party: bool = False,
        add: Sequence[NewCombatant] = (),
        start: bool = True,
    ) -> Initiative:
        """Roll for the entrants, and with `party` for every player, and start a fight with them. Only a GM may.

        Those in `add` have their scores already. With `start=False`, they all join the fight that is under way.
        """
        if party:
            entrants = [*party_entrants((await self.refresh()).seats, await self.sheets(), entrants), *entrants]
        rolled: list[NewCombatant] = []
        if entrants:
            request = InitiativePreviewRequest(list(entrants))
            reply = await self._transport.call("POST", self._path("initiative", "preview"), request)
            for plan in read_reply(reply, InitiativePreview).rolls:
                entry = await self.roll(
                    plan.formula, system=plan.system, purpose=plan.purpose, visibility=plan.visibility
                )
                rolled += [NewCombatant(**asdict(planned), roll=entry.record.seq) for planned in plan.combatants]
        return await self.change_initiative(add=[*rolled, *add], start=start)

    async def change_initiative(
        self,
        *,
        add: Sequence[NewCombatant] = (),
        edit: Sequence[CombatantEdit] = (),
        remove: Sequence[str] = (),
        start: bool = False,
        end: bool = False,
    ) -> Initiative:
        """Make these changes to the fight all together. `remove` takes combatants' ids. Only a GM may."""
        request = InitiativeRequest(list(add), list(edit), list(remove), start, end, new_request_id())
        return await self._change_fight(self._path("initiative"), request)

    async def pass_turn(self, step: Literal["next", "back"] = "next", seen: Initiative | None = None) -> Initiative:
        """Pass the turn on or back, unless it has moved since the fight was `seen`, by default now. Only a GM may."""
        seen = seen or await self.initiative()
        return await self._change_fight(self._path("initiative", "turn"), TurnRequest(step, seen.round, seen.turn))

    async def _change_fight(self, path: str, request: InitiativeRequest | TurnRequest) -> Initiative:
        try:
            return read_reply(await self._transport.call("POST", path, request), Initiative)
        except Unavailable as error:
            raise Unavailable(f"{error} It may have been done: look at the fight before you ask again.") from None
