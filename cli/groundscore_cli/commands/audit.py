"""Search the audit trail, sign off, and prove results."""

import os
import sys
from pathlib import Path
from typing import Any, get_args

import click

from groundscore_cli.audit_files import read_checkpoint, read_keys
from groundscore_cli.client import connect
from groundscore_cli.exits import CHECK_FAILED, Failure
from groundscore_cli.groups import OrderedGroup
from groundscore_cli.options import EXISTING_FILE, OUTPUT_FILE, format_of, json_option, period_options
from groundscore_cli.output import note, print_json, print_result, print_written
from groundscore_cli.views.audit import print_events, print_signoff, print_verification
from groundscore_core.strict_json import convert
from groundscore_schemas.audit import PublicSigningKey, SignedCheckpoint, Signoff, SignoffRequest, TrailEvent, Verdict
from groundscore_schemas.bundles import CheckRequest, Verification
from groundscore_schemas.common import Page

_checkpoint_option = click.option(
    "--checkpoint",
    type=EXISTING_FILE,
    help="A file saved earlier from `audit checkpoint`. Also check that the log up to then was not cut or rewritten.",
)


@click.group(cls=OrderedGroup)
def audit() -> None:
    """Search the audit trail, sign off runs, and prove that results have not been changed.

    Each change is an event in a signed log. For an auditor, keep the output of `key`, and `export` a run's evidence as
    a bundle. They can then `verify` it without access to the service.
    """


@audit.command()
@period_options
@click.option(
    "--actor",
    help="Only events by this actor: an API key's id, part of a key's or a signer's name, `system` or `operator`.",
)
@click.option("--type", help="Only events of this type, such as run.created, or of this family, such as run.")
@click.option("--subject", help="Only events about this id, or this part of a system's, monitor's or person's name.")
@click.option("--limit", type=int, default=50, show_default=True, help="How many of the newest to show.")
@click.option("-o", "--output", type=OUTPUT_FILE, help="Write every match to this .jsonl or .csv file instead.")
@json_option
def events(limit: int, output: Path | None, as_json: bool, **filters: str | None) -> None:
    """Search the audit trail, or export it."""
    file_format = output and format_of(output, "jsonl", "csv")
    with connect() as api:
        if output:
            api.download("/v1/audit/export", output, format=file_format, **filters)
            print_written(output, as_json)
        else:
            page = api.get("/v1/audit/events", Page[TrailEvent], newest_first=True, limit=limit, **filters)
            print_result(page, as_json, print_events)


@audit.command("sign-off")
@click.argument("subject")
@click.option("--name", required=True, help="The name of the person who signs.")
@click.option(
    "--revision",
    type=int,
    help="The revision of the scorecard that you read. Signing is refused if there is a newer one.",
)
@click.option(
    "--verdict",
    type=click.Choice(get_args(Verdict)),
    help="Whether you accept the run or reject it. By default you accept it, unless it did not pass its gate.",
)
@click.option("--note", help="A remark to record. It is needed to accept a run that did not pass its gate.")
@click.option(
    "--waiver", metavar="REASON", help="With an admin's key: why you accept a scorecard whose judge is not validated."
)
@json_option
def sign_off(as_json: bool, **request: Any) -> None:
    """Record that a person accepts or rejects a run.

    SUBJECT is a run's id, to sign its scorecard, or the id of a gate decision.
    """
    with connect() as api:
        print_result(api.post("/v1/signoffs", convert(request, SignoffRequest), Signoff), as_json, print_signoff)


@audit.command()
@json_option
def key(as_json: bool) -> None:
    """Print the public key that verifies the log.

    Keys that it replaced come first. Keep the output where the service's operator cannot change it.
    """
    with connect() as api:
        keys = api.get("/v1/audit/keys", Page[PublicSigningKey]).data
    if as_json:
        print_json({"key": keys[-1].key, "data": keys})
    else:
        click.echo("\n".join(each.key for each in keys))


@audit.command()
@json_option
def checkpoint(as_json: bool) -> None:
    """Print a checkpoint: a signed fingerprint of the log so far.

    Whoever keeps it can later detect that the log was cut or rewritten, with the --checkpoint of `verify` or `check`.
    """
    with connect() as api:
        latest = api.get("/v1/audit/checkpoint", SignedCheckpoint)
    if as_json:
        print_json(latest)
    else:
        click.echo(latest.note.encode(), nl=False)


@audit.command()
@click.argument("run", required=False)
@click.option("--system", metavar="NAME", help="In place of RUN: this system's runs that have ended.")
@period_options
@click.option(
    "--text/--no-text",
    default=True,
    help="Include questions, answers, sources and other users' text (the default), or not. It verifies either way.",
)
@click.option(
    "--other-systems",
    is_flag=True,
    help="Also include the gates and comparisons that involve other systems, with their scores and gold pairs.",
)
@click.option(
    "--checkpoint",
    type=EXISTING_FILE,
    help="A file saved earlier from `audit checkpoint`. Include the proof that the log has only grown since.",
)
@click.option("-o", "--output", type=OUTPUT_FILE, required=True, help="The zip file to write.")
@json_option
def export(checkpoint: Path | None, output: Path, as_json: bool, **scope: Any) -> None:
    """Write a bundle: the evidence for a run, or for a system's runs, as one zip.

    With --system, --since and --until choose the runs by when they were created.
    """
    from groundscore_core.audit.verify.pins import parse_checkpoint

    earlier = read_checkpoint(checkpoint)
    with connect() as api:
        api.http.timeout.read = None
        api.download("/v1/audit/bundle", output, old_size=earlier and parse_checkpoint(earlier).size, **scope)
    print_written(output, as_json)


@audit.command()
@click.argument("bundle", type=EXISTING_FILE)
@click.option(
    "--key", type=EXISTING_FILE, required=True, help="The public key that you trust: a file saved from `audit key`."
)
@_checkpoint_option
@json_option
def verify(bundle: Path, key: Path, checkpoint: Path | None, as_json: bool) -> None:
    """Verify that a bundle is signed and unchanged.

    It needs no server, database or network. Exits with 1 if a record is wrong, and names each one.
    """
    from groundscore_core.audit.verify.bundle import verify_bundle
    from groundscore_core.audit.verify.pins import parse_keys

    with bundle.open("rb") as file:
        verification = verify_bundle(file, parse_keys(read_keys(key)), read_checkpoint(checkpoint))
    _report_verification(verification, as_json)


@audit.command()
@click.option(
    "--key",
    type=EXISTING_FILE,
    help="The public key that you trust: a file saved from `audit key`. By default, the service's own.",
)
@_checkpoint_option
@json_option
def check(key: Path | None, checkpoint: Path | None, as_json: bool) -> None:
    """Verify the whole project's records in the live database. Exits with 1 if a record is wrong."""
    request = CheckRequest(read_keys(key) if key else [], read_checkpoint(checkpoint))
    with connect() as api:
        api.http.timeout.read = None
        verification = api.post("/v1/audit/check", request, Verification)
    _report_verification(verification, as_json)


@audit.command("rotate-key")
@click.option(
    "--lost",
    is_flag=True,
    help="The old key's file is gone. Auditors must then be given the new public key, and every webhook is deleted.",
)
@json_option
def rotate_key(lost: bool, as_json: bool) -> None:
    """Replace the key that signs the log. Run it on the server that holds the key's file."""
    from groundscore_application.audit import signing
    from groundscore_application.config.settings import load_settings
    from groundscore_cli.operator import on_database

    if os.environ.get("GROUNDSCORE_URL"):
        raise Failure("The signing key can be rotated only on the server itself. Unset GROUNDSCORE_URL there.")
    new = on_database(lambda db: signing.rotate_key(db, load_settings(), lost))
    if lost:
        note("Webhooks that were encrypted under the lost key are deleted. Create them again in each project.")
    if as_json:
        print_json(new)
    else:
        note(f"Back up {signing.key_path(load_settings())} and copy it to any other API host. The new public key:")
        click.echo(new.key)


def _report_verification(verification: Verification, as_json: bool) -> None:
    print_result(verification, as_json, print_verification)
    if not verification.ok:
        sys.exit(CHECK_FAILED)
