"""Which runs and events go into a bundle."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import msgspec

from groundscore_application.audit.snapshot import Snapshot
from groundscore_application.database import Connection, Queryable
from groundscore_application.runs.kinds import COPIES_NO_GOLD_SET, HAS_ANSWERS, IS_STANDALONE
from groundscore_application.runs.records import get_run
from groundscore_core.audit.archive import MOST_EVENTS
from groundscore_schemas.audit import Event
from groundscore_schemas.bundles import BundleRequest
from groundscore_schemas.errors import Conflict, NotFound, TooLarge
from groundscore_schemas.messages import coded

HISTORY_RUNS = 100

_EVENTS_A_RUN = 4
_TOO_MANY = coded(
    "bundle_too_large", "A bundle holds at most {limit:,} events. Choose a shorter period.", limit=MOST_EVENTS
)

# The runs that an event names, unless they are of the system $4. Runs that name no system are of one system only where
# a gate says so, and the runs of a vendor report never are.
_OTHER_SYSTEMS = rf"""
    SELECT id FROM runs WHERE id = ANY(named) AND {HAS_ANSWERS} AND (
        system IS DISTINCT FROM $4 OR type LIKE 'vendor\_report.%'
        OR (system IS NULL AND type !~ '^(gate|run|scorecard|signoff)\.')
    )
"""
_DRAWN_FROM = """
    SELECT id FROM runs WHERE project_id = $1 AND (system = $2) IS NOT TRUE
        AND id IN (SELECT run_id FROM samples WHERE project_id = $1)
"""
# The trust in the judge cannot be verified without these, whichever run its gold set was drawn from.
_NEEDED = ("gold.", "meta_evaluation.", "judge.", "text.erased")

_decode_event = msgspec.json.Decoder(Event).decode


class SealedEvent(NamedTuple):
    position: int
    body: bytes
    event: Event


async def runs_in(db: Queryable, project_id: str, request: BundleRequest) -> list[str]:
    """The ids of the ended runs that a bundle is asked for."""
    if request.run:
        run = await get_run(db, project_id, request.run)
        if run.finished_at is None:
            message = coded(
                "run_not_sealed",
                "The run is {status}. Its results are sealed when it ends: wait, or cancel it.",
                status=run.status,
            )
            raise Conflict(message)
        return [run.id]
    rows = await db.fetch(
        f"""
        SELECT id FROM runs
        WHERE project_id = $1 AND system = $2 AND {COPIES_NO_GOLD_SET} AND finished_at IS NOT NULL
            AND created_at >= coalesce($3::timestamptz, '-infinity')
            AND created_at < coalesce($4::timestamptz, 'infinity')
        ORDER BY id LIMIT $5
        """,
        project_id,
        request.system,
        request.since,
        request.until,
        MOST_EVENTS,
    )
    if not rows:
        message = coded(
            "no_run_in_period", "The system {system!r} has no ended run in that period.", system=str(request.system)
        )
        raise NotFound(message)
    if len(rows) * _EVENTS_A_RUN > MOST_EVENTS:
        raise TooLarge(_TOO_MANY)
    return [row["id"] for row in rows]


async def is_sealed(conn: Connection, project_id: str, runs: list[str]) -> bool:
    """Whether the log covers all that these runs now show. Other events that are still pending are left out."""
    return not await conn.fetchval(
        """
        SELECT true FROM pending_events pending JOIN events ON id = event_id
        WHERE pending.project_id = $1
            AND (type = 'text.erased' OR (subject = ANY($2) AND type ~ '^(run|scorecard|calls)\\.'))
        """,
        project_id,
        runs,
    )


class Scope:
    """The events that name the runs, and in turn the events of every record that those name.

    Without `other_systems`, it leaves out each record that names a run of another system.
    """

    def __init__(self, snapshot: Snapshot, log_size: int, runs: list[str], *, other_systems: bool) -> None:
        self._snapshot, self._log_size, self._other_systems = snapshot, log_size, other_systems
        self._runs, self._followed, self._left_out = set(runs), set(runs), set[str]()
        self._system = snapshot.fetch("SELECT system FROM runs WHERE id = $1", runs[0])[0][0]
        self.events: dict[str, SealedEvent] = {}
        judges = snapshot.fetch("SELECT DISTINCT judge_version_id FROM runs WHERE id = ANY($1)", runs)
        earlier = self._earlier_runs(runs)
        named = self._add("ids_in(body) && $3", runs)
        # Every measurement of the judge, and not only the one that the scorecard cites.
        named |= self._add("ids_in(body) && $3 AND type LIKE 'meta\\_evaluation.%'", [row[0] for row in judges])
        named |= self._add("ids_in(body) && $3 AND type ~ '^(gate|baseline|signoff)\\.'", earlier)
        self._follow(named.union(earlier))

    def in_order(self) -> list[SealedEvent]:
        return sorted(self.events.values(), key=lambda sealed: sealed.position)

    def withheld_runs(self) -> set[str]:
        """The runs of other systems that gold pairs were drawn from."""
        if self._other_systems:
            return set()
        return {
            run_id for (run_id,) in self._snapshot.fetch(_DRAWN_FROM, self._snapshot.project_id, self._system)
        } - self._runs

    def add_erasures(self, origins: Iterable[str]) -> list[Event]:
        """Add the erasures of these origins, and return those that were not yet in the scope."""
        known = set(self.events)
        self._add("subject = ANY($3) AND type = 'text.erased'", list(origins))
        return [sealed.event for event_id, sealed in self.events.items() if event_id not in known]

    def _follow(self, named: set[str]) -> None:
        while fresh := named - self._followed:
            self._followed |= fresh
            other_runs = {name for name in fresh if name.startswith("run_")}
            # Another run comes as history only. Following it further would pull in the whole project.
            self._add("subject = ANY($3) AND type IN ('run.created', 'run.finished', 'scorecard.revised')", other_runs)
            named = self._add("subject = ANY($3) AND type NOT LIKE '%.exported'", fresh - other_runs)

    def _add(self, condition: str, ids: Collection[str]) -> set[str]:
        """Adds the events that match, and gives the ids that they name."""
        named: set[str] = set()
        query = f"""
            SELECT index, body, named, ARRAY({_OTHER_SYSTEMS})
            FROM events JOIN log_entries ON event_id = id, ids_in(body) AS named
            WHERE events.project_id = $1 AND index < $2 AND {condition} ORDER BY index
        """
        rows = self._snapshot.stream(query, self._snapshot.project_id, self._log_size, ids, self._system)
        for index, body, ids_named, runs_named in rows:
            event = _decode_event(body)
            others = set() if self._other_systems else set(runs_named) - self._runs
            needed = event.subject in self._runs or event.type.startswith(_NEEDED)
            if not needed and (others or event.subject in self._left_out):
                self._left_out.add(event.subject)
                continue
            self.events.setdefault(event.id, SealedEvent(index, body, event))
            named.update(name for name in ids_named if name not in others and not name.startswith(("evt_", "calls_")))
            if len(self.events) > MOST_EVENTS:
                raise TooLarge(_TOO_MANY)
        return named

    def _earlier_runs(self, runs: list[str]) -> list[str]:
        rows = self._snapshot.fetch(
            f"""
            SELECT id FROM runs
            WHERE project_id = $1 AND system = (SELECT system FROM runs WHERE id = $2)
                AND {IS_STANDALONE} AND id < $2
            ORDER BY id DESC LIMIT $3
            """,
            self._snapshot.project_id,
            runs[0],
            HISTORY_RUNS,
        )
        return [row["id"] for row in rows]
