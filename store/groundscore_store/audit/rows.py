"""Binding a table's rows to an event, so that any later change to them shows."""

from collections.abc import Collection, Mapping, Sequence

import asyncpg

from groundscore_core.audit.merkle import leaf_hash
from groundscore_core.audit.rows import encode_row, root_of_rows
from groundscore_schemas.audit import BoundRows
from groundscore_store.database import Connection

Match = str | int | Sequence[str | int]


async def bind_rows(conn: Connection, table: str, /, *, skip: Collection[str] = (), **match: Match) -> BoundRows:
    """Commit to every column but `skip` of the rows that match. Pass the result to `record_event`, in `rows=[...]`.

    The match must select the same rows for ever.
    """
    plain = {name: value if isinstance(value, str | int) else list(value) for name, value in match.items()}
    rows = await select_rows(conn, table, plain)
    columns = [name for name in dict(rows[0]) if name not in skip] if rows else []
    hashes = [leaf_hash(encode_row((name, row[name]) for name in columns)) for row in rows]
    root = root_of_rows(hashes)
    if len(rows) > 1:  # The root of one row is its hash.
        await conn.execute("INSERT INTO row_hashes VALUES ($1, $2) ON CONFLICT DO NOTHING", root, b"".join(hashes))
    return BoundRows(table, plain, columns, len(rows), root.hex())


async def select_rows(conn: Connection, table: str, match: Mapping[str, Match]) -> list[asyncpg.Record]:
    conditions = (
        f"{quoted(name)} = " + (f"${number}" if isinstance(value, str | int) else f"ANY(${number})")
        for number, (name, value) in enumerate(match.items(), 1)
    )
    return await conn.fetch(f"SELECT * FROM {quoted(table)} WHERE {' AND '.join(conditions)}", *match.values())


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
