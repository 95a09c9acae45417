"""Gives sentences their parse trees, from files or from a spaCy pipeline."""

import logging
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from wikiner_build.base.errors import InputError
from wikiner_build.base.pipelines import load_pipeline
from wikiner_build.gold.conllu import is_conllu
from wikiner_build.gold.examples import Spanned, Syntax
from wikiner_build.gold.trees import of_dependencies, read_trees

NAME_A_PARSER = "name a spaCy pipeline with --spacy, such as en_core_web_sm"


class Parses:
    """A sentence is looked up by its words, so the files may hold others too, in any order."""

    def __init__(self, files: Iterable[Path] = (), spacy: str | Path | None = None) -> None:
        self._files, self._spacy = list(dict.fromkeys(files)), spacy

    def beside(self, labelled: Iterable[Path]) -> "Parses":
        """With the trees that labelled CoNLL-U files bring, unless a pipeline is to parse."""
        return self if self._spacy else Parses([*self._files, *filter(is_conllu, labelled)])

    def __bool__(self) -> bool:
        return bool(self._files or self._spacy)

    def check(self, model: str, uses_parses: bool) -> None:
        if self and not uses_parses:
            problem = f"cannot use --trees or --spacy with the model {model}"
            raise InputError(problem, "it reads no parse", "leave the option out")

    def given_to(self, rows: Sequence[Spanned], needs_heads: bool = False) -> list[Spanned]:
        """A sentence that the files lack goes to the pipeline, or else has no tree."""
        trees = [self._trees.get(tuple(row.tokens)) for row in rows]
        missing = [at for at, tree in enumerate(trees) if not tree]
        if self._spacy:
            from spacy.tokens import Doc

            vocabulary = self._pipeline.vocab
            docs = self._pipeline.pipe(Doc(vocabulary, words=rows[at].tokens) for at in missing)
            for at, doc in zip(missing, docs, strict=True):
                trees[at] = of_dependencies([t.head.i for t in doc], [t.dep_ for t in doc])
        elif missing:
            lack = f"{len(missing):,} of {len(rows):,} sentences have no tree with the same words"
            if 2 * len(missing) > len(rows):
                fix = f"give their trees with --trees FILE, or {NAME_A_PARSER}"
                raise InputError("cannot find the parse trees", lack, fix)
            logging.getLogger("wikiner_build").warning(f"{lack}, and are read without one")
        if needs_heads and any(tree and not tree.heads for tree in trees):
            raise InputError("cannot use --trees", "brackets name no heads", "give CoNLL-U")
        return [
            row._replace(syntax=(tree or Syntax())._replace(predicates=row.syntax.predicates))
            for row, tree in zip(rows, trees, strict=True)
        ]

    @cached_property
    def _trees(self) -> dict[tuple[str, ...], Syntax]:
        files = reversed(self._files)  # the first has the last word
        return {tuple(words): tree for file in files for words, tree in read_trees(file)}

    @cached_property
    def _pipeline(self) -> Any:
        pipeline = load_pipeline(str(self._spacy), exclude=["ner", "lemmatizer"])
        if not pipeline("A word").has_annotation("DEP"):
            raise InputError(f"cannot use --spacy {self._spacy}", "it has no parser", NAME_A_PARSER)
        return pipeline


def without_parses(rows: Iterable[Spanned]) -> list[Spanned]:
    """So that a model is scored on its own work. The predicates stay."""
    return [row._replace(syntax=Syntax(predicates=row.syntax.predicates)) for row in rows]
