import secrets

import psycopg
import pytest

from tests.support.server import environment


@pytest.fixture(params=["sqlite", "postgresql"])
def elsewhere(request, tmp_path):
    """The environment of another, empty installation."""
    if request.param == "sqlite":
        yield environment(tmp_path / "other")
        return
    url, name = request.getfixturevalue("postgres_url"), f"restored_{secrets.token_hex(4)}"
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield environment(tmp_path / "other", DATABASE_URL=f"{url.rpartition('/')[0]}/{name}")
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
