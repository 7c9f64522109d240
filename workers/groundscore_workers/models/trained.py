"""A base model with the package's adapter merged into it, which says of each token whether a passage supports it."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from groundscore_core.entailment.encoding import encode_prompt
from groundscore_core.entailment.inference import EntailmentPrompt, Inference, Token
from groundscore_schemas.messages import coded
from groundscore_workers.judges.base import JudgeFailed
from groundscore_workers.models.encoder import Encoder
from groundscore_workers.models.nodes import Floats


class TrainedModel:
    def __init__(self, folder: Path, threads: int, adapter: Path) -> None:
        trained = {name: value.astype(np.float32) for name, value in load_file(adapter).items()}
        self._encoder = Encoder(folder, threads, trained, head=("pooler.dense", "head"))
        self._scale, self._shift = trained["calibration"].tolist()

    def count_tokens(self, text: str) -> int:
        return len(self._encoder.tokenizer.encode(text, add_special_tokens=False))

    def infer(self, prompt: EntailmentPrompt) -> list[Inference]:
        ids, features, hidden, statements = encode_prompt(self._encoder.tokenizer, prompt)
        wanted = (at for statement in statements for at in statement.positions)
        logits = self._encoder(ids, wanted, features=features, hidden=hidden)
        if not np.isfinite(logits).all():
            message = coded(
                "model_gave_no_result", "The local model gave no finite result. Its weights may be damaged."
            )
            raise JudgeFailed(message)
        ends = np.cumsum([len(statement.positions) for statement in statements])
        return list(map(self._inference, np.split(logits, ends[:-1]), (each.offsets for each in statements)))

    def _inference(self, logits: Floats, offsets: list[tuple[int, int]]) -> Inference:
        """A statement's inference, from its tokens' logits.

        Each token has log-odds of being unsupported, and logits for partial, contradicted and absent.

        A statement is as unsupported as its worst tokens are, and those tokens say what kind of fault it has.
        """
        by_token = logits[:, 0]
        unsupported = np.logaddexp.reduce(by_token)
        faults = (np.exp(by_token - unsupported)[:, None] * logits[:, 1:]).sum(0)
        partial, contradicted, _ = np.exp(faults - np.logaddexp.reduce(faults)).tolist()
        tokens = [Token(*span, odds) for span, odds in zip([*offsets, (0, 0)], by_token.tolist(), strict=True)]
        return Inference(self._shift - self._scale * float(unsupported), partial, contradicted, tokens)
