"""The facts of a file in DocRED's layout whose two entities share a sentence."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa

from wikiner_build.base.errors import InputError
from wikiner_build.corpus.schema import CLASSES, NER_TAGS
from wikiner_build.gold.examples import span_tags
from wikiner_build.kb.store import INVERSE
from wikiner_build.relations.bags import HALVES, Bags, bags_of
from wikiner_build.relations.instances import Instances, Symbols

_FIX = "give the folder of `relations build`, or JSON with `sents`, `vertexSet` and `labels`"


class _DocredMention(msgspec.Struct):
    sent_id: int
    pos: tuple[int, int]
    type: str


class _Fact(msgspec.Struct):
    r: str
    h: int
    t: int


class _Document(msgspec.Struct):
    sents: list[list[str]]
    entities: list[list[_DocredMention]] = msgspec.field(name="vertexSet")
    labels: list[_Fact]


def read_docred(path: Path, spellings: Mapping[str, Sequence[str]]) -> Bags:
    """A bag for each ordered pair of named entities that share a sentence of a document.

    `spellings` are those of the model's relations, in its order.
    """
    known = {
        spelling.removeprefix(INVERSE): (number, spelling.startswith(INVERSE))
        for number, words in enumerate(spellings.values())
        for spelling in words
    }
    tokens: list[list[str]] = []
    tags: list[list[int]] = []
    mentions: list[tuple[int, int, int, str]] = []  # sentence, start, end and class
    bags: dict[tuple[int, int, int], int] = {}  # by document, head and tail
    pairs, facts = [], []
    for number, document in enumerate(_documents(path)):
        for words, named in zip(document.sents, _by_sentence(path, document), strict=True):
            for (a, (head, *_)), (b, (tail, *_)) in permutations(
                enumerate(named, len(mentions)), 2
            ):
                if head != tail:
                    pairs.append((bags.setdefault((number, head, tail), len(bags)), a, b))
            mentions += [(len(tokens), *mention[1:]) for mention in named]
            tags.append([NER_TAGS.index(tag) for tag in span_tags(words, (m[1:] for m in named))])
            tokens.append(words)
        for fact in document.labels:
            relation, turned = known.get(f"wikidata:{fact.r}", (-1, False))
            pair = (number, fact.t, fact.h) if turned else (number, fact.h, fact.t)
            if relation >= 0 and pair in bags:
                facts.append((bags[pair], relation))
    if not facts:
        cause = "no fact within a sentence has a Wikidata property that the model's relations spell"
        raise InputError(f"nothing to score in {path}", cause, "see mappings/relations/names.tsv")
    labels = np.zeros((len(bags), len(spellings)), bool)
    labels[tuple(np.array(facts).T)] = True
    sentence, start, end, coarse = zip(*mentions, strict=True)
    columns = {"start": start, "end": end, "coarse": coarse, "kind": ["name"] * len(start)}
    fields = {name: pa.array(values) for name, values in columns.items()}
    fields["figer"] = pa.array([[]] * len(start), pa.list_(pa.string()))
    symbols = Symbols(pa.array(tokens), pa.array(tags))
    located, (bag, heads, tails) = symbols.locate(np.array(sentence), fields), np.array(pairs).T
    instances = Instances.of(symbols.keys, located.take(heads), located.take(tails))
    return bags_of(instances, bag, labels, labels.sum(1) > 0, np.arange(len(bags)) % HALVES)


def _documents(path: Path) -> list[_Document]:
    try:
        with pa.input_stream(path) as file:
            return msgspec.json.decode(file.read().decode("utf-8-sig"), type=list[_Document])
    except (msgspec.DecodeError, UnicodeDecodeError, OSError) as error:
        raise InputError(f"cannot read {path}", str(error), _FIX) from None


def _by_sentence(path: Path, document: _Document) -> list[list[tuple[int, int, int, str]]]:
    """The entity, start, end and class of each name. Dates and numbers are left out."""
    named: list[list[tuple[int, int, int, str]]] = [[] for _ in document.sents]
    for entity, mentions in enumerate(document.entities):
        for mention in mentions:
            (start, end), at = mention.pos, mention.sent_id
            if not (0 <= at < len(named) and 0 <= start < end <= len(document.sents[at])):
                cause = f"a mention at {start} to {end} lies outside its sentence, number {at}"
                raise InputError(f"cannot read {path}", cause, "mend its `pos` or `sent_id`")
            if mention.type in CLASSES:
                named[at].append((entity, start, end, mention.type))
    return named
