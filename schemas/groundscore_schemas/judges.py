"""Judges: how one is described when it is saved, and the immutable version that results."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from groundscore_schemas.common import Name

Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
SavedName = Annotated[
    str, Meta(max_length=100, pattern=r"^\w[\w.-]*$(?!\n)", description="Letters, digits, `_`, `.` and `-`.")
]
Guidance = Annotated[str, Meta(max_length=8_000, description='What "supported" means in this domain.')]
Window = Annotated[
    int, Meta(ge=1_000, le=1_000_000, description="The most input tokens in a call. Longer sources are narrowed.")
]
Share = Annotated[float, Meta(ge=0.01, le=1, description="The least chance that `expert` sees an answer.")]
Escalate = Annotated[
    Literal["unsure", "flagged"],
    Meta(
        description="What `expert` sees most of: answers that `screen` is unsure of, or all that it finds fault with."
    ),
]
Reference = Annotated[Name, Meta(description="A judge, named as in a run: `rule`, `openai:MODEL`, `NAME@2`, ...")]


class _Spec(Struct, tag_field="kind", kw_only=True):
    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class RuleSpec(_Spec, tag="rule"):
    """The `rule` judge: word overlap, with checks of numbers."""

    parameters: dict[str, str]


class LocalSpec(_Spec, tag="local"):
    """The `local` judge: an entailment model on the worker's own machine."""

    parameters: dict[str, str]


class LlmSpec(_Spec, tag="llm", omit_defaults=True):
    """A provider's model. `prompt` is the whole system prompt, guidance included."""

    provider: str
    model: str
    effort: Effort | None
    guidance: str | None
    window: int
    prompt: str
    temperature: float | None = None


class DecisionsSpec(LlmSpec, tag="decisions"):
    """A model on OpenAI's decisions endpoint, which gives each label's probability and writes nothing."""


class PanelSpec(_Spec, tag="panel"):
    """Judges that vote. SUPPORTED needs more than half of them."""

    members: "list[JudgeVersion]"


class CascadeSpec(_Spec, tag="cascade", omit_defaults=True):
    """A cascade, in which `screen` sees every answer and `expert` a random draw of them.

    A version that records no `escalate` is `flagged`.
    """

    screen: "JudgeVersion"
    expert: "JudgeVersion"
    share: float
    escalate: Escalate = "flagged"


JudgeSpec = RuleSpec | LocalSpec | LlmSpec | DecisionsSpec | PanelSpec | CascadeSpec


class JudgeVersion(Struct):
    """One immutable version of a judge, with everything that decides its labels."""

    id: str
    name: str
    version: int
    spec: JudgeSpec
    created_at: datetime


class _NewJudge(Struct, tag_field="kind", kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    name: SavedName


class NewLlmJudge(_NewJudge, tag="llm"):
    """A model of one of the operator's providers. The provider `decisions` is the decisions endpoint of `openai`."""

    provider: Name
    model: Name
    effort: Annotated[Effort | None, Meta(description="By default `low`, if the model is known to take it.")] = None
    guidance: Guidance | None = None
    window: Window | None = None


class NewPanel(_NewJudge, tag="panel"):
    """Judges that vote, each pinned at its present version."""

    members: Annotated[list[Reference], Meta(min_length=2, max_length=9)]


class NewCascade(_NewJudge, tag="cascade"):
    """A cheap judge in front of an expensive one, each pinned at its present version."""

    screen: Reference
    expert: Reference
    share: Share = 0.2
    escalate: Escalate = "unsure"


NewJudge = NewLlmJudge | NewPanel | NewCascade


class ProviderSummary(Struct):
    """A provider that the operator has configured. Its address and key are never shown."""

    name: str
    profile: str
    concurrency: int
    requests_per_minute: int | None
    tokens_per_minute: int | None
