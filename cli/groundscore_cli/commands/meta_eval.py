"""Measure how far a judge agrees with your labels."""

import sys
from typing import Any, BinaryIO

import click
from click.core import ParameterSource

from groundscore_cli.client import Api, connect
from groundscore_cli.exits import CHECK_FAILED, INCOMPLETE, Failure
from groundscore_cli.gold_files import import_body, import_options
from groundscore_cli.options import budget_option, cache_option, json_option, judge_option
from groundscore_cli.output import print_result, printable
from groundscore_cli.scoring import fetch_models, wait_for
from groundscore_cli.views.meta_evaluation import print_report
from groundscore_schemas.gold import GoldVersion
from groundscore_schemas.meta import MetaEvaluation, MetaReport
from groundscore_schemas.runs import Run


@click.command("meta-eval")
@click.argument("file", type=click.File("rb"), required=False)
@click.option("--gold", metavar="GOLD", help="In place of FILE, a stored gold set: its name, or NAME@NUMBER.")
@judge_option()
@click.option(
    "--probes",
    is_flag=True,
    help="Also test for bias, such as from the order or length of sources. That judges up to 1,000 more pairs.",
)
@cache_option
@budget_option
@click.option("--check", is_flag=True, help="Exit with 1 if the judge failed, and with 3 if it is still unvalidated.")
@import_options
@json_option
def meta_eval(
    file: BinaryIO | None,
    gold: str | None,
    judge: str | None,
    probes: bool,
    cache: bool,
    budget_usd: str | None,
    check: bool,
    as_json: bool,
    **importing: Any,
) -> None:
    """Measure how far a judge agrees with your labels. The result marks its scorecards `validated` or `failed`.

    FILE is JSONL, JSON, CSV, TSV or XLSX, and is stored as a gold set. Each row is a pair of a `claim` and a `source`,
    with its `label`: SUPPORTED, PARTIAL or NOT_SUPPORTED. The judge stays `unvalidated` until it is measured on enough
    pairs that people labelled: by default, 50.

    Exits with 0 whatever the result, unless --check is given, or with 3 if a pair could not be judged.
    """
    if (file is None) == (gold is None):
        raise click.UsageError("Give either FILE or --gold.")
    source_of = click.get_current_context().get_parameter_source
    if gold is not None and any(source_of(name) == ParameterSource.COMMANDLINE for name in importing):
        raise click.UsageError("Options that describe a file, such as --labelled-by, cannot change a --gold version.")
    body = file and import_body(file, **importing)
    with connect() as api:
        gold = gold or api.post("/v1/gold-versions", body, GoldVersion).id
        fetch_models(api, judge)
        request = {"gold": gold, "judge": judge, "probes": probes, "cache": cache, "budget_usd": budget_usd}
        evaluation = _wait_for_verdict(api, api.submit("/v1/meta-evaluations", request, MetaEvaluation))
        report = api.get(f"/v1/meta-evaluations/{evaluation.id}/report", MetaReport)
    print_result(report, as_json, print_report)
    if check and report.trust.status == "failed":
        sys.exit(CHECK_FAILED)
    if report.unjudged or (check and report.trust.status == "unvalidated"):
        sys.exit(INCOMPLETE)


def _wait_for_verdict(api: Api, evaluation: MetaEvaluation) -> MetaEvaluation:
    runs = list(filter(None, (evaluation.run_id, evaluation.probe_run_id)))
    with api.cancelling_on_interrupt(*runs):
        for run_id in runs:
            wait_for(api, api.get(f"/v1/runs/{run_id}", Run))
    evaluation = api.get(f"/v1/meta-evaluations/{evaluation.id}", MetaEvaluation)
    if evaluation.verdict is None:
        advice = f"Go on with `groundscore runs resume` for {' and '.join(runs)}, then `gold report {evaluation.id}`."
        raise Failure(printable(f"The meta-evaluation is paused. {evaluation.status_reason} {advice}"), INCOMPLETE)
    return evaluation
