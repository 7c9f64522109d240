"""A run's change from its baseline, found quickly enough to go on its scorecard."""

import asyncio

from groundscore_application.access import Caller, Permission
from groundscore_application.database import Pool
from groundscore_application.decisions.baselines import current_baselines
from groundscore_application.decisions.sides import load_sides, reader_version
from groundscore_application.runs.records import get_run
from groundscore_application.runs.scorecards import stored_scorecard
from groundscore_core.decisions.baseline_change import (
    BaselineChange,
    by_gate,
    by_question,
    by_scorecard,
    without_unearned_leads,
)
from groundscore_core.run_kinds import RUN_KINDS
from groundscore_schemas.gates import GateDecision
from groundscore_schemas.runs import Run
from groundscore_schemas.scorecards import Scorecard

# Pairing reads every answer's tally. Larger runs have narrow intervals without it.
MOST_PAIRED = 2_000


async def baseline_change(
    db: Pool, caller: Caller, run: Run, card: Scorecard, gate: GateDecision | None
) -> BaselineChange | None:
    """The run's change from the baseline of its latest `gate`, or else from its system's.

    For the baseline itself, the result has no `scores`.
    """
    baseline = await _baseline_of(db, caller, run, gate)
    if baseline is None:
        return None
    name = " ".join(filter(None, (baseline.system, baseline.version))) or baseline.id
    if baseline.id == run.id:
        return BaselineChange(run.id, name, None, {})
    # Unjudged answers may have been retried since the gate.
    if gate and not (gate.baseline.id == baseline.id and gate.run.complete and gate.baseline.complete):
        gate = None
    # Totals over the shared questions, taken from the scorecard's, could show a reviewer one answer's verdicts.
    may_pair = caller.may(Permission.INSPECT) and max(run.counts.items, baseline.counts.items) <= MOST_PAIRED
    if may_pair:
        before, after = await load_sides(db, caller.project_id, [baseline, run])
        if paired := await asyncio.to_thread(by_question, before, after, gate):
            return paired
    earlier = await stored_scorecard(db, baseline.id)
    if may_pair or not gate or not (change := by_gate(gate)).scores:
        # Small runs that could not be paired have answered different questions.
        is_fair = not may_pair and await _scoring_of(db, caller, baseline) == await _scoring_of(db, caller, run)
        change = BaselineChange(baseline.id, name, None, by_scorecard(earlier, card, is_fair=is_fair))
    return without_unearned_leads(change, earlier, card)


async def _baseline_of(db: Pool, caller: Caller, run: Run, gate: GateDecision | None) -> Run | None:
    """The gate's baseline, or else the system's `default`, or else the one that was set last.

    It is None while that run is being judged again.
    """
    is_standalone = RUN_KINDS[run.purpose].is_standalone
    if gate and gate.baseline.id != run.id:
        run_id = gate.baseline.id
    elif run.system and is_standalone and (named := await current_baselines(db, caller, run.system)):
        run_id = max(named, key=lambda each: (each.name == "default", each.id)).run_id
    else:
        return None
    baseline = await get_run(db, caller.project_id, run_id)
    return baseline if baseline.finished_at else None


async def _scoring_of(db: Pool, caller: Caller, run: Run) -> tuple[object, ...]:
    """What two runs must share for a gap in their main scores to be the system's doing."""
    reader = await reader_version(db, caller.project_id, run)
    return run.judge_version_id, run.options.reading, run.options.check_urls, reader
