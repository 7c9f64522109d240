"""Laying a case's statements out as passes of the model. Training lays its examples out the same way."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, reduce
from itertools import chain
from operator import or_
from typing import NamedTuple

from groundscore_core.entailment.inference import EntailmentPrompt, Model, Models
from groundscore_core.entailment.notation import in_notation_of
from groundscore_core.entailment.passages import (
    RankedSentences,
    Search,
    find_evidence,
    passage_of,
    sentence_text,
    title_of,
)
from groundscore_core.entailment.sums import worked_steps
from groundscore_core.language import language_of
from groundscore_core.overlap.index import ClaimTerms, Index
from groundscore_core.overlap.numbers import is_number
from groundscore_core.overlap.sentences import sentence_spans
from groundscore_core.overlap.terms import terms_of
from groundscore_core.scoring.case import Case, Claim
from groundscore_core.shapes.messages import users_turns

Texts = tuple[int, ...]

# In tokens. Texts that are short enough are read whole. Of longer ones, each statement gets its best sentences.
_WHOLE_TEXTS = 230
_EVIDENCE_OF_A_STATEMENT = 130
_LEAST_PASSAGE = 200
_EVIDENCE_OF_A_TOKEN = 7
_MOST_PASSAGE = 320
_STATEMENTS_OF_A_PASS = 190
_MOST_STATEMENTS = 7
_DENSEST_STATEMENT = 400
# In bytes, which makes English and Chinese about alike.
_LONGEST_STATEMENT = 700
_LONGEST_CONTEXT = 480
_LONGEST_QUESTION = 260
_LONGEST_EARLIER = 130
_LONGEST_QUESTION_FOR_SUMS = 4_000
_NEARBY = 3
_STOPS = (".", "!", "?", "。", "！", "？")


class StatementTooDense(Exception):
    """Raised when even a part of a statement leaves no tokens for its evidence. Prose never does that."""


class ClaimPart(NamedTuple):
    """A claim as the model reads it, or one part of a very long claim.

    `text` is some of its context and then its own words, which begin at `own_start`. An offset into either of these,
    plus `context_shift` or `own_shift`, is an offset into the claim's `in_context`.
    """

    claim: int
    text: str
    own_start: int
    context_shift: int
    own_shift: int
    search: Search

    @property
    def own_text(self) -> str:
        return self.text[self.own_start :]

    def place(self, offset: int) -> int:
        return offset + (self.context_shift if offset < self.own_start else self.own_shift)


class Pass(NamedTuple):
    """One run of a model, and the claims that it judges.

    `parts` gives the position of each among the prompt's statements. The other statements are only there as context.
    """

    english: bool
    prompt: EntailmentPrompt
    parts: list[tuple[int, ClaimPart]]


class PromptWriter:
    """Groups a case's claims into passes, and chooses the passage for each."""

    def __init__(self, case: Case, models: Models) -> None:
        self._case, self._models = case, models
        self._question = _end_of(" ".join((case.question or "").split()), _LONGEST_QUESTION)
        self._question_for_sums = _end_of(users_turns(case.question or ""), _LONGEST_QUESTION_FOR_SUMS)
        numbers = set(filter(is_number, terms_of(self._question)))
        self._assistants_numbers = tuple(sorted(numbers.difference(terms_of(self._question_for_sums))))
        self.parts = [self._parts(at, claim) for at, claim in enumerate(case.claims)]
        self.index = Index(case.texts, (terms for parts in self.parts for part in parts for terms in part.search))
        self._claims_in_english = language_of(" ".join(claim.text[:100] for claim in case.claims[:8])) == "en"
        self._text_in_english = cache(lambda text: language_of(case.texts[text].body) == "en")
        self.found: Callable[[ClaimPart, Texts], RankedSentences] = cache(self._find)
        self._tokens = cache(self._count)
        self._title_tokens = cache(lambda model, text: model.count_tokens(title_of(self.index, text)))

    def passes(self, claims: Sequence[int], texts: Texts) -> Iterator[Pass]:
        """The passes that read these claims, which are in order, against these texts."""
        written = (self._case.claims[claim].text for claim in claims)
        english = self._claims_in_english and all(text.isascii() or language_of(text) == "en" for text in written)
        english = english and all(map(self._text_in_english, texts))
        model = self._models.model(english=english)
        whole = self._whole(model, texts)
        group: list[ClaimPart] = []
        chosen: set[int] = set()
        size = 0
        for part in (part for claim in claims for part in self.parts[claim]):
            if (tokens := model.count_tokens(part.text)) > _DENSEST_STATEMENT:
                raise StatementTooDense
            own = whole or self._fill(model, set(), self.found(part, texts).ranked, _EVIDENCE_OF_A_STATEMENT)
            too_long = self._size(model, chosen | own) > _MOST_PASSAGE or size + tokens > _STATEMENTS_OF_A_PASS
            if group and (too_long or len(group) == _MOST_STATEMENTS):
                yield self._pass(english, group, texts, whole or self._topped_up(model, group, texts, chosen))
                group, chosen, size = [], set(), 0
            group.append(part)
            chosen, size = chosen | own, size + tokens
        if group:
            yield self._pass(english, group, texts, whole or self._topped_up(model, group, texts, chosen))

    def given(self, part: ClaimPart) -> str:
        """The text, other than the sources, whose figures a statement may build on."""
        return f"{self._question_for_sums} {self._earlier(part.claim)}"

    def _pass(self, english: bool, group: list[ClaimPart], texts: Texts, sentences: set[int]) -> Pass:
        passage = in_notation_of(" ".join(part.text for part in group), passage_of(self.index, sentences))
        statements: list[str] = []
        placed, steps = [], []
        for at, part in enumerate(group):
            earlier = self._earlier(part.claim)
            is_there = at and group[at - 1].claim >= part.claim - 1
            if earlier and not is_there:
                statements.append(_start_of(earlier, _LONGEST_EARLIER))
            placed.append((len(statements), part))
            statements.append(part.text)
            steps += worked_steps(part.own_text, passage, self.given(part), self._nearby(part.claim))
        if steps:
            passage += f" (Arithmetic: {'; '.join(dict.fromkeys(steps))})"
        source_terms = tuple(self._source_terms(group, texts))
        prompt = EntailmentPrompt(passage, self._question, tuple(statements), source_terms, self._assistants_numbers)
        return Pass(english, prompt, placed)

    def _source_terms(self, group: list[ClaimPart], texts: Texts) -> Iterator[str]:
        for terms in (part.search.own for part in group):
            held = reduce(or_, (self.index.hits(terms, text).anywhere for text in texts), 0)
            yield from (term for term, bits in terms.bits.items() if bits & held)

    def _nearby(self, claim: int) -> str:
        claims = self._case.claims
        others = [*claims[claim + 1 : claim + 1 + _NEARBY], *claims[max(0, claim - _NEARBY) : claim]]
        return " ".join(each.text[:_LONGEST_STATEMENT] for each in others if each.origin == claims[claim].origin)

    def _earlier(self, claim: int) -> str:
        """The sentence before a claim, which its pronouns may refer to. A list's items don't refer to each other."""
        own, before = self._case.claims[claim], self._case.claims[claim - 1]
        leans = claim > 0 and before.origin == own.origin and before.text.endswith(_STOPS)
        return before.text[:_LONGEST_STATEMENT] if leans and own.context == before.context else ""

    def _parts(self, at: int, claim: Claim) -> list[ClaimPart]:
        """A claim as one part, or as several if it is too long for the model. None of it is left unjudged."""
        context = claim.in_context[: len(claim.in_context) - len(claim.text)]
        shown = _end_of(context, _LONGEST_CONTEXT)
        is_long = len(claim.text.encode()) > _LONGEST_STATEMENT
        spans = (list(sentence_spans(claim.text)) if is_long else []) or [(0, len(claim.text))]
        topic = ClaimTerms(f"{self._question} {self._earlier(at)}")
        cut = len(context) - len(shown)
        texts = [(shown + claim.text[start:end], start) for start, end in spans]
        return [
            ClaimPart(at, text, len(shown), cut, cut + start, Search(ClaimTerms(text), topic)) for text, start in texts
        ]

    def _find(self, part: ClaimPart, texts: Texts) -> RankedSentences:
        return find_evidence(self.index, self._models, part.search, texts)

    def _count(self, model: Model, sentence: int) -> int:
        return model.count_tokens(sentence_text(self.index, sentence))

    def _size(self, model: Model, sentences: set[int]) -> int:
        texts = {self.index.sentences[at].text for at in sentences}
        titles = sum(self._title_tokens(model, text) for text in texts)
        return titles + sum(self._tokens(model, at) for at in sentences)

    def _whole(self, model: Model, texts: Texts) -> set[int]:
        """Every sentence of the texts, or none if they are too long."""
        sentences = set()
        for at in chain.from_iterable(map(self.index.sentences_of, texts)):
            sentences.add(at)
            if self._size(model, sentences) > _WHOLE_TEXTS:
                return set()
        return sentences

    def _topped_up(self, model: Model, group: list[ClaimPart], texts: Texts, chosen: set[int]) -> set[int]:
        """The chosen sentences, with more of the group's best until the passage is long enough."""
        by_rank = sorted((rank, at) for part in group for rank, at in enumerate(self.found(part, texts).ranked))
        wanted = _EVIDENCE_OF_A_TOKEN * max(model.count_tokens(part.text) for part in group)
        return self._fill(model, chosen, [at for _, at in by_rank], min(max(wanted, _LEAST_PASSAGE), _MOST_PASSAGE))

    def _fill(self, model: Model, chosen: set[int], ranked: list[int], most: int) -> set[int]:
        """The chosen sentences, with as many more of the ranked ones as fit, and at least one."""
        filled = set(chosen)
        for at in ranked:
            if not filled or self._size(model, filled | {at}) <= most:
                filled.add(at)
        return filled


def _start_of(text: str, most_bytes: int) -> str:
    return text.encode()[:most_bytes].decode(errors="ignore")


def _end_of(text: str, most_bytes: int) -> str:
    return text.encode()[-most_bytes:].decode(errors="ignore")
