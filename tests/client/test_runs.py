import asyncio

import pytest

import groundscore
from groundscore import calls, parts
from groundscore_schemas import limits
from tests.client.proxy import problem
from tests.decisions.batches import batch
from tests.support.pacing import judging_only

WAIVE = {"unvalidated_judge": "Labels are due on Friday."}


@pytest.fixture
def small_parts(monkeypatch):
    """Two items of `batch` fit in one."""
    monkeypatch.setattr(parts, "PART_BYTES", 700)


def statuses(api):
    return [run["status"] for run in api.get("/v1/runs").json()["data"]]


def test_a_generator_is_scored_in_parts_and_once_though_replies_are_lost(either, proxy, api, small_parts, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_SIZE", 2)
    monkeypatch.setattr(calls, "Pause", lambda _, pause=calls.Pause: pause(0))
    proxy.faults = ["lose", None, (503, "Restarting"), "lose", (429, problem(429))]
    seen = []
    scored = either.score(iter(batch(5, miscited=1)), judge="rule", progress=lambda run: seen.append(run.counts))
    assert [item.id for item in scored.items] == ["q0", "q1", "q2", "q3", "q4"]
    assert (scored.scorecard.citation_support.precision.value, statuses(api)) == (0.8, ["completed"])
    assert ([counts.items for counts in seen[:3]], seen[-1].scored) == ([2, 4, 5], 5)
    assert [item.id for item in either.items(scored, finding="failed")] == ["q0"]


def test_a_bad_item_in_a_later_part_is_named_by_its_place_in_the_whole_and_cancels_the_run(client, api, small_parts):
    with pytest.raises(groundscore.Invalid, match=r"items\[5\]\.should_abstain") as raised:
        client.score([*batch(5), batch(6)[5] | {"should_abstain": [3]}], judge="rule")
    assert (raised.value.status, raised.value.faults[0].location) == (422, "items[5].should_abstain")
    assert (raised.value.code, raised.value.values["location"]) == ("bad_batch", "items[5].should_abstain")
    assert statuses(api) == ["cancelled"]


def test_an_iterable_that_raises_leaves_no_open_run(either, api, small_parts):
    def items():
        yield from batch(3)
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        either.score(items(), judge="rule")
    assert statuses(api) == ["cancelled"]


async def test_cancelling_the_task_cancels_its_run(project, api):
    posted = asyncio.Event()
    async with groundscore.AsyncClient(project.service.url, api.key) as client:
        with judging_only(0):
            task = asyncio.create_task(client.score(batch(1), judge="rule", progress=lambda _: posted.set()))
            await posted.wait()
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
    assert statuses(api) == ["cancelled"]


def test_a_wait_that_times_out_names_its_run_which_goes_on(client):
    with judging_only(0), pytest.raises(TimeoutError) as raised:
        client.score(batch(1), judge="rule", timeout=0)
    assert client.wait(raised.value.values["run_id"]).status == "completed"


def test_mistakes_are_refused_before_anything_is_sent(client, proxy):
    for items in ([], "answers.jsonl", batch(1)[0]):
        with pytest.raises(groundscore.Invalid):
            client.score(items)
    with pytest.raises(TypeError, match="'budget'"):
        client.score(batch(1), budget="5")
    assert proxy.seen == []


def test_a_gate_is_true_only_if_the_release_may_go_on(either, proxy):
    old, worse = (either.score(batch(8, miscited=n), judge="rule", system="bot") for n in (0, 8))
    either.set_baseline(old)
    decisions = [either.gate(old, waive=WAIVE), either.gate(old), either.gate(worse, old, waive=WAIVE)]
    assert [(each.decision, bool(each)) for each in decisions] == [
        ("pass", True),
        ("inconclusive", False),
        ("fail", False),
    ]
    # It has no idempotency key, so a repeat would put two decisions on record.
    proxy.faults = ["lose"]
    with pytest.raises(groundscore.Unreachable):
        either.gate(old)


def test_a_monitor_is_made_fed_read_and_archived(client, small_parts):
    client.create_monitor("bot.1", {"faithfulness": 0.8}, judge="rule", daily_answers=1)
    assert client.change_monitor("bot.1", daily_answers=3).daily_answers == 3
    receipt = client.send_to_monitor("bot.1", iter(batch(5)))
    assert (receipt.received, receipt.sampled, receipt.over_budget) == (5, 3, 2)
    client.wait(receipt.run_id)
    assert client.monitor_state("bot.1").today.received == 5
    assert (len(client.monitor_windows("bot.1")) <= 2, client.monitor_alerts("bot.1")) == (True, [])
    assert [each.name for each in client.list_monitors()] == ["bot.1"]
    client.archive_monitor("bot.1")
    assert client.list_monitors() == []


def test_replies_of_a_newer_service_are_read(client, proxy):
    def newer(value):
        if isinstance(value, list):
            return [newer(each) for each in value]
        if not isinstance(value, dict):
            return value
        return {name: each if name == "values" else newer(each) for name, each in value.items()} | {"added": [1]}

    run = client.score(batch(1), judge="rule").run
    proxy.faults = [
        lambda reply: newer(reply) | {"status": "archived"},
        lambda reply: reply | {"policy": newer(reply["policy"]), "rules": [reply["rules"][0] | {"code": "new"}]},
        lambda reply: reply | {"counts": "many"},
    ]
    again = client.wait(run)
    assert (again.status, again.options, again.created_at) == ("archived", run.options, run.created_at)
    decision = client.gate(run, run)
    assert (decision.policy.policy.rules[0].margin, decision.rules[0].code, bool(decision)) == (0.02, "new", False)
    with pytest.raises(groundscore.UnexpectedReply):
        client.wait(run)
