"""Save and list judges: LLMs, panels, cascades, and `local` fitted to your labels."""

from typing import Any, TextIO, get_args

import click

from groundscore_cli.client import connect, segment
from groundscore_cli.exits import INCOMPLETE, Failure
from groundscore_cli.views.gold import print_fit
from groundscore_cli.output import json_option, out, print_json, print_table, printable
from groundscore_cli.scoring import fetch_models, wait_for
from groundscore_core.fitting.parameters import FITTED_ON, REFIT_ON, calibrations_in
from groundscore_schemas.common import Page
from groundscore_schemas.fits import JudgeFit
from groundscore_schemas.judges import CascadeSpec, Effort, JudgeVersion, LlmSpec, LocalSpec, PanelSpec, ProviderSummary
from groundscore_schemas.runs import Run


@click.group(help=__doc__)
def judges() -> None:
    pass


@judges.command()
@click.argument("name")
@click.argument("model", metavar="PROVIDER:MODEL")
@click.option(
    "--effort",
    type=click.Choice(get_args(Effort)),
    help="The model's reasoning effort. By default low, if it takes one.",
)
@click.option("--guidance", help='What "supported" means in your domain.')
@click.option("--guidance-file", type=click.File(encoding="utf-8-sig"), help="The same, from a file.")
@click.option("--window", type=int, help="The most input tokens in a call. Longer sources are narrowed.")
@json_option
def create(model: str, guidance: str | None, guidance_file: TextIO | None, **fields: Any) -> None:
    """Save an LLM judge, or the next version of one."""
    provider, _, model = model.partition(":")
    if not (provider and model):
        raise click.UsageError("Name the model as PROVIDER:MODEL, such as openai:gpt-6-luna.")
    if guidance and guidance_file:
        raise click.UsageError("Give --guidance or --guidance-file, not both.")
    try:
        guidance = guidance_file.read() if guidance_file else guidance
    except UnicodeDecodeError:
        raise click.UsageError("Save the guidance file as UTF-8.") from None
    _save(kind="llm", provider=provider, model=model, guidance=guidance, **fields)


@judges.command()
@click.argument("name")
@click.argument("members", metavar="JUDGE JUDGE...", nargs=-1, required=True)
@json_option
def panel(**fields: Any) -> None:
    """Save a panel of judges that vote."""
    _save(kind="panel", **fields)


@judges.command()
@click.argument("name")
@click.option("--screen", required=True, metavar="JUDGE", help="The cheap judge, which sees every answer.")
@click.option("--expert", required=True, metavar="JUDGE", help="The expensive judge, which sees a draw of them.")
@click.option("--share", type=float, default=0.2, show_default=True, help="An answer's least chance of going to it.")
@click.option(
    "--escalate",
    type=click.Choice(["unsure", "flagged"]),
    default="unsure",
    show_default=True,
    help="Send it what the screen is unsure of, or every answer that the screen fails.",
)
@json_option
def cascade(**fields: Any) -> None:
    """Save a cheap judge in front of an expensive one."""
    _save(kind="cascade", **fields)


@judges.command()
@click.argument("name")
@click.option("--gold", required=True, help="A gold set, or NAME@NUMBER.")
@json_option
def fit(name: str, gold: str, as_json: bool) -> None:
    """Fit `local` to a gold set's labels, and save it as NAME.

    Half the pairs are held out, to measure it and to tell whether fitting helped. Exits 3 if that could not be told.
    """
    with connect() as api:
        fetch_models(api, "local")
        found = api.submit("/v1/judge-fits", {"name": name, "gold": gold}, JudgeFit)
        while found.status == "running":
            run_id = found.latest_evaluation.run_id
            with api.cancelling_on_interrupt(run_id):
                wait_for(api, api.get(f"/v1/runs/{run_id}", Run))
            found = api.get(f"/v1/judge-fits/{found.id}", JudgeFit)
    if as_json:
        print_json(found)
    elif found.judge:
        out.print(printable(f"Saved {_pinned(found.judge)}: {_described(found.judge)}."))
        print_fit(found)
    if found.status == "paused":
        advice = f"Go on with `groundscore runs resume {found.latest_evaluation.run_id}`."
        raise Failure(printable(f"The fit {found.id} is paused. {found.status_reason} {advice}"), INCOMPLETE)
    if found.status == "failed":
        raise Failure(printable(found.status_reason or ""), INCOMPLETE)


@judges.command("list")
@click.argument("name", required=False)
@json_option
def list_judges(name: str | None, as_json: bool) -> None:
    """List the versions of every judge, or of one."""
    with connect() as api:
        found = list(api.each("/v1/judges", JudgeVersion, name=name))
    if as_json:
        print_json({"data": found})
        return
    rows = ((_pinned(version), _described(version), version.created_at.date(), version.id) for version in found)
    print_table(None, ("Judge", "What it is", "Created", "Id"), rows)


@judges.command()
@click.argument("judge")
@json_option
def show(judge: str, as_json: bool) -> None:
    """Show a judge with its whole prompt. JUDGE is a name, NAME@VERSION or an id."""
    with connect() as api:
        version = api.get(f"/v1/judges/{segment(judge)}", JudgeVersion)
    if as_json:
        print_json(version)
        return
    prompt = ["", *version.spec.prompt.splitlines()] if isinstance(version.spec, LlmSpec) else []
    for line in (f"{_pinned(version)} ({version.id}): {_described(version)}", *prompt):
        out.print(printable(line))


@judges.command()
@json_option
def providers(as_json: bool) -> None:
    """List the providers that the service is configured with."""
    with connect() as api:
        found = api.get("/v1/providers", Page[ProviderSummary]).data
    if as_json:
        print_json({"data": found})
    elif not found:
        out.print("No provider is configured. Set OPENAI_API_KEY or ANTHROPIC_API_KEY, or GROUNDSCORE_PROVIDERS.")
    else:
        rows = ((p.name, p.profile, p.concurrency, p.requests_per_minute, p.tokens_per_minute) for p in found)
        print_table(None, ("Provider", "Profile", "Calls at once", "Requests a minute", "Tokens a minute"), rows)


def _save(as_json: bool, **request: Any) -> None:
    with connect() as api:
        version = api.post("/v1/judges", request, JudgeVersion)
    if as_json:
        print_json(version)
    else:
        out.print(printable(f"Saved {_pinned(version)}: {_described(version)}."))


def _pinned(version: JudgeVersion) -> str:
    return f"{version.name}@{version.version}"


def _described(version: JudgeVersion) -> str:
    match spec := version.spec:
        case LlmSpec():
            route = spec.kind if spec.kind == "decisions" else spec.provider
            traits = [f"{route}:{spec.model}", spec.effort and f"effort {spec.effort}"]
            return ", ".join(filter(None, [*traits, spec.guidance and "with guidance"]))
        case LocalSpec() if gold := spec.parameters.get(FITTED_ON):
            numbers = (
                f"{language and f'{language}: '}scale {scale:g}, shift {shift:+g}"
                for language, (scale, shift) in calibrations_in(spec.parameters).items()
            )
            return f"local, fitted on {gold} ({'; '.join(numbers)})"
        case LocalSpec() if gold := spec.parameters.get(REFIT_ON):
            return f"local, unfitted since an upgrade: fit it again on {gold}"
        case PanelSpec():
            return "panel of " + ", ".join(map(_pinned, spec.members))
        case CascadeSpec():
            chosen = "is unsure of" if spec.escalate == "unsure" else "flags"
            return f"{_pinned(spec.screen)}, then {_pinned(spec.expert)} on what it {chosen} and {spec.share:.0%} more"
    return spec.kind
