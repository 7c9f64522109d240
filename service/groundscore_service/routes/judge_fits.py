"""Fit the local judge to a gold set."""

import time

import msgspec
from litestar import get, post
from litestar.params import FromPath

from groundscore_application.access import Permission
from groundscore_application.judges.fit_reports import get_fit
from groundscore_application.judges.fitting import start_fit
from groundscore_application.keys import refuse_if_revoked
from groundscore_application.runs.records import get_run
from groundscore_schemas.fits import FitRequest, JudgeFit
from groundscore_service.auth import needs
from groundscore_service.context import AnyRequest, App, IdempotencyKey, Payload, Prefer, Who
from groundscore_service.submission import idempotency_of, wait_seconds


@post("/v1/judge-fits", status_code=202, opt=needs(Permission.ADMINISTER, example={"name": "ours", "gold": "support"}))
async def start_judge_fit(
    request: AnyRequest,
    services: App,
    caller: Who,
    payload: Payload[FitRequest],
    idempotency_key: IdempotencyKey = None,
) -> JudgeFit:
    """Calibrate `local` on half of a gold version, save it under a name, and measure it on the other half.

    Both measurements go through the ordinary queue. A name that exists gets its next version.

    The version needs 30 distinct pairs, with 5 `SUPPORTED` and 5 not, in groups that allow halves of at least 10 pairs
    with both kinds. The split is always the same, keeps groups and copies together, and balances languages and labels.
    The work takes as long as judging the set one and a half times.

    The fitted judge passes a statement when `scale * log_odds + shift` is at least 0. The two numbers come from a
    logistic regression, with normal priors of standard deviation 0.5 on the scale's logarithm and 1 on the shift. A
    language with 30 fitted pairs, 5 of each kind, gets numbers of its own. The outcome is `helped` if the paired 95%
    interval of the gain in kappa is above 0, `unclear` if the gain could be chance, and otherwise `did_not_help`. The
    judge is saved whatever the outcome.

    No meta-evaluation of the fitted judge, or of a panel or cascade that holds it, counts the fitted pairs or others in
    their groups. A pair is known in any set by its claim and sources. Once its text is erased, it is known only in its
    own set, by its id.
    """
    idempotency = idempotency_of(request, idempotency_key, msgspec.json.encode(payload))
    return await get_fit(services.db, caller, await start_fit(services, caller, payload, idempotency))


@get("/v1/judge-fits/{fit_id:str}", opt=needs(Permission.VIEW))
async def get_judge_fit(services: App, caller: Who, fit_id: FromPath[str], prefer: Prefer = None) -> JudgeFit:
    """Get a fit's progress, its judge, and whether fitting helped.

    With `Prefer: wait=N`, waits for it to end or pause.
    """
    deadline = time.monotonic() + (wait_seconds(prefer) or 0)
    fit = await get_fit(services.db, caller, fit_id)
    while fit.status == "running" and (seconds := deadline - time.monotonic()) > 0:
        run = await get_run(services.db, caller.project_id, fit.latest_evaluation.run_id)
        await services.watcher.wait(caller.project_id, run, seconds)
        await refuse_if_revoked(services.db, caller)
        earlier, fit = fit, await get_fit(services.db, caller, fit_id)
        if fit.latest_evaluation.id == earlier.latest_evaluation.id:
            break
    return fit
