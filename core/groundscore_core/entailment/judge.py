"""The `local` judge: a trained model reads each statement, in its context, against the passages that bear on it.

Tables, CSV and JSON are read a row at a time. Sources of up to 230 tokens are read whole. From longer ones, the
sentences that hold most of a statement's terms are chosen, with their neighbours, up to 320 tokens a pass. Where few
terms match, as across languages, embeddings choose them. Code adds the arithmetic that gives any figure the evidence
lacks.

An English model reads English, and a multilingual one everything else. One pass reads the passage, the question and up
to seven statements, each after the last 480 bytes of its context. A statement of over 700 bytes is read in parts, which
must all be supported. The model takes a word that stands twice in its input as proved, so a word that the evidence
lacks is hidden wherever else it stands. A statement is as unsupported as its worst words, and is `SUPPORTED` at a
probability of one half or more.

Code then checks each amount that is over 1 and has a unit, or is 10,000 or more. The statement fails if the evidence
has amounts of that kind, and neither they, the arithmetic, the question nor the sentence before gives this one.
"""

from collections import defaultdict
from functools import partial
from itertools import chain, groupby
from math import tanh

from msgspec.structs import replace

from groundscore_core.entailment.amounts import wrong_amounts
from groundscore_core.entailment.inference import Inference, Models
from groundscore_core.entailment.prompts import ClaimPart, Pass, PromptWriter, Texts
from groundscore_core.entailment.words import unsupported_words
from groundscore_core.scoring.case import Case, Evidence, Verdict
from groundscore_schemas.common import Label

CONTRADICTED = "The text contradicts the statement."
PARTLY_STATED = "The text states only part of the statement."
NOT_STATED = "The text does not state this."
OTHER_AMOUNTS = "The text gives other amounts, and no sum or conversion of them was found that gives this one."

# About the share of such statements, among those that set the calibration, that were supported after all.
_CHANCE_WITH_A_WRONG_AMOUNT = 0.1
_RANK = {Label.NOT_SUPPORTED: 0, Label.PARTIAL: 1, Label.SUPPORTED: 2}


def judge_by_entailment(case: Case, models: Models) -> list[Verdict]:
    """A verdict on each of the case's checks.

    Checks of fewer texts go first: what some texts support, all of them do, and the model need not be asked again.
    """
    writer = PromptWriter(case, models)
    asked: dict[Texts, list[int]] = defaultdict(list)
    for check in sorted(case.checks, key=lambda check: (len(check.texts), check.claim)):
        asked[check.texts].append(check.claim)
    settled: list[dict[Texts, Verdict]] = [{} for _ in case.claims]
    for _, of_one_size in groupby(asked, len):
        passes: list[tuple[Texts, Pass]] = []
        for texts in of_one_size:
            for claim in asked[texts]:
                if known := _already_known(writer, claim, texts, settled[claim]):
                    settled[claim][texts] = known
            if unread := [claim for claim in dict.fromkeys(asked[texts]) if texts not in settled[claim]]:
                passes += ((texts, each) for each in writer.passes(unread, texts))
        for (claim, texts), verdict in _read(writer, models, passes).items():
            settled[claim][texts] = _with_new_evidence(writer, claim, texts, verdict, settled[claim])
    return [settled[check.claim][check.texts] for check in case.checks]


def _already_known(writer: PromptWriter, claim: int, texts: Texts, settled: dict[Texts, Verdict]) -> Verdict | None:
    """The verdict on some of these texts, if they support the claim or the others have no sentence that bears on it."""
    fewer = {some: verdict for some, verdict in settled.items() if set(some).issubset(texts)}
    if supported := [verdict for verdict in fewer.values() if verdict.label is Label.SUPPORTED]:
        return supported[0]
    if not fewer:
        return None
    needed = {
        writer.index.sentences[at].text for part in writer.parts[claim] for at in writer.found(part, texts).ranked
    }
    return next((verdict for some, verdict in reversed(fewer.items()) if needed.issubset(some)), None)


def _with_new_evidence(
    writer: PromptWriter, claim: int, texts: Texts, verdict: Verdict, settled: dict[Texts, Verdict]
) -> Verdict:
    """The verdict, with a sentence from the text that made the difference.

    That is needed where its evidence lies wholly in texts that failed the claim on their own.
    """
    shown = {each.text for each in verdict.evidence}
    failed = next((some for some in settled if shown <= set(some) < set(texts)), None)
    if failed is None or verdict.label is not Label.SUPPORTED:
        return verdict
    others = tuple(text for text in texts if text not in failed)
    added = writer.index.evidence(writer.found(writer.parts[claim][0], others).evidence[:1])
    return replace(verdict, evidence=[*added, *verdict.evidence])


def _read(writer: PromptWriter, models: Models, passes: list[tuple[Texts, Pass]]) -> dict[tuple[int, Texts], Verdict]:
    """Run the passes, and give a verdict for each claim and set of texts."""
    parts: dict[tuple[int, Texts], list[Verdict]] = defaultdict(list)
    results = models.run([partial(_infer, models, each) for _, each in passes])
    for (texts, (_, prompt, placed)), inferences in zip(passes, results, strict=True):
        for position, part in placed:
            evidence = writer.index.evidence(writer.found(part, texts).evidence)
            verdict = _verdict(part, inferences[position], evidence)
            if verdict.label is Label.SUPPORTED:
                amounts = wrong_amounts(part.own_text, prompt.passage, writer.given(part))
                verdict = _on_wrong_amounts(part, amounts, inferences[position], evidence) if amounts else verdict
            parts[part.claim, texts].append(verdict)
    return {check: _join(verdicts) for check, verdicts in parts.items()}


def _infer(models: Models, each: Pass) -> list[Inference]:
    return models.model(english=each.english).infer(each.prompt)


def _verdict(part: ClaimPart, inference: Inference, evidence: list[Evidence]) -> Verdict:
    if not evidence:
        return Verdict(Label.NOT_SUPPORTED, probability=0.0, reason=NOT_STATED)
    probability = round((1 + tanh(inference.supported / 2)) / 2, 4)  # The logistic function, safe from overflow.
    if inference.supported >= 0:
        return Verdict(Label.SUPPORTED, evidence, probability)
    words = [(part.place(start), part.place(end - 1) + 1) for start, end in unsupported_words(part, inference.tokens)]
    failed = Verdict(Label.NOT_SUPPORTED, evidence, probability, unsupported=words)
    absent = 1 - inference.partial - inference.contradicted
    if inference.contradicted > max(inference.partial, absent):
        return replace(failed, reason=CONTRADICTED, contradicted=True)
    if inference.partial > absent:
        return replace(failed, label=Label.PARTIAL, reason=PARTLY_STATED)
    return replace(failed, evidence=[], reason=NOT_STATED)


def _on_wrong_amounts(
    part: ClaimPart, amounts: list[tuple[int, int]], inference: Inference, evidence: list[Evidence]
) -> Verdict:
    """The verdict on a statement that the model passed, but whose amounts are wrong.

    The amounts were either added, which is partial support, or put in the place of others, which is a contradiction.
    """
    shift = part.place(part.own_start)
    words = [(start + shift, end + shift) for start, end in amounts]
    failed = Verdict(Label.PARTIAL, evidence, _CHANCE_WITH_A_WRONG_AMOUNT, reason=OTHER_AMOUNTS, unsupported=words)
    if inference.partial > inference.contradicted:
        return failed
    return replace(failed, label=Label.NOT_SUPPORTED, contradicted=True)


def _join(parts: list[Verdict]) -> Verdict:
    """One verdict on a statement that was read in parts. A contradiction outweighs the parts that are supported."""
    if len(parts) == 1:
        return parts[0]
    weakest = min(parts, key=lambda part: (not part.contradicted, _RANK[part.label], part.probability or 0))
    joined = replace(
        weakest,
        evidence=list(dict.fromkeys(chain.from_iterable(part.evidence for part in parts))),
        unsupported=sorted({words for part in parts for words in part.unsupported}),
    )
    if weakest.contradicted or all(part.label is weakest.label for part in parts):
        return joined
    return replace(joined, label=Label.PARTIAL, reason=PARTLY_STATED)
