"""Post JSON to a service, waiting and trying again when it is busy."""

import json
from contextlib import suppress
from http.client import HTTPException
from time import sleep
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from studyplatform.language.mt.results import RowError
from studyplatform.problems import InputError

WAITS = (1, 2, 4, 8, 16, 32)  # together over a minute, which is how long most quotas last
LONGEST_WAIT = 120
SECONDS = 120
TEXT_REFUSED = (400, 413, 422)
# Google says that it is busy with a 403, and that a key or language is wrong with a 400.
# OpenAI says that credit is spent with a 429.
BUSY = ("rate limit exceeded",)
HOPELESS = ("insufficient_quota", "api key", "invalid value", "bad language pair")


class Service:
    def __init__(self, url: str, header: str, credential: str, key: str) -> None:
        """The `credential`, which holds the `key`, goes in a header that no redirect carries and no message shows."""
        if not url.startswith(("https://", "http://")) or not (key.isascii() and key.isprintable()):
            raise InputError("A service's address must start with https:// or http://, and its key be plain text.")
        self.url, self.host = url, urlsplit(url).hostname
        self.header, self.credential, self.key = header, credential, key

    def post(self, body: dict[str, Any]) -> Any:
        request = Request(self.url, json.dumps(body).encode(), {"Content-Type": "application/json"})
        if self.key:
            request.add_unredirected_header(self.header, self.credential)
        for wait in (*WAITS, 0):
            try:
                with urlopen(request, timeout=SECONDS) as reply:
                    return json.load(reply)
            except HTTPError as error:
                trouble = self._passing_trouble(error)
                asked = error.headers.get("Retry-After", "")
                wait = min(int(asked), LONGEST_WAIT) if wait and asked.isdecimal() else wait
            except (OSError, HTTPException, ValueError) as error:
                trouble = f"gave no whole reply ({error})"
            sleep(wait)
        raise InputError(f"{self.host} {trouble}. What was translated is kept: run this again to go on.")

    def _passing_trouble(self, error: HTTPError) -> str:
        """Describe a refusal that is worth waiting out, and raise any other."""
        with error:
            body = error.read().decode(errors="replace")
        body = body.replace(self.key, "[key]") if self.key else body
        trouble = f"answered {error.code}: {_message(body)}"
        hopeless = any(sign in body.lower() for sign in HOPELESS)
        if not hopeless and (
            error.code in (408, 429) or error.code >= 500 or any(sign in body.lower() for sign in BUSY)
        ):
            return trouble
        raise (RowError if error.code in TEXT_REFUSED and not hopeless else InputError)(f"{self.host} {trouble}.")


def _message(body: str) -> str:
    with suppress(ValueError, KeyError, TypeError):
        body = str(json.loads(body)["error"]["message"])
    return " ".join(body.split())[:300].rstrip(".")
