"""The evidence that a capitalised span names the article's subject."""

import numpy as np

from wikiner_build.base.columnar.arrays import Bools, Ints, expand, rows_of, take_or
from wikiner_build.base.columnar.keys import pair_keys, string_keys
from wikiner_build.base.columnar.keysets import KeySet, contains
from wikiner_build.base.records import Coarse
from wikiner_build.corpus.mentions import MentionKind
from wikiner_build.labelling.coreference.classifier import CandidateFeatures, Features
from wikiner_build.labelling.coreference.context import SubjectContext
from wikiner_build.labelling.coreference.lookup import last_alike, last_before, occurrences
from wikiner_build.labelling.coreference.own_names import Introductions, SubjectTitles, is_whole
from wikiner_build.labelling.coreference.repeats import TitleRepeats
from wikiner_build.labelling.coreference.words import Role
from wikiner_build.labelling.mentions.candidates import Candidates, Form
from wikiner_build.labelling.mentions.columns import Mentions
from wikiner_build.labelling.mentions.runs import after_title
from wikiner_build.labelling.types.nouns import FEMALE, MALE
from wikiner_build.labelling.types.table import has_class
from wikiner_build.labelling.words.lexicon import Is

_MOST_PARTICLES = 2


def _with_titles(shard: SubjectContext, repeats: TitleRepeats, spans: Candidates) -> Candidates:
    """Adds the likes of "Ely railway station" and "On Your Way, Riley", and sorts the spans."""
    start, end = repeats.start, repeats.end
    new = (end - start > 1) & shard.tokens.has(start, Is.CAPITAL | Is.NUMBER)
    new &= shard.tokens.count(Is.CAPITAL, start, end) < end - start
    start, end = start[new], end[new]
    new = ~contains(pair_keys(spans.end, spans.start), pair_keys(end, start))
    start, end = start[new], end[new]
    form = np.where(shard.tokens.is_set_off(start, end), Form.WORK, Form.JOINED)
    more = vars(Candidates.of(shard.tokens, start, end, form))
    spans = Candidates(**{name: np.append(own, more[name]) for name, own in vars(spans).items()})
    return spans[np.argsort(spans.start, kind="stable")]


class NameCandidates:
    """The spans that share a word or an alias with their article's subject."""

    def __init__(
        self, shard: SubjectContext, repeats: TitleRepeats, links: Mentions, spans: Candidates
    ) -> None:
        self.shard, self.titles = shard, SubjectTitles(shard)
        self.own = own = Introductions(shard, self.titles, spans)
        links = links[links.kind == MentionKind.NAME]
        subject = shard.subjects.entity.take(shard.layout.article(links.start))
        self.links = links[links.entity != subject]

        name = pair_keys(spans.article, spans.key)
        exact = (self.titles.names, self.titles.acronyms, own.bold, own.announced)
        related = KeySet(*(names.keys for names in exact)).has(name)
        whole = is_whole(spans)
        rows = np.flatnonzero(whole | (spans.form == Form.JOINED))
        for at in (spans.start.take(rows), spans.end.take(rows) - 1):
            related[rows[own.words.has(shard.word(at))]] = True
        rows = np.flatnonzero(related | whole)
        entity = shard.subjects.entity.take(spans.article.take(rows))
        aliases = rows[shard.index.is_name_of(spans.key.take(rows), entity)]
        self.aliases, related[aliases] = KeySet(name[aliases]), True
        spans = _with_titles(shard, repeats, spans[np.flatnonzero(related)])
        self.spans = spans = spans[np.flatnonzero(repeats.has_a_name.take(spans.article))]
        self.start, self.end, self.article = spans.start, spans.end, spans.article
        self.name = pair_keys(spans.article, spans.key)

    def evidence(self) -> CandidateFeatures:
        kinds, shape = self._kinds()
        has_kind = np.any(list(kinds.values()), axis=0)
        features = shape | self._form() | self._context() | self._rivals(kinds)
        rows = np.flatnonzero(has_kind & self._is_well_cut(kinds["title"]))
        kinds = {f"name: {kind}": holds for kind, holds in kinds.items()}
        start, end = self.start[rows], self.end[rows]
        for _ in range(_MOST_PARTICLES):
            inside = ~self.shard.tokens.has(start, Is.FIRST)
            start = start - (inside & self._is_own_particle(start - 1))
        return CandidateFeatures(start, end, rows_of(kinds, rows), rows_of(features, rows))

    def _is_own_particle(self, at: Ints) -> Bools:
        """Such as "van" and "Van", in the article on Vincent van Gogh."""
        return self.titles.particles.has(self.shard.lower_word(at))

    def _is_well_cut(self, is_title: Bools) -> Bools:
        """A rank stays outside a person's name, as do brackets. "Doctor Strange" is whole."""
        tokens, start, end = self.shard.tokens, self.start, self.end
        ranked = (
            tokens.has(start, Is.PERSON_TITLE | Is.TITLE_PART) & self.shard.is_person[self.article]
        )
        rest = after_title(tokens, start[ranked], end[ranked])
        ranked[ranked] = (rest > start[ranked]) & (rest < end[ranked])
        ranked &= (~is_title | tokens.has(start, Is.REGNAL)) & ~tokens.has(start + 1, Is.OF)
        odd, bold = np.zeros(len(start), bool), np.flatnonzero(self.spans.form == Form.BOLD)
        odd[bold] |= tokens.count(Is.OPEN, start[bold], end[bold]) > 0
        odd[bold] |= tokens.count(Is.CAPITAL | Is.CASELESS, start[bold], end[bold]) == 0
        return np.asarray(~(ranked | odd & ~is_title))

    def _kinds(self) -> tuple[Features, Features]:
        shard, tokens, own, titles = self.shard, self.shard.tokens, self.own, self.titles
        start, end, name, article = self.start, self.end, self.name, self.article
        span, at = expand(start, end)

        def count(holds: Bools) -> Ints:
            return np.bincount(span[holds], minlength=len(start))

        word = shard.word(at)
        counted = tokens.has(at, Is.CAPITAL) & ~shard.words.has(at, Role.SUFFIX | Role.DEFINITE)
        in_title, initial = KeySet(titles.words).has(word), tokens.has(at, Is.INITIAL)
        size, of_title = count(counted), count(in_title)
        strange = count(counted & ~own.words.has(word) & ~initial & ~self._is_own_particle(at))
        first, last = own.first_word(start, end), own.last_word(start, end)
        opens, closes = own.firsts.has(first), own.lasts.has(last)
        ends_title, missing = KeySet(titles.last).has(last), titles.size.take(article) - of_title
        listed = count(tokens.has(at, Is.CONJUNCTION | Is.COMMA | Is.COLON | Is.POSSESSIVE)) > 0
        whole, person = is_whole(self.spans), shard.is_person.take(article)
        known, thing = (strange == 0) & (whole | ~listed), ~person & whole
        is_alias = self.aliases.has(name)
        kinds = {
            "title": titles.names.has(name),
            "surname": person & known & ends_title & ~opens & ((size == 1) | (missing == 0)),
            "bold": own.bold.has(name),
            "introduced": own.announced.has(name),
            "given name": person & known & (opens | own.nicknames.has(first)) & ~closes,
            "full name": person & closes & (known | opens & whole),
            "acronym": titles.acronyms.has(name) & tokens.has(start, Is.ACRONYM),
            "alias": is_alias,
            "start": known & opens & whole,
            "end": known & closes & whole,
            "part": known & (size > 0) & (whole | (missing == 0)),
            "longer": thing & (missing == 0) & (strange == 1) & (of_title > 0),
        }
        is_noun = in_title & (shard.noun_type(at) > 0)
        only_nouns_missing = titles.nouns.take(article) - count(is_noun) == missing
        numbered = count(tokens.has(at, Is.NUMBER)) > 0
        shortened = ~kinds["title"] & ~own.whole_bold.has(name)
        short_thing = shortened & ~person
        return kinds, {
            "alias": is_alias,
            "starts as the title": KeySet(titles.first).has(first),
            "ends as the title": ends_title,
            "has all words of the title": missing == 0,
            "has no word of the title": of_title == 0,
            "lacks several words of the title": short_thing & (missing > 1),
            "lacks only nouns of the title": (missing > 0) & (of_title > 0) & only_nouns_missing,
            "lacks the number of the title": titles.has_number.take(article) & ~numbered,
            "from a title with small words": short_thing & titles.has_lowercase_word.take(article),
            "from a title with a possessive": shortened & titles.has_possessive.take(article),
            "what the title ends with after a small word": short_thing & titles.tails.has(name),
            "has a new word": strange > 0,
            "has an initial": count(initial) > 0,
            "has a new suffix": shortened & shard.words.has(end - 1, Role.SUFFIX) & person,
            "one word": end - start == 1,
            "has a small word": count(tokens.has(at, Is.LOWERCASE)) > 0,
            "lacks only the first word of the title": (missing == 1) & ends_title & ~person,
        }

    def _form(self) -> Features:
        shard, tokens, own, is_work = self.shard, self.shard.tokens, self.own, self.spans.is_work
        start, end, single = self.start, self.end, self.end - self.start == 1
        times = occurrences(self.name)
        most = np.zeros(len(shard.coarse), np.int64)
        np.maximum.at(most, self.article, times)
        styled = (shard.is_work | own.in_italics).take(self.article)
        return shard.subject_features(self.article) | {
            "bold": own.is_bold(start, end),
            "introduced in bold": own.sure.has(self.name),
            "introduced before the first verb": own.early.has(self.name),
            "only part of a bold name": own.bold.has(self.name) & ~own.whole_bold.has(self.name),
            "styled as the subject is": is_work & styled,
            "styled unlike the subject": is_work & ~styled,
            "lacks the subject's style": ~is_work & styled,
            "ordinary word": single & tokens.has(start, Is.COMMON),
            "known noun": single & (shard.noun_type(start) > 0),
            "adjective": KeySet(tokens.lexicon.adjective_keys).has(self.spans.key),
            "capitals only": single & tokens.has(start, Is.ACRONYM),
            "once in the article": times == 1,
            "often in the article": times >= 5,
            "the commonest name in the article": (times == most.take(self.article)) & (times > 2),
        }

    def _context(self) -> Features:
        shard, tokens, words = self.shard, self.shard.tokens, self.shard.words
        start, end = self.start, self.end
        gender = shard.subjects.gender.take(self.article)
        other_title = words.has(start - 1, Role.FEMALE_TITLE) & (gender == MALE)
        other_title |= words.has(start - 1, Role.MALE_TITLE) & (gender == FEMALE)
        name_before, name_after = tokens.name_like[start - 2], tokens.name_like[end + 1]
        return {
            "before the first verb": self.own.before_verb(start),
            "opens a sentence": tokens.has(start, Is.FIRST),
            "after the": tokens.follows(start, Is.ARTICLE),
            "after a": words.has(start - 1, Role.INDEFINITE),
            "after a preposition of place": words.has(start - 1, Role.PLACE),
            "after a word for a person": shard.is_person_noun(start - 1),
            "after a title of the other gender": other_title,
            "after a name and of": tokens.follows(start, Is.OF) & name_before,
            "after a name and a comma": tokens.follows(start, Is.COMMA) & name_before,
            "after a name in brackets": tokens.follows(start, Is.CLOSE) & name_before,
            "of and a name follow": tokens.goes_on(end, Is.OF) & name_after,
            "comma and a name follow": tokens.goes_on(end, Is.COMMA) & name_after,
            "number follows": tokens.goes_on(end, Is.NUMBER),
            "kin follows": words.has(end, Role.KIN),
            "noun follows": tokens.goes_on(end, Is.LOWERCASE) & (shard.noun_type(end) > 0),
            "verb follows": words.is_verb(end),
            "possessive follows": tokens.goes_on(end, Is.POSSESSIVE),
            "hyphenated": tokens.attached(end, Is.HYPHEN) | tokens.attached(start - 1, Is.HYPHEN),
        }

    def _rivals(self, kinds: Features) -> Features:
        """Other things that have the name, or the same surname."""
        shard, tokens = self.shard, self.shard.tokens
        index, layout = shard.index, shard.layout
        start, end, links, person = self.start, self.end, self.links, shard.is_person[self.article]
        linked = pair_keys(layout.article(links.start), tokens.keys(links.start, links.end))

        short = np.flatnonzero(~kinds["title"] & ~person)
        texts = tokens.articles.span_texts(start[short], end[short])
        entity, types = index.lookup(string_keys(texts))
        coarse, article = index.coarse(types), self.article[short]
        is_other = (entity != shard.subjects.entity.take(article)) & has_class(coarse)
        titled, place = np.zeros((2, len(start)), bool)
        titled[short] = is_other & (coarse != shard.coarse.take(article))
        place[short] = is_other & (coarse == Coarse.LOC)

        # Linked people, and full names whose first word is not the subject's.
        people = links[(index.coarse(links.type) == Coarse.PER) & (links.end - links.start > 1)]
        unlinked = person & (end - start > 1) & (self.spans.form == Form.RUN)
        unlinked &= ~self.own.words.has(shard.word(start))
        unlinked &= ~tokens.has(start, Is.PERSON_TITLE | Is.TITLE_PART | Is.COMMON)
        at = np.concatenate([people.start, people.end - 1, end[unlinked] - 1])
        row = last_alike(shard.word(at), at, shard.word(start), start)
        namesake = np.where(end - start == 1, take_or(at, row, -1), -1)
        is_full = (kinds["title"] | kinds["bold"] | kinds["full name"]) & (end - start > 1)
        near = namesake >= layout.paragraph_start(start)
        return {
            "a link elsewhere has this name": KeySet(linked).has(self.name),
            "title of another class": titled,
            "title of a place": place,
            "namesake before": namesake >= 0,
            "namesake of a thing before": (namesake >= 0) & ~person,
            "namesake nearer": near & (namesake > last_before(start[is_full], start)),
        }
