"""A system's runs over time, its baselines, and frozen sets of questions."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated

from msgspec import Meta, Struct

from groundscore_schemas.common import Metric, Name, Paged
from groundscore_schemas.gates import Outcome
from groundscore_schemas.judges import SavedName
from groundscore_schemas.runs import RunStatus
from groundscore_schemas.spend import check_budget

# What tells a run's id from a baseline's name.
RUN_ID_PREFIX = "run_"


class NewBaseline(Struct, forbid_unknown_fields=True):
    """A baseline to set: a name for a run, within that run's system. Earlier choices stay on record."""

    run: Name
    name: Name = "default"


class Baseline(Struct):
    """A named run of a system, which later runs are gated against."""

    id: str
    system: str
    name: str
    run_id: str
    version: str | None
    created_by: str
    created_at: datetime


class System(Struct):
    """A system that wrote answers, as runs name it in `system`. Its id is that name."""

    id: str
    runs: int
    last_run_id: str
    last_version: str | None
    last_run_at: datetime


class HistoryEntry(Struct):
    """A run that has ended. `metrics` are its judge's own figures."""

    id: str
    version: str | None
    status: RunStatus
    created_at: datetime
    judge: str
    judge_version_id: str
    judge_changed: Annotated[bool, Meta(description="The run before had another judge version: don't compare across.")]
    judged_again_from: Annotated[str | None, Meta(description="The run whose answers these are.")]
    items: int
    complete: bool
    baselines: Annotated[list[str], Meta(description="The baseline names that point at it now.")]
    gate: Annotated[Outcome | None, Meta(description="Its latest gate decision.")]
    metrics: dict[str, Metric]


class Trend(Struct):
    """One metric's values, oldest first, over the page's complete runs that have the latest judge version."""

    values: list[float]
    change: float


class History(Paged):
    """A system's runs, newest first. Pass the last one's id as `after` for earlier ones."""

    system: str
    baselines: list[Baseline]
    trends: dict[str, Trend]
    data: list[HistoryEntry]
    has_more: bool


class RejudgeRequest(Struct, forbid_unknown_fields=True):
    """The judge that scores a stored run's answers again, as a new run."""

    judge: Name
    cache: bool = True
    budget_usd: Decimal | None = None

    def __post_init__(self) -> None:
        check_budget(self.budget_usd)


class NewRegressionSet(Struct, forbid_unknown_fields=True):
    """A run whose questions are to be frozen, under a name that is not yet taken."""

    name: SavedName
    run: Name


class RegressionSet(Struct):
    """A run's questions, frozen so that a gate can require them. `questions` counts the items that have one."""

    id: str
    name: str
    run_id: str
    questions: int
    created_by: str
    created_at: datetime


class Question(Struct, omit_defaults=True):
    """An item without its answer and sources. Add those, and it can be scored."""

    id: str
    question: str
    reference: str | None = None
    should_abstain: bool | None = None
    tags: dict[str, str] = {}
