"""What `audit verify` and `audit check` share: the files that an auditor keeps, and the verdict."""

import json
from contextlib import suppress
from pathlib import Path

import click
import msgspec

from groundscore_cli.exits import CHECK_FAILED, Failure
from groundscore_cli.output import print_json, printable
from groundscore_schemas.bundles import Verification

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

_LARGEST = 10_000_000


def read_keys(path: Path) -> list[str]:
    """As `audit key` prints them, with or without --json."""
    text = _read(path)
    with suppress(ValueError, LookupError, TypeError):
        return [str(entry["key"]) for entry in msgspec.json.decode(text)["data"]]
    if not text:
        raise Failure(f"{path} holds no key. `groundscore audit key` prints one.")
    return text.split()


def read_checkpoint(path: Path | None) -> str | None:
    """A checkpoint's note, or JSON with one in it, such as a gate's output or a webhook's body."""
    if path is None:
        return None
    text = _read(path)
    with suppress(ValueError, AttributeError):
        found = msgspec.json.decode(text)
        text = found.get("checkpoint") or found.get("note") or found.get("data", {}).get("checkpoint")
    return f"{text}".strip() + "\n"


def show_verdict(verification: Verification, as_json: bool) -> None:
    if as_json:
        print_json(verification)
    else:
        hidden = verification.problem_count - len(verification.problems)
        more = [f"And {hidden:,} more."] if hidden else []
        sections = {
            "Verified:": verification.checked,
            "Not checked:": verification.not_checked,
            "Verification FAILED:": verification.problems + more,
        }
        for heading, sentences in sections.items():
            if sentences:
                click.echo("\n  - ".join([heading, *map(printable, sentences)]))
    if not verification.ok:
        raise SystemExit(CHECK_FAILED)


def _read(path: Path) -> str:
    """Windows PowerShell's `>` writes UTF-16."""
    with path.open("rb") as file:
        saved = file.read(_LARGEST)
    lines = saved.decode(json.detect_encoding(saved), errors="replace").splitlines()
    return "\n".join(line.rstrip() for line in lines).strip()
