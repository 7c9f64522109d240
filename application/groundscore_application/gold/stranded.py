"""Labels that wait under a revoked key, which an admin can move to the key that replaces it."""

from collections import defaultdict
from collections.abc import Sequence

from groundscore_application.access import Caller
from groundscore_application.database import Queryable
from groundscore_application.gold.samples import get_sample
from groundscore_schemas.samples import Sample

# Reading a sample's state takes several queries.
_MOST_SAMPLES = 5


async def stranded_labels(db: Queryable, caller: Caller, revoked_keys: Sequence[str]) -> dict[str, list[Sample]]:
    """The latest open samples in which each revoked key has labels that were never handed in, by key."""
    rows = await db.fetch(
        """
        SELECT DISTINCT sample_id FROM (
            SELECT sample_id, actor FROM annotators JOIN label_batches ON annotator_id = annotators.id
            WHERE annotators.project_id = $1 AND actor = ANY($2) GROUP BY sample_id, actor HAVING NOT bool_or(final)
            UNION SELECT sample_id, to_key FROM label_transfers WHERE project_id = $1 AND to_key = ANY($2)
            EXCEPT SELECT sample_id, from_key FROM label_transfers WHERE project_id = $1
        ) AS unfinished ORDER BY sample_id DESC LIMIT $3
        """,
        caller.project_id,
        revoked_keys,
        _MOST_SAMPLES,
    )
    stranded = defaultdict(list)
    for (sample_id,) in rows:
        sample = await get_sample(db, caller, sample_id)
        if sample.status == "labelling" and not sample.closed:
            for key in {each.actor for each in sample.annotators if each.key_revoked and not each.final}:
                stranded[key].append(sample)
    return dict(stranded)
