"""Generates a Python and a TypeScript client from openapi.yaml, and scores a batch with each. Needs uv and npm.

python -m benchmarks.integrations.clients
"""

import subprocess
import tempfile
from pathlib import Path

from tests.support.live import live_service

SPEC = Path(__file__).parents[2] / "openapi.yaml"

PYTHON = """
import os
from generated import AuthenticatedClient
from generated.api.runs import create_run
from generated.models import PostedItem, PostedSource, Problem, RunRequest, ScoredRun

client = AuthenticatedClient(os.environ["GROUNDSCORE_URL"], os.environ["GROUNDSCORE_API_KEY"])
item = PostedItem(answer="The mill is old [1]. It is red [3].", sources=["The mill is old.", PostedSource(text="No.")])
scored = create_run.sync(client=client, body=RunRequest(items=[item], judge="rule"), prefer="wait=30")
assert isinstance(scored, ScoredRun) and scored.scorecard.citation_hallucination.value == 0.5, scored
refused = create_run.sync(client=client, body=RunRequest(items=[]))
assert isinstance(refused, Problem) and refused.status == 422, refused
print("Python: faithfulness", scored.scorecard.faithfulness.value)
"""

TYPESCRIPT = """
import createClient from "openapi-fetch";
import type { paths } from "./generated.js";

const headers = { Authorization: `Bearer ${process.env.GROUNDSCORE_API_KEY}` };
const client = createClient<paths>({ baseUrl: process.env.GROUNDSCORE_URL, headers });
const { data, error } = await client.POST("/v1/runs", {
  params: { header: { Prefer: "wait=30" } },
  body: { judge: "rule", items: [{ answer: "The mill is old [1]. It is red [3].", sources: ["The mill is old."] }] },
});
if (error) throw new Error(error.detail);
if (!("scorecard" in data) || data.scorecard.citation_hallucination.value !== 0.5) throw new Error("Wrong result");
console.log("TypeScript: faithfulness", data.scorecard.faithfulness.value);
"""


def main():
    with tempfile.TemporaryDirectory() as folder, live_service() as live:

        def run(command, *more):
            subprocess.run([*command.split(), *more], cwd=folder, env=live.env, check=True)

        uv = "uv run --quiet --no-project --with openapi-python-client"
        run(f"{uv} openapi-python-client generate --meta none --fail-on-warning --output-path generated --path", SPEC)
        run(f"{uv} python -c", PYTHON)

        (Path(folder) / "score.mts").write_text(TYPESCRIPT)
        run("npm install --silent --prefix . openapi-typescript openapi-fetch typescript@5 @types/node@20")
        run("npx openapi-typescript --output generated.d.ts", SPEC)
        run("npx tsc --strict --module nodenext --target es2022 score.mts")
        run("node score.mjs")


if __name__ == "__main__":
    main()
