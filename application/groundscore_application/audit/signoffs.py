"""A named person's acceptance or rejection of a run, on its scorecard or on a gate decision."""

import asyncpg
import msgspec

from groundscore_application.access import Caller, Permission
from groundscore_application.audit.names import record_names
from groundscore_application.audit.rows import bind_rows
from groundscore_application.audit.texts import ErasableText, get_texts, put_texts
from groundscore_application.database import Pool, Queryable, transaction
from groundscore_application.events import record_event
from groundscore_application.ids import next_id
from groundscore_application.listing import Listing, ListQuery, fetch_page, with_data
from groundscore_application.runs.scorecards import scorecard_of
from groundscore_schemas.audit import Signoff, SignoffRequest, Verdict
from groundscore_schemas.common import Page
from groundscore_schemas.errors import Conflict, Invalid, NotFound
from groundscore_schemas.messages import coded
from groundscore_schemas.scorecards import Scorecard

_WORDS = ("name", "note", "waiver")

SIGNOFFS = Listing(
    "SELECT * FROM signoffs WHERE project_id = $1 AND ($2::text IS NULL OR subject = $2)",
    searched=(
        "subject",
        "(SELECT convert_from(body, 'UTF8') FROM texts WHERE digest = name_digest LIMIT 1)",
        """(
            SELECT concat_ws(' ', system, version) FROM runs
            WHERE id = coalesce((SELECT run_id FROM gate_decisions WHERE id = subject), subject)
        )""",
    ),
    default_sort="created",
)


async def sign_off(db: Pool, caller: Caller, request: SignoffRequest) -> Signoff:
    """Record a sign-off. Only an admin can waive the judge's validation."""
    revision, trust = None, None
    verdict: Verdict | None = request.verdict or "accept"
    if request.subject.startswith("run_"):
        scorecard = await _scorecard_to_sign(db, caller, request)
        revision, trust = scorecard.revision, scorecard.trust.status
    else:
        verdict = await _verdict_on_gate(db, caller, request)
    signoff_id = await next_id(db, "signoff")
    words = {field: text for field in _WORDS if (text := getattr(request, field))}
    async with transaction(db) as conn:
        texts = [ErasableText(text.encode(), [(signoff_id, 0)]) for text in words.values()]
        digests = dict(zip(words, await put_texts(conn, caller.project_id, texts), strict=True))
        saved = await conn.fetch(
            """
            INSERT INTO signoffs (
                id, project_id, subject, revision, trust, name_digest, note_digest, waiver_digest, created_by
            ) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING *
            """,
            *(signoff_id, caller.project_id, request.subject, revision, trust),
            *(*map(digests.get, _WORDS), caller.actor),
        )
        rows = [await bind_rows(conn, "signoffs", id=signoff_id)]
        about = {"signoff": signoff_id, "revision": revision, "trust": trust, "waived": "waiver" in words}
        await record_event(conn, caller, "signoff.recorded", request.subject, rows=rows, verdict=verdict, **about)
        return (await _signoffs(conn, caller, saved))[0]


async def search_signoffs(db: Queryable, caller: Caller, query: ListQuery, subject: str | None = None) -> Page[Signoff]:
    """A page of sign-offs. `subject` is a run or a gate decision."""
    page = await fetch_page(db, SIGNOFFS, query, caller.project_id, subject)
    return with_data(page, await _signoffs(db, caller, page.data))


async def _scorecard_to_sign(db: Pool, caller: Caller, request: SignoffRequest) -> Scorecard:
    run, scorecard = await scorecard_of(db, caller.project_id, request.subject)
    if run.finished_at is None:
        message = coded(
            "signoff_too_early", "The run is {status}. Its scorecard can be signed off once it ends.", status=run.status
        )
        raise Conflict(message)
    if request.revision not in (None, scorecard.revision):
        message = coded(
            "scorecard_revised",
            "The scorecard is now at revision {revision}. Read that one, then sign it off.",
            revision=scorecard.revision,
        )
        raise Conflict(message)
    if request.verdict == "reject":
        if request.waiver:
            raise Invalid(coded("rejection_with_waiver", "A rejection needs no waiver. Use `note` to say why."))
    elif scorecard.trust.status == "validated":
        if request.waiver:
            message = coded(
                "nothing_to_waive", "The judge is validated, so there is nothing to waive. Use `note` for a remark."
            )
            raise Invalid(message)
    elif request.waiver:
        caller.require(Permission.ADMINISTER)
    else:
        message = coded(
            "waiver_required",
            "The judge's status is {trust}. {reason} To sign off all the same, an admin gives a `waiver` that "
            "says why.",
            trust=scorecard.trust.status,
            reason=scorecard.trust.reason,
        )
        raise Conflict(message)
    return scorecard


async def _verdict_on_gate(db: Pool, caller: Caller, request: SignoffRequest) -> Verdict | None:
    query = "SELECT decision FROM gate_decisions WHERE project_id = $1 AND id = $2"
    if not (decision := await db.fetchval(query, caller.project_id, request.subject)):
        message = coded(
            "no_run_or_gate_decision", "There is no run or gate decision {id!r} in this project.", id=request.subject
        )
        raise NotFound(message)
    if request.revision or request.waiver:
        message = coded(
            "only_for_scorecards",
            "`revision` and `waiver` are for a scorecard. A gate decision has its own waivers on record.",
        )
        raise Invalid(message)
    if decision == "pass":
        return request.verdict or "accept"
    if request.verdict == "accept" and not request.note:
        message = coded(
            "acceptance_needs_note", "The run did not pass this gate. To accept it all the same, say why in a `note`."
        )
        raise Invalid(message)
    # A bare signature here may mean that the signer agrees with the gate, or overrules it.
    return request.verdict


async def _verdicts(db: Queryable, caller: Caller, subjects: list[str]) -> dict[str, Verdict | None]:
    """The verdicts by sign-off id. Only the event has one: a new column would not be sealed for the earlier rows."""
    query = "SELECT body FROM events WHERE project_id = $1 AND type = 'signoff.recorded' AND subject = ANY($2)"
    recorded = [msgspec.json.decode(row["body"])["data"] for row in await db.fetch(query, caller.project_id, subjects)]
    return {data["signoff"]: data.get("verdict") for data in recorded}


async def _signoffs(db: Queryable, caller: Caller, rows: list[asyncpg.Record]) -> list[Signoff]:
    texts = await get_texts(db, caller.project_id, (row[f"{field}_digest"] for row in rows for field in _WORDS))
    verdicts = await _verdicts(db, caller, [row["subject"] for row in rows])
    names = await record_names(db, caller.project_id, (row["created_by"] for row in rows))

    def signoff(row: asyncpg.Record) -> Signoff:
        words = {field: body.decode() if (body := texts.get(row[f"{field}_digest"])) else None for field in _WORDS}
        found = {"verdict": verdicts.get(row["id"]), "key_name": names.get(row["created_by"])}
        return msgspec.convert({**row, **words, **found, "waived": row["waiver_digest"] is not None}, Signoff)

    return [signoff(row) for row in rows]
