"""Which sentences of a case's texts hold which terms of its claims. Each text and claim is read once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import sentencex

from groundscore_core.overlap.numbers import is_number
from groundscore_core.overlap.terms import is_han, terms_of
from groundscore_core.scoring.case import Evidence, Text

_MOST_TERMS = 2000  # A longer claim is sampled, since the bits of n terms take n² of memory.
_LONGEST = 400
_LONGEST_CHINESE = 120
# A line that goes on in lower case was only wrapped. The splitter is quadratic, so it never gets much at once.
_LINE = re.compile(r"\S(?:[^\n。！？]{1,1000}|\n(?=[a-z])){0,30}(?:[。！？]{1,9}[”’」）]?)?")
_INNER_STOP = re.compile(r"[.!?]\W{0,9}\w")
_CUT = re.compile(r".*[;；]|.*[,，]|.*\s", re.DOTALL)
_CAPITALISED = re.compile(r"(?<=[\s(\"“])[A-Z][\w-]+")


class Sentence(NamedTuple):
    text: int
    start: int
    end: int
    terms: list[str]


class Query:
    """A claim's terms. Each has bits of its own, more if it says more, so the weight of a set is a bit count."""

    def __init__(self, claim: str) -> None:
        self.text = claim
        self.terms = terms_of(claim)
        self.pairs = set(pairwise(self.terms))
        self.chinese = not claim.isascii() and 2 * sum(map(is_han, self.terms)) >= len(self.terms)
        names = set(terms_of(" ".join(_CAPITALISED.findall(claim))))
        self.bits: dict[str, int] = {}
        self.numbers = self.names = used = 0
        distinct = list(dict.fromkeys(self.terms))
        for term in distinct[:: len(distinct) // _MOST_TERMS + 1]:
            number = is_number(term)
            width = 3 if number else 2 if term in names else 1
            self.bits[term] = bits = ((1 << width) - 1) << used
            used += width
            if number:
                self.numbers |= bits
            elif term in names:
                self.names |= bits
        self.all = (1 << used) - 1


class Hits(NamedTuple):
    """The bits of a query that each sentence of one text holds, those of its title, and all of them together."""

    sentences: dict[int, int]
    title: int
    anywhere: int


class Index:
    def __init__(self, texts: list[Text], queries: Iterable[Query]) -> None:
        self.texts = texts
        self.sentences: list[Sentence] = []
        self._wanted = {term for query in queries for term in query.bits}
        self._read: dict[int, tuple[range, dict[str, list[int]], set[str]]] = {}

    def sentences_of(self, text: int) -> range:
        return self._postings(text)[0]

    def hits(self, query: Query, text: int) -> Hits:
        _, postings, title = self._postings(text)
        held: dict[int, int] = {}
        anywhere = 0
        for term, bits in query.bits.items():
            if term in postings:
                anywhere |= bits
                for sentence in postings[term]:
                    held[sentence] = held.get(sentence, 0) | bits
        in_title = sum(query.bits[term] for term in title.intersection(query.bits)) if title else 0
        return Hits(held, in_title, anywhere | in_title)

    def evidence(self, sentences: Iterable[int]) -> list[Evidence]:
        return [Evidence(*self.sentences[at][:3]) for at in sentences]

    def _postings(self, text: int) -> tuple[range, dict[str, list[int]], set[str]]:
        if text not in self._read:
            body, title = self.texts[text].body, self.texts[text].title
            first = len(self.sentences)
            postings: dict[str, list[int]] = defaultdict(list)
            for at, (start, end) in enumerate(sentence_spans(body), first):
                terms = terms_of(body[start:end])
                self.sentences.append(Sentence(text, start, end, terms))
                for term in self._wanted.intersection(terms):
                    postings[term].append(at)
            self._read[text] = range(first, len(self.sentences)), postings, set(terms_of(title) if title else ())
        return self._read[text]


def sentence_spans(body: str) -> Iterator[tuple[int, int]]:
    """Sentences and lines, with the overlong ones cut up, so that any of them fits a model's window."""
    for line in _LINE.finditer(body):
        start = line.start()
        for text in _split(line[0]):
            end = start + len(text)
            first, last = end - len(text.lstrip()), start + len(text.rstrip())
            longest = _LONGEST if text.isascii() or len(text.encode()) < 2 * len(text) else _LONGEST_CHINESE
            while last - first > longest:
                cut = _CUT.match(body, first + longest // 2, first + longest)
                yield first, (first := cut.end() if cut else first + longest)
            if first < last:
                yield first, last
            start = end


def _split(line: str) -> list[str]:
    if not _INNER_STOP.search(line):
        return [line]
    ends = [sentence["end_index"] for sentence in sentencex.get_sentence_boundaries("en", line)]
    return [line[start:end] for start, end in pairwise([0, *ends[:-1], len(line)])]


def cover(held: dict[int, int], wanted: int, most: int) -> list[int]:
    """Pick sentences one by one, each holding the most of what the others lack. Ties go to the fuller sentence."""
    picked: list[int] = []
    while len(picked) < most:
        best, best_score = -1, 0
        for sentence, bits in held.items():
            if new := bits & wanted:
                score = (new.bit_count() << 16) + bits.bit_count()
                if score > best_score:
                    best, best_score = sentence, score
        if best < 0:
            break
        picked.append(best)
        wanted &= ~held[best]
    return picked
