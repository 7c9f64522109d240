"""Restore a backup into an empty database."""

from pathlib import Path

import click

from groundscore_application.config.settings import load_settings
from groundscore_cli.backups import open_backup, restore_backup
from groundscore_cli.operator import servers_alone
from groundscore_cli.options import EXISTING_FILE


@click.command()
@click.argument("file", type=EXISTING_FILE)
def restore(file: Path) -> None:
    """Restore a file that `groundscore backup` wrote. It never overwrites records.

    Run it on the server, with the service stopped. Name a new folder in GROUNDSCORE_DATA_DIR, or an empty database in
    GROUNDSCORE_DATABASE_URL.
    """
    with open_backup(file) as backup, servers_alone(load_settings()) as settings:
        restore_backup(settings, backup)
    click.echo("Restored. Use `groundscore audit check` to verify the records.")
