"""Fetch the embedded PostgreSQL and Valkey ahead of use."""

import click

from groundscore_cli.embedded.programs import postgres_folder, valkey_program
from groundscore_store.settings import load_settings


@click.group(help=__doc__)
def servers() -> None:
    pass


@servers.command()
def pull() -> None:
    """Download whichever of the two this machine lacks, into GROUNDSCORE_CACHE_DIR."""
    cache = load_settings().cache_path
    click.echo(f"PostgreSQL: {postgres_folder(cache)}\nValkey: {valkey_program(cache)}")
