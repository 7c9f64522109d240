from groundscore_core.overlap.logistic import Fit, Logistic

RULE = {
    "en": Fit(Logistic(-4.0, (1.5, 2.5, 1.5, 1.0, -0.3, -1.5, -0.7, 0.0)), Logistic(-3.0, (1, 3, 2, 0, 0, 0, 0, 0))),
    "zh": Fit(Logistic(-4.0, (1.5, 2.5, 1.5, 1.0, -0.3, -1.5, -0.7, 0.0)), Logistic(-3.0, (1, 3, 2, 0, 0, 0, 0, 0))),
}
