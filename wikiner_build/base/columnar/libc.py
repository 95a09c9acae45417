"""What `find` and `copy` of `scanning.py` compile to: many times as fast as a loop over bytes."""

from typing import Any

from numba import types
from numba.extending import intrinsic

_memchr = types.ExternalFunction("memchr", types.intp(types.intp, types.intc, types.intp))
_memmove = types.ExternalFunction("memmove", types.intp(types.intp, types.intp, types.intp))


def _address_of(_: Any, buffer: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        data = context.make_array(buffer)(context, builder, arguments[0]).data
        return builder.ptrtoint(data, context.get_value_type(types.intp))

    return types.intp(buffer), generate


_address = intrinsic(_address_of)


def find(text: Any, byte: int, start: int) -> Any:
    if not 0 <= start < len(text):
        return len(text)
    found = _memchr(_address(text) + start, byte, len(text) - start)
    return found - _address(text) if found else len(text)


def copy(text: Any, start: int, end: int, out: Any, size: int) -> int:
    if not (0 <= start <= end <= len(text) and 0 <= size <= len(out) - (end - start)):
        raise IndexError("a copy is out of bounds")
    _memmove(_address(out) + size, _address(text) + start, end - start)
    return size + end - start
