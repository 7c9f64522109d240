"""Making a gold version."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.audit.texts import ErasableText, Origin, get_texts, put_texts
from groundscore_application.database import Connection, Pool, lock, transaction
from groundscore_application.events import record_event
from groundscore_application.gold.sets import find_version, pair_rows, set_lock
from groundscore_application.gold.words import put_words
from groundscore_application.ids import next_id
from groundscore_application.threads import off_loop
from groundscore_core.gold.merging import HeldText, VersionEntry, merge
from groundscore_core.gold.records import pair_of
from groundscore_core.gold.versions import DraftVersion, NewPair, content_hash, contents_of, labels_hash
from groundscore_schemas.errors import Conflict, Invalid
from groundscore_schemas.gold import GoldPair, GoldVersion
from groundscore_schemas.messages import coded
from groundscore_schemas.trust import LabelledBy

# About how many bytes of work a pair is.
_PAIR_SIZE = 1_000
_PAIR_COLUMNS = (
    *("version_id", "position", "project_id", "pair_id", "label", "hard", "language", "tags", "cluster"),
    *("text_digest", "origin_id", "origin_position"),
)


class _LabelQuality(NamedTuple):
    """Who made a version's labels, and whether their agreement was too low."""

    labelled_by: LabelledBy
    flagged: bool


_SOUND = _LabelQuality("people", flagged=False)


async def freeze(db: Pool, caller: Caller, draft: DraftVersion) -> GoldVersion:
    """Add the set's next version. If it already has one with this content, that one is returned."""
    project_id = caller.project_id
    async with transaction(db) as conn:
        set_id, latest = await _open_set(conn, caller, draft.name)
        version_id = await next_id(conn, "gv")
        base = latest if draft.append else None
        entries = await _entries(conn, project_id, set_id, version_id, base, draft.pairs)
        size = len(entries) * _PAIR_SIZE
        hashed = await off_loop(size, _with_text_hashes, entries)
        hash_of_labels = await off_loop(size, labels_hash, hashed)
        quality = await _label_quality(conn, project_id, draft, base, hash_of_labels)
        guideline = draft.guideline or (latest.guideline if latest else None)
        hash_of_content = await off_loop(size, content_hash, guideline, quality.labelled_by, hashed)
        if all(entry.pair.digest for entry in entries):
            query = "SELECT max(id) FROM gold_versions WHERE gold_set_id = $1 AND content_hash = $2 AND flagged = $3"
            if same := await conn.fetchval(query, set_id, hash_of_content, quality.flagged):
                return await find_version(conn, project_id, same)

        pairs = await _add_pairs(conn, project_id, version_id, entries)
        await conn.execute(
            """
            INSERT INTO gold_versions (
                id, project_id, gold_set_id, number, content_hash, labels_hash, guideline_digest, labelled_by,
                contents, agreement, flagged, sample_id, created_by
            ) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
            """,
            version_id,
            project_id,
            set_id,
            latest.number + 1 if latest else 1,
            hash_of_content,
            hash_of_labels,
            await put_words(conn, project_id, guideline, await next_id(conn, "txt")),
            quality.labelled_by,
            msgspec.json.encode(contents_of(pairs)),
            draft.agreement and msgspec.json.encode(draft.agreement),
            quality.flagged,
            draft.sample_id,
            caller.actor,
        )
        rows = [
            await bind_rows(conn, "gold_versions", id=version_id),
            await bind_rows(conn, "gold_pairs", version_id=version_id),
        ]
        about = {"gold_set": set_id, "sample": draft.sample_id, "content_hash": hash_of_content}
        await record_event(conn, caller, "gold.frozen", version_id, rows=rows, **about)
        return await find_version(conn, project_id, version_id)


async def _open_set(conn: Connection, caller: Caller, name: str) -> tuple[str, GoldVersion | None]:
    """The set's id and its latest version, which a new set lacks."""
    if not name.isprintable() or not name.strip(" .") or {"/", "@"} & set(name):
        message = coded(
            "bad_gold_set_name",
            "{name!r} cannot name a gold set. Use printable characters other than / and @.",
            name=name,
        )
        raise Invalid(message)
    await lock(conn, set_lock(caller.project_id, name))
    query = "SELECT id FROM gold_sets WHERE project_id = $1 AND name = $2"
    if set_id := await conn.fetchval(query, caller.project_id, name):
        query = "SELECT id FROM gold_versions WHERE gold_set_id = $1 ORDER BY number DESC LIMIT 1"
        latest = await find_version(conn, caller.project_id, await conn.fetchval(query, set_id))
        if latest.retired:
            message = coded(
                "gold_set_name_retired", "The gold set {name!r} is retired. Choose another name.", name=name
            )
            raise Conflict(message)
        return set_id, latest
    set_id = await next_id(conn, "gs")
    await conn.execute(
        "INSERT INTO gold_sets (id, project_id, name) VALUES ($1, $2, $3)", set_id, caller.project_id, name
    )
    await record_event(conn, caller, "gold.created", set_id, rows=[await bind_rows(conn, "gold_sets", id=set_id)])
    return set_id, None


async def _entries(
    conn: Connection, project_id: str, set_id: str, version_id: str, base: GoldVersion | None, new: Sequence[NewPair]
) -> list[VersionEntry]:
    rows = await conn.fetch(
        """
        SELECT DISTINCT text_digest, origin_id, origin_position FROM gold_pairs
        WHERE version_id IN (SELECT id FROM gold_versions WHERE gold_set_id = $1)
        """,
        set_id,
    )
    bodies = await get_texts(conn, project_id, (row["text_digest"] for row in rows))
    held = [HeldText(digest, bodies[digest], (origin, at)) for digest, origin, at in rows if digest in bodies]
    kept = [
        VersionEntry(pair_of(row), bodies.get(row["text_digest"], b""), (row["origin_id"], row["origin_position"]))
        for row in (await pair_rows(conn, base.id) if base else [])
    ]
    return await off_loop((len(held) + len(new)) * _PAIR_SIZE, merge, kept, new, held, version_id)


def _with_text_hashes(entries: Sequence[VersionEntry]) -> list[tuple[GoldPair, str]]:
    return [(entry.pair, hashlib.sha256(entry.body).hexdigest()) for entry in entries]


async def _label_quality(
    conn: Connection, project_id: str, draft: DraftVersion, base: GoldVersion | None, hash_of_labels: str
) -> _LabelQuality:
    """The worse of the draft's and its base's label quality. Importing the same labels again does not improve it."""
    qualities = {_LabelQuality(draft.labelled_by, bool(draft.agreement and draft.agreement.flagged))}
    if base:
        qualities.add(_LabelQuality(base.labelled_by, base.flagged))
    if draft.sample_id is None:
        query = """
            SELECT labelled_by, flagged FROM gold_versions WHERE project_id = $1 AND labels_hash = $2
                AND gold_set_id NOT IN (SELECT gold_set_id FROM gold_retirements)
        """
        earlier = {_LabelQuality(*row) for row in await conn.fetch(query, project_id, hash_of_labels)}
        if _SOUND not in earlier:
            qualities |= earlier
    by_model = any(each.labelled_by == "model" for each in qualities)
    return _LabelQuality("model" if by_model else "people", any(each.flagged for each in qualities))


async def _add_pairs(
    conn: Connection, project_id: str, version_id: str, entries: Sequence[VersionEntry]
) -> list[GoldPair]:
    fresh: dict[bytes, set[Origin]] = defaultdict(set)
    for entry in entries:
        if not entry.pair.digest:
            fresh[entry.body].add(entry.origin)
    texts = [ErasableText(body, sorted(origins)) for body, origins in fresh.items()]
    digests = dict(zip(fresh, await put_texts(conn, project_id, texts), strict=True))
    pairs = [replace(entry.pair, digest=entry.pair.digest or digests[entry.body]) for entry in entries]
    records = (
        (
            version_id,
            position,
            project_id,
            pair.id.encode(),
            pair.label,
            pair.hard,
            pair.language,
            msgspec.json.encode(pair.tags),
            pair.cluster,
            pair.digest,
            *entry.origin,
        )
        for position, (pair, entry) in enumerate(zip(pairs, entries, strict=True))
    )
    await conn.copy_records_to_table("gold_pairs", columns=_PAIR_COLUMNS, records=records)
    return pairs
