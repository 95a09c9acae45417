"""Labelled passages in JSONL: a title, a text, and mentions by character offsets."""

import json
from pathlib import Path

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from wikiner_build.base.errors import InputError
from wikiner_build.gold.conll import composed, read_lines
from wikiner_build.gold.jsonl import BLANK_SPAN, read_sentence, token_bounds


class GoldMention(BaseModel):
    start: int
    end: int
    kind: str = "name"
    type: str | None = Field(None, validation_alias=AliasChoices("type", "label"))  # CoNLL's class
    main: bool = False  # it refers to the article's subject
    entity: str | None = None
    figer: list[str] | None = None
    required: bool = True  # if not, it may be found but need not be


class Passage(BaseModel):
    title: str = Field(validation_alias=AliasChoices("title", "id"), coerce_numbers_to_str=True)
    text: str
    mentions: list[GoldMention]


def read_passages(path: Path) -> list[Passage]:
    passages = []
    for number, line in enumerate(read_lines(path).to_pylist(), 1):
        if not line.strip():
            continue
        problem = f"bad passage in {path}, line {number}"
        fix = 'write {"title": …, "text": …, "mentions": [{"start": …, "end": …, "type": …}]}'
        try:
            passage = Passage.model_validate_json(_by_characters(line, f"{path}, line {number}"))
        except ValidationError as error:
            first = error.errors()[0]
            cause = f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()
            raise InputError(problem, cause, fix) from None
        except ValueError as error:
            raise InputError(problem, str(error), fix) from None
        passage.mentions = [m for m in passage.mentions if (m.start, m.end, m.type) != BLANK_SPAN]
        if any(not 0 <= m.start < m.end <= len(passage.text) for m in passage.mentions):
            raise InputError(problem, "a mention lies outside the text", "count characters from 0")
        passages.append(_composed(passage))
    return passages


def _by_characters(line: str, place: str) -> str:
    """In a JSONL export `mentions` count tokens, and `entities` characters."""
    fields = json.loads(line)
    if not isinstance(fields, dict) or not {"text", "tokens"} <= fields.keys():
        return line
    if "entities" in fields:
        if "article_id" in fields:
            read_sentence(line, place)  # refuses names that disagree
        return json.dumps(fields | {"mentions": fields["entities"]})
    if "article_id" not in fields:
        return line
    names = read_sentence(json.dumps(fields | {"nested": []}), place).spans
    bounds = token_bounds(str(fields["text"]), fields["tokens"])
    mentions = [{"start": bounds[a][0], "end": bounds[b - 1][1], "type": t} for a, b, t in names]
    return json.dumps(fields | {"mentions": mentions})


def _composed(passage: Passage) -> Passage:
    text = passage.text
    for mention in passage.mentions:
        mention.start, mention.end = (
            len(composed(text[:at])) for at in (mention.start, mention.end)
        )
        mention.entity = mention.entity and composed(mention.entity)
    return Passage(title=composed(passage.title), text=composed(text), mentions=passage.mentions)
