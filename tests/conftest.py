import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def lacking(reason):
    """Skip for want of something outside the project. CI must have it all."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        lacking("the public data sets are not in ../shared/data")
    return folder
