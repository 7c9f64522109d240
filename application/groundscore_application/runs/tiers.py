"""Whether a run can have the cheaper routes that it asks for: a batch API, or the flex tier."""

from typing import Literal

from groundscore_application.config.providers import find_provider
from groundscore_application.judges.specs import with_members
from groundscore_schemas.errors import Invalid
from groundscore_schemas.judges import JudgeVersion, LlmSpec
from groundscore_schemas.messages import coded
from groundscore_schemas.runs import RunOptions


def offers(tier: Literal["batch", "flex"], judge: JudgeVersion) -> bool:
    """Whether any model in the judge can be called on this tier."""
    specs = (each.spec for each in with_members(judge))
    return any(isinstance(spec, LlmSpec) and find_provider(spec.provider).takes(tier, spec) for spec in specs)


def check_tiers(options: RunOptions, judge: JudgeVersion) -> None:
    """Refuse a tier that the judge lacks: someone who asks for half price must not be billed in full unawares."""
    if options.batch and not offers("batch", judge):
        message = coded(
            "no_batch_api",
            "The judge {judge!r} has no batch API. `batch` needs an OpenAI or Anthropic chat model.",
            judge=judge.name,
        )
        raise Invalid(message)
    if options.flex and not offers("flex", judge):
        message = coded(
            "no_flex_tier", "The judge {judge!r} has no flex tier. `flex` needs an OpenAI chat model.", judge=judge.name
        )
        raise Invalid(message)
    if options.batch and options.embedding_model:
        message = coded(
            "batch_with_embeddings",
            "`batch` cannot go with `embedding_model`, whose calls would be paid for again after each batch.",
        )
        raise Invalid(message)
