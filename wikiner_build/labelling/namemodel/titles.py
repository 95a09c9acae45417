"""A knowledge base's typed titles, as examples of what the names of each subtype look like."""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from wikiner_build.base.columnar.arrays import Ints, matching
from wikiner_build.base.records import Coarse
from wikiner_build.base.titles import without_qualifier, without_region
from wikiner_build.labelling.index.lookup import Index
from wikiner_build.labelling.namemodel.features import title_only_features
from wikiner_build.labelling.types.table import has_class
from wikiner_build.labelling.words.lexicon import Lexicon
from wikiner_build.labelling.words.tokens import ShardTokens
from wikiner_build.wiki.text.articles import articles_from
from wikiner_build.wiki.text.passages import Segmenter
from wikiner_build.wiki.wikitext import Prose

_BATCH = 100_000
_MOST_TITLES = 2_000_000
_TWO_NAMES = r"^\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+$"


def title_examples(
    index: Index, lexicon: Lexicon, segment: Segmenter
) -> Iterator[tuple[Ints, Ints]]:
    """Batches of features and subtypes."""
    is_sure = has_class(index.coarse(index.type)) & (index.types.strength[index.type] > 1)
    random = np.random.default_rng(0)
    typed = random.permutation(np.flatnonzero(is_sure))[:_MOST_TITLES]
    for first in range(0, len(typed), _BATCH):
        entities = typed[first : first + _BATCH]
        names = without_region(without_qualifier(index.titles.texts(entities)))
        subtypes = index.subtype(index.type[entities])
        # In running text, people often go by one of their names.
        people = (index.coarse(subtypes) == Coarse.PER) & matching(names, _TWO_NAMES)
        draw = random.random(len(entities))
        for share, other_name in ((draw < 0.25, "^.* "), (draw > 0.92, " .*$")):
            shortened = pc.replace_substring_regex(names, other_name, "")
            names = pc.if_else(people & share, shortened, names)
        usable = matching(names, r"^[\p{Lu}\d][^\pC]*$")
        paragraphs = names.filter(usable).to_pylist()
        prose = Prose(paragraphs=paragraphs, sections=[0] * len(paragraphs))
        articles = articles_from([prose], segment, capitalise_titles=True)
        firsts = np.searchsorted(articles.sentence_paragraph, np.arange(len(paragraphs) + 1))
        bounds = articles.sentence_offsets[firsts]
        tokens = ShardTokens(articles, lexicon, index.casing)
        yield title_only_features(tokens, index, bounds[:-1], bounds[1:]), subtypes[usable]
