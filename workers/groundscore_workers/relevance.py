"""Answer relevance: the cosine of the question's and the answer's embeddings."""

import math
from collections.abc import Sequence
from operator import mul

from groundscore_core.builtin_judges import EMBEDDING_MODEL
from groundscore_workers.ledger import Ledger
from groundscore_workers.models.runtime import embedding_model, in_lane
from groundscore_workers.providers.embeddings import Embedder

# Within the 8,192 tokens of providers' embedding models in any script. An answer shows its topic well before this.
_MOST_CHARACTERS = 4000


async def relevance(question: str, answer: str, provider: Embedder | None, ledger: Ledger) -> float:
    """The relevance from 0 to 1, by the local model unless a provider is given. It raises what a judge raises."""
    texts = [text.strip()[:_MOST_CHARACTERS] for text in (question, answer)]
    if not all(texts):
        return 0.0
    if provider:
        return _cosine(*await provider.embed(texts, ledger))
    return _cosine(*await in_lane(lambda: [embedding_model(EMBEDDING_MODEL).embed(text).tolist() for text in texts]))


def _cosine(first: Sequence[float], second: Sequence[float]) -> float:
    cosine: float = sum(map(mul, first, second)) / (math.hypot(*first) * math.hypot(*second))
    return round(min(max(cosine, 0.0), 1.0), 4)
