"""Release gates: policies, waivers and decisions."""

from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from groundscore_schemas.common import Name
from groundscore_schemas.comparisons import ComparedRun, PairBy, Pairing
from groundscore_schemas.errors import Invalid
from groundscore_schemas.judges import SavedName
from groundscore_schemas.messages import coded
from groundscore_schemas.scorecards import ItemDetail

FILE_PREFIX = "file:"

Outcome = Literal["pass", "fail", "inconclusive"]
RuleOutcome = Literal["pass", "fail", "inconclusive", "skipped"]
LimitKind = Literal["margin", "floor", "ceiling"]
Limit = Annotated[float, Meta(ge=0, le=10_000)]
RuleCode = Literal[
    "within_margin",
    "beyond_margin",
    "clearly_worse",
    "worse_together",
    "too_few_answers",
    "same_answers",
    "none_worse",
    "within_limit",
    "beyond_limit",
    "no_answers",
    "run_lacks_metric",
    "baseline_lacks_metric",
    "neither_has_metric",
]
CauseCode = Literal[
    "run_incomplete",
    "baseline_incomplete",
    "judge_versions",
    "reader_versions",
    "link_checks",
    "marker_scopes",
    "marker_styles",
    "index_bases",
    "embedding_models",
    "rejudge_baseline",
    "rejudge_run",
    "baseline_questions_dropped",
    "set_questions_dropped",
    "fewer_answers",
    "field_dropped",
    "judge_unvalidated",
    "judge_failed",
]


class Condition(StrEnum):
    """What keeps a gate from passing, whatever the scores, unless it is waived."""

    INCOMPLETE_RUN = "incomplete_run"
    DIFFERENT_JUDGES = "different_judges"
    DROPPED_QUESTIONS = "dropped_questions"
    UNVALIDATED_JUDGE = "unvalidated_judge"


class Rule(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Limits on one metric, over the whole run, a slice or the worst 5%. Rates run from 0 to 1.

    Floors and ceilings cover all the run's questions, and use no interval. The baseline's tags decide what is in a
    slice, and a slice with no answers is inconclusive. `citation_coverage` is refused, since any marker raises it.
    `refusals` counts refusals and blank answers that `should_abstain` does not ask for. `unchecked_citations` is the
    share of citations whose source has no text, and `unchecked_statements` the share of statements left out for that
    reason.
    """

    metric: Annotated[Name, Meta(examples=["faithfulness"])]
    margin: Annotated[
        Limit | None,
        Meta(description="How much worse than the baseline it may be. For `statements_per_answer`, as a share of it."),
    ] = None
    floor: Annotated[Limit | None, Meta(description="The least that the run's own figure may be.")] = None
    ceiling: Annotated[Limit | None, Meta(description="The most that the run's own figure may be.")] = None
    tag: Annotated[Name | None, Meta(description="Apply to each value of this tag, or only to `value`.")] = None
    value: Name | int | bool | None = None
    worst: Annotated[bool, Meta(description="Apply to each run's worst 5% of answers.")] = False
    optional: Annotated[bool, Meta(description="Skip the rule where the baseline lacks the metric.")] = False


class Policy(Struct, forbid_unknown_fields=True):
    """The rules that a run must meet to pass a gate."""

    rules: Annotated[list[Rule], Meta(max_length=100)] = []
    default_rules: Annotated[
        bool, Meta(description="Keep the default margin of each metric that `rules` gives none for the whole run.")
    ] = True
    method: Annotated[
        Literal["bounds", "point"], Meta(description="`point` compares the plain difference with the margin.")
    ] = "bounds"
    confidence: Annotated[float, Meta(ge=0.8, le=0.999, description="The confidence of each one-sided bound.")] = 0.95
    min_questions: Annotated[
        int, Meta(ge=1, le=10**7, description="On this many questions, a metric passes if none of them got worse.")
    ] = 60
    on_inconclusive: Annotated[
        Outcome, Meta(description="The exit code when there are too few answers to tell: 0, 1 or 3.")
    ] = "inconclusive"
    waivable: list[Condition] | None = None
    pair_by: PairBy = "question"
    # Left out of replies until it is set, since the first release's CLI refuses a policy with an unknown field.
    files_may_loosen: Annotated[
        bool | UnsetType,
        Meta(description="In `default`: a submitter's policy file may pass what this policy does not."),
    ] = UNSET

    def may_waive(self, condition: Condition) -> bool:
        return self.waivable is None or condition in self.waivable

    def check_waivers(self, waived: Iterable[Condition]) -> None:
        if refused := [each for each in waived if not self.may_waive(each)]:
            message = coded(
                "waiver_not_allowed", "This policy does not allow a waiver of {conditions}.", conditions=list(refused)
            )
            raise Invalid(message)


class NewPolicy(Policy, kw_only=True):
    """A policy to save. Saving under a name that exists adds a version, unless nothing changed."""

    name: SavedName


class PolicyVersion(Struct):
    """An immutable policy, with every rule written out. The built-in default is version 0.

    So is a policy file, whose `name` is `file:` and the file's name, and whose `id` is `file:` and its SHA-256.
    """

    id: str
    name: str
    version: int
    policy: Policy
    created_by: str | None = None
    created_at: datetime | None = None

    @property
    def reference(self) -> str:
        from_file = self.id.startswith(FILE_PREFIX)
        return f"{self.name}@{self.id.removeprefix(FILE_PREFIX)[:12] if from_file else self.version}"


class PolicyFile(Struct, forbid_unknown_fields=True):
    """A policy that comes with the request, as from a file in a repository."""

    name: Annotated[Name, Meta(examples=["release.yaml"])]
    policy: Policy


class PolicyFileRecord(Struct):
    """A policy file as it was applied: with every rule written out, and only the waivers that the project allows."""

    name: str
    sha256: Annotated[str, Meta(description="The SHA-256 of `policy` as canonical JSON (RFC 8785).")]
    policy: Policy
    within: Annotated[str, Meta(description="The project's `default` policy at the time, as `NAME@VERSION`.")]
    may_loosen: Annotated[bool, Meta(description="Whether the file was allowed to pass what that policy does not.")]
    overruled: Annotated[bool, Meta(description="That policy gave a worse decision than the file, and so decided.")]


class Waiver(Struct, forbid_unknown_fields=True):
    """A condition that is to be disregarded, with the reason."""

    condition: Condition
    reason: Annotated[str, Meta(min_length=1, max_length=2000, pattern=r"\S")]


class WaiverRequest(Struct, forbid_unknown_fields=True):
    """Waivers to add to a gate decision."""

    waivers: Annotated[list[Waiver], Meta(min_length=1, max_length=len(Condition))]


class GateRequest(Struct, forbid_unknown_fields=True):
    """A run to gate, with the baseline and the policy to judge it by."""

    run: Name
    baseline: Annotated[Name, Meta(description="A run's id, or the name of a baseline of the run's system.")] = (
        "default"
    )
    policy: Annotated[Name, Meta(description="`NAME` for its latest version, or `NAME@VERSION`.")] = "default"
    regression_set: Annotated[Name | None, Meta(description="Use only this set's questions, and require them all.")] = (
        None
    )
    waivers: Annotated[list[Waiver], Meta(max_length=len(Condition))] = []
    policy_file: Annotated[
        PolicyFile | None, Meta(description="A policy to use in place of `policy`, limited by the project's `default`.")
    ] = None

    def __post_init__(self) -> None:
        if self.policy_file and self.policy != "default":
            raise ValueError("Give `policy` or `policy_file`, not both")

    @property
    def waived(self) -> list[Condition]:
        return [waiver.condition for waiver in self.waivers]


class Cause(Struct):
    """One sentence of an obstacle's `detail`, as a code and the values in it."""

    code: CauseCode
    values: dict[str, str | int] = {}


class Obstacle(Struct):
    """A condition that keeps this gate from passing, unless it is waived.

    `waiver` is the reason given for waiving it, until that text is erased.
    """

    condition: Condition
    detail: str
    waived: bool
    waiver: str | None = None
    causes: list[Cause] = []


class RuleResult(Struct, kw_only=True):
    """The outcome of one limit of a policy.

    `difference` is the run minus the baseline, and `low` and `high` are its one-sided bounds.
    """

    name: str
    metric: str
    tag: str | None = None
    tag_value: str | None = None
    worst: bool = False
    kind: LimitKind
    limit: float
    outcome: RuleOutcome = "inconclusive"
    code: Annotated[RuleCode | None, Meta(description="Names the `reason` for programs.")] = None
    reason: str = ""
    baseline: float | None = None
    value: float | None = None
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    questions: int = 0
    more_answers: Annotated[int | None, Meta(description="About how many more questions would settle it.")] = None
    worse_questions: Annotated[
        int | None, Meta(description="Where paired questions failed it: how many got worse, on it or across the rules.")
    ] = None
    better_questions: Annotated[int | None, Meta(description="How many of those questions got better.")] = None


class Change(Struct):
    """One metric of one answer, in the baseline and in the run."""

    metric: str
    baseline: float
    value: float


class WorseItem(Struct):
    """An answer that got worse, by its ids in the run and in the baseline."""

    id: str
    baseline_id: str
    changes: list[Change]


class WorseAnswer(Struct):
    """An answer that got worse, beside the baseline's answer to the same question."""

    rank: Annotated[int, Meta(description="From 1, for the answer that lost most.")]
    changes: list[Change]
    run: ItemDetail
    baseline: ItemDetail


class GateRuling(Struct):
    """What a gate finds for two runs and a policy, before it is stored."""

    decision: Outcome
    exit_code: Annotated[int, Meta(description="For CI: 0, 1 or 3.")]
    reasons: list[str]
    more_answers: Annotated[int | None, Meta(description="About how many more questions would settle the gate.")]
    rules: list[RuleResult]
    obstacles: list[Obstacle]
    pairing: Pairing
    worse_count: int
    worse_items: Annotated[list[WorseItem], Meta(description="Up to 100, those that lost most first.")]
    run: ComparedRun
    baseline: ComparedRun


class GateDecision(GateRuling):
    """A gate's decision, as an immutable record.

    `checkpoint` is a signed note of the audit log that covers it, once it is sealed.
    """

    id: str
    policy: PolicyVersion
    regression_set_id: str | None
    created_by: str
    created_at: datetime
    checkpoint: str | None = None
    policy_file: PolicyFileRecord | None = None
    follows: Annotated[str | None, Meta(description="The earlier decision to which this one adds waivers.")] = None
    blind: Annotated[
        bool, Meta(description="For a reviewer, it lacks `worse_items`, and the figures of slices and the worst 5%.")
    ] = False


class GateEntry(Struct):
    """A decision, in a list."""

    id: str
    decision: Outcome
    run_id: str
    baseline_id: str
    system: str | None
    policy: str
    waived: list[Condition]
    created_by: str
    created_at: datetime
