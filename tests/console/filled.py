"""A project with something on every page of the console."""

from urllib.parse import urlencode

from tests.support.service import eventually


def fill(admin, reviewers, first, second, word=""):
    """The path of every page, by name. `word` goes into every name and note that a user can give."""

    def post(path, client=admin, **body):
        response = client.post(path, json=body)
        assert response.is_success, response.text
        return response.json()

    system = f"support-bot{word}"
    earlier = admin.score(first, system=system, version=f"2.3{word}")["run"]["id"]
    run = admin.score(second, system=system, version=f"2.4{word}")["run"]["id"]
    post("/v1/baselines", run=earlier, name=f"production{word}")
    waiver = {"condition": "unvalidated_judge", "reason": f"The gold set is being labelled.{word}"}
    gate = post("/v1/gates", run=run, baseline=earlier, waivers=[waiver])["id"]
    post("/v1/signoffs", subject=run, name=f"Head of quality{word}", note=f"Read.{word}", waiver=f"A pilot.{word}")

    guideline = {"guideline": f"Judge by the text alone.{word}"} if word else {}
    sample = post("/v1/samples", run_id=run, size=20, seed=1, name=f"March{word}", **guideline)["id"]
    tasks = admin.get(f"/v1/samples/{sample}/tasks?limit=1000").json()["data"]
    labels = [{"task": task["id"], "label": "SUPPORTED" if task["id"] % 3 else "NOT_SUPPORTED"} for task in tasks]
    post(f"/v1/samples/{sample}/labels", reviewers[0], labels=labels, final=True)
    post(
        f"/v1/samples/{sample}/labels", reviewers[1], labels=[{"task": 1, "label": "PARTIAL"}, *labels[1:]], final=True
    )
    post(f"/v1/samples/{sample}/settlements", settlements=[labels[0] | {"note": f"Read again.{word}"}])
    gold = post(f"/v1/samples/{sample}/freeze", name="support" + word.replace("/", ""))["id"]
    evaluation = post("/v1/meta-evaluations", gold=gold, judge="rule", probes=True)["id"]
    admin.get(f"/v1/meta-evaluations/{evaluation}", headers={"Prefer": "wait=100"})
    unlabelled = post("/v1/samples", run_id=earlier, size=5, seed=1, name=f"April{word}", **guideline)["id"]
    vendors = post("/v1/vendor-reports", runs=[earlier, run])["id"]

    monitor = post("/v1/monitors", name="live", judge="rule", thresholds={"faithfulness": 0.99})["id"]
    post(f"/v1/monitors/{monitor}/answers", items=second)
    eventually(lambda: admin.get(f"/v1/monitors/{monitor}/state").json()["today"]["scored"])
    still_open = post("/v1/runs", items=first[:5], judge="rule", system=f"in parts{word}", open=True)["id"]

    paths = {name: name for name in ("runs", "upload", "samples", "judges", "vendors", "history", "spend", "keys")} | {
        "scorecard": f"runs/{run}",
        "progress": f"runs/{still_open}",
        "answers": f"runs/{run}/answers",
        "evidence": f"runs/{run}/answers/0",
        "source": f"runs/{run}/answers/0/source",
        "draw": f"runs/{run}/sample",
        "sample": f"samples/{sample}",
        "new-sample": f"samples/{unlabelled}",
        "label": f"samples/{unlabelled}/label",
        "labels": f"samples/{unlabelled}/labels",
        "disputes": f"samples/{sample}/disputes?task=1",
        "gold": f"gold/{gold}",
        "evaluation": f"evaluations/{evaluation}",
        "vendor-report": f"vendors/{vendors}",
        "system": f"history/system?{urlencode({'name': system})}",
        "gate": f"gates/{gate}",
        "worse": f"gates/{gate}/worse",
        "monitor": f"monitors/{monitor}",
        "failing": f"monitors/{monitor}/answers",
        "trail": "audit",
        "bundles": "audit/bundles",
        "signoffs": "audit/signoffs",
        "sign-in": "sign-in",
    }
    return {name: f"/console/{path}" for name, path in paths.items()}
