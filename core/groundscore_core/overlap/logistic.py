"""Logistic regression, as the `rule` judge applies it."""

from collections.abc import Iterable
from math import exp
from operator import mul
from typing import NamedTuple


class Logistic(NamedTuple):
    bias: float
    weights: tuple[float, ...]

    def __call__(self, features: Iterable[float]) -> float:
        return 1 / (1 + exp(min(-self.bias - sum(map(mul, self.weights, features)), 50)))


class Fit(NamedTuple):
    """The two models of one language: for the chance of SUPPORTED, and for that of PARTIAL among the rest."""

    supported: Logistic
    partial: Logistic
