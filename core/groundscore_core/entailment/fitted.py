"""Written by benchmarks/judges/accuracy.py --write."""

from groundscore_core.overlap.logistic import Fit, Logistic

LOCAL = {
    "en": Fit(
        supported=Logistic(-0.817, (0.56, 1.028, 0.457, -0.289, -0.679, -0.489)),
        partial=Logistic(-2.894, (0.689, 3.461, 1.105, 0.236, 0.446, -0.17)),
    ),
    "zh": Fit(
        supported=Logistic(-1.663, (0.287, 3.6, 3.222, -0.71, -1.123, 0.392)),
        partial=Logistic(-2.894, (0.689, 3.461, 1.105, 0.236, 0.446, -0.17)),
    ),
}
