"""Turning a trained network's log-odds into a probability, on samples that it was not trained on."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from tokenizers import Tokenizer

from groundscore_core.entailment.encoding import encode_prompt
from training.judge.network import JudgeNetwork
from training.judge.samples import Sample


class Scored(NamedTuple):
    origin: str
    kind: str
    supported: bool
    odds: float


@torch.no_grad()
def score_samples(network: JudgeNetwork, tokenizer: Tokenizer, samples: list[Sample]) -> list[Scored]:
    scored = []
    for sample in samples:
        encoded = encode_prompt(tokenizer, sample.prompt)
        positions = [encoded.statements[target.position].positions for target in sample.targets]
        logits = network(encoded, [at for statement in positions for at in statement])
        for target, own in zip(sample.targets, logits[:, 0].split(list(map(len, positions))), strict=True):
            scored.append(Scored(sample.origin, target.kind, target.supported, -float(own.logsumexp(0))))
    return scored


def fit_calibration(scored: list[Scored], supported_share: float) -> tuple[float, float]:
    """The scale and shift of Platt (1999), for statements of which `supported_share` are supported."""
    supported = np.array([each.supported for each in scored])
    weights = np.where(supported, supported_share / supported.mean(), (1 - supported_share) / (~supported).mean())
    fitted = LogisticRegression(C=1e4).fit([[each.odds] for each in scored], supported, weights)
    return float(fitted.coef_[0, 0]), float(fitted.intercept_[0])


def report(scored: list[Scored], scale: float, shift: float) -> None:
    for origin in dict.fromkeys(each.origin for each in scored):
        own = [each for each in scored if each.origin == origin]
        supported, odds = np.array([each.supported for each in own]), np.array([each.odds for each in own])
        passed = scale * odds + shift >= 0
        print(
            f"{origin} ({len(own)}): area under the curve {roc_auc_score(supported, odds):.3f}, passes "
            f"{passed[supported].mean():.1%} of supported statements and {passed[~supported].mean():.1%} of the others"
        )
        faults = Counter(each.kind for each in own if not each.supported and each.kind)
        missed = Counter(each.kind for each, passes in zip(own, passed, strict=True) if passes and not each.supported)
        print(*(f"{kind} {missed[kind]}/{count}" for kind, count in faults.most_common()), sep=", ")
