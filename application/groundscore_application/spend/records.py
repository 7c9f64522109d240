"""Saving calls with their replies, and the verdict cache that those replies fill."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

import msgspec
from msgspec import Struct, structs

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.audit.texts import ErasableText, get_texts, put_texts
from groundscore_application.config.providers import Provider
from groundscore_application.database import Connection, Queryable
from groundscore_application.events import record_event
from groundscore_application.spend.budgets import add_spend, month_of
from groundscore_core.llm.prices import Usage
from groundscore_core.llm.tokens import Prompt

# Inline checks have no run. Their calls are recorded under this and their project's id.
CHECKS = "checks_"

_NO_USAGE = (None,) * len(Usage.__struct_fields__)


class Call(Struct):
    """One attempt to call a provider. `reply` is the body as it came. `tier` sets its price, and is not saved."""

    position: int
    judge_version_id: str
    provider: str
    model: str
    outcome: str
    at: datetime
    status: int | None = None
    usage: Usage | None = None
    usd: Decimal | None = Decimal(0)
    reserved_usd: Decimal = Decimal(0)
    escalation_chance: float | None = None
    reply: bytes = b""
    milliseconds: int = 0
    tier: str | None = None

    @property
    def charge(self) -> Decimal:
        """The cost that budgets count: what is known, and what is reserved for a call whose usage is unknown."""
        return (self.usd or 0) + self.reserved_usd


class CacheEntry(NamedTuple):
    """A judge's reply about the item at `position`, to keep in the verdict cache under `key`."""

    position: int
    key: bytes
    reply: bytes


def cache_key(judge_version_id: str, *question: object) -> bytes:
    return hashlib.sha256(msgspec.json.encode([judge_version_id, *question])).digest()


def prompt_key(judge_version_id: str, provider: Provider, prompt: Prompt) -> bytes:
    """A prompt's cache key. It includes the provider's address: elsewhere the same name may be another model."""
    return cache_key(judge_version_id, provider.base_url, prompt.system, prompt.user)


def run_key(run_id: str, position: int, key: bytes) -> bytes:
    """The key under which a run that waits for batches keeps a reply to `key`, whether or not it uses the cache."""
    return cache_key(run_id, position, key)


async def cached_replies(conn: Queryable, project_id: str, keys: Sequence[bytes]) -> dict[bytes, bytes]:
    rows = await conn.fetch(
        "SELECT key, reply_digest FROM verdict_cache WHERE project_id = $1 AND key = ANY($2)", project_id, keys
    )
    replies = await get_texts(conn, project_id, [digest for _, digest in rows]) if rows else {}
    return {key: replies[digest] for key, digest in rows if digest in replies}


async def cached_keys(conn: Queryable, project_id: str, keys: Sequence[bytes]) -> set[bytes]:
    rows = await conn.fetch("SELECT key FROM verdict_cache WHERE project_id = $1 AND key = ANY($2)", project_id, keys)
    return {key for (key,) in rows}


async def has_answered(conn: Queryable, run_id: str, judge_version_id: str) -> bool:
    query = "SELECT true FROM calls WHERE run_id = $1 AND judge_version_id = $2 AND outcome = 'ok' LIMIT 1"
    return bool(await conn.fetchval(query, run_id, judge_version_id))


async def saved_batches(conn: Connection, batches: Sequence[str]) -> set[str]:
    return {batch for (batch,) in await conn.fetch("SELECT DISTINCT batch FROM calls WHERE batch = ANY($1)", batches)}


async def save_records(
    conn: Connection,
    project_id: str,
    run_id: str,
    batch: str,
    calls: Sequence[Call],
    cache_entries: Sequence[CacheEntry],
    reservations: list[int],
    quotes: Mapping[int, Sequence[tuple[str, int]]],
) -> None:
    """Save calls and cache entries, and replace the calls' reservations with their cost.

    `quotes` gives, by position, the other items whose erasure must take the replies with it.
    """
    entries: list[Call | CacheEntry] = [*calls, *cache_entries]
    replies = list(dict.fromkeys((entry.position, entry.reply) for entry in entries if entry.reply))
    texts = [ErasableText(reply, [(run_id, position), *quotes[position]]) for position, reply in replies]
    digests = dict(zip(replies, await put_texts(conn, project_id, texts), strict=True)) if texts else {}
    if calls:
        await _save_calls(conn, project_id, run_id, batch, calls, digests)
    if by_key := {entry.key: entry for entry in cache_entries}:
        await conn.execute(
            """
            INSERT INTO verdict_cache (project_id, run_id, key, position, reply_digest)
            SELECT $1, $2, * FROM unnest($3::bytea[], $4::integer[], $5::bytea[]) ORDER BY 3
            ON CONFLICT (project_id, key) DO UPDATE
            SET run_id = excluded.run_id, position = excluded.position, reply_digest = excluded.reply_digest
            """,
            project_id,
            run_id,
            list(by_key),
            [entry.position for entry in by_key.values()],
            [digests[entry.position, entry.reply] for entry in by_key.values()],
        )
    by_month: dict[str, Decimal] = defaultdict(Decimal)
    for call in calls:
        if charge := call.charge:
            by_month[month_of(call.at)] += charge
    await add_spend(conn, project_id, run_id, by_month, reservations)


async def _save_calls(
    conn: Connection,
    project_id: str,
    run_id: str,
    batch: str,
    calls: Sequence[Call],
    digests: Mapping[tuple[int, bytes], bytes],
) -> None:
    rows = [
        (
            *(batch, number, project_id, run_id, call.position, call.judge_version_id),
            *(call.provider, call.model, call.outcome, call.status),
            *(structs.astuple(call.usage) if call.usage else _NO_USAGE),
            *(call.usd, call.reserved_usd, call.escalation_chance),
            *(digests.get((call.position, call.reply)), call.at, call.milliseconds),
        )
        for number, call in enumerate(calls)
    ]
    columns = (
        *("batch", "number", "project_id", "run_id", "position", "judge_version_id"),
        *("provider", "model", "outcome", "status"),
        *(f"{kind}_tokens" for kind in Usage.__struct_fields__),
        *("usd", "reserved_usd", "escalation_chance"),
        *("reply_digest", "at", "milliseconds"),
    )
    await conn.copy_records_to_table("calls", columns=columns, records=rows)
    bound = await bind_rows(conn, "calls", batch=batch)
    await record_event(conn, Caller.system(project_id), "calls.recorded", run_id, rows=[bound])
