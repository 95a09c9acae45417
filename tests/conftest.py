import pytest
from helpers.relations import build_people

import wikiner_build
from wikiner_build.cli import main


@pytest.fixture(scope="session")
def demo_build(tmp_path_factory):
    """The demo, built once. Tests only read it."""
    out = tmp_path_factory.mktemp("demo") / "out"
    wikiner_build.demo(out, quiet=True)
    return out


@pytest.fixture(scope="session")
def demo_rows(demo_build):
    return list(wikiner_build.Corpus(demo_build).sentences())


@pytest.fixture(scope="session")
def people(tmp_path_factory):
    """A build of several shards with relations, and the facts that its KB lacks."""
    return build_people(tmp_path_factory.mktemp("people"))


@pytest.fixture(scope="module")
def browser():
    """Chromium. Not for the whole session, since Playwright keeps an event loop running."""
    from helpers.browsing import program
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def call(capsys):
    """Runs a command. Gives its status, its output and its messages."""

    def call(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return call
