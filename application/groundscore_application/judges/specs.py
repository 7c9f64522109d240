"""What this release records of a judge, and whether it still judges as an earlier record says."""

from contextlib import suppress

from msgspec import structs

from groundscore_application.config.judges import configured_model
from groundscore_application.config.providers import find_provider
from groundscore_core.builtin_judges import local_parameters, rule_parameters
from groundscore_core.fitting.parameters import carried_over
from groundscore_core.llm.layout import least_window
from groundscore_core.llm.models import default_effort
from groundscore_core.llm.prompt import system_prompt
from groundscore_schemas.errors import Invalid
from groundscore_schemas.judges import (
    CascadeSpec,
    DecisionsSpec,
    JudgeSpec,
    JudgeVersion,
    LlmSpec,
    LocalSpec,
    NewLlmJudge,
    PanelSpec,
    RuleSpec,
)
from groundscore_schemas.messages import coded

JUDGE_NAMES = coded(
    "judge_names", "Use `rule`, `local`, PROVIDER:MODEL (such as `openai:gpt-6-luna`) or a saved judge's name."
)


def pinned_name(version: JudgeVersion) -> str:
    return f"{version.name}@{version.version}"


def is_implied(name: str) -> bool:
    """Whether the name alone says what the judge is. Nobody can save a judge under such a name."""
    return name in ("rule", "local") or ":" in name


def implied_spec(name: str) -> JudgeSpec | None:
    """The judge that a name such as `rule` or PROVIDER:MODEL stands for, or None for a saved judge's name."""
    kind, colon, model = name.partition(":")
    if name == "rule":
        return RuleSpec(rule_parameters())
    if kind == "local":
        return LocalSpec(local_parameters(configured_model(model) if model else None))
    return llm_spec(NewLlmJudge(name=name, provider=kind, model=model)) if colon else None


def llm_spec(request: NewLlmJudge) -> LlmSpec:
    if not (model := request.model.strip()):
        message = coded(
            "judge_without_model",
            "The judge {judge!r} names no model. {advice}",
            judge=request.name,
            advice=JUDGE_NAMES,
        )
        raise Invalid(message)
    decisions = request.provider == "decisions"
    provider = find_provider("openai" if decisions else request.provider)
    if provider.api == "anthropic" and request.effort in ("none", "minimal"):
        message = coded(
            "effort_too_low", "The lowest `effort` of the provider {provider!r} is `low`.", provider=provider.name
        )
        raise Invalid(message)
    if decisions and request.effort:
        raise Invalid(coded("effort_not_taken", "The decisions endpoint takes no `effort`."))
    guidance = (request.guidance or "").strip() or None
    prompt, window = system_prompt(guidance, decisions=decisions), request.window or provider.window
    effort = request.effort or default_effort(model)
    spec = (
        DecisionsSpec(provider.name, model, None, guidance, window, prompt)
        if decisions
        else LlmSpec(provider.name, model, effort, guidance, window, prompt, provider.temperature)
    )
    if spec.window < (least := least_window(prompt)):
        otherwise = coded("shorten_guidance", ", or shorten the guidance") if guidance else ""
        message = coded(
            "window_too_small",
            "The prompt leaves no room for answers in a window of {window} tokens. Give a `window` of at least "
            "{least}{otherwise}.",
            window=spec.window,
            least=least,
            otherwise=otherwise,
        )
        raise Invalid(message)
    return spec


def members_of(spec: JudgeSpec) -> list[JudgeVersion]:
    if isinstance(spec, CascadeSpec):
        return [spec.screen, spec.expert]
    return spec.members if isinstance(spec, PanelSpec) else []


def with_members(version: JudgeVersion) -> list[JudgeVersion]:
    """The judge, and all that it is made of."""
    return [version, *(each for member in members_of(version.spec) for each in with_members(member))]


def present_spec(version: JudgeVersion) -> JudgeSpec:
    """The same settings as this release would record them, for a judge that has no members.

    Raises Invalid for a local model that the operator no longer allows.
    """
    match spec := version.spec:
        case LlmSpec():
            return _present_llm_spec(version.name, spec)
        case LocalSpec() if not is_implied(version.name):
            return LocalSpec(carried_over(spec.parameters, local_parameters(None)))
        case RuleSpec() | LocalSpec():
            return implied_spec(version.name) or spec
    return spec


def _present_llm_spec(name: str, spec: LlmSpec) -> JudgeSpec:
    present, decisions = spec, isinstance(spec, DecisionsSpec)
    if spec.prompt != (prompt := system_prompt(spec.guidance, decisions=decisions)):
        present = structs.replace(spec, prompt=prompt, window=max(spec.window, least_window(prompt)))
    if decisions:
        return present
    with suppress(Invalid):  # A provider that is gone is reported when the judge is run.
        provider = find_provider(spec.provider)
        if present != spec and provider.window < present.window <= (provider.context or 0):
            # Such a window fills the server's context, and leaves no room for the reply.
            present = structs.replace(present, window=max(provider.window, least_window(prompt)))
        if spec.temperature is None:
            present = structs.replace(present, temperature=provider.temperature)
        # PROVIDER:MODEL stands for the defaults, so its old versions must lead to what the name means now.
        if is_implied(name) and (present != spec or spec.effort != default_effort(spec.model)):
            return implied_spec(name) or present
    return present


def is_outdated(version: JudgeVersion) -> bool:
    """Whether this release would judge otherwise than the version records. A missing model is another matter."""
    if members := members_of(version.spec):
        return any(map(is_outdated, members))
    with suppress(Invalid):
        return version.spec != present_spec(version)
    return False
