"""`rollbridge roll` rolls on this computer or at a table. A local roll loads none of the client."""

import hashlib
import re

import click

from rollbridge.cli.input.arguments import SEQ, Command, show_total_option, visibility_option
from rollbridge.cli.input.dice_prompt import choose
from rollbridge.cli.input.formula import FormulaInput, formula_options, table_link
from rollbridge.cli.input.questions import is_interactive
from rollbridge.cli.input.reading import ReadingContext, ReadyRoll, read_typed
from rollbridge.cli.output.card import TerminalCard, has_card
from rollbridge.cli.output.roll_text import coloured
from rollbridge.cli.output.terminal import can_ask, fail, json_option, print_json, say, warn
from rollbridge.dice import BadFaces, Faces, Result, SeededFaces, TypedFaces, new_seed
from rollbridge.ledger.roll_text import Span, breakdown, heading, notes, overrides_note
from rollbridge.systems import Visibility


def _read_faces(_context: click.Context, _option: click.Parameter, text: str | None) -> TypedFaces | None:
    try:
        return None if text is None else TypedFaces(text)
    except BadFaces as error:
        raise click.BadParameter(str(error)) from None


def _read_seed(_context: click.Context, _option: click.Parameter, text: str | None) -> bytes | None:
    if text is None:
        return None
    if re.fullmatch("[0-9a-fA-F]{64}", text := text.strip()):
        return bytes.fromhex(text)
    if not 0 < len(text) < 32:  # A record's seed that was badly copied must not pass for a word.
        raise click.BadParameter(f"Give a record's 64 hex digits, or a short word. This has {len(text)} characters.")
    return hashlib.sha256(text.encode(errors="replace")).digest()


@click.command(cls=Command)
@formula_options
@click.option("--label", metavar="TEXT", help="What the roll is for; hidden if the roll is.")
@click.option("--purpose", metavar="TEXT", help="What the roll is for, in public even if the roll is hidden.")
@visibility_option
@show_total_option
@click.option("--target", type=int, metavar="N", help="At a table, the total that hits. The roll says hit or miss.")
@click.option("--call", type=SEQ, help="Make this roll your one answer to that call.")
@click.option(
    "--witness/--no-witness",
    default=True,
    help="At a table, have the other devices add secrets to the roll, so that not even the host can steer it.",
)
@click.option(
    "--faces",
    callback=_read_faces,
    metavar="4,6,1",
    help="Use these faces, in order, as from real dice. Fate dice may be -,0,+.",
)
@click.option("--seed", callback=_read_seed, metavar="SEED", help="Repeatable dice: a record's seed, or any word.")
@click.option("--nonce", metavar="NONCE", help="The record's nonce, with --seed.")
@click.option(
    "--rules", type=click.IntRange(min=1), metavar="N", help="The record's version of the rules, in a replay."
)
@json_option
def roll(
    formula_input: FormulaInput,
    link: str | None,
    character: str | None,
    local: bool,
    label: str | None,
    purpose: str | None,
    visibility: Visibility | None,
    show_total: bool,
    target: int | None,
    call: int | None,
    witness: bool,
    faces: TypedFaces | None,
    seed: bytes | None,
    nonce: str | None,
    rules: int | None,
    as_json: bool,
) -> None:
    """Roll dice here, or at a table if given a seat's link.

    FORMULA may be a whole macro from Roll20 or Foundry, "#name" for a saved one, or - to paste one.

    \b
    rollbridge roll "2d20kh1 + 5 [Stealth]"
    rollbridge roll 6x 4d6kh3
    rollbridge roll "Hits [[1d20+?{Bonus|0}]] for [[1d8+3]]"
    rollbridge roll "Phys + Horse 7X3" --system viscounts --sheet hadley.toml
    rollbridge roll LINK 1d20 --visibility gm --purpose "the troll's attack"
    rollbridge roll LINK "1d20+@{claw}" --character Troll --show-total --target 15
    """
    if faces is not None and seed:
        fail("Give --faces or --seed, not both.", status=2)
    if nonce is not None and not (seed and nonce.isascii()):
        fail("--nonce is a record's nonce, in ASCII, and goes with its --seed.", status=2)
    is_replay = faces is not None or seed is not None
    if rules and not is_replay:
        fail("--rules is for replaying a record, and goes with --seed or --faces.", status=2)
    local = local or is_replay
    for_tables = {"show-total": show_total, "target": target is not None, "call": call is not None}
    link = table_link(link, local, character=character, purpose=purpose, visibility=visibility, **for_tables)
    if link is not None:
        from .roll_at_table import TableRollOptions, roll_at_table

        options = TableRollOptions(
            link, character, label, purpose, visibility, witness, as_json, show_total, target, call
        )
        roll_at_table(formula_input, options)
        return
    owner = formula_input.file.name
    is_as_recorded = nonce is not None and formula_input.system is not None
    context = ReadingContext(character=owner, is_replay=is_replay, is_as_recorded=is_as_recorded, rules=rules)
    reading = read_typed(
        formula_input, context, interactive=is_interactive(as_json), strict=nonce is None and not rules
    )
    if faces is None:
        seed, nonce = seed or new_seed(), nonce or ""
        # Each repeat has a nonce of its own, so that it can be replayed by itself.
        nonces = [nonce, *(f"{nonce}/{number}" for number in range(2, reading.times + 1))]
        rolls = [({"seed": seed.hex(), "nonce": each}, reading.plan.roll(SeededFaces(seed, each))) for each in nonces]
    else:
        rolls = [({}, result) for result in _roll_typed_faces(reading, faces)]
    for source, result in rolls:
        if as_json:
            _print_as_json(reading, result, source, label)
        else:
            _print(reading, result, heading(owner, label))


def _roll_typed_faces(reading: ReadyRoll, faces: TypedFaces) -> list[Result]:
    results: list[Result] = []

    def roll_all(listed: Faces) -> Result:
        results[:] = [reading.plan.roll(listed) for _ in range(reading.times)]
        return results[-1]

    try:
        faces.roll(roll_all)
    except BadFaces as error:
        fail(str(error), code="bad_formula")
    if faces.warning:
        warn(faces.warning)
    return results


def _print_as_json(reading: ReadyRoll, result: Result, source: dict[str, str], label: str | None) -> None:
    plan = reading.plan
    asked = {"system": reading.system.name, "rules": plan.rules, "formula": reading.formula, **source}
    given = {"label": label, "data": dict(plan.used), "overrides": reading.overridden}
    output_fields = {"result": result, "text": plan.describe(result)}
    print_json(asked | {name: value for name, value in given.items() if value} | output_fields)


def _print(reading: ReadyRoll, result: Result, opening: list[Span]) -> None:
    """Print a result, and ask which dice to keep if it leaves a choice."""
    plan = reading.plan
    overridden = notes(overrides_note(reading.overridden, plan.used))
    if has_card(plan, result):
        card = TerminalCard(result)
        say(coloured(opening + card.headline + overridden))
        card.print_body()
        return
    say(coloured(opening + breakdown(plan.describe(result), result) + overridden))
    if result.outcome == "pending" and can_ask():
        result = plan.keep(result, choose(plan, result))
        say(coloured(opening + breakdown(plan.describe(result), result)))
