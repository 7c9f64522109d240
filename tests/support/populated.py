"""A project that holds one of every kind of record, so that each route has something real to reach."""

import json
import re

from tests.support.service import eventually

MARKER = "Quillhaven"
NAME = "quillhaven"
ITEMS = [
    {
        "id": f"answer-{n}",
        "question": f"Mill {n}?",
        "answer": f"{MARKER} mill {n} is old [1].",
        "sources": [{"text": f"{MARKER} mill {n} is old."}],
    }
    for n in range(6)
]


def populate(api, items=ITEMS):
    """Gives a value for each path parameter. Needs the `openai` provider, for the pairwise run."""

    def post(path, **body):
        response = api.post(f"/v1/{path}", json=body)
        assert response.is_success, response.text
        return response.json()

    baseline, run = (api.score(items, system=NAME)["run"]["id"] for _ in range(2))
    labels = ("SUPPORTED", "NOT_SUPPORTED")
    pairs = [
        {"id": item["id"], "claim": item["answer"], "source": item["sources"][0]["text"], "label": labels[n % 2]}
        for n, item in enumerate(items)
    ]
    post("policies", name=NAME, rules=[{"metric": "faithfulness", "margin": 0.03}])
    post("baselines", run=baseline)
    post("regression-sets", name=NAME, run=run)
    post("judges", kind="llm", name=NAME, provider="openai", model="gpt-6-luna")
    ids = {
        "run_id": run,
        "name": NAME,
        "judge": NAME,
        "gold": post("gold-versions", name=NAME, pairs=pairs)["id"],
        "evaluation_id": post("meta-evaluations", gold=NAME, judge="rule")["id"],
        "sample_id": post("samples", run_id=run, size=min(50, len(items) - 2))["id"],
        "gate_id": post("gates", run=run, baseline=baseline)["id"],
        "comparison_id": post("comparisons", runs=[baseline, run])["id"],
        "report_id": post("vendor-reports", runs=[baseline, run])["id"],
        "monitor": post("monitors", name=NAME, judge="rule", thresholds={"faithfulness": 0.8})["id"],
        "hold_id": post("holds", reason=MARKER)["id"],
        "key_id": post("keys", role="auditor", name=MARKER)["id"],
        "webhook_id": post("webhooks", url=str(api.base_url.join("/healthz")), events=["monitor.alerted"])["id"],
        "pairwise_id": post("pairwise", judge=NAME, pairs=[{"question": MARKER, "answer_a": "A.", "answer_b": "B."}])[
            "id"
        ],
    }
    ids["delivery_id"] = post(f"webhooks/{ids['webhook_id']}/test")["id"]
    ids["event_id"] = api.get("/v1/audit/events").json()["data"][0]["id"]
    api.wait(ids["pairwise_id"])
    eventually(lambda: api.get(f"/v1/meta-evaluations/{ids['evaluation_id']}/report").is_success, 300)
    return ids | {"version_id": ids["gold"], "monitor_id": ids["monitor"], "position": 0}


def address(path, ids):
    """A route's path, pointed at the populated records."""
    ids = ids | ({"run_id": ids["pairwise_id"]} if "/pairwise/" in path else {})
    return re.sub(r"\{(\w+)(?::\w+)?\}", lambda parameter: str(ids[parameter[1]]), path)


def with_real_runs(example, ids):
    return json.loads(re.sub(r'"run_[0-9a-f]+"', f'"{ids["run_id"]}"', json.dumps(example)))


def query_for(path, ids):
    """What a GET of this path needs, besides its path parameters."""
    if path.endswith(("/history", "/history/system")):
        return {"system": NAME, "name": NAME}
    needed = {"/item": {"id": "answer-0"}, "/consistency": {"old_size": 1}, "/signoffs": {"subject": ids["run_id"]}}
    needed["/bundle"] = {"run": ids["run_id"]}
    return needed.get(path[path.rindex("/") :])
