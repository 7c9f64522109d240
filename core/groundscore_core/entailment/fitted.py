from groundscore_core.overlap.logistic import Fit, Logistic

LOCAL = {
    "en": Fit(
        Logistic(-0.24, (0.45, 0.09, 0.48, 0.38, 0.07, -0.4, -0.81, -0.73)), Logistic(-2, (0.3, 0, 4, 0, 0, 0, 0, 0))
    ),
    "zh": Fit(
        Logistic(-5.61, (0.52, 1.33, 2.68, 2.5, 3.1, 0.26, -1.49, -0.65)), Logistic(-2, (0.3, 0, 4, 0, 0, 0, 0, 0))
    ),
}
