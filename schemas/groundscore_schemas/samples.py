"""Samples of a run, people's labels for them, and the scores that those labels correct."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from groundscore_schemas import limits
from groundscore_schemas.common import Label, Metric, Name
from groundscore_schemas.items import Id, Source
from groundscore_schemas.reading import Context
from groundscore_schemas.trust import LabelledBy

SAMPLE_ITEMS = 2_000
SAMPLE_TASKS = 50_000
DEFAULT_ANNOTATORS = 2
DEFAULT_WIDTH = 0.1

Guideline = Annotated[str, Meta(max_length=100_000, description="The instructions that annotators follow.")]
Note = Annotated[str, Meta(max_length=2_000, pattern=r"\S")]
Width = Annotated[
    float, Meta(ge=0.001, le=1, description="The wanted width of a 95% interval: by default 0.1, or 10 points.")
]
TaskNumber = Annotated[int, Meta(ge=1, le=SAMPLE_TASKS)]
OnBehalf = Annotated[Name | None, Meta(description="For an admin who enters someone else's work: that person's name.")]
HardReason = Literal["by_hand", "disagreement"]
SampleName = Annotated[str, Meta(max_length=200, pattern=r"\S", description="What people call the sample.")]
ImpliedBy = Annotated[
    int | None, Meta(description="A task whose fewer sources support the statement, which makes this one SUPPORTED.")
]
NextStep = Literal[
    "reopen",
    "transfer",
    "label",
    "settle",
    "follow_extension",
    "improve_guideline",
    "freeze",
    "measure",
    "label_more",
    "ask_people",
    "change_judge",
    "done",
]
ScoreToQuote = Literal["corrected", "judge", "neither"]


class SampleRequest(Struct, forbid_unknown_fields=True):
    """A stratified random sample of a finished run's answers, and any hard cases to label with it."""

    run_id: Name
    size: (
        Annotated[
            int,
            Meta(ge=0, le=SAMPLE_ITEMS, description="Answers to draw at random: by default 50, or down to 30 if long."),
        ]
        | None
    ) = None
    strata: Annotated[list[Id], Meta(max_length=8, description="Tags to stratify by.", examples=[["risk"]])] = []
    seed: Annotated[int, Meta(ge=0, le=2**53 - 1)] | None = None
    annotators: (
        Annotated[int, Meta(ge=1, le=20, description="The labels that each task needs: by default 2.")] | None
    ) = None
    guideline: Guideline | None = None
    labelled_by: LabelledBy = "people"
    hard_items: Annotated[list[Id], Meta(max_length=SAMPLE_ITEMS, description="Item ids to add as hard cases.")] = []
    disagreements: Annotated[
        int,
        Meta(ge=0, le=SAMPLE_ITEMS, description="Add up to this many answers on which judges disagreed."),
    ] = 0
    other_run_id: Annotated[
        Name | None, Meta(description="The same items under another judge. Without it, a panel's disputes are used.")
    ] = None
    extends: Annotated[
        Name | None, Meta(description="An earlier sample of this run to add to. Its settings carry over.")
    ] = None
    width: Width | None = None
    name: SampleName | None = None


class SampleChange(Struct, forbid_unknown_fields=True):
    name: SampleName | None = None
    closed: Annotated[bool | None, Meta(description="A closed sample takes no labels and no rulings.")] = None


class TransferRequest(Struct, forbid_unknown_fields=True):
    """The ids of a revoked key and of the key that replaces it, which takes over its labels."""

    from_key: Name
    to_key: Name


class Effort(Struct):
    """An estimate of the work that a sample of this many answers asks of each annotator."""

    answers: int
    pairs: int
    words: int
    minutes: int


class SampledItem(Struct):
    """An item in a sample. `probability` is its chance of being drawn, or null for a hard case that was added."""

    position: int
    id: str
    stratum: list[str | None]
    probability: float | None
    hard: HardReason | None
    readable: Annotated[list[int], Meta(description="The positions of its sources that have text.")]


class Task(Struct, frozen=True):
    """Do these sources of an item, together, support its statement? All three are positions."""

    position: int
    statement: int
    sources: tuple[int, ...]


class ShownTask(Struct):
    """A task for an annotator: do these sources support the statement?

    `label` is the caller's own. The text is null once erased.
    """

    id: int
    claim: str | None
    sources: list[Source]
    question: str | None
    answer: str | None
    start: int
    end: int
    label: Label | None
    context: Context = ()
    implied_by: ImpliedBy = None


class GivenLabel(Struct, forbid_unknown_fields=True):
    """An annotator's label for one task."""

    task: TaskNumber
    label: Annotated[Label | None, Meta(description="Null takes the label back.")]


class LabelsRequest(Struct, forbid_unknown_fields=True):
    """Labels to save, and whether to hand them in."""

    labels: Annotated[list[GivenLabel], Meta(max_length=SAMPLE_TASKS)] = []
    final: Annotated[bool, Meta(description="Hand the labels in. Only then do they count, and they cannot change.")] = (
        False
    )
    annotator: OnBehalf = None


class Progress(Struct):
    """One annotator's work. `actor` is the API key, and `last_task` the one most lately labelled."""

    id: str | None
    actor: str
    name: str | None
    labelled: int
    tasks: int
    final: bool
    last_task: int | None
    left: Annotated[int, Meta(description="Tasks that are neither labelled, nor implied by a label, nor erased.")]
    late: Annotated[bool, Meta(description="Handed in after every task had its labels: kept, but not counted.")]
    key_revoked: bool
    key_name: str | None


class SheetReport(Progress):
    """An annotator's progress after a sheet came back, with the tasks that it added, changed and left out."""

    added: list[int]
    changed: list[int]
    kept: Annotated[list[int], Meta(description="The sheet differs from a newer label, which was kept.")]
    missing: list[int]


class PairAgreement(Struct):
    """Cohen's kappa of two annotators: on the three labels, and on SUPPORTED against the rest."""

    first: str
    second: str
    tasks: int
    kappa: Metric
    binary_kappa: Metric


class Agreement(Struct):
    """How far a sample's annotators agree.

    `kappa` is the three-label kappa, averaged over pairs of annotators by the tasks that they share.
    """

    tasks: int
    kappa: float | None
    alpha: Annotated[float | None, Meta(description="Krippendorff's ordinal alpha.")]
    between: list[PairAgreement]
    flagged: Annotated[bool, Meta(description="Kappa is under 0.6: the guideline needs work first.")]


class Sample(Struct):
    """A sample of a run's answers, and how far its labelling has got.

    `agreement` and `open_disputes` are null for a caller whose own labels can still count.
    """

    id: str
    run_id: str
    status: Literal["labelling", "disputed", "labelled"]
    seed: int
    strata: list[str]
    extends: str | None
    random_items: int
    hard_items: int
    tasks: int
    labels_per_task: int
    labelled_by: LabelledBy
    guideline: str | None
    annotators: list[Progress]
    tasks_short_of_labels: int
    open_disputes: int | None
    agreement: Agreement | None
    created_by: str
    created_at: datetime
    name: str | None
    closed: bool


class Advice(Struct):
    """What to do next about a sample, and which of its run's scores to quote. `faithfulness` is that score."""

    next_step: NextStep
    quote: ScoreToQuote
    faithfulness: Metric | None
    latest_sample_id: Annotated[str, Meta(description="The last of the samples that extend this one, or this one.")]
    gold_version_id: Annotated[str | None, Meta(description="The latest version that was frozen from this sample.")]
    gold_set: Annotated[str | None, Meta(description="The set that it, or a sample that it extends, was frozen into.")]


class Vote(Struct):
    """One annotator's label on a disputed task."""

    annotator: str
    actor: str
    name: str | None
    label: Label
    implied_by: ImpliedBy = None
    key_name: str | None = None


class Settlement(Struct):
    """The label that settled a dispute, and who gave it."""

    label: Label
    actor: str
    name: str | None
    note: str | None
    at: datetime


class Dispute(Struct):
    """A task on which annotators disagree."""

    id: int
    task: ShownTask
    votes: list[Vote]
    settlement: Settlement | None
    implied_by: ImpliedBy = None


class Ruling(Struct, forbid_unknown_fields=True):
    """The label that is to settle a disputed task."""

    task: TaskNumber
    label: Label
    note: Note | None = None
    replaces: Annotated[Label | None, Meta(description="To overrule someone else: the label that they gave.")] = None


class SettleRequest(Struct, forbid_unknown_fields=True):
    settlements: Annotated[list[Ruling], Meta(min_length=1, max_length=limits.PAGE_SIZE)]
    annotator: OnBehalf = None


class Needed(Struct):
    """How many more answers to draw, and about how many labels from each annotator that makes."""

    answers: int
    labels: int


class Corrected(Struct):
    """The run's metrics, corrected for the judge's errors by people's labels on a random sample (PPI++)."""

    id: str
    faithfulness: Metric
    precision: Metric
    recall: Metric
    sample_ids: list[str]
    labelled_answers: int
    answers: int
    flagged: Annotated[bool, Meta(description="The annotators' kappa was under 0.6.")]
    width: Width
    needed: Annotated[
        dict[str, Needed | None], Meta(description="By metric, to reach `width`. Null if the run is too small for it.")
    ]


class LabelledAnswer(Struct):
    """People's final labels on one sampled answer. `readable` are its sources that have text."""

    position: int
    readable: list[int]
    labels: list[tuple[Task, Label]]


class CorrectionInputs(Struct):
    """All that a correction is computed from, beside the run's results as of `round`.

    `excluded` are items that were erased before anyone could label them, or scored only after the draw. The estimate
    is of the others.
    """

    id: str
    sample_ids: list[str]
    round: int
    strata: list[str]
    width: float
    flagged: bool
    answers: list[LabelledAnswer]
    excluded: list[int]
