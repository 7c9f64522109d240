"""Show and save the rules that a run must pass at a gate."""

from typing import BinaryIO

import click
import msgspec

from groundscore.policy_files import read_policy
from groundscore_cli.client import connect, segment
from groundscore_cli.groups import OrderedGroup
from groundscore_cli.options import json_option
from groundscore_cli.output import print_list, print_outcome, print_result
from groundscore_cli.views.gate import print_policies, print_policy
from groundscore_core.strict_json import convert
from groundscore_schemas.gates import NewPolicy, PolicyVersion


@click.group(cls=OrderedGroup)
def policies() -> None:
    """Show and save policies: the rules that a run must pass at a gate.

    A rule gives a metric a `margin` (how much worse than the baseline it may be: 0.02 is 2 percentage points), a
    `floor` or a `ceiling`. To start one, edit the output of `policies show`.
    """


@policies.command()
@click.argument("name", default="default", metavar="[NAME[@VERSION]]")
@json_option
def show(name: str, as_json: bool) -> None:
    """Print a policy as YAML, ready to edit and save. Without NAME, it is the default policy."""
    with connect() as api:
        print_result(api.get(f"/v1/policies/{segment(name)}", PolicyVersion), as_json, print_policy)


@policies.command()
@click.argument("name")
@click.argument("file", type=click.File("rb"))
@json_option
def save(name: str, file: BinaryIO, as_json: bool) -> None:
    """Save a YAML or JSON file as the next version of a policy.

    It takes an admin's key. A policy named `default` takes the place of the built-in one.
    """
    policy = convert(msgspec.to_builtins(read_policy(file)) | {"name": name}, NewPolicy)
    with connect() as api:
        saved = api.post("/v1/policies", policy, PolicyVersion)
    print_outcome(saved, as_json, f"The policy is {saved.reference}.")


@policies.command("list")
@json_option
def list_policies(as_json: bool) -> None:
    """List every saved version, newest first."""
    with connect() as api:
        print_list(list(api.each("/v1/policies", PolicyVersion)), as_json, print_policies)
