"""API keys."""

import click

from groundscore_cli.output import note, print_table
from groundscore_schemas.keys import LOCAL_KEY_NAME, ApiKey, NewApiKey


def print_new_key(key: NewApiKey) -> None:
    """Print the secret alone on standard output, so that a script can capture it."""
    note(f"Created {key.id}, with the role {key.role}. Its secret is shown only this once:")
    click.echo(key.key)


def print_keys(keys: list[ApiKey]) -> None:
    rows = (
        (key.id, key.role, key.name, key.created_at.date(), key.revoked_at and key.revoked_at.date()) for key in keys
    )
    print_table(None, ("Key", "Role", "Name", "Created", "Revoked"), rows)
    if any(key.name == LOCAL_KEY_NAME for key in keys):
        note(f'Commands run on the server use "{LOCAL_KEY_NAME}". If it is revoked, the next one makes another.')
