"""Weighs all that a page says of its subject."""

from dataclasses import dataclass

import pyarrow as pa

from wikiner_build.base.records import Coarse
from wikiner_build.base.titles import without_qualifier
from wikiner_build.inventories import Inventories, Typing
from wikiner_build.labelling.types.leads import Lead, read_leads
from wikiner_build.labelling.types.nouns import FEMALE, MALE
from wikiner_build.labelling.types.phrases import load_grammar
from wikiner_build.labelling.types.targets import Targets
from wikiner_build.labelling.types.votes import GOOD, NO_VOTE, Vote, Voter
from wikiner_build.tables import Mappings
from wikiner_build.wiki.text.articles import Articles

_COLUMNS = ["title", "short_description", "infobox", "infobox_text", "categories", "templates"]
_CLASSES = list(Coarse)
_SETTLED = 3  # the highest strength
_LEAST_WEIGHT = 1.0
_LEAST_MARGIN = 0.5
_CONCEPT, _WORK, _PERSON = Typing(Coarse.CONCEPT), Typing(Coarse.MISC), Typing(Coarse.PER)


@dataclass(frozen=True)
class PageType:
    typing: Typing
    nouns: list[str]  # that describe the subject, best first, whether in the lexicon or not
    gender: int  # of a person: 1 male, 2 female, 0 unknown
    plural: bool  # whether the first sentence speaks of the subject in the plural


class PageTyper:
    def __init__(self, language: str, mappings: Mappings, inventories: Inventories) -> None:
        self._grammar = load_grammar(language, mappings)
        self._voter = Voter(language, mappings, inventories, self._grammar)
        self.targets = Targets(language, mappings, inventories, self._voter)

    def of_qualifier(self, qualifier: str) -> Typing:
        """What "1994 film" says of a page that has it in brackets after its title."""
        return self._voter.qualifier(qualifier).typing

    def of_title_pattern(self, name: str) -> Typing:
        return (self._voter.patterns["title"](name) or NO_VOTE).typing

    def of_head_noun(self, name: str) -> Typing:
        head = self._head_of_name(name)
        return Typing() if head.plural else head.typing

    def knows(self, infobox: str) -> bool:
        """Whether a table types an infobox, or says that it has no type."""
        return bool(self._voter.infobox(infobox).weight)

    def type_articles(self, pages: pa.Table, articles: Articles) -> list[PageType]:
        titles = without_qualifier(pages["title"].combine_chunks()).to_pylist()
        leads = read_leads(articles, titles, self._grammar)
        return list(map(self._type, leads, titles, *(pages[c].to_pylist() for c in _COLUMNS)))

    def _type(
        self,
        lead: Lead,
        name: str,
        title: str,
        description: str,
        infobox: str,
        infobox_text: str,
        categories: list[str],
        templates: list[str],
    ) -> PageType:
        voter, patterns = self._voter, self._voter.patterns
        heads, plural = voter.phrases.predicate(f" {lead.rest}")
        said = list(map(voter.of_head, heads))
        heads = voter.phrases.heads(description.partition(" (")[0]) if description else []
        described = list(map(voter.of_head, heads))
        headings = [voter.qualifier(title[len(name) + 2 : -1]), voter.infobox(infobox)]
        hints = self._of_style(lead, name)
        if by_title := patterns["title"](name):
            hints.append(by_title)
        weights = [0.0] * len(_CLASSES)
        _add(weights, said[:1] + described[:1] + headings + hints)
        coarse, strength = _winner(weights)

        # Most pages are settled by now. People's categories still tell of trades and gender.
        filed = []
        if strength < _SETTLED or coarse == _PERSON.coarse:
            filed = [vote for vote in map(voter.category, categories) if vote is not NO_VOTE]
            _add(weights, filed, GOOD)
            coarse, strength = _winner(weights)
        if strength < _SETTLED:
            tagged = [vote for vote in map(voter.template, templates) if vote.weight]
            found = (
                patterns["field"](f"|{infobox_text}"),
                patterns["sentence"](f" {lead.rest[:100]}"),
            )
            more = [*filter(None, found), NO_VOTE if by_title else self._head_of_name(name)]
            _add(weights, tagged, GOOD / 2)
            _add(weights, more)
            hints += tagged + more
            if self._is_written_as_a_name(lead, name):
                weights[Coarse.CONCEPT] -= GOOD / 2
            coarse, strength = _winner(weights)

        primary = _labels(said[:1] + described + headings, coarse)
        labels = _labels(said, coarse)
        if coarse == _PERSON.coarse:  # for anything else, a second kind is mostly noise
            labels |= _labels([vote for vote in filed + hints if vote.weight >= 1], coarse)
        primary = primary or _commonest_labels(filed + hints, coarse)
        nouns = _nouns(said + described + headings, coarse) or _nouns(hints, coarse)
        gender = _gender(lead, said + described + filed) if coarse == _PERSON.coarse else 0
        return PageType(Typing(coarse, labels | primary, primary, strength), nouns, gender, plural)

    def _head_of_name(self, name: str) -> Vote:
        """The hint of "River" in "Hudson River". "King" and "Baker" may be anything."""
        heads = self._voter.phrases.heads(name) if " " in name else []
        if heads and heads[0].typing.coarse not in (Coarse.UNKNOWN, Coarse.PER):
            return self._voter.of_head(heads[0], GOOD / 2)
        return NO_VOTE

    def _is_written_as_a_name(self, lead: Lead, title: str) -> bool:
        first, _, last = (lead.name or title).rpartition(" ")
        shown = bool(first) or lead.capitalised > 0
        return self._voter.capitals_mark_names and shown and last[:1].isupper() and not lead.lower

    def _of_style(self, lead: Lead, title: str) -> list[Vote]:
        """What the way of writing shows, whatever the words mean."""
        votes = []
        if lead.italic and "italics mark works" in self._grammar["setting"]:
            votes.append(Vote(_WORK, 1))
        if lead.male + lead.female >= 4:
            votes.append(Vote(_PERSON, 1))
        if lead.before in self._grammar["indefinite"]:
            votes.append(Vote(_CONCEPT, GOOD))
        if not self._voter.capitals_mark_names:
            return votes
        name = lead.name or title
        rest = name.partition(" ")[2]
        first_is_free = bool(lead.name) and not lead.opens_sentence
        if first_is_free and name.islower():
            votes.append(Vote(_CONCEPT, 2.5 * GOOD))
        elif rest.islower() and not lead.italic and lead.capitalised <= lead.lower:
            head = self._head_of_name(name)  # "Ely railway station" is a name all the same
            if head.plural or head.typing.coarse in (Coarse.UNKNOWN, Coarse.CONCEPT):
                votes.append(Vote(_CONCEPT, GOOD / 2 if first_is_free else GOOD))
        elif not rest and lead.lower > lead.capitalised:
            votes.append(Vote(_CONCEPT, min(lead.lower - lead.capitalised + 1, 4) * GOOD / 2))
        return votes


def _add(weights: list[float], votes: list[Vote], limit: float = 0) -> None:
    """With a limit the votes share that weight, or that of the heaviest if it is more."""
    scale = 1.0
    if limit and (total := sum(own := [vote.weight for vote in votes])) > limit:
        scale = max(limit, *own) / total
    for vote in votes:
        weights[vote.typing.coarse] += vote.weight * scale


def _winner(weights: list[float]) -> tuple[Coarse, int]:
    weights[0] = 0
    second, best = sorted(weights)[-2:]
    margin = best - second
    if best < _LEAST_WEIGHT or margin < _LEAST_MARGIN:
        return Coarse.UNKNOWN, 0
    return _CLASSES[weights.index(best)], 1 + (margin >= GOOD) + (margin >= 2 * GOOD)


def _labels(votes: list[Vote], coarse: Coarse) -> int:
    bits = 0
    for vote in votes:
        if vote.typing.coarse == coarse:
            bits |= vote.typing.labels
    return bits


def _commonest_labels(votes: list[Vote], coarse: Coarse) -> int:
    kinds = [v.typing.labels for v in votes if v.typing.coarse == coarse and v.typing.labels]
    return max(dict.fromkeys(kinds), key=kinds.count, default=0)


def _nouns(votes: list[Vote], coarse: Coarse) -> list[str]:
    fitting = (v.noun for v in votes if v.noun and (v.typing.coarse in (coarse, 0) or not coarse))
    return list(dict.fromkeys(fitting))


def _gender(lead: Lead, votes: list[Vote]) -> int:
    genders = [vote.gender for vote in votes]
    male, female = lead.male + 3 * genders.count(MALE), lead.female + 3 * genders.count(FEMALE)
    return MALE if male > 2 * female else FEMALE if female > 2 * male else 0
