"""The steps from a page to its prose, in order."""

import re
from collections import Counter
from dataclasses import dataclass, field
from fnmatch import translate
from functools import partial

from wikiner_build.base.records import Mark, Page, Site
from wikiner_build.base.sentence_marks import sentence_marks
from wikiner_build.tables import Mappings
from wikiner_build.wiki.sentence_ends import final_letters, final_marks
from wikiner_build.wiki.sites import site_facts
from wikiner_build.wiki.wikitext import limits, tidy
from wikiner_build.wiki.wikitext.blocks import Blocks, cut_tables
from wikiner_build.wiki.wikitext.calls import split_calls
from wikiner_build.wiki.wikitext.characters import decode_entities, plain_spaces
from wikiner_build.wiki.wikitext.emphasis import mark_emphasis
from wikiner_build.wiki.wikitext.limits import Skipped, check_limit
from wikiner_build.wiki.wikitext.links import Links
from wikiner_build.wiki.wikitext.signs import BOX, CALL_CLOSE, CALL_OPEN, NOTHING, RESERVED
from wikiner_build.wiki.wikitext.sounds import drop_sounds
from wikiner_build.wiki.wikitext.tags import Tags
from wikiner_build.wiki.wikitext.templates import SIGNS, Templates
from wikiner_build.wiki.wikitext.variants import resolve_variants

_REASONS = {"disambiguation": "disambiguation page", "list": "list"}
_CALL = re.compile(f"{CALL_OPEN}([0-9]+){CALL_CLOSE}")
# Calls after a final mark, and what follows them: the paragraph's end or, if they touch the mark,
# a word. Others may be the first words of the next sentence.
_FINAL_MARKS = "".join(sorted(sentence_marks()))
_CALLS = f"(?:{CALL_OPEN}[0-9]++{CALL_CLOSE}|[{NOTHING}{BOX}])++"
_AFTER_SENTENCE = re.compile(
    rf"(?<=[{_FINAL_MARKS}])(?:(?: *+{_CALLS})++(?= *+$)|{_CALLS}(?= ++[\['\"«“„]*+(\w)))", re.M
)
_SWITCH = re.compile(r"__(?!_)([^\n]{1,60}?)__")
_IN_ANY_CASE = {"TOC", "NOTOC", "FORCETOC", "NOEDITSECTION", "NOGALLERY"}
_NO_TITLE = re.compile(r"[\[\]{}=:\x00-\x1f\ud800-\udfff]")
_FIELD_NAME = re.compile(r"\|[^|=\[\]{}]++=")
_LEAST_INFOBOX_FIELDS = 3
_BLANK = f" \t{NOTHING}{BOX}"


@dataclass
class Prose:
    """What a page says. Paragraphs hold `Mark` characters."""

    paragraphs: list[str] = field(default_factory=list)
    sections: list[int] = field(default_factory=list)  # of each paragraph; the lead is 0
    targets: list[str] = field(default_factory=list)  # of each link in the paragraphs
    out_links: list[str] = field(default_factory=list)  # of the links outside references
    categories: list[str] = field(default_factory=list)
    short_description: str = ""
    infobox: str = ""  # the name of the first in the lead, in lower case
    infobox_text: str = ""
    templates: list[str] = field(default_factory=list)  # the names of the other block templates


class ProseExtractor:
    def __init__(self, site: Site, mappings: Mappings) -> None:
        folder = f"languages/{site.language}"
        facts = site_facts(site.wiki, site.language)
        self._has_variants = bool(facts.variants)
        letters = final_letters(site.language, mappings)
        self._ends = final_marks(site.language, mappings).union(letters, "…", Mark.HOLE)
        self._tags = Tags(mappings)
        self._links = Links(site, facts, mappings)
        self._templates = Templates(site, mappings)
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
        text = page.wikitext
        check_limit(len(text), limits.MAX_CHARACTERS, "characters")
        for sign in RESERVED + "\r":
            if sign in text:
                text = text.replace(sign, "")
        text = self._tags.cut(f"\n{text}\n")
        if "_" in text:
            if "__DISAMBIG__" in text:
                raise Skipped(_REASONS["disambiguation"])
            text = _SWITCH.sub(self._unless_switch, text)

        prose = Prose()
        prose.out_links, prose.categories = self._links.collect(text)
        text, calls = self._set_calls_aside(text, prose)
        text = self._links.cut_boxes(cut_tables(text))
        text = self._blocks.keep_paragraphs(text)
        lines, prose.targets = self._read_inline(self._render_calls(text, calls))
        prose.paragraphs, prose.sections = tidy.finish(lines, self._ends)
        limits.check_words(prose.paragraphs)
        return prose

    def _unless_switch(self, found: re.Match[str]) -> str:
        is_switch = found[1] in self._switches or found[1].upper() in _IN_ANY_CASE
        return BOX if is_switch else found[0]

    def _set_calls_aside(self, text: str, prose: Prose) -> tuple[str, list[str]]:
        """Notes the block templates, and numbers the rest: only those in prose are rendered."""
        pieces = split_calls(text)
        calls: list[str] = []
        in_lead = True
        for index in range(1, len(pieces), 2):
            call = pieces[index]
            in_lead = in_lead and "\n==" not in pieces[index - 1]
            name, kind, _, _ = self._templates.of_call(call)
            if not kind and _stands_alone(pieces, index):
                kind = "infobox" if in_lead and self._may_be_infobox(call) else "block"
            sign = SIGNS.get(kind)
            if sign is None:
                sign = f"{CALL_OPEN}{len(calls)}{CALL_CLOSE}"
                calls.append(call)
            elif sign == BOX and (in_lead or kind != "infobox"):  # a later one is of another thing
                self._note_block(name, kind, call, prose)
            pieces[index] = sign
        return "".join(pieces), calls

    def _may_be_infobox(self, call: str) -> bool:
        """Where no table names the infoboxes, they are the boxes with several named fields."""
        return not self._templates.names_infoboxes and (
            len(_FIELD_NAME.findall(call)) >= _LEAST_INFOBOX_FIELDS
        )

    def _note_block(self, name: str, kind: str, call: str, prose: Prose) -> None:
        if kind in _REASONS:
            raise Skipped(_REASONS[kind])
        if kind == "infobox" and not prose.infobox:
            prose.infobox = name
            prose.infobox_text = _unsigned(call.partition("|")[2])
        elif kind == "description":
            written = "".join(call.split("|")[1:2]).removeprefix("1=")
            description = " ".join(_unsigned(decode_entities(written)).split())
            if description.lower() != "none":
                prose.short_description = prose.short_description or description
        elif name and ":" not in name:
            prose.templates.append(name)
            if kind == "hatnote":
                titles = (title.strip() for title in call.split("|")[1:])
                prose.out_links += [t for t in titles if t and not _NO_TITLE.search(t)]

    def _render_calls(self, text: str, calls: list[str]) -> str:
        self._templates.allowance = limits.MAX_RENDERING_PER_PAGE
        if not self._templates.names_footnotes and CALL_OPEN in text:
            text = _AFTER_SENTENCE.sub(partial(self._without_footnotes, calls), text)
        pieces = _CALL.split(text)
        pieces[1::2] = [self._templates.render(calls[int(number)]) for number in pieces[1::2]]
        return "".join(pieces)

    def _without_footnotes(self, calls: list[str], found: re.Match[str]) -> str:
        """Unknown templates between sentences are citations or maintenance tags."""

        def if_known(call: re.Match[str]) -> str:
            return call[0] if self._templates.of_call(calls[int(call[1])]).kind else NOTHING

        return found[0] if (found[1] or "").islower() else _CALL.sub(if_known, found[0])

    def _read_inline(self, text: str) -> tuple[list[str], list[str]]:
        text = text.replace(BOX, NOTHING)
        if "<" in text:
            text = self._tags.strip_html(text)
        if self._has_variants and ("-{" in text or "}-" in text):
            text = resolve_variants(text)
        text, targets = self._links.mark(drop_sounds(text, self._templates.sound_labels))
        text = plain_spaces(decode_entities(mark_emphasis(text)))
        text = tidy.flag_left_overs(tidy.close_gaps(text))
        text, targets = tidy.drop_empty_links(text, targets)
        return tidy.tidy_lines(text), targets


def _unsigned(text: str) -> str:
    for sign in (NOTHING, BOX, Mark.HOLE):
        text = text.replace(sign, "")
    return text


def _stands_alone(pieces: list[str], index: int) -> bool:
    """Whether a call is no part of a line of text. The calls before it are signs by now."""
    before, after = pieces[index - 1].rstrip(_BLANK), pieces[index + 1].lstrip(_BLANK)
    if not (before[-1] == "\n" if before else pieces[index - 2] == BOX):
        return "\n|" in pieces[index] or "\n |" in pieces[index]
    return not after or after[0] == "\n" or "\n" in pieces[index] or after.startswith("'''")
