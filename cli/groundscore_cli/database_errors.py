"""Why the database could not be used, in words that never hold its password."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import asyncpg

from groundscore_application.config.settings import URL_ADVICE, check_password_is_encoded
from groundscore_application.database import OUTAGES
from groundscore_cli.exits import Failure

_VARIABLE = "GROUNDSCORE_DATABASE_URL"
_FILE_OPTIONS = ("sslrootcert", "sslcert", "sslkey", "sslcrl")


@contextmanager
def explaining_failures(url: str) -> Iterator[None]:
    """Turn an error in connecting to the database at `url` into a failure that names the cause."""
    try:
        check_password_is_encoded(url)
        yield
    except OSError as error:  # First, since a certificate that fails to verify is a ValueError too.
        raise Failure(_unreadable_file(url) or f"Could not use the database ({_VARIABLE}): {error}") from None
    except (ValueError, OverflowError) as error:
        raise Failure(f"{_VARIABLE} is not a usable URL. {_advice(str(error))}") from None
    except (asyncpg.PostgresError, *OUTAGES) as error:
        raise Failure(f"Could not use the database ({_VARIABLE}): {error}") from None


def _unreadable_file(url: str) -> str | None:
    """A message naming the URL's unreadable certificate or key file, if any. The `ssl` module does not name it."""
    for option, path in parse_qsl(urlsplit(url).query):
        if option in _FILE_OPTIONS and not os.access(path, os.R_OK):
            return f"{_VARIABLE}: its `{option}` file {path} does not exist, or cannot be read."
    return None


def _advice(message: str) -> str:
    """Advice on a bad URL. Only asyncpg's messages of a known form are passed on: others can quote the password."""
    if message.startswith("root certificate file"):
        return "Its `sslmode` needs a root certificate: add `&sslrootcert=PATH`, naming the authority's PEM file."
    if message.startswith("`sslmode` parameter must be"):
        return f"Its {message}."
    return URL_ADVICE
