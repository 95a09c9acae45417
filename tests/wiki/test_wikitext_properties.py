"""What holds for any wikitext, however broken."""

import json
import random
import re
import subprocess
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from wikiner_build.base.records import Mark, Page, Site
from wikiner_build.tables import Mappings
from wikiner_build.wiki.wikitext import ProseExtractor, Skipped, limits

EXTRACTOR = ProseExtractor(Site("enwiki", "en", "", True, {}), Mappings())
MARKUP = """
[[ ]] [ ] {{ }} { } | {| |} '' ''' ' = == * : ; , . ( ) # _ - & 1 0 -2.5 a Bc é km C
<ref> </ref> <ref/> <!-- --> <nowiki> </nowiki> <math> </math> <br> <p> <b> < >
<gallery> </gallery> [[A]] [[A| [[File:a| [[de: [[: [http://a &nbsp; &#1; &#xDC00;
{{nowrap| {{convert| {{convert|1|m| {{ill| {{lang-fr| {{USS| {{formatnum: {{cn}}
{{IPA|a}} {{odd}} {{quote}} {{'}} {{end}} {{as_of| %01 %ED%A0%80 &#91; &#32;
"""
PIECES = [
    *MARKUP.split(),
    *[" ", " ", " ", "\n", "\n\n", "\t", "\r", "\xa0", "\u200e", "\x01", "\x0e", "\x00", "\ud800"],
]


def extract(wikitext):
    return EXTRACTOR.extract(Page(1, 1, "Tarn", None, wikitext))


def assert_well_formed(prose):
    assert len(prose.sections) == len(prose.paragraphs)
    assert "".join(prose.paragraphs).count(Mark.LINK_OPEN) == len(prose.targets)
    for name in (*prose.targets, *prose.out_links, *prose.categories):
        assert name and not re.search("[\x00-\x1f\ud800-\udfff]", name)
    for paragraph in prose.paragraphs:
        text = re.sub("[\x01-\x07]", "", paragraph)
        assert text and text == " ".join(text.split())
        assert not re.search("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", text)
        for pair in ("\x01\x02", "\x03\x04", "\x05\x06"):
            marks = re.sub(f"[^{pair}]", "", paragraph)
            assert marks == pair * (len(marks) // 2)
        for anchor in re.findall("\x01(.*?)\x02", re.sub("[\x03-\x07]", "", paragraph)):
            assert anchor and anchor == anchor.strip()
        if re.search(r"\[\[|\]\]|\{\{|\}\}|<ref", re.sub("[\x01-\x06]", " ", paragraph)):
            assert Mark.HOLE in paragraph


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
@example("[[Category:%01]]")
@example("\n{{main|\ud800}}\n{{main|B<ref>c</ref>}}")
def test_any_wikitext_gives_well_formed_prose(wikitext):
    assert_well_formed(extract("A " + wikitext))


def test_the_passes_mean_the_same_interpreted_and_compiled():
    script = """
import json, sys
from wikiner_build.base.columnar import scanning
scanning._INTERPRETED_BYTES = int(sys.argv[1])
from wikiner_build.base.records import Page, Site
from wikiner_build.tables import Mappings
from wikiner_build.wiki.wikitext import ProseExtractor
extractor = ProseExtractor(Site("enwiki", "en", "", True, {}), Mappings())
for text in json.load(sys.stdin):
    print(ascii(extractor.extract(Page(1, 1, "Tarn", None, text))))
"""
    chance = random.Random(0)
    pages = json.dumps(["A " + "".join(chance.choices(PIECES, k=40)) for _ in range(1_000)])
    compiled, interpreted = (
        subprocess.check_output([sys.executable, "-c", script, limit], input=pages, text=True)
        for limit in ("0", str(10**15))
    )
    assert compiled == interpreted and compiled.count("\n") == 1_000


@pytest.mark.parametrize(
    "wikitext",
    [
        "a" * (limits.MAX_CHARACTERS + 1),
        "{{a|" * (limits.MAX_NESTING + 1),
        "{|\n" * (limits.MAX_NESTING + 1),
        "{{a}}" * (limits.MAX_TEMPLATES + 1),
        "[[a]]" * (limits.MAX_MARKUP + 1),
    ],
    ids=["size", "nested templates", "nested tables", "templates", "links"],
)
def test_a_page_past_a_limit_is_skipped(wikitext):
    with pytest.raises(Skipped, match="too many") as raised:
        extract(wikitext)
    assert raised.value.over_limit


def test_a_call_past_a_limit_leaves_a_hole():
    deep = "{{nowrap|" * 50 + "x" + "}}" * 50
    tangled = "{{nowrap|" + "[[a|[http://b " * 50 + "}}"
    assert extract(f"A {deep} b {tangled} c.").paragraphs == ["A \x07b \x07c."]
