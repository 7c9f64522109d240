"""The `local` judge: an NLI model reads the evidence that overlap or meaning points to."""

from functools import cache
from itertools import chain

from groundscore_core.entailment.decide import decide
from groundscore_core.entailment.examine import Examiner
from groundscore_core.entailment.fitted import LOCAL
from groundscore_core.entailment.inference import Models, Nli
from groundscore_core.entailment.pronouns import readings
from groundscore_core.overlap.index import Index, Query
from groundscore_core.overlap.logistic import Fit
from groundscore_core.overlap.sentences import sentence_spans
from groundscore_core.scoring.case import Case, Verdict
from groundscore_schemas.common import Label

_SURELY_FITS_BYTES = 300
_RANK = {Label.NOT_SUPPORTED: 0, Label.PARTIAL: 1, Label.SUPPORTED: 2}

Reading = list[Query]
Texts = tuple[int, ...]


def judge_by_entailment(case: Case, models: Models, fits: dict[str, Fit] = LOCAL) -> list[Verdict]:
    claims = [[_parts(text, models) for text in texts] for texts in readings(case)]
    examiner = Examiner(Index(case.texts, (part for claim in claims for parts in claim for part in parts)), models)

    @cache
    def read(query: Query, texts: Texts) -> Verdict:
        findings = examiner.examine(query, texts)
        if findings is None:
            return Verdict(Label.NOT_SUPPORTED, probability=0.0)
        label, probability, reason = decide(findings, fits)
        shown = findings.evidence if label is not Label.NOT_SUPPORTED else findings.evidence[: bool(reason)]
        return Verdict(label, examiner.index.evidence(shown), round(probability, 4), reason)

    def search(query: Query, texts: Texts) -> Verdict:
        tried = []
        for candidate in examiner.candidates(query, texts):
            tried.append(read(query, candidate))
            if tried[-1].label is Label.SUPPORTED:
                break
        return max(tried, key=_strength)

    # Fewer texts first: what some of them support, all of them do, and the model need not be asked again.
    settled: list[dict[Texts, Verdict]] = [{} for _ in claims]
    for check in sorted(case.checks, key=lambda check: (check.claim, len(check.texts))):
        known, given = settled[check.claim], set(check.texts)
        if not known:
            examiner.hits.cache_clear()  # Or memory would grow with claims times sentences.
        tried = [verdict for texts, verdict in known.items() if given.issuperset(texts)]
        if all(verdict.label is not Label.SUPPORTED for verdict in tried):
            reading = _likeliest(examiner, claims[check.claim], check.texts)
            tried.append(_join([search(part, check.texts) for part in reading]))
        known[check.texts] = max(tried, key=_strength)
    return [settled[check.claim][check.texts] for check in case.checks]


def _likeliest(examiner: Examiner, options: list[Reading], texts: Texts) -> Reading:
    """If the texts speak of the earlier subject, a pronoun never turns into another name just to fit them."""
    subject, *others = options
    if not others:
        return subject
    query = subject[0]
    topic = sum(bits for term, bits in query.bits.items() if term not in others[0][0].bits)
    if any(examiner.hits(query, text).anywhere & topic for text in texts):
        others = [other for other in others if other[0].text.startswith("the ")]  # "the new phone" is no name.
    return max([subject, *others], key=lambda reading: sum(examiner.overlap(reading[0], texts).features[:2]))


def _parts(claim: str, models: Models) -> Reading:
    """A statement too long for the model is never cut short: every part of it is judged."""
    if len(claim.encode()) <= _SURELY_FITS_BYTES or _fits(claim, models.nli(english=claim.isascii())):
        return [Query(claim)]
    return [Query(claim[start:end]) for start, end in sentence_spans(claim)]


def _fits(claim: str, nli: Nli) -> bool:
    return nli.count_tokens(claim) <= 0.6 * nli.window


def _join(parts: list[Verdict]) -> Verdict:
    if len(parts) == 1:
        return parts[0]
    labels = {part.label for part in parts}
    weakest = min(parts, key=_strength)
    evidence = list(dict.fromkeys(chain.from_iterable(part.evidence for part in parts)))
    return Verdict(labels.pop() if len(labels) == 1 else Label.PARTIAL, evidence, weakest.probability, weakest.reason)


def _strength(verdict: Verdict) -> tuple[int, float]:
    return _RANK[verdict.label], verdict.probability or 0.0
