"""The gold pairs that a judge may not be measured on, because it or one of its members was fitted on them."""

from collections.abc import Hashable

from groundscore_application.database import Queryable
from groundscore_application.gold.sets import load_pairs, load_texts
from groundscore_application.judges.specs import with_members
from groundscore_application.threads import off_loop
from groundscore_core.fitting.split import fingerprints_of, pairs_to_leave_out
from groundscore_schemas.judges import JudgeVersion

_FITS = """
    SELECT DISTINCT gold_version_id, fitted,
        version.gold_set_id = (SELECT gold_set_id FROM gold_versions WHERE id = $2) AS is_same_set
    FROM judge_fit_results result
    JOIN judge_fits fit ON fit.id = result.fit_id
    JOIN meta_evaluations evaluation ON evaluation.id = fit.evaluation_id
    JOIN gold_versions version ON version.id = gold_version_id
    WHERE result.judge_version_id = ANY($1)
"""


async def left_out_for(db: Queryable, project_id: str, judge: JudgeVersion, gold_version_id: str) -> list[int]:
    """The positions of the pairs to leave out of this gold version, whichever set the judge was fitted on."""
    fits = await db.fetch(_FITS, [each.id for each in with_members(judge)], gold_version_id)
    if not fits:
        return []
    traces: set[Hashable] = set()
    ids = set()
    for fit in fits:
        held = await load_pairs(db, fit["gold_version_id"])
        fitted = [held[at] for at in fit["fitted"]]
        for pair, text in zip(fitted, await load_texts(db, project_id, fitted), strict=True):
            traces.update(fingerprints_of(pair, text))
            if text is None and fit["is_same_set"]:
                ids.add(pair.id)  # Erased text that is imported again gets a new digest, so only its id is left.
    pairs = await load_pairs(db, gold_version_id)
    texts = await load_texts(db, project_id, pairs)
    return await off_loop(len(pairs) * 100, pairs_to_leave_out, pairs, texts, traces, ids)
