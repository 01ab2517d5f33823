import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support import needs


@pytest.fixture(autouse=True)
def own_home(monkeypatch, tmp_path):
    monkeypatch.setenv("STUDYPLATFORM_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def apertium(monkeypatch):
    needs.program("apertium")
    monkeypatch.setenv("STUDYPLATFORM_MT_PROGRAM_EN_ES", "apertium -u eng-spa")
    monkeypatch.setenv("STUDYPLATFORM_MT_PROGRAM_ES_EN", "apertium -u spa-eng")


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        scripted = self.server.script.pop(0) if self.server.script else None
        status, reply, *headers = scripted or self.server.answer(self.path, self.headers, body)
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def stand_in(monkeypatch):
    """A service on loopback. It gives the replies in `script` first, then `answer`'s; `waits` are the client's."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies, server.script, server.waits = [], [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr("studyplatform.language.mt.engines.web.sleep", server.waits.append)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
