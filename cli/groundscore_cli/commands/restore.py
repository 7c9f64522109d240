"""Restore a backup into a new data folder or an empty database."""

from pathlib import Path

import click

from groundscore_cli.backups import open_backup, restore_backup
from groundscore_cli.operator import servers_alone
from groundscore_store.settings import load_settings


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    with open_backup(file) as backup, servers_alone(load_settings()) as settings:
        restore_backup(settings, backup)
    click.echo("Restored. Use `groundscore audit check` to verify the records.")
