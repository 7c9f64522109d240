"""Bring the database's schema up to date."""

import click

from groundscore_application.database import Pool
from groundscore_cli.operator import on_database


@click.command()
def migrate() -> None:
    """Bring the database's schema up to date. The API and workers also do so when they start."""

    async def latest(db: Pool) -> str:
        return str(await db.fetchval("SELECT max(name) FROM migrations"))

    click.echo(f"The schema is up to date, at {on_database(latest)}.")
