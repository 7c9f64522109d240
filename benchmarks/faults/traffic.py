"""Clients that keep runs going through every fault, and the check of what became of them."""

import contextlib
import itertools
import json
import random
import socket
import threading
import time
from datetime import datetime
from urllib.parse import urlsplit

import httpx

from benchmarks.harness import answers
from groundscore_schemas.scorecards import Scores

BATCHES = {"rule": list(answers(300, seed=1)), "openai:gpt-6-luna": list(answers(80, seed=2))}
POISON = {"id": "poison", "answer": "This item crashes the judge [1].", "sources": ["It does."]}
FIRST_PART = 40


def first_part(judge, extra=()):
    items = [*BATCHES[judge][:FIRST_PART], *extra]
    return json.dumps({"judge": judge, "cache": False, "open": True, "items": items}).encode()


class Traffic:
    def __init__(self, urls, key):
        self.urls, self.key = urls, key
        self.http = httpx.Client(headers={"Authorization": f"Bearer {key}"}, timeout=60)
        self.accepted, self.errors, self.poisoned_seconds = [], [], []
        self._numbers, self._stop, self._threads = itertools.count(), threading.Event(), []
        self.clean = {judge: self.scorecard(self.finish(self.post(judge))) for judge in BATCHES}

    def start(self):
        for judge in (*BATCHES, "openai:gpt-6-luna"):
            self._threads.append(threading.Thread(target=self._keep_posting, args=(judge,), daemon=True))
            self._threads[-1].start()

    def _keep_posting(self, judge):
        try:
            while not self._stop.wait(1 if judge == "rule" else 0):
                self.finish(self.post(judge))
        except Exception as error:
            self.errors.append(f"A client of {judge} stopped: {error!r}")

    def request(self, method, path, headers=None, **options):
        """As a careful client would: the same request again, on any API process, until one answers."""
        for _ in range(600):
            with contextlib.suppress(httpx.TransportError):
                response = self.http.request(method, random.choice(self.urls) + path, headers=headers, **options)
                if response.is_success:
                    return response.json()
                if response.status_code != 503:
                    self.errors.append(f"{method} {path}: {response.text}")
            time.sleep(0.2)
        raise TimeoutError(f"{method} {path} got no answer")

    def post(self, judge, extra=(), key=None):
        key = key or f"run-{next(self._numbers)}"
        run_id = self.request("POST", "/v1/runs", {"Idempotency-Key": key}, content=first_part(judge, extra))["id"]
        rest = {"items": BATCHES[judge][FIRST_PART:]}
        self.request("POST", f"/v1/runs/{run_id}/items", {"Idempotency-Key": f"{key}-rest"}, json=rest)
        self.accepted.append((run_id, judge, len(extra)))
        return run_id

    def hang_up_and_retry(self):
        """Sends half of a request or all of it, and reads no reply. Says whether an API process was there for it."""
        key, body = f"run-{next(self._numbers)}", first_part("rule")
        head = f"POST /v1/runs HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {self.key}\r\n"
        head += f"Idempotency-Key: {key}\r\nContent-Length: {len(body)}\r\n\r\n"
        try:
            with socket.create_connection(("127.0.0.1", urlsplit(random.choice(self.urls)).port)) as conn:
                conn.sendall(head.encode() + body[: random.choice([len(body) // 2, len(body)])])
        except OSError:
            return False
        finally:
            self.post("rule", key=key)
        return True

    def finish(self, run_id):
        for _ in range(60):
            run = self.request("GET", f"/v1/runs/{run_id}", {"Prefer": "wait=10"})
            if run["finished_at"] or run["status"] == "paused":
                break
        return run_id

    def scorecard(self, run_id):
        return self.request("GET", f"/v1/runs/{run_id}/scorecard")

    def stored_runs(self, after=""):
        page = self.request("GET", f"/v1/runs?limit=1000{after and f'&after={after}'}")
        return page["data"] + (self.stored_runs(page["data"][-1]["id"]) if page["has_more"] else [])

    def stop_and_check(self):
        """Everything that is wrong."""
        self._stop.set()
        for thread in self._threads:
            thread.join()
        problems = list(self.errors)
        for run_id, judge, poisoned in self.accepted:
            card, clean = self.scorecard(self.finish(run_id)), self.clean[judge]
            counts = clean["counts"] | {"items": len(BATCHES[judge]) + poisoned, "unjudged": poisoned}
            expected = clean | {"counts": counts, "complete": not poisoned}
            differing = [name for name in Scores.__struct_fields__ if card.get(name) != expected.get(name)]
            run = self.request("GET", f"/v1/runs/{run_id}")
            if differing or any(counts[name] != count for name, count in run["counts"].items()):
                unjudged = self.request("GET", f"/v1/runs/{run_id}/items?finding=unjudged")["data"]
                problems.append(f"{run_id} differs in {differing}: {run['counts']} {[i['reason'] for i in unjudged]}")
            if poisoned:
                ended, created = (datetime.fromisoformat(run[name]) for name in ("finished_at", "created_at"))
                self.poisoned_seconds.append(round((ended - created).total_seconds()))
        stored = self.stored_runs()
        if sorted(run["id"] for run in stored) != sorted(run_id for run_id, *_ in self.accepted):
            problems.append(f"{len(self.accepted)} runs were accepted and {len(stored)} stored")
        if not (audit := self.request("POST", "/v1/audit/check", json={}))["ok"]:
            problems.append(f"The audit check failed: {audit}")
        return problems
