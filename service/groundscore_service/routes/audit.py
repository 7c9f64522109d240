"""The audit trail: its events, its signed checkpoints and proofs, and evidence bundles."""

import tempfile
from collections.abc import AsyncGenerator
from contextlib import ExitStack
from dataclasses import replace
from typing import Annotated, Literal, TypeAlias

import msgspec
from litestar import get, post
from litestar.params import FromPath, QueryParameter
from litestar.response import Stream

from groundscore_application.access import Caller, Permission
from groundscore_application.audit import log, search
from groundscore_application.audit.check import check_database
from groundscore_application.audit.export import export_bundle
from groundscore_application.audit.sealer import seal_if_able
from groundscore_application.audit.signing import keys_to_pin
from groundscore_application.backend import Backend
from groundscore_core.files.sheets import CSV_MEDIA_TYPE, csv_header, csv_rows
from groundscore_core.strict_json import convert
from groundscore_schemas.audit import (
    ConsistencyProof,
    EventFilter,
    InclusionProof,
    PublicSigningKey,
    SignedCheckpoint,
    TrailEvent,
)
from groundscore_schemas.bundles import BundleRequest, CheckRequest, Verification
from groundscore_schemas.common import Page
from groundscore_service.auth import needs
from groundscore_service.context import App, Db, Limit, Payload, Who
from groundscore_service.downloads import PIECE_BYTES, download, made_in_thread
from groundscore_service.listing import Listed, list_parameters
from groundscore_service.moments import Since, Until, in_utc

_JSONL = "application/x-ndjson"
_ZIP = "application/zip"
_MOST = 2**62
_COLUMNS = ("index", "id", "at", "actor", "type", "subject", "data", "actor_name", "subject_name", "signer")

Actor: TypeAlias = Annotated[
    str | None,
    QueryParameter(description="An API key's id, `system`, `operator`, or part of a key's or signer's name."),
]
Kind: TypeAlias = Annotated[
    str | None, QueryParameter(name="type", description="A type such as `run.created`, or a family such as `run`.")
]
Subject: TypeAlias = Annotated[
    str | None,
    QueryParameter(description="An id that the event names, or part of a system's, monitor's or person's name."),
]
Size: TypeAlias = Annotated[
    int | None, QueryParameter(ge=1, le=_MOST, description="A checkpoint's size. By default the latest.")
]


@get(
    "/v1/audit/events",
    opt=needs(Permission.AUDIT),
    dependencies=list_parameters(search.EVENTS.orders, "the id or type"),
)
async def list_events(
    db: Db,
    caller: Who,
    wanted: Listed,
    since: Since = None,
    until: Until = None,
    actor: Actor = None,
    kind: Kind = None,
    subject: Subject = None,
    newest_first: Annotated[bool, QueryParameter(description="By default the oldest come first.")] = False,
) -> Page[TrailEvent]:
    """Search the trail.

    The families of events about scoring are `run`, `scorecard`, `calls`, `judge`, `budget` and `pairwise`. Those about
    trust are `gold`, `sample`, `correction`, `meta_evaluation` and `trust`. Those about decisions are `gate`, `policy`,
    `baseline`, `regression_set`, `comparison`, `vendor_report`, `signoff`, `monitor` and `webhook`. Those about access
    are `project`, `key`, `session`, `signing_key`, `bundle`, `report` and `trail`, and those about erasure are `text`,
    `retention` and `hold`.

    A run's events include its gate decisions and their sign-offs. Names match in any letter case, and an erased signer
    is neither found nor shown.
    """
    only = EventFilter(in_utc(since), in_utc(until), actor, kind, subject)
    if newest_first and not wanted.sort:
        wanted = replace(wanted, sort="-created")
    return await search.search_events(db, caller, only, wanted)


@get("/v1/audit/export", opt=needs(Permission.AUDIT, responses={200: [_JSONL, "text/csv"]}))
async def export_events(
    db: Db,
    caller: Who,
    form: Annotated[Literal["jsonl", "csv"], QueryParameter(name="format", description="The file's format.")] = "jsonl",
    since: Since = None,
    until: Until = None,
    actor: Actor = None,
    kind: Kind = None,
    subject: Subject = None,
) -> Stream:
    """Export the trail, oldest first.

    The export is itself an event. The CSV is safe to open in a spreadsheet.
    """
    pages = await search.export_events(db, caller, EventFilter(in_utc(since), in_utc(until), actor, kind, subject))

    async def lines() -> AsyncGenerator[bytes]:
        if form == "csv":
            yield csv_header(_COLUMNS)
        async for page in pages:
            yield csv_rows(map(_cells, page)) if form == "csv" else msgspec.json.Encoder().encode_lines(page)

    return download(db, caller, lines(), f"trail.{form}", CSV_MEDIA_TYPE if form == "csv" else _JSONL)


@get("/v1/audit/events/{event_id:str}/proof", opt=needs(Permission.AUDIT))
async def prove_inclusion(db: Db, caller: Who, event_id: FromPath[str], size: Size = None) -> InclusionProof:
    """Prove that an event is in the log."""
    return await log.prove_inclusion(db, caller, event_id, size)


@get("/v1/audit/consistency", opt=needs(Permission.VIEW))
async def prove_consistency(
    db: Db,
    caller: Who,
    old_size: Annotated[int, QueryParameter(ge=1, le=_MOST, description="The earlier checkpoint's size.")],
    size: Size = None,
) -> ConsistencyProof:
    """Prove that the log has only grown since an earlier checkpoint."""
    return await log.prove_consistency(db, caller, old_size, size)


@get("/v1/audit/keys", opt=needs(Permission.VIEW))
async def list_signing_keys(services: App) -> Page[PublicSigningKey]:
    """List the public keys that sign checkpoints and bundles, oldest first."""
    return Page(await keys_to_pin(services.db, services.settings), has_more=False)


@get("/v1/audit/checkpoint", opt=needs(Permission.VIEW))
async def get_checkpoint(services: App, caller: Who, size: Size = None) -> SignedCheckpoint:
    """Get a signed checkpoint.

    The latest one covers every event so far, if this process holds the signing key.
    """
    if size is None:
        await seal_if_able(services.db, services.settings, caller.project_id)
    return await log.get_checkpoint(services.db, caller, size)


@get("/v1/audit/checkpoints", opt=needs(Permission.VIEW))
async def list_checkpoints(
    db: Db,
    caller: Who,
    limit: Limit = 100,
    after: Annotated[int, QueryParameter(ge=0, le=_MOST, description="The last size of the page before.")] = 0,
) -> Page[SignedCheckpoint]:
    """List the signed checkpoints, oldest first."""
    return await log.list_checkpoints(db, caller, limit, after)


@get("/v1/audit/bundle", opt=needs(Permission.AUDIT, responses={200: _ZIP}))
async def export_evidence(
    services: App,
    caller: Who,
    run: Annotated[str | None, QueryParameter(description="A run that has ended.")] = None,
    system: Annotated[str | None, QueryParameter(description="Or this system's ended runs in the period.")] = None,
    since: Since = None,
    until: Until = None,
    text: Annotated[bool, QueryParameter(description="False leaves out users' text.")] = True,
    old_size: Annotated[
        int | None, QueryParameter(ge=1, le=_MOST, description="An old checkpoint's size, to prove consistency with.")
    ] = None,
    other_systems: Annotated[
        bool,
        QueryParameter(description="Adds other systems' scorecards and gold pairs, and comparisons with them."),
    ] = False,
) -> Stream:
    """Export an evidence bundle: one zip, which `groundscore audit verify` checks offline.

    It seals what is pending first. The export is itself an event, and the service keeps no copy.

    A run takes four of a bundle's 250,000 events, and one more for each batch of LLM calls. The export is refused if
    the database lacks any of a run's items. Even without text, a bundle holds item ids, tags and judge prompts, and the
    label, id and tags of every gold pair that measured the judge.
    """
    period = {"since": in_utc(since), "until": in_utc(until)}
    contents = {"text": text, "old_size": old_size, "other_systems": other_systems}
    scope = convert({"run": run, "system": system, **contents, **period}, BundleRequest)
    return await bundle_response(services, caller, scope)


@post("/v1/audit/check", status_code=200, opt=needs(Permission.AUDIT, example={"keys": []}))
async def check_trail(services: App, caller: Who, payload: Payload[CheckRequest]) -> Verification:
    """Check the whole project in the live database, as a bundle is checked.

    It also checks that no event is missing from the log, that no record was added without an event, that each run's
    options are those on record, and that the keys that pair answers follow from their questions. It does not cover
    working state, such as a run's status, cached verdicts, budgets, keys' names and roles, and a gate's worse answers
    past the first 100. Its memory grows with the number of runs.
    """
    return await check_database(services.db, services.settings, caller, payload)


async def bundle_response(backend: Backend, caller: Caller, scope: BundleRequest) -> Stream:
    """The download of a bundle. It is whole before its first byte is sent, in a temporary file with no name."""
    with ExitStack() as stack:
        file = stack.enter_context(tempfile.TemporaryFile())
        quoted = await export_bundle(backend.db, backend.settings, caller, scope, file)
        stack.pop_all()

    async def chunks() -> AsyncGenerator[bytes]:
        with file:
            file.seek(0)
            async for piece in made_in_thread(iter(lambda: file.read(PIECE_BYTES), b"")):
                yield piece

    response = download(backend.db, caller, chunks(), f"{scope.run or 'evidence'}.zip", _ZIP, quoted)
    response.set_header("Content-Length", str(file.tell()))
    return response


def _cells(event: TrailEvent) -> tuple[int | str | None, ...]:
    data = msgspec.json.encode(event.data).decode()
    names = event.actor_name, event.subject_name, event.signer
    return event.index, event.id, event.at.isoformat(), event.actor, event.type, event.subject, data, *names
