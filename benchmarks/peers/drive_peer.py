"""Time one peer. This runs in the peer's own environment, and prints its times last.

Usage: drive_peer.py PEER ANSWERS.jsonl IN_FLIGHT... A trial picks the number of calls in flight for the timed run.
"""

import asyncio
import json
import sys
import time
from pathlib import Path

MODEL = "gpt-6-luna"
NO_LIMIT = 1_000_000
TRIAL_SHARE = 0.2


def ragas(in_flight):
    import uvloop
    from openai import AsyncOpenAI, DefaultAioHttpClient
    from ragas.llms import llm_factory
    from ragas.metrics.collections import Faithfulness

    metric = Faithfulness(llm=llm_factory(MODEL, client=AsyncOpenAI(http_client=DefaultAioHttpClient())))
    slots, loop = asyncio.Semaphore(in_flight), uvloop.new_event_loop()

    async def one(item):
        async with slots:
            return (await metric.ascore(item["question"], item["answer"], item["sources"])).value

    async def many(items):
        return await asyncio.gather(*map(one, items))

    return lambda items: loop.run_until_complete(many(items))


def phoenix(in_flight):
    import pandas as pd
    import uvloop
    from openai import DefaultAioHttpClient
    from phoenix.evals import LLM, async_evaluate_dataframe
    from phoenix.evals.metrics import FaithfulnessEvaluator

    client = {"http_client": DefaultAioHttpClient()}
    llm = LLM(provider="openai", model=MODEL, initial_per_second_request_rate=NO_LIMIT, async_client_kwargs=client)
    evaluator, loop = FaithfulnessEvaluator(llm), uvloop.new_event_loop()

    def score(items):
        rows = [{"input": i["question"], "output": i["answer"], "context": "\n".join(i["sources"])} for i in items]
        work = async_evaluate_dataframe(
            dataframe=pd.DataFrame(rows), evaluators=[evaluator], concurrency=in_flight, hide_tqdm_bar=True
        )
        return [result["score"] for result in loop.run_until_complete(work)["faithfulness_score"]]

    return score


def trulens(in_flight):
    from trulens.core import BatchEvaluator, Metric, Selector
    from trulens.providers.openai import OpenAI

    provider = OpenAI(model_engine=MODEL, rpm=60 * NO_LIMIT)
    columns = {"question": "question", "source": "sources", "statement": "answer"}
    metric = Metric(
        implementation=provider.citation_attribution_with_cot_reasons,
        name="attribution",
        selectors={argument: Selector.from_column(column) for argument, column in columns.items()},
    )
    evaluator = BatchEvaluator([metric], max_workers=in_flight)
    return lambda items: list(evaluator.evaluate(items)["attribution"])


def main(peer, path, *settings):
    items = list(map(json.loads, Path(path).read_text().splitlines()))
    scorers = {
        int(each): {"ragas": ragas, "phoenix": phoenix, "trulens": trulens}[peer](int(each)) for each in settings
    }
    judged = []

    def timed(in_flight, some):
        started, cpu = time.perf_counter(), time.process_time()
        scores = scorers[in_flight](some)
        found = {"seconds": time.perf_counter() - started, "cpu_seconds": time.process_time() - cpu}
        if scores != [0.75 if peer == "ragas" else 0] * len(some):
            sys.exit(f"{peer} did not score every answer as the mock said")
        judged.extend(some)
        return found

    for in_flight in scorers:
        timed(in_flight, items[:1])
    trial = items[: int(TRIAL_SHARE * len(items)) + 1]
    best = min(scorers, key=lambda in_flight: timed(in_flight, trial)["seconds"])
    print(json.dumps(timed(best, items) | {"in_flight": best, "judged": len(judged)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
