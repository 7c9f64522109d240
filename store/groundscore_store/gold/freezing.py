"""Making a gold version."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from groundscore_core.gold.records import pair_of
from groundscore_core.gold.versions import Draft, NewPair, content_hash, contents_of, labels_hash
from groundscore_core.language import language_of
from groundscore_schemas.errors import Conflict, Invalid
from groundscore_schemas.gold import GOLD_PAIRS, GoldPair, GoldVersion
from groundscore_schemas.trust import LabelledBy
from groundscore_store.access import Caller, Permission
from groundscore_store.audit.rows import bind_rows
from groundscore_store.audit.texts import Origin, Text, get_texts, put_texts
from groundscore_store.database import Connection, Pool, lock, new_id, transaction
from groundscore_store.events import record_event
from groundscore_store.gold.sets import find_version, pair_rows, set_lock
from groundscore_store.gold.words import put_words


class _Entry(NamedTuple):
    """`pair.digest` is empty until a text that is new to the set has been stored."""

    pair: GoldPair
    body: bytes
    origin: Origin


async def freeze(db: Pool, caller: Caller, draft: Draft) -> GoldVersion:
    """Add the set's next version. If it already has one with this content, that one is returned."""
    caller.require(Permission.SUBMIT)
    project_id, version_id = caller.project_id, new_id("gv")
    async with transaction(db) as conn:
        set_id, latest = await _open_set(conn, caller, draft.name)
        base = latest if draft.append else None
        entries = await _entries(conn, project_id, set_id, version_id, base, draft.pairs)
        guideline = draft.guideline or (latest.guideline if latest else None)
        hashed = [(entry.pair, hashlib.sha256(entry.body).hexdigest()) for entry in entries]
        labels = labels_hash(hashed)
        labelled_by, flagged = await _standing(conn, project_id, draft, base, labels)
        digest = content_hash(guideline, labelled_by, hashed)
        if all(entry.pair.digest for entry in entries):
            query = "SELECT max(id) FROM gold_versions WHERE gold_set_id = $1 AND content_hash = $2 AND flagged = $3"
            if same := await conn.fetchval(query, set_id, digest, flagged):
                return await find_version(conn, project_id, same)

        pairs = await _add_pairs(conn, project_id, version_id, entries)
        await conn.execute(
            "INSERT INTO gold_versions VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)",
            version_id,
            project_id,
            set_id,
            latest.number + 1 if latest else 1,
            digest,
            labels,
            await put_words(conn, project_id, guideline, new_id("txt")),
            labelled_by,
            msgspec.json.encode(contents_of(pairs)),
            draft.agreement and msgspec.json.encode(draft.agreement),
            flagged,
            draft.sample_id,
            caller.actor,
        )
        rows = [
            await bind_rows(conn, "gold_versions", id=version_id),
            await bind_rows(conn, "gold_pairs", version_id=version_id),
        ]
        about = {"gold_set": set_id, "sample": draft.sample_id, "content_hash": digest}
        await record_event(conn, caller, "gold.frozen", version_id, rows=rows, **about)
        return await find_version(conn, project_id, version_id)


async def _standing(
    conn: Connection, project_id: str, draft: Draft, base: GoldVersion | None, labels: str
) -> tuple[LabelledBy, bool]:
    """Who labelled the version, and whether it is flagged. Importing the same labels again improves neither."""
    faults = [(draft.labelled_by == "model", bool(draft.agreement and draft.agreement.flagged))]
    if base:
        faults.append((base.labelled_by == "model", base.flagged))
    if draft.sample_id is None:
        query = """
            SELECT labelled_by = 'model', flagged FROM gold_versions WHERE project_id = $1 AND labels_hash = $2
                AND gold_set_id NOT IN (SELECT gold_set_id FROM gold_retirements)
        """
        earlier = [(by_model, flagged) for by_model, flagged in await conn.fetch(query, project_id, labels)]
        if (False, False) not in earlier:
            faults += earlier
    by_model, flagged = map(any, zip(*faults, strict=True))
    return "model" if by_model else "people", flagged


async def _open_set(conn: Connection, caller: Caller, name: str) -> tuple[str, GoldVersion | None]:
    if not name.isprintable() or not name.strip(" .") or {"/", "@"} & set(name):
        raise Invalid(f"{name!r} cannot name a gold set. Use printable characters other than / and @.")
    await lock(conn, set_lock(caller.project_id, name))
    query = "SELECT id FROM gold_sets WHERE project_id = $1 AND name = $2"
    if set_id := await conn.fetchval(query, caller.project_id, name):
        query = "SELECT id FROM gold_versions WHERE gold_set_id = $1 ORDER BY number DESC LIMIT 1"
        latest = await find_version(conn, caller.project_id, await conn.fetchval(query, set_id))
        if latest.retired:
            raise Conflict(f"The gold set {name!r} is retired. Choose another name.")
        return set_id, latest
    set_id = new_id("gs")
    await conn.execute("INSERT INTO gold_sets VALUES ($1, $2, $3)", set_id, caller.project_id, name)
    await record_event(conn, caller, "gold.created", set_id, rows=[await bind_rows(conn, "gold_sets", id=set_id)])
    return set_id, None


async def _entries(
    conn: Connection, project_id: str, set_id: str, version_id: str, base: GoldVersion | None, new: Sequence[NewPair]
) -> list[_Entry]:
    """A text that the set already holds keeps its digest, so that versions can be compared even after an erasure."""
    held = await conn.fetch(
        """
        SELECT DISTINCT text_digest, origin_id, origin_position FROM gold_pairs
        WHERE version_id IN (SELECT id FROM gold_versions WHERE gold_set_id = $1)
        """,
        set_id,
    )
    bodies = await get_texts(conn, project_id, (row["text_digest"] for row in held))
    known = {bodies[digest]: (digest, (origin, at)) for digest, origin, at in held if digest in bodies}
    digests = {(bodies[digest], (origin, at)): digest for digest, origin, at in held if digest in bodies}
    entries: dict[str, _Entry] = {}
    for row in await pair_rows(conn, base.id) if base else []:
        kept = pair_of(row)
        entries[kept.id] = _Entry(kept, bodies.get(kept.digest, b""), (row["origin_id"], row["origin_position"]))
    first_cluster = max((entry.pair.cluster + 1 for entry in entries.values()), default=0)
    clusters: dict[str, int] = {}
    for each in new:
        body = msgspec.json.encode(each.text)
        digest, origin = known.setdefault(body, (b"", each.origin or (version_id, len(entries))))
        if each.origin and each.origin != origin:
            # Another item has the same text. Erasing this one must reach its copy too.
            digest, origin = digests.get((body, each.origin), b""), each.origin
        if (earlier := entries.get(each.id)) is None:
            cluster = clusters.setdefault(each.group or each.text.claim, first_cluster + len(clusters))
        elif earlier.body == body:
            cluster = earlier.pair.cluster
        else:
            raise Invalid(f"The set already has a pair {each.id!r} with other text. Give new pairs ids of their own.")
        pair = GoldPair(each.id, each.label, each.hard, language_of(each.text.claim), each.tags, cluster, digest)
        entries[each.id] = _Entry(pair, body, origin)
    if not 0 < len(entries) <= GOLD_PAIRS:
        raise Invalid(f"A gold version holds from 1 to {GOLD_PAIRS:,} pairs, and this one would have {len(entries):,}.")
    return list(entries.values())


async def _add_pairs(conn: Connection, project_id: str, version_id: str, entries: Sequence[_Entry]) -> list[GoldPair]:
    fresh: dict[bytes, set[Origin]] = {}
    for entry in entries:
        if not entry.pair.digest:
            fresh.setdefault(entry.body, set()).add(entry.origin)
    texts = [Text(body, sorted(origins)) for body, origins in fresh.items()]
    digests = dict(zip(fresh, await put_texts(conn, project_id, texts), strict=True))
    pairs = [replace(entry.pair, digest=entry.pair.digest or digests[entry.body]) for entry in entries]
    records = [
        (
            *(version_id, position, project_id, pair.id.encode(), pair.label.value, pair.hard, pair.language),
            *(msgspec.json.encode(pair.tags), pair.cluster, pair.digest, *entry.origin),
        )
        for position, (pair, entry) in enumerate(zip(pairs, entries, strict=True))
    ]
    await conn.copy_records_to_table("gold_pairs", records=records)
    return pairs
