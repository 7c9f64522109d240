import asyncio
from datetime import timedelta

import asyncpg
import pytest

from groundscore_application.database import open_pool, transaction
from groundscore_application.keys import operator_of
from groundscore_application.migrate import migrate
from groundscore_application.runs.chunks import add_strike, lease, save_progress
from groundscore_application.runs.intake import create_run
from groundscore_application.runs.lifecycle import cancel_run, finish_run, resume_run, retry_unjudged
from groundscore_application.runs.records import get_run
from groundscore_application.runs.results import load_results
from groundscore_application.runs.scorecards import stored_scorecard
from groundscore_application.runs.watch import RunWatcher
from groundscore_core.scoring.assemble import without_verdicts
from groundscore_schemas.items import Item, Source
from groundscore_schemas.messages import coded, uncoded
from groundscore_schemas.runs import RunOptions
from groundscore_workers.judges.base import JudgeUnavailable
from groundscore_workers.judges.rule import RuleJudge
from groundscore_workers.worker import Worker

NOW, LONG = timedelta(0), timedelta(minutes=1)


class Queue:
    def __init__(self, backend, caller):
        self.backend, self.db, self.caller = backend, backend.db, caller
        self.workers = {}

    async def post(self, count, question=None):
        text = "The mill is built of stone."
        items = [Item(f"i{n}", f"{text} [1]", [Source("1", text)], question or str(n)) for n in range(count)]
        async with transaction(self.db) as conn:
            return await create_run(conn, self.caller, RunOptions(judge="rule"), items)

    def start_worker(self):
        worker = Worker(self.backend)
        self.workers[worker] = asyncio.create_task(worker.run())
        return worker

    async def outcome(self, run):
        return await RunWatcher(self.db).wait(self.caller.project_id, run, 30)

    async def save(self, job, positions, duration=LONG):
        async with transaction(self.db) as conn:
            return await save_progress(
                conn, job, [without_verdicts(f"i{n}", n, {}, uncoded("x")) for n in positions], duration
            )


@pytest.fixture
async def queue(backend):
    made = Queue(backend, await operator_of(backend.db))
    yield made
    for worker in made.workers:
        worker.stop()
    await asyncio.gather(*made.workers.values())


@pytest.fixture
def before_judging(monkeypatch):
    """Installs a coroutine function that sees each case before the rule judge does."""
    judge = RuleJudge.judge

    def install(hook):
        async def hooked(self, case, ledger):
            await hook(case)
            return await judge(self, case, ledger)

        monkeypatch.setattr(RuleJudge, "judge", hooked)

    return install


async def test_a_worker_that_lost_its_lease_saves_nothing_and_a_repeated_save_counts_once(queue):
    run = await queue.post(3)
    stale, holder = await lease(queue.db, run.id, NOW), await lease(queue.db, run.id, LONG)
    assert await lease(queue.db, run.id, LONG) is None
    assert (holder.losses, await queue.save(stale, [0, 1, 2])) == (1, None)
    await queue.save(holder, [0])
    await queue.save(holder, [0, 1], duration=None)

    assert (await get_run(queue.db, queue.caller.project_id, run.id)).counts.unjudged == 2
    handed_back = await lease(queue.db, run.id, LONG)
    assert (handed_back.positions, handed_back.losses) == ([2], 0)


async def test_several_workers_judge_each_item_once_without_a_wake_up(queue, before_judging):
    seen = []

    async def note(case):
        seen.append(int(case.question))

    before_judging(note)
    run = await queue.post(900)
    for _ in range(3):
        queue.start_worker()
    assert (await queue.outcome(run)).counts.scored == 900
    assert sorted(seen) == list(range(900))
    assert (await stored_scorecard(queue.db, run.id)).revision == 1


async def test_a_stopping_worker_saves_its_work_and_hands_back_the_rest(queue, before_judging):
    run, worker = await queue.post(10), queue.start_worker()

    async def stop_at_the_fourth(case):
        if case.question == "3":
            worker.stop()
            await asyncio.sleep(0.3)

    before_judging(stop_at_the_fourth)
    await queue.workers[worker]
    rest = await lease(queue.db, run.id, LONG)
    assert (rest.positions, rest.losses) == ([4, 5, 6, 7, 8, 9], 0)


async def test_an_error_leaves_its_item_unjudged_until_a_retry(queue, before_judging, caplog):
    broken = {"1"}

    async def fail(case):
        if case.question in broken:
            raise KeyError(case.claims[0].text)

    before_judging(fail)
    queue.start_worker()
    run = await queue.outcome(await queue.post(3))
    assert (run.status, run.counts.scored, run.counts.unjudged) == ("completed", 2, 1)
    assert "KeyError" in caplog.text and "built of stone" not in caplog.text

    broken.clear()
    run = await queue.outcome(await retry_unjudged(queue.db, queue.caller, run.id))
    first, second = [await stored_scorecard(queue.db, run.id, revision) for revision in (1, 2)]
    assert (run.round, run.counts.scored, run.counts.unjudged) == (2, 3, 0)
    assert [(card.complete, card.faithfulness.denominator) for card in (first, second)] == [(False, 2), (True, 3)]


async def test_a_cancelled_retry_keeps_its_counts_and_can_be_tried_again(queue):
    run = await queue.post(2)
    await queue.save(await lease(queue.db, run.id, LONG), [0, 1])
    await finish_run(queue.db, run.id)
    await retry_unjudged(queue.db, queue.caller, run.id)
    await cancel_run(queue.db, queue.caller, run.id)
    await finish_run(queue.db, run.id)
    assert (await queue.outcome(run)).counts.unjudged == 2
    queue.start_worker()
    assert (await queue.outcome(await retry_unjudged(queue.db, queue.caller, run.id))).counts.scored == 2


async def test_an_item_that_keeps_killing_workers_is_set_aside_alone(queue):
    run = await queue.post(3)
    for _ in range(3):
        await add_strike(queue.db, await lease(queue.db, run.id, NOW))
    queue.start_worker()
    await queue.outcome(run)
    assert [result.status for result in await load_results(queue.db, run.id, range(3))] == [
        "unjudged",
        "scored",
        "scored",
    ]


async def test_an_unavailable_judge_pauses_the_run_with_its_cause(queue, before_judging):
    causes = ["Top up the account."]

    async def refuse(_):
        if causes:
            raise JudgeUnavailable(coded("no_credit", causes[0]))

    before_judging(refuse)
    queue.start_worker()
    run = await queue.outcome(await queue.post(3))
    assert (run.status, run.status_reason, run.counts.unjudged) == ("paused", "Top up the account.", 0)
    assert run.coded_status_reason.code == "no_credit"
    causes.clear()
    run = await queue.outcome(await resume_run(queue.db, queue.caller, run.id))
    assert (run.counts.scored, run.coded_status_reason) == (3, None)


async def test_a_small_run_does_not_wait_for_a_large_one(queue, before_judging):
    released = asyncio.Event()

    async def hold_the_large_run(case):
        if case.question == "large":
            await released.wait()

    before_judging(hold_the_large_run)
    await queue.post(2000, "large")
    queue.start_worker()
    assert (await queue.outcome(await queue.post(1))).status == "completed"
    released.set()


@pytest.mark.parametrize(
    "statement",
    ["UPDATE results SET scored = false", "DELETE FROM items", "TRUNCATE scorecards", "UPDATE runs SET system = 'x'"],
)
def test_the_database_refuses_to_change_records(service, statement):
    with pytest.raises(asyncpg.RestrictViolationError):
        service.sql(statement)


async def test_processes_that_start_together_migrate_once(fresh_settings):
    pools = [await open_pool(fresh_settings.database_url) for _ in range(4)]
    applied = await asyncio.gather(*map(migrate, pools))
    assert sorted(map(bool, applied)) == [False, False, False, True]
    await asyncio.gather(*(pool.close() for pool in pools))
