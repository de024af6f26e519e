"""Reads a Middens and Morals formula: a Virtue and a Trauma, then skills and modifiers, then the DC and options."""

import re
from typing import cast

from rollbridge.systems.base import BadFormula, ReadOptions
from rollbridge.systems.games import FormulaReader, NamedValue, collapse_spaces, format_sum, quote

from .check import DeclaredDc, Keeping, MiddensCheck
from .traits import (
    BOUNDS,
    CODES,
    DCS,
    DIFFICULTIES,
    FREE_INSPIRATIONS,
    LEVEL,
    SHARED_CODE,
    SHARED_CODE_ADVICE,
    TRAITS,
    inspiration_cap,
    proper_name,
)

_VIRTUES = [name for name, trait in TRAITS.items() if trait == "virtue"]
_TRAUMAS = [name for name, trait in TRAITS.items() if trait != "virtue"]
_INSPIRATIONS = ("inspire", "free", "ease")
_OPTIONS = ("vs", "dc", "keep", *_INSPIRATIONS)
_KEEPING = ("highest", "lowest", "choose")
_TRAITS = 'a Virtue and a Trauma, as in "VaHV" or "Valorous/Hardened Violence"'


def _any_of(names: list[str]) -> str:
    return "(?ai:" + "|".join(name.replace(" ", r"(?u:\s+)") for name in names) + ")"


_ENDS = r"(?=[\s+-]|$)"
_VIRTUE_CODE = _any_of([SHARED_CODE, *(CODES[name] for name in _VIRTUES)])
_TRAUMA_CODES = [CODES[name] for name in _TRAUMAS]
_SHORTHAND = re.compile(rf"({_VIRTUE_CODE})\s*({_any_of(_TRAUMA_CODES)}){_ENDS}(?!\s*/)")
_LIKE_SHORTHAND = re.compile(rf"([A-Za-z]{{2}})([A-Za-z]{{2}}){_ENDS}(?!\s*/)")
_SHARED_CODE = re.compile(rf"{_any_of([SHARED_CODE])}\s*/")
_TRAUMA = re.compile(_any_of(_TRAUMAS + _TRAUMA_CODES) + _ENDS)
_DIFFICULTY = re.compile(_any_of(list(DIFFICULTIES)) + _ENDS)
_SLASH = re.compile("/")
_DOT = re.compile(r"\.(?![0-9])")
_SIGN = re.compile("[+-]")
_WORD = re.compile(r"[^\s0-9+/-]")


def read_check(reader: FormulaReader, options: ReadOptions) -> MiddensCheck:
    """Read a whole formula, and return its plan."""
    virtue, trauma = _traits(reader)
    terms = list(reader.more_terms("skill", (*_OPTIONS, *" ".join(DCS).split())))
    keeping, declared_dc = _options(reader)
    spent = _spend(reader, declared_dc) if declared_dc and options.rules != 1 else 0
    return MiddensCheck(
        visibility=reader.visibility,
        used=reader.used,
        title=format_sum(f"{virtue.name}/{trauma.name}", terms),
        count=virtue.number,
        kept=min(trauma.number + 1, virtue.number),
        keeping=keeping,
        modifier=sum(term.amount for term in terms),
        declared_dc=declared_dc,
        chooses=keeping == "choose",
        spent=spent,
        rules=options.rules or max(options.least_rules, 2 if spent else 1),
    )


def _spend(reader: FormulaReader, declared_dc: DeclaredDc) -> int:
    """Return how many Free Inspirations the roll takes from the character's count. Without a count, it takes none."""
    wanted = declared_dc.free + declared_dc.ease
    if not (wanted and (held := reader.find(FREE_INSPIRATIONS, declared_dc.position))):
        return 0
    if wanted > held.number:
        raise BadFormula(
            f"This spends {wanted:,} of the character's {FREE_INSPIRATIONS}, and they have {held.number:,}. "
            "Spend fewer, or ask the GM to grant more.",
            declared_dc.position,
        )
    return wanted


def _traits(reader: FormulaReader) -> tuple[NamedValue, NamedValue]:
    start = reader.at
    codes = reader.take(_SHORTHAND)
    if (codes and codes[1].lower() == SHARED_CODE) or (not codes and reader.peek(_SHARED_CODE)):
        raise BadFormula(SHARED_CODE_ADVICE, start)
    if codes:
        return reader.require(proper_name(codes[1]), start), reader.require(proper_name(codes[2]), codes.start(2))
    virtue = _virtue(reader)
    if not reader.take(_SLASH):
        raise reader.expected(f'"/" and a Trauma, as in {quote(virtue.name + "/Failed Isolation")}')
    if not (trauma := reader.take(_TRAUMA)):
        raise reader.expected(
            f'a Trauma, such as "Failed Isolation", or its code ({" ".join(_TRAUMA_CODES)})', _TRAUMAS
        )
    return virtue, reader.require(proper_name(trauma[0]), trauma.start())


def _virtue(reader: FormulaReader) -> NamedValue:
    """Read the Virtue of the long form, as in "Cruel/Failed Isolation". It may be any name that has a value."""
    if not (virtue := reader.name()):
        raise _no_virtue(reader)
    if virtue.name in _TRAUMAS or virtue.name == LEVEL:
        raise BadFormula(f'{quote(virtue.name)} is not a Virtue. Put the Virtue first, as in "VaHV".', virtue.position)
    if not BOUNDS["virtue"].holds(virtue.number):
        message = f"{quote(virtue.name)} is {virtue.number:,}, but a Virtue must be {BOUNDS['virtue']}."
        raise BadFormula(message, virtue.position)
    return virtue


def _no_virtue(reader: FormulaReader) -> BadFormula:
    if codes := reader.peek(_LIKE_SHORTHAND):
        if proper_name(codes[2]) in _TRAUMAS:
            known = " ".join(sorted(CODES[name] for name in _VIRTUES))
            return BadFormula(f"No Virtue has the code {quote(codes[1])}. The codes are {known}.", reader.at)
        if proper_name(codes[1]) in _VIRTUES and proper_name(codes[0]) not in _VIRTUES:
            known = " ".join(_TRAUMA_CODES)
            return BadFormula(f"No Trauma has the code {quote(codes[2])}. The codes are {known}.", codes.start(2))
    if reader.peek(_WORD):
        return reader.unknown("Virtue", _OPTIONS, known=_VIRTUES, advice=f" Start with {_TRAITS}.")
    return reader.expected(_TRAITS)


def _options(reader: FormulaReader) -> tuple[Keeping, DeclaredDc | None]:
    keeping: Keeping = "highest"
    declared: dict[str, NamedValue] = {}
    dc = None
    # A DC may leave out "vs" only before the options. In "keep highest 2", nobody means the 2 as a DC.
    if reader.at_number or reader.peek(_DIFFICULTY):
        reader.allow_once("a DC", reader.at)
        dc = _dc(reader)
    while not reader.done:
        start = reader.at
        if not (option := reader.keyword(*_OPTIONS)):
            raise _no_option(reader)
        if option in ("vs", "dc"):
            reader.allow_once("a DC", start)
            if option == "vs":
                reader.take(_DOT)
                reader.keyword("dc")
            dc = _dc(reader)
        elif option == "keep":
            reader.allow_once('"keep"', start)
            keeping = _keeping(reader, start)
        else:
            reader.allow_once(quote(option), start)
            declared[option] = NamedValue(option, reader.number(quote(option)), start)
    return keeping, _declared_dc(reader, dc, declared)


def _no_option(reader: FormulaReader) -> BadFormula:
    if reader.peek(_SIGN):
        return BadFormula('Skills and modifiers go before the DC and options, as in "VaHV+Melee+2 18".', reader.at)
    return reader.expected(
        'a DC ("vs 18") or an option ("inspire 1", "free 1", "ease 1", "keep choose")', [*_OPTIONS, *DIFFICULTIES]
    )


def _dc(reader: FormulaReader) -> int:
    if reader.at_number:
        return reader.number("the DC")
    if name := reader.take(_DIFFICULTY):
        return DCS[collapse_spaces(name[0]).lower()]
    raise reader.expected(f"a DC: a whole number, or one of {', '.join(DIFFICULTIES)}", DIFFICULTIES)


def _keeping(reader: FormulaReader, start: int) -> Keeping:
    if not (keeping := reader.keyword(*_KEEPING)):
        raise reader.expected('"highest", "lowest" or "choose" after "keep"', _KEEPING)
    if keeping == "choose" and reader.visibility != "public":
        raise BadFormula('Only a public roll may "keep choose". Roll in the open, or use "keep highest".', start)
    return cast(Keeping, keeping)


def _declared_dc(reader: FormulaReader, dc: int | None, declared: dict[str, NamedValue]) -> DeclaredDc | None:
    if dc is None:
        if first := next(iter(declared.values()), None):
            raise BadFormula(f'"{first.name}" needs a DC. Add one, such as "vs 18".', first.position)
        return None
    inspire, free, ease = (declared[option].number if option in declared else 0 for option in _INSPIRATIONS)
    if inspire:
        level = reader.require(LEVEL, declared["inspire"].position)
        if inspire > (cap := inspiration_cap(level.number)):
            raise BadFormula(
                f'Level {level.number} allows at most "inspire {cap}", not {inspire:,}. '
                'Free Inspirations do not count: declare them with "free" or "ease".',
                level.position,
            )
    known = reader.optional_number(LEVEL)
    position = next((one.position for one in declared.values() if one.name != "inspire"), 0)
    return DeclaredDc(dc, inspire, free, ease, None if known is None else inspiration_cap(known), position)
