"""Finds the package's source files that a piece of code depends on."""

import re
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# Ruff bans relative imports. Parsing the files would take longer than the rerun of a build.
_IMPORT = re.compile(r"^ *(?:from|import) wikiner_build([\w.]*)(?: import (\([^)]*|.*))?", re.M)


def imported_files(source: Path) -> list[Path]:
    """`source` and all that it imports, directly or not, at its top or inside a function."""
    found, waiting = {source}, [source]
    while waiting:
        new = _direct_imports(waiting.pop()) - found
        found |= new
        waiting += new
    return sorted(found)


@cache
def _direct_imports(source: Path) -> frozenset[Path]:
    statements = _IMPORT.findall(source.read_text(encoding="utf-8"))
    return frozenset(file for statement in statements for file in _files(*statement))


def _files(module: str, names: str) -> list[Path]:
    """A name is a module of its own, or else something in `module`."""
    wanted = re.findall(r"\w+", names) or ["__init__"]
    if (file := _file(module)) and file.name != "__init__.py":
        return [file]
    return [found for name in wanted if (found := _file(f"{module}.{name}") or file)]


@cache
def _file(module: str) -> Path | None:
    path = _PACKAGE.joinpath(*module.split("."))
    return next(filter(Path.is_file, (path / "__init__.py", path.with_suffix(".py"))), None)
