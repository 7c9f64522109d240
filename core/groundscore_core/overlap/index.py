"""Which sentences of a case's texts hold which terms of its claims. Each text and claim is read once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from groundscore_core.overlap.numbers import is_number
from groundscore_core.overlap.records import passages_of
from groundscore_core.overlap.terms import is_han, terms_of
from groundscore_core.scoring.case import Evidence, Text

_MOST_TERMS = 2000  # A longer claim is sampled, since the bits of n terms take n² of memory.
_MOST_SENTENCES_KEPT = 2000  # Terms take ten times the memory of their text, or more, so later ones are read again.
_FEW_POSTINGS = 32
_CAPITALISED = re.compile(r"(?<=[\s(\"“])[A-Z][\w-]+")


class ClaimTerms:
    """A claim's terms, each with bits of its own in one integer, so that a set of terms is a bit mask.

    A number has three bits, a name two and any other term one, so the weight of a set is its bit count. `all`,
    `numbers` and `names` are such masks. `lead` are terms of the claim's context or question, to be read before its
    own.
    """

    def __init__(self, text: str, lead: Sequence[str] = ()) -> None:
        self.text = text
        self.terms = terms = [*lead, *terms_of(text)] if lead else terms_of(text)
        self.pairs = set(pairwise(terms))
        self.chinese = not text.isascii() and 2 * sum(map(is_han, terms)) >= len(terms)
        capitalised = _CAPITALISED.findall(text)
        names = set(terms_of(" ".join(capitalised))) if capitalised else ()
        self.bits: dict[str, int] = {}
        self.numbers = self.names = 0
        free = 1  # The lowest bit that no term has.
        distinct = list(dict.fromkeys(terms))
        for term in distinct[:: len(distinct) // _MOST_TERMS + 1]:
            if is_number(term):
                bits = 0b111 * free
                self.numbers |= bits
            elif term in names:
                bits = 0b11 * free
                self.names |= bits
            else:
                bits = free
            self.bits[term] = bits
            free += bits
        self.all = free - 1
        # What the claim gives as the answer: its numbers, or all its own words if it is a bare reply.
        self.values = self.numbers


class Hits(NamedTuple):
    """The bits of a claim that each sentence of one text holds, those of its title, and all of them together."""

    sentences: dict[int, int]
    title: int
    anywhere: int


class _ReadText(NamedTuple):
    """One text's part of the index. `postings` gives the sentences that hold each term of the claims."""

    sentences: range
    postings: dict[str, list[int]]
    title: set[str]


class Index:
    """An inverted index of a case's texts by sentence. A text is read when it is first asked for."""

    def __init__(self, texts: list[Text], claims: Iterable[ClaimTerms]) -> None:
        self.texts = texts
        self.sentences: list[Evidence] = []
        self._terms: list[list[str]] = []
        self._records: dict[int, str] = {}
        self._wanted = set[str]().union(*(claim.bits for claim in claims))
        self._read: dict[int, _ReadText] = {}
        self._holders: dict[tuple[int, str], int] = {}

    def sentences_of(self, text: int) -> range:
        return (self._read.get(text) or self._read_text(text)).sentences

    def hits(self, claim: ClaimTerms, text: int) -> Hits:
        _, postings, title = self._read.get(text) or self._read_text(text)
        held: dict[int, int] = {}
        anywhere = 0
        for term in filter(postings.__contains__, claim.bits):
            bits = claim.bits[term]
            anywhere |= bits
            for sentence in postings[term]:
                held[sentence] = held.get(sentence, 0) | bits
        in_title = _bits_in(title, claim)
        return Hits(held, in_title, anywhere | in_title)

    def distinct_hits(self, claim: ClaimTerms, text: int) -> Hits:
        """The same as `hits`, except that of sentences that hold the same bits, all but the first may be left out.

        In repetitive text every sentence holds some of every claim, and visiting each one would take quadratic time.
        So the sentences are split into groups, term by term, with a group's members as the bits of one number.
        """
        sentences, postings, title = self._read.get(text) or self._read_text(text)
        terms = list(filter(postings.__contains__, claim.bits))
        # Where the sentences vary too much to form a few groups, visiting them costs less.
        steps_left = sum(len(postings[term]) for term in terms) // 4
        if steps_left < _FEW_POSTINGS:
            return self.hits(claim, text)
        groups = {0: (1 << len(sentences)) - 1}
        for term in terms:
            if (steps_left := steps_left - len(groups)) < 0:
                return self.hits(claim, text)
            groups = _split(groups, self._holders_of(term, text), claim.bits[term])
        # The order settles ties, so it is that of `hits`: by the first term held, and then by position.
        # `mask & -mask` is the mask's lowest bit.
        firsts = sorted((bits & -bits, (members & -members).bit_length(), bits) for bits, members in groups.items())
        held = {sentences[number - 1]: bits for _, number, bits in firsts if bits}
        in_title = _bits_in(title, claim)
        return Hits(held, in_title, sum(claim.bits[term] for term in terms) | in_title)

    def evidence(self, sentences: Iterable[int]) -> list[Evidence]:
        return [self.sentences[at] for at in sentences]

    def written(self, at: int) -> str:
        sentence = self.sentences[at]
        return self.texts[sentence.text].body[sentence.start : sentence.end]

    def read(self, at: int) -> str:
        """A sentence as it was written, or a record with each value beside its name."""
        return self._records.get(at) or self.written(at)

    def is_record(self, at: int) -> bool:
        return at in self._records

    def terms(self, at: int) -> list[str]:
        return self._terms[at] if at < _MOST_SENTENCES_KEPT else terms_of(self.read(at))

    def _holders_of(self, term: str, text: int) -> int:
        """A bit for each sentence of the text, set where it holds the term."""
        if holders := self._holders.get((text, term)):
            return holders
        sentences, postings, _ = self._read[text]
        flags = bytearray(len(sentences) // 8 + 1)
        for at in postings[term]:
            byte, bit = divmod(at - sentences.start, 8)
            flags[byte] |= 1 << bit
        holders = int.from_bytes(flags, "little")
        if len(postings[term]) > _FEW_POSTINGS:  # Rare terms are too many to keep, and quick to find again.
            self._holders[text, term] = holders
        return holders

    def _read_text(self, text: int) -> _ReadText:
        body, title = self.texts[text].body, self.texts[text].title
        first = len(self.sentences)
        postings: dict[str, list[int]] = defaultdict(list)
        for at, (start, end, record) in enumerate(passages_of(body), first):
            terms = terms_of(record or body[start:end])
            if record:
                self._records[at] = record
            self.sentences.append(Evidence(text, start, end))
            if at < _MOST_SENTENCES_KEPT:
                self._terms.append(terms)
            for term in self._wanted.intersection(terms):
                postings[term].append(at)
        self._read[text] = _ReadText(range(first, len(self.sentences)), postings, set(terms_of(title) if title else ()))
        return self._read[text]


def _bits_in(title: set[str], claim: ClaimTerms) -> int:
    return sum(claim.bits[term] for term in title.intersection(claim.bits)) if title else 0


def _split(groups: dict[int, int], holders: int, term_bits: int) -> dict[int, int]:
    """Divides each group into the sentences that hold a term and those that don't."""
    parts = {}
    for bits, members in groups.items():
        if holding := members & holders:
            parts[bits | term_bits] = holding
        if holding != members:
            parts[bits] = members ^ holding
    return parts


def cover(held: dict[int, int], wanted: int, most: int) -> list[int]:
    """Pick sentences one by one, each holding the most of what the others lack. Ties go to the fuller sentence."""
    picked: list[int] = []
    while len(picked) < most:
        best, best_score = -1, 0
        for sentence, bits in held.items():
            if new := bits & wanted:
                score = (new.bit_count() << 16) + bits.bit_count()  # New terms count first, and then all terms.
                if score > best_score:
                    best, best_score = sentence, score
        if best < 0:
            break
        picked.append(best)
        wanted &= ~held[best]
    return picked
