"""Create, list and revoke API keys."""

import os

import click

from groundscore_cli.client import connect, segment
from groundscore_cli.exits import Failure
from groundscore_cli.operator import on_database
from groundscore_cli.output import err, json_option, print_json, print_table
from groundscore_core.strict_json import convert
from groundscore_schemas.keys import LOCAL_KEY_NAME, ApiKey, KeyRequest, NewApiKey, ProjectRequest, Role
from groundscore_store.database import Pool
from groundscore_store.keys import DEFAULT_PROJECT, create_key, operator_of


@click.group(help=__doc__)
def keys() -> None:
    pass


@keys.command()
@click.option("--role", type=click.Choice([role.value for role in Role]), required=True)
@click.option("--name", help="What or whom the key is for.")
@click.option("--project", help="On the server itself: the key's project, which is created if it is new.")
@json_option
def create(role: str, name: str | None, project: str | None, as_json: bool) -> None:
    """Create a key, and print its secret this once.

    Without GROUNDSCORE_URL it goes straight to the database, so it also makes a service's first key.
    """
    request = convert({"role": role, "name": name}, KeyRequest)
    project_name = convert({"name": project or DEFAULT_PROJECT}, ProjectRequest).name

    async def as_operator(db: Pool) -> NewApiKey:
        return await create_key(db, await operator_of(db, project_name), request)

    if not os.environ.get("GROUNDSCORE_URL"):
        key = on_database(as_operator)
    elif project:
        raise Failure("--project works only on the server itself. Through the API, a key is made in your own project.")
    else:
        with connect() as api:
            key = api.post("/v1/keys", request, NewApiKey)
    if as_json:
        print_json(key)
    else:
        err.print(f"Created {key.id}, with the role {key.role}. Its secret is shown only this once:")
        click.echo(key.key)


@keys.command("list")
@json_option
def list_keys(as_json: bool) -> None:
    """List the project's keys."""
    with connect() as api:
        found = list(api.each("/v1/keys", ApiKey))
    if as_json:
        print_json({"data": found})
        return
    rows = (
        (key.id, key.role, key.name, key.created_at.date(), key.revoked_at and key.revoked_at.date()) for key in found
    )
    print_table(None, ("Key", "Role", "Name", "Created", "Revoked"), rows)
    if any(key.name == LOCAL_KEY_NAME for key in found):
        err.print(f'Commands run on the server use "{LOCAL_KEY_NAME}". If it is revoked, the next one makes another.')


@keys.command()
@click.argument("key_id")
@json_option
def revoke(key_id: str, as_json: bool) -> None:
    """Revoke a key, by its id."""
    with connect() as api:
        key = api.send("DELETE", f"/v1/keys/{segment(key_id)}", None, ApiKey)
    if as_json:
        print_json(key)
    else:
        click.echo(f"Revoked {key.id}.")
