"""What one answer costs with groundscore and with Ragas, by the tokens that each really sends. It times nothing.

Usage: python -m benchmarks.peers.bill. Needs uv and Linux's `unshare`. The last line is JSON.

Tokens are GPT-2's, at gpt-6-luna's published prices. The mock does not reason, so each tool's calls are given the same
reasoning tokens: none, or what estimates assume for the default effort, `low`.
"""

import json
from datetime import UTC, datetime

from benchmarks.peers.answers import answers
from benchmarks.peers.drive_peer import MODEL
from benchmarks.peers.environments import install, measure
from benchmarks.peers.measure import FIRST
from benchmarks.peers.replies import gpt2_counter, sent_text
from groundscore_core.llm.prices import PriceList, Usage
from groundscore_core.llm.prompt import LABELS
from tests.support.live import live_service
from tests.support.mock_batches import MockBatches
from tests.support.mock_provider import verdicts_by_overlap

REASONING = {"none": 0, "low": 300}
PRICES = PriceList("openai", {})


def our_requests():
    """The bodies of a direct call, of a request in a batch, and of a call for decisions."""
    with MockBatches() as mock, live_service(**mock.environment) as live:
        for judge, batch in ((f"openai:{MODEL}", False), (f"openai:{MODEL}", True), (f"decisions:{MODEL}", False)):
            scored = live.api.score(list(answers(1, FIRST)), judge, batch=batch, cache=False)
            assert scored["scorecard"]["faithfulness"]["value"] == 0.75
    (direct, decisions), (batched,) = mock.requests, mock.sent[0].requests.values()
    return direct, batched, decisions


def usd(calls, reasoning, prices=PRICES, tier=None):
    return sum(prices.usd(MODEL, Usage(sent, output + reasoning), datetime.now(UTC), tier) for sent, output in calls)


def main():
    install(["ragas"])
    count = gpt2_counter()
    ragas = [(count(each["sent"]), count(each["reply"])) for each in measure("ragas", 1, 0, [1])["exchanges"]]
    *chats, asked = our_requests()
    direct, batched = ([(count(sent_text(body)), count(verdicts_by_overlap(body)))] for body in chats)
    decisions = [(count(sent_text(asked)), 0)]
    # How the provider counts a question is not known. The figure above counts all its JSON, and this its words.
    words = [" ".join([each["instructions"], *LABELS]) for each in asked["questions"]]
    bare = [(count("\n".join([sent_text({"input": asked["input"]}), *words])), 0)]
    result = {"tokens": {"ragas": ragas, "direct": direct, "batch": batched, "decisions": decisions, "bare": bare}}
    for effort, reasoning in REASONING.items():
        ours = {
            "direct": usd(direct, reasoning),
            "batch": usd(batched, reasoning, tier="batch"),
            "decisions": usd(decisions, 0, PRICES.for_decisions()),
            "decisions_by_words_alone": usd(bare, 0, PRICES.for_decisions()),
        }
        theirs = usd(ragas, reasoning)
        result[f"vs_ragas_at_effort_{effort}"] = {route: round(float(ours[route] / theirs), 3) for route in ours}
    print(json.dumps(result))


if __name__ == "__main__":
    main()
