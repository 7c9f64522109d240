"""The operator's settings. Each field is read from GROUNDSCORE_<FIELD>."""

import os
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import msgspec
import platformdirs

from groundscore_schemas.errors import Invalid, bad_setting

PREFIX = "GROUNDSCORE_"
URL_ADVICE = "Check its scheme, port and options, and percent-encode its password."


class Settings(msgspec.Struct, frozen=True):
    database_url: str = ""
    redis_url: str = ""
    data_dir: str = ""
    cache_dir: str = ""
    signing_key_file: str = ""
    allowed_networks: str = ""
    key_requests_per_minute: Annotated[int, msgspec.Meta(ge=1)] = 60_000
    max_queued_items: Annotated[int, msgspec.Meta(ge=1)] = 2_000_000
    lease_seconds: Annotated[float, msgspec.Meta(ge=1)] = 6
    trace_settle_seconds: Annotated[float, msgspec.Meta(ge=0, le=3_600)] = 5
    trace_wait_seconds: Annotated[float, msgspec.Meta(gt=0, le=3_600)] = 300
    max_waiting_trace_mb: Annotated[float, msgspec.Meta(gt=0)] = 256

    def __repr__(self) -> str:
        return "Settings(...)"  # The URLs hold passwords.

    @property
    def data_path(self) -> Path:
        return _folder(self.data_dir, "/var/lib/groundscore", platformdirs.user_data_dir("groundscore"))

    @property
    def cache_path(self) -> Path:
        return _folder(self.cache_dir, "/var/cache/groundscore", platformdirs.user_cache_dir("groundscore"))


def load_settings() -> Settings:
    given = {name: value for name in Settings.__struct_fields__ if (value := os.environ.get(PREFIX + name.upper()))}
    try:
        return msgspec.convert(given, Settings, strict=False)
    except msgspec.ValidationError as error:
        cause, _, field = str(error).partition(" - at `$.")
        raise Invalid(bad_setting(f"{PREFIX}{field.rstrip('`').upper()}: {cause}")) from None


def check_password_is_encoded(url: str) -> None:
    """Raise ValueError if a URL's password is not percent-encoded.

    A bare /, ? or # ends the host early. Parts of the password then pass for other fields, which errors quote.
    """
    parts = urlsplit(url)
    has_host = parts.netloc and not parts.netloc.endswith("@")
    if has_host and "@" in (parts.path or parts.query) + parts.fragment:
        raise ValueError("The URL has an @ after its host.")


def _folder(chosen: str, for_root: str, for_users: str) -> Path:
    # As root, PostgreSQL runs as another user, who cannot reach root's home.
    return Path(chosen or (for_root if os.geteuid() == 0 else for_users)).expanduser().absolute()
