"""Restore a backup into a new data folder or an empty database."""

from contextlib import ExitStack
from pathlib import Path

import click

from groundscore_cli.backups import restore_backup
from groundscore_cli.embedded.host import exclusive_use
from groundscore_cli.embedded.servers import running_servers
from groundscore_store.settings import load_settings


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    settings = load_settings()
    with ExitStack() as stack:
        if not settings.database_url:
            stack.enter_context(exclusive_use(settings.data_path))
            settings = stack.enter_context(running_servers(settings)).settings
        restore_backup(settings, file)
    click.echo("Restored. Use `groundscore audit check` to verify the records.")
