"""How figures are written. Every metric is a rate, but for the statements in an answer."""

from groundscore_core.scoring.metric_table import is_rate


def shown(metric: str, value: float, *, signed: bool = False) -> str:
    """A signed figure is a difference, in points."""
    if not is_rate(metric):
        return f"{value:+z.2f}" if signed else f"{value:.2f}"
    return f"{value * 100:+z.1f}" if signed else f"{value:.1%}"
