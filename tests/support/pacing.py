"""Workers that take only as many chunks as a test lets them."""

import contextlib
from unittest.mock import patch

from groundscore_application.runs import chunks


@contextlib.contextmanager
def judging_only(count):
    """Within the block, workers lease `count` chunks in all and no more. Gives the list of those that they have."""
    leased = []

    async def limited(*arguments, **options):
        job = await chunks.lease(*arguments, **options) if len(leased) < count else None
        if job:
            leased.append(job)
        return job

    with patch("groundscore_workers.worker.lease", limited):
        yield leased
