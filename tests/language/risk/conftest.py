import pytest

from studyplatform.cli import main
from tests.support import needs


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("STUDYPLATFORM_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("STUDYPLATFORM_RISK_RESOURCES", raising=False)


@pytest.fixture
def run(capsys):
    """Run `studyplatform risk ...`, expecting this exit code, and give what it printed."""

    def command(*words, code=0):
        assert main(["risk", *map(str, words)]) == code, capsys.readouterr().err
        printed = capsys.readouterr()
        return printed.err if code else printed.out

    return command


@pytest.fixture
def solver():
    needs.module("fastrvm")


@pytest.fixture
def labse():
    needs.module("sentence_transformers")


@pytest.fixture
def tagger():
    for name in ("pymusas", "en_core_web_sm", "spellchecker"):
        needs.module(name)
