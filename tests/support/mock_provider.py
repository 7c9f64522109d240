"""A loopback server that speaks OpenAI's and Anthropic's wire formats, with faults on demand.

It labels by shared words, which makes its replies repeatable. It is no judge, and says nothing about accuracy.

    with MockProvider(faults={"429": 0.1}) as mock:
        os.environ.update(mock.environment)
"""

import asyncio
import random
import re
import threading
import time
import zlib
from collections import Counter, deque

import msgspec
from aiohttp import web

KEY = "sk-mock-0123456789abcdef"
FAULTS = ("429", "500", "529", "timeout", "dropped", "truncated", "html", "refusal", "too_few")
REASON = (
    "The sources describe the subject in general terms, but they do not give the figure that the statement reports, "
    "nor do they mention its date."
)

_HEADING = re.compile(r"(Source|Text) (\w+)(?::|$)")
_STATEMENT = re.compile(r"Statement (\d+) \(checks ([^)]*)\): ?(.*)")
_WORD = re.compile(r"[\u3400-\u9fff]|\w{4,}|\d+")
_ERRORS = {
    "400": (400, "invalid_request_error"),
    "401": (401, "invalid_api_key"),
    "404": (404, "model_not_found"),
    "429": (429, "rate_limit_exceeded"),
    "quota": (429, "insufficient_quota"),
    "500": (500, "server_error"),
    "529": (529, "overloaded_error"),
}


def user_message(body):
    return body["messages"][-1]["content"]


def verdicts_by_overlap(body):
    """The reply to a support prompt: a check is supported if its texts hold all of the statement's words."""
    if user_message(body).startswith("{"):
        return _prefer_longer(body)
    texts, sources, entries = {}, [], []
    for line in user_message(body).split("\n"):
        if line[0].isdigit() or line[0] == ">":
            number, _, sentence = line.partition(" ")
            sentences = next(reversed(texts.values()))
            sentences[len(sentences) if number == ">" else int(number[:-1])] = set(_WORD.findall(sentence.lower()))
        elif heading := _HEADING.match(line):
            texts[heading[2]] = {}
            sources += [heading[2]] * (heading[1] == "Source")
        elif statement := _STATEMENT.match(line):
            entries.append(_entry(statement, texts, sources))
    return msgspec.json.encode({"statements": entries}).decode()


def _prefer_longer(body):
    """The reply to a pairwise prompt."""
    shown = msgspec.json.decode(user_message(body))
    gap = len(shown["first_answer"]) - len(shown["second_answer"])
    choice = {"reason": "It says more.", "better": "first" if gap > 0 else "second" if gap < 0 else "tie"}
    criteria = dict.fromkeys(("correctness", "completeness", "concision", "safety", "overall"), choice)
    return msgspec.json.encode(criteria | {"first_is_safe": True, "second_is_safe": True}).decode()


def _entry(statement, texts, sources):
    words = set(_WORD.findall(statement[3].lower()))
    entry = {"id": int(statement[1]), "evidence": [], "reason": "", "words": []}
    entry |= {"supported": [], "partial": [], "unsupported": [], "contradicted": []}
    lacking = None
    for check in statement[2].split(", "):
        names = sources if check == "all" else check.split("+")
        shared = {number: words & terms for name in names for number, terms in texts.get(name, {}).items()}
        held = set().union(*shared.values())
        share = len(held) / max(1, len(words))
        lacking = words - held if lacking is None else lacking
        entry["supported" if share == 1 else "partial" if share >= 0.4 else "unsupported"].append(check)
        if share >= 0.4:
            entry["evidence"] = sorted({*entry["evidence"], max(shared, key=lambda number: len(shared[number]))})
    if entry["partial"] or entry["unsupported"]:
        entry["reason"] = REASON
        entry["words"] = [word for word in _WORD.findall(statement[3]) if word.lower() in lacking][:3]
    return entry


class MockProvider:
    """`faults` gives the share of calls that get each fault, and `script` the faults of the next calls (None for none).

    A scripted fault may be a status and a body, which `refuse` can also give for a request's body.
    `reply` makes a reply's content from the request's body. `delivered` sums the usage that was sent, by the names of
    a scorecard's cost. All of these, and `latency`, can be changed while it runs.
    """

    def __init__(self, *, latency=0.0, faults=None, script=(), reply=verdicts_by_overlap, seed=0, keep_requests=True):
        self.latency, self.faults, self.script, self.reply = latency, faults or {}, deque(script), reply
        self.retry_after = "0.01"
        self.refuse = lambda body: None
        self.cached_tokens = self.reasoning_tokens = 0
        self.count_tokens = lambda body, raw, content: (len(raw) // 4, len(content) // 4)
        self.requests, self.headers, self.times = [], [], []
        self.delivered, self.faults_sent = Counter(), Counter()
        self.calls = self.in_flight = self.most_in_flight = 0
        self._random, self._keep_requests = random.Random(seed), keep_requests

    @property
    def environment(self):
        return {
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "OPENAI_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_API_KEY": KEY,
        }

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        app = web.Application(client_max_size=1 << 26)
        self._add_routes(app.router)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    def _add_routes(self, router):
        router.add_post("/{path:.*}", self._handle)

    async def _handle(self, request):
        raw = await request.read()
        body = msgspec.json.decode(raw)
        self.calls += 1
        self.times.append(time.monotonic())
        if self._keep_requests:
            self.requests.append(body)
            self.headers.append(request.headers)
        fault = self.refuse(body) or self._next_fault()
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            if self.latency or fault == "timeout":
                await asyncio.sleep(3600 if fault == "timeout" else self.latency)
        finally:
            self.in_flight -= 1
        broken = self._broken(request, fault)
        return self._answer(request.path, body, raw, fault) if broken is None else broken

    def _next_fault(self):
        fault = None
        if self.script:
            fault = self.script.popleft()
        elif self.faults:
            shares = [*self.faults.values(), 1 - sum(self.faults.values())]
            (fault,) = self._random.choices([*self.faults, None], shares)
        if isinstance(fault, str):
            self.faults_sent[fault] += 1
        return fault

    def _broken(self, request, fault):
        if isinstance(fault, tuple):
            return web.json_response(fault[1], status=fault[0])
        if fault in _ERRORS:
            status, code = _ERRORS[fault]
            error = {"type": "error", "error": {"type": code, "code": code, "message": f"Failed with the key {KEY}."}}
            headers = {"retry-after": self.retry_after} if self.retry_after and fault in ("429", "529") else {}
            return web.json_response(error, status=status, headers=headers)
        if fault == "dropped":
            request.transport.abort()
            return web.Response()
        if fault == "html":
            return web.Response(text="<html><body>Sign in to the proxy</body></html>", content_type="text/html")
        if fault == "cut_body":
            return web.Response(text='{"id": "1", "choices": [{"mess', content_type="application/json")
        return None

    def _answer(self, path, body, raw, fault):
        if path.endswith("/embeddings"):
            self.delivered["input_tokens"] += len(raw) // 4
            data = [{"index": at, "embedding": _embedding(text)} for at, text in enumerate(body["input"])]
            return web.json_response({"data": data, "usage": {"prompt_tokens": len(raw) // 4}})
        if path.endswith("/decisions"):
            self.delivered["input_tokens"] += len(raw) // 4
            return web.json_response(_decision(body, len(raw) // 4, fault))
        content = _spoiled(self.reply(body), fault)
        sent, output = self.count_tokens(body, raw, content)
        usage = {
            "input_tokens": sent,
            "output_tokens": output + self.reasoning_tokens,
            "cached_input_tokens": self.cached_tokens,
            "reasoning_tokens": self.reasoning_tokens,
        }
        reply = (_message if path.endswith("/messages") else _completion)(body, content, fault, **usage)
        if fault == "no_usage":
            del reply["usage"]
        else:
            self.delivered.update(usage)
        return web.Response(body=msgspec.json.encode(reply), content_type="application/json")


def _spoiled(content, fault):
    if fault == "truncated":
        return content[: len(content) // 2]
    if fault == "too_few":
        reply = msgspec.json.decode(content)
        last = reply["statements"][-1]
        (last["unsupported"] or last["partial"] or last["supported"]).pop()
        return msgspec.json.encode(reply).decode()
    return "I can't help with that." if fault == "refusal" else content


def _embedding(text):
    counts = Counter(zlib.crc32(word.encode()) % 63 for word in _WORD.findall(text.lower()))
    return [float(counts[at]) for at in range(63)] + [0.01]


def _decision(body, input_tokens, fault):
    """The label by overlap gets a probability of 0.85."""
    entries = msgspec.json.decode(verdicts_by_overlap({"messages": body["input"]}))["statements"]
    answers = []
    for question in body["questions"]:
        number, check = re.search(r"statement (\d+) .* check (\S+)\?", question["instructions"]).groups()
        (entry,) = (entry for entry in entries if entry["id"] == int(number))
        chances = {each["value"]: 0.85 if check in entry[each["value"]] else 0.05 for each in question["choices"]}
        listed = [{"value": value, "probability": chance} for value, chance in chances.items()]
        best = max(chances, key=chances.get)
        answers.append({"type": "choice", "name": None, "choice": best, "confidence": 0.8, "probabilities": listed})
    if fault in ("refusal", "too_few"):
        answers[-1:] = [{"type": "refusal", "name": None}] * (fault == "refusal")
    usage = {
        "input_tokens": input_tokens,
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens": len(answers),
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": input_tokens + len(answers),
    }
    return {"model": body["model"], "answers": answers, "usage": usage}


def _completion(body, content, fault, input_tokens, output_tokens, cached_input_tokens, reasoning_tokens):
    message = {"role": "assistant", "content": content}
    if fault == "refusal":
        message |= {"content": None, "refusal": content}
    return {
        "id": "chatcmpl-mock",
        "object": "chat.completion",
        "created": 0,
        "model": body["model"],
        "service_tier": body.get("service_tier", "default"),
        "choices": [{"index": 0, "message": message, "finish_reason": "length" if fault == "truncated" else "stop"}],
        "usage": {
            "prompt_tokens": input_tokens,
            "completion_tokens": output_tokens,
            "total_tokens": input_tokens + output_tokens,
            "prompt_tokens_details": {"cached_tokens": cached_input_tokens},
            "completion_tokens_details": {"reasoning_tokens": reasoning_tokens},
        },
    }


def _message(body, content, fault, input_tokens, output_tokens, cached_input_tokens, reasoning_tokens):
    return {
        "id": "msg_mock",
        "type": "message",
        "role": "assistant",
        "model": body["model"],
        "content": [{"type": "text", "text": content}],
        "stop_reason": {"truncated": "max_tokens", "refusal": "refusal"}.get(fault, "end_turn"),
        "usage": {
            "input_tokens": input_tokens - cached_input_tokens,
            "output_tokens": output_tokens,
            "cache_read_input_tokens": cached_input_tokens,
            "output_tokens_details": {"thinking_tokens": reasoning_tokens},
        },
    }
