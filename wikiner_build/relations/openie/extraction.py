"""Runs a grammar over tagged sentences: ReVerb tuples and Hearst pairs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wikiner_build.base.columnar.arrays import Ints
from wikiner_build.relations.openie.grammar import EDGES, Features, TupleGrammar, spell
from wikiner_build.relations.openie.tagging import Arguments, Tag
from wikiner_build.relations.openie.units import HYPHENS, Units

_MARKS = {",": "COMMA", ";": "SEMICOLON", ".": "STOP", **dict.fromkeys(HYPHENS, "HYPHEN")}
_KINDS = {
    "name": ("NAME",),
    "nominal": ("NOMINAL",),
    "pronoun": ("NAME", "PRONOUN"),
    "date": ("DATE",),
}


class Fact(NamedTuple):
    """A tuple, or an is-a pair: then `label` is the class, and the `tail` is the `head`."""

    rule: str
    head: int  # a unit
    tail: int
    label: str  # lemmas
    start: int  # the units that the label is from
    end: int


class _TaggedSentence(NamedTuple):
    first: int  # the unit that the character at 0 would be
    letters: str
    lemmas: list[str]


class _Alphabet:
    """Gives each unit a number, which stands for those of its features that the grammar tests."""

    def __init__(self, grammar: TupleGrammar) -> None:
        self._tested = grammar.features
        self._roles: dict[str, list[str]] = defaultdict(list)
        for role, words in grammar.words.roles.items():
            for word in words:
                self._roles[word].append(f"@{role}")
        self.numbers: dict[Features, int] = {edge: number for number, edge in enumerate(EDGES)}
        self._known: dict[tuple[object, ...], int] = {}

    def word(self, word: str, tag: Tag) -> int:
        if (word, tag) not in self._known:
            roles = [*self._roles.get(word, ()), *self._roles.get(tag.lemma.lower(), ())]
            kind = [_MARKS[word]] if word in _MARKS else [tag.pos, *tag.morph.split("|")]
            self._known[word, tag] = self.of([word, *kind, *roles])
        return self._known[word, tag]

    def of(self, features: Iterable[str]) -> int:
        tested = frozenset(self._tested.intersection(features))
        return self.numbers.setdefault(tested, len(self.numbers))


def extract(
    units: Units,
    arguments: Arguments,
    tagged: Iterable[tuple[int, list[Tag]]],
    grammar: TupleGrammar,
) -> dict[str, list[Fact]]:
    """The facts of a shard, by what the rules give: "tuple" and "is-a"."""
    alphabet, usable = _Alphabet(grammar), arguments.objects.copy()
    sentences = list(_spelt(units, Arguments(usable, arguments.subjects), tagged, alphabet))
    rules = grammar.compiled(list(alphabet.numbers))
    fillers = [pattern for rule, pattern in rules if rule.gives == "filler"]
    facts: dict[str, dict[tuple[int, int], Fact]] = {"tuple": {}, "is-a": {}}

    def within(sentence: _TaggedSentence, span: tuple[int, int]) -> list[int]:
        return [
            at for at in range(sentence.first + span[0], sentence.first + span[1]) if usable[at]
        ]

    for sentence, (rule, pattern) in product(sentences, rules):
        for found in pattern.finditer(sentence.letters) if rule.gives in facts else ():
            if rule.gives == "tuple":
                start, end = found.span("relation")
                label = _normal_form(sentence, start, end, fillers)
                ends = (within(sentence, found.span(end)) for end in ("subject", "object"))
                pairs = [(h, t) for h, t in product(*ends) if units.entity[h] != units.entity[t]]
            else:
                start, end = found.span("class")
                label = " ".join(sentence.lemmas[start:end])
                pairs = [(at, at) for at in within(sentence, found.span("instance"))]
            for pair in pairs if label else ():
                fact = Fact(rule.name, *pair, label, sentence.first + start, sentence.first + end)
                facts[rule.gives].setdefault(pair, fact)  # the earliest match is the longest
    return {gives: list(found.values()) for gives, found in facts.items()}


def _normal_form(
    sentence: _TaggedSentence, start: int, end: int, fillers: list[re.Pattern[str]]
) -> str:
    matches = (
        found for filler in fillers for found in filler.finditer(sentence.letters, start, end)
    )
    dropped = {at for found in matches for at in range(*found.span())}
    return " ".join(sentence.lemmas[at] for at in range(start, end) if at not in dropped)


def _spelt(
    units: Units, arguments: Arguments, tagged: Iterable[tuple[int, list[Tag]]], alphabet: _Alphabet
) -> Iterator[_TaggedSentence]:
    """Also strikes from `arguments.objects` the names that the tagger takes for adjectives."""
    flat, lower = units.flat, units.lower.to_pylist()
    kinds, classes = (flat.field(name).to_pylist() for name in ("kind", "coarse"))
    is_word = (units.mention < 0) | units.is_possessive
    adjective = units.has("source", "adjective")
    token_ends = units.last_token + 1
    for sentence, tags in tagged:
        first, end = units.offsets[sentence : sentence + 2].tolist()
        base = int(flat.offsets[sentence])
        numbers, lemmas = [0], [""]
        for at, token in enumerate((token_ends[first:end] - base).tolist(), first):
            if token > len(tags):
                break
            tag = tags[token - 1]
            lemmas.append(tag.lemma.lower())
            if is_word[at]:
                numbers.append(alphabet.word(lower[units.word[at]], tag))
                continue
            mention = units.mention[at]
            if classes[mention] == "MISC" and (adjective[at] or tag.pos == "ADJ"):
                arguments.objects[at] = False
                numbers.append(alphabet.of(["ADJECTIVAL"]))
                continue
            subject = ["SUBJECT"] if arguments.subjects[at] else []
            numbers.append(alphabet.of([*_KINDS[kinds[mention]], classes[mention], *subject]))
        else:
            numbers.append(1)
        yield _TaggedSentence(first - 1, spell(numbers), lemmas)


def fact_table(units: Units, facts: list[Fact]) -> pa.Table:
    """One row per fact, with its sentence. An is-a pair has its instance at both ends."""
    flat = units.flat
    head, tail, start, end = (
        np.array([getattr(fact, name) for fact in facts], np.int64)
        for name in ("head", "tail", "start", "end")
    )
    rows = flat.rows.select(["text", "title", "article_id", "revision_id"])
    rows = rows.take(units.sentence[head])
    texts, last = rows["text"].to_pylist(), units.last_token

    def written(first: Ints, final: Ints) -> pa.Array:
        starts, ends = flat.characters[0][units.token[first]], flat.characters[1][last[final]]
        spans = zip(texts, starts.tolist(), ends.tolist(), strict=True)
        return pa.array([text[start:end] for text, start, end in spans], pa.string())

    columns = {
        "label": pa.array([fact.label for fact in facts], pa.string()),
        "rule": pa.array([fact.rule for fact in facts], pa.string()),
        "phrase": written(start, end - 1),
    }
    for name, at in (("head", head), ("tail", tail)):
        columns[name] = units.field("entity", at).cast(pa.string())
        columns[f"{name}_type"] = units.field("coarse", at).cast(pa.string())
        columns[f"{name}_figer"] = units.field("figer", at).cast(pa.list_(pa.string()))
        columns[f"{name}_text"] = written(at, at)
    return pa.table(columns | {name: rows[name] for name in rows.column_names})
