"""Out-link following: which entity, if any, a span of an article names."""

from dataclasses import replace

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, best_of, is_in, take_or
from wikiner_build.base.columnar.keys import Keys, pair_keys, string_keys
from wikiner_build.base.columnar.keysets import KeySet, contains, grouped
from wikiner_build.base.columnar.keytables import first_rows
from wikiner_build.base.records import Coarse
from wikiner_build.config import RestoreSettings
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.labelling.index.aliases import PAGE_TITLES, Aliases, Origin
from wikiner_build.labelling.index.link_graph import LinkGraph, OutLinks
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.mentions.candidates import Candidates, Form
from wikiner_build.labelling.mentions.columns import Hint, Mentions
from wikiner_build.labelling.mentions.nations import nations_of
from wikiner_build.labelling.mentions.runs import after_title, is_no_name
from wikiner_build.labelling.mentions.senses import Senses, distinct_senses, senses_of
from wikiner_build.labelling.mentions.spans import is_common_noun, is_several_names
from wikiner_build.labelling.types.table import has_class
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens

_NONE = MentionSource.UNEXPLAINED
_SURE = 0.9  # for concepts; the chooser judges names
_SOME_LINKS = 2
_LINKS_FOR_A_COMMON_WORD = 9


class Matcher:
    """`known` are the editors' links; `out` has each article's out-links."""

    def __init__(
        self,
        tokens: ShardTokens,
        index: Index,
        tables: list[Aliases],
        graph: LinkGraph,
        out: OutLinks,
        known: Mentions,
        settings: RestoreSettings,
    ) -> None:
        self._tokens, self._index, self._tables = tokens, index, tables
        self.graph, self.out, self._settings = graph, out, settings
        self._links = known[known.entity >= 0]
        article_at = tokens.articles.article_at
        self._link_places = pair_keys(article_at(self._links.start), self._links.entity)
        anchors = known[is_in(known.kind, (MentionKind.NAME, MentionKind.CONCEPT))]
        capitalised = tokens.any_in(Is.CAPITAL, anchors.start, anchors.end)
        anchors = anchors[capitalised | (anchors.kind == MentionKind.NAME)]
        bare = anchors[tokens.has(anchors.start, Is.ARTICLE) & (anchors.length > 1)]
        bare.start += 1
        self._anchors = Mentions.merged([anchors, bare])
        keys = tokens.keys(self._anchors.start, self._anchors.end)
        self._anchor_groups = pair_keys(article_at(self._anchors.start), keys)

    def __call__(self, spans: Candidates) -> Mentions:
        """One row per span; the source is UNEXPLAINED where nothing fits."""
        found = Mentions.at(spans.start, spans.end, _NONE, confidence=_SURE)
        if self._settings.adjectives:
            self._adjectives(spans, found)
        if self._settings.anchors:
            self._repeats(spans, found)
        no_name = is_no_name(self._tokens, spans.start, spans.end)
        rows = np.flatnonzero((found.source == _NONE) & ~no_name)
        self._follow(spans[rows], rows, found)
        return found

    def senses(self, keys: Keys) -> Senses:
        return senses_of(keys, self._tables, self._index.redirect)

    def distinct_senses(self, keys: Keys) -> tuple[Senses, Ints]:
        return distinct_senses(keys, self._tables, self._index.redirect)

    def knows(self, keys: Keys) -> Bools:
        return np.asarray(np.any([first_rows(t.key, keys) >= 0 for t in self._tables], axis=0))

    def _adjectives(self, spans: Candidates, found: Mentions) -> None:
        tokens, start, end = self._tokens, spans.start, spans.end
        listed = contains(tokens.lexicon.adjective_keys, spans.key)
        rows = np.flatnonzero(listed & ~spans.is_work)
        found.entity[rows] = nations_of(tokens, self._index, start[rows], end[rows])
        hyphenated = (spans.length == 3) & tokens.has(start + 1, Is.HYPHEN)  # "Franco-Prussian"
        pairs = np.flatnonzero(hyphenated & ~listed & ~spans.is_work)
        pairs = pairs[tokens.is_adjective(end[pairs] - 1, end[pairs])]
        found.source[rows] = found.source[pairs] = MentionSource.ADJECTIVE
        found.type[rows] = found.type[pairs] = Coarse.MISC

    def _repeats(self, spans: Candidates, found: Mentions) -> None:
        """Step 1: the text of a link of the same article, the nearest if there are several."""
        tokens, anchors = self._tokens, self._anchors
        groups = pair_keys(spans.article, spans.key)
        anchor = nearest(self._anchor_groups, anchors.start, groups, spans.start)
        rows = np.flatnonzero(anchor >= 0)
        spans, links = spans[rows], anchors[anchor[rows]]
        coarse = self._index.coarse(links.type)
        fits = _form_fits(tokens, spans, coarse, local=np.ones(len(rows), bool))
        fits &= (found.source[rows] == _NONE) | is_in(coarse, (Coarse.PER, Coarse.LOC))
        no_name = is_no_name(tokens, spans.start, spans.end) | (spans.form == Form.FIRST_WORD)
        fits &= (links.kind == MentionKind.NAME) | ~no_name
        # A title in italics or quotes where it is linked has them where it is repeated.
        plain = tokens.is_set_off(links.start, links.end)
        plain &= ~tokens.is_set_off(spans.start, spans.end) & (spans.length == 1)
        fits &= ~(plain & tokens.has(spans.start, Is.COMMON) & tokens.opens_clause(spans.start))
        generic = tokens.has(spans.start, Is.COMMON | Is.HEAD_NOUN) & (spans.length == 1)
        generic &= (coarse != Coarse.PER) & ~spans.is_work
        # "Brazil" may have been linked to its team, but "in Brazil" is a place.
        fits &= (coarse == Coarse.LOC) | ~self._is_place(spans)
        rows, links = rows[fits], links[fits]
        found.source[rows], found.kind[rows] = MentionSource.ANCHOR, links.kind
        found.entity[rows], found.type[rows] = links.entity, links.type
        found.hints[rows] = links.hints
        found.hint(rows[(plain | generic)[fits]], Hint.VAGUE)

    def _is_place(self, spans: Candidates) -> Bools:
        place = np.zeros(len(spans), bool)
        rows = np.flatnonzero(self._tokens.follows(spans.start, Is.LOCATIVE) & ~spans.is_work)
        titles = string_keys(self._tokens.articles.span_texts(spans.start[rows], spans.end[rows]))
        place[rows] = self._index.coarse(self._index.lookup(titles)[1]) == Coarse.LOC
        return place

    def _follow(self, spans: Candidates, rows: Ints, found: Mentions) -> None:
        """Steps 2 to 4, and then the names that are unambiguous across the wiki."""
        index, (senses, linked, near) = self._index, self._within_reach(spans)
        source = self._steps(spans, senses, linked, near)
        senses, source = senses[source != _NONE], source[source != _NONE]
        best = self._best(spans, senses, source)
        senses, source = senses[best], source[best]
        rows, types = rows[senses.span], index.type[senses.entity]
        found.source[rows], found.entity[rows], found.type[rows] = source, senses.entity, types
        found.hint(rows[senses.titled], Hint.EXACT)

        # If hardly a link agrees, the class is likely right but the entity is anybody's guess.
        unproven = (source == MentionSource.UNAMBIGUOUS) & (senses.links < _SOME_LINKS)
        person = index.coarse(types) == Coarse.PER
        bare_title = senses.titled & (senses.origin != Origin.SHORT_TITLE)
        found.entity[rows[unproven & (person | ~bare_title)]] = -1
        found.type[rows[unproven & person]] = Coarse.PER
        found.hint(rows[unproven], Hint.UNPROVEN)
        self._settle_concepts(rows[index.coarse(types) == Coarse.CONCEPT], found)

    def _within_reach(self, spans: Candidates) -> tuple[Senses, Bools, Bools]:
        """The senses that are dominant, linked in the article or two links away; and the last two.

        Each name of an article is looked at once, and few of its namesakes are left for the rules.
        """
        first, use = grouped(pair_keys(spans.article, spans.key))
        senses, name = self.distinct_senses(spans.key.take(first))
        owner, row = senses.rows_for(name)
        article, entity = spans.article.take(first).take(owner), senses.entity.take(row)
        page = np.repeat(np.arange(len(self.out.page)), self.out.degree)
        linked = contains(pair_keys(page, self.out.target), pair_keys(article, entity))
        near = np.zeros(len(row), bool)
        if self._settings.two_hops:
            asked = np.flatnonzero(~senses.stray.take(row) & ~linked)
            paths = self.graph.two_hop_paths(self.out, article.take(asked), entity.take(asked))
            near[asked] = paths > 0
        kept = np.flatnonzero(senses.dominant.take(row) | linked | near)
        senses = replace(senses[row.take(kept)], span=owner.take(kept))
        span, row = senses.rows_for(use)
        return replace(senses[row], span=span), linked[kept[row]], near[kept[row]]

    def _steps(self, spans: Candidates, senses: Senses, linked: Bools, near: Bools) -> Ints:
        """The earliest step that reaches each sense."""
        tokens, settings, out = self._tokens, self._settings, self.out
        span, entity, titled = senses.span, senses.entity, senses.titled
        article, coarse = spans.article[span], self._index.coarse(self._index.type[entity])
        single = (spans.length == 1)[span]
        common = single & (tokens.has(spans.start, Is.COMMON) & ~spans.is_work)[span]
        # Anybody two hops away may share a surname, and any word is some page's title.
        distinctive = ~common & ~(single & (coarse == Coarse.PER) & ~titled)

        source = np.full(len(span), _NONE, np.int8)
        if settings.unambiguous:
            attested = ~single | (senses.origin == Origin.TITLE) | (senses.links >= _SOME_LINKS)
            generic = tokens.has(spans.start, Is.VERY_COMMON | Is.HEAD_NOUN)[span]
            proven = common & titled & ~generic & (senses.links >= _LINKS_FOR_A_COMMON_WORD)
            source[senses.dominant & attested & (distinctive | proven)] = MentionSource.UNAMBIGUOUS
        source[distinctive & near] = MentionSource.TWO_HOP_ALIAS
        source[distinctive & near & titled] = MentionSource.TWO_HOP_TITLE
        if settings.out_links:
            vague = common & ~titled | senses.stray & single & (coarse != Coarse.PER)
            source[linked & ~vague] = MentionSource.OUT_LINK

        # "England" is an alias of the team, but the title of the place.
        place = senses.dominant & (senses.origin == Origin.TITLE) & (coarse == Coarse.LOC)
        usurps = (np.bincount(span[place], minlength=len(spans)) > 0)[span] & ~titled
        is_subject = entity == out.page[article]  # coreference has judged those
        usable = (source != _NONE) & (coarse != Coarse.DATE) & ~usurps & ~is_subject
        # In "The BBC said", the article is no part of the name.
        opening = tokens.has(spans.start, Is.ARTICLE) & ~tokens.name_like[spans.start]
        usable &= ~(opening & ~spans.is_work)[span] | is_in(senses.origin, PAGE_TITLES)
        usable[usable] = _form_fits(tokens, spans[span[usable]], coarse[usable], linked[usable])
        source[~usable] = _NONE
        return source

    def _best(self, spans: Candidates, senses: Senses, source: Ints) -> Ints:
        """For each span the sense of the earliest step, then the nearest, then the best known."""
        start = spans.start[senses.span]
        places = pair_keys(spans.article[senses.span], senses.entity)
        link = nearest(self._link_places, self._links.start, places, start)
        distance = np.abs(take_or(self._links.start, link, 0) - start)
        distance[link < 0] = self._tokens.size
        untyped = ~has_class(self._index.coarse(self._index.type[senses.entity]))
        return best_of(senses.span, (untyped, -senses.links, ~senses.dominant, distance, source))

    def _settle_concepts(self, rows: Ints, found: Mentions) -> None:
        """A match with a common noun explains a capital only if the article links that noun."""
        tokens, concepts = self._tokens, found[rows]
        backed = concepts.source == MentionSource.OUT_LINK
        backed |= tokens.has(concepts.start, Is.ACRONYM)
        noun = is_common_noun(tokens, self._index, concepts.start, concepts.end, concepts.type)
        found.kind[rows] = np.where(backed & noun, MentionKind.CONCEPT, MentionKind.NAME)
        found.type[rows[~(backed & noun)]] = Coarse.UNKNOWN
        found.hint(rows, Hint.NAMED_CONCEPT)


def _form_fits(tokens: ShardTokens, spans: Candidates, coarse: Ints, local: Bools) -> Bools:
    """Whether a span of its form may name a thing of this class. `local`: the article links it."""
    has, start, form, named = tokens.has, spans.start, spans.form, has_class(coarse)
    person_or_place, concept = is_in(coarse, (Coarse.PER, Coarse.LOC)), coarse == Coarse.CONCEPT
    fits = ~(concept & has(spans.end - 1, Is.PERSON_TITLE))  # "US President" has a name
    # "The Americans" and "The Revival" have their first capital by position.
    opening = has(start, Is.FUNCTION) & ~tokens.name_like[start] & ~spans.is_work
    fits &= ~opening | local | (spans.length > 2) & has(start, Is.ARTICLE)
    conditions = {
        Form.WORK: ~person_or_place | local & ~tokens.italic[start],
        Form.RUN: local | person_or_place | ~has(start, Is.HONORIFIC | Is.PEERAGE),
        Form.AFTER_TITLE: is_in(coarse, (Coarse.PER, Coarse.UNKNOWN)),
        Form.WIDENED: named | local & (coarse == Coarse.UNKNOWN),
        Form.WITH_NOUN: local & (named | concept),
        Form.FIRST_WORD: local & named & ~has(start, Is.VERY_COMMON),
        Form.BOLD: False,
        Form.UNCAPITALISED: local & named,
    }
    for each, condition in conditions.items():
        fits &= (form != each) | condition
    rows = np.flatnonzero(form == Form.WITH_NOUN)
    fits[rows] &= ~tokens.is_adjective(start[rows], spans.end[rows] - 1)
    rows = np.flatnonzero(form == Form.JOINED)
    fits[rows] &= _joined_fits(tokens, spans[rows], coarse[rows], local[rows])
    return np.asarray(fits)


def _joined_fits(tokens: ShardTokens, spans: Candidates, coarse: Ints, local: Bools) -> Bools:
    start, end, named = spans.start, spans.end, has_class(coarse)
    loose = tokens.any_in(Is.LINKER | Is.NUMBER | Is.DASH, start, end, unless=Is.OF | Is.ARTICLE)
    loose |= tokens.any_in(Is.COMMA, start, end)
    trusted = named | (coarse == Coarse.UNKNOWN) & (local | ~loose)
    office = (after_title(tokens, start, end) > start) & ~is_in(coarse, (Coarse.PER, Coarse.MISC))
    several = is_several_names(tokens, coarse, start, end)
    return np.asarray(trusted & ~several & (~office | local & named))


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
