import pytest

from tests.support import needs

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    path = needs.program("chromium", "chromium-browser", "google-chrome")
    with needs.module("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def tab(browser, server):
    """Open a tab in a new browser profile. No page may raise an error or break the security policy."""
    contexts, faults = [], []

    def open_tab(width=1100, **options):
        contexts.append(browser.new_context(base_url=server.url, viewport={"width": width, "height": 800}, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert faults == []
