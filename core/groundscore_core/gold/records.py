"""From stored rows to figures, the same way for the service and for an offline verifier."""

from collections.abc import Sequence
from typing import Any, Protocol

import msgspec

from groundscore_core.gold.measure import findings_of, marks_of
from groundscore_schemas.common import Label
from groundscore_schemas.gold import GoldContents, GoldPair
from groundscore_schemas.meta import Findings, Predictions
from groundscore_schemas.trust import Measurement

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
    findings = findings_of(pairs, predictions)
    contents = msgspec.json.decode(version["contents"], type=GoldContents)
    return findings, Measurement(
        meta_evaluation_id=evaluation_id,
        gold_set=gold_set,
        gold_version=version["number"],
        gold_version_id=version["id"],
        labelled_by=version["labelled_by"],
        flagged=version["flagged"],
        pairs=contents.distinct_pairs,
        unjudged=findings.unjudged,
        f1=findings.f1,
        kappa=findings.kappa,
        one_sided=contents.labels[Label.SUPPORTED] in (0, contents.pairs),
        marks=marks_of(pairs, predictions, version["id"]),
        languages=contents.languages,
        strata={tag: list(values) for tag, values in contents.strata.items()},
    )
