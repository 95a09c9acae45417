"""Editors' links become mentions, with the spans and classes that CoNLL would give them."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from wikiner_build.base.columnar.arrays import (
    Bools,
    Ints,
    count_in,
    expand,
    is_in,
    matching,
    run_starts,
    to_numpy,
)
from wikiner_build.base.columnar.keys import pair_keys, string_keys
from wikiner_build.base.columnar.keysets import contains
from wikiner_build.base.records import NO_ENTITY, Coarse
from wikiner_build.corpus.mentions import MentionKind, MentionSource
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.nations import nations_of
from wikiner_build.labelling.mentions.runs import after_title, before_title, chunks, is_no_name
from wikiner_build.labelling.mentions.spans import (
    SUBSTANCES,
    describes,
    is_common_noun,
    is_several_names,
)
from wikiner_build.labelling.types.table import has_class
from wikiner_build.labelling.words.lexicon import Is
from wikiner_build.labelling.words.tokens import ShardTokens

_BY_STRENGTH = np.array([0.9, 0.85, 0.96, 0.99], np.float32)
_STEM_LETTERS = 3


@dataclass
class Anchors:
    """Spans of links, each with what is known of its target."""

    start: Ints
    end: Ints
    target: Ints  # its place in the shard's targets
    entity: Ints
    type: Ints

    def __getitem__(self, rows: Ints | Bools) -> "Anchors":
        return Anchors(**{name: column[rows] for name, column in vars(self).items()})


class AnchorReader:
    def __init__(self, text: ShardTokens, index: Index, is_date: Bools) -> None:
        self._text, self._index, self._is_date = text, index, is_date
        self._naming = text.lexicon.naming
        self._names = self._naming.names(text.articles.targets)
        self._name_keys = self._naming.keys(self._names)

    def mentions(self, entity: Ints, types: Ints) -> Mentions:
        """`entity` and `types` are those of the shard's targets."""
        articles = self._text.articles
        target = articles.link_target
        links = Anchors(
            articles.link_start, articles.link_end, target, entity[target], types[target]
        )
        links = self._trimmed(links)
        of_part = self._names_a_part(links)
        links.entity[of_part], links.type[of_part] = -1, Coarse.UNKNOWN
        size = links.end - links.start
        dated = count_in(self._is_date, links.start, links.end) == size
        coarse = self._index.coarse(links.type)
        titled = self._is_exact(links) & has_class(coarse) & (coarse != Coarse.LOC)
        dated = dated & ~titled | (coarse == Coarse.DATE) & (self._capitals(links) == 0)
        dates, links = links[dated], links[~dated]
        if self._index.is_caseless:
            return Mentions.merged(
                [_mentions(dates, MentionKind.DATE, Coarse.DATE, 0.99), self._caseless(links)]
            )
        whole = self._is_one_name(links)
        return Mentions.merged(
            [
                _mentions(dates, MentionKind.DATE, Coarse.DATE, 0.99),
                self._names_of(links[whole]),
                *self._pieces(links[~whole]),
            ]
        )

    def _names_a_part(self, links: Anchors) -> Ints:
        """The links to a section whose anchor does not name the page, as "early Venice" does."""
        rows = np.flatnonzero(self._text.articles.link_to_section & ~self._is_exact(links))
        start, end = links.start[rows], links.end[rows]
        whole = self._index.is_name_of(self._text.keys(start, end), links.entity[rows])
        whole |= describes(self._text, start, end) & self._shares_a_word(links[rows])
        return rows[~whole]

    def _caseless(self, links: Anchors) -> Mentions:
        """With no capitals to go by, an anchor is a sure name only if its target bears it."""
        index, keys = self._index, self._text.keys(links.start, links.end)
        concept = is_in(index.coarse(links.type), NO_ENTITY)
        types = links.type * (concept | index.is_name_of(keys, links.entity))
        confidence = _BY_STRENGTH[index.types.strength[types]] * (types > 0)
        return _mentions(
            links, np.where(concept, MentionKind.CONCEPT, MentionKind.NAME), types, confidence
        )

    def _is_exact(self, links: Anchors) -> Bools:
        return np.asarray(self._text.keys(links.start, links.end) == self._name_keys[links.target])

    def _is_plain_title(self, links: Anchors) -> Bools:
        """Whether the anchor starts as its target's title does, so that it describes nothing."""
        anchors = self._text.articles.span_texts(links.start, links.end)
        heads = (
            pc.utf8_slice_codeunits(t, 0, 2 * _STEM_LETTERS)
            for t in (anchors, self._names.take(links.target))
        )
        return to_numpy(pc.equal(*heads))

    def _capitals(self, links: Anchors) -> Ints:
        return count_in(self._text.name_like, links.start, links.end)

    def _trimmed(self, links: Anchors) -> Anchors:
        """Leaves out a qualifier, quotes, a possessive, "the" and a person's title."""
        text, start, end = self._text, links.start.copy(), links.end.copy()
        links = Anchors(start, end, links.target, links.entity, links.type)
        loose = np.flatnonzero(~self._is_exact(links))
        bracketed = loose[text.has(end[loose] - 1, Is.CLOSE)]
        link, at = expand(start[bracketed] + 1, end[bracketed])
        subtitle = text.has(at + 1, Is.CAPITAL) & text.is_set_off(start, end)[bracketed[link]]
        opens = text.has(at, Is.OPEN) & ~subtitle
        np.minimum.at(end, bracketed[link[opens]], at[opens])
        for _ in range(2):
            loose = loose[~self._is_exact(links[loose]) & (end[loose] - start[loose] > 1)]
            end[loose] -= text.has(end[loose] - 1, Is.POSSESSIVE | Is.QUOTE | Is.COMMA | Is.COLON)
            first = start[loose]
            article = (
                text.has(first, Is.ARTICLE) & ~text.name_like[first] & text.name_like[first + 1]
            )
            start[loose] += (text.has(first, Is.QUOTE) | article) & (end[loose] - first > 1)

        people = np.flatnonzero(self._index.coarse(links.type) == Coarse.PER)
        first, last = start[people], end[people]
        after = after_title(text, first, last)
        # "Doctor Strange" and "Queen Latifah" are names; "Queen Victoria" has a title.
        reigns = self._index.is_a(links.type[people], "/person/monarch", "/person/religious_leader")
        outside = ~self._is_exact(links[people]) | text.has(first, Is.REGNAL) & (
            reigns | (last - after > 1)
        )
        outside &= (after < last) & text.name_like[after]
        start[people[outside]] = after[outside]
        return links

    def _is_one_name(self, links: Anchors) -> Bools:
        text, start, end = self._text, links.start, links.end
        coarse, exact, capitals = (
            self._index.coarse(links.type),
            self._is_exact(links),
            self._capitals(links),
        )
        named = has_class(coarse)
        opens = text.has(start, Is.CAPITAL | Is.NUMBER | Is.PARTICLE)
        closes = text.has(end - 1, Is.CAPITAL | Is.NUMBER | Is.PUNCTUATION) & ~text.has(
            end - 1, Is.CLOSE
        )
        proper = opens & closes & ~describes(text, start, end) & (capitals > 0)
        proper &= ~text.has(start, Is.YEAR) | (coarse == Coarse.MISC) | (coarse == Coarse.UNKNOWN)
        # The title vouches for small words ("Tang dynasty"), but "Polish language" is "Polish".
        adjective_only = (capitals == 1) & (end - start > 1) & text.is_adjective(start, start + 1)
        vouched = (
            exact
            & named
            & text.has(start, Is.CAPITAL | Is.NUMBER | Is.PUNCTUATION)
            & ~adjective_only
        )
        headed = text.has(start, Is.HEAD_NOUN) & self._naming.head_first
        telling = (capitals > 0) & (headed | ~text.has(start, Is.COMMON))
        vouched &= (self._index.types.strength[links.type] > 1) | telling
        vouched |= (
            exact & named & (text.count(Is.CAPITAL, start, end) > 0) & text.has(start, Is.PARTICLE)
        )
        set_off = text.is_set_off(start, end)
        work = (coarse == Coarse.MISC) | (coarse == Coarse.UNKNOWN) & (capitals > 1)
        set_off &= text.has(start, Is.CAPITAL | Is.NUMBER) & (
            work | exact & (capitals > 0) & (coarse == Coarse.UNKNOWN)
        )
        # A title in small letters that is no common noun: "k.d. lang".
        small = np.flatnonzero((capitals == 0) & ((coarse == Coarse.PER) | (coarse == Coarse.ORG)))
        titles = self._names.take(links.target[small])
        spelt = text.keys(start[small], end[small]) == self._naming.keys(pc.utf8_lower(titles))
        vouched[small] |= spelt & matching(titles, r"[\d.]")
        whole = proper | vouched | set_off & (exact | (capitals > 0))

        after = after_title(text, start, end)
        office = (after > start) & ((after == end) | text.has(after, Is.OF))
        office &= ~(exact & named & self._is_work_or_body(links)) & ~(
            (coarse == Coarse.PER) & text.has(after - 1, Is.PEERAGE)
        )
        several = is_several_names(text, coarse, start, end)
        # "U.S. Senator" is a place and a title, but the "Dame" of "Notre Dame" is in the page's.
        rows = np.flatnonzero(text.has(end - 1, Is.PERSON_TITLE) & ~text.has(end - 1, Is.REGNAL))
        last_words = replace(links[rows], start=end[rows] - 1)
        vouched_for = self._shares_a_word(last_words) & (coarse[rows] != Coarse.CONCEPT)
        office[rows] |= ~vouched_for & (coarse[rows] != Coarse.PER) & (coarse[rows] != Coarse.MISC)
        common = (coarse == Coarse.CONCEPT) & is_common_noun(
            text, self._index, start, end, links.type
        )
        common |= ~named & is_no_name(text, start, end)
        return np.asarray(whole & ~office & ~several & ~common)

    def _is_work_or_body(self, links: Anchors) -> Bools:
        return ~self._index.is_a(links.type, "/title") & (
            self._index.types.strength[links.type] > 1
        )

    def _names_of(self, links: Anchors) -> Mentions:
        """Types names by their targets, unless the anchor plainly names something else."""
        text, index = self._text, self._index
        names = _mentions(
            links, MentionKind.NAME, links.type, _BY_STRENGTH[index.types.strength[links.type]]
        )
        coarse = index.coarse(links.type)
        concept = coarse == Coarse.CONCEPT  # yet written like a name, as "Iron Age" is
        names.type[concept] = np.where(
            index.types.strength[links.type[concept]] > 1, Coarse.MISC, Coarse.UNKNOWN
        )
        names.confidence[concept] = 0.7
        names.type[coarse == Coarse.DATE] = Coarse.MISC  # a feast or an era

        rows = np.flatnonzero(~self._is_exact(links))
        piped, coarse = links[rows], coarse[rows]
        anchors = text.articles.span_texts(piped.start, piped.end)
        titles = self._names.take(piped.target)
        own_entity, own_type = index.lookup(string_keys(anchors))
        own_coarse = index.coarse(own_type)
        related = self._shares_a_word(piped) | text.has(piped.start, Is.ACRONYM)
        names.confidence[rows[~related]] *= 0.9
        # "[[Battle of Kursk|Kursk]]" is a place, but "[[Hull City A.F.C.|Hull]]" is the team.
        topic = matching(titles, r"^\d|\d$| \p{Ll}+$") | index.is_a(piped.type, "/event")
        topic &= (coarse != Coarse.ORG) & (coarse != Coarse.PER) & (coarse != Coarse.LOC)
        topic |= (coarse == Coarse.CONCEPT) | (coarse == Coarse.DATE)
        topic &= ~text.italic[piped.start]
        itself = has_class(own_coarse) & (own_coarse != coarse) & topic
        names.entity[rows[itself]], names.type[rows[itself]] = own_entity[itself], own_type[itself]
        names.confidence[rows[itself]] = 0.85
        part_of_topic = topic & ~itself & (coarse != Coarse.MISC)
        names.type[rows[part_of_topic]] = Coarse.UNKNOWN

        # "Umbrian" for Umbria, "Kantian" for Immanuel Kant.
        last_words = pc.replace_substring_regex(titles, "^.* ", "")
        stem, *stems = (
            pc.utf8_slice_codeunits(t, 0, _STEM_LETTERS) for t in (anchors, titles, last_words)
        )
        derived = to_numpy(pc.or_(*(pc.equal(stem, other) for other in stems)))
        derived &= (
            text.has(piped.end - 1, Is.ADJECTIVE_ENDING) & (own_coarse != Coarse.LOC) & ~related
        )
        longer = to_numpy(pc.utf8_length(anchors)) > to_numpy(pc.utf8_length(last_words))
        derived &= (coarse == Coarse.LOC) | longer & (piped.end - piped.start == 1)
        names.type[rows[derived]] = Coarse.MISC
        adjective = text.is_adjective(links.start, links.end)
        adjective &= ~(self._is_exact(links) & has_class(index.coarse(links.type)))
        names.confidence[adjective] = 0.97
        keeps = index.is_a(links.type, "/language", "/people", "/religion") & (
            index.coarse(links.type) == Coarse.MISC
        )
        surname = adjective & (index.coarse(links.type) == Coarse.PER)
        surname[surname] = self._shares_a_word(links[surname])
        names.type[adjective & ~keeps & ~surname] = Coarse.MISC
        names.confidence[names.type == Coarse.UNKNOWN] = 0
        return names

    def _shares_a_word(self, links: Anchors) -> Bools:
        """Whether a capitalised word of the anchor stands in the target's title."""
        text = self._text
        titles = pc.replace_substring(self._names.take(links.target), ",", "")
        words = pc.utf8_split_whitespace(pc.replace_substring(titles, "-", " "))
        keys = string_keys(self._naming.spelt(words.flatten()))
        in_titles = pair_keys(to_numpy(pc.list_parent_indices(words)), keys)
        link, at = expand(links.start, links.end)
        shared = contains(in_titles, pair_keys(link, text.word_keys[text.words(at)])) & text.has(
            at, Is.CAPITAL
        )
        return np.bincount(link[shared], minlength=len(links.start)) > 0

    def _pieces(self, links: Anchors) -> list[Mentions]:
        """Splits an anchor that is no single name into its names and a noun phrase."""
        text, index = self._text, self._index
        coarse = index.coarse(links.type)
        link, at = expand(links.start, links.end)
        region = np.full(text.size, -1, np.int32)
        region[at] = link
        # A species or a compound holds no name, though its first word has a capital.
        substance = (coarse == Coarse.CONCEPT) & index.is_a(links.type, *SUBSTANCES[:-1])
        substance &= ~text.is_adjective(links.start, links.start + 1)
        substance |= (coarse == Coarse.CONCEPT) & (links.end - links.start == 1)
        region[at[substance[link]]] = -1
        start, end = chunks(text, region)
        # Nor is "Richter scale" cut in two: it stays a concept, and its sentence doubtful.
        term = (
            self._is_exact(links)
            & (coarse == Coarse.CONCEPT)
            & text.has(links.end - 1, Is.LOWERCASE)
        )
        eponym = (
            term[region[start]]
            & (start == links.start[region[start]])
            & (end - start == 1)
            & ~text.is_adjective(start, end)
        )
        start, end = start[~eponym], end[~eponym]
        kept = ~is_no_name(text, start, end)
        start, end = start[kept], end[kept]
        shorter = before_title(text, start, end)
        end = np.where((coarse[region[start]] != Coarse.PER) & (shorter > start), shorter, end)
        owner = region[start]
        after = after_title(text, start, end)
        start = np.where(text.name_like[after] & (coarse[owner] == Coarse.PER), after, start)

        pieces = Anchors(
            start,
            end,
            links.target[owner],
            *index.lookup(string_keys(text.articles.span_texts(start, end))),
        )
        own = index.coarse(pieces.type)
        trusted = (
            (own == Coarse.LOC) | (own == Coarse.ORG) | (own == Coarse.PER) & (end - start > 1)
        )
        names = _mentions(pieces, MentionKind.NAME, pieces.type * trusted, 0.88 * trusted)
        names.entity[~trusted] = -1
        first = run_starts(owner)
        listed = text.count(Is.COMMA, links.start, links.end)[owner] > 0
        place = listed & (coarse[owner] == Coarse.LOC) & self._naming.comma_before_region
        region_name = place & text.has(start - 1, Is.COMMA) & (own != Coarse.LOC)
        names.entity[region_name], names.type[region_name], names.confidence[region_name] = (
            -1,
            Coarse.LOC,
            0.9,
        )
        names.confidence[place & (own == Coarse.LOC)] = 0.97
        is_target = self._is_exact(pieces) | first & listed & (start == links.start[owner]) & (
            ~is_in(coarse[owner], NO_ENTITY)
        )
        person = first & (coarse[owner] == Coarse.PER) & (own != Coarse.LOC)
        is_target |= person & self._shares_a_word(pieces)
        adjective = text.is_adjective(start, end)
        is_target &= ~adjective & (coarse[owner] != Coarse.CONCEPT)
        names.entity[is_target], names.type[is_target] = (
            links.entity[owner][is_target],
            links.type[owner][is_target],
        )
        names.confidence[is_target] = 0.95 * has_class(coarse[owner][is_target])
        names.entity[adjective] = nations_of(text, index, start[adjective], end[adjective])
        names.type[adjective], names.confidence[adjective] = Coarse.MISC, 0.95
        return [names, self._rest(links, names, owner, is_target)]

    def _rest(self, links: Anchors, names: Mentions, owner: Ints, is_target: Bools) -> Mentions:
        """The words after an anchor's last name, or else before its first, stand for the target."""
        text, size = self._text, len(links.start)
        start, end = links.start.copy(), links.end.copy()
        np.maximum.at(start, owner, names.end)
        start += text.has(start, Is.POSSESSIVE | Is.PUNCTUATION) & (start > links.start)
        leading = start >= end
        start[leading] = links.start[leading]
        np.minimum.at(end, owner[leading[owner]], names.start[leading[owner]])
        end -= text.has(end - 1, Is.LINKER | Is.PUNCTUATION) & (end < links.end) & (end - start > 1)
        end -= text.has(end - 1, Is.LINKER) & (end < links.end) & (end - start > 1)
        unnamed = np.bincount(owner[is_target], minlength=size) == 0
        # What is left of a title, such as the "tigers" of "Siberian tigers", refers to nothing.
        remnant = (
            (start > links.start)
            & ~text.has(start - 1, Is.POSSESSIVE)
            & self._is_plain_title(links)
        )
        wanted = (start < end) & ~remnant & unnamed
        # With no words left, the last name is all that can carry the link.
        last = np.flatnonzero(np.roll(run_starts(owner), -1))
        orphans = last[(unnamed & ~wanted)[owner[last]] & (names.entity[last] < 0)]
        names.entity[orphans] = links.entity[owner[orphans]]
        rest = Anchors(start, end, links.target, links.entity, links.type)[wanted]
        # An anchor that is its target's title in small letters is a common noun.
        named = has_class(self._index.coarse(rest.type))
        title_keys = self._naming.keys(pc.utf8_lower(self._names.take(rest.target[named])))
        nominal = named & (self._index.types.strength[rest.type] != 1)
        nominal[named] &= text.keys(rest.start[named], rest.end[named]) != title_keys
        kind = np.where(nominal, MentionKind.NOMINAL, MentionKind.CONCEPT)
        return _mentions(rest, kind, np.where(named & ~nominal, Coarse.CONCEPT, rest.type), 0.9)


def _mentions(links: Anchors, kind: ArrayLike, type: ArrayLike, confidence: ArrayLike) -> Mentions:
    return Mentions.at(
        links.start,
        links.end,
        MentionSource.LINK,
        entity=links.entity,
        type=type,
        kind=kind,
        confidence=confidence,
    )
