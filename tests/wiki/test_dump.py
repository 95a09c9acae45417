import bz2
import gzip
import pickle
import random
import string
from collections import Counter

import pytest
from helpers.dumps import page, revision, saved, xml
from hypothesis import given, settings
from hypothesis import strategies as st

from wikiner_build.base.errors import InputError
from wikiner_build.base.records import Page
from wikiner_build.tables import Mappings
from wikiner_build.wiki.dump import open_dump, plan_shards, read_pages


def read(*paths, shard_bytes=1 << 24, language=None):
    dump, dropped = open_dump(paths, Mappings(), language), Counter()
    shards = pickle.loads(pickle.dumps(plan_shards(dump, shard_bytes, paths[0].parent / "scratch")))
    pages = [page for shard in shards for page in read_pages(shard, dump.site, Mappings(), dropped)]
    return pages, dropped


def site_of(folder, content, name="dump.xml", language=None):
    return open_dump([saved(folder, content, name)], Mappings(), language).site


def long_pages(count=120):
    letters = random.Random(0)
    texts = ["".join(letters.choices(string.ascii_letters, k=3_000)) for _ in range(count)]
    return [page(number, f"P{number}", text) for number, text in enumerate(texts, 1)]


SMALL = xml(page(1, "Åland", "Åland <b>&amp;</b>\nis."), page(2, "Bern"))
SMALL_PAGES = [
    Page(1, 101, "Åland", None, "Åland <b>&amp;</b>\nis."),
    Page(2, 102, "Bern", None, "Text."),
]
LONG = xml(*long_pages())
FORMS = {
    "plain": SMALL,
    "gzip": gzip.compress(SMALL, mtime=0),
    "bz2": bz2.compress(SMALL),
    "multistream": b"".join(map(bz2.compress, SMALL.splitlines(keepends=True))),
    "utf-16": SMALL.decode().encode("utf-16"),
    "utf-16 big-endian in bz2": bz2.compress(("\ufeff" + SMALL.decode()).encode("utf-16-be")),
    "saved on Windows": b"\xef\xbb\xbf" + SMALL.replace(b"\n", b"\r\n") + b"\r\n\r\n",
    "with a prolog": b'\n<?xml version="1.0"?>\n<!-- A sample. -->\n' + SMALL + b"<!-- End. -->",
}


@pytest.mark.parametrize("shard_bytes", [20, 1 << 24])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_pages(tmp_path, form, shard_bytes):
    assert read(saved(tmp_path, FORMS[form]), shard_bytes=shard_bytes) == (SMALL_PAGES, {})


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    texts=st.lists(st.sampled_from(["<page>", "é</page>", "</mediawiki>", "Long"]), min_size=1),
    stream_bytes=st.sampled_from([0, 40_000, 10**7]),
    shard_count=st.integers(1, 60),
)
def test_pages_do_not_depend_on_the_shards(tmp_path_factory, texts, stream_bytes, shard_count):
    noise = random.Random(1)
    texts = [noise.randbytes(70_000).hex() if text == "Long" else text for text in texts[:9]]
    content = xml(*(page(number, f"P{number}", text) for number, text in enumerate(texts)))
    if stream_bytes:
        starts = range(0, len(content), stream_bytes)
        content = b"".join(bz2.compress(content[at : at + stream_bytes], 1) for at in starts)
    path = saved(tmp_path_factory.getbasetemp(), content)
    pages, _ = read(path, shard_bytes=len(content) // shard_count)
    assert [(page.id, page.wikitext) for page in pages] == list(enumerate(texts))


def test_an_even_number_of_shards_cover_a_file_in_equal_sizes(tmp_path):
    dump = open_dump([saved(tmp_path, LONG)], Mappings())
    sizes = [shard.size for shard in plan_shards(dump, len(LONG) // 7 + 99, tmp_path)]
    assert (len(sizes), sum(sizes)) == (6, len(LONG))
    assert max(sizes) - min(sizes) <= 1


def test_gzip_is_unpacked_once_and_again_when_it_changes(tmp_path):
    path = saved(tmp_path, gzip.compress(SMALL))
    read(path)
    [copy] = tmp_path.glob("scratch/*.xml")
    written = copy.stat().st_mtime_ns
    read(path)
    assert copy.stat().st_mtime_ns == written
    assert len(read(saved(tmp_path, gzip.compress(LONG)))[0]) == 120


def test_skipped_pages_are_counted(tmp_path):
    content = xml(
        page(1, "Kept: a title"),
        page(2, "Talk:Kept", ns=1),
        page(3, "Blank", " \n"),
        page(4, "Hidden", revisions='<revision><id>1</id><text deleted="deleted" /></revision>'),
        page(5, "No revision", revisions=""),
        page(6, "Data", revisions=revision(1, "{}", extra="<model>json</model>")),
        page(7, ""),
        page(8, "Nowhere", extra="<redirect />"),
    )
    pages, dropped = read(saved(tmp_path, content))
    assert [page.title for page in pages] == ["Kept: a title"]
    assert dropped == {
        "other namespace": 1,
        "empty page": 3,
        "not wikitext": 1,
        "no title or id": 1,
        "redirect without a target": 1,
    }


def test_old_schemas_tell_the_namespace_by_the_title(tmp_path):
    titles = ["Gate talk:A", "Image:B.png", "WP:C", "Alien: Isolation", "Talk"]
    content = xml(*(page(n, title, ns=None) for n, title in enumerate(titles)), version="0.3")
    assert [page.title for page in read(saved(tmp_path, content))[0]] == titles[3:]


def test_a_history_gives_its_latest_revision(tmp_path):
    years = [*range(1000, 1900), 2024, *range(1900, 2000)]
    history = "".join(revision(n, f"Of {y}. " * 30, f"{y}-01-01") for n, y in enumerate(years))
    content = xml(page(1, "A", revisions=history), page(2, "B"))
    assert read(saved(tmp_path, content), shard_bytes=9_000)[0] == [
        Page(1, 900, "A", None, "Of 2024. " * 30),
        Page(2, 102, "B", None, "Text."),
    ]


def test_only_the_main_slot_is_read(tmp_path):
    slot = "<content><role>data</role><model>json</model><text>{}</text></content>"
    content = xml(page(1, "A", revisions=revision(5, "Main.", extra=slot)))
    assert read(saved(tmp_path, content))[0][0].wikitext == "Main."


@pytest.mark.parametrize(
    ("code", "element", "text", "target"),
    [
        ("en", '<redirect title="A &amp; B" />', "#REDIRECT [[a & B]]", "A & B"),
        ("en", "", "\n#redirect [[oslo]]", "oslo"),
        ("en", "", "#REDIRECT:[[Oslo#Parks|parks]]\n{{R}}", "Oslo#Parks"),
        ("en", "", "#Redirect [[:Caf%C3%A9]]", "Café"),
        ("en", "", "See #REDIRECT [[Oslo]]", None),
        ("en", "", "#REDIRECTION [[Oslo]]", None),
        ("en", "", "# [[Oslo]]", None),
        ("fr", "", "#REDIRECTION [[Oslo]]", "Oslo"),
        ("ru", "", "#ПЕРЕНАПРАВЛЕНИЕ [[Осло]]", "Осло"),
        ("fi", "", "#REDIRECT [[Oslo]]", "Oslo"),
        ("fi", "<redirect />", "#OHJAUS [[Oslo]]", "Oslo"),
    ],
)
def test_redirects(tmp_path, code, element, text, target):
    [found], _ = read(saved(tmp_path, xml(page(1, "A", text, extra=element), code=code)))
    assert (found.redirect, found.wikitext) == (target, "" if target else text)


def test_namespaces_join_siteinfo_canonical_names_and_aliases(tmp_path):
    site = site_of(tmp_path, xml(page(1, "A"), code="ru"))
    assert (site.wiki, site.language, site.base_url) == ("ruwiki", "ru", "https://ru.wikipedia.org")
    assert [site.namespaces[name] for name in ("gate talk", "image", "изображение")] == [101, 6, 6]
    assert "wt" not in site.namespaces
    assert site.capitalises_titles
    assert not site_of(
        tmp_path, SMALL.replace(b"first-letter", b"case-sensitive")
    ).capitalises_titles


@pytest.mark.parametrize(
    ("options", "name", "expected"),
    [
        ({"code": "simple", "lang": "en"}, "simplewiki-1.xml", ("simplewiki", "en")),
        ({"code": "no", "lang": "nb"}, "nowiki-1.xml", ("nowiki", "nb")),
        ({"code": "fr", "lang": "en"}, "dump.xml", ("frwiki", "fr")),
        ({"code": "fr", "lang": ""}, "dump.xml", ("frwiki", "fr")),
        ({"code": "nl", "siteinfo": ""}, "dump.xml", ("nlwiki", "nl")),
        ({"lang": "", "siteinfo": ""}, "itwikivoyage-1.xml", ("itwikivoyage", "it")),
    ],
)
def test_wiki_and_language(tmp_path, options, name, expected):
    site = site_of(tmp_path, xml(page(1, "A"), **options), name)
    assert (site.wiki, site.language) == expected


@pytest.mark.parametrize("siteinfo", [None, ""])
def test_a_name_that_contradicts_the_xml_needs_a_language(tmp_path, siteinfo):
    content = xml(page(1, "A"), siteinfo=siteinfo)
    with pytest.raises(InputError, match=r"(?s)its name says dewiki.*language=de"):
        site_of(tmp_path, content, "dewiki-1.xml")
    site = site_of(tmp_path, content, "dewiki-1.xml", "DE")
    assert (site.wiki, site.language, site.base_url) == ("dewiki", "de", "https://de.wikipedia.org")
    assert site.namespaces["datei"] == 6


def test_a_language_must_be_a_code(tmp_path):
    with pytest.raises(InputError, match="no language code"):
        site_of(tmp_path, SMALL, language="German")


@pytest.mark.parametrize(
    "names",
    [
        ["a2.xml-p9p10.bz2", "a10.xml-p11p99.bz2", "a10.xml-p100p200.bz2"],
        ["b-p9p10.xml.bz2", "a-p11p99.xml.bz2"],
        ["part2.xml", "part10.xml"],
    ],
)
def test_parts_are_ordered_by_number_and_an_index_is_left_out(tmp_path, names):
    paths = [saved(tmp_path, xml(page(n, f"P{n}")), name) for n, name in enumerate(names)]
    index = saved(tmp_path, bz2.compress(b"600:0:P0\n600:2:B: c\n"), "index.txt.bz2")
    assert [page.id for page in read(index, *sorted(paths))[0]] == list(range(len(names)))


@pytest.mark.parametrize(
    ("first", "second", "content", "cause"),
    [
        ("a.xml", "a.xml", SMALL, "start with the same page"),
        ("a.xml", "b.xml.bz2", bz2.compress(SMALL), "start with the same page"),
        ("a-p1p9.xml", "a-p5p20.xml", xml(page(5, "C")), "both cover the page number 5"),
        ("a-latest-pages-articles.xml", "a-p5p9.xml", xml(page(5, "C")), "is a whole dump"),
        ("a.xml", "b.xml", xml(page(5, "C"), code="fr"), "is of enwiki, but .* is of frwiki"),
    ],
    ids=range(5),
)
def test_parts_that_do_not_belong_together(tmp_path, first, second, content, cause):
    with pytest.raises(InputError, match=cause):
        read(saved(tmp_path, SMALL, first), saved(tmp_path, content, second))


STUB = '<revision><id>1</id><text id="43" bytes="116" /></revision>'
REFUSED_AT_ONCE = {
    "empty": (b"", "is empty"),
    "empty bz2": (bz2.compress(b""), "is empty"),
    "prose": (b"Some notes.", "does not start with a <mediawiki>"),
    "binary": (bytes(range(256)), "does not start with a <mediawiki>"),
    "web page": (b"<!DOCTYPE html><html>404</html>", "web page"),
    "fragment": (page(1, "A").encode(), "no <mediawiki> header"),
    "index": (b"600:1:A\n", "is the index"),
    "no pages": (xml(), "has no pages"),
    "log": (xml("<logitem><id>1</id></logitem>" * 10_000), "logging dump"),
    "stub": (gzip.compress(xml(page(1, "A", revisions=STUB)), mtime=0), "stub dump"),
    "DTD": (b'<!DOCTYPE mediawiki [<!ENTITY a "b">]>' + SMALL, "has a DTD"),
    "no language": (xml(page(1, "A"), lang="", siteinfo=""), "language code"),
    "cut in the first tag": (SMALL[:30], "cut short"),
    "cut after a page": (SMALL[:-13], "cut short"),
    "cut before packing": (bz2.compress(LONG[:-999], 1), "cut short"),
    "cut in a block": (bz2.compress(LONG, 1)[:-999], "cut short.* byte"),
    "unfinished download": (bz2.compress(LONG, 1)[:-999] + bytes(99_999), "cut short"),
}
REFUSED_WHEN_READ = {
    "cut gzip": (gzip.compress(LONG, mtime=0)[:-999], "cut short.* byte"),
    "cut before gzip": (gzip.compress(LONG[:-999], mtime=0), "cut short"),
    "cut UTF-16": (SMALL.decode().encode("utf-16")[:-41], "cut short"),
    "bad tag": (LONG.replace(b"P111</title>", b"P111</b>"), "damaged .* bytes .*tag mismatch"),
    "entity": (LONG.replace(b">P111<", b">&a;<"), "damaged .*Entity 'a' not defined"),
    "not UTF-8": (LONG.replace(b">P111<", b">\xe9<"), "damaged .*(encoding|UTF-8)"),
    "joined": (SMALL + SMALL, "dumps are joined"),
}


@pytest.mark.parametrize("case", REFUSED_AT_ONCE)
def test_bad_files_are_refused_when_opened(tmp_path, case):
    content, cause = REFUSED_AT_ONCE[case]
    with pytest.raises(InputError, match=cause) as refusal:
        site_of(tmp_path, content)
    assert "dump.xml" in str(refusal.value)


@pytest.mark.parametrize("shard_bytes", [50_000, 1 << 24])
@pytest.mark.parametrize("case", REFUSED_WHEN_READ)
def test_faults_further_in_are_refused_when_read(tmp_path, case, shard_bytes):
    content, cause = REFUSED_WHEN_READ[case]
    with pytest.raises(InputError, match=cause) as refusal:
        read(saved(tmp_path, content), shard_bytes=shard_bytes)
    assert "dump.xml" in refusal.value.problem
    assert not list(tmp_path.glob("scratch/*"))


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match=r"(?s)absent\.xml.*does not exist"):
        read(tmp_path / "absent.xml")
    with pytest.raises(InputError, match="it is a folder"):
        read(tmp_path)
