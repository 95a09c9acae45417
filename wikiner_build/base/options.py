"""Checks a command's options as a user typed them, on the command line or in Python."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from wikiner_build.base.errors import InputError, suggestion


class CommandOptions(BaseModel):
    """Each field is an option, and its description is the help."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @classmethod
    def of(cls, values: Mapping[str, object]) -> Self:
        """From values as a user typed them. None stands for the default."""
        try:
            return cls.model_validate({k: v for k, v in values.items() if v is not None})
        except ValidationError as error:
            fault = error.errors()[0]
        name = str(fault["loc"][0])
        if name not in cls.model_fields:
            fix = suggestion(name, list(cls.model_fields))
            raise InputError(f"cannot use {name!r}", "there is no such option", fix)
        cause, fix = cls.cause_and_fix(name, fault["msg"].replace("Input", "it", 1))
        raise InputError(f"cannot use {flag(name)} {fault['input']}", cause, fix)

    @classmethod
    def cause_and_fix(cls, name: str, complaint: str) -> tuple[str, str]:
        """For a value of the option `name` that pydantic has refused."""
        return complaint, f"{flag(name)}: {cls.model_fields[name].description}"


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def choice(option: str, word: object, known: Sequence[str]) -> str:
    """The word as `known` spells it, whatever its letter case."""
    spellings = {name.lower(): name for name in known}
    typed = str(word).strip().lower().replace("-", "_")
    if typed not in spellings:
        cause = f"the choices are {', '.join(known)}"
        raise InputError(
            f"cannot use {flag(option)} {word!r}", cause, suggestion(typed, list(spellings))
        )
    return spellings[typed]


def choices(option: str, words: str | Iterable[str], known: Sequence[str]) -> tuple[str, ...]:
    """As `choice`, for a list or for words with commas between them."""
    typed = re.findall(r"[^\s,;]+", words if isinstance(words, str) else " ".join(words))
    return tuple(dict.fromkeys(choice(option, word, known) for word in typed))
