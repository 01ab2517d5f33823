"""COMET-QE, run as its own command in its own environment, because it pins old libraries."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.metadata import distributions
from pathlib import Path

from studyplatform.language.cache import cached
from studyplatform.language.mt.options import comet_folder, comet_program, setting
from studyplatform.language.mt.results import RowError
from studyplatform.problems import InputError
from studyplatform.progress import Progress

MODEL = "wmt21-comet-qe-mqm"
# COMET imports pkg_resources, which newer setuptools lacks. Newer Lightning refuses checkpoints that hold objects.
REQUIREMENTS = ("unbabel-comet==2.2.7", "torch==2.13.0", "pytorch-lightning<2.6", "setuptools<81")
# COMET silently cuts a text at 510 tokens. A text has at most as many tokens as characters.
MOST_CHARACTERS = 500
PAIRS_A_RUN = 500


def set_up() -> Path:
    """Create COMET's environment with pip, or complete it."""
    folder = comet_folder()
    pip = [str(comet_program().with_name("python")), "-m", "pip", "install", "--no-compile", *REQUIREMENTS]
    for command in ([sys.executable, "-m", "venv", str(folder)], pip):
        if subprocess.run(command).returncode:
            raise InputError(f"COMET's environment could not be made in {folder}; the cause is printed above.")
    return folder


def comet_scores(pairs: Sequence[tuple[str, str]], progress: Progress | None) -> tuple[list[float | RowError], str]:
    """Each (source, translation)'s score, and what made the scores."""
    model = setting("COMET_MODEL") or MODEL
    packages = [str(path) for path in comet_folder().glob("[Ll]ib/**/site-packages")][:1]
    version = next((each.version for each in distributions(name="unbabel-comet", path=packages)), "unknown")
    changed = f"@{Path(model).stat().st_mtime_ns}" if Path(model).is_file() else ""
    made_by = f"comet {model}{changed} unbabel-comet {version}"
    fitting = [pair for pair in pairs if max(map(len, pair)) <= MOST_CHARACTERS]
    done = cached(
        made_by, fitting, lambda batch: _run(model, batch), batch=PAIRS_A_RUN, progress=progress, doing="COMET"
    )
    scores = dict(zip(fitting, done, strict=True))
    too_long = RowError(f"COMET might cut a text of over {MOST_CHARACTERS} characters. Split it.")
    return [scores.get(pair, too_long) for pair in pairs], made_by


def _run(model: str, pairs: list[tuple[str, str]]) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        sources, translations, out = (Path(folder, name) for name in ("src.txt", "mt.txt", "scores.json"))
        for path, texts in zip((sources, translations), zip(*pairs, strict=True), strict=True):
            path.write_text("".join(f"{' '.join(text.split())}\n" for text in texts), encoding="utf-8")
        command = [comet_program(), "-s", sources, "-t", translations, "--model", model, "--to_json", out]
        done = subprocess.run([*map(str, command), "--quiet", "--num_workers", "0"], capture_output=True)
        if done.returncode:
            last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise InputError(
                f"COMET failed with {model}: {last}\n"
                "If the weights cannot be downloaded, set STUDYPLATFORM_COMET_MODEL to a .ckpt file."
            )
        [rows] = json.loads(out.read_bytes()).values()
    return [row["COMET"] for row in rows]
