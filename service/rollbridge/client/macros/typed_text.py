"""Turns a text that someone typed or pasted into a roll request, with the help of the service's preview.

The preview is the host's word. So the user's own text is rolled unless it names a saved macro, only the user's own
answers are sent, and the roll is at least as hidden as the text reads here.
"""

import re
from collections.abc import Awaitable, Callable
from inspect import isawaitable

from msgspec.structs import replace

from rollbridge.client.errors import Refused, Unsound
from rollbridge.protocol.replies import Preview
from rollbridge.protocol.requests import PreviewRequest, RollRequest
from rollbridge.systems import SYSTEMS, BadFormula, Query, Value, Visibility
from rollbridge.systems.base import MAX_DEPTH
from rollbridge.systems.chat_commands import more_hidden
from rollbridge.systems.macros import MACRO_SYSTEMS, choose_system, split_repeat
from rollbridge.systems.macros.commands import check_repeat, read_head

#: Asks the user one query. It may be `async`, and returns None to take the default.
AskQuery = Callable[[Query], Value | Awaitable[Value | None] | None]

_NAME_OR_QUERY = re.compile(r"[@?]\{|^\s*#")
_SAVED_MACRO_NAME = re.compile(r"\s*#(.+?)\s*")
_NOTATION_OF = {system.name: notation for notation, system in MACRO_SYSTEMS.items()}


def is_plain_formula(text: str, system: str) -> bool:
    """Say whether the text is surely one formula of this system, whatever its values and the table hold."""
    return not (_NAME_OR_QUERY.search(text) or split_repeat(text)) and choose_system(text, system) == system


def names_saved_macro(text: str, name: str) -> bool:
    """Say whether the text is just `#name`. That may be in any case, and have a hyphen for each space."""
    typed = _SAVED_MACRO_NAME.fullmatch(text)
    return typed is not None and "-".join(typed[1].split()).casefold() == "-".join(name.split()).casefold()


def visibility_of_commands(text: str) -> Visibility:
    """Return the most hidden visibility that a command at the start of any of the text's lines asks for."""
    visibility: Visibility = "public"
    for line in re.split(r"[\r\n]|\\n", text):
        try:
            visibility = more_hidden(visibility, read_head(line, 0, "roll20").visibility)
        except BadFormula:  # The roll is refused for that line, or else it is only a comment.
            continue
    return visibility


def at_least(asked: Visibility | None, needed: Visibility) -> Visibility | None:
    """Return the more hidden of the two. If nothing was asked for and nothing needs hiding, that stays None."""
    return asked if needed == "public" else more_hidden(asked or "public", needed)


async def prepare_typed(
    typed: RollRequest,
    default_system: str,
    preview: Callable[[PreviewRequest], Awaitable[Preview]],
    ask: AskQuery | None,
) -> tuple[RollRequest, int]:
    """Return the request that rolls a typed text, and how many times to send it."""
    system = typed.system or default_system
    if system not in _NOTATION_OF and is_plain_formula(typed.formula, system):
        return typed, 1
    try:
        seen, answers = await _preview_until_answered(typed, preview, ask)
    except Refused as refusal:
        if refusal.code != "not_found":
            raise
        # A service of an older release has no previews. If it is the sheet that is missing, the roll says so too.
        return replace(typed, visibility=at_least(typed.visibility, visibility_of_commands(typed.formula))), 1

    wanted = replace(typed, data=(typed.data or {}) | answers or None)
    if (macro := seen.macro) and names_saved_macro(typed.formula, macro.name):
        system = macro.system or system
        wanted = replace(
            wanted,
            formula=macro.formula,
            label=wanted.label or macro.label,
            purpose=wanted.purpose or macro.purpose,
            character=macro.character or wanted.character,
            data=(macro.data or {}) | (wanted.data or {}) or None,
            visibility=at_least(wanted.visibility, macro.visibility),
        )
    if system not in _NOTATION_OF and (seen.system in _NOTATION_OF or seen.system not in SYSTEMS):
        system = seen.system
    visibility = at_least(wanted.visibility, seen.visibility)
    times, formula = (seen.repeat is not None and split_repeat(wanted.formula)) or (1, wanted.formula)
    if system not in _NOTATION_OF:
        visibility = at_least(visibility, visibility_of_commands(wanted.formula))
    try:
        return replace(wanted, formula=formula, system=system, visibility=visibility), check_repeat(times, 0)
    except BadFormula as error:
        raise Refused("bad_formula", error.message, error.position) from None


async def _preview_until_answered(
    typed: RollRequest, preview: Callable[[PreviewRequest], Awaitable[Preview]], ask: AskQuery | None
) -> tuple[Preview, dict[str, Value]]:
    """Return the last preview, and the user's answers. A default that was taken is left for the roll to find."""
    answers: dict[str, Value] = {}
    defaults: dict[str, Value] = {}
    system = typed.system and _NOTATION_OF.get(typed.system, typed.system)
    for _ in range(MAX_DEPTH + 2):
        data = (typed.data or {}) | defaults | answers
        seen = await preview(PreviewRequest(typed.formula, system, typed.character, data or None))
        if not (ask and (queries := [query for query in seen.queries if query.prompt not in data])):
            return seen, answers
        for query in queries:
            given = ask(query)
            if (answer := await given if isawaitable(given) else given) is not None:
                answers[query.prompt] = answer
            elif query.default is not None:
                defaults[query.prompt] = query.default
            else:
                raise Refused("bad_formula", f'The query "{query.prompt}" has no default, so it needs an answer.')
    raise Unsound("The service asks more rounds of questions than any macro can have.")
