"""Loading runs for a gate or a comparison."""

import asyncio
from collections.abc import Sequence

import msgspec

from groundscore_application.database import Pool, Queryable
from groundscore_application.runs.items import question_keys
from groundscore_application.runs.records import get_run
from groundscore_application.runs.scorecards import current_scorecard, load_tallies
from groundscore_core.decisions.sides import ComparedTallies
from groundscore_core.run_kinds import RUN_KINDS
from groundscore_schemas.comparisons import ComparedRun
from groundscore_schemas.errors import Conflict, Invalid
from groundscore_schemas.messages import coded
from groundscore_schemas.runs import Run


async def scoring_run(db: Queryable, project_id: str, run_id: str) -> Run:
    """The run with this id. It refuses one that is not standalone, such as a monitor's."""
    run = await get_run(db, project_id, run_id)
    if not RUN_KINDS[run.purpose].is_standalone:
        message = coded(
            "not_a_scoring_run",
            "The run {run} was made for {purpose}. Name a run of posted answers.",
            run=run.id,
            purpose=run.purpose,
        )
        raise Invalid(message)
    return run


async def whole_run(db: Queryable, project_id: str, run_id: str) -> Run:
    """A run of posted answers that takes no more, so that its items can be copied or frozen."""
    run = await scoring_run(db, project_id, run_id)
    if run.open:
        message = coded("run_still_open", "The run {run} still takes items. Post its last part first.", run=run.id)
        raise Conflict(message)
    return run


async def load_sides(db: Pool, project_id: str, runs: Sequence[Run]) -> list[ComparedTallies]:
    """The runs as the sides of a comparison.

    Each is named by its system and version, and by its id too where those don't tell it from the others.
    """
    labels = [" ".join(filter(None, (run.system, run.version))) for run in runs]
    names = [
        label if label and labels.count(label) == 1 else f"{label} {run.id}".lstrip()
        for label, run in zip(labels, runs, strict=True)
    ]
    return list(await asyncio.gather(*(_side(db, project_id, *named) for named in zip(runs, names, strict=True))))


async def _side(db: Pool, project_id: str, run: Run, name: str) -> ComparedTallies:
    scorecard = await current_scorecard(db, project_id, run)
    tallies = await load_tallies(db, run)
    keys = await question_keys(db, run.id)
    compared = ComparedRun(
        id=run.id,
        name=name,
        system=run.system,
        version=run.version,
        judge=run.judge,
        judge_version_id=run.judge_version_id,
        items=len(tallies),
        complete=scorecard.complete and tallies.total("scored") == len(tallies),
        trust=scorecard.trust,
        revision=scorecard.revision,
        links_checked=run.options.check_urls,
        marker_scope=run.options.reading.scope,
        markers=run.options.reading.markers,
        index_base=run.options.reading.index_base,
        embedding_model=run.options.embedding_model,
        reader_version=await reader_version(db, project_id, run),
    )
    return ComparedTallies(compared, tallies, [keys.get(position) for position in range(len(tallies))])


async def reader_version(db: Pool, project_id: str, run: Run) -> int:
    """The version of the answer reader that a run was made with. An event that names none was written under 1."""
    created = await db.fetchval(
        "SELECT body FROM events WHERE project_id = $1 AND subject = $2 AND type = 'run.created'", project_id, run.id
    )
    return int(msgspec.json.decode(created)["data"].get("reader_version", 1))


async def have_same_items(db: Queryable, one: Run, other: Run) -> bool:
    """Whether two runs have the same items, in any order. An erased item equals no other."""
    if one.id == other.id or one.counts.items != other.counts.items:
        return one.id == other.id
    hashes = "SELECT sha256(body) FROM item_texts WHERE run_id = "
    shared: int = await db.fetchval(
        f"SELECT count(*) FROM ({hashes} $1 INTERSECT {hashes} $2) AS same", one.id, other.id
    )
    return shared == one.counts.items
