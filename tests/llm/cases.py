from groundscore_core.llm.prompt import system_prompt
from groundscore_core.scoring.plan import plan_item
from groundscore_schemas.items import Item, Source
from groundscore_schemas.judges import LlmSpec
from groundscore_schemas.runs import RunOptions


def spec(window=32_000):
    return LlmSpec("openai", "gpt-6-luna", None, None, window, system_prompt(None))


def case_of(answer, *sources, **fields):
    item = Item("1", answer, [Source(str(number), text) for number, text in enumerate(sources, 1)], **fields)
    return plan_item(item, RunOptions()).case


def posted(count, first=0):
    """Distinct answers. The mock supports each one's first statement, and the second of every third one."""
    return [
        {
            "id": f"a{number}",
            "answer": f"The bridge opened in {1000 + number} [1]. It carries trains across the river [2].",
            "sources": [
                f"Work was slow. The bridge opened in {1000 + number}.",
                "Nobody fishes here." if number % 3 else "It carries trains across the river.",
            ],
        }
        for number in range(first, first + count)
    ]


OPENAI, ANTHROPIC = "openai:gpt-6-luna", "anthropic:claude-haiku-5-5"


def metrics(scored):
    return [scored["scorecard"][name] for name in ("faithfulness", "citation_support", "citation_hallucination")]


def start(api, items, judge=OPENAI, **options):
    return api.post("/v1/runs", json={"items": items, "judge": judge, **options}).raise_for_status().json()["id"]


def cost_of(api, run_id):
    return api.get(f"/v1/runs/{run_id}/scorecard").json()["cost"]


def save(api, name, kind="llm", **fields):
    response = api.post("/v1/judges", json={"name": name, "kind": kind, **fields})
    assert response.status_code == 201, response.text
    return response.json()
