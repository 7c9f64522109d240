"""The mock provider, with OpenAI's and Anthropic's batch APIs in the shapes that their SDKs declare."""

import inspect
import itertools
import json
import time
from collections import Counter, deque
from dataclasses import dataclass, field
from datetime import UTC, datetime

from aiohttp import web

from tests.support.mock_provider import MockProvider


@dataclass
class Batch:
    """`results` has a status and a body for each request that was worked on."""

    id: str
    requests: dict
    fields: dict = field(default_factory=dict)
    results: dict = field(default_factory=dict)
    status: str = "in_progress"
    created_at: float = field(default_factory=time.time)


class MockBatches(MockProvider):
    """A batch ends when it is looked at, unless `held`. The fault "expired" leaves a request undone.

    `billed` counts the replies to each prompt. `hook` is given the name of each step before and after it is taken, and
    can give a response in its place. `refusals` are the codes with which OpenAI's next batches fail.
    """

    def __init__(self, **options):
        super().__init__(**options)
        self.batches, self.files, self.sent = {}, {}, []
        self.billed, self.refusals = Counter(), deque()
        self.held, self.hook = False, lambda step: None
        self._ids = itertools.count(1)

    @property
    def keeps_text(self):
        return bool(self.files or any(name.startswith("msgbatch") for name in self.batches))

    def _add_routes(self, router):
        for method, path, step, handler in (
            ("POST", "/files", "upload", self._upload),
            ("GET", "/files", "list", self._list_files),
            ("GET", "/files/{id}/content", "download", self._content),
            ("DELETE", "/files/{id}", "delete", self._delete_file),
            ("POST", "/batches", "create", self._create_from_file),
            ("POST", "/messages/batches", "create", self._create),
            ("GET", "/{api:(messages/)?}batches", "list", self._list),
            ("GET", "/{api:(messages/)?}batches/{id}", "look", self._look),
            ("POST", "/{api:(messages/)?}batches/{id}/cancel", "cancel", self._cancel),
            ("GET", "/messages/batches/{id}/results", "download", self._results),
            ("DELETE", "/messages/batches/{id}", "delete", self._delete),
        ):
            router.add_route(method, f"/v1{path}", self._hooked(step, handler))
        super()._add_routes(router)

    def _hooked(self, step, handler):
        async def handle(request):
            if (instead := self.hook(f"before {step}")) is not None:
                return instead
            try:
                found = await found if inspect.isawaitable(found := handler(request)) else found
            except KeyError:
                return web.json_response({"error": {"type": "not_found_error"}}, status=404)
            if (instead := self.hook(f"after {step}")) is not None:
                return instead
            return web.Response(body=found) if isinstance(found, bytes) else web.json_response(found)

        return handle

    def _answer(self, path, body, raw, fault):
        self.billed[body["model"], str(body.get("messages") or body["input"])] += 1
        return super()._answer(path, body, raw, fault)

    def _add_file(self, name, purpose, content):
        file = {"id": f"file-{next(self._ids)}", "object": "file", "filename": name, "purpose": purpose}
        self.files[file["id"]] = file | {"bytes": len(content), "created_at": int(time.time())}, content
        return self.files[file["id"]][0]

    async def _upload(self, request):
        form = await request.post()
        with form["file"].file as file:
            return self._add_file(form["file"].filename, form["purpose"], file.read())

    def _list_files(self, request):
        return {"data": [file for file, _ in reversed(self.files.values())], "has_more": False}

    def _content(self, request):
        return self.files[request.match_info["id"]][1]

    def _delete_file(self, request):
        return {"id": self.files.pop(request.match_info["id"])[0]["id"], "object": "file", "deleted": True}

    async def _create_from_file(self, request):
        fields = await request.json()
        lines = [json.loads(line) for line in self.files[fields["input_file_id"]][1].splitlines()]
        assert {(line["method"], line["url"]) for line in lines} == {("POST", fields["endpoint"])}
        batch = self._add(
            Batch(f"batch_{next(self._ids)}", {line["custom_id"]: line["body"] for line in lines}, fields)
        )
        if self.refusals:
            error = {"code": self.refusals.popleft(), "message": "The batch will not do.", "line": None}
            batch.status, batch.fields["errors"] = "failed", {"object": "list", "data": [error]}
        return self._shown(batch)

    async def _create(self, request):
        requests = {each["custom_id"]: each["params"] for each in (await request.json())["requests"]}
        assert max(map(len, requests)) <= 64
        return self._shown(self._add(Batch(f"msgbatch_{next(self._ids)}", requests)))

    def _add(self, batch):
        self.batches[batch.id] = batch
        self.sent.append(batch)
        return batch

    def _list(self, request):
        prefix = "msgbatch" if request.match_info["api"] else "batch"
        found = [self._worked_on(batch) for batch in reversed(self.batches.values()) if batch.id.startswith(prefix)]
        return {"data": found, "has_more": False}

    def _look(self, request):
        return self._worked_on(self.batches[request.match_info["id"]])

    def _cancel(self, request):
        """The first request is already done."""
        self.end(batch := self.batches[request.match_info["id"]], most=1)
        return self._shown(batch)

    def _delete(self, request):
        return {"id": self.batches.pop(request.match_info["id"]).id, "type": "message_batch_deleted"}

    def _results(self, request):
        batch, lines = self.batches[request.match_info["id"]], []
        for name in reversed(batch.requests):
            result = {"type": "canceled" if batch.status == "cancelled" else "expired"}
            if name in batch.results:
                status, body = batch.results[name]
                result = {"type": "succeeded", "message": body} if status == 200 else {"type": "errored", "error": body}
            lines.append({"custom_id": name, "result": result})
        return _jsonl(lines)

    def _worked_on(self, batch):
        if batch.status == "in_progress" and not self.held:
            self.end(batch)
        return self._shown(batch)

    def end(self, batch, most=None):
        path = "/messages" if batch.id.startswith("msgbatch") else "/chat/completions"
        for name, body in list(batch.requests.items())[:most]:
            if (fault := self.refuse(body) or self._next_fault()) != "expired":
                response = self._broken(None, fault)
                if response is None:
                    response = self._answer(path, body, json.dumps(body).encode(), fault)
                batch.results[name] = response.status, json.loads(response.body)
        batch.status = "cancelled" if most else "completed" if len(batch.results) == len(batch.requests) else "expired"
        if path != "/messages":
            self._write_files(batch)

    def _write_files(self, batch):
        files = {"output_file_id": [], "error_file_id": []}
        for name in reversed(batch.requests):
            status, body = batch.results.get(name, (None, None))
            line = {"custom_id": name, "response": status and {"status_code": status, "body": body}}
            line["error"] = None if status else {"code": f"batch_{batch.status}", "message": "It was not executed."}
            files["output_file_id" if status == 200 else "error_file_id"].append(line)
        for name, lines in files.items():
            batch.fields[name] = self._add_file(name, "batch_output", _jsonl(lines))["id"] if lines else None

    def _shown(self, batch):
        if not batch.id.startswith("msgbatch"):
            shown = {"id": batch.id, "object": "batch", "status": batch.status, "created_at": int(batch.created_at)}
            return batch.fields | shown
        ended, created = batch.status != "in_progress", datetime.fromtimestamp(batch.created_at, UTC).isoformat()
        counts = dict.fromkeys(("processing", "succeeded", "errored", "canceled", "expired"), 0)
        return {
            "id": batch.id,
            "type": "message_batch",
            "created_at": created,
            "cancel_initiated_at": created if batch.status == "cancelled" else None,
            "processing_status": "ended" if ended else "in_progress",
            "request_counts": counts | {"succeeded" if ended else "processing": len(batch.requests)},
        }


def _jsonl(lines):
    return "".join(json.dumps(line) + "\n" for line in lines).encode()
