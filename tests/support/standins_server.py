"""A loopback HTTP server that can be made slow or faulty, and counts what it sends."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query_string: str
    headers: dict
    body: bytes

    @property
    def query(self):
        return dict(parse_qsl(self.query_string))


@dataclass
class Response:
    body: object = b""
    """Bytes, or a value to send as JSON."""
    status: int = 200
    headers: dict = field(default_factory=dict)


NOT_FOUND = Response({"message": "Not Found"}, 404)
HANG = Response()
FAULTS = {
    "429": lambda: Response(b"Rate limit exceeded", 429, {"Retry-After": "120"}),
    "403": lambda: Response(
        {"message": "API rate limit exceeded"},
        403,
        {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time()) + 1800)},
    ),
    "500": lambda: Response(b"Internal Server Error", 500),
    "hang": lambda: HANG,
    "malformed": lambda: Response(b'{"skills": [{"id": '),
    "reshaped": lambda: Response({"hits": []}),
}


class Server(ThreadingHTTPServer):
    """Answers with `route(request)`, or with the named `fault` once `fault_after` requests have been made."""

    request_queue_size = 128

    def __init__(self, route, delay=0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.route = route
        self.delay = delay
        self.fault = None
        self.fault_after = 0
        self.requests = []
        self.sizes = []
        self.stopping = threading.Event()
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def close(self):
        self.stopping.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that gives up is what some tests are about."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, url.path, url.query, headers, self._body())
        server.requests.append(request)
        is_faulty = server.fault and len(server.requests) > server.fault_after
        response = FAULTS[server.fault]() if is_faulty else server.route(request)
        if response is HANG:
            server.stopping.wait()
            return
        time.sleep(server.delay)
        body = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        server.sizes.append(len(body))
        self.send_response(response.status)
        for name, value in {**response.headers, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def _body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def log_message(self, *details):
        pass
