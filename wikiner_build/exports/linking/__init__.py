"""What an entity linker needs: aliases, entities, gazetteers and mentions in context."""

from pathlib import Path

from wikiner_build.corpus.splits import SPLITS
from wikiner_build.exports.linking.aliases import ALIASES, candidates_of, write_aliases
from wikiner_build.exports.linking.entities import ENTITIES, Entities
from wikiner_build.exports.linking.gazetteers import GAZETTEERS, PATTERNS, write_gazetteers
from wikiner_build.exports.linking.mentions import write_mentions
from wikiner_build.exports.linking.spacy_kb import KB, write_kb
from wikiner_build.exports.linking.uses import count_uses
from wikiner_build.selection.sentences import SelectedSentences

FILES = [ALIASES, ENTITIES, PATTERNS, f"{GAZETTEERS}/*.txt", f"{KB}/*"]
FILES += [f"{split}.jsonl" for split in SPLITS]


def write_linking(sentences: SelectedSentences, folder: Path) -> None:
    entities, counted = Entities(sentences.corpus), sentences.whole_articles(scratch=folder)
    uses = count_uses(counted, entities)
    write_gazetteers(counted, uses, folder)
    candidates = candidates_of(uses, entities)
    links, mentions = entities.frequencies(uses)
    entities.write(links, mentions, folder)
    write_aliases(candidates, entities, folder)
    write_kb(candidates, entities.titles, mentions, folder)
    write_mentions(sentences, folder)
