"""Choosing the sentences of long texts that bear on some checks."""

from collections.abc import Iterator, Sequence
from itertools import chain

from groundscore_core.llm.tokens import count_tokens
from groundscore_core.overlap.index import ClaimTerms, Index, cover
from groundscore_core.scoring.case import Case, Check, Evidence

LINE_TOKENS = 3


class PassageSelector:
    """Picks the sentences of a case's texts that are shown when the whole texts don't fit."""

    def __init__(self, case: Case, heading_tokens: Sequence[int]) -> None:
        self._heading_tokens = heading_tokens
        self._claims = [ClaimTerms(claim.in_context) for claim in case.claims]
        self._index = Index(case.texts, self._claims)

    def narrow(self, checks: Sequence[Check], room: int) -> list[Evidence]:
        """Sentences of at most `room` tokens, in their written order. The checks take turns to pick their best."""
        picked: set[int] = set()
        opened: set[int] = set()
        pickers = [self._best_first(check) for check in checks]
        while pickers:
            for picker in list(pickers):
                at = next(picker, None)
                if at in picked:
                    continue
                if at is None or (tokens := self._tokens(at, opened)) > room:
                    pickers.remove(picker)
                    continue
                room -= tokens
                picked.add(at)
                opened.add(self._index.sentences[at].text)
        return sorted(self._index.evidence(picked), key=lambda sentence: (sentence.text, sentence.start))

    def _best_first(self, check: Check) -> Iterator[int]:
        claim = self._claims[check.claim]
        held = {at: bits for text in check.texts for at, bits in self._index.hits(claim, text).sentences.items()}
        covering = cover(held, claim.all, 4)
        yield from covering
        for at in chain(covering, sorted(held, key=lambda at: -held[at].bit_count())):
            # A sentence often names its subject in the one before, or is qualified by the one after.
            text = self._index.sentences_of(self._index.sentences[at].text)
            yield from (near for near in (at, at - 1, at + 1) if near in text)
        # Room that is left goes to the rest, since a paraphrase or a translation may share no word with the claim.
        texts = [self._index.sentences_of(text) for text in check.texts]
        for depth in range(max(map(len, texts))):
            yield from (text[depth] for text in texts if depth < len(text))

    def _tokens(self, at: int, opened: set[int]) -> int:
        text = self._index.sentences[at].text
        heading = 0 if text in opened else self._heading_tokens[text]
        # A sentence may bring a line that marks a gap.
        return count_tokens(self._index.written(at)) + 2 * LINE_TOKENS + heading
