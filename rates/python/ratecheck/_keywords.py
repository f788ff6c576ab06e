"""The keywords that state a claim."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypedDict

import numpy as np

from . import _core

OfSize = float | str | Callable[[float], float]


class ClaimKeys(TypedDict, total=False):
    """One claim, with the names that claim files use."""

    rate: str
    exponent: float
    factor: float
    log_factor: float
    of: OfSize
    order: float
    shape: Literal["non-increasing", "non-decreasing", "bounded", "plateau", "unimodal"]
    equals: OfSize
    at_most: OfSize
    at_least: OfSize
    compare: Literal["faster", "same-rate"]
    tolerance: float
    tolerance_reason: str
    absolute_tolerance: float
    probability: float
    limit: float | Literal["infinity"]
    levels: float
    floor: float | Literal["fit"]
    log_power: float | Literal["fit"]
    quantile: float
    clock: OfSize
    other_clock: OfSize
    from_: float
    to: float


class TableKeys(ClaimKeys, total=False):
    """With those that say how to read a table."""

    x: str
    y: str | Sequence[str]
    seed_column: str
    stderr_column: str
    group: str | Sequence[str]
    where: str | Sequence[str]
    repeats: Literal["last", "replicates"]
    wide: Literal["seeds", "groups"]
    decimal: Literal["point", "comma"]
    encoding: str
    allow_diverged: float


class RunKeys(ClaimKeys, total=False):
    """With those that say how to run a function."""

    x: str
    y: str
    other: Callable[..., object]
    replicates: int
    looks: int
    seed: int
    progress: bool


def asked(keys: Mapping[str, Any], files: list[bytes] | None = None) -> _core.Asked:
    """Reads the keywords of a claim, and with `files` also those of a table."""
    pairs: list[tuple[str, Any]] = []
    for key, given in keys.items():
        values = [] if given is None else given if np.ndim(given) == 1 else [given]
        pairs += [("from" if key == "from_" else key, value if callable(value) else str(value))
                  for value in values]
    return _core.Asked(pairs, files)
