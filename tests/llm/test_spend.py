import csv
import json
from decimal import Decimal

import pytest

from benchmarks.harness import write_jsonl
from groundscore_application.database import transaction
from groundscore_application.spend.budgets import Limits, OverBudget, add_spend, reserve_for_call, settle_reservation
from groundscore_schemas.spend import dollars
from tests.console.reading import text_of
from tests.llm.cases import OPENAI, cost_of, posted, save, start
from tests.support.service import Service, eventually

PRICED = '[providers.openai.prices.house]\ninput = 2\noutput = "10"\ncached_input = 0.5\n'


def test_a_rerun_pays_only_for_what_changed(service, api, mock):
    first = api.score(posted(5), OPENAI)
    again = api.score(posted(5), OPENAI)
    assert mock.calls == 5
    assert [item["statements"] for item in again["items"]] == [item["statements"] for item in first["items"]]
    assert [again["scorecard"]["cost"][name] for name in ("calls", "cache_hits", "usd")] == [0, 5, "0"]
    assert api.score(posted(5, first=2), OPENAI)["scorecard"]["cost"]["calls"] == 2
    assert api.score(posted(5), OPENAI, cache=False)["scorecard"]["cost"]["calls"] == 5
    save(api, "strict", provider="openai", model="gpt-6-luna", guidance="Dates must match.")
    assert api.score(posted(5), "strict")["scorecard"]["cost"]["calls"] == 5
    with service.new_project() as other:
        assert other.client().score(posted(5), OPENAI)["scorecard"]["cost"]["calls"] == 5


def test_a_reply_without_usage_leaves_the_rest_of_the_spend_known(project, api, mock):
    known = api.score(posted(3), OPENAI)["scorecard"]["cost"]["usd"]
    mock.script.append("no_usage")
    api.score(posted(1, first=3), OPENAI)
    total = api.get("/v1/spend").json()["total"]
    assert (total["usd"], total["known_usd"], total["unknown_calls"]) == (None, known, 1)
    known, reserved = dollars(Decimal(known)), dollars(Decimal(total["reserved_usd"]))
    assert f"{known}, plus 1 call of unknown cost ({reserved} reserved)" in project.cli("spend", "report").stdout
    shown = text_of(api.get("/console/spend"))
    assert f"Cost {known}" in shown
    assert f"1 call of unknown cost · {reserved} reserved" in shown


def test_spend_by_run_tells_runs_apart_shows_cached_tokens_and_is_exported(project, api, mock, tmp_path):
    mock.cached_tokens = 37
    submitter = project.client("submitter", "=Nightly")
    runs = [submitter.score(posted(size), OPENAI, system="bot", cache=False)["run"]["id"] for size in (1, 3)]
    shown = text_of(api.get("/console/spend?by=run"))
    assert shown.index(f"3 items · =Nightly {OPENAI} · {runs[1]}") < shown.index(
        f"1 item · =Nightly {OPENAI} · {runs[0]}"
    )
    assert "Cached input 148" in shown and " 111 " in shown
    assert project.cli("spend", "report", "--by", "run", "-o", tmp_path / "spend.csv").exit_code == 0
    sheet = (tmp_path / "spend.csv").read_bytes()
    assert sheet == api.get("/console/spend/export?by=run").content
    rows = list(csv.DictReader(sheet.decode("utf-8-sig").splitlines()))
    assert [(row["run"], row["key_name"], row["cached_input_tokens"]) for row in rows] == [
        (runs[0], "'=Nightly", "37"),
        (runs[1], "'=Nightly", "111"),
    ]
    assert sum(Decimal(row["usd"]) for row in rows) == Decimal(api.get("/v1/spend").json()["total"]["usd"])


def test_twins_in_one_batch_are_paid_for_once(api, mock):
    api.score([posted(1)[0] | {"id": str(number)} for number in range(5)], OPENAI)
    assert mock.calls == 1


def test_an_estimate_calls_nothing_stores_nothing_and_is_near_the_bill(project, api, mock, tmp_path):
    file = write_jsonl(tmp_path / "a.jsonl", posted(8))
    estimate = json.loads(project.cli("score", file, "--judge", OPENAI, "--dry-run", "--json").stdout)
    assert (estimate["calls"], mock.calls) == (8, 0)
    assert api.get("/v1/runs").json()["data"] == api.get("/v1/judges").json()["data"] == []
    mock.reasoning_tokens = 300
    cost = api.score(posted(8), OPENAI)["scorecard"]["cost"]
    assert float(estimate["usd"]) == pytest.approx(float(cost["usd"]), rel=0.3)
    later = api.post("/v1/estimates", json={"items": posted(9), "judge": OPENAI}).json()
    assert (later["calls"], later["cache_hits"]) == (1, 8)
    assert api.post("/v1/estimates", json={"items": posted(1), "judge": "openai:house"}).json()["usd"] is None


def test_a_large_estimate_is_sampled_unless_the_cache_would_answer_some_of_it(api, mock):
    def estimate(items, **options):
        return api.post("/v1/estimates", json={"items": items, "judge": OPENAI, **options}).raise_for_status().json()

    items = posted(1_100)
    items[7]["sources"][0] += " The river is wide." * 5_000
    halves, whole = (estimate(items[:550]), estimate(items[550:])), estimate(items)
    assert ("sample" in whole["notes"][-1], "sample" in str(halves)) == (True, False)
    assert whole["calls"] == sum(half["calls"] for half in halves)
    assert float(whole["usd"]) == pytest.approx(sum(float(half["usd"]) for half in halves), rel=0.01)
    assert whole["notes"][0].endswith("(1 of the items)")
    assert estimate([*items, items[5] | {"id": "again"}])["cache_hits"] == 1
    api.score(items[:3], OPENAI)
    assert estimate(items)["cache_hits"] == 3


@pytest.mark.parametrize(
    ("usd", "shown"),
    [("0", "$0.00"), ("0.00000004", "$0.00"), ("0.1000001", "$0.10"), ("0.00125", "$0.00125"), ("-0.5", "-$0.50")],
)
def test_small_amounts_are_shown_as_amounts(usd, shown):
    assert dollars(Decimal(usd)) == shown


def test_the_report_sums_the_operators_prices_by_run_judge_and_day(service, project, api, mock, configure):
    configure(PRICED)
    mock.cached_tokens, mock.reasoning_tokens = 200, 50
    runs = [api.score(posted(2, first), "openai:house")["run"]["id"] for first in (0, 2)]
    used = mock.delivered
    usd = ((used["input_tokens"] - 800) * 2 + 800 * Decimal("0.5") + used["output_tokens"] * 10) / 10**6
    for by, lines in (("project", 1), ("run", 2), ("judge", 1), ("day", 1)):
        report = api.get("/v1/spend", params={"by": by}).json()
        assert len(report["lines"]) == lines
        assert Decimal(report["total"]["usd"]) == sum(Decimal(line["cost"]["usd"]) for line in report["lines"]) == usd
    assert Decimal(api.get("/v1/budget").json()["used_usd"]) == usd
    assert "openai:house@1" in project.cli("spend", "report", "--by", "judge").stdout
    assert "openai:house" in project.cli("spend", "calls", runs[0]).stdout
    assert api.get("/v1/spend", params={"until": "2020-01-31"}).json()["total"]["calls"] == 0
    with service.new_project() as other:
        assert other.client().get("/v1/spend").json()["lines"] == []
        assert other.client().get(f"/v1/runs/{runs[0]}/calls").status_code == 404


def test_a_runs_budget_holds_across_workers_and_can_be_raised(fresh_settings, mock, configure):
    configure(PRICED)
    mock.latency = 0.01
    with Service(fresh_settings, workers=2) as service, service.new_project() as project:
        api = project.client()
        run = api.wait(start(api, posted(100), "openai:house", budget_usd="0.06"))
        assert run["status"] == "paused"
        assert "budget of $0.06" in run["status_reason"]
        eventually(lambda: cost_of(api, run["id"])["calls"] == mock.calls)
        assert Decimal("0.047") < Decimal(cost_of(api, run["id"])["usd"]) <= Decimal("0.06")
        api.post(f"/v1/runs/{run['id']}/resume", json={"budget_usd": "5"}).raise_for_status()
        assert api.wait(run["id"])["counts"]["scored"] == mock.calls == 100
        assert service.sql("SELECT * FROM spend_holds") == []


def test_the_monthly_budget_counts_every_run_and_a_timeouts_estimate(project, api, mock, configure):
    configure("[providers.openai]\ntimeout = 1\n" + PRICED)
    mock.script.append("timeout")
    cost = api.score(posted(1), "openai:house")["scorecard"]["cost"]
    used = Decimal(cost["usd"]) + Decimal(cost["reserved_usd"])
    assert Decimal(api.get("/v1/budget").json()["used_usd"]) == used
    assert project.cli("spend", "budget", used + Decimal(cost["usd"]) / 2).exit_code == 0
    run = api.wait(start(api, posted(1, first=1), "openai:house"))
    assert ("monthly budget" in run["status_reason"], mock.calls) == (True, 2)
    assert "no budget" in project.cli("spend", "budget", "none").stdout
    api.post(f"/v1/runs/{run['id']}/resume").raise_for_status()
    assert api.wait(run["id"])["status"] == "completed"


def test_a_budget_is_never_ignored_for_want_of_a_price(api, mock):
    run = api.wait(start(api, posted(2), "openai:house", budget_usd="1"))
    assert ("no known price" in run["status_reason"], mock.calls) == (True, 0)


@pytest.mark.parametrize("amount", ["-1", "NaN", "1e999", "1e-99999", "ten"])
def test_a_budget_must_be_an_amount(api, amount):
    assert api.put("/v1/budget", json={"monthly_usd": amount}).status_code == 422


def test_embeddings_are_retried_and_recorded(api, mock):
    mock.script.append("500")
    items = [posted(1)[0] | {"question": "When did the bridge open?"}]
    scored = api.score(items, "rule", metrics=["answer_relevance"], embedding_model="openai:text-embedding-3-small")
    cost = scored["scorecard"]["cost"]
    assert 0 < scored["items"][0]["relevance"] < 1
    assert (cost["calls"], cost["failed_calls"], cost["input_tokens"]) == (2, 1, mock.delivered["input_tokens"])
    assert Decimal(cost["usd"]) > 0


async def test_runs_that_share_a_budget_draw_on_the_same_money(backend):
    db, dollar = backend.db, Decimal(1)
    await db.execute("INSERT INTO shared_budgets VALUES ('one', 'day', 3), ('two', 'day', 3)")
    one, two = (Limits("project", run, None, None, "day", 3 * dollar) for run in ("one", "two"))
    reservation = await reserve_for_call(db, one, dollar, 2 * dollar, seconds=60)
    assert await reserve_for_call(db, two, dollar, 2 * dollar, seconds=60) is None
    async with transaction(db) as conn:
        await add_spend(conn, "project", "one", {"2027-01": 2 * dollar}, [reservation])
    await settle_reservation(db, await reserve_for_call(db, two, dollar, 2 * dollar, seconds=60), dollar)
    with pytest.raises(OverBudget, match="daily budget"):
        await reserve_for_call(db, one, dollar, dollar, seconds=60)
