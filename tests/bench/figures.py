"""How the works state what they measured. Each ratio is the median of the ratios of one round."""

import os
from statistics import median

#: STORES picks some of them, as in STORES="redis postgres".
OURS = tuple(os.environ.get("STORES", "redis embedded postgres").split())


def cpu(turn):
    """The CPU µs of a roll, in the service, its Redis and its PostgreSQL together."""
    return (turn["server"] + turn["redis"] + turn["postgres"]) / turn["rolls"] * 1e6


def ratio(figure, these, those):
    """The median ratio, and the range."""
    ratios = [figure(this) / figure(that) for this, that in zip(these, those, strict=True)]
    return f"{median(ratios):.2f} ({min(ratios):.2f}-{max(ratios):.2f})"
