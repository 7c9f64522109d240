"""Saying that a file was written."""

from pathlib import Path

from groundscore_cli.output import err, print_json


def print_written(output: Path, as_json: bool) -> None:
    if as_json:
        print_json({"path": str(output), "bytes": output.stat().st_size})
    else:
        err.print(f"Wrote {output}.")
