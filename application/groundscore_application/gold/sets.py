"""Reading gold sets, comparing their versions, and retiring them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import asyncpg
import msgspec

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.audit.texts import get_texts, text_sizes
from groundscore_application.database import Pool, Queryable, lock, transaction
from groundscore_application.events import record_event
from groundscore_application.gold.words import get_words, put_words
from groundscore_application.listing import Listing, ListQuery, fetch_page, with_data
from groundscore_application.pages import first_page
from groundscore_core.gold.records import pair_of
from groundscore_core.gold.versions import diff
from groundscore_schemas.common import Page
from groundscore_schemas.errors import Conflict, Invalid, NotFound
from groundscore_schemas.gold import (
    GoldContents,
    GoldDiff,
    GoldPair,
    GoldSet,
    GoldVersion,
    PairText,
    Retirement,
    ShownPair,
)
from groundscore_schemas.messages import coded
from groundscore_schemas.samples import Agreement

_PINNED = re.compile(r"(.+)@v?([0-9]{1,9})")
_TEXT = msgspec.json.Decoder(PairText)
_VERSIONS = """
    SELECT version.*, gold_set.name, extract(day FROM now() - version.created_at)::integer AS age_days,
        (SELECT count(*) FROM meta_evaluations WHERE gold_version_id = version.id) AS uses,
        EXISTS (SELECT FROM gold_retirements WHERE gold_set_id = gold_set.id) AS retired
    FROM gold_versions version JOIN gold_sets gold_set ON gold_set.id = version.gold_set_id
    WHERE gold_set.project_id = $1
"""
_SETS = """
    SELECT gold_set.id, gold_set.name, retirement.actor, retirement.created_at, retirement.reason_digest
    FROM gold_sets gold_set LEFT JOIN gold_retirements retirement ON retirement.gold_set_id = gold_set.id
    WHERE gold_set.project_id = $1
"""

GOLD_SETS = Listing(_SETS, searched=("name",), sorts={"created": "id", "name": "lower(name)"}, default_sort="created")


class FrozenSample(NamedTuple):
    sample_id: str
    version_id: str
    gold_set: str


async def find_version(db: Queryable, project_id: str, reference: str) -> GoldVersion:
    """The gold version that `reference` names: by its id, by NAME@NUMBER, or by the set's name for the latest."""
    name, number = (pin[1], int(pin[2])) if (pin := _PINNED.fullmatch(reference)) else (reference, None)
    rows = "\0" not in name and await db.fetch(
        f"""{_VERSIONS} AND (version.id = $2 OR gold_set.name = $2) AND ($3::integer IS NULL OR version.number = $3)
        ORDER BY version.id = $2 DESC, version.number DESC LIMIT 1""",
        project_id,
        name,
        number,
    )
    if not rows:
        raise NotFound(coded("no_gold_version", "There is no gold version {id!r} in this project.", id=reference))
    return (await _versions(db, project_id, rows))[0]


async def get_set(db: Queryable, caller: Caller, name: str) -> GoldSet:
    rows = "\0" not in name and await db.fetch(f"{_SETS} AND gold_set.name = $2", caller.project_id, name)
    if not rows:
        raise NotFound(coded("no_gold_set", "There is no gold set {name!r} in this project.", name=name))
    return (await _sets(db, caller.project_id, rows))[0]


async def list_sets(db: Queryable, caller: Caller, query: ListQuery) -> Page[GoldSet]:
    page = await fetch_page(db, GOLD_SETS, query, caller.project_id)
    return with_data(page, await _sets(db, caller.project_id, page.data))


async def last_frozen(
    db: Queryable, project_id: str, sample_ids: Sequence[str], gold_set: str | None = None
) -> FrozenSample | None:
    """The latest of these samples that was frozen into a gold set that is not retired, or into the one named."""
    row = await db.fetchrow(
        """
        SELECT sample_id, version.id, name FROM gold_versions version JOIN gold_sets ON gold_sets.id = gold_set_id
        WHERE version.project_id = $1 AND sample_id = ANY($2) AND ($3::text IS NULL OR name = $3)
            AND gold_set_id NOT IN (SELECT gold_set_id FROM gold_retirements)
        ORDER BY sample_id DESC, version.id DESC LIMIT 1
        """,
        project_id,
        sample_ids,
        gold_set,
    )
    return FrozenSample(*row) if row else None


async def pair_rows(db: Queryable, version_id: str) -> list[asyncpg.Record]:
    return await db.fetch("SELECT * FROM gold_pairs WHERE version_id = $1 ORDER BY position", version_id)


async def load_pairs(db: Queryable, version_id: str) -> list[GoldPair]:
    return [pair_of(row) for row in await pair_rows(db, version_id)]


async def load_texts(db: Queryable, project_id: str, pairs: Sequence[GoldPair]) -> list[PairText | None]:
    bodies = await get_texts(db, project_id, {pair.digest for pair in pairs})
    return [_TEXT.decode(bodies[pair.digest]) if pair.digest in bodies else None for pair in pairs]


async def list_pairs(db: Queryable, caller: Caller, reference: str, limit: int, after: str | None) -> Page[ShownPair]:
    """A page of a version's pairs. They are not for reviewers, who may be labelling the same items."""
    version = await find_version(db, caller.project_id, reference)
    start = -1
    if after is not None:
        query = "SELECT position FROM gold_pairs WHERE version_id = $1 AND pair_id = $2"
        if (start := await db.fetchval(query, version.id, after.encode())) is None:
            message = coded(
                "after_names_no_pair", "`after` names no pair of this version: {after!r}.", after=after[:80]
            )
            raise Invalid(message)
    query = "SELECT * FROM gold_pairs WHERE version_id = $1 AND position > $2 ORDER BY position LIMIT $3"
    rows = await db.fetch(query, version.id, start, limit + 1)
    pairs = [pair_of(row) for row in rows[:limit]]
    pairs = first_page(pairs, await text_sizes(db, caller.project_id, [pair.digest for pair in pairs]))
    shown = [
        ShownPair(pair.id, pair.label, pair.hard, pair.language, pair.tags, pair.cluster, text)
        for pair, text in zip(pairs, await load_texts(db, caller.project_id, pairs), strict=True)
    ]
    return Page(shown, len(rows) > len(shown))


async def diff_versions(db: Queryable, caller: Caller, reference: str, against: str | None = None) -> GoldDiff:
    """What changed since `against`, which is by default the version before."""
    after = await find_version(db, caller.project_id, reference)
    if against is None and after.number == 1:
        message = coded(
            "no_earlier_gold_version",
            "This is the first version of {name!r}, so there is none before it to compare with.",
            name=after.gold_set,
        )
        raise Invalid(message)
    before = await find_version(db, caller.project_id, against or f"{after.gold_set}@{after.number - 1}")
    if before.gold_set != after.gold_set:
        raise Invalid(coded("different_gold_sets", "Only versions of one gold set can be compared."))
    return diff(before, await load_pairs(db, before.id), after, await load_pairs(db, after.id))


async def retire_set(db: Pool, caller: Caller, name: str, reason: str) -> GoldSet:
    async with transaction(db) as conn:
        set_id = (await get_set(conn, caller, name)).id
        await lock(conn, set_lock(caller.project_id, name))
        if await conn.fetchval("SELECT true FROM gold_retirements WHERE gold_set_id = $1", set_id):
            raise Conflict(coded("gold_set_already_retired", "The gold set {name!r} is already retired.", name=name))
        await conn.execute(
            "INSERT INTO gold_retirements (gold_set_id, project_id, reason_digest, actor) VALUES ($1, $2, $3, $4)",
            set_id,
            caller.project_id,
            await put_words(conn, caller.project_id, reason, set_id),
            caller.actor,
        )
        rows = [await bind_rows(conn, "gold_retirements", gold_set_id=set_id)]
        await record_event(conn, caller, "gold.retired", set_id, rows=rows)
        return await get_set(conn, caller, name)


def set_lock(project_id: str, name: str) -> str:
    """The name of a gold set's lock."""
    return f"gold {project_id} {name}"


async def _sets(db: Queryable, project_id: str, rows: Sequence[asyncpg.Record]) -> list[GoldSet]:
    query = f"{_VERSIONS} AND gold_set.id = ANY($2) ORDER BY version.number DESC"
    versions = await _versions(db, project_id, await db.fetch(query, project_id, [row["id"] for row in rows]))
    reasons = await get_words(db, project_id, (row["reason_digest"] for row in rows))
    return [
        GoldSet(
            row["id"],
            row["name"],
            [version for version in versions if version.gold_set == row["name"]],
            row["actor"] and Retirement(row["actor"], row["created_at"], reasons.get(row["reason_digest"])),
        )
        for row in rows
    ]


async def _versions(db: Queryable, project_id: str, rows: Sequence[asyncpg.Record]) -> list[GoldVersion]:
    guidelines = await get_words(db, project_id, (row["guideline_digest"] for row in rows))
    return [_version(dict(row), guidelines.get(row["guideline_digest"])) for row in rows]


def _version(row: Mapping[str, Any], guideline: str | None) -> GoldVersion:
    decoded = {
        "gold_set": row["name"],
        "guideline": guideline,
        "contents": msgspec.json.decode(row["contents"], type=GoldContents),
        "agreement": row["agreement"] and msgspec.json.decode(row["agreement"], type=Agreement),
    }
    return msgspec.convert({**row, **decoded}, GoldVersion)
