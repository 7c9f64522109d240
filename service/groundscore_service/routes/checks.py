"""Check one answer before it is shown."""

from litestar import post
from msgspec import Raw

from groundscore_application.access import Permission
from groundscore_application.checks.checking import check_answer
from groundscore_application.threads import off_loop
from groundscore_core.intake import Batch, admit
from groundscore_core.strict_json import decode, encode
from groundscore_schemas import limits
from groundscore_schemas.checks import CheckOptions, CheckResult, InlineCheck
from groundscore_service.auth import needs
from groundscore_service.bodies import read_body
from groundscore_service.context import AnyRequest, App, Who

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

    Parts that are set aside are not judged, but their markers must name sources, and so must a reference list's URLs
    and file names. Headings and lead-ins are judged with the statements under them, so one above code alone is not
    read. A `<think>` that opens a line and is never closed runs to the end of the answer. A link's address is checked
    only if the link is a citation, and is never requested.

    The repair removes each unsupported or unchecked statement, with the items under it and any code or maths right
    after it. It removes a heading, lead-in or table header that has nothing left under it, and a statement whose own
    words credit the wrong source. The refusing half of a sentence stays. A wrong marker is rewritten in the same style
    where possible. A reference list loses the entries that name no source or are no longer cited, and gains one for a
    newly cited source. A list numbered `1.` keeps its uncited entries. Lists are not renumbered, and citations given as
    spans are left to you.

    The result is then read again, without the judge. Unless it has exactly the kept statements, in the same context and
    citing only sources that support them, `repaired` is a plain outline of those statements. So it passes a second
    check, provided that the judge repeats its verdicts.

    With `monitor`, that monitor's judge and way of reading are the defaults, and an answer that it samples is not
    judged twice. An LLM's calls are recorded without their replies, under "Inline checks" in the spend by run. A
    worker's first check with `local` also loads the model, and a worker's runs wait for a check for up to 2 seconds at
    each step.

    The reply is 409 if the monthly budget is spent or the judge needs an operator, 413 past a size limit, and 429 if
    too many checks are under way. It is 503 if the judge fails or takes over 120 seconds, or if Redis or every worker
    is down.
    """
    body = await read_body(request, limits.SMALL_REQUEST_BYTES)
    options, batch = await off_loop(len(body), _read, body)
    return await check_answer(services, services.check_sender, caller, options, batch)


def _read(body: bytes) -> tuple[CheckOptions, Batch]:
    options, fields = decode(body, CheckOptions), decode(body, dict[str, Raw])
    item = encode({name: value for name, value in fields.items() if name not in CheckOptions.__struct_fields__})
    return options, admit([item], response_format=options.format, locate=lambda _, path: path or "body")
