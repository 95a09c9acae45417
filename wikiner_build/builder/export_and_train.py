"""What a pipeline makes of its finished corpus: an export and a tagger."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from wikiner_build.base.errors import InputError
from wikiner_build.config import Config


def plan_export_and_train(config: Config, out: Path) -> dict[str, Callable[..., Any]]:
    """The calls to make after the build. Their options are checked now, before hours of work."""
    calls: dict[str, Callable[..., Any]] = {}
    for section, switch in (("export", "format"), ("train", "model")):
        values = getattr(config, section)
        if not values[switch] and (others := values.keys() - {switch}):
            problem, cause = f"cannot use {section}.{min(others)}", f"{section}.{switch} is empty"
            raise InputError(problem, cause, "set that too")
    if config.export["format"]:
        from wikiner_build.exports import checked_options, export

        checked_options(**config.export)
        calls["export"] = partial(export, out, out / "export", **config.export)
    if config.train["model"]:
        from wikiner_build.models.taggers.commands import check_for_build, train

        check_for_build(config.train, out / "tagger")
        calls["tagger"] = partial(train, out, out / "tagger", **config.train)
    return calls
