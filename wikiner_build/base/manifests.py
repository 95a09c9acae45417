"""Reads the JSON records, with a format version, that describe what a command has saved."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import ValidationError

from wikiner_build.base.errors import InputError

Parsed = TypeVar("Parsed")


class LaterReleaseError(InputError):
    """The file may be sound, but its format is unknown."""


def decode_manifest(
    content: bytes,
    latest: int,
    parse: Callable[[Any], Parsed],
    problem: str,
    again: str = "mend it, or restore it from a copy",
    *,
    name: str = "it",
    key: str = "format_version",
) -> Parsed:
    """`parse` sees only formats up to `latest`. `again` is the fix for a damaged file."""
    try:
        values = json.loads(content)
        if dict(values).get(key, latest) > latest:
            raise LaterReleaseError(problem, "a later release wrote it", "upgrade wikiner-build")
        return parse(values)
    except (ValueError, KeyError, TypeError, ValidationError):
        raise InputError(problem, f"{name} is damaged", again) from None


def shard_name(number: int) -> str:
    return f"part-{number:06}.parquet"
