"""Finding the sentences of some texts that bear on a statement."""

from collections.abc import Iterable, Iterator
from heapq import nlargest
from itertools import groupby
from typing import NamedTuple

from groundscore_core.entailment.inference import Models
from groundscore_core.overlap.index import ClaimTerms, Index, cover

_CANDIDATES = 14
_TITLE = 100
# With less of its terms than this in the texts, a statement may be there in other words, or in another language.
_ENOUGH_OVERLAP = 0.5
_SHORT_TEXT_SENTENCES = 8


class Search(NamedTuple):
    """What to look for in the texts.

    `own` is a claim in its context. `topic` is the question and the statement before, which it may lean on.
    """

    own: ClaimTerms
    topic: ClaimTerms


class RankedSentences(NamedTuple):
    """The sentences that bear on a claim.

    `evidence` is the few that hold most of it, best first, and `ranked` goes on from them.
    """

    evidence: list[int]
    ranked: list[int]
    by_overlap: bool


def find_evidence(index: Index, models: Models, search: Search, texts: tuple[int, ...]) -> RankedSentences:
    held, topical = (_held(index, terms, texts) for terms in search)
    weight = search.own.all.bit_count()
    # The topic settles ties, as between the sentences that hold "Lisbon".
    by_topic = dict(sorted(held.items(), key=lambda entry: -topical.get(entry[0], 0).bit_count()))
    evidence = cover(by_topic, search.own.all, max(3, weight // 12))
    covered = 0
    for at in evidence:
        covered |= held[at]
    enough = weight > 0 and covered.bit_count() >= _ENOUGH_OVERLAP * weight
    if not enough:
        meaning = search.own.text if weight > 3 else f"{search.topic.text} {search.own.text}"
        nearest = _by_meaning(index, models, meaning, texts, evidence)
        evidence = list(dict.fromkeys([*nearest[:2], *evidence[:2]]))
    ranked = [*evidence, *cover(topical, search.topic.all, 1), *_around(index, evidence, held)]
    return RankedSentences(evidence if enough else evidence[:2], list(dict.fromkeys(ranked)), enough)


def passage_of(index: Index, sentences: Iterable[int]) -> str:
    """The sentences in their written order, each text's under its title."""
    parts = []
    for text, own in groupby(sorted(sentences), lambda at: index.sentences[at].text):
        if title := title_of(index, text):
            parts.append(title)
        parts += (sentence_text(index, at) for at in own)
    return " ".join(parts)


def title_of(index: Index, text: int) -> str:
    title = index.texts[text].title
    return f"{title[:_TITLE]}:" if title else ""


def sentence_text(index: Index, at: int) -> str:
    """A sentence as the model reads it. A line without a stop gains one, or a heading would run into the next."""
    text = " ".join(index.read(at).split())
    sentence = index.sentences[at]
    ends_line = index.texts[sentence.text].body.startswith(("\n", "\r"), sentence.end)
    return f"{text};" if ends_line and text[-1:].isalnum() else text


def _held(index: Index, terms: ClaimTerms, texts: tuple[int, ...]) -> dict[int, int]:
    return {at: bits for text in texts for at, bits in index.hits(terms, text).sentences.items()}


def _around(index: Index, evidence: list[int], held: dict[int, int]) -> Iterator[int]:
    """Further sentences that overlap the claim or stand near its evidence, best first.

    The sentence before often names the subject, and the next one a condition.
    """
    scores = {at: bits.bit_count() for at, bits in held.items()}
    for rank, at in enumerate(evidence):
        own = index.sentences_of(index.sentences[at].text)
        near = [(at - 1, 1 if rank else 4), (at + 1, 1 if rank else 2), (at - 2, 0), (at + 2, 0)]
        if rank == 0:
            near += [(own[0], 2), *((other, 1) for other in own if len(own) <= _SHORT_TEXT_SENTENCES)]
        for neighbour, bonus in near:
            if neighbour in own:
                scores[neighbour] = scores.get(neighbour, 0) + bonus
    yield from nlargest(_CANDIDATES, sorted(scores), key=scores.__getitem__)


def _by_meaning(index: Index, models: Models, claim: str, texts: tuple[int, ...], overlapping: list[int]) -> list[int]:
    sentences = [at for text in texts for at in index.sentences_of(text)]
    if len(sentences) < 2:
        return sentences
    near = models.similarities(claim, [sentence_text(index, at) for at in sentences])
    scores = dict(zip(sentences, near, strict=True))
    for at in overlapping[:2]:  # Numbers and names are the same in any language.
        scores[at] += 0.1
    return nlargest(2, scores, key=scores.__getitem__)
