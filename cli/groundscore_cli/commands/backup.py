"""Back up every record, and the signing key, to one file."""

import os
from pathlib import Path

import click

from groundscore_application.config.settings import load_settings
from groundscore_cli.backups import write_backup
from groundscore_cli.embedded.state import is_running, prepare
from groundscore_cli.exits import Failure
from groundscore_cli.operator import database_settings, servers_alone
from groundscore_cli.options import OUTPUT_FILE


@click.command()
@click.argument("file", type=OUTPUT_FILE)
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists, once the new backup is whole.")
def backup(file: Path, overwrite: bool) -> None:
    """Back up every record, and the audit log's signing key, to one zip file. The service may keep running.

    Run it on the server. It reads GROUNDSCORE_DATABASE_URL, or else the embedded database.
    """
    # Typed in place of `restore`, this would otherwise destroy the backup that was to be restored.
    if file.exists() and not overwrite:
        raise Failure(f"{file} exists. Choose another name, or give --overwrite.")
    if not os.access(file.parent, os.W_OK):
        raise Failure(f"The folder {file.parent} does not exist, or cannot be written to.")
    settings = load_settings()
    # Otherwise a mistyped folder, or the wrong user, would back up a new and empty database without a word.
    if not settings.database_url and not (settings.data_path / "postgres").exists():
        raise Failure(
            f"There is no database in {settings.data_path}. Set GROUNDSCORE_DATA_DIR or GROUNDSCORE_DATABASE_URL."
        )
    # A stopped folder is read as it is: starting the service on it would migrate it first.
    with database_settings() if is_running(prepare(settings.data_path)) else servers_alone(settings) as settings:
        runs = write_backup(settings, file)
    click.echo(f"Wrote {file} (runs: {runs:,}). It holds users' text and the signing key: keep it private.")
