"""The steps from a page to its prose, in order."""

import re
from collections import Counter
from fnmatch import translate

from wikiner_build.base.records import Mark, Page, Site
from wikiner_build.tables import Mappings
from wikiner_build.wiki.sentence_ends import final_letters, final_marks
from wikiner_build.wiki.sites import site_facts
from wikiner_build.wiki.wikitext import limits
from wikiner_build.wiki.wikitext.blocks import Blocks
from wikiner_build.wiki.wikitext.characters import (
    decode_entities,
    with_plain_spaces,
    without_entities,
)
from wikiner_build.wiki.wikitext.emphasis import mark_emphasis
from wikiner_build.wiki.wikitext.left_overs import drop_empty_links, flag_left_overs
from wikiner_build.wiki.wikitext.limits import Skipped, check_limit
from wikiner_build.wiki.wikitext.links import Links
from wikiner_build.wiki.wikitext.paragraphs import Paragraphs
from wikiner_build.wiki.wikitext.placing import PageCalls, Roles
from wikiner_build.wiki.wikitext.prose import Lines, Prose, utf8_lines
from wikiner_build.wiki.wikitext.scan import LinesWith
from wikiner_build.wiki.wikitext.signs import BOX, NOTHING, RESERVED
from wikiner_build.wiki.wikitext.sounds import drop_sounds
from wikiner_build.wiki.wikitext.spacing import close_gaps, single_spaces
from wikiner_build.wiki.wikitext.tables import cut_tables
from wikiner_build.wiki.wikitext.tags import Tags
from wikiner_build.wiki.wikitext.templates import Templates
from wikiner_build.wiki.wikitext.variants import resolve_variants

_REASONS = {"disambiguation": "disambiguation page", "list": "list"}
_RESERVED = RESERVED.encode()
_WITH_SWITCHES = LinesWith(["__"])
_SWITCH = re.compile(r"__(?!_)([^\n]{1,60}?)__")
_IN_ANY_CASE = {"TOC", "NOTOC", "FORCETOC", "NOEDITSECTION", "NOGALLERY"}
_NO_TITLE = re.compile(r"[\[\]{}=:\x00-\x1f]")
_FIELD_NAME = re.compile(r"\|[^|=\[\]{}]++=")
_LEAST_INFOBOX_FIELDS = 3


class ProseExtractor:
    def __init__(self, site: Site, mappings: Mappings) -> None:
        folder = f"languages/{site.language}"
        facts = site_facts(site.wiki, site.language)
        self._has_variants = bool(facts.variants)
        letters = final_letters(site.language, mappings)
        ends = final_marks(site.language, mappings).union(letters, "…", Mark.HOLE)
        self._paragraphs = Paragraphs(ends)
        self._tags = Tags(mappings)
        self._links = Links(site, facts, mappings)
        self._templates = Templates(site, mappings)
        self._roles = Roles(self._templates)
        self._blocks = Blocks(site.language, mappings)
        switches = mappings.rows("wikitext/switches.tsv", ["word"])
        self._switches = {*facts.switches, *(row["word"] for row in switches)}
        self._skipped_titles = [
            (re.compile(translate(row["title"]), re.I), _REASONS[row.choice("kind", [*_REASONS])])
            for row in mappings.rows(f"{folder}/skipped_titles.tsv", ["title", "kind"])
        ]

    @property
    def unknown_templates(self) -> Counter[str]:
        """How often each template has left a hole."""
        return self._templates.unknown

    def extract(self, page: Page) -> Prose:
        """Raises `Skipped` for a disambiguation page, a list, or a page past a limit."""
        for pattern, reason in self._skipped_titles:
            if pattern.match(page.title):
                raise Skipped(reason)
        check_limit(len(page.wikitext), limits.MAX_CHARACTERS, "characters")
        text = b"\n%b\n" % page.wikitext.encode(errors="ignore")
        if any(map(text.__contains__, _RESERVED)):
            text = text.translate(None, _RESERVED)
        text = _WITH_SWITCHES.changed(self._tags.cut(text), self._without_switches)

        prose = Prose()
        out_links, prose.categories = self._links.collect(text)
        calls = PageCalls(text, self._roles)
        prose.out_links = Lines(out_links + utf8_lines(self._note_boxes(calls, prose)))
        text = self._blocks.keep_paragraphs(self._links.cut_boxes(cut_tables(calls.signed)))
        text, targets = self._read_inline(calls.render(text))
        text, prose.sections = self._paragraphs.finish(text)
        limits.check_words(text)
        prose.paragraphs, prose.targets = Lines(text), Lines(targets)
        return prose

    def _without_switches(self, lines: str) -> str:
        if "__DISAMBIG__" in lines:
            raise Skipped(_REASONS["disambiguation"])
        return _SWITCH.sub(self._unless_switch, lines)

    def _unless_switch(self, found: re.Match[str]) -> str:
        is_switch = found[1] in self._switches or found[1].upper() in _IN_ANY_CASE
        return BOX if is_switch else found[0]

    def _note_boxes(self, calls: PageCalls, prose: Prose) -> list[str]:
        """Notes what the block templates tell of the page, and gives the titles in hatnotes."""
        titles: list[str] = []
        for number, name, kind, in_lead in calls.boxes():
            if not kind and in_lead and self._may_be_infobox(calls.inside(number)):
                kind = "infobox"
            if kind in _REASONS:
                raise Skipped(_REASONS[kind])
            if kind == "infobox" and not in_lead:  # it is of another thing
                continue
            if kind == "infobox" and not prose.infobox:
                prose.infobox = name
                prose.infobox_text = _unsigned(calls.inside(number).partition("|")[2])
            elif kind == "description":
                prose.short_description = prose.short_description or _description(
                    calls.inside(number)
                )
            elif name and ":" not in name:
                prose.templates.append(name)
                if kind == "hatnote":
                    titles += map(str.strip, calls.inside(number).split("|")[1:])
        return [title for title in titles if title and not _NO_TITLE.search(title)]

    def _may_be_infobox(self, call: str) -> bool:
        """Where no table names the infoboxes, they are the boxes with several named fields."""
        return not self._templates.names_infoboxes and (
            len(_FIELD_NAME.findall(call)) >= _LEAST_INFOBOX_FIELDS
        )

    def _read_inline(self, text: bytes) -> tuple[bytes, bytes]:
        text = self._tags.strip_html(text.replace(BOX.encode(), NOTHING.encode()))
        if self._has_variants:
            text = resolve_variants(text)
        text, targets = self._links.mark(drop_sounds(text, self._templates.sound_labels))
        text = with_plain_spaces(without_entities(mark_emphasis(text)))
        text, targets = drop_empty_links(flag_left_overs(close_gaps(text)), targets)
        return single_spaces(text), targets


def _description(call: str) -> str:
    written = "".join(call.split("|")[1:2]).removeprefix("1=")
    description = " ".join(_unsigned(decode_entities(written)).split())
    return "" if description.lower() == "none" else description


def _unsigned(text: str) -> str:
    for sign in (NOTHING, BOX, Mark.HOLE):
        text = text.replace(sign, "")
    return text
