"""Where a sample stands, and how much of that a caller may see."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import asyncpg
import msgspec

from groundscore_application.access import Caller, Permission
from groundscore_application.database import Connection, Queryable, lock
from groundscore_application.gold.annotators import Annotator, load_annotators
from groundscore_application.gold.population import erased_among
from groundscore_application.gold.words import get_words
from groundscore_application.listing import Listing, ListQuery, fetch_page, with_data
from groundscore_core.gold.consensus import Consensus, Votes, agreement_of, consensus
from groundscore_core.gold.tasks import implied, narrower_tasks
from groundscore_schemas.common import Label, Page
from groundscore_schemas.errors import Conflict, Forbidden, NotFound
from groundscore_schemas.messages import coded
from groundscore_schemas.samples import Agreement, Progress, Sample, SampledItem, Task

_ITEMS = msgspec.json.Decoder(list[SampledItem])
_TASKS = msgspec.json.Decoder(list[Task])

# An erased name has no body, so nothing finds it.
_NAME = """(
    SELECT (SELECT convert_from(body, 'UTF8') FROM texts WHERE digest = name_digest LIMIT 1) FROM sample_changes
    WHERE sample_id = entry.id AND name_digest IS NOT NULL ORDER BY id DESC LIMIT 1
)"""
_RUN_NAME = "(SELECT nullif(concat_ws(' ', system, version), '') FROM runs WHERE id = entry.run_id)"
SAMPLES = Listing(
    "SELECT * FROM samples WHERE project_id = $1 AND ($2::text IS NULL OR run_id = $2)",
    searched=(_NAME, _RUN_NAME, "run_id"),
    sorts={"created": "id", "name": f"lower(coalesce({_NAME}, {_RUN_NAME}))"},
)


@dataclass
class SampleState:
    """A sample with everything that has been done to it: labels, rulings, erasures and changes."""

    row: asyncpg.Record
    items: list[SampledItem]
    tasks: list[Task]
    guideline: str | None
    annotators: list[Annotator]
    settlements: dict[int, asyncpg.Record]
    erased: set[int]
    name: str | None
    closed: bool

    @property
    def numbers(self) -> range:
        return range(1, len(self.tasks) + 1)

    def task(self, number: int) -> Task:
        return self.tasks[number - 1]

    def tasks_left(self, done: Container[int] = ()) -> list[int]:
        """The numbers of the tasks that are not `done`, without those of erased items, which nobody can label."""
        numbered = enumerate(self.tasks, 1)
        return [number for number, task in numbered if number not in done and task.position not in self.erased]

    @cached_property
    def narrower(self) -> dict[int, list[int]]:
        return narrower_tasks(self.tasks)

    def implied_for(self, annotator: Annotator) -> dict[int, int]:
        return implied(self.narrower, annotator.labels)

    def left_for(self, annotator: Annotator) -> list[int]:
        return self.tasks_left(annotator.labels.keys() | self.implied_for(annotator).keys())

    def progress(self, annotator: Annotator) -> Progress:
        return Progress(
            id=annotator.id,
            actor=annotator.actor,
            name=annotator.name,
            labelled=len(annotator.labels),
            tasks=len(self.tasks),
            final=annotator.final,
            last_task=next(reversed(annotator.labels), None),
            left=len(self.left_for(annotator)),
            late=annotator.late,
            key_revoked=annotator.key_revoked,
            key_name=annotator.key_name,
        )

    @property
    def votes(self) -> Votes:
        """The labels that count and that others may see: those that were handed in, and in time."""
        return {each.id: each.labels for each in self.annotators if each.id and each.final and not each.late}

    @cached_property
    def consensus(self) -> Consensus:
        settled = {task: Label(row["label"]) for task, row in self.settlements.items()}
        found = consensus(self.numbers, self.votes, settled, self.row["labels_per_task"], self.narrower)
        # Nobody can label an erased item, so the sample doesn't wait for it.
        for waiting in (found.unsettled, found.short):
            waiting[:] = [task for task in waiting if self.task(task).position not in self.erased]
        return found

    @cached_property
    def agreement(self) -> Agreement | None:
        return agreement_of(self.tasks, self.votes)

    @property
    def status(self) -> Literal["labelling", "disputed", "labelled"]:
        return "labelling" if self.consensus.short else "disputed" if self.consensus.unsettled else "labelled"

    def annotator(self, caller: Caller, name: str | None = None) -> Annotator:
        """The caller, or the person that an admin acts for. One who has not begun has no id yet."""
        name = (name or "").strip() or None
        if name:
            caller.require(Permission.ADMINISTER)
        for each in self.annotators:
            if (each.name == name) if name else (each.actor == caller.actor and not each.named):
                return each
        return Annotator(None, caller.actor, name, named=name is not None)

    def is_open_to(self, caller: Caller) -> bool:
        """Whether the caller may see others' labels: not while labels of its own can still count."""
        if self.status != "labelling" or not caller.may(Permission.LABEL):
            return True
        own = self.annotator(caller)
        return own.final or (not own.labels and caller.may(Permission.INSPECT))

    def require_open_to(self, caller: Caller) -> None:
        if not self.is_open_to(caller):
            message = coded(
                "labelling_is_blind",
                "Labelling is blind: hand in your own labels as final before you see anyone else's.",
            )
            raise Forbidden(message)

    def refuse_if_closed(self) -> None:
        if self.closed:
            raise Conflict(coded("sample_closed", "This sample is closed. A submitter or an admin can reopen it."))


def items_of(row: asyncpg.Record) -> list[SampledItem]:
    return _ITEMS.decode(row["items"])


async def sample_row(db: Queryable, project_id: str, sample_id: str) -> asyncpg.Record:
    query = "SELECT * FROM samples WHERE project_id = $1 AND id = $2"
    row = await db.fetchrow(query, project_id, sample_id) if sample_id.isprintable() else None
    if row is None:
        raise NotFound(coded("no_sample", "There is no sample {id!r} in this project.", id=sample_id))
    return row


async def line_of(db: Queryable, sample: asyncpg.Record) -> list[asyncpg.Record]:
    """A sample's line: the samples that extend one another, this one among them, oldest first."""
    return await db.fetch("SELECT * FROM samples WHERE line = $1 ORDER BY id", sample["line"])


async def lock_line(conn: Connection, sample: asyncpg.Record) -> None:
    """Lock a sample together with all that it extends or that extend it, since they share a correction."""
    await lock(conn, f"samples {sample['line']}")


async def load_state(db: Queryable, project_id: str, sample_id: str) -> SampleState:
    return await state_of(db, await sample_row(db, project_id, sample_id))


async def locked_state(conn: Connection, caller: Caller, sample_id: str) -> SampleState:
    row = await sample_row(conn, caller.project_id, sample_id)
    await lock_line(conn, row)
    return await state_of(conn, row)


async def state_of(db: Queryable, row: asyncpg.Record) -> SampleState:
    changes = await db.fetch("SELECT * FROM sample_changes WHERE sample_id = $1 ORDER BY id DESC", row["id"])
    name = next((each["name_digest"] for each in changes if each["name_digest"]), None)
    closed = next((each["closed"] for each in changes if each["closed"] is not None), False)
    words = await get_words(db, row["project_id"], [row["guideline_digest"], name])
    settlements = await db.fetch("SELECT * FROM settlements WHERE sample_id = $1 ORDER BY sequence", row["id"])
    items = items_of(row)
    return SampleState(
        row,
        items,
        _TASKS.decode(row["tasks"]),
        words.get(row["guideline_digest"]),
        await load_annotators(db, row),
        {settlement["task"]: settlement for settlement in settlements},
        await erased_among(db, row["run_id"], [item.position for item in items]),
        words.get(name),
        closed,
    )


async def get_sample(db: Queryable, caller: Caller, sample_id: str) -> Sample:
    return _shown(await load_state(db, caller.project_id, sample_id), caller)


async def list_samples(db: Queryable, caller: Caller, query: ListQuery, run_id: str | None = None) -> Page[Sample]:
    """A page of samples, by default newest first."""
    page = await fetch_page(db, SAMPLES, query, caller.project_id, run_id)
    return with_data(page, [_shown(await state_of(db, row), caller) for row in page.data])


async def sampled_items(db: Queryable, caller: Caller, sample_id: str) -> list[SampledItem]:
    """The sample's items. They are not for reviewers: which are hard cases would hint at the judge's labels."""
    return items_of(await sample_row(db, caller.project_id, sample_id))


def _shown(state: SampleState, caller: Caller) -> Sample:
    row, is_open = state.row, state.is_open_to(caller)
    return Sample(
        id=row["id"],
        run_id=row["run_id"],
        status=state.status,
        seed=row["seed"],
        strata=msgspec.json.decode(row["strata"]),
        extends=row["extends"],
        random_items=sum(item.probability is not None for item in state.items),
        hard_items=sum(item.hard is not None for item in state.items),
        tasks=len(state.tasks),
        labels_per_task=row["labels_per_task"],
        labelled_by=row["labelled_by"],
        guideline=state.guideline,
        annotators=[state.progress(annotator) for annotator in state.annotators],
        tasks_short_of_labels=len(state.consensus.short),
        open_disputes=len(state.consensus.unsettled) if is_open else None,
        agreement=state.agreement if is_open else None,
        created_by=row["created_by"],
        created_at=row["created_at"],
        name=state.name,
        closed=state.closed,
    )
