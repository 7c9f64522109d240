"""Each fault on a random tenth of calls, through both adapters: do scores and recorded tokens stay exact?

Usage: python -m benchmarks.faults.providers [ANSWERS]. Exits with 1 if any did not.
"""

import sys

from benchmarks.harness import answers
from tests.llm.cases import ANTHROPIC, OPENAI, metrics
from tests.support.live import live_service
from tests.support.mock_provider import FAULTS, MockProvider


def main(count):
    items, exact = list(answers(count)), True
    with (
        MockProvider(keep_requests=False) as mock,
        live_service(**mock.environment, GROUNDSCORE_PROVIDER_TIMEOUT="5") as live,
    ):
        for judge in (OPENAI, ANTHROPIC):
            mock.faults = {}
            clean = live.api.score(items, judge, cache=False)
            for fault in FAULTS:
                mock.faults = {fault: 0.1}
                mock.delivered.clear()
                mock.faults_sent.clear()
                scored = live.api.score(items, judge, cache=False)
                cost = scored["scorecard"]["cost"]
                checks = {
                    "same_metrics": metrics(scored) == metrics(clean) and scored["scorecard"]["complete"],
                    "same_tokens": all(cost[name] == tokens for name, tokens in mock.delivered.items()),
                    "all_recorded": cost["failed_calls"] == mock.faults_sent[fault] > 0,
                }
                exact &= all(checks.values())
                counts = {name: cost[name] for name in ("failed_calls", "calls_without_usage", "reserved_usd")}
                print(judge, fault, *(f"{name}={value}" for name, value in (checks | counts).items()), flush=True)
    sys.exit(not exact)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 300)
