"""Whole sizes as an array that cannot overflow in silence."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np


def _plain(value: Any) -> Any:
    return value.view(np.ndarray) if isinstance(value, WholeSizes) else value


def _guarded(value: Any) -> Any:
    if isinstance(value, np.integer):
        return int(value)
    is_whole = isinstance(value, np.ndarray) and value.dtype.kind == "i"
    return value.view(WholeSizes) if is_whole else value


class WholeSizes(np.ndarray):  # type: ignore[type-arg]
    """Integers, so that they can count and index. Arithmetic beyond their range gives floats.

    In a plain array `sizes**4` wraps round from 55,109 on. A single size is a Python int.
    """

    _GROWING = (np.add, np.subtract, np.multiply, np.square, np.power, np.matmul)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **keys: Any) -> Any:
        apply, operands = getattr(ufunc, method), [_plain(value) for value in inputs]
        if "out" in keys:
            keys["out"] = tuple(map(_plain, keys["out"]))
        if ufunc in self._GROWING and method in ("__call__", "outer", "reduce", "accumulate") \
                and all(np.asarray(value).dtype.kind in "biu" for value in operands):
            rest = {key: value for key, value in keys.items() if key not in ("out", "dtype")}
            real = apply(*(np.asarray(value, dtype=float) for value in operands), **rest)
            if np.any(np.abs(real) >= 2.0**63) or np.any(real % 1 != 0):
                if "out" not in keys:
                    return real
                # Integers cannot hold it, which numpy says if `out` has them.
                keys["dtype"] = float
        return _guarded(apply(*operands, **keys))

    def __array_function__(self, function: Any, types: Any, args: Any, keys: Any) -> Any:
        return _guarded(super().__array_function__(function, types, args, keys))

    def __getitem__(self, index: Any) -> Any:
        return _guarded(super().__getitem__(index))

    def __iter__(self) -> Iterator[Any]:
        return map(_guarded, self.view(np.ndarray))
