"""An operator's own NLI model, as it was published. It reads one statement a pass, and marks no words."""

from pathlib import Path

import numpy as np

from groundscore_core.entailment.inference import EntailmentPrompt, Inference
from groundscore_core.entailment.prompts import StatementTooDense
from groundscore_schemas.messages import coded
from groundscore_workers.judges.base import JudgeFailed
from groundscore_workers.models.encoder import Encoder
from groundscore_workers.models.nodes import Floats

_HEADS = {"deberta-v2": ("pooler.dense", "classifier"), "bert": ("pooler.dense", "classifier")}
_ROBERTA_HEAD = ("classifier.dense", "classifier.out_proj")
_SEPARATORS = 4
_SHORT_REPLY = 24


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

    def count_tokens(self, text: str) -> int:
        return len(self._encoder.tokenizer.encode(text, add_special_tokens=False))

    def infer(self, prompt: EntailmentPrompt) -> list[Inference]:
        # Such a model knows nothing of questions, and needs one only for a reply as short as "Yes."
        asked = [
            f"{prompt.question} {text}" if len(text.encode()) < _SHORT_REPLY else text for text in prompt.statements
        ]
        return [self._infer(prompt.passage, statement) for statement in asked]

    def _infer(self, passage: str, statement: str) -> Inference:
        tokenizer = self._encoder.tokenizer
        first, second = (tokenizer.encode(text, add_special_tokens=False) for text in (passage, statement))
        room = self._encoder.window - _SEPARATORS - len(second)
        if room <= 0:
            raise StatementTooDense
        first.truncate(room)
        tokens = tokenizer.post_process(first, second)
        [logits] = self._classify(self._encoder(tokens.ids, [0], tokens.type_ids))
        if not np.isfinite(logits).all():
            message = coded(
                "model_gave_no_result", "The local model gave no finite result. Its weights may be damaged."
            )
            raise JudgeFailed(message)
        others = np.logaddexp.reduce(np.delete(logits, self._entailment))
        contradicted = 0.0 if self._contradiction is None else float(np.exp(logits[self._contradiction] - others))
        return Inference(float(logits[self._entailment] - others), 0.0, contradicted, [])

    def _classify(self, states: Floats) -> Floats:
        pooled = np.einsum("tw,pw->tp", states, self._pooler[0]) + self._pooler[1]  # `@` would wake BLAS's threads.
        if self._encoder.config["model_type"] == "deberta-v2":
            pooled = pooled * (1 + np.tanh(0.7978846 * (pooled + 0.044715 * pooled**3))) / 2  # GELU
        else:
            pooled = np.tanh(pooled)
        logits: Floats = np.einsum("tp,lp->tl", pooled, self._classifier[0]) + self._classifier[1]
        return logits
