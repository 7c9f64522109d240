"""Whatever users do, in whatever order, the audit check passes and every bundle is whole.

Each seed is a walk of random steps, held against a model of what the runs should contain. Pages, chunks and batches
are shrunk, so that a few small items cross every one of their boundaries.
"""

import json
import random
from dataclasses import dataclass, field

import pytest

from tests.audit.trail import check, export, lines_of, ok, verify
from tests.gold.support import fact, invention
from tests.support.pacing import judging_only
from tests.support.service import eventually

PAGE = 6_000
SHRUNK = {
    "groundscore_application.pages.PAGE_BYTES": PAGE,
    "groundscore_application.audit.evidence._ITEMS_AT_ONCE": 5,
    "groundscore_application.audit.evidence._RUNS_AT_ONCE": 2,
    "groundscore_application.audit.evidence._TEXTS_AT_ONCE": 3,
    "groundscore_application.audit.evidence._SCORECARDS_AT_ONCE": 2,
    "groundscore_application.audit.erasure.BATCH": 2,
    "groundscore_application.decisions.rejudging._PAGE": 5,
    "groundscore_application.runs.chunks.CHUNK_BYTES": PAGE,
    "groundscore_application.runs.chunks.FEWEST_ITEMS": 4,
    "groundscore_application.runs.lifecycle._MARKED_AT_ONCE": 3,
    "groundscore_application.runs.results._PAGE": 5,
    "groundscore_application.runs.scorecards._PAGE": 5,
    "groundscore_service.downloads.PIECE_BYTES": PAGE,
}
COUNTS = (1, 4, 5, 6, 11)
PADDINGS = (0, 0, 0, PAGE // 3, PAGE // 2, PAGE - 200, PAGE, 2 * PAGE)


@dataclass
class Posted:
    """A run, as it should be. An item's id is its own in the whole walk, except for the copies of `rejudge`."""

    id: str
    items: list[str]
    scored: set[str] = field(default_factory=set)

    @property
    def path(self):
        return f"/v1/runs/{self.id}"


class Walk:
    def __init__(self, api, seed):
        self.api, self.random = api, random.Random(seed)
        self.runs, self.erased, self.holds, self.made = [], set(), [], 0

    def new_items(self, fewest=1):
        first, self.made = self.made, self.made + max(fewest, self.random.choice(COUNTS))
        return [
            {
                "id": f"i{number}",
                "answer": f"{self.random.choice((fact, invention))(number)} [1]",
                "sources": [fact(number) + " " * self.random.choice(PADDINGS)],
            }
            for number in range(first, self.made)
        ]

    def kept(self, run):
        return [name for name in run.items if name not in self.erased]

    def listed(self, path):
        entries, query = [], {}
        while (page := ok(self.api.get(path, params=query)))["has_more"]:
            entries += page["data"]
            query = {"after": page["data"][-1]["id"]}
        return entries + page["data"]

    def finish(self, run):
        assert self.api.wait(run.id)["finished_at"]
        run.scored.update(self.kept(run))

    def post_in_parts(self):
        parts = [self.new_items() for _ in range(self.random.randint(1, 2))]
        run_id = ok(self.api.post("/v1/runs", json={"judge": "rule", "system": "bot", "items": [], "open": True}))["id"]
        for part in parts:
            ok(self.api.post(f"/v1/runs/{run_id}/items", json={"items": part, "open": part is not parts[-1]}))
        self.runs.append(Posted(run_id, [item["id"] for part in parts for item in part]))
        self.finish(self.runs[-1])

    def post_and_cancel(self):
        """The run has more than one chunk, and only the first is judged. Text may be erased while the rest waits."""
        items = self.new_items(fewest=5)
        with judging_only(1) as leased:
            run_id = ok(self.api.post("/v1/runs", json={"judge": "rule", "system": "bot", "items": items}))["id"]
            run = Posted(run_id, [item["id"] for item in items])
            scored = len(eventually(lambda: leased)[0].positions)
            eventually(lambda: ok(self.api.get(run.path))["counts"]["scored"] == scored)
            run.scored.update(run.items[:scored])
            self.runs.append(run)
            if self.random.random() < 0.5:
                self.erase(run)
            ok(self.api.post(f"{run.path}/cancel"))
            assert self.api.wait(run_id)["counts"] == {
                "items": len(items),
                "scored": scored,
                "unjudged": len(items) - scored,
            }

    def retry(self):
        run = self.random.choice([run for run in self.runs if len(run.scored) < len(run.items)] or self.runs)
        can_retry = bool(set(self.kept(run)) - run.scored)
        assert self.api.post(f"{run.path}/retry").status_code == (202 if can_retry else 409)
        self.finish(run)

    def rejudge(self):
        source = self.random.choice(self.runs)
        response = self.api.post(f"{source.path}/rejudge", json={"judge": "rule"})
        assert response.is_success == bool(self.kept(source))
        if response.is_success:
            self.runs.append(Posted(response.json()["id"], self.kept(source)))
            self.finish(self.runs[-1])

    def erase(self, run=None):
        run = run or self.random.choice(self.runs)
        names = set(self.random.sample(run.items, min(len(run.items), self.random.choice((1, 3)))))
        held = any((names - self.erased) & set(covered.items) for _, covered in self.holds)
        response = self.api.post("/v1/erasures", json={"run": run.id, "item_ids": sorted(names)})
        assert response.status_code == (409 if held else 200), response.text
        if not held:
            self.erased |= names

    def hold_or_release(self):
        if self.holds:
            ok(self.api.delete(f"/v1/holds/{self.holds.pop()[0]}"))
        else:
            run = self.random.choice(self.runs)
            self.holds.append((ok(self.api.post("/v1/holds", json={"run": run.id, "reason": "A dispute"}))["id"], run))

    def label(self):
        whole = [run for run in self.runs if len(run.scored) == len(run.items) and self.kept(run)]
        if whole:
            request = {"run_id": self.random.choice(whole).id, "size": 4, "seed": 1, "annotators": 1}
            sample = ok(self.api.post("/v1/samples", json=request))
            path = f"/v1/samples/{sample['id']}"
            tasks = self.listed(f"{path}/tasks")
            assert [task["id"] for task in tasks] == list(range(1, sample["tasks"] + 1))
            labels = [{"task": task["id"], "label": self.random.choice(("SUPPORTED", "PARTIAL"))} for task in tasks]
            ok(self.api.post(f"{path}/labels", json={"labels": labels, "final": True}))
            ok(self.api.post(f"{path}/freeze", json={"name": sample["id"].replace("_", "-")}))

    def export(self):
        run = self.random.choice(self.runs)
        expected = [(name, "scored" if name in run.scored else "unjudged", name in self.erased) for name in run.items]
        exported = map(json.loads, self.api.get(f"{run.path}/export").content.splitlines())
        for results in (exported, self.listed(f"{run.path}/items")):
            assert [(each["id"], each["status"], each.get("erased", False)) for each in results] == expected
        self.assert_whole([run], run=run.id, text=self.random.random() < 0.7)

    def assert_whole(self, runs, text, **scope):
        bundle = export(self.api, text=text, **scope)
        found = [(line["run"], line["id"], bool(line.get("text"))) for line in lines_of(bundle, "items.jsonl")]
        assert found == [(run.id, name, text and name not in self.erased) for run in runs for name in run.items]
        assert verify(self.api, bundle).problems == []


@pytest.mark.parametrize("seed", range(3))
def test_any_history_passes_the_check_and_gives_whole_bundles(api, monkeypatch, seed):
    for name, value in SHRUNK.items():
        monkeypatch.setattr(name, value)
    walk = Walk(api, seed)
    steps = [walk.post_in_parts, walk.post_and_cancel, walk.rejudge]
    steps += [walk.retry, walk.erase, walk.erase, walk.hold_or_release, walk.label, walk.export] * 2
    walk.random.shuffle(steps)
    for step in (walk.post_and_cancel, walk.post_in_parts, *steps):
        step()
    assert check(api)["problems"] == []
    walk.assert_whole(walk.runs, system="bot", text=True)
