"""Lets a run's workers agree on who checks each link, and on what was found."""

import hashlib
from collections.abc import Iterable

from groundscore_application.database import Queryable
from groundscore_schemas.links import LinkState


def _digest(run_id: str, url: str) -> bytes:
    return hashlib.sha256(f"{run_id} {url}".encode()).digest()


async def known_links(db: Queryable, run_id: str, urls: Iterable[str]) -> dict[str, LinkState]:
    by_digest = {_digest(run_id, url): url for url in urls}
    rows = await db.fetch(
        "SELECT url_digest, state FROM link_checks WHERE run_id = $1 AND url_digest = ANY($2) AND state IS NOT NULL",
        run_id,
        list(by_digest),
    )
    return {by_digest[row["url_digest"]]: row["state"] for row in rows}


async def claim_link(db: Queryable, run_id: str, url: str, seconds: float) -> bool:
    """Try to become the one worker that checks this link, for `seconds`."""
    claimed = await db.fetchval(
        """
        INSERT INTO link_checks AS held (run_id, url_digest, claimed_until)
        VALUES ($1, $2, now() + make_interval(secs => $3))
        ON CONFLICT (run_id, url_digest) DO UPDATE SET claimed_until = excluded.claimed_until
        WHERE held.state IS NULL AND held.claimed_until < now()
        RETURNING true
        """,
        run_id,
        _digest(run_id, url),
        seconds,
    )
    return bool(claimed)


async def settle_link(db: Queryable, run_id: str, url: str, state: LinkState) -> LinkState:
    """Record a link's state and return the first that was recorded, so that it has one state throughout a run."""
    settled: LinkState | None = await db.fetchval(
        "UPDATE link_checks SET state = coalesce(state, $3) WHERE run_id = $1 AND url_digest = $2 RETURNING state",
        run_id,
        _digest(run_id, url),
        state,
    )
    return settled or state
