"""Each person's labels in a sample, from the batches that they gave."""

from dataclasses import dataclass, field

import asyncpg

from groundscore_application.database import Queryable
from groundscore_application.gold.words import get_words
from groundscore_schemas.common import Label


@dataclass
class Annotator:
    """One person who labels a sample, and their labels.

    `labels` is in the order given, and `batches` has the batch that last gave each or took it back. `named` outlasts
    the erasure of `name`. `earlier_keys` are those whose labels were transferred to `actor`.
    """

    id: str | None
    actor: str
    name: str | None = None
    named: bool = False
    key_revoked: bool = False
    key_name: str | None = None
    earlier_keys: set[str] = field(default_factory=set)
    final: bool = False
    late: bool = False
    sequence: int = 0
    labels: dict[int, Label] = field(default_factory=dict)
    batches: dict[int, asyncpg.Record] = field(default_factory=dict)

    def apply(self, batch: asyncpg.Record) -> None:
        self.final, self.late, self.sequence = batch["final"], batch["late"], batch["sequence"]
        for task, label in zip(batch["tasks"], batch["labels"], strict=True):
            self.labels.pop(task, None)
            self.batches[task] = batch
            if label:
                self.labels[task] = Label(label)


async def load_annotators(db: Queryable, sample: asyncpg.Record) -> list[Annotator]:
    """A sample's annotators, in the order in which they began. After a transfer, both keys are one person's."""
    batches = await db.fetch(
        """
        SELECT annotator.id, actor, name_digest, sequence, tasks, labels, final, late, sheet
        FROM annotators annotator JOIN label_batches ON annotator_id = annotator.id
        WHERE sample_id = $1 ORDER BY sequence
        """,
        sample["id"],
    )
    if not batches:
        return []
    successors: dict[str, str] = {}
    query = "SELECT from_key, to_key FROM label_transfers WHERE sample_id = $1 ORDER BY id DESC"
    for from_key, to_key in await db.fetch(query, sample["id"]):
        successors[from_key] = successors.get(to_key, to_key)
    query = "SELECT id, name, revoked_at FROM api_keys WHERE id = ANY($1)"
    keys = await db.fetch(query, {*successors.values(), *(each["actor"] for each in batches)})
    revoked = {each["id"] for each in keys if each["revoked_at"]}
    key_names = {each["id"]: each["name"] for each in keys}
    names = await get_words(db, sample["project_id"], (each["name_digest"] for each in batches))
    people: dict[str, Annotator] = {}
    for batch in batches:
        name, key = batch["name_digest"], successors.get(batch["actor"], batch["actor"])
        person = batch["id"] if name else key
        if person not in people and name:
            people[person] = Annotator(batch["id"], batch["actor"], names.get(name), named=True)
        elif person not in people:
            earlier = {old for old, new in successors.items() if new == key}
            people[person] = Annotator(
                batch["id"], key, key_revoked=key in revoked, key_name=key_names.get(key), earlier_keys=earlier
            )
        people[person].apply(batch)
    return list(people.values())
