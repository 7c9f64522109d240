"""A natural language inference model: does a premise entail a hypothesis, contradict it, or neither?"""

import math
from pathlib import Path

import numpy as np

from groundscore_core.entailment.inference import Inference
from groundscore_workers.models.encoder import Encoder

_HEADS = {"deberta-v2": ("pooler.dense", "classifier"), "bert": ("pooler.dense", "classifier")}
_ROBERTA_HEAD = ("classifier.dense", "classifier.out_proj")
_erf = np.vectorize(math.erf)


class NliModel:
    def __init__(self, folder: Path, threads: int) -> None:
        self._encoder = encoder = Encoder(folder, threads, first_token_only=True)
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
        pooled = self._pooler[0] @ self._encoder(tokenizer.post_process(first, second))[0] + self._pooler[1]
        deberta = self._encoder.config["model_type"] == "deberta-v2"
        pooled = pooled * (1 + _erf(pooled / math.sqrt(2))) / 2 if deberta else np.tanh(pooled)
        logits = self._classifier[0] @ pooled + self._classifier[1]
        chances = np.exp(logits - logits.max())
        chances /= chances.sum()
        contradiction = 0.0 if self._contradiction is None else float(chances[self._contradiction])
        return Inference(float(chances[self._entailment]), contradiction)
