"""Have people label a sample of a run, to correct its scores and to make gold sets."""

from pathlib import Path
from typing import Any, BinaryIO

import click

from groundscore_cli.client import connect, segment
from groundscore_cli.gold_files import append_option, guideline_option, labelled_by_option
from groundscore_cli.views.gold import print_version
from groundscore_cli.options import encoding_option
from groundscore_cli.output import interval, json_option, percent, print_json, print_table, warn
from groundscore_cli.views.sample import FLAGGED, print_advice, print_sample, print_sheet_report
from groundscore_core.display import in_context
from groundscore_schemas.common import Label, Metric, Page
from groundscore_schemas.gold import GoldVersion
from groundscore_schemas.samples import Advice, Corrected, Dispute, Effort, Needed, Sample, SheetReport

_annotator_option = click.option("--annotator", metavar="NAME", help="As an admin, act for this person.")
_size_option = click.option("--size", type=int, help="Answers to draw at random: by default 50, or down to 30 if long.")


@click.group(help=__doc__)
def samples() -> None:
    pass


@samples.command()
@click.argument("run_id")
@_size_option
@json_option
def estimate(run_id: str, size: int | None, as_json: bool) -> None:
    """Say how long a sample would take to label, without drawing it."""
    with connect() as api:
        effort = api.get(f"/v1/runs/{segment(run_id)}/labelling-effort", Effort, size=size)
    if as_json:
        print_json(effort)
    else:
        click.echo(
            f"{effort.answers:,} answers make about {effort.pairs:,} pairs and {effort.words:,} words: "
            f"some {effort.minutes // 60} h {effort.minutes % 60} min for each annotator."
        )


@samples.command()
@click.argument("run_id")
@_size_option
@click.option("--name", help="What people will call the sample.")
@click.option("--by", "strata", multiple=True, metavar="TAG", help="Stratify by this tag. Repeatable.")
@click.option("--seed", type=int)
@click.option("--annotators", type=int, help="The labels that each task needs: by default 2.")
@click.option("--hard", "hard_items", multiple=True, metavar="ITEM", help="Add a hard case. Repeatable.")
@click.option("--disagreements", default=0, metavar="N", help="Add up to N answers on which judges disagreed.")
@click.option("--other-run", "other_run_id", metavar="RUN", help="The same items under another judge.")
@click.option("--extends", metavar="SAMPLE", help="Add to an earlier sample of this run.")
@click.option("--width", type=float, help="The wanted width of a corrected interval: by default 0.1.")
@guideline_option
@labelled_by_option
@json_option
def draw(as_json: bool, **request: Any) -> None:
    """Draw a stratified random sample of a finished run."""
    with connect() as api:
        sample = api.submit("/v1/samples", request, Sample)
    (print_json if as_json else print_sample)(sample)
    if request["disagreements"] and not sample.hard_items:
        warn("No disagreement was found. They come from a panel's run, or from two runs with --other-run.")


@samples.command("list")
@click.option("--run", "run_id", help="Only this run's samples.")
@json_option
def list_samples(run_id: str | None, as_json: bool) -> None:
    """List samples, newest first."""
    with connect() as api:
        found = list(api.each("/v1/samples", Sample, run_id=run_id))
    if as_json:
        print_json(Page(found, has_more=False))
    elif not found:
        click.echo("No samples yet. Start with `groundscore samples draw RUN`.")
    else:
        rows = (
            (each.id, each.name, each.run_id, each.status + ", closed" * each.closed, each.random_items, each.tasks)
            for each in found
        )
        print_table(None, ("Sample", "Name", "Run", "Status", "Random answers", "Tasks"), rows)


@samples.command()
@click.argument("sample_id")
@json_option
def show(sample_id: str, as_json: bool) -> None:
    """Show a sample's progress, its annotators' agreement, and the next step."""
    with connect() as api:
        (print_json if as_json else print_sample)(api.get(_path(sample_id), Sample))
        if not as_json:
            print_advice(api.get(f"{_path(sample_id)}/advice", Advice))


@samples.command()
@click.argument("sample_id")
@click.option("--name", help="What people call the sample.")
@click.option("--close/--reopen", "closed", default=None, help="A closed sample takes no labels and no rulings.")
@json_option
def change(sample_id: str, as_json: bool, **request: Any) -> None:
    """Name, close or reopen a sample."""
    with connect() as api:
        (print_json if as_json else print_sample)(api.send("PATCH", _path(sample_id), request, Sample))


@samples.command()
@click.argument("sample_id")
@click.argument("from_key")
@click.argument("to_key")
@json_option
def transfer(sample_id: str, as_json: bool, **request: str) -> None:
    """Give a revoked key's labels to the key that replaces it. Name both by their ids."""
    with connect() as api:
        (print_json if as_json else print_sample)(api.post(f"{_path(sample_id)}/transfers", request, Sample))


@samples.command()
@click.argument("sample_id")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), required=True, help="*.xlsx or *.csv")
@_annotator_option
def sheet(sample_id: str, output: Path, annotator: str | None) -> None:
    """Write the tasks to a spreadsheet for an annotator to fill in."""
    form = output.suffix.lower().removeprefix(".")
    if form not in ("xlsx", "csv"):
        raise click.BadParameter("The name must end in .xlsx or .csv.", param_hint="--output")
    if output.exists():
        raise click.BadParameter("That file exists, and may hold someone's labels.", param_hint="--output")
    with connect() as api:
        api.download(f"{_path(sample_id)}/sheet", output, format=form, annotator=annotator)


@samples.command()
@click.argument("sample_id")
@click.argument("file", type=click.File("rb"))
@click.option("--final/--draft", default=None, help="Hand the labels in. By default, if no task is left unlabelled.")
@click.option("--overwrite", is_flag=True, help="Replace labels that were given since the sheet was downloaded too.")
@encoding_option
@_annotator_option
@json_option
def label(sample_id: str, file: BinaryIO, as_json: bool, **options: Any) -> None:
    """Send a filled-in spreadsheet back."""
    with connect() as api:
        report = api.post(f"{_path(sample_id)}/sheet", file.read(), SheetReport, **options)
    (print_json if as_json else print_sheet_report)(report)


@samples.command()
@click.argument("sample_id")
@click.option("--unsettled", is_flag=True, help="Only those that wait for a ruling.")
@json_option
def disputes(sample_id: str, unsettled: bool, as_json: bool) -> None:
    """List the tasks on which annotators disagree."""
    with connect() as api:
        found = list(api.each(f"{_path(sample_id)}/disputes", Dispute, unsettled=unsettled))
    if as_json:
        return print_json(Page(found, has_more=False))
    if not found:
        return click.echo("No disputes.")
    rows = (
        (
            each.id,
            each.task.claim and in_context(each.task.context, each.task.claim),
            " | ".join(source.text or "" for source in each.task.sources)[:600],
            ", ".join(f"{vote.name or vote.actor}: {vote.label}" for vote in each.votes),
            _outcome(each),
        )
        for each in found
    )
    return print_table(None, ("Task", "Claim", "Start of the source", "Labels", "Settled"), rows)


@samples.command()
@click.argument("sample_id")
@click.argument("task", type=int)
@click.argument("ruling", type=click.Choice(Label, case_sensitive=False))
@click.option("--note", help="Why.")
@click.option(
    "--replaces", type=click.Choice(Label, case_sensitive=False), help="Someone else's ruling, to overrule it."
)
@_annotator_option
@json_option
def settle(sample_id: str, task: int, ruling: Label, annotator: str | None, as_json: bool, **details: Any) -> None:
    """Settle a dispute."""
    request = {"settlements": [{"task": task, "label": ruling, **details}], "annotator": annotator}
    with connect() as api:
        sample = api.post(f"{_path(sample_id)}/settlements", request, Sample)
    if as_json:
        print_json(sample)
    else:
        click.echo(f"Settled. Disputes still open: {sample.open_disputes}.")


@samples.command()
@click.argument("sample_id")
@click.option("--width", type=float, help="The wanted width of an interval: 0.05 is 5 points.")
@json_option
def correction(sample_id: str, width: float | None, as_json: bool) -> None:
    """Show the corrected scores, and the further labels that a wanted width needs."""
    with connect() as api:
        corrected = api.get(f"{_path(sample_id)}/correction", Corrected, width=width)
    if as_json:
        return print_json(corrected)
    metrics = {name: getattr(corrected, name) for name in corrected.needed}
    rows = (
        (name, percent(each.value), interval(each), _more(each, corrected.needed[name]))
        for name, each in metrics.items()
    )
    title = f"From people's labels on {corrected.labelled_answers} of {corrected.answers} answers"
    print_table(title, ("Metric", "Corrected", "95% interval", f"For a width of {percent(corrected.width)}"), rows)
    return warn(FLAGGED) if corrected.flagged else None


@samples.command()
@click.argument("sample_id")
@click.argument("name")
@append_option
@json_option
def freeze(sample_id: str, name: str, append: bool, as_json: bool) -> None:
    """Freeze a labelled sample, with those that it extends, as the next version of the gold set NAME."""
    with connect() as api:
        version = api.post(f"{_path(sample_id)}/freeze", {"name": name, "append": append}, GoldVersion)
    (print_json if as_json else print_version)(version)


def _path(sample_id: str) -> str:
    return f"/v1/samples/{segment(sample_id)}"


def _more(metric: Metric, needed: Needed | None) -> str:
    if metric.value is None:
        return "nothing to measure"
    if needed is None:
        return "the run is too small"
    return f"{needed.answers} more answers, about {needed.labels} labels" if needed.answers else "reached"


def _outcome(dispute: Dispute) -> str | None:
    if dispute.implied_by:
        return f"SUPPORTED by task {dispute.implied_by}"
    ruling = dispute.settlement
    return f"{ruling.label} by {ruling.name or ruling.actor}" if ruling else None
