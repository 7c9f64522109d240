"""Runs side by side, and vendor reports."""

from litestar import get, post
from litestar.params import FromPath

from groundscore_application.access import Permission
from groundscore_application.decisions import comparisons
from groundscore_schemas.common import Page
from groundscore_schemas.comparisons import (
    Comparison,
    ComparisonEntry,
    ComparisonRequest,
    VendorReport,
    VendorReportRequest,
)
from groundscore_service.auth import needs
from groundscore_service.context import Db, Payload, Who
from groundscore_service.listing import Listed, list_parameters

_RUNS = {"runs": ["run_6597a1c0de4219f3b7c20d1", "run_6597a1d45b8c07e2a96f431"]}


@post("/v1/comparisons", opt=needs(Permission.SUBMIT, example=_RUNS))
async def compare_runs(db: Db, caller: Who, payload: Payload[ComparisonRequest]) -> Comparison:
    """Compare runs on the questions that they share.

    Gives each metric's paired difference with its 95% interval, overall and by slice, and keeps it on record.

    Each difference is on the questions that its two runs share, so a third run has no bearing on it. Verdicts are
    Holm-corrected for each metric, across the pairs of runs and the slices. An interval may therefore just exclude 0
    and still be no clear difference.

    There is no verdict if under half of the smaller run's questions are in both, or if the runs were scored
    differently, as a gate defines that. Link checks void only hallucination, and embedding models only relevance. Runs
    of different systems may have their own `markers` and `index_base`.

    There is also no verdict if the leading run left out or refused over 5% of the questions that the other answered, or
    if its lead is gone once those count as failures. The other's refusals excuse as many, and a question that the other
    marks `should_abstain` does not count. The same holds if the lead is gone once unchecked citations and statements
    count as failures in both runs. A run that skipped questions can still be called worse.
    """
    return await comparisons.make_comparison(db, caller, payload)


@get(
    "/v1/comparisons",
    opt=needs(Permission.VIEW),
    dependencies=list_parameters(comparisons.KEPT.orders, "the id, or the runs' ids or names"),
)
async def list_comparisons(db: Db, caller: Who, wanted: Listed) -> Page[ComparisonEntry]:
    """List comparisons, newest first."""
    return await comparisons.list_kept(db, caller, Comparison, wanted)


@get("/v1/comparisons/{comparison_id:str}", opt=needs(Permission.INSPECT))
async def get_comparison(db: Db, caller: Who, comparison_id: FromPath[str]) -> Comparison:
    """Get a comparison, as it was made."""
    return await comparisons.get_kept(db, caller, Comparison, comparison_id)


@post("/v1/vendor-reports", opt=needs(Permission.SUBMIT, example=_RUNS))
async def create_vendor_report(db: Db, caller: Who, payload: Payload[VendorReportRequest]) -> VendorReport:
    """Make a vendor report.

    A comparison that adds the judge's meta-evaluation, the test set's strata and share of hard cases, and how much of
    each vendor's output could not be checked.

    A vendor is named by its run's `system`. `难度: 难` also marks a hard case by default. Each vendor has three
    examples from the shared questions, whose text is read when the report is opened, so erasure removes it. Past
    four vendors, an example shows one statement. The printed report shows faithfulness for eight tag values, and the
    screen shows the main scores for 200.
    """
    return await comparisons.make_vendor_report(db, caller, payload)


@get(
    "/v1/vendor-reports",
    opt=needs(Permission.VIEW),
    dependencies=list_parameters(comparisons.KEPT.orders, "the id, or the runs' ids or names"),
)
async def list_vendor_reports(db: Db, caller: Who, wanted: Listed) -> Page[ComparisonEntry]:
    """List vendor reports, newest first."""
    return await comparisons.list_kept(db, caller, VendorReport, wanted)


@get("/v1/vendor-reports/{report_id:str}", opt=needs(Permission.INSPECT))
async def get_vendor_report(db: Db, caller: Who, report_id: FromPath[str]) -> VendorReport:
    """Get a vendor report, as it was made."""
    return await comparisons.get_kept(db, caller, VendorReport, report_id)
