"""Binding a table's rows to an event, so that any later change to them shows."""

from collections.abc import Collection, Mapping, Sequence

import asyncpg

from groundscore_application.database import Connection
from groundscore_application.threads import off_loop
from groundscore_core.audit.merkle import leaf_hash
from groundscore_core.audit.rows import encode_row, root_of_rows
from groundscore_schemas.audit import BoundRows

Match = str | int | Sequence[str | int]

_ROW_BYTES = 500


async def bind_rows(conn: Connection, table: str, /, *, skip: Collection[str] = (), **match: Match) -> BoundRows:
    """Commit to every column but `skip` of the rows that match. Pass the result to `record_event`, in `rows=[...]`.

    The match must select the same rows for ever.
    """
    plain = {name: value if isinstance(value, str | int) else list(value) for name, value in match.items()}
    rows = await select_rows(conn, table, plain)
    columns = _columns(rows[0], skip) if rows else []
    hashes, root = await off_loop(len(rows) * _ROW_BYTES, _hashes_and_root, rows, columns)
    if len(rows) > 1:  # The root of one row is its hash.
        await conn.execute(
            "INSERT INTO row_hashes (root, hashes) VALUES ($1, $2) ON CONFLICT DO NOTHING", root, b"".join(hashes)
        )
    return BoundRows(table, plain, columns, len(rows), root.hex())


def bind_returned(table: str, row: asyncpg.Record, *, skip: Collection[str] = ()) -> BoundRows:
    """As `bind_rows` but without a query, for the row that `INSERT ... RETURNING *` gave. It is matched by id."""
    columns = _columns(row, skip)
    return BoundRows(table, {"id": row["id"]}, columns, 1, leaf_hash(bound_row(row, columns)).hex())


def bound_row(row: asyncpg.Record, columns: Sequence[str]) -> bytes:
    """These columns of a row, as the bytes that are hashed."""
    return encode_row((column, row.get(column)) for column in columns)


async def select_rows(conn: Connection, table: str, match: Mapping[str, Match]) -> list[asyncpg.Record]:
    conditions = (
        f"{sql_identifier(name)} = " + (f"${number}" if isinstance(value, str | int) else f"ANY(${number})")
        for number, (name, value) in enumerate(match.items(), 1)
    )
    return await conn.fetch(f"SELECT * FROM {sql_identifier(table)} WHERE {' AND '.join(conditions)}", *match.values())


def sql_identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _columns(row: asyncpg.Record, skip: Collection[str]) -> list[str]:
    return [name for name in dict(row) if name not in skip]


def _hashes_and_root(rows: Sequence[asyncpg.Record], columns: Sequence[str]) -> tuple[list[bytes], bytes]:
    hashes = [leaf_hash(bound_row(row, columns)) for row in rows]
    return hashes, root_of_rows(hashes)
