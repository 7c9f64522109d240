"""From stored rows to figures, the same way for the service and for an offline verifier."""

from collections.abc import Sequence
from typing import Any, Protocol

import msgspec
from msgspec.structs import replace

from groundscore_core.gold.measure import distinct, findings_of, marks_of, scores_at
from groundscore_core.gold.versions import contents_of
from groundscore_schemas.common import Label
from groundscore_schemas.gold import GoldContents, GoldPair
from groundscore_schemas.meta import Findings, JudgeScores, Predictions
from groundscore_schemas.trust import Marks, Measurement

_TAGS = msgspec.json.Decoder(dict[str, str])


class StoredRow(Protocol):
    def __getitem__(self, column: str, /) -> Any: ...


def pair_of(row: StoredRow) -> GoldPair:
    return GoldPair(
        row["pair_id"].decode(),
        Label(row["label"]),
        row["hard"],
        row["language"],
        _TAGS.decode(row["tags"]),
        row["cluster"],
        row["text_digest"],
    )


def evaluate(
    evaluation_id: str, gold_set: str, version: StoredRow, pairs: Sequence[GoldPair], predictions: Predictions
) -> tuple[Findings, Measurement]:
    """A meta-evaluation's stored result. `version` is the row of `gold_versions`."""
    counted = sorted(set(range(len(pairs))).difference(predictions.left_out))
    if predictions.left_out:
        pairs, predictions = [pairs[at] for at in counted], _narrowed(predictions, counted)
        contents = contents_of(pairs)
    else:
        contents = msgspec.json.decode(version["contents"], type=GoldContents)
    findings = findings_of(pairs, predictions)
    once = distinct(pairs, range(len(pairs)))
    overall = scores_at(pairs, predictions, once)
    by_language = {
        language: scores_at(pairs, predictions, [at for at in once if pairs[at].language == language])
        for language in contents.languages
    }
    return replace(findings, worst_positions=[counted[at] for at in findings.worst_positions]), Measurement(
        meta_evaluation_id=evaluation_id,
        gold_set=gold_set,
        gold_version=version["number"],
        gold_version_id=version["id"],
        labelled_by=version["labelled_by"],
        flagged=version["flagged"],
        pairs=contents.distinct_pairs,
        unjudged=len(once) - overall.judged,
        f1=overall.f1,
        kappa=overall.kappa,
        one_sided=contents.labels[Label.SUPPORTED] in (0, contents.pairs),
        marks=marks_of(pairs, predictions, version["id"]),
        languages={language: scores.judged for language, scores in by_language.items()},
        ceilings={language: _ceiling(scores) for language, scores in by_language.items()},
        strata={tag: list(values) for tag, values in contents.strata.items()},
    )


def _narrowed(predictions: Predictions, counted: Sequence[int]) -> Predictions:
    """The predictions as if the version held only the pairs at these positions."""
    place = {at: new for new, at in enumerate(counted)}
    return replace(
        predictions,
        labels=[predictions.labels[at] for at in counted],
        probabilities=[predictions.probabilities[at] for at in counted],
        probed=[place[at] for at in predictions.probed],
        earlier={version: [place[at] for at in held] for version, held in predictions.earlier.items()},
        left_out=[],
    )


def _ceiling(scores: JudgeScores) -> Marks:
    return Marks(*(1.0 if metric.high is None else metric.high for metric in (scores.f1, scores.kappa)))
