"""Figures that are wrong from the start pass every hash and signature. Only recomputing them shows it."""

from msgspec.structs import replace

from groundscore_application.database import transaction
from groundscore_application.gold import evaluating
from groundscore_application.runs.scorecards import add_revision, lock_scorecard
from groundscore_core.gold import records
from tests.audit.trail import check, export, items, ok, validate_judge, verify
from tests.gold.support import answers, draw, label_all


def revise(service, project, run_id, change):
    async def store():
        async with transaction(service.backend.db) as conn:
            await add_revision(conn, project.caller, change(await lock_scorecard(conn, run_id)), "flattery")

    service.run(store())


def test_a_sealed_score_that_does_not_follow_from_the_labels(service, project, api):
    run_id = api.score(items())["run"]["id"]
    revise(service, project, run_id, lambda card: replace(card, faithfulness=replace(card.faithfulness, value=0.9)))
    (problem,) = verify(api, export(api, run=run_id)).problems
    assert problem.startswith(f"Revision 2 of the scorecard of run {run_id} does not follow from the labels")
    assert "faithfulness.value is 0.9" in problem
    assert check(api)["problems"] == [problem]


def test_a_sealed_correction_that_does_not_follow_from_the_sample(service, project, api):
    run_id = api.score(answers(20))["run"]["id"]
    label_all(project.client("reviewer"), draw(api, run_id, size=10, annotators=1))
    assert verify(api, export(api, run=run_id)).problems == []
    revise(service, project, run_id, lambda card: replace(card, corrected=replace(card.corrected, answers=2_000)))
    (problem,) = verify(api, export(api, run=run_id)).problems
    assert problem.startswith("The correction in revision 3")


def test_a_sealed_meta_evaluation_that_does_not_follow_from_the_gold_labels(project, api, tmp_path, monkeypatch):
    def flattering(*arguments):
        findings, measurement = records.evaluate(*arguments)
        return findings, replace(measurement, pairs=6_000)

    monkeypatch.setattr(evaluating, "evaluate", flattering)
    validate_judge(project, tmp_path)
    problems = verify(api, export(api, run=api.score(items(1))["run"]["id"])).problems
    assert "measurement.pairs is 6000, and they give 60" in problems[0]
    assert "rests on meta-evaluation" in problems[1]
    assert ok(api.post("/v1/audit/check"))["problems"][0] == problems[0]
