"""`rollbridge initiative` starts a fight, shows its order, and passes the turn."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import Any, Literal

import click
from msgspec.structs import replace

from rollbridge.cli.connect import open_seat
from rollbridge.cli.input.arguments import CommandGroup, link_option
from rollbridge.cli.input.fighters import SCORE, Fighter, find_combatants, read_fighters
from rollbridge.cli.lookup import sheet_like
from rollbridge.cli.output.terminal import Printable, fail, json_option, note, print_columns, print_json, say, styled
from rollbridge.client import (
    Combatant,
    CombatantEdit,
    Entrant,
    Initiative,
    NewCombatant,
    Seat,
    SheetInfo,
    party_entrants,
)
from rollbridge.client.game.party import sheets_of
from rollbridge.dice import tidy
from rollbridge.protocol.replies import SeatInfo

_NO_FIGHT = "No fight is under way. A GM starts one with: rollbridge initiative start --party MONSTER..."

_names_argument = click.argument("names", metavar="NAME...", nargs=-1, required=True)


@click.group(cls=CommandGroup)
def initiative() -> None:
    """Run a fight: roll its order, and pass the turn.

    \b
    rollbridge initiative start --party "Goblin x3 +2" "Assassin +5 hidden"
    rollbridge initiative next
    """


def _print_fight(fight: Initiative, as_json: bool) -> None:
    if as_json:
        print_json(fight)
    elif not fight.round:
        note(_NO_FIGHT)
    else:
        acting = next((one.name for one in fight.order if one.id == fight.turn), None)
        say(styled(f"Round {fight.round}", "bold"), f": it is the turn of {acting}." if acting else ": nobody yet.")
        print_columns([], [_row(place, one, one.id == fight.turn) for place, one in enumerate(fight.order, 1)])


def _row(place: int, combatant: Combatant, is_acting: bool) -> list[Printable]:
    style = "bold cyan" if is_acting else ""
    source = "" if combatant.roll is None else f"roll #{combatant.roll}"
    return [
        styled(f"{'>' if is_acting else ' '} {place}.", style),
        styled(combatant.name, style),
        styled(str(combatant.score), style),
        styled(source, "dim"),
        styled("hidden" * combatant.hidden, "yellow"),
    ]


async def _current_fight(seat: Seat) -> Initiative:
    if not (fight := await seat.initiative()).round:
        fail(_NO_FIGHT, code="no_fight")
    return fight


def _entrant(fighter: Fighter, seats: Sequence[SeatInfo], sheets: list[SheetInfo]) -> Entrant:
    """Make a fighter an entrant. If its name is a sheet's or a player's, it rolls with that sheet."""
    entrant = Entrant(
        fighter.name, count=fighter.count or 1, dice=fighter.dice, bonus=fighter.bonus, hidden=fighter.hidden
    )
    players = [seat for seat in seats if seat.role == "player"]
    if sheet := sheet_like(fighter.name, sheets):
        owner = next((seat.seat for seat in players if seat.seat == sheet.owner), None)
        hidden = sheet.private if fighter.hidden is None else fighter.hidden
        return replace(entrant, name=sheet.name, character=sheet.name, seat=owner, hidden=hidden)
    if player := next((seat for seat in players if seat.name.casefold() == fighter.name.casefold()), None):
        own = sheets_of(player.seat, sheets)
        return replace(entrant, name=player.name, character=own[0].name if len(own) == 1 else None, seat=player.seat)
    return entrant


def _numbered(entrant: Entrant, order: Sequence[Combatant]) -> Iterator[Entrant]:
    """Yield one entrant for each of a kind, numbered on from those in the fight. No number gives a hidden one away."""
    kind = re.compile(rf"{re.escape(entrant.name or '')}(?: ([0-9]{{1,9}}))?", re.IGNORECASE)
    alike = (kind.fullmatch(one.name) for one in order if entrant.hidden or not one.hidden)
    last = max((int(found[1] or 1) for found in alike if found), default=0)
    for number in range(last + 1, last + entrant.count + 1):
        name = f"{entrant.name} {number}" if last or entrant.count > 1 else entrant.name
        yield replace(entrant, name=name, count=1)


def _joining_options(command: Callable[..., Any]) -> Callable[..., Any]:
    decorators = [
        click.argument("who", metavar="[WHO]...", nargs=-1),
        link_option,
        click.option("--party", is_flag=True, help="Roll for every player too, with their sheets."),
        click.option("--hidden", is_flag=True, help="Hide all who are named here from the players."),
        click.option("--dice", metavar="DICE", help="What everyone rolls. By default 1d20, or the game's own die."),
        click.option("--value", metavar="NAME", help="The value that a sheet adds. By default its initiative bonus."),
        click.option("--witness/--no-witness", default=True, help="Have the other devices add secrets to the rolls."),
        json_option,
    ]
    return reduce(lambda inner, decorator: decorator(inner), reversed(decorators), command)


async def _join(
    *,
    starts: bool,
    who: tuple[str, ...],
    link: str | None,
    party: bool,
    hidden: bool,
    dice: str | None,
    value: str | None,
    witness: bool,
    as_json: bool,
) -> None:
    if not (fighters := read_fighters(who)) and not party:
        fail('Give --party, or name who fights, as in "Goblin x3 +2".', status=2)
    async with open_seat(link, witness=witness) as seat:
        order = [] if starts else list((await _current_fight(seat)).order)
        seats, sheets = seat.info.seats, await seat.sheets()
        present = [Entrant(character=one.character, seat=one.seat) for one in order]
        rolling, scored = list[Entrant](), list[NewCombatant]()
        for fighter in fighters:
            fighter = replace(fighter, hidden=True) if hidden and fighter.hidden is None else fighter
            for one in _numbered(_entrant(fighter, seats, sheets), order):
                name, is_hidden = str(one.name), bool(one.hidden)
                present.append(one)
                order.append(Combatant("", name, 0, hidden=is_hidden))
                if fighter.score is None:
                    rolling.append(one)
                else:
                    scored.append(NewCombatant(name, fighter.score, None, None, one.seat, one.character, is_hidden))
        rolling = [*(party_entrants(seats, sheets, present) if party else ()), *rolling]
        if not (rolling or scored):
            fail("No player is left to add. Name who joins the fight.", code="bad_request")
        entrants = [_with_defaults(one, dice, value) for one in rolling]
        _print_fight(await seat.roll_initiative(entrants, add=scored, start=starts), as_json)


def _with_defaults(entrant: Entrant, dice: str | None, value: str | None) -> Entrant:
    adds_value = entrant.character is not None and entrant.bonus is None
    return replace(entrant, dice=entrant.dice or dice, value=value if adds_value else None)


@initiative.command()
@_joining_options
async def start(**options: Any) -> None:
    """Roll initiative and start a fight, in place of any other, as a GM.

    Each WHO is a name and any of these: x3 for three of them, +2 for a bonus, dice such as 2d20kh1, =14 for a score in
    place of a roll, and "hidden" or "shown". A sheet's or a player's name rolls with that sheet. One with a private
    sheet is hidden unless it is "shown".

    \b
    rollbridge initiative start --party "Goblin x3 +2" "Cave Troll shown" "Assassin +5 hidden" "Lair =20"
    """
    await _join(starts=True, **options)


@initiative.command()
@_joining_options
async def add(**options: Any) -> None:
    """Roll for those who join the fight, as a GM. WHO is as in `initiative start`, such as "Wolf x2 +1"."""
    await _join(starts=False, **options)


async def _set_hidden(names: Sequence[str], link: str | None, as_json: bool, *, hidden: bool) -> None:
    async with open_seat(link) as seat:
        found = find_combatants(names, (await _current_fight(seat)).order)
        _print_fight(
            await seat.change_initiative(edit=[CombatantEdit(one.id, hidden=hidden) for one in found]), as_json
        )


@initiative.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@link_option
@json_option
async def show(names: tuple[str, ...], link: str | None, as_json: bool) -> None:
    """Show the order and the turn. With names, a GM first shows those hidden combatants to the table."""
    if names:
        await _set_hidden(names, link, as_json, hidden=False)
        return
    async with open_seat(link) as seat:
        _print_fight(await seat.initiative(), as_json)


@initiative.command()
@_names_argument
@link_option
@json_option
async def hide(names: tuple[str, ...], link: str | None, as_json: bool) -> None:
    """Hide combatants from the players, as a GM."""
    await _set_hidden(names, link, as_json, hidden=True)


async def _pass_turn(step: Literal["next", "back"], link: str | None, as_json: bool) -> None:
    async with open_seat(link) as seat:
        _print_fight(await seat.pass_turn(step, await _current_fight(seat)), as_json)


@initiative.command("next")
@link_option
@json_option
async def next_turn(link: str | None, as_json: bool) -> None:
    """Pass the turn on, as a GM."""
    await _pass_turn("next", link, as_json)


@initiative.command()
@link_option
@json_option
async def back(link: str | None, as_json: bool) -> None:
    """Take the turn back, as a GM."""
    await _pass_turn("back", link, as_json)


@initiative.command("set")
@_names_argument
@click.argument("score")
@link_option
@json_option
async def set_score(names: tuple[str, ...], score: str, link: str | None, as_json: bool) -> None:
    """Give combatants another score, which moves them in the order, as a GM."""
    if not re.fullmatch(SCORE, score := score.removeprefix("=")):
        fail("Give a name and then a score, as in: rollbridge initiative set Mara 12", status=2)
    async with open_seat(link) as seat:
        found = find_combatants(names, (await _current_fight(seat)).order)
        edits = [CombatantEdit(one.id, score=tidy(float(score))) for one in found]
        _print_fight(await seat.change_initiative(edit=edits), as_json)


@initiative.command()
@_names_argument
@link_option
@json_option
async def remove(names: tuple[str, ...], link: str | None, as_json: bool) -> None:
    """Take combatants out of the fight, by name or by place, as a GM."""
    async with open_seat(link) as seat:
        found = find_combatants(names, (await _current_fight(seat)).order)
        _print_fight(await seat.change_initiative(remove=[one.id for one in found]), as_json)


@initiative.command()
@link_option
@json_option
async def end(link: str | None, as_json: bool) -> None:
    """End the fight, as a GM."""
    async with open_seat(link) as seat:
        fight = await seat.change_initiative(end=True)
    if as_json:
        print_json(fight)
    else:
        say("The fight is over.")
