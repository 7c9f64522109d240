"""Writes a metric's figures in its units."""

from groundscore_core.scoring.metric_table import is_rate


def shown(metric: str, value: float, *, signed: bool = False) -> str:
    """A figure as text: a percentage if it is a rate. A `signed` figure is a difference, so a rate's is in points."""
    if not is_rate(metric):
        return f"{value:+z.2f}" if signed else f"{value:.2f}"
    return f"{value * 100:+z.1f}" if signed else f"{value:.1%}"
