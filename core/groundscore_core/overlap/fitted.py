"""Written by benchmarks/judges/accuracy.py --write."""

from groundscore_core.overlap.logistic import Fit, Logistic

RULE = {
    "en": Fit(
        supported=Logistic(-0.529, (0.119, 0.774, 0.857, 0.459, -0.19, -1.004, -0.814)),
        partial=Logistic(-2.91, (0.899, 3.048, 0.242, 0.563, 0.543, -0.063, -0.608)),
    ),
    "zh": Fit(
        supported=Logistic(-3.381, (2.238, 2.47, 2.157, 1.816, -0.427, -1.508, 0.365)),
        partial=Logistic(-2.91, (0.899, 3.048, 0.242, 0.563, 0.543, -0.063, -0.608)),
    ),
}
