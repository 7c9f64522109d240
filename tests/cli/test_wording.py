"""What the commands print says what its figures mean."""

import json
import re
from pathlib import Path

from groundscore_cli.views.scorecard import _meaning, _Score
from groundscore_schemas.common import Metric
from tests.decisions.batches import batch, run_of

DEMO = Path(__file__).parents[2] / "examples" / "support-bot.jsonl"


def words(result):
    return " ".join(result.stdout.split())


def test_the_demo_explains_its_scores_and_shows_each_kind_of_mistake(project):
    result = project.cli("score", DEMO, "--judge", "rule")
    for said in (
        "2 of 81 citations name a source that doesn't exist",
        "81 of 83 statements have a citation, right or wrong",
        "statements are supported by what they cite",
        "next-day a source contradicts it",
        "bedroom-noise not supported",
        "change-address cites 1: not supported (it is in source 2)",
        "cites 3: no such source",
        "return-a-gift supported, but uncited",
        "refusal",
        "start with `groundscore samples draw run_",
    ):
        assert said in words(result)
    assert "Not counted" not in result.stdout and not re.search(r"(?m) $", result.stdout)


def test_a_scorecard_says_why_a_share_was_not_counted(project):
    item = {"answer": "The mill is old [1]. It is red [2].", "sources": ["The mill is old.", {"title": "Colours"}]}
    said = words(project.cli("score", "-", "--judge", "rule", input=json.dumps(item)))
    assert "without its full text and could not be checked: 50.0% for faithfulness" in said


def test_an_estimated_count_is_not_shown_as_a_fraction():
    score = _Score("Faithfulness", Metric(0.57, 0.4, 0.7, 17.1, 30), "{count} statements")
    assert _meaning(score) == "about 17 of 30 statements"


def test_a_gate_says_what_blocks_it_and_what_it_cannot_tell(project, api, tmp_path):
    old, new = run_of(api, batch(10)), run_of(api, batch(10, miscited=1))
    said = words(project.cli("gate", new, "--baseline", old))
    assert "under the built-in default policy" in said and "at most 2 points worse" in said
    assert "A condition blocks the gate until it is fixed or waived: The judge 'rule' is unvalidated." in said
    assert (
        said.count("Too few answers to rule out a larger loss than is allowed on: faithfulness, citation_precision")
        == 1
    )
    assert "@0" not in said + words(project.cli("gates", "list")) + words(project.cli("policies", "show"))

    (policy := tmp_path / "policy.yaml").write_text("on_inconclusive: pass")
    excused = project.cli("gate", new, "--baseline", old, "--policy", policy, "--allow-unvalidated-judge")
    assert (excused.exit_code, "The exit code is 0, as the policy's" in words(excused)) == (0, True)


def test_an_empty_list_says_so_on_standard_error(project):
    result = project.cli("gates", "list")
    assert (result.stdout, result.stderr.startswith("No gate decisions")) == ("", True)


def test_an_ignored_column_comes_with_a_way_to_keep_it(project, tmp_path):
    file = tmp_path / "vendor.csv"
    file.write_text("answer,sources,Level\nIt floats [1].,It floats.,hard\n")
    assert "--column tag:NAME=HEADER" in project.cli("score", file, "--judge", "rule").stderr
    tagged = project.cli("score", file, "--judge", "rule", "--column", "tag:level=Level")
    assert "level=hard" in tagged.stdout and "--column" not in tagged.stderr


def test_a_vendor_report_explains_its_verdicts_and_says_how_to_print_it(project, api):
    result = project.cli("vendor-report", *(run_of(api, batch(10), system=name) for name in "abc"))
    assert "Verdicts allow for the number of pairs compared" in words(result)
    assert "groundscore report vendor_report_" in result.stderr


def test_a_dry_run_says_that_it_erased_nothing(project, api):
    run = run_of(api, batch(2))
    assert "nothing was erased" in project.cli("erase", "--record", run, "--dry-run").stderr
    assert project.cli("erase", "--record", run).stderr == "2 items matched.\n"
    assert "had already been erased: 2." in project.cli("erase", "--record", run).stderr
