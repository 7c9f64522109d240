"""The answers behind an alert, or behind a point of a monitor's chart."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from itertools import compress

import asyncpg
import msgspec

from groundscore_application.access import Caller
from groundscore_application.database import Queryable
from groundscore_application.listing import ListQuery, Orders, converted, cut_page, page_from_cursor
from groundscore_application.monitors.records import get_monitor
from groundscore_application.pages import first_page
from groundscore_application.runs.browsing import TALLY_COLUMNS
from groundscore_application.runs.details import ItemPlace, details_at, sizes_at
from groundscore_application.runs.text_search import search_texts
from groundscore_core.monitoring.shortfall import LEAST_SHORTFALL, Weights, falls_short, shortfall_weights
from groundscore_core.monitoring.watch import RECENT_ANSWERS
from groundscore_core.scoring.tally import plain_tally
from groundscore_schemas.common import Page
from groundscore_schemas.errors import Invalid, NotFound
from groundscore_schemas.messages import coded
from groundscore_schemas.monitors import Alert, FailingAnswer, FailingAnswers, FailureFilter, Monitor
from groundscore_schemas.results import ItemResult

ORDERS = Orders(("posted",), "-posted")
# A search or a count looks at no more failing answers than this, from the start of the list.
MOST_READ = 1_000

_ANSWER_ID = re.compile(r"(run_[0-9a-f]+)-([0-9]{1,9})")
_INSTANT = timedelta(microseconds=1)


async def list_failures(
    db: Queryable, caller: Caller, reference: str, only: FailureFilter, query: ListQuery
) -> FailingAnswers:
    monitor = await get_monitor(db, caller, reference)
    if only.alert:
        only = await _of_alert(db, monitor, only)
    metrics = _metrics(monitor, only.metric)
    weights = [shortfall_weights(metric, monitor.thresholds[metric]) for metric in metrics]
    _, newest_first = ORDERS.chosen(query)
    walk = partial(_failing, db, monitor, only, weights)
    start = await walk(MOST_READ + 1, None, newest_first) if query.words or query.count else {}
    listed = list(start)[:MOST_READ]
    if query.words:
        found = start
        listed = list(compress(listed, [each async for part in search_texts(db, listed, query) for each in part]))
        by_id = {_id(place): place for place in listed}
        near = converted(cut_page(list(by_id), replace(query, limit=query.limit + 1)), by_id.__getitem__).data
        nearest = near[::-1] if query.before else near
    elif query.count and not query.cursor:
        found, nearest = start, list(start)
    else:
        cursor = await _cursor(db, monitor, query.cursor)
        found = await walk(query.limit + 1, cursor, newest_first != bool(query.before))
        nearest = list(found)
    page = await _sized_page(db, nearest, query)
    if query.words or query.count:
        page.total, page.total_is_partial = len(listed), len(start) > MOST_READ
        page.offset = listed.index(page.data[0]) if page.data and page.data[0] in listed else None
    details = await details_at(db, page.data)
    answers = [FailingAnswer(details[at].item, details[at].result, _id(at), at.run_id, found[at]) for at in page.data]
    return FailingAnswers(metrics, only.since, only.until, answers, page.has_more, **page.place())


def _id(place: ItemPlace) -> str:
    return f"{place.run_id}-{place.position}"


async def _sized_page(db: Queryable, nearest_first: list[ItemPlace], query: ListQuery) -> Page[ItemPlace]:
    places = nearest_first[: query.limit]
    sizes = await sizes_at(db, places)
    return page_from_cursor(nearest_first, query, len(first_page(places, [sizes[place] for place in places])))


def _metrics(monitor: Monitor, chosen: str | None) -> list[str]:
    if chosen and chosen not in monitor.thresholds:
        message = coded(
            "metric_not_watched",
            "The monitor does not watch {metric!r}. Choose from: {known}.",
            metric=chosen[:100],
            known=list(monitor.thresholds),
        )
        raise Invalid(message)
    return [chosen] if chosen else list(monitor.thresholds)


async def _cursor(db: Queryable, monitor: Monitor, after: str | None) -> tuple[datetime, str, int] | None:
    if not after:
        return None
    named = _ANSWER_ID.fullmatch(after)
    query = "SELECT posted_at FROM monitor_runs WHERE monitor_id = $1 AND run_id = $2"
    if not named or not (posted_at := await db.fetchval(query, monitor.id, named[1])):
        raise Invalid(coded("after_names_no_answer", "`after` is not the id of one of this monitor's answers."))
    return posted_at, named[1], int(named[2])


async def _failing(
    db: Queryable,
    monitor: Monitor,
    only: FailureFilter,
    weights: list[Weights],
    limit: int,
    cursor: tuple[datetime, str, int] | None,
    newest_first: bool,
) -> dict[ItemPlace, datetime]:
    """The failing answers beyond the cursor, each with the time of its post: at least `limit`, if there are so many."""
    beyond, order = ("<", "DESC") if newest_first else (">", "ASC")
    # A cascade's weight bends the stored tally of an answer that it escalated, so such an answer's labels are read.
    escalated = f"{TALLY_COLUMNS['escalated']} <> 0"
    query = f"""
        SELECT posted_at, run_id, position, labels FROM monitor_runs AS post, LATERAL (
            SELECT position, CASE WHEN {escalated} THEN labels END AS labels FROM results
            WHERE run_id = post.run_id AND scored AND ({" OR ".join([escalated, *map(_short_in_sql, weights)])})
                AND (post.run_id IS DISTINCT FROM $6 OR position {beyond} $7)
            ORDER BY position {order} LIMIT $2
        ) AS failing
        WHERE monitor_id = $1
            AND ($3::timestamptz IS NULL OR posted_at >= $3) AND ($4::timestamptz IS NULL OR posted_at < $4)
            AND ($5::timestamptz IS NULL OR (posted_at {beyond}= $5 AND (posted_at, run_id) {beyond}= ($5, $6)))
        ORDER BY posted_at {order}, run_id {order}, position {order} LIMIT $2
    """
    found: dict[ItemPlace, datetime] = {}
    while len(found) < limit:
        rows = await db.fetch(query, monitor.id, limit, only.since, only.until, *(cursor or (None, None, None)))
        found |= {ItemPlace(row["run_id"], row["position"]): row["posted_at"] for row in rows if _fails(row, weights)}
        if len(rows) < limit:
            break
        cursor = rows[-1]["posted_at"], rows[-1]["run_id"], rows[-1]["position"]
    return found


def _short_in_sql(weights: Weights) -> str:
    return " + ".join(f"{weight} * {TALLY_COLUMNS[name]}" for name, weight in weights.items()) + f" > {LEAST_SHORTFALL}"


def _fails(row: asyncpg.Record, weights: list[Weights]) -> bool:
    if row["labels"] is None:
        return True
    counts = plain_tally(msgspec.json.decode(row["labels"], type=ItemResult))
    return any(falls_short(counts, each) for each in weights)


async def _of_alert(db: Queryable, monitor: Monitor, only: FailureFilter) -> FailureFilter:
    """The filter for an alert: from the answers that led to it until its recovery.

    A recovery stands for the alert that it ended.
    """
    if only.metric or only.since or only.until:
        raise Invalid(coded("alert_or_period", "Give an `alert`, or a metric and a period, but not both."))
    body = await db.fetchval("SELECT body FROM alerts WHERE monitor_id = $1 AND id = $2", monitor.id, only.alert)
    if body is None:
        raise NotFound(coded("no_alert", "This monitor has no alert {id!r}.", id=str(only.alert)))
    alert = msgspec.json.decode(body, type=Alert)
    other = await _other_end(db, alert)
    raised, ended = (alert, other) if alert.kind == "alerted" else (other or alert, alert)
    until = await _posted_at(db, ended) + _INSTANT if ended else None
    return FailureFilter(metric=alert.metric, since=await _lead_up(db, raised), until=until)


async def _other_end(db: Queryable, alert: Alert) -> Alert | None:
    """The recovery that ended an alert, or the alert that a recovery ended. For one metric they alternate."""
    beyond = "id > $2 ORDER BY id" if alert.kind == "alerted" else "id < $2 ORDER BY id DESC"
    body = await db.fetchval(
        f"""
        SELECT body FROM alerts
        WHERE monitor_id = $1 AND convert_from(body, 'UTF8')::json ->> 'metric' = $3 AND {beyond} LIMIT 1
        """,
        alert.monitor_id,
        alert.id,
        alert.metric,
    )
    return msgspec.json.decode(body, type=Alert) if body else None


async def _lead_up(db: Queryable, alert: Alert) -> datetime:
    """The time of the first of the recent answers that led up to an alert."""
    since, answers = await _posted_at(db, alert), 0
    query = """
        SELECT posted_at, answers FROM monitor_runs
        WHERE monitor_id = $1 AND posted_at < $2 ORDER BY posted_at DESC LIMIT $3
    """
    for post in await db.fetch(query, alert.monitor_id, since, RECENT_ANSWERS):
        if answers < RECENT_ANSWERS:
            since, answers = post["posted_at"], answers + post["answers"]
    return since


async def _posted_at(db: Queryable, alert: Alert) -> datetime:
    posted_at: datetime = await db.fetchval("SELECT posted_at FROM monitor_runs WHERE run_id = $1", alert.run_id)
    return posted_at
