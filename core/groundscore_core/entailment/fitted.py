from groundscore_core.overlap.logistic import Fit, Logistic

LOCAL = {
    "en": Fit(Logistic(-1.3, (0.45, 0, 1.6, 0, 0, 0, -0.8, -0.8)), Logistic(-2, (0.3, 0, 4, 0, 0, 0, 0, 0))),
    "zh": Fit(Logistic(-3.4, (0.3, 2.3, 2.4, 2.1, 1.8, -0.4, -1.5, 0)), Logistic(-2, (0.3, 0, 4, 0, 0, 0, 0, 0))),
}
