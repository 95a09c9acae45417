"""Out-link following: which entity, if any, a span of an article names."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, run_starts, take_or
from wikiner_build.base.columnar.keys import Keys, pair_keys, string_keys
from wikiner_build.base.columnar.keysets import KeySet, contains
from wikiner_build.base.records import Coarse
from wikiner_build.config import RestoreSettings
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.labelling.index.aliases import Aliases, Origin
from wikiner_build.labelling.index.link_graph import LinkGraph, OutLinks
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.mentions.candidates import Candidates, Form
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.nations import nations_of
from wikiner_build.labelling.mentions.runs import after_title, is_no_name
from wikiner_build.labelling.mentions.senses import Senses, senses_of
from wikiner_build.labelling.mentions.spans import is_common_noun, is_several_names
from wikiner_build.labelling.types.table import has_class
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens

_NONE = MentionSource.UNEXPLAINED
_CONFIDENCE = {
    MentionSource.OUT_LINK: 0.95,
    MentionSource.TWO_HOP_TITLE: 0.92,
    MentionSource.TWO_HOP_ALIAS: 0.85,
    MentionSource.UNAMBIGUOUS: 0.88,
}
_SOME_LINKS = 2
_LINKS_FOR_A_COMMON_WORD = 9


class Matcher:
    """`known` are the editors' links; `out` has each article's out-links."""

    def __init__(
        self,
        text: ShardTokens,
        index: Index,
        tables: list[Aliases],
        graph: LinkGraph,
        out: OutLinks,
        known: Mentions,
        settings: RestoreSettings,
    ) -> None:
        self._text, self._index, self._tables = text, index, tables
        self._graph, self._out, self._settings = graph, out, settings
        self._links = known[known.entity >= 0]
        self._link_places = pair_keys(
            text.articles.article_at(self._links.start), self._links.entity
        )
        anchors = known[(known.kind == MentionKind.NAME) | (known.kind == MentionKind.CONCEPT)]
        capitalised = text.count(Is.CAPITAL, anchors.start, anchors.end) > 0
        anchors = anchors[capitalised | (anchors.kind == MentionKind.NAME)]
        bare = anchors[text.has(anchors.start, Is.ARTICLE) & (anchors.end - anchors.start > 1)]
        bare.start += 1
        self._anchors = Mentions.merged([anchors, bare])
        keys = text.keys(self._anchors.start, self._anchors.end)
        self._anchor_groups = pair_keys(text.articles.article_at(self._anchors.start), keys)

    def __call__(self, spans: Candidates) -> Mentions:
        """One row per span; the source is UNEXPLAINED where nothing fits."""
        found = Mentions.at(spans.start, spans.end, _NONE)
        if self._settings.adjectives:
            self._adjectives(spans, found)
        if self._settings.anchors:
            self._repeats(spans, found)
        rows = np.flatnonzero(
            (found.source == _NONE) & ~is_no_name(self._text, spans.start, spans.end)
        )
        self._follow(spans[rows], rows, found)
        return found

    def _adjectives(self, spans: Candidates, found: Mentions) -> None:
        text, lexicon = self._text, self._text.lexicon
        place = np.where(spans.is_work, -1, KeySet(lexicon.adjective_keys).find(spans.key))
        rows = np.flatnonzero(place >= 0)
        found.entity[rows] = nations_of(text, self._index, spans.start[rows], spans.end[rows])
        pairs = np.flatnonzero(
            (spans.end - spans.start == 3) & text.has(spans.start + 1, Is.HYPHEN) & ~spans.is_work
        )
        pairs = pairs[
            text.is_adjective(spans.end[pairs] - 1, spans.end[pairs]) & (place[pairs] < 0)
        ]
        rows = np.concatenate([rows, pairs])  # "Franco-Prussian"
        found.source[rows], found.type[rows] = MentionSource.ADJECTIVE, Coarse.MISC
        found.confidence[rows], found.confidence[pairs] = 0.96, 0.8

    def _repeats(self, spans: Candidates, found: Mentions) -> None:
        """Step 1: the text of a link of the same article, the nearest if there are several."""
        text, anchors = self._text, self._anchors
        groups = pair_keys(spans.article, spans.key)
        anchor = nearest(self._anchor_groups, anchors.start, groups, spans.start)
        rows = np.flatnonzero(anchor >= 0)
        spans, links = spans[rows], anchors[anchor[rows]]
        coarse = self._index.coarse(links.type)
        fits = self._form_fits(spans, links.type, local=np.ones(len(rows), bool))
        fits &= (found.source[rows] == _NONE) | (coarse == Coarse.PER) | (coarse == Coarse.LOC)
        fits &= (links.kind == MentionKind.NAME) | ~is_no_name(text, spans.start, spans.end) & (
            spans.form != Form.FIRST_WORD
        )
        # A title that is set off where it is linked is set off where it is repeated.
        plain = text.is_set_off(links.start, links.end) & ~text.is_set_off(spans.start, spans.end)
        single = spans.end - spans.start == 1
        fits &= ~(
            plain & single & text.has(spans.start, Is.COMMON) & text.opens_clause(spans.start)
        )
        generic = (
            text.has(spans.start, Is.COMMON | Is.HEAD_NOUN)
            & (coarse != Coarse.PER)
            & ~spans.is_work
        )
        # "Brazil" may have been linked to its team, but "in Brazil" is a place.
        fits &= (coarse == Coarse.LOC) | ~self._is_place(spans)
        rows, links = rows[fits], links[fits]
        found.source[rows], found.kind[rows] = MentionSource.ANCHOR, links.kind
        found.entity[rows], found.type[rows] = links.entity, links.type
        found.confidence[rows] = links.confidence * np.where(
            (single & (plain | generic))[fits], 0.8, 0.98
        )

    def _is_place(self, spans: Candidates) -> Bools:
        place = np.zeros(len(spans), bool)
        rows = np.flatnonzero(self._text.follows(spans.start, Is.LOCATIVE) & ~spans.is_work)
        titles = string_keys(self._text.articles.span_texts(spans.start[rows], spans.end[rows]))
        place[rows] = self._index.coarse(self._index.lookup(titles)[1]) == Coarse.LOC
        return place

    def _form_fits(self, spans: Candidates, types: Ints, local: Bools) -> Bools:
        """Whether a span of this form may name a thing of this type."""
        text, coarse, form = self._text, self._index.coarse(types), spans.form
        named, start, end = has_class(coarse), spans.start, spans.end
        fits = form != Form.BOLD
        fits &= (form != Form.UNCAPITALISED) | local & named
        fits &= (coarse != Coarse.CONCEPT) | ~text.has(
            end - 1, Is.PERSON_TITLE
        )  # "US President" has a name
        fits &= (
            (form != Form.WORK)
            | (coarse != Coarse.LOC) & (coarse != Coarse.PER)
            | local & ~text.italic[start]
        )
        fits &= (form != Form.AFTER_TITLE) | (coarse == Coarse.PER) | (coarse == Coarse.UNKNOWN)
        fits &= (
            (form != Form.RUN)
            | local
            | (coarse == Coarse.PER)
            | ~text.has(start, Is.HONORIFIC | Is.PEERAGE)
            | (coarse == Coarse.LOC)
        )
        fits &= (form != Form.FIRST_WORD) | local & named & ~text.has(start, Is.VERY_COMMON)
        # "The Americans" and "The Revival" have their first capital by position.
        opening = text.has(start, Is.FUNCTION) & ~text.name_like[start] & (form != Form.WORK)
        fits &= ~opening | local | (end - start > 2) & text.has(start, Is.ARTICLE)
        fits &= (form != Form.WIDENED) | named | local & (coarse == Coarse.UNKNOWN)
        rows = np.flatnonzero(form == Form.WITH_NOUN)
        fits[rows] &= (
            local[rows]
            & (named | (coarse == Coarse.CONCEPT))[rows]
            & ~text.is_adjective(start[rows], end[rows] - 1)
        )
        rows = np.flatnonzero(form == Form.JOINED)
        start, end, coarse = start[rows], end[rows], coarse[rows]
        commas = text.count(Is.COMMA, start, end) > 0
        loose = (
            text.count(Is.LINKER | Is.NUMBER | Is.DASH, start, end, unless=Is.OF | Is.ARTICLE) > 0
        )
        office = (
            text.has(start, Is.PERSON_TITLE | Is.TITLE_PART)
            & (coarse != Coarse.PER)
            & (coarse != Coarse.MISC)
        )
        office &= after_title(text, start, end) > start
        trusted = named[rows] | (coarse == Coarse.UNKNOWN) & (local[rows] | ~loose & ~commas)
        fits[rows] &= (
            trusted
            & ~is_several_names(text, coarse, start, end)
            & (~office | local[rows] & named[rows])
        )
        return np.asarray(fits)

    def _follow(self, spans: Candidates, rows: Ints, found: Mentions) -> None:
        """Steps 2 to 4, and then the names that are unambiguous across the wiki."""
        index, senses = self._index, senses_of(spans.key, self._tables, self._index.redirect)
        source = self._steps(spans, senses)
        senses, source = senses[source != _NONE], source[source != _NONE]
        best = self._best(spans, senses, source)
        senses, source = senses[best], source[best]
        rows, types = rows[senses.span], index.type[senses.entity]
        found.source[rows], found.entity[rows], found.type[rows] = source, senses.entity, types
        for step, confidence in _CONFIDENCE.items():
            found.confidence[rows[source == step]] = confidence

        # If hardly a link agrees, the class is likely right but the entity is anybody's guess.
        unproven = (source == MentionSource.UNAMBIGUOUS) & (senses.links < _SOME_LINKS)
        person = index.coarse(types) == Coarse.PER
        bare_title = senses.titled & (senses.origin != Origin.SHORT_TITLE)
        found.entity[rows[unproven & (person | ~bare_title)]] = -1
        found.type[rows[unproven & person]] = Coarse.PER
        found.confidence[rows[unproven & (found.end[rows] - found.start[rows] == 1)]] = 0.7
        found.confidence[rows[index.types.strength[types] == 1]] *= 0.9
        self._settle_concepts(rows[index.coarse(types) == Coarse.CONCEPT], found)

    def _steps(self, spans: Candidates, senses: Senses) -> Ints:
        """The earliest step that reaches each sense."""
        text, settings, out = self._text, self._settings, self._out
        span, entity, titled = senses.span, senses.entity, senses.titled
        article, types = spans.article[span], self._index.type[entity]
        coarse = self._index.coarse(types)
        page = np.repeat(np.arange(len(out.page)), out.degree)
        linked = contains(pair_keys(page, out.target), pair_keys(article, entity))
        single = (spans.end - spans.start == 1)[span]
        common = single & (text.has(spans.start, Is.COMMON) & ~spans.is_work)[span]
        stray = (senses.origin == Origin.ANCHOR) & ~senses.dominant
        # Anybody two hops away may share a surname, and any word is some page's title.
        distinctive = ~common & ~(single & (coarse == Coarse.PER) & ~titled)

        source = np.full(len(span), _NONE, np.int8)
        if settings.unambiguous:
            attested = ~single | (senses.origin == Origin.TITLE) | (senses.links >= _SOME_LINKS)
            generic = text.has(spans.start, Is.VERY_COMMON | Is.HEAD_NOUN)[span]
            proven = common & titled & ~generic & (senses.links >= _LINKS_FOR_A_COMMON_WORD)
            source[senses.dominant & attested & (distinctive | proven)] = MentionSource.UNAMBIGUOUS
        if settings.two_hops:
            asked = np.flatnonzero(distinctive & ~linked & ~stray)
            asked = asked[self._graph.within_two_hops(out, article[asked], entity[asked])]
            source[asked] = np.where(
                titled[asked], MentionSource.TWO_HOP_TITLE, MentionSource.TWO_HOP_ALIAS
            )
        if settings.out_links:
            vague = common & ~titled | stray & single & (coarse != Coarse.PER)
            source[linked & ~vague] = MentionSource.OUT_LINK

        # "England" is an alias of the team, but the title of the place.
        place = senses.dominant & (senses.origin == Origin.TITLE) & (coarse == Coarse.LOC)
        usurps = (np.bincount(span[place], minlength=len(spans)) > 0)[span] & ~titled
        is_subject = entity == out.page[article]  # coreference has judged those
        usable = (source != _NONE) & (coarse != Coarse.DATE) & ~usurps & ~is_subject
        usable[usable] = self._form_fits(spans[span[usable]], types[usable], linked[usable])
        source[~usable] = _NONE
        return source

    def _best(self, spans: Candidates, senses: Senses, source: Ints) -> Ints:
        """For each span the sense of the earliest step, then the nearest, then the best known."""
        start = spans.start[senses.span]
        places = pair_keys(spans.article[senses.span], senses.entity)
        link = nearest(self._link_places, self._links.start, places, start)
        distance = np.where(
            link < 0, self._text.size, np.abs(take_or(self._links.start, link, 0) - start)
        )
        untyped = ~has_class(self._index.coarse(self._index.type[senses.entity]))
        order = np.lexsort(
            (untyped, -senses.links, ~senses.dominant, distance, source, senses.span)
        )
        return order[run_starts(senses.span[order])]

    def _settle_concepts(self, rows: Ints, found: Mentions) -> None:
        """A match with a common noun explains a capital only if the article links that noun."""
        doubtful = rows[
            (found.source[rows] != MentionSource.OUT_LINK)
            & ~self._text.has(found.start[rows], Is.ACRONYM)
        ]
        found.kind[rows] = MentionKind.CONCEPT
        named = rows[
            ~is_common_noun(
                self._text, self._index, found.start[rows], found.end[rows], found.type[rows]
            )
        ]
        doubtful = np.concatenate([doubtful, named])
        found.kind[doubtful], found.type[doubtful], found.confidence[doubtful] = (
            MentionKind.NAME,
            Coarse.UNKNOWN,
            0,
        )


def nearest(groups: Keys, places: Ints, wanted_groups: Keys, wanted_places: Ints) -> Ints:
    """For each wanted group and place, the nearest row of that group, or -1. Places are sorted."""
    known = KeySet(groups)
    packed = np.sort(known.first << 32 | np.arange(len(groups)))
    order = packed & 0xFFFFFFFF
    packed += places.take(order) - order
    number = known.find(wanted_groups)
    rows = np.flatnonzero(number >= 0)
    wanted = number[rows] << 32 | wanted_places[rows]
    after = np.minimum(np.searchsorted(packed, wanted), len(packed) - 1)
    before = np.maximum(after - 1, 0)
    # Rows of another group are billions of tokens away.
    number[rows] = order[
        np.where(np.abs(packed[before] - wanted) <= np.abs(packed[after] - wanted), before, after)
    ]
    return number
