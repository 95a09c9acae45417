"""The pages of `show`, `stats` and `audit report`, in a browser."""

from dataclasses import replace
from itertools import cycle, pairwise

import pytest
from helpers.wikis import build_rows

import wikiner_build as wb
from wikiner_build.audit.report import ErrorExample, ErrorGroup
from wikiner_build.audit.views import print_report, write_report
from wikiner_build.inspection.wording import COMPLETE, SOURCES

TYPES = {"Tom Reed": "Person", "Norvale": "City", "Eastby": "City"}


@pytest.fixture
def visit(browser):
    def visit(html, width=1280, **options):
        size = {"width": width, "height": 700}
        context = browser.new_context(viewport=size, offline=True, **options)
        context.route(lambda url: True, lambda route: route.fulfill(body="the wiki"))
        page = context.new_page()
        page.set_content(html)
        return page

    yield visit
    for context in browser.contexts:
        context.close()


def judged(audit, sample, verdicts, sentences=0):
    given = {item.key: verdict for item, verdict in zip(sample.claims, cycle(verdicts))}
    given |= {item.key: [] for item in sample.sentences[:sentences]}
    audit.store.log("ann").add(given, sample.build)
    return audit.report()


@pytest.fixture(scope="module")
def names(demo_build, tmp_path_factory):
    audit = wb.Audit(demo_build, tmp_path_factory.mktemp("audit"))
    return judged(audit, audit.sample(60, 20), ["right"] * 5 + ["wrong class"], sentences=12)


@pytest.fixture(scope="module")
def relations(demo_build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("relations")
    wb.build_relations(demo_build, folder, quiet=True)
    audit = wb.Audit(folder)
    return judged(audit, audit.sample(30), ["right", "wrong relation"])


@pytest.fixture(scope="module")
def article(tmp_path_factory):
    folder = tmp_path_factory.mktemp("article")
    text = "\n\n".join(
        f"On day {n}, [[Tom Reed]] left [[Norvale]] for [[Eastby]]." for n in range(20)
    )
    build_rows(folder, {"Trip": text}, TYPES)
    return wb.article_html(wb.show(folder / "out", "Trip"))


def html_of(report, folder):
    write_report(report, folder / "report.html")
    return (folder / "report.html").read_text(encoding="utf-8")


def cards(page):
    return page.locator(".why:visible b").all_inner_texts()


def apart(a, b):
    sides = ("x", "width"), ("y", "height")
    return any(a[at] + a[size] <= b[at] or b[at] + b[size] <= a[at] for at, size in sides)


@pytest.mark.parametrize("width", [390, 900, 1280])
def test_the_card_follows_the_focus_until_escape(visit, article, width):
    page = visit(article, width)
    page.locator("article mark", has_text="Tom Reed").first.click()
    assert cards(page) == ["Tom Reed"]
    page.keyboard.press("Tab")
    assert cards(page) == ["Norvale"]
    page.keyboard.press("Escape")
    assert cards(page) == []
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert cards(page) == ["Eastby"]
    page.keyboard.press("Escape")
    assert cards(page) == []


@pytest.mark.parametrize("width", [390, 900, 1280])
def test_the_card_is_in_view_and_never_covers_its_mention(visit, article, width):
    page = visit(article, width)
    page.locator("article mark").first.click()
    for _ in range(40):
        page.keyboard.press("Tab")
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        card = page.locator(".why:visible").bounding_box()
        assert apart(card, page.locator(".mention:focus-within mark").bounding_box())
        assert 0 <= card["y"] <= 700 - card["height"]


def test_one_tap_opens_the_card_and_a_second_follows_its_link(visit, article):
    page = visit(article, 390, has_touch=True, is_mobile=True)
    for mention in page.locator("article mark", has_text="Eastby").all()[:10]:
        mention.tap()
        assert (cards(page), page.url) == (["Eastby"], "about:blank")
        page.touchscreen.tap(2, 2)
        assert cards(page) == []
    mention.tap()
    page.locator(".why:visible a").tap()
    page.wait_for_url("**/wiki/Eastby")


def test_pointing_previews_and_a_card_reached_by_tab_has_a_working_link(visit, article):
    page = visit(article)
    mention = page.locator("article mark", has_text="Tom Reed").first
    mention.hover()
    assert cards(page) == ["Tom Reed"]
    mention.click()
    page.keyboard.press("Tab")
    page.locator(".why:visible a").click()
    page.wait_for_url("**/wiki/Norvale", timeout=5000)


@pytest.mark.parametrize("width", [390, 720, 1000, 1160, 1280])
def test_nothing_is_cut_off_or_overlaps(visit, demo_build, names, relations, tmp_path, width):
    reports = [html_of(report, tmp_path) for report in (names, relations)]
    for html in [wb.stats_html(wb.stats(demo_build)), *reports]:
        page = visit(html, width)
        cut = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.innerText)"
        assert page.locator("html, .scroll, .card").evaluate_all(cut) == []
        for axis in page.locator("svg:has(text)").all():
            boxes = "all => all.map(e => e.getBoundingClientRect().toJSON())"
            assert all(apart(*two) for two in pairwise(axis.locator("text").evaluate_all(boxes)))


def test_a_report_gives_intervals_counts_and_meanings(visit, names, tmp_path, capsys):
    page = visit(html_of(names, tmp_path))
    found = names.precision["all"].span_and_class
    tile = page.locator(".tiles .card").first.inner_text()
    assert f"{found.value:.1f}%\n95% interval {found.low:.1f}–{found.high:.1f}" in tile
    print_report(names)
    for text in (page.inner_text("body"), capsys.readouterr().out):
        assert "12 of 20 sentences judged" in text
        assert COMPLETE in text
        assert "ner_tags, the column with a tag per word" in text
        assert all(SOURCES[source] in text for source in names.by["source"])


def test_a_report_on_relations_marks_both_ends(visit, relations, tmp_path, capsys):
    page = visit(html_of(relations, tmp_path))
    examples = [example for group in relations.errors for example in group.examples]
    tails = [f"{e.text[slice(*e.tail_span)]}tail" for e in examples]
    assert page.locator("mark.tail").all_text_contents() == tails
    colour = "e => getComputedStyle(e).backgroundColor"
    assert len({page.locator(end).first.evaluate(colour) for end in (".head", ".tail")}) == 2
    assert "NA\ta negative: the sentence is taken to state no relation" in page.inner_text("main")

    text = f"Eastby {'far ' * 60}from Tom."
    far = ErrorExample("Trip", text, (len(text) - 4, len(text) - 1), "", (0, 6))
    print_report(replace(relations, errors=[ErrorGroup("wrong relation", "NA", "", 1, [far])]))
    printed = " ".join(capsys.readouterr().out.split())
    assert f"[[Eastby]]tail{' far' * 12}…{'far ' * 11}from [[Tom]]head." in printed
