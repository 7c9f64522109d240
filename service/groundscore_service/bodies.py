"""Reading a request's body within its limit."""

import gzip
import io
import zlib
from typing import Any

from litestar import Request

from groundscore_application.threads import off_loop
from groundscore_schemas import limits
from groundscore_schemas.errors import Malformed, TooLarge, UnsupportedMedia
from groundscore_schemas.messages import coded


async def read_body(request: Request[Any, Any, Any], limit: int = limits.REQUEST_BYTES) -> bytes:
    """The request's body with gzip undone. It can be read once."""
    encoding = request.headers.get("content-encoding", "identity").strip().lower()
    if encoding not in ("identity", "gzip"):
        message = coded(
            "unsupported_content_encoding",
            "The Content-Encoding {encoding!r} is not supported. Use gzip, or none.",
            encoding=encoding,
        )
        raise UnsupportedMedia(message)
    _check_size(request.content_length or 0, limit)
    received = io.BytesIO()
    async for part in request.stream():
        received.write(part)
        _check_size(received.tell(), limit)
    if encoding == "identity":
        return received.getvalue()
    received.seek(0)
    try:
        body = await off_loop(10 * len(received.getbuffer()), gzip.GzipFile(fileobj=received).read, limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise Malformed(coded("bad_gzip", "The body is not valid gzip: {cause}.", cause=str(error))) from None
    _check_size(len(body), limit)
    return body


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        message = coded(
            "body_too_large", "The body is over {megabytes} MB, counted after gzip is undone.", megabytes=limit >> 20
        )
        if limit == limits.REQUEST_BYTES:
            message = message.followed_by(coded("post_in_parts", "Post a larger run in parts."))
        raise TooLarge(message)
