import random

import pytest

from groundscore_application.database import transaction
from groundscore_application.keys import operator_of
from groundscore_application.runs.filters import findings_mask
from groundscore_application.runs.intake import create_run
from groundscore_application.runs.items import load_items
from groundscore_migrations import scripts
from groundscore_schemas.items import Item
from groundscore_schemas.results import Finding
from groundscore_schemas.runs import RunOptions

AWKWARD = ['b,","c":"d', "ends in \\", "nul \x00", "高 风险", "", "x" * 512]


def test_filters_agree_with_a_plain_search_across_parts_and_blocks(api):
    rng = random.Random(1)
    items = [
        {"id": str(n), "answer": rng.choice(["", "", "Mills turn [9]."]), "sources": [], "tags": {"half": str(n % 2)}}
        for n in range(2_600)
    ]
    for n in (0, 1_023, 1_024, 2_599):
        items[n]["tags"]["rare"] = "yes"
    run = api.post("/v1/runs", json={"items": items[:1], "judge": "rule", "open": True}).json()["id"]
    for part, more in ((items[1:1_030], True), (items[1_030:], False)):
        api.post(f"/v1/runs/{run}/items", json={"items": part, "open": more}).raise_for_status()
    api.wait(run)

    for tags in ({}, {"half": "1"}, {"rare": "yes"}, {"rare": "yes", "half": "1"}, {"rare": "no"}):
        for finding in ({}, {"finding": "hallucinated_citation"}):
            matching = [
                each for each in items if tags.items() <= each["tags"].items() and (each["answer"] or not finding)
            ]
            for after in (0, 1_000, 1_023, 2_598):
                query = {"tag": ["=".join(tag) for tag in tags.items()], "after": after, "limit": 200, **finding}
                page = api.get(f"/v1/runs/{run}/items", params=query).json()
                later = [each["id"] for each in matching if int(each["id"]) > after]
                assert ([each["id"] for each in page["data"]], page["has_more"]) == (later[:200], len(later) > 200)


def test_two_values_of_one_tag_are_refused(api):
    run = api.score([{"answer": "", "sources": [], "tags": {"risk": "low"}}])["run"]["id"]
    assert api.get(f"/v1/runs/{run}/items", params={"tag": ["risk=high", "risk=low"]}).status_code == 422


@pytest.mark.parametrize("finding", Finding)
def test_each_finding_has_an_index(service, finding):
    assert service.sql(
        "SELECT FROM pg_indexes WHERE indexdef LIKE $1", f"%(findings & {findings_mask([finding])}) <> 0%"
    )


async def test_reading_a_few_items_of_a_new_run_does_not_read_the_rest(backend):
    caller, items = await operator_of(backend.db), [Item(str(n), "", []) for n in range(3_000)]
    rows_read = "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'item_texts'"
    async with transaction(backend.db) as conn:
        await create_run(conn, caller, RunOptions(judge="rule"), items)
        await conn.execute("ANALYZE item_texts")
        unknown_to_the_planner = await create_run(conn, caller, RunOptions(judge="rule"), items)
        before = await conn.fetchval(rows_read)
        assert len(await load_items(conn, unknown_to_the_planner.id, range(100))) == 100
        assert await conn.fetchval(rows_read) - before == 100


async def test_the_migration_indexes_stored_tags_as_intake_does(backend):
    items = [Item(str(n), "", [], tags={AWKWARD[n % 6]: AWKWARD[n % 5], "k": "v"}) for n in range(1_100)]
    caller, everything = await operator_of(backend.db), "SELECT * FROM tagged_items ORDER BY tag, first"
    async with transaction(backend.db) as conn:
        await create_run(conn, caller, RunOptions(judge="rule"), items)
        from_intake = await conn.fetch(everything)
        await conn.execute("DROP TABLE tagged_items; ALTER TABLE results DROP findings, ADD findings integer")
        await conn.execute(scripts()["0013_item_filters.sql"])
        assert await conn.fetch(everything) == from_intake != []
