"""The same 56-trial study on studyplatform and on oTree, each as its users would serve it."""

import os
import secrets
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg
import requests

from studyplatform.paths import FIXTURES
from studyplatform.studyfile import read_files
from studyplatform.studyfile.editing import edited
from studyplatform.tables import read_file, write_csv
from tests.support.server import Server, command, free_port, wait_for

OTREE = ["otree==6.0.15", "psycopg2-binary"]


@contextmanager
def database(postgres: str) -> Iterator[dict[str, str]]:
    """The environment for a new database on that PostgreSQL server, or for SQLite if none is named."""
    if not postgres:
        yield {}
        return
    with psycopg.connect(postgres, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {(name := f'bench_{secrets.token_hex(4)}')}")
        try:
            yield {"DATABASE_URL": f"{postgres.rpartition('/')[0]}/{name}"}
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def write_study(folder: Path) -> Path:
    """The example with nothing but its trials."""
    folder.mkdir(parents=True, exist_ok=True)
    table = read_file(FIXTURES / "discharge" / "stimuli.csv")
    names = ["item", "source", "translation", "backtranslation", "truth", "risk", "qe_score"]
    write_csv(folder / "stimuli.csv", names, zip(*(table[name] for name in names), strict=True))
    changes = {(key,): None for key in ("screening", "demographics", "post_survey")}
    changes |= {("arms", arm, "instructions"): None for arm in range(3)}
    changes[("phases",)] = [{"name": "baseline"}, {"name": "treatment", "aided": "true"}]
    (folder / "study.yaml").write_text(edited(read_files(FIXTURES / "discharge").text, changes), encoding="utf-8")
    return folder / "study.yaml"


class Ours(Server):
    def __init__(self, folder: Path, **variables: str) -> None:
        super().__init__(folder, workers=None, **variables)
        self.folder = folder
        self.invitation = self.run("account", "bench", "--admin").split()[-1].partition(":8000")[2]
        self.run("launch", write_study(folder))
        self._console: requests.Session | None = None

    def fill(self, count: int) -> None:
        subprocess.run([sys.executable, "-m", "benchmarks.serving_fill", str(count)], env=self.env, check=True)

    def console(self) -> requests.Session:
        if not self._console:
            self._console, password = requests.Session(), secrets.token_urlsafe()
            form = self._console.get(self.url + self.invitation).url
            fields = {"new_password1": password, "new_password2": password}
            self._console.post(form, fields | {"csrfmiddlewaretoken": self._console.cookies["csrftoken"]})
            self._console.get(f"{self.url}/api/studies/").raise_for_status()
        return self._console

    def run(self, *words: object) -> str:
        done = command(self.env, *words)
        done.check_returncode()
        return done.stdout

    def links(self, count: int) -> list[str]:
        return [f"{self.url}/s/discharge/"] * count


def install_otree(folder: Path) -> Path:
    if not (program := folder / "bin" / "otree").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin" / "pip", "install", "--quiet", *OTREE], check=True)
    return program


class Otree:
    def __init__(self, folder: Path, program: Path, **variables: str) -> None:
        shutil.copytree(Path(__file__).with_name("otree_study"), folder)
        write_study(folder)
        self.folder, self.program, self.url = folder, program, f"http://127.0.0.1:{free_port()}"
        path = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
        self.env = {"PATH": path, "OTREE_PRODUCTION": "1", **variables}

    def __enter__(self) -> "Otree":
        quiet = {"cwd": self.folder, "env": self.env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run([self.program, "resetdb", "--noinput"], check=True, **quiet)
        words = [self.program, "prodserver", self.url.removeprefix("http://")]
        self.process = subprocess.Popen(words, start_new_session=True, **quiet)
        wait_for(self._answers)
        return self

    def _answers(self) -> bool:
        try:
            return requests.get(f"{self.url}/api/otree_version", timeout=60).ok
        except requests.ConnectionError:
            return False

    def __exit__(self, *_: object) -> None:
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def links(self, count: int) -> list[str]:
        wanted = {"session_config_name": "reliance", "num_participants": count}
        code = requests.post(f"{self.url}/api/sessions", json=wanted, timeout=900).json()["code"]
        people = requests.post(f"{self.url}/api/get_session/{code}", json={}, timeout=900).json()["participants"]
        return [f"{self.url}/InitializeParticipant/{person['code']}" for person in people]
