"""The systems, each of which is a way to read a formula, and the registry of them. This package does no I/O."""

from .base import (
    BadFormula,
    BadValue,
    Example,
    Lookup,
    Misread,
    Odds,
    Plan,
    Query,
    ReadOptions,
    Sources,
    System,
    Target,
    TargetVerdict,
    Value,
    Values,
    Visibility,
)
from .foundry import Foundry
from .macros import MACRO_SYSTEMS
from .middens import Middens
from .roll20 import Roll20
from .viscounts import Viscounts

SYSTEMS: dict[str, System] = {
    system.name: system for system in (Roll20(), Foundry(), Middens(), Viscounts(), *MACRO_SYSTEMS.values())
}

__all__ = [
    "SYSTEMS",
    "BadFormula",
    "BadValue",
    "Example",
    "Lookup",
    "Misread",
    "Odds",
    "Plan",
    "Query",
    "ReadOptions",
    "Sources",
    "System",
    "Target",
    "TargetVerdict",
    "Value",
    "Values",
    "Visibility",
]
