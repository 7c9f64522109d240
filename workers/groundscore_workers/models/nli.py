"""A natural language inference model: does a premise entail a hypothesis, contradict it, or neither?"""

from pathlib import Path

import numpy as np

from groundscore_core.entailment.inference import Inference
from groundscore_workers.judges.base import JudgeFailed
from groundscore_workers.models.encoder import Encoder
from groundscore_workers.models.graph import Floats

_HEADS = {"deberta-v2": ("pooler.dense", "classifier"), "bert": ("pooler.dense", "classifier")}
_ROBERTA_HEAD = ("classifier.dense", "classifier.out_proj")


class NliModel:
    def __init__(self, folder: Path, threads: int) -> None:
        self._encoder = encoder = Encoder(folder, threads)
        self._pooler, self._classifier = (
            (encoder.weights(f"{name}.weight"), encoder.weights(f"{name}.bias"))
            for name in _HEADS.get(encoder.config["model_type"], _ROBERTA_HEAD)
        )
        labels = {name.lower(): int(at) for at, name in encoder.config.get("id2label", {}).items()}
        if "entailment" not in labels:
            raise ValueError("it is not an NLI model: its config.json has no label 'entailment'")
        self._entailment = labels["entailment"]
        self._contradiction = labels.get("contradiction")

    @property
    def window(self) -> int:
        return self._encoder.window - 4  # Separators take the rest.

    def count_tokens(self, text: str) -> int:
        return len(self._encoder.tokenizer.encode(text, add_special_tokens=False))

    def infer(self, premise: str, hypothesis: str) -> Inference:
        """The hypothesis must leave room in the window. The premise is cut to fit."""
        tokenizer = self._encoder.tokenizer
        first, second = (tokenizer.encode(text, add_special_tokens=False) for text in (premise, hypothesis))
        first.truncate(self.window - len(second))
        tokens = tokenizer.post_process(first, second)
        end = len(tokens) - 1
        logits = self._classify(self._encoder(tokens, [0, *range(end - len(second), end)]))
        if not np.isfinite(logits).all():
            raise JudgeFailed("The local model gave no finite result. Its weights may be damaged.")
        whole = np.exp(logits[0] - np.logaddexp.reduce(logits[0]))
        contradiction = 0.0 if self._contradiction is None else float(whole[self._contradiction])
        others = np.logaddexp.reduce(np.delete(logits[1:], self._entailment, axis=1), axis=1)
        odds = (logits[1:, self._entailment] - others).tolist()
        by_token = [(stop - 1, value) for (_, stop), value in zip(second.offsets, odds, strict=True)]
        return Inference(float(whole[self._entailment]), contradiction, by_token)

    def _classify(self, states: Floats) -> Floats:
        pooled = np.einsum("tw,pw->tp", states, self._pooler[0]) + self._pooler[1]  # `@` would wake BLAS's threads.
        if self._encoder.config["model_type"] == "deberta-v2":
            pooled = pooled * (1 + np.tanh(0.7978846 * (pooled + 0.044715 * pooled**3))) / 2  # GELU
        else:
            pooled = np.tanh(pooled)
        logits: Floats = np.einsum("tp,lp->tl", pooled, self._classifier[0]) + self._classifier[1]
        return logits
