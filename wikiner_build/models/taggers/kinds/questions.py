"""The question that the MRC tagger asks for each label."""

import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from wikiner_build.base.errors import InputError
from wikiner_build.tables import Mappings, read_rows

_COLUMNS = ["label", "question"]


def questions_for(
    labels: Sequence[str], table: Path | None, language: str, earlier: Mapping[str, str]
) -> dict[str, str]:
    """`earlier` are those of a model that is fine-tuned. They come before the shipped ones."""
    if table:
        rows = list(read_rows(table, _COLUMNS))
    else:
        rows = Mappings().rows(f"languages/{language}/taggers/questions.tsv", _COLUMNS)
    known = {row["label"].casefold(): row["question"] for row in rows if row["question"]}
    if not table:
        known |= {label.casefold(): question for label, question in earlier.items()}
    if missing := ", ".join([label for label in labels if label.casefold() not in known][:8]):
        if table:
            cause, fix = f"it has no question for {missing}", "add a row for each label"
            raise InputError(f"cannot use --questions {table}", cause, fix)
        logging.getLogger("wikiner_build").warning(
            f"the language {language} has no question for {missing}, so the label is the "
            "question; see --language and --questions"
        )
    return {
        label: known.get(label.casefold()) or re.sub(r"[/_]", " ", label).strip() or label
        for label in labels
    }
