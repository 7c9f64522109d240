"""How figures are written. Every metric is a rate, but for the statements in an answer."""

STATEMENTS = "statements_per_answer"


def shown(metric: str, value: float, *, signed: bool = False) -> str:
    """A signed figure is a difference, in points."""
    if metric == STATEMENTS:
        return f"{value:+z.2f}" if signed else f"{value:.2f}"
    return f"{value * 100:+z.1f}" if signed else f"{value:.1%}"
