"""One worker against four with a slow provider, on a team's own servers, and four under a limit that binds.

python -m benchmarks.speed.scale_out
"""

import bisect
import tempfile
from pathlib import Path

from benchmarks.harness import answers, timed
from benchmarks.targets import report
from tests.support.mock_provider import MockProvider
from tests.support.team import Team

LATENCY, CONCURRENCY = 1.0, 16


def measure(workers, count, requests_per_minute):
    """Answers a second, and the most calls that the provider saw in any minute."""
    with tempfile.TemporaryDirectory() as folder, MockProvider(latency=LATENCY, keep_requests=False) as provider:
        settings = Path(folder) / "providers.toml"
        settings.write_text(
            f"[providers.openai]\nconcurrency = {CONCURRENCY}\nrequests_per_minute = {requests_per_minute}\n"
        )
        with Team(**provider.environment, GROUNDSCORE_PROVIDERS=str(settings)) as team:
            for _ in range(workers):
                team.start_worker()
            api = team.client(team.start_api())

            def score(items):
                run = api.post("/v1/runs", json={"items": items, "judge": "openai:gpt-6-luna", "cache": False}).json()
                assert api.wait(run["id"])["counts"]["scored"] == len(items)

            score(list(answers(96 * workers, seed=1)))  # Each worker imports its SDK on first use.
            items = list(answers(count))
            seconds, _ = timed(lambda: score(items))
        busiest = max(bisect.bisect_left(provider.times, at + 60) - index for index, at in enumerate(provider.times))
    return {"per_second": round(count / seconds, 1), "busiest_minute": busiest, "limit": requests_per_minute}


if __name__ == "__main__":
    one, four, held = measure(1, 512, 6_000), measure(4, 3_072, 6_000), measure(4, 2_048, 1_800)
    ratio = round(four["per_second"] / one["per_second"], 2)
    report(
        {"one_worker": one, "four_workers": four, "ratio": ratio, "four_under_a_low_limit": held},
        {
            "four workers at least 3.6 times as fast as one": ratio >= 3.6,
            "inside the provider's limit": all(each["busiest_minute"] <= each["limit"] for each in (one, four, held)),
        },
    )
