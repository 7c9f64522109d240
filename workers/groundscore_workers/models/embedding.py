from pathlib import Path

import numpy as np

from groundscore_workers.models.encoder import Encoder
from groundscore_workers.models.graph import Floats

_WINDOW = 126  # With two separators, the length that the model was trained on.


class EmbeddingModel:
    def __init__(self, folder: Path, threads: int) -> None:
        self._encoder = Encoder(folder, threads, first_token_only=False)

    def embed(self, text: str) -> Floats:
        """The mean over all tokens, scaled to length 1. A long text is read a window at a time."""
        tokenizer = self._encoder.tokenizer
        tokens = tokenizer.encode(text, add_special_tokens=False)
        tokens.truncate(_WINDOW)
        first = tokenizer.post_process(tokens)
        total: Floats = np.sum([self._encoder(window).sum(0) for window in (first, *first.overflowing)], axis=0)
        return total / np.linalg.norm(total)
