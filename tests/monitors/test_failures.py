"""From an alert, or a point of a chart, to the answers that failed."""

import json

import pytest

from groundscore_application.runs import results
from groundscore_core.monitoring.shortfall import falls_short, shortfall_weights
from groundscore_core.scoring.tally import Tally
from groundscore_migrations import scripts
from tests.console.reading import CHINESE, links, text_of
from tests.llm.cases import OPENAI, save
from tests.monitors.test_monitors import BAD, GOOD, PATH, SOURCE, create, send, settled

INVENTED = {"answer": "Penguins manage the volcano museum [1].", "sources": [SOURCE]}


def named(item, prefix, count):
    return [item | {"id": f"{prefix}{number}"} for number in range(count)]


def failures(api, **only):
    return api.get(f"{PATH}/failures", params=only).raise_for_status().json()


def failing_ids(api, **only):
    """Through every page."""
    ids, page = [], {"has_more": True, "data": [{"id": ""}]}
    while page["has_more"]:
        page = failures(api, limit=7, after=page["data"][-1]["id"], **only)
        ids += [each["result"]["id"] for each in page["data"]]
    return ids


def test_an_alert_leads_to_the_failing_answers_of_its_period(project, api):
    monitor = create(api, thresholds={"faithfulness": 0.8, "citation_hallucination": 0.5}).json()["id"]
    posts = [named(BAD, "long-before", 1), [GOOD] * 100, [GOOD, *named(INVENTED, "before", 2)]]
    posts += [named(INVENTED, "during", 40), [*named(INVENTED, "later", 2), *[GOOD] * 150], named(BAD, "after", 1)]
    for items in posts:
        send(api, items)
    settled(api)
    recovery, alert = api.get(f"{PATH}/alerts").json()["data"]
    expected = ["later1", "later0", *(f"during{number}" for number in range(39, -1, -1)), "before1", "before0"]
    assert failing_ids(api, alert=alert["id"]) == failing_ids(api, alert=recovery["id"]) == expected
    assert failing_ids(api, metric="citation_hallucination") == ["after0", "long-before0"]
    assert failing_ids(api) == ["after0", *expected, "long-before0"]
    printed = project.cli("monitors", "failures", "bot", "--alert", alert["id"], "--limit", 1, "--json")
    assert json.loads(printed.stdout)["data"][0]["item"]["answer"] == INVENTED["answer"]
    assert "Penguins manage" in project.cli("monitors", "failures", "bot").stdout

    path = f"/console/monitors/{monitor}"
    assert f"{path}/answers?alert={alert['id']}" in links(api.get(path))
    first = api.get(f"{path}/answers?alert={alert['id']}")
    (onward,) = (link for link in links(first) if "after=" in link)
    assert "later1" in text_of(first) and "after0" not in text_of(first)
    assert "before0" in text_of(api.get(onward)) and "long-before0" not in text_of(api.get(onward))


def test_each_point_of_a_chart_leads_to_its_own_answers(service, project, api):
    monitor = create(api, thresholds={"unknown_source": 0.1}).json()["id"]
    earlier = send(api, named(BAD, "earlier", 1))["run_id"]
    send(api, named(BAD, "latest", 1))
    settled(api)
    service.sql("UPDATE monitor_runs SET posted_at = posted_at - interval '3 hours' WHERE run_id = $1", earlier)
    path = f"/console/monitors/{monitor}"
    points = sorted(link for link in links(api.get(path)) if "metric=unknown_source&since=" in link)
    shown = [text_of(api.get(link)) for link in points]
    assert [("earlier0" in text, "latest0" in text) for text in shown] == [(True, False), (False, True)]
    reviewer = project.client("reviewer")
    assert [link for link in links(reviewer.get(path)) if "/answers" in link.partition("?")[0]] == []
    assert {reviewer.get(each).status_code for each in (points[0], f"{PATH}/failures")} == {403}

    api.post("/v1/erasures", json={"record": earlier}).raise_for_status()
    assert [each["item"] is None for each in failures(api)["data"]] == [False, True]


def test_an_answer_that_a_cascade_weighted_fails_by_its_own_labels(service, api, provider, monkeypatch):
    """A weight can carry the stored tally of an answer past a perfect score, or that of a good answer below it."""

    def bent(result):
        return Tally(scored=1, escalated=1, faithfulness_checked=2, faithful=0 if "good" in result.id else 9)

    monkeypatch.setattr(results, "tally", bent)
    save(api, "both", "cascade", screen="rule", expert=OPENAI, share=1)
    create(api, judge="both")
    send(api, [*named(BAD, "bad", 1), *named(GOOD, "good", 9)])
    settled(api)
    assert failing_ids(api) == ["bad0"]


@pytest.mark.parametrize(
    ("metric", "good", "bad"),
    [
        ("refusals", Tally(refusals=1, right_refusals=1), Tally(empty_answers=1)),
        ("abstention_correctness", Tally(right_answers=1), Tally(wrong_refusals=1)),
        ("answer_relevance", Tally(relevance=0.7, relevance_checked=1), Tally(relevance=0.5, relevance_checked=1)),
        ("citation_recall", Tally(), Tally(recalled=9, recall_checked=10)),
    ],
)
def test_what_counts_against_a_metric(metric, good, bad):
    weights = shortfall_weights(metric, 0.6)
    assert (falls_short(good, weights), falls_short(bad, weights)) == (False, True)


def test_a_bad_filter_names_its_cause(api):
    create(api)
    for only, code in (
        ({"metric": "refusals"}, "metric_not_watched"),
        ({"alert": "alr_1"}, "no_alert"),
        ({"alert": "alr_1", "metric": "faithfulness"}, "alert_or_period"),
        ({"after": "run_1-0"}, "after_names_no_answer"),
    ):
        assert api.get(f"{PATH}/failures", params=only).json()["code"] == code


def test_an_alerting_monitor_shows_on_every_page_until_it_recovers(service, project, api):
    monitor = create(api).json()["id"]
    send(api, [BAD] * 40)
    settled(api)
    for path in ("runs", "spend", "keys", "audit"):
        assert "bot is alerting: Faithfulness" in text_of(api.get(f"/console/{path}"))
    assert "bot 正在告警： 忠实度" in text_of(project.client("reviewer").get("/console/runs", headers=CHINESE))
    with service.new_project() as other:
        assert "is alerting" not in other.client().get("/console/runs").text

    # As an upgrade finds it.
    service.sql("UPDATE monitors SET alerting = '{}' WHERE id = $1", monitor)
    service.sql(scripts()["0025_signals.sql"].split(";")[1])
    assert "is alerting" in api.get("/console/runs").text

    send(api, [GOOD] * 150)
    settled(api)
    assert "is alerting" not in api.get("/console/runs").text
    send(api, [BAD] * 60)
    assert settled(api)["status"] == "alerting"
    api.delete(PATH)
    assert "is alerting" not in api.get("/console/runs").text
