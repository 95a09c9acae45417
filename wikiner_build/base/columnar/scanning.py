"""Compiled passes over the bytes of a text, cheap enough to call for each page."""

from collections.abc import Callable, Iterator
from functools import cache, wraps
from inspect import signature
from types import FunctionType
from typing import Any, Concatenate, ParamSpec, cast

import numpy as np

from wikiner_build.base.columnar.arrays import Bytes
from wikiner_build.base.columnar.compiled import Loop, compile_loop

_INTERPRETED_BYTES = 100_000
_SPARE_BYTES = 16
Rest = ParamSpec("Rest")


def scanner(loop: Loop) -> Loop:
    """Like `compiled`, for a function of `bytes`, and of arrays whose types never vary.

    It may call plain functions and read constants of any module, and may raise an exception with
    constant arguments. It cannot make an array: without that, Numba counts no references.
    """
    fast: Any = None
    allowance = _INTERPRETED_BYTES

    @wraps(loop)
    def call(text: bytes, *rest: Any) -> Any:
        nonlocal fast, allowance
        if fast is None:
            if (allowance := allowance - len(text)) > 0:
                return loop(text, *rest)
            fast = _compile(loop, dict(zip(signature(loop).parameters, (text, *rest), strict=True)))
        return fast(text, *rest)

    return cast(Loop, call)


def rewriter(
    growth: int = 1,
) -> Callable[
    [Callable[Concatenate[bytes, Bytes, Rest], int]], Callable[Concatenate[bytes, Rest], bytes]
]:
    """For a scanner that writes up to `growth` times its text to `out`, and returns how much.

    The caller passes no `out`, and gets the bytes.
    """

    def decorate(loop: Any) -> Any:
        scan = scanner(loop)

        @wraps(loop)
        def call(text: bytes, *rest: Any) -> bytes:
            out = room_for(growth * len(text))
            return out[: scan(text, out, *rest)].tobytes()

        return call

    return decorate


def room_for(size: int) -> Bytes:
    return np.empty(size + _SPARE_BYTES, np.uint8)


def find(text: bytes, byte: int, start: int) -> int:
    """Where the byte is next, or the length of the text."""
    at = text.find(byte, start)
    return len(text) if at < 0 else at


def copy(text: bytes, start: int, end: int, out: Bytes, size: int) -> int:
    """Adds a part of the text to the `size` bytes of `out`, and returns the new size."""
    out[size : size + end - start] = memoryview(text)[start:end]
    return size + end - start


def _compile(loop: Any, arguments: dict[str, Any]) -> Any:
    stamps = []
    for value in _used_by(loop):
        if isinstance(value, FunctionType):
            code = _make_callable(value).__code__
            value = code.co_code, code.co_consts
        stamps.append(value.tobytes() if isinstance(value, np.ndarray) else value)
    written = [n for n, v in arguments.items() if isinstance(v, np.ndarray) and v.flags.writeable]
    return compile_loop(loop, arguments, written, True, repr(stamps), _nrt=False)


def _used_by(function: Any) -> Iterator[object]:
    """The functions and constants that it names, and theirs."""
    for value in map(function.__globals__.get, function.__code__.co_names):
        if isinstance(value, FunctionType | np.ndarray | int | bytes):
            yield value
        if isinstance(value, FunctionType) and value is not function:
            yield from _used_by(value)


@cache
def _make_callable(function: Any) -> Any:
    """Gives the function that Numba compiles in its place."""
    from numba.extending import overload

    from wikiner_build.base.columnar import libc

    body = {find: libc.find, copy: libc.copy}.get(function, function)
    options = {"boundscheck": True, "no_cfunc_wrapper": True}
    overload(function, jit_options=options, strict=False)(lambda *_: body)
    return body
