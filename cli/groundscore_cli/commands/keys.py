"""Create, list and revoke API keys."""

import os

import click

from groundscore_application.database import Pool
from groundscore_application.keys import DEFAULT_PROJECT, create_key, operator_of
from groundscore_cli.client import connect, segment
from groundscore_cli.exits import Failure
from groundscore_cli.groups import OrderedGroup
from groundscore_cli.operator import on_database
from groundscore_cli.options import json_option
from groundscore_cli.output import print_list, print_outcome, print_result
from groundscore_cli.views.keys import print_keys, print_new_key
from groundscore_core.strict_json import convert
from groundscore_schemas.keys import ApiKey, KeyRequest, NewApiKey, ProjectRequest, Role


@click.group(cls=OrderedGroup, help=__doc__)
def keys() -> None:
    pass


@keys.command()
@click.option(
    "--role",
    type=click.Choice([role.value for role in Role]),
    required=True,
    help="What the key may do. admin: everything. submitter: post answers, and read results. reviewer: label samples, "
    "and sign off. auditor: read results and the audit trail.",
)
@click.option("--name", help="What or whom the key is for.")
@click.option(
    "--project",
    metavar="NAME",
    help="The key's project, which is created if it is new. It works only on the server itself.",
)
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
    print_result(key, as_json, print_new_key)


@keys.command("list")
@json_option
def list_keys(as_json: bool) -> None:
    """List the project's keys."""
    with connect() as api:
        print_list(list(api.each("/v1/keys", ApiKey)), as_json, print_keys)


@keys.command()
@click.argument("key_id")
@json_option
def revoke(key_id: str, as_json: bool) -> None:
    """Revoke a key, by its id."""
    with connect() as api:
        key = api.send("DELETE", f"/v1/keys/{segment(key_id)}", None, ApiKey)
    print_outcome(key, as_json, f"Revoked {key.id}.")
