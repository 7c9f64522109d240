"""Search the audit trail, sign off, and export and verify evidence."""

import os
from pathlib import Path
from typing import Any, get_args

import click

from groundscore_cli.client import connect
from groundscore_cli.evidence import EXISTING_FILE, read_checkpoint, read_keys, show_verdict
from groundscore_cli.exits import Failure
from groundscore_cli.output import err, json_option, print_json, print_table
from groundscore_cli.periods import period_options
from groundscore_cli.written import print_written
from groundscore_core.strict_json import convert
from groundscore_schemas.audit import PublicSigningKey, SignedCheckpoint, Signoff, SignoffRequest, TrailEvent, Verdict
from groundscore_schemas.bundles import CheckRequest, Verification
from groundscore_schemas.common import Page

_NEW_FILE = click.Path(dir_okay=False, path_type=Path)
_earlier = click.option("--checkpoint", type=EXISTING_FILE, help="An earlier checkpoint that the log must extend.")


@click.group(help=__doc__)
def audit() -> None:
    pass


@audit.command()
@json_option
def key(as_json: bool) -> None:
    """Print the public key, after any that it replaced. Keep it where the operator cannot change it."""
    with connect() as api:
        keys = api.get("/v1/audit/keys", Page[PublicSigningKey]).data
    if as_json:
        print_json({"key": keys[-1].key, "data": keys})
    else:
        click.echo("\n".join(each.key for each in keys))


@audit.command()
@json_option
def checkpoint(as_json: bool) -> None:
    """Print a signed checkpoint of the log so far. Whoever keeps it can later show a cut or a rewrite."""
    with connect() as api:
        latest = api.get("/v1/audit/checkpoint", SignedCheckpoint)
    if as_json:
        print_json(latest)
    else:
        click.echo(latest.note.encode(), nl=False)


@audit.command()
@period_options
@click.option("--actor", help="An API key's id, system, operator, or part of a key's or signer's name.")
@click.option("--type", help="A type such as run.created, or a family such as run.")
@click.option("--subject", help="An id that the event names, or part of a system's, monitor's or person's name.")
@click.option("--limit", type=int, default=50, show_default=True, help="How many of the newest to show.")
@click.option("-o", "--output", type=_NEW_FILE, help="Export every match instead, to a .jsonl or .csv file.")
@json_option
def events(limit: int, output: Path | None, as_json: bool, **only: str | None) -> None:
    """Search the trail, or export it."""
    if output and output.suffix.lower() not in (".jsonl", ".csv"):
        raise Failure("The file's name must end in .jsonl or .csv.")
    with connect() as api:
        if output:
            api.download("/v1/audit/export", output, format=output.suffix.lower()[1:], **only)
            print_written(output, as_json)
            return
        page = api.get("/v1/audit/events", Page[TrailEvent], newest_first=True, limit=limit, **only)
    if as_json:
        print_json(page)
        return
    print_table(None, ("Entry", "Time (UTC)", "Actor", "Type", "Subject"), map(_event_cells, reversed(page.data)))
    if not page.data:
        err.print("No event matches.")
    elif page.has_more:
        err.print(f"These are the newest {limit:,}. Raise --limit, or export them all with -o.")


@audit.command("sign-off")
@click.argument("subject")
@click.option("--name", required=True, help="Who signs.")
@click.option("--revision", type=int, help="The scorecard's revision that was read. Refused if there is a newer one.")
@click.option("--verdict", type=click.Choice(get_args(Verdict)), help="Whether you accept the run, or reject it.")
@click.option("--note", help="Needed to accept a run that did not pass its gate.")
@click.option("--waiver", help="Why a judge that is not validated is accepted.")
@json_option
def sign_off(as_json: bool, **request: Any) -> None:
    """Sign off a run's scorecard, or a gate decision, by its id."""
    with connect() as api:
        signoff = api.post("/v1/signoffs", convert(request, SignoffRequest), Signoff)
    if as_json:
        print_json(signoff)
    else:
        revision = f"revision {signoff.revision} of the scorecard of " if signoff.revision else ""
        waiver = ", with a waiver" if signoff.waived else ""
        verdict = f"It {signoff.verdict}s the run." if signoff.verdict else "It has no verdict, which --verdict gives."
        click.echo(f"Signed off {revision}{signoff.subject}{waiver}: {signoff.id}.")
        err.print(verdict)


@audit.command()
@click.argument("run", required=False)
@click.option("--system", help="In place of RUN: this system's ended runs.")
@period_options
@click.option("--text/--no-text", default=True, help="Whether the bundle holds users' text. It verifies either way.")
@click.option("--other-systems", is_flag=True, help="Add other systems' scores and gold pairs, and comparisons.")
@click.option("--checkpoint", type=EXISTING_FILE, help="An old checkpoint that the bundle must prove consistency with.")
@click.option("-o", "--output", type=_NEW_FILE, required=True, help="The zip to write.")
@json_option
def export(checkpoint: Path | None, output: Path, as_json: bool, **scope: Any) -> None:
    """Export the evidence for a run, or for a system over a period, as one zip."""
    from groundscore_core.audit.verify.pins import parse_checkpoint

    earlier = read_checkpoint(checkpoint)
    with connect() as api:
        api.http.timeout.read = None
        api.download("/v1/audit/bundle", output, old_size=earlier and parse_checkpoint(earlier).size, **scope)
    print_written(output, as_json)


@audit.command()
@click.argument("bundle", type=EXISTING_FILE)
@click.option("--key", type=EXISTING_FILE, required=True, help="The pinned public key, from `audit key`.")
@_earlier
@json_option
def verify(bundle: Path, key: Path, checkpoint: Path | None, as_json: bool) -> None:
    """Verify a bundle. It needs no server, database or network."""
    from groundscore_core.audit.verify.bundle import verify_bundle
    from groundscore_core.audit.verify.pins import parse_keys

    with bundle.open("rb") as file:
        verification = verify_bundle(file, parse_keys(read_keys(key)), read_checkpoint(checkpoint))
    show_verdict(verification, as_json)


@audit.command()
@click.option("--key", type=EXISTING_FILE, help="The pinned public key. By default, the key that the service holds.")
@_earlier
@json_option
def check(key: Path | None, checkpoint: Path | None, as_json: bool) -> None:
    """Check the whole project in the live database, as a bundle is checked."""
    request = CheckRequest(read_keys(key) if key else [], read_checkpoint(checkpoint))
    with connect() as api:
        api.http.timeout.read = None
        verification = api.post("/v1/audit/check", request, Verification)
    show_verdict(verification, as_json)


@audit.command("rotate-key")
@click.option("--lost", is_flag=True, help="The old key is gone. It cannot vouch for the new one, and webhooks go.")
@json_option
def rotate_key(lost: bool, as_json: bool) -> None:
    """Replace the signing key. Run it on the server that holds the key's file."""
    from groundscore_cli.operator import on_database
    from groundscore_store.audit import signing
    from groundscore_store.settings import load_settings

    if os.environ.get("GROUNDSCORE_URL"):
        raise Failure("The signing key can be rotated only on the server itself. Unset GROUNDSCORE_URL there.")
    new = on_database(lambda db: signing.rotate_key(db, load_settings(), lost))
    if lost:
        err.print("Webhooks that were encrypted under the lost key are deleted. Create them again in each project.")
    if as_json:
        print_json(new)
    else:
        err.print(f"Back up {signing.key_path(load_settings())} and copy it to any other API host. The new public key:")
        click.echo(new.key)


def _event_cells(event: TrailEvent) -> tuple[object, ...]:
    actor = " ".join(filter(None, (event.actor, event.signer or event.actor_name)))
    subject = " ".join(filter(None, (event.subject, event.subject_name)))
    return event.index, f"{event.at:%Y-%m-%d %H:%M:%S}", actor, event.type, subject
