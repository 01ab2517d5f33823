"""The product's settings in a throwaway home. The suite never touches the database in DATABASE_URL."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("STUDYPLATFORM_") or name == "DATABASE_URL"]:
    del os.environ[name]
os.environ["STUDYPLATFORM_HOME"] = tempfile.mkdtemp(prefix="studyplatform-tests-")
atexit.register(shutil.rmtree, os.environ["STUDYPLATFORM_HOME"], ignore_errors=True)
if os.environ.get("TEST_DATABASE") == "postgresql":
    os.environ["DATABASE_URL"] = os.environ["TEST_POSTGRES_URL"]
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright runs an event loop beside the tests

from studyplatform.settings import *  # noqa: E402, F403
