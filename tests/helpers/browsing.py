"""Real browsers and a real server, for the tests of pages."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from typing import NamedTuple

import pytest
from playwright.sync_api import expect


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.getenv("REQUIRE_BROWSER") else pytest.skip)(f"no {names[0]} is on PATH")
    return path


@contextmanager
def firefox(folder):
    """By Marionette, since Playwright needs a Firefox of its own."""
    path = program("firefox-esr", "firefox")
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = str(folder / "firefox.log")
    driver = Marionette(bin=path, port=port, headless=True, gecko_log=log, workspace=str(folder))
    try:
        driver.start_session()
        yield driver
    finally:
        driver.cleanup()


class ChromiumTab:
    def __init__(self, context, url):
        self.page = context.new_page()
        self.page.goto(url)

    def type(self, keys):
        self.page.bring_to_front()
        ready(self.page)
        self.page.keyboard.type(keys)

    def shows(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text, timeout=15_000)


class FirefoxTab:
    def __init__(self, driver, url):
        self.driver, self.handle = driver, driver.open(type="tab")["handle"]
        driver.switch_to_window(self.handle)
        driver.navigate(url)

    def type(self, keys):
        self._until(lambda: self._all("#moves button") and not self._all("[aria-disabled=true]"))
        self.driver.actions.sequence("key", "keyboard").send_keys(keys).perform()

    def shows(self, selector, text):
        self._until(lambda: text in self._all(selector)[0].text)

    def _all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def _until(self, condition):
        from marionette_driver import Wait

        self.driver.switch_to_window(self.handle)
        Wait(self.driver, timeout=15).until(lambda _: condition())


class Server(NamedTuple):
    url: str
    pid: int


@contextmanager
def served(build, *options, port=0, judge="ann"):
    """A server that is killed at the end, with no chance to tidy up."""
    command = [sys.executable, "-m", "wikiner_build", "audit", "serve", build, *options]
    command += ["--port", str(port), "--judge", judge]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield Server(server.stdout.readline().strip(), server.pid)
        finally:
            server.kill()


def ready(page):
    expect(page.locator("main")).to_be_visible()
    expect(page.locator("[aria-disabled=true]")).to_have_count(0)


def press(page, *keys):
    """As a judge does, who looks at each item first."""
    for key in keys:
        ready(page)
        page.keyboard.press(key)
