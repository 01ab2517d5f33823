from pathlib import Path

import pytest

from tests.support.needs import lacking

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        lacking("the public data sets are not in ../shared/data")
    return folder
