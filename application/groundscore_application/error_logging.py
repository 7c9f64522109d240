"""Logging unexpected errors without users' text or keys, and outages without a flood."""

import errno
import functools
import logging
import time
import traceback

from groundscore_application import database
from groundscore_application.scheduling import queue

log = logging.getLogger(__name__)


def log_failure(what: str, error: BaseException) -> None:
    """Log an error by its type and traceback. Its message is left out, since it may quote users' text or a key."""
    local_fault = isinstance(error, OSError) and error.errno in (errno.EACCES, errno.ENOSPC, errno.EROFS, errno.EMFILE)
    if isinstance(error, (*database.OUTAGES, *queue.OUTAGES)) and not local_fault:
        _log_outage(type(error).__name__, int(time.monotonic()) // 10)
    else:
        log.error("%s failed: %s\n%s", what, type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))


@functools.lru_cache(maxsize=16)
def _log_outage(cause: str, period: int) -> None:
    """Log an outage. The cache makes that once a period, and not once for everything that the outage stops."""
    log.warning("PostgreSQL or Redis is unavailable (%s). Trying again.", cause)
