"""The real `studyplatform` command, in a process of its own."""

import os
import signal
import socket
import subprocess
import sys
import time
from urllib.parse import quote

import requests


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return found


def environment(home, **variables):
    kept = {k: v for k, v in os.environ.items() if k != "DATABASE_URL" and not k.startswith("DJANGO_")}
    return kept | {"STUDYPLATFORM_HOME": str(home)} | variables


def suite_database():
    from django.db import connection

    about = connection.settings_dict
    if connection.vendor == "sqlite":
        return f"sqlite:///{about['NAME']}"
    return f"postgres://{about['USER']}:{quote(about['PASSWORD'])}@{about['HOST']}:{about['PORT']}/{about['NAME']}"


def command(env, *words):
    return subprocess.run(
        [sys.executable, "-m", "studyplatform", *map(str, words)], env=env, capture_output=True, text=True
    )


class Server:
    def __init__(self, home, verb="serve", workers=1, **variables):
        home.mkdir(exist_ok=True)
        self.port, self.log = free_port(), home / "server.log"
        self.url, self.env = f"http://127.0.0.1:{self.port}", environment(home, **variables)
        self.words = [sys.executable, "-m", "studyplatform", verb, f"--port={self.port}"]
        self.words += [f"--workers={workers}"] if workers else []

    def start(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(self.words, env=self.env, stdout=log, stderr=log, start_new_session=True)
        wait_for(lambda: self.process.poll() is not None or "Serving" in self.output)
        assert self.process.poll() is None, self.output
        assert requests.get(f"{self.url}/health/", timeout=120).json() == {"status": "ok"}
        return self

    @property
    def output(self):
        return self.log.read_text()

    def kill(self):
        """kill -9 of the server and everything that it started."""
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        wait_for(self.port_is_free)

    def port_is_free(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) != 0

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
