"""Registers the spaCy factory `wikiner`. Every use of spaCy imports this, so it imports little."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc


@Language.factory(
    "wikiner",
    default_config={"settings": {}, "spans_key": "wikiner"},
    assigns=["doc.ents", "doc.spans", "token.ent_iob", "token.ent_type", "token.ent_kb_id"],
)
def make_component(
    nlp: Language, name: str, build: str, settings: dict[str, Any], spans_key: str
) -> Callable[[Doc], Doc]:
    from wikiner_build.builder.doc_annotating import DocAnnotator

    return DocAnnotator(build, settings, spans_key)
