"""How the works state what they measured. Each ratio is the median of the ratios of one round."""

from statistics import median

OURS = "redis", "embedded"


def cpu(turn):
    """The CPU µs of a roll, in the service and its Redis together."""
    return (turn["server"] + turn["redis"]) / turn["rolls"] * 1e6


def ratio(figure, these, those):
    """The median ratio, and the range."""
    ratios = [figure(this) / figure(that) for this, that in zip(these, those, strict=True)]
    return f"{median(ratios):.2f} ({min(ratios):.2f}-{max(ratios):.2f})"
