"""What one shard can tell the index about titles."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Bools, Ints, matching, offsets_of, to_numpy
from wikiner_build.base.columnar.keys import Keys, name_keys, string_keys
from wikiner_build.base.records import Coarse
from wikiner_build.base.titles import without_qualifier
from wikiner_build.inventories import Typing
from wikiner_build.labelling.types import Nouns, PageType, PageTyper
from wikiner_build.labelling.types.table import TypeNumbers
from wikiner_build.labelling.words.naming import SURNAME_FIRST, Naming
from wikiner_build.wiki.text.articles import Articles
from wikiner_build.wiki.text.rules import CASELESS_LETTER


@dataclass
class Survey:
    """`titles` lists the articles, the redirects, the redirects' targets and the links' targets."""

    titles: pa.Array
    keys: Keys
    part_offsets: Ints  # where each of those four parts starts
    typings: pa.Array  # the shard's distinct typings, as text
    type: Ints  # per title: what the page or the title itself suggests, as a place in `typings`
    region: Keys  # per title: the key of what follows its last comma, or 0
    noun: Keys  # per article: the key of the noun that best describes it
    bold: pa.Array  # per article: a list of the bold names of its first paragraph
    to_section: Bools  # per redirect
    tally: Ints  # the links, the words with capitals or lowercase letters, and the caseless words
    lower: Ints  # per link target: anchors that spell it with a lowercase first letter
    capital: Ints  # and those that spell it with a capital in mid-sentence

    def part(self, number: int) -> slice:
        return slice(*self.part_offsets[number : number + 2])

    def decoded_typings(self) -> list[Typing]:
        fields = ([int(n, 16) for n in text.split()] for text in self.typings.to_pylist())
        return [Typing(Coarse(coarse), *rest) for coarse, *rest in fields]


ARTICLES, REDIRECTS, REDIRECT_TARGETS, LINK_TARGETS = range(4)


def survey_titles(
    articles: Articles,
    pages: pa.Table,
    redirects: pa.Table,
    page_types: Sequence[PageType],
    typer: PageTyper,
    nouns: Nouns,
    naming: Naming,
) -> Survey:
    columns = (pages["title"], redirects["title"], redirects["target"])
    parts = [*(column.combine_chunks() for column in columns), articles.targets]
    titles, numbers = pa.concat_arrays(parts), TypeNumbers([Typing()])
    types = _title_types(titles, typer, nouns, naming, numbers)
    types[: len(pages)] = numbers.of(page.typing for page in page_types)
    placed = np.flatnonzero(matching(titles, r"^[^(]*, \p{Lu}[^(]*$") & naming.comma_before_region)
    region = np.zeros(len(titles), np.uint64)
    region[placed] = string_keys(pc.replace_substring_regex(titles.take(placed), "^.*, ", ""))
    typings = [f"{t.coarse:x} {t.labels:x} {t.chief:x} {t.strength:x}" for t in numbers.typings]
    return Survey(
        titles,
        string_keys(titles),
        np.cumsum([0, *map(len, parts)]),
        pa.array(typings),
        types,
        region,
        string_keys([page.nouns[0] if page.nouns else "" for page in page_types]),
        _bold_names(articles),
        to_numpy(redirects["to_section"]),
        _tally(articles),
        *_anchor_casing(articles),
    )


def _bold_names(articles: Articles) -> pa.Array:
    start, end = articles.bold_start, articles.bold_end
    start, end = start[start < end], end[start < end]
    article = articles.article_at(start)
    paragraph = articles.sentence_paragraph[articles.token_sentence[start]]
    first = paragraph == articles.paragraph_offsets[article]
    offsets = offsets_of(np.bincount(article[first], minlength=len(articles.paragraph_offsets) - 1))
    names = articles.span_texts(start[first], end[first])
    return pa.ListArray.from_arrays(offsets.astype(np.int32), names)


def _tally(articles: Articles) -> Ints:
    vocabulary = articles.vocabulary
    uses = np.bincount(articles.words, minlength=len(vocabulary))
    foreign = np.flatnonzero(~to_numpy(pc.string_is_ascii(vocabulary)))
    caseless = uses[foreign[matching(vocabulary.take(foreign), CASELESS_LETTER)]].sum()
    lettered = uses[to_numpy(pc.utf8_is_alpha(pc.utf8_slice_codeunits(vocabulary, 0, 1)))].sum()
    return np.array([len(articles.link_start), lettered - caseless, caseless])


def _title_types(
    titles: pa.Array, typer: PageTyper, nouns: Nouns, naming: Naming, numbers: TypeNumbers
) -> Ints:
    """By the qualifier, as in "Jaws (film)", or by the head noun, as in "Tang dynasty"."""

    def of_last_word(noun: str) -> Typing:
        typing = nouns.typings.get(noun, Typing())
        if typing.coarse == Coarse.PER:  # "Roman emperor" is a kind of person
            return Typing(Coarse.CONCEPT, strength=1)
        return Typing(typing.coarse, typing.labels, typing.labels, min(typing.coarse, 1))

    types = np.zeros(len(titles), np.int32)

    def apply(pattern: str, typing_of: Callable[[str], Typing], cut: str = "") -> None:
        """`cut` gives the same part of a matching title, and is quicker."""
        at = np.flatnonzero(matching(titles, pattern))
        parts = pc.extract_regex(titles.take(at), cut or pattern).field("part").dictionary_encode()
        found = numbers.of(map(typing_of, parts.dictionary.to_pylist()))[to_numpy(parts.indices)]
        # A qualifier that says nothing leaves a head-first guess: "Gare de Lyon (Paris)".
        types[at] = np.where((found == 0) & naming.head_first, types[at], found)

    if naming.head_first:
        apply(r"^(?P<part>[^(]*[^( ])", typer.targets.of_name)
    else:
        apply(r"^[^ ]*[\p{Lu}\d].* \p{Ll}+$", of_last_word, "(?P<part>[^ ]+)$")
    apply(r"\((?P<part>[^()]+)\)$", typer.of_qualifier)
    if naming.surname_first:
        types[matching(without_qualifier(titles), SURNAME_FIRST)] = numbers.of(
            [typer.targets.person]
        )[0]
    return types


def _anchor_casing(articles: Articles) -> tuple[Ints, Ints]:
    names = without_qualifier(articles.targets)
    first, rest = pc.utf8_slice_codeunits(names, 0, 1), pc.utf8_slice_codeunits(names, 1)
    lower_keys = name_keys(pc.binary_join_element_wise(pc.utf8_lower(first), rest, ""))
    keys, target = name_keys(names), articles.link_target
    anchors = name_keys(articles.span_texts(articles.link_start, articles.link_end))
    inside = (
        articles.sentence_offsets[articles.token_sentence[articles.link_start]]
        < articles.link_start
    )
    capital = anchors == keys[target]
    lower = (anchors == lower_keys[target]) & ~capital & matching(rest, r"^[\p{Ll} '-]+$")[target]
    return (
        np.bincount(target[lower], minlength=len(names)),
        np.bincount(target[capital & inside], minlength=len(names)),
    )
