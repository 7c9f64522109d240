"""The table of metrics: a metric is defined there alone, and adding one leaves stored records readable."""

import re
from pathlib import Path

import pytest
from msgspec.structs import astuple, replace

from groundscore_core.audit.verify import items as item_checks
from groundscore_core.scoring import metrics
from groundscore_core.scoring.formula import count
from groundscore_core.scoring.metric_definition import MetricDefinition, Words
from groundscore_core.scoring.metric_table import METRICS
from groundscore_core.scoring.metrics import Tallies
from groundscore_core.scoring.scorecard import score
from groundscore_core.scoring.tally import ORIGINAL_COUNTS, Tally
from groundscore_service.console.messages import catalogue
from tests.audit.test_recomputing import revise
from tests.audit.trail import export, ok, verify
from tests.console.reading import CHINESE, text_of
from tests.decisions.batches import batch, run_of
from tests.monitors.test_monitors import PATH, create, send, settled

ROOT = Path(__file__).parents[2]
# The source has to use each of these names for something else too.
ALSO_MEANS = {
    "faithfulness": "a statement's label",
    "citation_hallucination": "a dimension that a run can ask for, and the API's example of a ceiling",
    "unknown_source": "a citation's status",
    "dead_url": "a citation's status",
    "unchecked_citations": "a count of citations",
    "refusals": "a count of answers, and a part of the answer reader",
    "completeness": "a criterion of pairwise judging",
}
MISCITED = MetricDefinition(
    name="miscited",
    numerator=count("cited_wrong_source"),
    denominator=count("statements"),
    higher_is_better=False,
    judged=True,
    english=Words("Miscited statements", "The share of statements that cite the wrong source."),
    chinese=Words("引错来源率", "引错来源的陈述所占的比例。"),
)


def files_naming_each_metric():
    paths = (path for path in ROOT.glob("*/groundscore*/**/*") if path.suffix in (".py", ".html", ".toml", ".js"))
    sources = {path: path.read_text("utf-8") for path in paths}
    return {name: [path.name for path, text in sources.items() if name in text] for name in METRICS}


def test_a_metric_is_named_in_at_most_five_source_files():
    named = files_naming_each_metric()
    assert all("metric_table.py" in files for files in named.values())
    assert {name: files for name, files in named.items() if len(files) > 5 and name not in ALSO_MEANS} == {}


def test_every_metrics_words_can_be_filled_in():
    for metric in METRICS.values():
        for words in (metric.english, metric.chinese):
            assert set(re.findall(r"{(.*?)}", str(words))) <= {"part", "n"}, metric.name
        assert set(re.findall(r"{(.*?)}", metric.cli_sentence or "")) <= {"count"}, metric.name


def test_a_formula_refuses_a_count_that_a_tally_lacks():
    with pytest.raises(ValueError, match="Tally has no field 'statments'"):
        count("statments")


@pytest.fixture
def add_metric(monkeypatch):
    def add():
        monkeypatch.setitem(METRICS, MISCITED.name, MISCITED)
        catalogue.cache_clear()

    yield add
    catalogue.cache_clear()


def test_one_entry_adds_a_metric_everywhere_and_what_was_stored_still_opens(service, project, api, add_metric):
    old = run_of(api, batch(4, miscited=1), system="ferries")
    old_card, old_bundle = ok(api.get(f"/v1/runs/{old}/scorecard")), export(api, run=old)
    add_metric()
    new = run_of(api, batch(4, miscited=2), system="ferries")

    card = ok(api.get(f"/v1/runs/{new}/scorecard"))
    assert [part["added_metrics"]["miscited"]["value"] for part in (card, *card["slices"])] == [0.5, 0.333333, 1]
    assert "Miscited statements" in text_of(api.get(f"/console/runs/{new}"))
    assert "引错来源率" in text_of(api.get(f"/console/runs/{new}", headers=CHINESE))
    assert "Miscited statements" in project.cli("runs", "show", new).stdout
    history = ok(api.get("/v1/history", params={"system": "ferries"}))["data"]
    assert ["miscited" in entry["metrics"] for entry in history] == [True, False]

    ok(api.post("/v1/policies", json={"name": "cites", "rules": [{"metric": "miscited", "margin": 0.1}]}))
    rule = ok(api.post("/v1/gates", json={"run": new, "baseline": old, "policy": "cites"}))["rules"][-1]
    assert (rule["metric"], rule["baseline"], rule["value"]) == ("miscited", 0.25, 0.5)

    ok(create(api, thresholds={"miscited": 0.1}))
    send(api, batch(4, miscited=1))
    assert settled(api)["metrics"]["miscited"]["recent"]["value"] == 0.25
    assert [each["result"]["id"] for each in ok(api.get(f"{PATH}/failures"))["data"]] == ["q0"]

    assert ok(api.get(f"/v1/runs/{old}/scorecard")) == old_card
    assert "Miscited statements" not in text_of(api.get(f"/console/runs/{old}"))
    assert verify(api, old_bundle).problems == verify(api, export(api, run=[old, new])).problems == []
    revise(service, project, new, lambda card: replace(card, added_metrics={"miscited": card.faithfulness}))
    assert "added_metrics.miscited.value is 1.0" in verify(api, export(api, run=new)).problems[0]


def test_a_result_stored_before_a_count_was_added_gives_no_figure_in_place_of_a_false_one(add_metric, monkeypatch):
    """The count that the metric reads is made to look newer than the stored tally."""
    add_metric()
    older = Tally.__struct_fields__.index("cited_wrong_source")
    for module in (metrics, item_checks):
        monkeypatch.setattr(module, "ORIGINAL_COUNTS", older)
    counts = Tally(scored=1, statements=2, cited_wrong_source=1)
    whole = list(astuple(counts))

    tallies = Tallies(3)
    tallies.add("new", {}, whole)
    tallies.add("pending", {}, ())
    assert score(tallies).added_metrics["miscited"].value == 0.5
    tallies.add("old", {}, whole[:older])
    assert "miscited" not in (score(tallies).added_metrics or {})
    assert tallies.metric("miscited").value is None

    assert item_checks._is_stored_form(whole[:older], counts)
    assert not item_checks._is_stored_form([*whole[:older], 0], counts)
    assert not item_checks._is_stored_form(whole[:2], counts)


def test_a_metric_with_a_field_of_its_own_reads_only_counts_that_every_stored_result_has():
    original = set(Tally.__struct_fields__[:ORIGINAL_COUNTS])
    assert [name for name, metric in METRICS.items() if metric.field and not metric.counts <= original] == []
