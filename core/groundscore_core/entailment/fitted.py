"""Written by benchmarks/judges/accuracy.py --write."""

from groundscore_core.overlap.logistic import Fit, Logistic

LOCAL = {
    "en": Fit(
        supported=Logistic(-0.623, (0.545, 0.937, 0.342, -0.353, -0.654, -0.457)),
        partial=Logistic(-2.644, (0.587, 3.202, 1.059, 0.261, 0.283, -0.294)),
    ),
    "zh": Fit(
        supported=Logistic(-1.663, (0.287, 3.6, 3.222, -0.71, -1.123, 0.392)),
        partial=Logistic(-2.644, (0.587, 3.202, 1.059, 0.261, 0.283, -0.294)),
    ),
}
