"""The one error that users are meant to see."""

from importlib.util import find_spec


class InputError(Exception):
    """Input or options that the user must mend. The command line exits with status 2."""

    def __init__(self, problem: str, cause: str, fix: str) -> None:
        super().__init__(problem, cause, fix)  # so that it survives the trip from a worker
        self.problem, self.cause, self.fix = problem, cause, fix

    def __str__(self) -> str:
        return f"{self.problem}\n  cause: {self.cause}\n  fix: {self.fix}"


def install_extra(extra: str) -> str:
    """A fix. It names the path, since the project's name is not ours on any package index."""
    return f'in your clone of wikiner-build, run: pip install ".[{extra}]"'


def require_extra(problem: str, extra: str, *modules: str, cause: str = "") -> None:
    """Refuses to go on without the `modules`, which installing the `extra` brings."""
    if missing := [module for module in modules if not find_spec(module)]:
        raise InputError(
            problem, cause or f"it needs {' and '.join(missing)}", install_extra(extra)
        )


def suggestion(word: str, known: list[str]) -> str:
    """A fix for a misspelt word: the nearest known one, or else all of them."""
    from difflib import get_close_matches

    if nearest := get_close_matches(word, known, n=1):
        return f"did you mean {nearest[0]!r}?"
    return f"use one of: {', '.join(known)}"
