"""What some tests need from outside the project. Without it they skip, except in CI, which must have it all."""

import importlib
import importlib.util
import os
import shutil

import pytest


def lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def module(name):
    if importlib.util.find_spec(name) is None:
        lacking(f"{name} is not installed; it comes with an extra")
    return importlib.import_module(name)


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or lacking(f"{names[0]} is not on PATH")
