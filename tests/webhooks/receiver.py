"""An endpoint on loopback that keeps what it is sent."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook


class Receiver:
    """Answers with each of `statuses` in turn, then with 204. A status of None leaves the request hanging."""

    def __init__(self, statuses=(), port=0, location=None):
        self.requests, self.statuses, self._closing = [], list(statuses), threading.Event()
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                status = receiver.statuses.pop(0) if receiver.statuses else 204
                receiver.requests.append((body, dict(self.headers)))
                if status is None:
                    receiver._closing.wait()
                    return
                self.send_response(status)
                if location:
                    self.send_header("location", location)
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/hook"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def messages(self, secret):
        """Raises unless every request verifies."""
        return [Webhook(secret).verify(body, headers) for body, headers in list(self.requests)]
