"""Invented pairs and answers whose right labels follow from how they are made."""

THINGS = ["ferry", "museum", "library", "bakery", "harbour", "theatre"]


def fact(number):
    return f"The {THINGS[number % 6]} in district {number} opens at dawn and closes after sunset."


def invention(number):
    return f"Quantum llamas number {number} juggle purple volcanoes with enthusiasm."


def pairs(count=60, first=0, unsupported_every=5):
    return [
        {
            "id": f"p{number}",
            "claim": fact(number) if number % unsupported_every else invention(number),
            "source": fact(number),
            "label": "SUPPORTED" if number % unsupported_every else "NOT_SUPPORTED",
            "tags": {"risk": "low"},
        }
        for number in range(first, first + count)
    ]


def mislabelled(gold):
    """A set on which any sound judge fails."""
    return [{**pair, "label": "SUPPORTED" if at % 2 else "NOT_SUPPORTED"} for at, pair in enumerate(gold)]


def answers(count=60):
    """Two statements each. The second is invented in every third answer."""
    return [
        {
            "id": f"a{number}",
            "question": f"What is open in district {number}?",
            "answer": f"{fact(number)} [1] {(fact if number % 3 else invention)(number + 1000)} [2]",
            "sources": [fact(number), fact(number + 1000)],
            "tags": {"risk": "high" if number % 4 == 0 else "low"},
        }
        for number in range(count)
    ]


def right_label(task):
    return "SUPPORTED" if any(task["claim"] == source["text"] for source in task["sources"]) else "NOT_SUPPORTED"


def ok(response):
    assert response.is_success, response.text
    return response.json()


def import_gold(api, name, gold, **options):
    return ok(api.post("/v1/gold-versions", json={"name": name, "pairs": gold, **options}))


def measure(api, gold, judge="rule", **options):
    path = (
        "/v1/meta-evaluations/"
        + ok(api.post("/v1/meta-evaluations", json={"gold": gold, "judge": judge, **options}))["id"]
    )
    ok(api.get(path, headers={"Prefer": "wait=100"}))
    return ok(api.get(f"{path}/report"))


def draw(api, run_id, **options):
    """The new sample's path."""
    return "/v1/samples/" + ok(api.post("/v1/samples", json={"run_id": run_id, "seed": 1, **options}))["id"]


def label_all(client, sample, label_of=right_label, **options):
    tasks = ok(client.get(f"{sample}/tasks", params={"limit": 1000}))["data"]
    labels = [{"task": task["id"], "label": label_of(task)} for task in tasks]
    return ok(client.post(f"{sample}/labels", json={"labels": labels, "final": True, **options}))


def scorecard(api, run_id, **query):
    return ok(api.get(f"/v1/runs/{run_id}/scorecard", params=query))
