"""Headless Chromium, as installed on this machine."""

import contextlib
import shutil

from playwright.sync_api import sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def find_chromium():
    return next(filter(None, map(shutil.which, _NAMES)), None)


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=_FLAGS)


def sign_in(page, key):
    page.goto("/console")
    page.locator("[name=key]").fill(key)
    page.keyboard.press("Enter")
    page.locator(".top nav").wait_for(state="attached")
