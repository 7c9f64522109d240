"""Checking one answer while its caller waits, and passing it on to a monitor if that was asked for."""

from msgspec.structs import replace
from opentelemetry import propagate

from groundscore_application.access import Caller
from groundscore_application.backend import Backend
from groundscore_application.checks.channel import Checked, CheckJob, CheckSender
from groundscore_application.database import transaction
from groundscore_application.judges.versions import refit_warnings, resolve_judge, successor_warnings
from groundscore_application.monitors.intake import post_answers
from groundscore_application.monitors.records import get_monitor, refuse_if_archived
from groundscore_application.runs.numbering import reading_for
from groundscore_application.scheduling.queue import wake_workers
from groundscore_application.spend.records import CHECKS, CacheEntry, save_records
from groundscore_core.intake import Batch
from groundscore_schemas.checks import CheckOptions, CheckResult
from groundscore_schemas.errors import Conflict, Overloaded
from groundscore_schemas.items import Item
from groundscore_schemas.messages import add_warnings, coded
from groundscore_schemas.reading import ReadingOptions
from groundscore_schemas.runs import RunOptions

NOTHING_TO_CHECK = coded("nothing_to_check", "The answer has no statement, so nothing in it was checked.")


async def check_answer(
    backend: Backend, sender: CheckSender, caller: Caller, options: CheckOptions, batch: Batch
) -> CheckResult:
    (item,) = batch.items
    judge_name, reading = options.judge, options.reading
    async with transaction(backend.db) as conn:
        if options.monitor:
            monitor = await get_monitor(conn, caller, options.monitor)
            refuse_if_archived(monitor)
            judge_name, reading = judge_name or monitor.judge_version_id, reading or monitor.reading
        judge = await resolve_judge(conn, caller, judge_name)
    reading, warnings = await reading_for([item], reading or ReadingOptions())
    warnings += [*batch.warnings, *successor_warnings(options.judge, judge), *refit_warnings(judge)]
    trace: dict[str, str] = {}
    propagate.inject(trace)
    job = CheckJob(
        caller.project_id,
        CHECKS + caller.project_id,
        judge,
        RunOptions(reading=reading, metrics=[]),
        # Nothing may pass unread on the caller's word that it is a refusal.
        replace(item, abstained=None),
        wants_replies=bool(options.monitor),
        trace_parent=trace.get("traceparent"),
    )
    checked = await sender.ask(job)
    result = checked.result
    if not (result.statements or result.abstained):
        warnings.append(NOTHING_TO_CHECK)
    if options.monitor:
        try:
            await _feed_monitor(backend, caller, options.monitor, item, checked)
        except (Overloaded, Conflict) as error:
            warnings.append(
                coded("monitor_refused_answer", "The monitor did not take the answer. {cause}", cause=error.message)
            )
    add_warnings(result, warnings)
    return result


async def _feed_monitor(backend: Backend, caller: Caller, monitor: str, item: Item, checked: Checked) -> None:
    """Post the answer to a monitor. If it is sampled, its verdicts are cached, so that it is not judged twice."""
    receipt = await post_answers(backend.db, caller, monitor, Batch([item]))
    if not receipt.run_id:
        return
    if cache_entries := [CacheEntry(0, key, reply) for key, reply in checked.replies]:
        async with transaction(backend.db) as conn:
            await save_records(conn, caller.project_id, receipt.run_id, "", [], cache_entries, [], {0: ()})
    await wake_workers(backend.redis)
