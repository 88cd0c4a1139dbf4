"""A real browser for tests: Playwright drives the Chromium on PATH, and downloads nothing.

conftest.py offers these fixtures to every test.
"""

import os
import shutil

import pytest

# The browser must reach only what a test opens.
_QUIET = ["--disable-background-networking", "--disable-component-update", "--no-pings"]


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    # The shell is the same engine without windows, and takes less than half the time.
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_QUIET)


@pytest.fixture
def page(browser):
    """A fresh tab. An uncaught error of a script in any tab fails the test."""
    errors = []
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.on("weberror", lambda error: errors.append(error.error))
        yield context.new_page()
    assert not errors
