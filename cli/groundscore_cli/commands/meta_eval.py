"""Measure a judge against labelled pairs.

FILE has the columns claim, source and label, and is imported as a gold set. Exits 3 if pairs went unjudged.
"""

import sys
from typing import Any, BinaryIO

import click
from click.core import ParameterSource

from groundscore_cli.client import Api, connect
from groundscore_cli.exits import CHECK_FAILED, INCOMPLETE, Failure
from groundscore_cli.gold_files import import_body, import_options
from groundscore_cli.views.gold import print_report
from groundscore_cli.output import json_option, print_json, printable
from groundscore_cli.scoring import fetch_models, wait_for
from groundscore_schemas.gold import GoldVersion
from groundscore_schemas.meta import MetaEvaluation, MetaReport
from groundscore_schemas.runs import Run


@click.command("meta-eval", help=__doc__)
@click.argument("file", type=click.File("rb"), required=False)
@click.option("--gold", help="A gold set, or NAME@NUMBER, in place of FILE.")
@click.option("--judge", help="local (the default), rule, openai:MODEL, anthropic:MODEL or a saved judge.")
@click.option("--probes", is_flag=True, help="Test for bias too, with up to 1,000 more pairs.")
@click.option("--cache/--no-cache", default=True, help="Reuse verdicts that this judge version gave before.")
@click.option("--budget", metavar="USD", help="Pause at this spend.")
@click.option("--check", is_flag=True, help="Exit 1 if the judge is failed, and 3 if it is unvalidated.")
@import_options
@json_option
def meta_eval(
    file: BinaryIO | None,
    gold: str | None,
    judge: str | None,
    probes: bool,
    cache: bool,
    budget: str | None,
    check: bool,
    as_json: bool,
    **importing: Any,
) -> None:
    if (file is None) == (gold is None):
        raise click.UsageError("Give either FILE or --gold.")
    source_of = click.get_current_context().get_parameter_source
    if gold is not None and any(source_of(name) == ParameterSource.COMMANDLINE for name in importing):
        raise click.UsageError("Options that describe a file, such as --labelled-by, cannot change a --gold version.")
    body = file and import_body(file, **importing)
    with connect() as api:
        gold = gold or api.post("/v1/gold-versions", body, GoldVersion).id
        fetch_models(api, judge)
        request = {"gold": gold, "judge": judge, "probes": probes, "cache": cache, "budget_usd": budget}
        evaluation = _wait_for(api, api.submit("/v1/meta-evaluations", request, MetaEvaluation))
        report = api.get(f"/v1/meta-evaluations/{evaluation.id}/report", MetaReport)
    (print_json if as_json else print_report)(report)
    if check and report.trust.status == "failed":
        sys.exit(CHECK_FAILED)
    if report.unjudged or (check and report.trust.status == "unvalidated"):
        sys.exit(INCOMPLETE)


def _wait_for(api: Api, evaluation: MetaEvaluation) -> MetaEvaluation:
    runs = list(filter(None, (evaluation.run_id, evaluation.probe_run_id)))
    with api.cancelling_on_interrupt(*runs):
        for run_id in runs:
            wait_for(api, api.get(f"/v1/runs/{run_id}", Run))
    evaluation = api.get(f"/v1/meta-evaluations/{evaluation.id}", MetaEvaluation)
    if evaluation.verdict is None:
        advice = f"Go on with `groundscore runs resume` for {' and '.join(runs)}, then `gold report {evaluation.id}`."
        raise Failure(printable(f"The meta-evaluation is paused. {evaluation.status_reason} {advice}"), INCOMPLETE)
    return evaluation
