"""Erasing users' text, on request or after a period, and legal holds that prevent it."""

from litestar import delete, get, post, put
from litestar.params import FromPath

from groundscore_application.access import Permission
from groundscore_application.audit import erasure, holds, retention
from groundscore_schemas.common import Page
from groundscore_schemas.erasure import Erasure, ErasureRequest, Hold, HoldRequest, Retention
from groundscore_service.auth import needs
from groundscore_service.context import After, Db, Limit, Payload, Who


@post("/v1/erasures", status_code=200, opt=needs(Permission.ADMINISTER, example={"tags": {"customer": "c-1042"}}))
async def erase_text(db: Db, caller: Who, payload: Payload[ErasureRequest]) -> Erasure:
    """Erase items' text from everywhere it is kept, for good.

    Labels, scores, item ids and tags stay, and proofs still verify. A legal hold refuses the whole request.

    It removes an item's question, answer, sources and reference, the text in its verdicts, the judge's replies, cached
    verdicts, and the warnings that name unknown fields. It follows the item into gold sets, meta-evaluations, pairwise
    runs and runs judged again, and from such a copy back to its original. Text that a judge returns afterwards is
    dropped, and a download that is under way breaks off. By tags, or by id with `all_runs`, it also reaches waiting
    traces and drops their later spans.

    Erasing a gold version takes its guideline and its imported pairs. Pairs that were drawn from a run go with that
    run's items, and a guideline that was frozen into a gold version goes with that version.
    """
    return await erasure.erase(db, caller, payload)


@get("/v1/retention", opt=needs(Permission.VIEW))
async def get_retention(db: Db, caller: Who) -> Retention:
    """Get how long text is kept."""
    return await retention.get_retention(db, caller.project_id)


@put("/v1/retention", opt=needs(Permission.ADMINISTER, example={"days": 365}))
async def set_retention(db: Db, caller: Who, payload: Payload[Retention]) -> Retention:
    """Set how long text is kept.

    It applies to past runs too: text that is already older is erased within minutes.

    It is checked every 10 minutes, and is suspended for whatever a legal hold covers.
    """
    return await retention.set_retention(db, caller, payload)


@post("/v1/holds", opt=needs(Permission.ADMINISTER, example={"reason": "Dispute 2027-014"}))
async def place_hold(db: Db, caller: Who, payload: Payload[HoldRequest]) -> Hold:
    """Place a legal hold on a run or on the whole project.

    A hold on a run covers its items and their copies, and its samples, sign-offs and decisions.
    """
    return await holds.place_hold(db, caller, payload)


@get("/v1/holds", opt=needs(Permission.AUDIT))
async def list_holds(db: Db, caller: Who, limit: Limit = 100, after: After = None) -> Page[Hold]:
    """List legal holds, released ones included."""
    return await holds.list_holds(db, caller, limit, after)


@delete("/v1/holds/{hold_id:str}", status_code=200, opt=needs(Permission.ADMINISTER))
async def release_hold(db: Db, caller: Who, hold_id: FromPath[str]) -> Hold:
    """Release a legal hold."""
    return await holds.release_hold(db, caller, hold_id)
