import os
from types import SimpleNamespace

import httpx
import pytest

from tests.console import ferries
from tests.console.browser import chromium, find_chromium, sign_in
from tests.console.filled import fill

HOSTILE = """"'><img src=x onerror=alert(1) class=hostile><script class=hostile>alert(2)</script>{{7*7}}"""


@pytest.fixture(scope="module")
def browser():
    """No longer than a module: Playwright holds this thread's event loop, which async tests need."""
    if find_chromium() is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("No Chromium is on the PATH.")
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, service):
    """Opens a signed-in window. The test fails if a page asks another host, breaks its policy or throws."""
    contexts, faults = [], []

    def open_window(key, **options):
        contexts.append(browser.new_context(base_url=service.url, **options))
        page = contexts[-1].new_page()
        page.on("request", lambda sent: sent.url.startswith((f"{service.url}/", "file:")) or faults.append(sent.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        sign_in(page, key)
        return page

    yield open_window
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def client(service):
    """A browser without scripts: it keeps cookies, and has no key."""
    with httpx.Client(base_url=service.url, timeout=60) as made:
        yield made


@pytest.fixture(scope="session")
def hostile(service):
    """A full project, with markup in every field that a user can write."""

    def items(faults):
        for item in ferries.answers(40, faults):
            sources = [{"text": f"{text} {HOSTILE}", "title": HOSTILE} for text in item["sources"]]
            yield {
                "id": item["id"] + HOSTILE,
                "question": item["question"] + HOSTILE,
                "answer": f"{item['answer']} Its sign reads {HOSTILE} [1].",
                "sources": [source | {"url": "javascript:alert(3)"} for source in sources],
                "reference": f"The sign on the pier reads {HOSTILE}.",
                "tags": {HOSTILE: HOSTILE, **item["tags"]},
            }

    with service.new_project(f"ferries{HOSTILE}") as project:
        admin, reviewers = project.client("admin", HOSTILE), [project.client("reviewer", HOSTILE) for _ in range(2)]
        pages = fill(admin, reviewers, list(items(0.1)), list(items(0.5)), HOSTILE)
        yield SimpleNamespace(project=project, admin=admin, pages=pages, markup=HOSTILE)
