"""The multilingual model that turns a text into a vector."""

from pathlib import Path

import numpy as np

from groundscore_workers.models.encoder import Encoder
from groundscore_workers.models.nodes import Floats

_WINDOW = 126  # With two separators, the length that the model was trained on.


class EmbeddingModel:
    def __init__(self, folder: Path, threads: int) -> None:
        self._encoder = Encoder(folder, threads)

    def embed(self, text: str) -> Floats:
        """The mean over all tokens, scaled to length 1. A long text is read a window at a time."""
        tokenizer = self._encoder.tokenizer
        tokens = tokenizer.encode(text, add_special_tokens=False)
        tokens.truncate(_WINDOW)
        first = tokenizer.post_process(tokens)
        states = [self._encoder(window.ids, range(len(window))) for window in (first, *first.overflowing)]
        total: Floats = np.concatenate(states).sum(0)
        return total / np.linalg.norm(total)

    def sketch(self, text: str) -> Floats:
        """A rough embedding from the vocabulary alone, a hundred times cheaper: enough to shortlist sentences."""
        total: Floats = self._encoder.rows(self._encoder.tokenizer.encode(text).ids).sum(0)
        return total / np.linalg.norm(total)
