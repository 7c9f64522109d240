"""Have people label part of a run, to correct its scores."""

from pathlib import Path
from typing import Any, BinaryIO

import click

from groundscore_cli.client import connect, segment
from groundscore_cli.gold_files import append_option, guideline_option, labelled_by_option
from groundscore_cli.groups import OrderedGroup
from groundscore_cli.options import OUTPUT_FILE, encoding_option, format_of, json_option
from groundscore_cli.output import note, print_outcome, print_result, warn
from groundscore_cli.views.gold import print_version
from groundscore_cli.views.sample import (
    print_advice,
    print_correction,
    print_disputes,
    print_effort,
    print_sample,
    print_samples,
    print_sheet_report,
)
from groundscore_schemas.common import Label, Page
from groundscore_schemas.gold import GoldVersion
from groundscore_schemas.samples import Advice, Corrected, Dispute, Effort, Sample, SheetReport

_LABEL = click.Choice(Label, case_sensitive=False)

_annotator_option = click.option("--annotator", metavar="NAME", help="With an admin's key: act for this person.")
_size_option = click.option(
    "--size", type=int, help="How many answers to draw at random. By default 50, or as few as 30 if they are long."
)


@click.group(cls=OrderedGroup)
def samples() -> None:
    """Have people label a random sample of a run's answers.

    Their labels correct the run's scores for the judge's mistakes, and can be saved as a gold set that measures the
    judge. The commands are listed in their usual order, and `samples show` always gives the next step.
    """


@samples.command()
@click.argument("run_id")
@_size_option
@json_option
def estimate(run_id: str, size: int | None, as_json: bool) -> None:
    """Say how long a sample would take to label, without drawing it."""
    with connect() as api:
        print_result(api.get(f"/v1/runs/{segment(run_id)}/labelling-effort", Effort, size=size), as_json, print_effort)


@samples.command()
@click.argument("run_id")
@_size_option
@click.option("--name", help="What people will call the sample.")
@click.option(
    "--by", "strata", multiple=True, metavar="TAG", help="Draw in proportion from each value of this tag. Repeatable."
)
@click.option("--seed", type=int, help="The random seed, to repeat a draw. By default, a new one.")
@click.option("--annotators", type=int, help="How many people must label each task. By default 2.")
@click.option(
    "--hard",
    "hard_items",
    multiple=True,
    metavar="ITEM",
    help="Also label the answer with this id, as a hard case for the gold set. Repeatable.",
)
@click.option(
    "--disagreements",
    default=0,
    metavar="N",
    help="Also label up to N answers on which judges disagreed: a panel's members, or this run's and --other-run's.",
)
@click.option(
    "--other-run",
    "other_run_id",
    metavar="RUN",
    help="For --disagreements: a run of the same answers by another judge.",
)
@click.option(
    "--extends", metavar="SAMPLE", help="Add answers to this earlier sample of the run. Its settings carry over."
)
@click.option(
    "--width",
    type=float,
    help="How narrow you want a corrected score's 95% interval, to be told how many more labels that takes. "
    "By default 0.1, which is 10 points.",
)
@guideline_option
@labelled_by_option
@json_option
def draw(as_json: bool, **request: Any) -> None:
    """Draw a random sample of a finished run's answers."""
    with connect() as api:
        sample = api.submit("/v1/samples", request, Sample)
    print_result(sample, as_json, print_sample)
    if request["disagreements"] and not sample.hard_items:
        warn("No disagreement was found. They come from a panel's run, or from two runs with --other-run.")
    if not as_json:
        note(f"Next: Label it in the console, or in a sheet from `groundscore samples sheet {sample.id} -o FILE`.")


@samples.command()
@click.argument("sample_id")
@click.option("-o", "--output", type=OUTPUT_FILE, required=True, help="A new file to write, ending in .xlsx or .csv.")
@_annotator_option
def sheet(sample_id: str, output: Path, annotator: str | None) -> None:
    """Write the tasks to a spreadsheet for an annotator to fill in.

    Each task asks whether some source text supports one statement. Its answer goes in the `label` column.
    """
    file_format = format_of(output, "xlsx", "csv")
    if output.exists():
        raise click.BadParameter("That file exists, and may hold someone's labels.", param_hint="--output")
    with connect() as api:
        api.download(_path(sample_id, "/sheet"), output, format=file_format, annotator=annotator)
    note(f"Wrote {output}. Fill in its `label` column, then run `groundscore samples label {sample_id} FILE`.")


@samples.command()
@click.argument("sample_id")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--final/--draft",
    default=None,
    help="Hand the labels in, so that they count and can no longer change, or keep them as a draft. "
    "By default they are handed in if every task is labelled.",
)
@click.option("--overwrite", is_flag=True, help="Also replace labels that were given after the sheet was downloaded.")
@encoding_option
@_annotator_option
@json_option
def label(sample_id: str, file: BinaryIO, as_json: bool, **options: Any) -> None:
    """Send a filled-in spreadsheet back."""
    with connect() as api:
        report = api.post(_path(sample_id, "/sheet"), file.read(), SheetReport, **options)
    print_result(report, as_json, print_sheet_report)


@samples.command()
@click.argument("sample_id")
@click.option("--unsettled", is_flag=True, help="Only those that nobody has settled yet.")
@json_option
def disputes(sample_id: str, unsettled: bool, as_json: bool) -> None:
    """List the tasks on which annotators disagree."""
    with connect() as api:
        found = list(api.each(_path(sample_id, "/disputes"), Dispute, unsettled=unsettled))
    print_result(Page(found, has_more=False), as_json, print_disputes)


@samples.command()
@click.argument("sample_id")
@click.argument("task", type=int)
@click.argument("ruling", type=_LABEL)
@click.option("--note", help="Why that is the right label.")
@click.option(
    "--replaces", type=_LABEL, help="To overrule someone who has settled it already: the label that they chose."
)
@_annotator_option
@json_option
def settle(sample_id: str, task: int, ruling: Label, annotator: str | None, as_json: bool, **details: Any) -> None:
    """Give a disputed task its final label. TASK is its number in `samples disputes`."""
    request = {"settlements": [{"task": task, "label": ruling, **details}], "annotator": annotator}
    with connect() as api:
        sample = api.post(_path(sample_id, "/settlements"), request, Sample)
    print_outcome(sample, as_json, f"Settled. Disputes still open: {sample.open_disputes}.")


@samples.command()
@click.argument("sample_id")
@click.option(
    "--width",
    type=float,
    help="Say how many more labels a 95% interval this narrow takes: 0.05 is 5 points. By default, the sample's own.",
)
@json_option
def correction(sample_id: str, width: float | None, as_json: bool) -> None:
    """Show the run's scores as corrected by the labels."""
    with connect() as api:
        print_result(api.get(_path(sample_id, "/correction"), Corrected, width=width), as_json, print_correction)


@samples.command()
@click.argument("sample_id")
@click.argument("name")
@append_option
@json_option
def freeze(sample_id: str, name: str, append: bool, as_json: bool) -> None:
    """Save a labelled sample as the next version of the gold set NAME. The samples that it extends go with it."""
    with connect() as api:
        version = api.post(_path(sample_id, "/freeze"), {"name": name, "append": append}, GoldVersion)
    print_result(version, as_json, print_version)


@samples.command()
@click.argument("sample_id")
@json_option
def show(sample_id: str, as_json: bool) -> None:
    """Show a sample's progress, its annotators' agreement, and the next step."""
    with connect() as api:
        print_result(api.get(_path(sample_id), Sample), as_json, print_sample)
        if not as_json:
            print_advice(api.get(_path(sample_id, "/advice"), Advice))


@samples.command("list")
@click.option("--run", "run_id", metavar="RUN", help="Only this run's samples.")
@json_option
def list_samples(run_id: str | None, as_json: bool) -> None:
    """List samples, newest first."""
    with connect() as api:
        found = list(api.each("/v1/samples", Sample, run_id=run_id))
    print_result(Page(found, has_more=False), as_json, print_samples)


@samples.command()
@click.argument("sample_id")
@click.option("--name", help="What people call the sample.")
@click.option("--close/--reopen", "closed", default=None, help="In a closed sample, nobody can label or settle a task.")
@json_option
def change(sample_id: str, as_json: bool, **request: Any) -> None:
    """Name, close or reopen a sample."""
    with connect() as api:
        print_result(api.send("PATCH", _path(sample_id), request, Sample), as_json, print_sample)


@samples.command()
@click.argument("sample_id")
@click.argument("from_key")
@click.argument("to_key")
@json_option
def transfer(sample_id: str, as_json: bool, **request: str) -> None:
    """Give a revoked key's labels to the key that replaces it. Name both by their ids."""
    with connect() as api:
        print_result(api.post(_path(sample_id, "/transfers"), request, Sample), as_json, print_sample)


def _path(sample_id: str, rest: str = "") -> str:
    return f"/v1/samples/{segment(sample_id)}{rest}"
