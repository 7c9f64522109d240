import pytest

from groundscore_application.audit.erasure import erase
from groundscore_schemas.erasure import ErasureRequest
from tests.gold.support import answers, draw, label_all, ok, right_label, scorecard
from tests.support.mock_provider import user_message, verdicts_by_overlap


def run_with_unjudged(api, provider, items, unjudged):
    garbled = [f"district {number} " for number in range(unjudged)]
    provider.reply = lambda body: "?" if any(map(user_message(body).count, garbled)) else verdicts_by_overlap(body)
    run = api.score(answers(items), "openai:gpt-6-luna")["run"]
    provider.reply = verdicts_by_overlap
    assert run["counts"]["unjudged"] == unjudged
    return run["id"]


def retry(api, run_id):
    ok(api.post(f"/v1/runs/{run_id}/retry"))
    assert api.wait(run_id)["counts"]["unjudged"] == 0


@pytest.mark.parametrize("labelled_first", [True, False])
def test_a_correction_outlasts_a_small_retry_and_still_verifies(project, api, provider, labelled_first):
    run_id = run_with_unjudged(api, provider, 24, unjudged=1)
    sample = draw(api, run_id, size=8, annotators=1)
    steps = [lambda: label_all(api, sample), lambda: retry(api, run_id)]
    for step in steps if labelled_first else reversed(steps):
        step()
    card = scorecard(api, run_id)
    assert (card["complete"], card["corrected"]["answers"], card["corrected"]["labelled_answers"]) == (True, 23, 8)
    assert project.cli("audit", "check").exit_code == 0


def test_a_sample_cannot_speak_for_a_run_that_was_largely_scored_after_it(api, provider):
    run_id = run_with_unjudged(api, provider, 10, unjudged=4)
    sample = draw(api, run_id, size=4, annotators=1)
    retry(api, run_id)
    label_all(api, sample)
    assert scorecard(api, run_id)["corrected"] is None
    extension = api.post("/v1/samples", json={"run_id": run_id, "extends": sample.rpartition("/")[2]})
    assert extension.status_code == 409


def test_a_sample_that_was_largely_erased_unlabelled_corrects_nothing(project, api):
    run_id = api.score(answers(8))["run"]["id"]
    sample = draw(api, run_id, annotators=1)
    request = ErasureRequest(item_ids=["a4", "a5", "a6", "a7"], run=run_id)
    project.service.run(erase(project.service.backend.db, project.caller, request))
    label_all(api, sample, lambda task: task["claim"] and right_label(task))
    assert scorecard(api, run_id)["corrected"] is None
