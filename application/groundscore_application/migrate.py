"""Bringing the database's schema up to date."""

from groundscore_application.database import Pool, lock, transaction
from groundscore_migrations import scripts
from groundscore_schemas.errors import Conflict, bad_setting


async def migrate(db: Pool) -> list[str]:
    """Apply the missing migrations in one transaction, and return their names. Several processes may race here."""
    known = scripts()
    async with transaction(db) as conn:
        await lock(conn, "migrations")
        await conn.execute(
            "CREATE TABLE IF NOT EXISTS migrations (name text PRIMARY KEY, applied_at timestamptz DEFAULT now())"
        )
        applied = {row["name"] for row in await conn.fetch("SELECT name FROM migrations")}
        if newer := applied - known.keys():
            message = bad_setting(f"The database was migrated by a newer groundscore ({max(newer)}). Upgrade this one.")
            raise Conflict(message)
        missing = [name for name in known if name not in applied]
        for name in missing:
            await conn.execute(known[name])
            await conn.execute("INSERT INTO migrations (name) VALUES ($1)", name)
    return missing
