"""The columns of the corpus. `docs/reference/corpus.md` explains them."""

import json
from collections.abc import Sequence

import pyarrow as pa

CLASSES = ("PER", "ORG", "LOC", "MISC")
NER_TAGS = ("O", *(f"{edge}-{name}" for name in CLASSES for edge in "BI"))
OFFSETS = ("char_start", "char_end")  # in its document, of an annotated sentence or mention

MENTION = pa.struct(
    [
        ("start", pa.int32()),
        ("end", pa.int32()),
        ("entity", pa.string()),
        ("wikidata", pa.string()),
        ("kind", pa.string()),
        ("form", pa.string()),
        ("source", pa.string()),
        ("confidence", pa.float32()),
        ("coarse", pa.string()),
        ("ambiguous", pa.bool_()),
        ("pruned_by", pa.string()),
        ("figer", pa.list_(pa.string())),
        ("gillick", pa.list_(pa.string())),
    ]
)

SCHEMA = pa.schema(
    [
        ("article_id", pa.int64()),
        ("revision_id", pa.int64()),
        ("title", pa.string()),
        ("section", pa.int32()),
        ("paragraph", pa.int32()),
        ("sentence", pa.int32()),
        ("text", pa.string()),
        ("tokens", pa.list_(pa.string())),
        ("ner_tags", pa.list_(pa.int64())),
        ("complete", pa.bool_()),
        ("doubt", pa.string()),
        ("mentions", pa.list_(MENTION)),
    ]
)


def hugging_face_metadata(tags: Sequence[str] = NER_TAGS) -> str:
    """`datasets` reads the names of the tags from this, and infers the other columns."""
    feature = {"_type": "Sequence", "feature": {"_type": "ClassLabel", "names": tags}}
    return json.dumps({"info": {"features": {"ner_tags": feature}}})


def most_specific(labels: Sequence[str]) -> list[str]:
    """A mention's fine types without their ancestors, which the corpus lists too."""
    return [path for path in labels if not any(other.startswith(f"{path}/") for other in labels)]
