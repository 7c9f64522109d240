"""Whether a failure pauses its run. Direct calls and batches decide it alike."""

from datetime import datetime

from groundscore_application.database import Pool
from groundscore_application.runs.lifecycle import times_resumed_from
from groundscore_schemas.messages import Message
from groundscore_workers.providers.wire import AttemptFailed


async def should_pause(
    db: Pool, run_id: str, failure: AttemptFailed, reason: Message, sent_at: datetime | None = None
) -> bool:
    """Whether to pause the run for a failure that seems to lie in its settings.

    Whoever resumes a run in spite of a rejection has put it down to the items, so the same one does not pause it again.
    A batch gives the time it was `sent_at`, since a later resume says nothing of it.
    """
    if failure.outcome != "rejected":
        return True
    resumes = await times_resumed_from(db, run_id, reason)
    return not any(sent_at is None or at < sent_at for at in resumes)
