"""Checking records, items and figures against events that are known to be in the log.

Bundles and the live database are both checked by this code.
"""

from collections.abc import Collection, Iterable

from groundscore_core.audit.verify.gold import GOLD_TABLES, check_meta_evaluations, correction_inputs
from groundscore_core.audit.verify.items import SealedRun
from groundscore_core.audit.verify.records import RecordCheck
from groundscore_core.audit.verify.report import Report, describe_event
from groundscore_core.audit.verify.runs import RunCheck
from groundscore_schemas.audit import Event
from groundscore_schemas.bundles import ItemLine, RecordLine, ScorecardLine

_CHECKED = {
    "records": "Records (such as judges, calls, labels, gold pairs and decisions) that match their events",
    "items": "Items that are as posted, with none added, removed or moved",
    "results": "Results whose verdicts are unchanged since they were logged",
    "texts": "Texts that match their fingerprints in the log",
    "scorecards": "Scorecards recomputed from the labels",
    "corrections": "Corrected scores recomputed from the sample's labels",
    "meta-evaluations": "Meta-evaluations recomputed from the gold labels",
}
_NOT_CHECKED = {
    "erased items": "The text of items whose erasure is in the log",
    "erased texts": "Other texts (such as replies and gold copies) whose erasure is in the log",
    "withheld texts": "Gold pairs drawn from other systems' answers, which come without their text",
    "history": "Scorecards of other runs, which are genuine but come without labels to recompute them from",
    "unsealed events": "Events of the last moments, which are not in the signed log yet",
    "unsealed results": "Results of unfinished runs, which are logged when their run ends",
}


def check_contents(
    report: Report,
    events: Iterable[Event],
    records: Iterable[RecordLine],
    scorecards: Iterable[ScorecardLine],
    items: Iterable[ItemLine],
    *,
    whole_runs: Collection[str] | None = None,
    with_text: bool = True,
) -> None:
    """Check the records, scorecards and items against the events, and enter the findings in the report.

    Each stream is read once, in the order of the arguments. By default every run must come with its items.
    """
    rows = RecordCheck(report, with_text, GOLD_TABLES, whole_runs)
    runs: dict[str, SealedRun] = {}
    for event in events:
        rows.expect(event)
        if event.type.startswith(("run.", "scorecard.")):
            try:
                runs.setdefault(event.subject, SealedRun(event.subject)).learn(event)
            except (ValueError, KeyError, TypeError):
                report.fail(f"{describe_event(event)} is not one that groundscore writes")
    rows.check(records)
    measurements = check_meta_evaluations(report, rows.kept)
    whole = runs.keys() if whole_runs is None else set(whole_runs)
    for run_id in whole - runs.keys():
        report.fail(f"run {run_id} has no events")
    check = RunCheck(report, runs, whole, rows.erased, measurements, correction_inputs(rows.kept), with_text)
    check.check(scorecards, items)

    for sentences, wording in ((report.checked, _CHECKED), (report.not_checked, _NOT_CHECKED)):
        sentences += [f"{words}: {report.counts[name]:,}." for name, words in wording.items() if report.counts[name]]
    if not with_text:
        report.not_checked.append("Users' text, which this bundle leaves out.")
