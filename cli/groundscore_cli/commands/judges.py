"""Save and list judges, and fit one to your own labels."""

from typing import Any, TextIO, get_args

import click

from groundscore_cli.client import connect, segment
from groundscore_cli.exits import INCOMPLETE, Failure
from groundscore_cli.groups import OrderedGroup
from groundscore_cli.options import json_option
from groundscore_cli.output import print_list, print_result, printable
from groundscore_cli.scoring import fetch_models, wait_or_cancel
from groundscore_cli.views.judges import print_fitted, print_judge, print_judges, print_providers, print_saved
from groundscore_schemas.common import Page
from groundscore_schemas.fits import JudgeFit
from groundscore_schemas.judges import Effort, JudgeVersion, ProviderSummary
from groundscore_schemas.runs import Run


@click.group(cls=OrderedGroup)
def judges() -> None:
    """Save and list judges. A judge decides whether a source supports a statement.

    `local`, `rule` and PROVIDER:MODEL work without being saved. A saved judge is used with --judge NAME. Saving under
    a name that exists adds a version, and NAME@VERSION names an earlier one.
    """


@judges.command("list")
@click.argument("name", required=False)
@json_option
def list_judges(name: str | None, as_json: bool) -> None:
    """List the versions of every judge, or of one."""
    with connect() as api:
        print_list(list(api.each("/v1/judges", JudgeVersion, name=name)), as_json, print_judges)


@judges.command()
@click.argument("judge")
@json_option
def show(judge: str, as_json: bool) -> None:
    """Show a judge with its whole prompt. JUDGE is a name, NAME@VERSION or an id."""
    with connect() as api:
        print_result(api.get(f"/v1/judges/{segment(judge)}", JudgeVersion), as_json, print_judge)


@judges.command()
@json_option
def providers(as_json: bool) -> None:
    """List the LLM providers that the service is configured with."""
    with connect() as api:
        print_list(api.get("/v1/providers", Page[ProviderSummary]).data, as_json, print_providers)


@judges.command()
@click.argument("name")
@click.argument("model", metavar="PROVIDER:MODEL")
@click.option(
    "--effort",
    type=click.Choice(get_args(Effort)),
    help="The model's reasoning effort. By default low, if it takes one.",
)
@click.option("--guidance", help='Instructions to add to the prompt, on what "supported" means in your field.')
@click.option("--guidance-file", type=click.File(encoding="utf-8-sig"), help="Read that guidance from a UTF-8 file.")
@click.option(
    "--window",
    type=int,
    metavar="TOKENS",
    help="The most input tokens in one call. Sources that don't fit are cut to their most relevant sentences. "
    "By default the provider's setting, or 32,000.",
)
@json_option
def create(model: str, guidance: str | None, guidance_file: TextIO | None, **fields: Any) -> None:
    """Save an LLM judge with your own guidance and settings."""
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
    """Save a panel of judges that vote. A statement is supported only if more than half of them say so."""
    _save(kind="panel", **fields)


@judges.command()
@click.argument("name")
@click.option("--screen", required=True, metavar="JUDGE", help="The cheap judge, which sees every answer.")
@click.option("--expert", required=True, metavar="JUDGE", help="The expensive judge, which sees only some answers.")
@click.option(
    "--share",
    type=float,
    default=0.2,
    show_default=True,
    help="The least chance that any answer has of going to the expert, up to 1.",
)
@click.option(
    "--escalate",
    type=click.Choice(["unsure", "flagged"]),
    default="unsure",
    show_default=True,
    help="Which other answers go to the expert. unsure: the less sure the screen is of one, the likelier it goes. "
    "flagged: every one in which the screen finds a fault.",
)
@json_option
def cascade(**fields: Any) -> None:
    """Save a cheap judge in front of an expensive one.

    A run's scores then estimate those that the expensive judge would give, for less than its cost.
    """
    _save(kind="cascade", **fields)


@judges.command("fit")
@click.argument("name")
@click.option("--gold", required=True, metavar="GOLD", help="The labels to fit to: a gold set's name, or NAME@NUMBER.")
@json_option
def fit_local(name: str, gold: str, as_json: bool) -> None:
    """Make `local` as strict or as lenient as your labels, and save it as NAME.

    Half the gold set's pairs are kept out of the fit, to measure the new judge and tell whether fitting helped. Exits
    with 3 if the fit paused or failed.
    """
    with connect() as api:
        fetch_models(api, "local")
        fit = api.submit("/v1/judge-fits", {"name": name, "gold": gold}, JudgeFit)
        while fit.status == "running":
            wait_or_cancel(api, api.get(f"/v1/runs/{fit.latest_evaluation.run_id}", Run))
            fit = api.get(f"/v1/judge-fits/{fit.id}", JudgeFit)
    print_result(fit, as_json, print_fitted)
    if fit.status == "paused":
        advice = f"Go on with `groundscore runs resume {fit.latest_evaluation.run_id}`."
        raise Failure(printable(f"The fit {fit.id} is paused. {fit.status_reason} {advice}"), INCOMPLETE)
    if fit.status == "failed":
        raise Failure(printable(fit.status_reason or ""), INCOMPLETE)


def _save(as_json: bool, **request: Any) -> None:
    with connect() as api:
        print_result(api.post("/v1/judges", request, JudgeVersion), as_json, print_saved)
