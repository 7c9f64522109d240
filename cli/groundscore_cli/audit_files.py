"""Reading the files that an auditor keeps: public keys and checkpoints."""

import json
from contextlib import suppress
from pathlib import Path

import msgspec

from groundscore_cli.exits import Failure

_MOST_BYTES = 10_000_000


def read_keys(path: Path) -> list[str]:
    """Read public keys from what `audit key` printed, with or without --json."""
    text = _read(path)
    with suppress(ValueError, LookupError, TypeError):
        return [str(entry["key"]) for entry in msgspec.json.decode(text)["data"]]
    if not text:
        raise Failure(f"{path} holds no key. `groundscore audit key` prints one.")
    return text.split()


def read_checkpoint(path: Path | None) -> str | None:
    """Read a checkpoint from its own text, or from JSON that holds one, such as a gate's output or a webhook's body."""
    if path is None:
        return None
    text = _read(path)
    with suppress(ValueError, AttributeError):
        found = msgspec.json.decode(text)
        text = found.get("checkpoint") or found.get("note") or found.get("data", {}).get("checkpoint")
    return f"{text}".strip() + "\n"


def _read(path: Path) -> str:
    """Read a text file in any Unicode encoding, since Windows PowerShell's `>` writes UTF-16."""
    with path.open("rb") as file:
        saved = file.read(_MOST_BYTES)
    lines = saved.decode(json.detect_encoding(saved), errors="replace").splitlines()
    return "\n".join(line.rstrip() for line in lines).strip()
