"""The `--seed` of the commands that draw lots."""

from wikiner_build.base.errors import InputError


def check_seed(seed: int) -> None:
    if not 0 <= seed < 2**32:
        raise InputError(f"cannot use --seed {seed}", "it is out of range", "give 0 to 4294967295")
