"""Pick the evidence for a claim, and have the model read it."""

from collections.abc import Iterator
from functools import cache
from heapq import nlargest
from statistics import fmean
from typing import NamedTuple

from groundscore_core.entailment import passages
from groundscore_core.entailment.inference import Inference, Models
from groundscore_core.language import language_of
from groundscore_core.overlap.clauses import clause_spans
from groundscore_core.overlap.features import Features, Overlap, measure
from groundscore_core.overlap.index import Index, Query
from groundscore_core.overlap.terms import terms_of
from groundscore_schemas.items import Language

_PASSAGE_TOKENS = {"en": 180, "zh": 180, "other": 80}  # With no overlap to hold it back, a long one misleads.
SHORT_CLAIM_TOKENS = 22
_LITTLE_OVERLAP = 0.25
MOST_OF_THE_CLAIM = 0.6


class StatementTooDense(Exception):
    """Even in parts, a statement takes more tokens than leave room for evidence. Prose never does."""


class Clause(NamedTuple):
    """The model's mean log-odds over a clause's tokens, its number of terms, and the share of them in the texts."""

    support: float
    terms: int
    found: float


class Findings(NamedTuple):
    """`closest` is the reading of the best sentence alone, if that holds most of the claim yet the passage failed.

    `paraphrased` says that the best two sentences alone entail a claim of one short clause, put in other words.
    `language` is the one that claim and evidence share. With "other", overlap says little.
    """

    language: Language
    overlap: Overlap
    passage: Inference
    closest: Inference | None
    paraphrased: bool
    clauses: list[Clause]
    evidence: list[int]


class Examiner:
    """One for a case. It never runs a model twice on the same words."""

    def __init__(self, index: Index, models: Models) -> None:
        self.index, self._models = index, models
        self.hits = cache(index.hits)
        self._infer = cache(lambda english, *pair: models.nli(english=english).infer(*pair))

    def overlap(self, query: Query, texts: tuple[int, ...]) -> Overlap:
        return measure(self.index, query, {text: self.hits(query, text) for text in texts})

    def candidates(self, query: Query, texts: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        """The likeliest texts alone, then those that might support the claim only together."""
        if len(texts) == 1:
            yield texts
            return
        scores = {text: self.overlap(query, (text,)).features.in_evidence for text in texts}
        best, second = nlargest(2, texts, key=scores.__getitem__)
        overlaps = scores[best] >= _LITTLE_OVERLAP
        if overlaps:
            yield (best,)
            if scores[second] >= 0.8 * scores[best]:
                yield (second,)
            if len(together := self._texts_of(self.overlap(query, texts).sentences)) > 1:
                yield together
        if scores[best] < MOST_OF_THE_CLAIM:  # It may be said in other words, or in another language.
            ranked = self._by_meaning(query, self._sentences(texts), [])
            yield self._texts_of(ranked[:1])
            if not overlaps:
                yield self._texts_of(ranked[:2])

    def examine(self, query: Query, texts: tuple[int, ...]) -> Findings | None:
        """None if the texts are blank."""
        index, overlap = self.index, self.overlap(query, texts)
        sentences = self._sentences(texts)
        if not sentences:
            return None
        evidence = overlap.sentences
        if (
            overlap.features.in_evidence < _LITTLE_OVERLAP
            or self._shared_language(query, evidence, overlap.features) == "other"
        ):
            ranked = self._by_meaning(query, sentences, evidence)
            evidence = ranked[:2]
        else:
            ranked = list(passages.by_overlap(index, {text: self.hits(query, text) for text in texts}, evidence))
        language = self._shared_language(query, ranked[:3], overlap.features)
        english = language == "en"
        nli = self._models.nli(english=english)
        tokens = nli.count_tokens(query.text)
        if tokens > 0.75 * nli.window:
            raise StatementTooDense
        chosen = passages.fill(index, ranked, nli, min(max(_PASSAGE_TOKENS[language], 2 * tokens), nli.window - tokens))
        passage = self._infer(english, passages.premise(index, chosen), query.text)
        closest = None
        if passage.entailment < 0.5 and overlap.features.in_best_sentence >= MOST_OF_THE_CLAIM:
            closest = self._infer(english, passages.premise(index, overlap.sentences[:1]), query.text)
        clauses = _clauses(query, overlap, passage)
        paraphrased = (
            passage.entailment >= 0.8
            and tokens <= SHORT_CLAIM_TOKENS
            and len(clauses) <= 1
            and overlap.features.in_evidence < 0.8
            and self._infer(english, passages.premise(index, evidence[:2]), query.text).entailment >= 0.8
        )
        return Findings(language, overlap, passage, closest, paraphrased, clauses, evidence)

    def _sentences(self, texts: tuple[int, ...]) -> list[int]:
        return [at for text in texts for at in self.index.sentences_of(text)]

    def _texts_of(self, sentences: list[int]) -> tuple[int, ...]:
        return tuple(sorted({self.index.sentences[at].text for at in sentences}))

    def _by_meaning(self, query: Query, sentences: list[int], overlapping: list[int]) -> list[int]:
        if len(sentences) < 2:
            return sentences
        near = self._models.similarities(query.text, [passages.sentence_text(self.index, at) for at in sentences])
        scores = dict(zip(sentences, near, strict=True))
        for at in overlapping[:2]:  # Numbers and names are the same in any language.
            scores[at] += 0.1
        best = nlargest(8, scores, key=scores.__getitem__)
        before = [at for at in (best[0] - 1,) if at in self.index.sentences_of(self.index.sentences[best[0]].text)]
        return [*best[:2], *before, *best[2:]]

    def _shared_language(self, query: Query, evidence: list[int], features: Features) -> Language:
        claim = "zh" if query.chinese else language_of(query.text)
        passage = language_of(" ".join(passages.sentence_text(self.index, at) for at in evidence))
        if claim == passage or not evidence:
            return claim
        # Lists and tables have too few common words to tell, but text that shares most terms shares a language.
        if features.words_in_evidence >= 0.4 and (claim == "zh" or "zh" not in (claim, passage)):
            return claim if claim != "other" else passage
        return "other"


def _clauses(query: Query, overlap: Overlap, passage: Inference) -> list[Clause]:
    clauses = []
    for start, end in clause_spans(query.text):
        odds = [value for offset, value in passage.by_token if start <= offset < end]
        terms = set(terms_of(query.text[start:end]))
        if odds and len(terms) >= (3 if query.chinese else 1):  # 此外 and 实际上 only join clauses.
            found = sum(bool(query.bits.get(term, 0) & overlap.found) for term in terms)
            clauses.append(Clause(fmean(odds), len(terms), found / len(terms)))
    return clauses
