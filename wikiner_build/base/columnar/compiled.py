"""Loops that Numba compiles when they are first called, and keeps on disk for later runs."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import wraps
from hashlib import blake2b
from inspect import signature
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numpy as np

_INTERPRETED_ELEMENTS = 30_000
Loop = TypeVar("Loop", bound=Callable[..., Any])


def compiled(*written: str, checked: bool = True, cost: int = 1) -> Callable[[Loop], Loop]:
    """For a function of arrays and numbers that uses nothing from other modules but NumPy.

    It may change only the arrays named in `written`. Indices are checked as NumPy checks them,
    unless the loop needs vector instructions, which a check rules out.
    Loading Numba takes a quarter of a second, so a loop is interpreted while it has had little
    to do. It must therefore mean the same to Python: beware of sums in 8 or 32 bits.
    `cost` is the steps that it takes for each element of its arguments, roughly.
    """

    def decorate(loop: Loop) -> Loop:
        names = list(signature(loop).parameters)
        variants: dict[tuple[object, ...], Callable[..., Any]] = {}
        allowance = _INTERPRETED_ELEMENTS // cost

        @wraps(loop)
        def call(*arguments: Any) -> Any:
            nonlocal allowance
            if allowance > 0 and (allowance := allowance - sum(map(np.size, arguments))) > 0:
                with np.errstate(over="ignore"):
                    return loop(*arguments)
            kinds = tuple(map(_kind, arguments))
            if kinds not in variants:
                variants[kinds] = compile_loop(
                    loop, dict(zip(names, arguments, strict=True)), written, checked
                )
            return variants[kinds](*arguments)

        return cast(Loop, call)

    return decorate


def _kind(value: object) -> object:
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim, value.flags.c_contiguous
    return type(value)


def compile_loop(
    loop: Any,
    arguments: dict[str, Any],
    written: Collection[str],
    checked: bool,
    stamp: str = "",
    **options: bool,
) -> Any:
    """`stamp` stands for what the loop takes from other files, which Numba's cache overlooks."""
    import numba

    if numba.config.DISABLE_JIT:
        return loop
    kinds = {name: numba.typeof(value) for name, value in arguments.items()}
    for name, kind in kinds.items():
        if isinstance(kind, numba.types.Array):
            layout = "C" if kind.layout == "C" else "A"
            kinds[name] = numba.types.Array(kind.dtype, kind.ndim, layout, name not in written)
    # Numba's cache has no lock: workers that save two variants under one name can mix them up.
    variant = FunctionType(loop.__code__, loop.__globals__)
    digest = blake2b(f"{kinds}{stamp}".encode(), digest_size=4).hexdigest()
    variant.__qualname__ = f"{loop.__name__}_{digest}"
    jit = numba.njit(boundscheck=checked, nogil=True, **options)  # exports run on threads
    dispatcher, types = jit(variant), tuple(kinds.values())
    try:
        dispatcher.enable_caching()
        _load(dispatcher, types)
        dispatcher.compile(types)
    except Exception:  # the cache is damaged, or cannot be written; any other error comes again
        with suppress(OSError, TypeError):
            for file in Path(dispatcher.stats.cache_path).glob(f"*.{variant.__qualname__}-*"):
                file.unlink()
        dispatcher = jit(variant)
        dispatcher.compile(types)
    dispatcher.disable_compile()
    return dispatcher


def _load(dispatcher: Any, types: tuple[Any, ...]) -> None:
    """Numba sets up its whole compiler before it reads its cache, which needs only the runtime."""
    with suppress(ImportError, AttributeError, TypeError):  # these names are not public
        from numba.core.compiler_lock import global_compiler_lock
        from numba.core.runtime import rtsys

        with global_compiler_lock:
            rtsys.initialize(dispatcher.targetctx)
            if saved := dispatcher._cache._load_overload(types, dispatcher.targetctx):
                dispatcher.add_overload(saved)
