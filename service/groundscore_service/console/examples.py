"""The examples with which the API reference starts."""

from pathlib import Path

import msgspec


class ApiExample(msgspec.Struct):
    """An example at the start of the API reference.

    `operation` is the id of the route that it shows. `curl` and `python` both print `output`.
    """

    title: str
    text: str
    operation: str
    curl: str
    python: str
    output: str


def read_examples() -> list[ApiExample]:
    written = Path(__file__).with_suffix(".toml").read_bytes()
    return msgspec.toml.decode(written, type=dict[str, list[ApiExample]])["examples"]
