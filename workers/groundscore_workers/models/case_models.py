"""The `local` judge's models, as the core asks for them."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from functools import cache, lru_cache, partial
from heapq import nlargest
from typing import TYPE_CHECKING

from groundscore_core.entailment.inference import Inference, Model
from groundscore_workers.models.runtime import embedding_model, judging_model, side_by_side

if TYPE_CHECKING:
    from groundscore_workers.models.nodes import Floats

_SHORTLIST = 16


class CaseModels:
    """The models as one case uses them. Each is loaded when first needed, and work stops once `abandoned` is set."""

    def __init__(self, parameters: dict[str, str]) -> None:
        self.abandoned = threading.Event()
        self._parameters = parameters
        self._embed = cache(lambda text: embedding_model(parameters["embedding_model"]).embed(text))
        self._sketch = lru_cache(20_000)(lambda text: embedding_model(parameters["embedding_model"]).sketch(text))

    def model(self, *, english: bool) -> Model:
        if self.abandoned.is_set():
            raise CancelledError
        return judging_model(self._parameters["english_model" if english else "multilingual_model"])

    def run(self, passes: Sequence[Callable[[], list[Inference]]]) -> list[list[Inference]]:
        return side_by_side(passes)

    def similarities(self, claim: str, sentences: Sequence[str]) -> list[float]:
        shortlist = set(sentences)
        if len(shortlist) > _SHORTLIST:
            sketch: Floats = self._sketch(claim)
            shortlist = set(
                nlargest(_SHORTLIST, sorted(shortlist), key=lambda text: float(self._sketch(text) @ sketch))
            )
        wanted, *vectors = side_by_side([partial(self._embed, text) for text in (claim, *shortlist)])
        nearness = {text: float(vector @ wanted) for text, vector in zip(shortlist, vectors, strict=True)}
        return [nearness.get(text, -1.0) for text in sentences]
