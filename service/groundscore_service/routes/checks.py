"""Check one answer before it is shown."""

from litestar import post
from msgspec import Raw

from groundscore_core.intake import Batch, admit
from groundscore_core.strict_json import decode, encode
from groundscore_schemas import limits
from groundscore_schemas.checks import CheckOptions, CheckResult, InlineCheck
from groundscore_service.auth import needs
from groundscore_service.bodies import read_body
from groundscore_service.context import AnyRequest, App, Who
from groundscore_store.access import Permission
from groundscore_store.checks.checking import check_answer
from groundscore_store.threads import off_loop

_EXAMPLE = {
    "judge": "rule",
    "question": "How often does the ferry run?",
    "answer": "The ferry leaves every forty minutes [1]. Dogs travel free [1].",
    "sources": ["The ferry leaves every forty minutes."],
}


@post("/v1/check", status_code=200, opt=needs(Permission.SUBMIT, body=InlineCheck, example=_EXAMPLE))
async def check(request: AnyRequest, services: App, caller: Who) -> CheckResult:
    """Check one answer.

    It is judged ahead of batch work. No text is kept and no run is listed, unless a `monitor` samples the answer. If
    the answer cannot be judged the reply is an error, never a pass.
    """
    body = await read_body(request, limits.SMALL_REQUEST_BYTES)
    options, batch = await off_loop(len(body), _read, body)
    return await check_answer(services, services.check_sender, caller, options, batch)


def _read(body: bytes) -> tuple[CheckOptions, Batch]:
    options, fields = decode(body, CheckOptions), decode(body, dict[str, Raw])
    item = encode({name: value for name, value in fields.items() if name not in CheckOptions.__struct_fields__})
    return options, admit([item], response_format=options.format, locate=lambda _, path: path or "body")
