"""Write every record and the signing key to one file."""

from pathlib import Path

import click

from groundscore_cli.backups import write_backup
from groundscore_cli.operator import database_settings


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write every record and the signing key to one file. The service may keep running.

    Run it on the server. It reads GROUNDSCORE_DATABASE_URL, or else the embedded database.
    """
    with database_settings() as settings:
        write_backup(settings, file)
    click.echo(f"Wrote {file}. It holds users' text and the signing key: keep it private.")
