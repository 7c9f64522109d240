"""Labelled pairs in immutable versions. A version is named by its id, by `NAME@NUMBER`, or by its set's name."""

from typing import Annotated

from litestar import get, post
from litestar.params import FromPath, QueryParameter

from groundscore_application.access import Permission
from groundscore_application.gold import sets
from groundscore_application.gold.freezing import freeze
from groundscore_application.threads import off_loop
from groundscore_core.gold.intake import read_import
from groundscore_schemas.common import Page
from groundscore_schemas.gold import (
    GoldDiff,
    GoldImport,
    GoldSet,
    GoldVersion,
    PostedGoldPair,
    RetireRequest,
    ShownPair,
)
from groundscore_service.auth import needs
from groundscore_service.bodies import read_body
from groundscore_service.context import After, AnyRequest, Db, Limit, Payload, Who
from groundscore_service.listing import Listed, list_parameters

_PAIR = {"id": "p1", "claim": "Dogs travel free.", "source": "A dog's ticket costs 2 euros.", "label": "NOT_SUPPORTED"}


@post(
    "/v1/gold-versions",
    opt=needs(Permission.SUBMIT, body=GoldImport[PostedGoldPair], example={"name": "support", "pairs": [_PAIR]}),
)
async def import_gold(request: AnyRequest, db: Db, caller: Who) -> GoldVersion:
    """Import labelled pairs as a gold set's next version.

    If the set already has a version with this content, that one is given. A bad pair refuses them all.

    A claim is judged as it stands, and is not split into sentences. Pairs without an id are numbered from 1, or on from
    those appended to. By default, the pairs of one claim are a group. The guideline carries over unless another is
    given. Labels that a model gave, or that were flagged, keep that status under any name until an admin retires the
    sets that hold them.

    With `append`, a pair that has the id of an earlier one relabels it, and must have the same text. A pair without an
    id, or from a sample, relabels the one that has its text.

    In a file, several sources may be columns such as `source_1`, and `stratum`, `type`, `risk`, `model` and
    `model_family` are tags without a prefix. If there is no other source column, `context` is the source, but
    `claim_context` never is. A context is a list, or has one entry on each line.
    """
    body = await read_body(request)
    return await freeze(db, caller, await off_loop(len(body), read_import, body))


@get("/v1/gold-sets", opt=needs(Permission.VIEW), dependencies=list_parameters(sets.GOLD_SETS.orders, "the id or name"))
async def list_gold_sets(db: Db, caller: Who, wanted: Listed) -> Page[GoldSet]:
    """List gold sets, with each version's age and uses."""
    return await sets.list_sets(db, caller, wanted)


@get("/v1/gold-sets/{name:str}", opt=needs(Permission.VIEW))
async def get_gold_set(db: Db, caller: Who, name: FromPath[str]) -> GoldSet:
    """Get a gold set with its versions."""
    return await sets.get_set(db, caller, name)


@post(
    "/v1/gold-sets/{name:str}/retire",
    status_code=200,
    opt=needs(Permission.ADMINISTER, example={"reason": "The product that it covered was withdrawn."}),
)
async def retire_gold_set(db: Db, caller: Who, name: FromPath[str], payload: Payload[RetireRequest]) -> GoldSet:
    """Retire a gold set, for good.

    Its meta-evaluations stay on record, but no longer pass or fail any judge.
    """
    return await sets.retire_set(db, caller, name, payload.reason)


@get("/v1/gold-versions/{gold:str}", opt=needs(Permission.VIEW))
async def get_gold_version(db: Db, caller: Who, gold: FromPath[str]) -> GoldVersion:
    """Get a gold version."""
    return await sets.find_version(db, caller.project_id, gold)


@get("/v1/gold-versions/{gold:str}/pairs", opt=needs(Permission.INSPECT))
async def list_gold_pairs(
    db: Db, caller: Who, gold: FromPath[str], limit: Limit = 100, after: After = None
) -> Page[ShownPair]:
    """List a gold version's pairs."""
    return await sets.list_pairs(db, caller, gold, limit, after)


@get("/v1/gold-versions/{gold:str}/diff", opt=needs(Permission.INSPECT))
async def diff_gold_versions(
    db: Db,
    caller: Who,
    gold: FromPath[str],
    against: Annotated[
        str | None, QueryParameter(description="A version of its set. By default, the one before.")
    ] = None,
) -> GoldDiff:
    """Show what a version changed, calling out removed hard cases and changed labels.

    Text that two samples took from different runs counts as different, unless the second sample was appended.
    """
    return await sets.diff_versions(db, caller, gold, against)
