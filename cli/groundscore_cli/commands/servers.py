"""Download PostgreSQL and Valkey ahead of their first use."""

import click

from groundscore_application.config.settings import load_settings
from groundscore_cli.embedded.programs import postgres_folder, valkey_program
from groundscore_cli.groups import OrderedGroup


@click.group(cls=OrderedGroup, help=__doc__)
def servers() -> None:
    pass


@servers.command()
def pull() -> None:
    """Download whichever of the two this machine lacks.

    They are for the embedded service, and go into GROUNDSCORE_CACHE_DIR.
    """
    cache = load_settings().cache_path
    click.echo(f"PostgreSQL: {postgres_folder(cache)}\nValkey: {valkey_program(cache)}")
