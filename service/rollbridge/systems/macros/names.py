"""The values that a macro names: `@{dex}`, `%{Bite}` and `#attack`.

A replay has only the values in `used`, and no character or sources. So a value from anywhere else is added to `used`
under the first name that a replay will try.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from rollbridge.systems.base import BadFormula, ReadOptions, Sources, Value, Values
from rollbridge.systems.notation.preprocess import quoted
from rollbridge.systems.values import MAX_KEY, did_you_mean

from .commands import check_repeat
from .formulas import number_text
from .limits import MAX_EXPANDED, MAX_LOOKUPS
from .roll_tables.recorded import is_table_value

SAVED_MACRO = r"#(?P<macro>[^\s#]{1,100}+)(?!\S)"
#: In Roll20 a name counts wherever it stands, but `&#124;` is an entity.
ROLL20_NAME = re.compile(rf"(?P<sign>[@%])\{{(?P<name>[^{{}}]*+)\}}|(?<!&){SAVED_MACRO}")
#: In Foundry `#` also starts a comment, so a saved macro has to start its line, or follow a command or a repeat.
FOUNDRY_NAME = re.compile(
    rf"^(?P<before>[ \t]*+(?:(?:/w(?:hisper)?[ \t]++\S++|/[a-z]++|[0-9]++[x×])[ \t]++){{0,4}}){SAVED_MACRO}",
    re.MULTILINE | re.IGNORECASE,
)
#: A line that is only a repeat and a saved macro, after any one command.
REPEATED_MACRO = re.compile(
    rf"^[ \t]*+(?P<command>(?:/[a-z]++[ \t]++)?)(?P<times>[0-9]{{1,9}})[x×][ \t]++{SAVED_MACRO}[ \t\r]*+$",
    re.MULTILINE | re.IGNORECASE,
)

_MORE_THAN_A_FORMULA = re.compile(r"\n|\\n|\[\[|t\[|%\{")
_SELECTED, _TARGET = "selected", "target"
#: Every Roll20 character has these values, which are its name.
_OWN_NAMES = ("character_name", "token_name")


def value_text(value: Value) -> str:
    """Return a value as it goes into a macro."""
    return value if isinstance(value, str) else number_text(value)


def split_owner(name: str) -> tuple[str, str]:
    """Split a name such as `Mara|hp|max` into whose value it is, which may be "", and the name on that sheet."""
    sign = "%" * name.startswith("%")
    parts = name.removeprefix(sign).split("|")
    own = 2 if len(parts) > 1 and parts[-1].casefold() == "max" and not sign else 1
    return "|".join(parts[:-own]), sign + "|".join(parts[-own:])


def is_character(owner: str) -> bool:
    """Return whether the owner of a value is a character's name, rather than no one, the selected token or a target."""
    return owner.partition("|")[0].casefold() not in ("", _SELECTED, _TARGET)


def fallbacks(name: str) -> list[str]:
    """Return the name that `@{selected|dex}` or `%{selected|Bite}` tries next."""
    owner, own = split_owner(name)
    return [own] if owner.casefold() == _SELECTED else []


def borrowed_overrides(used: Values, sources: Sources) -> list[str]:
    """Return the used names, such as `Mara|dex`, whose value differs from the one on that character's sheet."""
    sheets: dict[str, AnyCase] = {}
    overridden = []
    for name, value in used.items():
        owner, own = split_owner(name)
        if is_character(owner) and not name.startswith("#"):
            if owner not in sheets:
                sheets[owner] = AnyCase(sources.sheet(owner) or {})
            if (spelling := sheets[owner].spelling(own)) is not None and sheets[owner].values[spelling] != value:
                overridden.append(name)
    return sorted(overridden)


class AnyCase:
    """Finds values by name in any case."""

    def __init__(self, values: Values) -> None:
        self.values = values

    def spelling(self, name: str) -> str | None:
        """Return the name itself if it has a value, and else the first of its other spellings in sorted order."""
        return name if name in self.values else self._spellings.get(name.casefold())

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {name.casefold(): name for name in sorted(self.values, reverse=True)}


class MacroValues:
    """Looks up the names and the answers of one macro, and keeps those that it used."""

    def __init__(self, values: Values, options: ReadOptions) -> None:
        self.used: dict[str, Value] = {}
        self._own = AnyCase(values)
        self._character = options.character
        self._sources = options.sources
        #: The saved macros and the other characters' values that were found so far, by their folded names.
        self._borrowed: dict[str, str] = {}
        self._sheets: dict[str, AnyCase | None] = {}
        self._asked: set[str] = set()
        #: The words after a `#` that are only text. Every pass over the macro meets them again.
        self._not_macros: set[str] = set()
        self._answered: set[str] = set()
        self._named: set[str] = set()

    def answer(self, prompt: str) -> str | None:
        """Return the value that has exactly this name. A sheet's `level` does not answer `?{Level}`."""
        if prompt in self._own.values and not is_table_value(prompt):
            self.used[prompt] = self._own.values[prompt]
            self._answered.add(prompt)
        return value_text(self.used[prompt]) if prompt in self.used else None

    def prompt_also_named(self) -> str | None:
        """Return a prompt whose answer was also taken for a name such as `@{level}`, if there is one."""
        return min(self._answered & self._named, default=None)

    def value_of(self, match: re.Match[str]) -> tuple[str, str] | None:
        """Return the name and the text for a match of `ROLL20_NAME` or `FOUNDRY_NAME`, or None if it is only text."""
        if match["macro"]:
            saved = self._saved_macro(match["macro"], match.start())
            return (saved, match.groupdict().get("before", "") + value_text(self.used[saved])) if saved else None
        written = match["sign"].strip("@") + "|".join(part.strip() for part in match["name"].split("|"))
        owner, own = split_owner(written)
        name = self._use(written) or self._from_sheet(written, owner, own, match.start())
        self._named.add(name)
        text = value_text(self.used[name])
        if owner and owner.casefold() != _SELECTED:
            text = _with_owner(text, owner)
        return name, text

    def repeated_macro(self, match: re.Match[str]) -> tuple[str, str] | None:
        """Write out a match of `REPEATED_MACRO`, or return None if the repeat at the start of its line is enough.

        That repeat covers only one line, and before prose it is only text.
        """
        if not (saved := self._saved_macro(match["macro"], match.start())):
            return None
        text = value_text(self.used[saved]).strip()[: MAX_EXPANDED + 1]
        if not _MORE_THAN_A_FORMULA.search(text):
            return None
        return saved, "\n".join([match["command"] + text] * check_repeat(int(match["times"]), match.start()))

    def _use(self, name: str) -> str | None:
        """Add the value with this name to `used`, and return its spelling there, or None if there is no such value."""
        if (spelling := self._own.spelling(name)) is not None and not is_table_value(spelling):
            self.used[spelling] = self._own.values[spelling]
            return spelling
        return self._borrowed.get(name.casefold())

    def _borrow(self, name: str, value: Value) -> str:
        self.used[name] = value
        self._borrowed[name.casefold()] = name
        return name

    def _saved_macro(self, name: str, position: int) -> str | None:
        if name in self._not_macros:
            return None
        if spelling := self._use(f"#{name}"):
            return spelling
        self._count_lookup(f"#{name}", position)
        if (text := self._sources.saved_macro(name)) is None:
            self._not_macros.add(name)
            return None
        return self._borrow(f"#{name}", text)

    def _from_sheet(self, written: str, owner: str, own: str, position: int) -> str:
        """Find a value that is not given under its whole name, or raise `BadFormula`."""
        if owner.casefold() in ("", _SELECTED):
            if name := self._use(own):
                return name
            if self._character and own.casefold() in _OWN_NAMES:
                return self._borrow(own, self._character)
            raise _missing(own, position, self._own.values, "Add it to the character's sheet or the roll's data.")
        if not is_character(owner):
            raise _missing(written, position, (), "Give the target's value in the data, under that whole name.")
        if self._character and owner.casefold() == self._character.casefold():
            sheet, tried = self._own, [_owned(own, _SELECTED), own]
        else:
            sheet, tried = self._sheet(owner, written, position), [own]
        for name in tried:
            if (spelling := sheet.spelling(name)) is not None:
                return self._borrow(written, sheet.values[spelling])
        if own.casefold() in _OWN_NAMES:
            return self._borrow(written, owner)
        known = (_owned(name, owner) for name in sheet.values)
        raise _missing(written, position, known, f"Add {quoted(own)} to the sheet of {quoted(owner)}.")

    def _sheet(self, character: str, written: str, position: int) -> AnyCase:
        if (key := character.casefold()) not in self._sheets:
            self._count_lookup(character, position)
            values = self._sources.sheet(character)
            self._sheets[key] = None if values is None else AnyCase(values)
        if sheet := self._sheets[key]:
            return sheet
        advice = f"{quoted(character)} has no sheet here, so give it in the data, under that whole name."
        raise _missing(written, position, (), advice)

    def _count_lookup(self, name: str, position: int) -> None:
        self._asked.add(name.casefold())
        if len(self._asked) > MAX_LOOKUPS:
            raise BadFormula(f"A macro may name {MAX_LOOKUPS} saved macros and characters. Name fewer.", position)


def _owned(name: str, owner: str) -> str:
    """Return the whole name of a value or an ability on this owner's sheet."""
    return f"%{owner}|{name[1:]}" if name.startswith("%") else f"{owner}|{name}"


def _with_owner(text: str, owner: str) -> str:
    """Make the bare names in another character's value mean that character's values, as they do in Roll20."""

    def qualify(match: re.Match[str]) -> str:
        is_bare = match["sign"] and not split_owner(match["name"].strip())[0]
        return f"{match['sign']}{{{owner[:MAX_KEY]}|{match['name']}}}" if is_bare else match[0]

    # A value that is cut here is too long to be put in, and an owner that is cut could name no value.
    return ROLL20_NAME.sub(qualify, text[: MAX_EXPANDED + 1]) if "{" in text else text


def _missing(name: str, position: int, known: Iterable[str], advice: str) -> BadFormula:
    # The time to find similar names grows with their length and number, so both are limited.
    near = did_you_mean(name, islice(known, 5_000 // (len(name) + 1))) if len(name) <= 60 else ""
    return BadFormula(f"No value is named {quoted(name)}.{near or ' ' + advice}", position, missing=name)
