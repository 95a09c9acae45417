import json
import os
import shutil
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from miniwiki import build_rows

from wikiner_build import Audit, build_relations
from wikiner_build.audit.views import write_report
from wikiner_build.cli import main

SCRIPT = "<script>alert(1)</script>"
TEXT = "𝔸 &lt;script&gt;alert(1)&lt;/script&gt; took [[Tom Reed]] to [[Norvale]] and [[Eastby]] by"
TYPES = {"Tom Reed": "Person", "Norvale": "City", "Eastby": "City"}


@pytest.fixture
def build(tmp_path):
    build_rows(tmp_path, {"Trip": f"{TEXT} the old mill."}, TYPES)
    Audit(tmp_path / "out").sample()
    return tmp_path / "out"


@pytest.fixture
def page():
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if not browser:
        (pytest.fail if os.getenv("REQUIRE_BROWSER") else pytest.skip)("no chromium is on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=browser).new_page()


@contextmanager
def served(build, port=0, judge="ann"):
    """The address of a server that is killed at the end, with no chance to tidy up."""
    command = [sys.executable, "-m", "wikiner_build", "audit", "serve", str(build)]
    command += ["--port", str(port), "--judge", judge]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield urlsplit(server.stdout.readline().strip())
        finally:
            server.kill()


def test_judging_survives_a_killed_server(build, page, tmp_path):
    from playwright.sync_api import expect

    audit, dialogs, requests = Audit(build), [], []
    mentions = audit.current().mentions
    names = [m.text[slice(*m.span)] for m in mentions]
    page.on("dialog", lambda dialog: (dialogs.append(dialog), dialog.dismiss()))
    page.on("request", lambda request: requests.append(urlsplit(request.url).netloc))

    with served(build) as url:
        page.goto(url.geturl())
        expect(page.locator("mark")).to_have_text(names[0])
        expect(page.locator("#paragraph")).to_contain_text(SCRIPT)
        page.keyboard.type("cnzs")
        expect(page.locator("#status")).to_contain_text("wrong span")
    page.keyboard.press("u")
    expect(page.locator("#problem")).to_contain_text("Not saved")

    with served(build, url.port, judge="bo"):
        page.keyboard.press("u")
        expect(page.locator("#problem")).to_contain_text("another sample or judge")
        page.reload()
        expect(page.locator("#mentions")).to_have_text("mentions 0 / 3")

    with served(build, url.port):
        page.reload()
        expect(page.locator("#mentions")).to_have_text("mentions 2 / 3")
        expect(page.locator("mark")).to_have_text(names[2])
        page.keyboard.press("z")
        expect(page.locator("mark")).to_have_text(names[1])
        page.keyboard.press("f")
        page.get_by_role("button", name="right").click()
        for word in ("old", "mill"):
            page.get_by_role("button", name=word).click()
        page.keyboard.press("Enter")
        expect(page.locator("#done")).to_be_visible()

    saved = audit.store.log("ann").entries()
    assert [saved[m.key].verdict for m in mentions] == ["wrong class", "wrong fine type", "right"]
    report = audit.report()
    assert [e.text[slice(*e.span)] for e in report.missed] == ["old mill"]
    assert set(requests) == {url.netloc}

    write_report(report, tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("main")).to_contain_text("</script>")
    assert (page.locator("script").count(), dialogs) == (0, [])


def test_only_the_page_itself_may_write(build, capsys):
    with served(build) as url:

        def ask(path, body=None, **headers):
            with closing(HTTPConnection(url.hostname, url.port)) as connection:
                connection.request(
                    "POST" if body else "GET", path, body and json.dumps(body), headers
                )
                response = connection.getresponse()
                return response.status, response.read(), response.headers

        state, own = json.loads(ask("/state")[1]), f"http://{url.netloc}"
        body = {"session": state["session"], "key": state["items"][0]["key"], "verdict": "right"}
        assert url.hostname == "127.0.0.1"
        assert "default-src 'none'" in ask("/")[2]["Content-Security-Policy"]
        assert ask("/state", Host="other.invalid")[0] == 403
        assert ask("/sample.json")[0] == 404
        assert ask("/verdict", body)[0] == 403
        assert ask("/verdict", body, Origin="http://other.invalid")[0] == 403
        assert ask("/verdict", body, Origin="http://other.invalid", Host="other.invalid")[0] == 403
        for wrong in ({"verdict": "fine"}, {"verdict": []}, {"key": "none"}, {"key": 1}):
            assert ask("/verdict", body | wrong, Origin=own)[0] == 400
        assert not Audit(build).store.verdicts()
        assert ask("/verdict", body, Origin=own)[0] == 200
        assert Audit(build).report().judged == 1

        assert main(["audit", "serve", str(build), "--port", str(url.port)]) == 2
        assert "choose another with --port" in capsys.readouterr().err


def test_an_example_of_a_relation_shows_both_mentions(demo_build, page, tmp_path):
    from playwright.sync_api import expect

    build_relations(demo_build, tmp_path, quiet=True)
    pair = Audit(tmp_path).sample(5).pairs[0]
    with served(tmp_path) as url:
        page.goto(url.geturl())
        spans = sorted([pair.span, pair.tail_span])
        expect(page.locator("mark")).to_have_text([pair.text[slice(*span)] for span in spans])
        expect(page.locator("#claims")).to_contain_text(pair.source)
        page.keyboard.type("sw")  # the first is a verdict on mentions only
        expect(page.locator("#mentions")).to_have_text("examples 1 / 5")
    assert [group.verdict for group in Audit(tmp_path).report().errors] == ["wrong relation"]
