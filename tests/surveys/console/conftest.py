import pytest

from tests.support.visitor import signed_in


@pytest.fixture
def console(owner):
    return signed_in(owner)
