"""Saved judges, and the providers of LLMs."""

from collections.abc import Iterable

from groundscore_cli.output import print_table, say
from groundscore_cli.views.meta_evaluation import print_fit
from groundscore_core.fitting.parameters import FITTED_ON, REFIT_ON, calibrations_in
from groundscore_schemas.fits import JudgeFit
from groundscore_schemas.judges import CascadeSpec, JudgeVersion, LlmSpec, LocalSpec, PanelSpec, ProviderSummary


def print_saved(version: JudgeVersion) -> None:
    say(f"Saved {_reference(version)}: {_description(version)}.")


def print_fitted(fit: JudgeFit) -> None:
    if fit.judge:
        print_saved(fit.judge)
        print_fit(fit)


def print_judges(versions: Iterable[JudgeVersion]) -> None:
    rows = ((_reference(each), _description(each), each.created_at.date(), each.id) for each in versions)
    print_table(None, ("Judge", "What it is", "Created", "Id"), rows, if_empty="No judges are on record.")


def print_judge(version: JudgeVersion) -> None:
    say(f"{_reference(version)} ({version.id}): {_description(version)}")
    if isinstance(version.spec, LlmSpec):
        for line in ("", *version.spec.prompt.splitlines()):
            say(line)


def print_providers(providers: Iterable[ProviderSummary]) -> None:
    rows = (
        (each.name, each.profile, each.concurrency, each.requests_per_minute, each.tokens_per_minute)
        for each in providers
    )
    hint = "No provider is configured. Set OPENAI_API_KEY or ANTHROPIC_API_KEY, or GROUNDSCORE_PROVIDERS."
    print_table(
        None, ("Provider", "Profile", "Calls at once", "Requests a minute", "Tokens a minute"), rows, if_empty=hint
    )


def _reference(version: JudgeVersion) -> str:
    return f"{version.name}@{version.version}"


def _description(version: JudgeVersion) -> str:
    match spec := version.spec:
        case LlmSpec():
            route = spec.kind if spec.kind == "decisions" else spec.provider
            traits = [
                f"{route}:{spec.model}",
                spec.effort and f"effort {spec.effort}",
                spec.guidance and "with guidance",
            ]
            return ", ".join(filter(None, traits))
        case LocalSpec() if gold := spec.parameters.get(FITTED_ON):
            calibrations = (
                (f"{language}: " if language else "") + f"scale {scale:g}, shift {shift:+g}"
                for language, (scale, shift) in calibrations_in(spec.parameters).items()
            )
            return f"local, fitted on {gold} ({'; '.join(calibrations)})"
        case LocalSpec() if gold := spec.parameters.get(REFIT_ON):
            return f"local, unfitted since an upgrade: fit it again on {gold}"
        case PanelSpec():
            return "panel of " + ", ".join(map(_reference, spec.members))
        case CascadeSpec():
            chosen = "mostly those it is unsure of" if spec.escalate == "unsure" else "and all those it fails"
            screen, expert = _reference(spec.screen), _reference(spec.expert)
            return f"{screen} on every answer, then {expert} on at least {spec.share:.0%} of them, {chosen}"
    return spec.kind
