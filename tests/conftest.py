import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.needs import lacking
from tests.support.server import Server, suite_database

ROOT = Path(__file__).parent.parent
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        lacking("the public data sets are not in ../shared/data")
    return folder


@pytest.fixture
def postgres_url():
    return os.environ.get("TEST_POSTGRES_URL") or lacking("TEST_POSTGRES_URL names no PostgreSQL server")


@pytest.fixture
def server(transactional_db, tmp_path, settings):
    """`studyplatform serve` on the suite's database. It must log no error."""
    shared = {"DATABASE_URL": suite_database(), "STUDYPLATFORM_SECRET": settings.SECRET_KEY}
    with Server(tmp_path / "home", workers=2, **shared) as running:
        yield running
        assert "Traceback" not in running.output


@pytest.fixture
def owner(db):
    from surveys.actions.accounts import create_account

    return create_account(actor=None, username="owner")
