"""Virtues, Traumas, Difficulty Classes and spellcasting: the tables of Middens and Morals."""

from typing import Literal

from msgspec import Struct

from rollbridge.systems.games import Bounds, collapse_spaces, fold

Trait = Literal["virtue", "hardened", "failed"]

VIRTUE_PAIRS = (
    ("Chaste", "Lustful"),
    ("Energetic", "Lazy"),
    ("Forgiving", "Vengeful"),
    ("Generous", "Selfish"),
    ("Honest", "Deceitful"),
    ("Just", "Arbitrary"),
    ("Merciful", "Cruel"),
    ("Modest", "Proud"),
    ("Pious", "Worldly"),
    ("Prudent", "Reckless"),
    ("Temperate", "Indulgent"),
    ("Trusting", "Suspicious"),
    ("Valorous", "Cowardly"),
)
TRAUMAS = ("Violence", "Unnatural", "Helplessness", "Isolation", "Self")
DIFFICULTIES = {
    "Mundane": 0,
    "Very Easy": 6,
    "Easy": 12,
    "Average": 18,
    "Moderate": 24,
    "Difficult": 29,
    "Very Hard": 34,
    "Heroic": 44,
    "Impossible": 64,
}
DCS = {name.lower(): dc for name, dc in DIFFICULTIES.items()}

BOUNDS: dict[Trait, Bounds] = {"virtue": Bounds(1, 9), "hardened": Bounds(0, 10), "failed": Bounds(0, 5)}
LEVEL = "level"
LEVELS = Bounds(0, 1_000)
#: From rules 2, `free` and `ease` spend this value if there is one. It has no bounds here, as rules 1 gave it none.
FREE_INSPIRATIONS = "Free Inspirations"

#: The kind of each trait, by its full name.
TRAITS: dict[str, Trait] = {
    **{virtue: "virtue" for pair in VIRTUE_PAIRS for virtue in pair},
    **{f"Hardened {trauma}": "hardened" for trauma in TRAUMAS},
    **{f"Failed {trauma}": "failed" for trauma in TRAUMAS},
}
CODES = {name: name[:2] if trait == "virtue" else name[0] + name.split()[1][0] for name, trait in TRAITS.items()}
CODES |= {"Proud": "Po", "Prudent": "Pu"}

SHARED_CODE = "pr"
SHARED_CODE_ADVICE = '"Pr" could be Proud or Prudent. Write "Po" for Proud, or "Pu" for Prudent.'

# A dot or an underscore may stand for the space in a name. Nested data gives dots, and bare TOML keys need underscores.
_SPELLINGS = {LEVEL: LEVEL} | {
    alias.lower(): name
    for name, code in CODES.items()
    for alias in (name, code, name.replace(" ", "."), name.replace(" ", "_"))
}

# For each score, this gives the highest spell level and the highest level that gains a bonus spell. A score that is not
# listed cannot cast.
_SPELLS: dict[Trait, dict[int, tuple[int, int]]] = {
    "virtue": {5: (2, 0), 6: (4, 1), 7: (6, 2), 8: (8, 3), 9: (9, 4)},
    "failed": {1: (2, 0), 2: (4, 1), 3: (6, 2), 4: (8, 3), 5: (9, 4)},
    "hardened": {2: (1, 0), 3: (2, 0), 4: (3, 1), 5: (4, 1), 6: (5, 2), 7: (6, 2), 8: (7, 3), 9: (8, 3), 10: (9, 4)},
}


class Spellcasting(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """The highest spell level tied to a trait, and the levels that each gain one bonus spell."""

    can_cast: bool
    max_level: int | None = None
    bonus_levels: list[int]


def spellcasting(trait: Trait, score: int) -> Spellcasting:
    """Return the spells that a trait's score allows. The score must be within the trait's bounds."""
    if score not in _SPELLS[trait]:
        return Spellcasting(can_cast=False, bonus_levels=[])
    highest, bonus = _SPELLS[trait][score]
    return Spellcasting(can_cast=True, max_level=highest, bonus_levels=list(range(1, bonus + 1)))


def inspiration_cap(level: int) -> int:
    """Return the most Inspirations that one roll may declare: a quarter of the level, rounded up."""
    return -(-level // 4)


def proper_name(name: str) -> str:
    """Return a trait's full name, given that name or its code in any case. Other names only lose extra spaces."""
    name = collapse_spaces(name)
    return _SPELLINGS.get(fold(name), name)


def bounds(spelling: str) -> Bounds | None:
    """Return the bounds of a trait or of the level, or None for any other name."""
    if spelling in TRAITS:
        return BOUNDS[TRAITS[spelling]]
    return LEVELS if spelling == LEVEL else None
