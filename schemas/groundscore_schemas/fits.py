"""Fitting the `local` judge to a gold set."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from groundscore_schemas.judges import JudgeVersion, SavedName
from groundscore_schemas.messages import CodedReason
from groundscore_schemas.meta import Difference, GoldReference, JudgeScores, MetaEvaluation
from groundscore_schemas.trust import Trust

FitStatus = Literal["running", "paused", "completed", "failed"]
FitOutcome = Literal["helped", "unclear", "did_not_help"]


class FitRequest(Struct, forbid_unknown_fields=True):
    """The name to save a fitted judge under, and the gold version to fit it to."""

    name: SavedName
    gold: GoldReference


class FitComparison(Struct):
    """Whether fitting helped, on the distinct held-out pairs that both judges labelled.

    `before` is `local`, `after` is the fitted judge, and `gain` is the difference in kappa.
    """

    outcome: FitOutcome
    summary: str
    before: JudgeScores
    after: JudgeScores
    gain: Difference


class JudgeFit(Struct, kw_only=True):
    """A fit of `local` to a gold version, as far as it has got.

    First `local` is measured on the whole version. Then `judge` is saved, and measured on the held-out pairs.
    """

    id: str
    name: str
    status: FitStatus
    status_reason: str | None
    fitted_pairs: int
    held_out_pairs: int
    local_evaluation: MetaEvaluation
    judge: JudgeVersion | None
    evaluation: Annotated[MetaEvaluation | None, Meta(description="The measurement of `judge` on the held-out pairs.")]
    comparison: Annotated[FitComparison | None, Meta(description="Given once the fit is completed.")]
    trust: Annotated[Trust | None, Meta(description="The trust in `judge`, after all its meta-evaluations.")]
    created_by: str
    created_at: datetime
    coded_status_reason: CodedReason = None

    @property
    def latest_evaluation(self) -> MetaEvaluation:
        return self.evaluation or self.local_evaluation
