"""Logistic regressions for the `rule` judge. In each, every set and both of its classes weigh the same."""

from collections import Counter
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from groundscore_core.overlap.logistic import Fit, Logistic


def fit_languages(rows):
    """Each row is (language, set, label, features)."""
    # Only English sets tell PARTIAL from NOT_SUPPORTED. In expertqa the two are not degrees of support.
    rest = [row for row in rows if row[1] in ("wice", "factcheck") and row[2] != "SUPPORTED"]
    partial = _regress(rest, "PARTIAL")
    return {
        language: Fit(_regress([row for row in rows if row[0] == language], "SUPPORTED"), partial)
        for language in ("en", "zh")
    }


def _regress(rows, positive):
    cells = [(name, label == positive) for _, name, label, _ in rows]
    sizes = Counter(cells)
    model = LogisticRegression(solver="newton-cholesky").fit(
        [row[3] for row in rows], [cell[1] for cell in cells], [300 / sizes[cell] for cell in cells]
    )
    return Logistic(round(float(model.intercept_[0]), 3), tuple(round(float(w), 3) for w in model.coef_[0]))


def write_module(module, name, fits):
    lines = [
        '"""Written by benchmarks/judges/accuracy.py --write."""\n',
        "from groundscore_core.overlap.logistic import Fit, Logistic\n",
        f"{name} = {{",
    ]
    for language, fit in fits.items():
        parts = [f"        {part}=Logistic{tuple(numbers)}," for part, numbers in fit._asdict().items()]
        lines += [f'    "{language}": Fit(', *parts, "    ),"]
    Path(module.__file__).write_text("\n".join([*lines, "}\n"]), encoding="utf-8")
