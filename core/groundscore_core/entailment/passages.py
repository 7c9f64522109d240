"""The few sentences of some texts that a model gets to read."""

from collections.abc import Iterable, Iterator
from heapq import nlargest
from itertools import groupby

from groundscore_core.entailment.inference import Nli
from groundscore_core.overlap.index import Hits, Index

_CANDIDATES = 12
_TITLE = 100


def by_overlap(index: Index, hits: dict[int, Hits], evidence: list[int]) -> Iterator[int]:
    """The evidence, then what else overlaps or stands next to it. The sentence before often names the subject."""
    yield from evidence
    scores = {at: bits.bit_count() for found in hits.values() for at, bits in found.sentences.items()}
    for rank, at in enumerate(evidence):
        own = index.sentences_of(index.sentences[at].text)
        for neighbour, bonus in ((at - 1, 1 if rank else 3), (at + 1, 1), (at - 2, 0), (at + 2, 0)):
            if neighbour in own:
                scores[neighbour] = scores.get(neighbour, 0) + bonus
    yield from nlargest(_CANDIDATES, sorted(scores), key=scores.__getitem__)


def fill(index: Index, ranked: Iterable[int], nli: Nli, tokens: int) -> list[int]:
    """As many of the ranked sentences as fit, and always the first."""
    chosen: dict[str, int] = {}
    for at in ranked:
        text = sentence_text(index, at)
        if text not in chosen and ((size := nli.count_tokens(text)) <= tokens or not chosen):
            chosen[text] = at
            tokens -= size
    return list(chosen.values())


def premise(index: Index, sentences: Iterable[int]) -> str:
    """The sentences in their written order, each text's under its title."""
    parts = []
    for text, own in groupby(sorted(sentences), lambda at: index.sentences[at].text):
        if title := index.texts[text].title:
            parts.append(f"{title[:_TITLE]}:")
        parts += (sentence_text(index, at) for at in own)
    return " ".join(parts)


def sentence_text(index: Index, at: int) -> str:
    return " ".join(index.written(at).split())
