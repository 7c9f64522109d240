"""Stands between a client and the real service, to record requests and to make the network misbehave."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx


def problem(status, detail="No.", **fields):
    return {"type": "about:blank", "title": "", "status": status, "detail": detail, "request_id": "r1", **fields}


class Proxy(ThreadingHTTPServer):
    """Each request takes the next of `faults`, if any is left.

    None passes it on. "lose" passes it on and loses the reply, "cut" loses the reply's end, and "hang" never answers.
    A function rewrites the reply's JSON. `(status, body)` answers in the service's place.
    """

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.upstream = httpx.Client(base_url=target, timeout=60, verify=False)
        self.faults, self.seen, self.closing = [], [], threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()
        self.upstream.close()


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        proxy, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        proxy.seen.append((self.command, self.path, body))
        fault = proxy.faults.pop(0) if proxy.faults else None
        if fault == "hang":
            proxy.closing.wait()
            return
        if isinstance(fault, tuple):
            status, content = fault[0], json.dumps(fault[1]).encode()
        else:
            reply = proxy.upstream.request(self.command, self.path, content=body, headers=dict(self.headers))
            status, content = reply.status_code, reply.content
            content = json.dumps(fault(reply.json())).encode() if callable(fault) else content
        if fault != "lose":
            self.send_response(status)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(content[:-1] if fault == "cut" else content)

    do_GET = do_POST = do_PATCH = do_DELETE = relay  # noqa: N815

    def log_message(self, *_):
        pass
