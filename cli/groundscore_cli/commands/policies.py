"""Save and show the policies that gates apply."""

from typing import BinaryIO

import click
import msgspec

from groundscore.policy_files import read_policy
from groundscore_cli.client import connect, segment
from groundscore_cli.output import json_option, print_json, print_table
from groundscore_core.strict_json import convert
from groundscore_schemas.gates import NewPolicy, PolicyVersion


@click.group(help=__doc__)
def policies() -> None:
    pass


@policies.command()
@click.argument("name")
@click.argument("file", type=click.File("rb"))
@json_option
def save(name: str, file: BinaryIO, as_json: bool) -> None:
    """Save a YAML or JSON file as the next version of a policy."""
    policy = convert(msgspec.to_builtins(read_policy(file)) | {"name": name}, NewPolicy)
    with connect() as api:
        saved = api.post("/v1/policies", policy, PolicyVersion)
    if as_json:
        print_json(saved)
    else:
        click.echo(f"The policy is {saved.reference}.")


@policies.command("list")
@json_option
def list_policies(as_json: bool) -> None:
    """List every saved version, newest first."""
    with connect() as api:
        found = list(api.each("/v1/policies", PolicyVersion))
    if as_json:
        print_json({"data": found})
        return
    rows = ((p.reference, len(p.policy.rules), p.created_by, f"{p.created_at:%Y-%m-%d}") for p in found)
    print_table(None, ("Policy", "Rules", "Saved by", "Date"), rows)


@policies.command()
@click.argument("name", default="default", metavar="[NAME[@VERSION]]")
@json_option
def show(name: str, as_json: bool) -> None:
    """Print a policy as YAML, ready to edit and save."""
    with connect() as api:
        found = api.get(f"/v1/policies/{segment(name)}", PolicyVersion)
    if as_json:
        print_json(found)
    else:
        click.echo(f"# {found.reference}\n{msgspec.yaml.encode(found.policy).decode()}", nl=False)
