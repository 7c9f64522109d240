"""What the mock answers to each tool, and how a call's tokens are counted."""

import json
import re

from benchmarks.peers.answers import ANSWER
from tests.support.mock_provider import REASON, verdicts_by_overlap

_STATEMENTS = [
    sentence.strip() + "." for sentence in re.sub(r" ?\[\d\]", "", ANSWER.format(town="Port 1000")).split(".")[:-1]
]


def _compact(value):
    return json.dumps(value, separators=(",", ":"))


def _ragas(body):
    if "StatementFaithfulnessAnswer" not in str(body):
        return _compact({"statements": _STATEMENTS})
    verdicts = [{"statement": text, "reason": REASON, "verdict": int(at < 3)} for at, text in enumerate(_STATEMENTS)]
    return _compact({"statements": verdicts})


# Three of the answer's four statements are supported. A reason has 25 words, wherever a tool asks for one.
REPLIES = {
    "groundscore": verdicts_by_overlap,
    "ragas": _ragas,
    "phoenix": lambda _: _compact({"explanation": REASON, "label": "unfaithful"}),
    "trulens": lambda _: _compact({"criteria": "Each citation must hold.", "supporting_evidence": REASON, "score": 0}),
}


def gpt2_counter():
    """Input is every message and the schema, with runs of spaces collapsed."""
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download("openai-community/gpt2", "tokenizer.json"))
    return lambda text: len(tokenizer.encode(re.sub(" +", " ", text)).ids)


def sent_text(body):
    messages = body.get("messages") or body["input"]
    schemas = [json.dumps(body[field]) for field in ("response_format", "tools", "questions") if field in body]
    return "\n".join([*(message["content"] for message in messages), *schemas])
