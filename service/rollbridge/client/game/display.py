"""What a display picks out of a roll. None of it changes a result."""

from typing import Literal

from rollbridge.dice import Die
from rollbridge.ledger.records import Roll
from rollbridge.systems.base import total_verdict


def natural_of(die: Die) -> Literal["high", "low"] | None:
    """Say whether a die that counts is a d20's 20 or 1, or is marked as a critical or a fumble."""
    if "dropped" in die.marks or "rerolled" in die.marks:
        return None
    if "critical" in die.marks or die.sides == die.face == 20:
        return "high"
    return "low" if "fumble" in die.marks or (die.sides, die.face) == (20, 1) else None


def target_result(roll: Roll) -> Literal["hit", "miss"] | None:
    """Say whether a roll hit its own target, or return None if it has no target or no total."""
    if roll.target is None or not (verdict := total_verdict(roll.result.total, roll.target)):
        return None
    return "hit" if verdict == "pass" else "miss"
