"""Where scores can be sent, as the operator configures it: by each product's usual variables, or in a TOML file."""

import base64
import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, NamedTuple
from urllib.parse import unquote

import msgspec
from msgspec import Meta, Struct

from groundscore_core.traces.score_formats import FORMATS, DestinationKind
from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import Message, coded

_FILE_VARIABLE = "GROUNDSCORE_DESTINATIONS"
# The variables that may hold each kind's address, of which the first that is set counts.
_ADDRESSES: dict[str, tuple[str, ...]] = {
    "otel": ("OTEL_EXPORTER_OTLP_LOGS_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT"),
    "phoenix": ("PHOENIX_BASE_URL", "PHOENIX_COLLECTOR_ENDPOINT"),
    "langfuse": ("LANGFUSE_BASE_URL", "LANGFUSE_HOST"),
}


class Destination(NamedTuple):
    kind: DestinationKind
    url: str
    headers: dict[str, str]

    def __repr__(self) -> str:
        return "Destination(...)"  # The headers hold keys, and the URL may.


class _Table(Struct, forbid_unknown_fields=True):
    kind: DestinationKind
    base_url: Annotated[str, Meta(pattern=r"^https?://[^/\s]\S*$")]


class _DestinationsFile(Struct, forbid_unknown_fields=True):
    destinations: dict[str, dict[str, Any]] = {}


def find_destination(name: str) -> Destination:
    tables = _tables()
    variable = next((each for each in _ADDRESSES.get(name, ()) if _variable(each)), None)
    if name not in tables and variable is None:
        raise Invalid(_not_configured(name, tables))
    usual = {"kind": name, "base_url": _variable(variable)} if variable else {}
    try:
        table = msgspec.convert(tables.get(name, usual), _Table)
    except msgspec.ValidationError as error:
        message = coded(
            "bad_destination_settings",
            "The service's settings for the destination {destination!r} are wrong: {cause}",
            destination=name,
            cause=str(error),
        )
        raise Invalid(message) from None
    url = table.base_url.rstrip("/").removesuffix("/v1/traces") + FORMATS[table.kind].path
    if name not in tables and variable == "OTEL_EXPORTER_OTLP_LOGS_ENDPOINT":
        url = table.base_url
    # Each name has variables of its own, so that a second server of one kind is never sent the first one's key.
    prefix = "OTEL_EXPORTER_OTLP" if name == "otel" else name.upper().replace("-", "_").replace(".", "_")
    return Destination(table.kind, url, _headers(table.kind, prefix))


def _headers(kind: DestinationKind, prefix: str) -> dict[str, str]:
    if kind == "phoenix":
        return {"authorization": f"Bearer {key}"} if (key := _variable(f"{prefix}_API_KEY")) else {}
    if kind == "langfuse":
        names = (f"{prefix}_PUBLIC_KEY", f"{prefix}_SECRET_KEY")
        if not all(map(_variable, names)):
            message = coded(
                "destination_without_keys",
                "Langfuse needs both its keys. Start the service with {public} and {secret} set.",
                public=names[0],
                secret=names[1],
            )
            raise Invalid(message)
        return {"authorization": "Basic " + base64.b64encode(":".join(map(_variable, names)).encode()).decode()}
    written = _variable(f"{prefix}_LOGS_HEADERS") or _variable(f"{prefix}_HEADERS")
    pairs = (pair.split("=", 1) for pair in written.split(",") if "=" in pair)
    return {unquote(name).strip(): unquote(value).strip() for name, value in pairs}


def _not_configured(name: str, tables: dict[str, dict[str, Any]]) -> Message:
    if name in _ADDRESSES:
        return coded(
            "destination_not_configured",
            "The destination {destination!r} is not configured. Start the service with {variable} set.",
            destination=name,
            variable=_ADDRESSES[name][0],
        )
    known = list(dict.fromkeys([*_ADDRESSES, *tables]))
    return coded(
        "no_destination",
        "There is no destination {destination!r}. Use one of {known}, or add it to the {variable} file.",
        destination=name,
        known=known,
        variable=_FILE_VARIABLE,
    )


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _tables() -> dict[str, dict[str, Any]]:
    if not (path := _variable(_FILE_VARIABLE)):
        return {}
    try:
        return msgspec.convert(tomllib.loads(Path(path).read_text("utf-8-sig")), _DestinationsFile).destinations
    except (OSError, ValueError, msgspec.ValidationError) as error:
        message = coded(
            "unreadable_settings_file",
            "The service cannot read its {variable} file: {cause}",
            variable=_FILE_VARIABLE,
            cause=str(error),
        )
        raise Invalid(message) from None
