"""How a language spells names: in titles, and inflected in running text."""

from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import among
from wikiner_build.base.columnar.keys import Keys, phrase_keys
from wikiner_build.base.titles import without_qualifier, without_region
from wikiner_build.labelling.types.phrases import load_grammar
from wikiner_build.labelling.words.inflections import LEAST_STEM, Stemmer, load_inflections
from wikiner_build.tables import Mappings

_WORD = r"\p{Lu}[\pL'’.-]*"
SURNAME_FIRST = rf"^({_WORD}(?: \pL[\pL'’-]*){{0,2}}), ({_WORD}(?: \pL[\pL'’.-]*){{0,4}})$"


class Naming:
    def __init__(self, language: str, mappings: Mappings) -> None:
        self.grammar = load_grammar(language, mappings)
        settings = self.grammar["setting"]
        self.head_first = "head first" in settings
        self.adjectives_follow = "adjectives follow" in settings
        self.comma_before_region = "comma before region" in settings
        self.surname_first = "surname first" in settings
        self.nouns_have_capitals = "nouns have capitals" in settings
        self.italics_mark_works = "italics mark works" in settings
        self.quotes_mark_works = "quotes mark works" in settings

        self._stemmer = Stemmer(load_inflections(language, mappings))
        self._heads = self._stems(self.grammar["name head"])
        self.respells = self._stemmer.respells or bool(self._heads)

    def spelt(self, names: pa.Array) -> pa.Array:
        """The one spelling that all forms of a name share."""
        if not self.respells:
            return names
        names = self._stemmer.plain(names.cast(pa.string()))
        words = pc.split_pattern(pc.replace_substring_regex(names, r"[^\pL\pM]+", "\n\\0\n"), "\n")
        encoded = words.flatten().dictionary_encode()
        stems = self._stemmer.stems(encoded.dictionary)
        stems = pc.if_else(among(stems, self._heads), pc.utf8_capitalize(stems), stems)
        return pc.binary_join(
            pa.ListArray.from_arrays(words.offsets, stems.take(encoded.indices)), ""
        )

    def keys(self, names: pa.Array) -> Keys:
        return phrase_keys(self.spelt(names))

    def names(self, titles: pa.Array) -> pa.Array:
        """Titles as a sentence would have them: no qualifier, and the surname last."""
        names = without_qualifier(titles)
        if self.surname_first:
            return pc.replace_substring_regex(names, SURNAME_FIRST, r"\2 \1")
        return names

    def short_names(self, titles: pa.Array) -> list[pa.Array]:
        """What else a title with a comma goes by."""
        names = without_qualifier(titles)
        if self.surname_first:
            first_name = pc.replace_substring_regex(names, r"(, [^ ]+) .*", r"\1")
            return [self.names(names), self.names(first_name), without_region(names)]
        return [without_region(names)] if self.comma_before_region else []

    def inflected(self, words: Iterable[str]) -> dict[str, str]:
        """Each form that the endings allow, with the word that it is a form of."""
        words = list(words)
        forms = {
            stem.removesuffix(base) + ending: word
            for word, stem in zip(words, self._stems(words), strict=True)
            for ending, base in self._stemmer.endings.items()
            if stem.endswith(base) and len(stem) >= LEAST_STEM and " " not in word
        }
        return forms | {word: word for word in words}

    def _stems(self, words: list[str]) -> list[str]:
        return list(self._stemmer.stems(self._stemmer.plain(pa.array(words, pa.string()))).tolist())
