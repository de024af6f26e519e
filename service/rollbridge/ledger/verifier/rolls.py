"""Checks that a roll, taken alone, is what its seed, nonce and formula give."""

from functools import lru_cache
from itertools import zip_longest

import msgspec

from rollbridge.dice import Result, SeededFaces, commit_of
from rollbridge.ledger.canonical import canonical
from rollbridge.ledger.records import KeepRecord, Roll
from rollbridge.systems import SYSTEMS, BadFormula, BadValue, Plan, ReadOptions, Sources, Visibility
from rollbridge.systems.chat_commands import more_hidden
from rollbridge.systems.macros import deck_names, table_seqs

from .report import UnsoundLog, quoted

FALSE_REVEAL = "It is a false reveal: this is not the roll that was sealed."
WRONG_SEED = "The seed is not the one that was committed to before the roll."

#: The most private sheets that one roll may read. It is checked again for each, so this keeps the time linear.
MAX_PRIVATE = 100

_NO_ROLL_TABLES = Sources()
_MAX_CACHED_BYTES = 500

_pack = msgspec.json.Encoder().encode


@lru_cache(maxsize=512)
def _cached_plan(system: str, rules: int, request: bytes) -> Plan:
    """Characters make the same rolls again and again. The key is JSON, which tells 1 from 1.0 and keeps the order."""
    formula, data = msgspec.json.decode(request)
    return SYSTEMS[system].read(formula, data, ReadOptions(rules))


def plan_of(roll: Roll, roll_tables: Sources = _NO_ROLL_TABLES) -> Plan:
    """Read the roll's formula with its own data. Raises `UnsoundLog`."""
    if roll.rules < 1:
        raise UnsoundLog(f"There is no version {roll.rules} of the rules.")
    system, data = SYSTEMS[roll.system], roll.data or {}
    try:
        if not system.reads_macros and len(request := _pack((roll.formula, data))) <= _MAX_CACHED_BYTES:
            return _cached_plan(roll.system, roll.rules, request)
        return system.read(roll.formula, data, ReadOptions(roll.rules, sources=roll_tables))
    except BadFormula as error:
        raise UnsoundLog(f"Its formula, {quoted(roll.formula)}, cannot be rolled: {error}") from None


def check_seed(roll: Roll, commit: str) -> None:
    """Raise `UnsoundLog` unless the roll's seed is the one behind the commit."""
    if commit_of(bytes.fromhex(roll.seed)) != commit:
        raise UnsoundLog(WRONG_SEED)


def check_roll(roll: Roll, nonce: str, visibility: Visibility, roll_tables: Sources = _NO_ROLL_TABLES) -> None:
    """Replay the roll. Raises `UnsoundLog`."""
    plan, is_macro = plan_of(roll, roll_tables), SYSTEMS[roll.system].reads_macros
    if more_hidden(visibility, plan.visibility) != visibility:
        raise UnsoundLog(f"Its formula asks for a {plan.visibility} roll, but it was made {visibility}.")
    if plan.chooses and visibility != "public":
        raise UnsoundLog("It leaves dice to choose, which only a public roll may.")
    if is_macro:
        _check_draws(roll, plan, visibility)
    if roll.data != (dict(plan.used) or None):
        raise UnsoundLog("Its data is not just the values that its formula uses.")
    if roll.overrides is not None and not (roll.overrides and (is_macro or roll.character is not None)):
        raise UnsoundLog("It lists overrides, but replaces no value of a sheet.")
    if roll.private is not None:
        _check_private(roll.private, roll.character, is_macro=is_macro)
    _compare(roll.result, plan.roll(SeededFaces(bytes.fromhex(roll.seed), nonce)), "the seed and nonce give")


def _check_private(private: dict[str, int], character: str | None, *, is_macro: bool) -> None:
    if not 1 <= len(private) == len({name.strip().casefold() for name in private}) <= MAX_PRIVATE:
        raise UnsoundLog(f"A roll that reads private sheets names 1 to {MAX_PRIVATE}, and each of them once.")
    if not is_macro and list(private) != [character]:
        raise UnsoundLog("It names a private sheet that is not its character's, which only a macro can read.")


def _check_draws(roll: Roll, plan: Plan, visibility: Visibility) -> None:
    if visibility != "public" and (decks := deck_names(plan)):
        raise UnsoundLog(f"It draws from the deck {quoted(decks[0])}, which only a public roll may.")
    data = roll.data or {}
    stated, due = table_seqs(data), table_seqs(plan.used)
    for name in stated | due:
        if stated.get(name) != due.get(name):
            raise UnsoundLog(f"It does not draw from the roll table {quoted(name)} as that stood at the time.")
        if data.get(f"drawn[{name}]") != plan.used.get(f"drawn[{name}]"):
            raise UnsoundLog(f"It misstates which rows of the deck {quoted(name)} had been drawn already.")


def check_keep(keep: KeepRecord, plan: Plan, pending: Result) -> None:
    """Raise `UnsoundLog` unless the choice is allowed, and comes to the record's result."""
    try:
        result = plan.keep(pending, keep.dice)
    except BadValue as error:
        raise UnsoundLog(f"Those dice cannot be kept: {error}") from None
    _compare(keep.result, result, "the kept dice give")


def _compare(recorded: Result, replayed: Result, source: str) -> None:
    # They are compared as JSON, since in Python True equals 1 and a tuple differs from a list.
    if _pack(recorded) == _pack(replayed) or canonical(recorded) == canonical(replayed):
        return
    for number, (die, due) in enumerate(zip_longest(recorded.dice, replayed.dice), 1):
        if die is None or due is None:
            raise UnsoundLog(f"The number of dice is {len(recorded.dice)}, but the formula draws {len(replayed.dice)}.")
        if die.sides != due.sides:
            raise UnsoundLog(f"Die {number} is a d{die.sides}, but the formula draws a d{due.sides}.")
        if die.face != due.face:
            raise UnsoundLog(f"Die {number} shows {die.face}, but {source} {due.face}.")
    for field in ("total", "outcome", "reason", "effects", "detail"):
        written, right = (_shown(getattr(result, field)) for result in (recorded, replayed))
        if written != right:
            raise UnsoundLog(f"The result has {field} {written[:200]}, but by the rules {source} {right[:200]}.")
    raise UnsoundLog("The faces are right, but the dice are not marked or counted as the rules say.")


def _shown(value: object) -> str:
    return "none" if value is None else msgspec.json.encode(value, order="sorted").decode()
