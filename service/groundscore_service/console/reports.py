"""What a scorecard and a vendor report show, and each of them as one self-contained file."""

import asyncio
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from litestar.response import Stream

from groundscore_application.access import Caller
from groundscore_application.audit.quoted import Quoted, quoting
from groundscore_application.audit.signoffs import search_signoffs
from groundscore_application.database import Pool, transaction
from groundscore_application.decisions.baseline_change import baseline_change
from groundscore_application.decisions.comparisons import get_kept
from groundscore_application.decisions.gates import latest_decision
from groundscore_application.events import record_event
from groundscore_application.judges.versions import get_judge_version
from groundscore_application.keys import get_project
from groundscore_application.listing import ListQuery
from groundscore_application.runs.items import load_items, position_of
from groundscore_application.runs.records import get_run
from groundscore_application.runs.results import load_results
from groundscore_application.runs.scorecards import current_scorecard
from groundscore_application.runs.shown import shown_to
from groundscore_core.decisions.conclusion import conclude
from groundscore_core.gold.advice import score_to_quote
from groundscore_schemas.audit import Signoff
from groundscore_schemas.comparisons import Conclusion, VendorReport
from groundscore_schemas.errors import Conflict
from groundscore_schemas.judges import JudgeSpec
from groundscore_schemas.messages import coded
from groundscore_schemas.runs import Run
from groundscore_schemas.scorecards import ItemDetail
from groundscore_service.console.messages import Language
from groundscore_service.console.rendering import render_alone
from groundscore_service.console.routing import WHOLE_LIST
from groundscore_service.downloads import download, made_in_thread

_WORST_SHOWN = 5


class VendorPaper(NamedTuple):
    """A stored vendor report, with what its pages add. `judges` goes by version id, and the others by run id."""

    report: VendorReport
    conclusion: Conclusion
    names: dict[str, str]
    judges: dict[str, JudgeSpec]
    examples: Mapping[str, Sequence[tuple[str, ItemDetail]]]
    signoffs: dict[str, list[Signoff]]


async def scorecard_facts(db: Pool, caller: Caller, run: Run) -> dict[str, Any]:
    card = shown_to(caller, run, await current_scorecard(db, caller.project_id, run))
    gate = await latest_decision(db, caller, run.id)
    shown = card.worst.item_ids[:_WORST_SHOWN]
    return {
        "run": run,
        "card": card,
        "gate": gate,
        "change": await baseline_change(db, caller, run, card, gate),
        "quote": score_to_quote(card),
        "worst": await item_details(db, run, [await position_of(db, run.id, item_id) for item_id in shown]),
        "signoffs": await signoffs_of(db, caller, run.id),
    }


async def item_details(db: Pool, run: Run, positions: list[int]) -> list[ItemDetail]:
    items = await load_items(db, run.id, positions)
    return [ItemDetail(items.get(result.position), result) for result in await load_results(db, run.id, positions)]


async def signoffs_of(db: Pool, caller: Caller, subject: str) -> list[Signoff]:
    return (await search_signoffs(db, caller, ListQuery(WHOLE_LIST), subject)).data


async def vendor_paper(db: Pool, caller: Caller, report: VendorReport) -> VendorPaper:
    """Gather what the pages of a vendor report show.

    The examples' text is read now and not kept with the report, so that erasure reaches it.
    """
    examples = {}
    for vendor in report.vendors:
        run = await get_run(db, caller.project_id, vendor.run_id)
        details = await item_details(db, run, [example.position for example in vendor.examples])
        examples[run.id] = [(example.kind, detail) for example, detail in zip(vendor.examples, details, strict=True)]
    versions = [await get_judge_version(db, caller.project_id, judge.judge_version_id) for judge in report.judges]
    return VendorPaper(
        report,
        report.conclusion or conclude(report, report.test_set),
        names={run.id: run.name for run in report.runs},
        judges={version.id: version.spec for version in versions},
        examples=examples,
        signoffs={run.id: await signoffs_of(db, caller, run.id) for run in report.runs},
    )


async def run_report(db: Pool, caller: Caller, run_id: str, language: Language) -> Stream:
    run = await get_run(db, caller.project_id, run_id)
    if run.finished_at is None:
        message = coded(
            "report_not_ready", "The run is {status}. Its report can be made once it ends.", status=run.status
        )
        raise Conflict(message)
    quoted = await quoting(db, caller.project_id, [run.id])
    facts = await scorecard_facts(db, caller, run)
    return await _file(db, caller, run.id, language, "reports/run.html", facts, quoted)


async def vendor_report(db: Pool, caller: Caller, report_id: str, language: Language) -> Stream:
    report = await get_kept(db, caller, VendorReport, report_id)
    quoted = await quoting(db, caller.project_id, [run.id for run in report.runs])
    facts = {"paper": await vendor_paper(db, caller, report)}
    return await _file(db, caller, report.id, language, "reports/vendors.html", facts, quoted)


async def _file(
    db: Pool,
    caller: Caller,
    subject: str,
    language: Language,
    template: str,
    facts: dict[str, Any],
    quoted: Quoted,
) -> Stream:
    project = await get_project(db, caller.project_id)
    now = datetime.now(UTC)
    page = await asyncio.to_thread(render_alone, language, template, subject, project=project, now=now, **facts)
    async with transaction(db) as conn:
        await record_event(conn, caller, "report.exported", subject, language=language)
    return download(db, caller, made_in_thread(iter([page.encode()])), f"{subject}.html", "text/html", quoted)
