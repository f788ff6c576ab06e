"""Calls a user's function with as many seeds as a verdict needs."""

from __future__ import annotations

import inspect
import re
import sys
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._keywords import RunKeys, asked
from ._result import Result
from ._sizes import WholeSizes
from ._tables import numbers

if TYPE_CHECKING:
    from typing_extensions import Unpack

_SEED_NAMES = ("seed", "seeds", "rng")
_MAY_BE_SEED = re.compile("^[s_]$|seed|random")
_QUIET_SECONDS = 2.0


def _with_progress(seeds: list[int], done: int) -> Iterator[int]:
    start = shown = time.monotonic()
    for count, seed in enumerate(seeds):
        now = time.monotonic()
        # Lines come ever more rarely, so that a log stays short.
        if count > 0 and now - shown > max(_QUIET_SECONDS, (now - start) / 2):
            shown, left = now, (now - start) * (len(seeds) - count) / count
            print(f"ratecheck: {done + count} of {done + len(seeds)} seeds, "
                  f"about {left:.0f} s to the next look", file=sys.stderr, flush=True)
        yield seed


class _Function:
    """The names of a function's parameters say what it takes."""

    def __init__(self, function: Callable[..., object], sizes: ArrayLike, progress: bool) -> None:
        if not callable(function):
            raise ValueError("give a function and then the sizes; fit() takes finished values")
        names = [name for name, parameter in inspect.signature(function).parameters.items()
                 if (parameter.default is parameter.empty or name in _SEED_NAMES)
                 and parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)]
        self.seed_name = next((name for name in names if name in _SEED_NAMES), None)
        if self.seed_name is None and len(names) == 2 and _MAY_BE_SEED.search(names[1]):
            self.seed_name = names[1]
        others = [name for name in names if name != self.seed_name]
        if not names or len(others) > 1:
            raise ValueError(f"the function takes ({', '.join(names)}), but must take (n, seed), "
                             "(sizes, seed), (n, seeds), (sizes, seeds), (seed) or (n); give "
                             "any other parameter a default")
        self.size_name = others[0] if others else None
        self.gives_curves = self.size_name in (None, "sizes")
        self.function, self.progress, self.done = function, progress, 0
        self.signature = inspect.signature(function)
        self.sizes = numbers(sizes, "sizes")
        if self.sizes.ndim != 1 or len(set(self.sizes.tolist())) != self.sizes.size \
                or not np.isfinite(self.sizes).all() or self.sizes.size == 0:
            raise ValueError("sizes must be a list of different finite numbers")
        # So that range(n) works for a size such as 1e3.
        whole = (self.sizes % 1 == 0).all() and self.sizes.max() < 2**53
        self.typed_sizes = self.sizes.astype(np.int64).view(WholeSizes) if whole else self.sizes

    def _call(self, size: object, seed: Any, shape: tuple[int, ...]) -> Any:
        if self.seed_name == "rng":
            seed = np.random.default_rng(seed)
        elif self.seed_name == "seeds":
            seed = seed.copy()
        bound = self.signature.bind_partial()
        for name, argument in ((self.size_name, size), (self.seed_name, seed)):
            if name is not None:
                bound.arguments[name] = argument
        values = numbers(self.function(*bound.args, **bound.kwargs), "what the function returns")
        if values.shape != shape and not (values.size == 1 and shape == ()):
            raise ValueError(
                f"the function returned the shape {values.shape} in place of {shape}. It gets one "
                "size unless that parameter is called sizes, and one seed unless that one is "
                "called seeds; for both, return a row for each seed")
        return values.reshape(shape)

    def _curves(self, seed: Any, seeds_shape: tuple[int, ...] = ()) -> Any:
        if self.gives_curves:
            return self._call(self.typed_sizes.copy(), seed, (*seeds_shape, self.sizes.size))
        return np.transpose([self._call(n, seed, seeds_shape) for n in self.typed_sizes.tolist()])

    def _run(self, seeds: list[int]) -> list[float]:
        if self.seed_name == "seeds":
            curves = self._curves(np.array(seeds), (len(seeds),))
        else:
            each = _with_progress(seeds, self.done) if self.progress else seeds
            curves = [self._curves(seed) for seed in each]
        self.done += len(seeds)
        return list(np.ravel(curves))

    def subject(self, x: str, y: str, replicates: int | None, looks: int,
                seed: int) -> _core.Subject:
        name = getattr(self.function, "__name__", "")
        described = (self.sizes.tolist(),
                     x or ("size" if self.gives_curves else str(self.size_name)),
                     y or (name if name.isidentifier() else "value"))
        if self.seed_name is None:
            return _core.Subject.exact(*described, list(self._curves(None)))
        return _core.Subject.random(*described, self._run, replicates, looks, seed)


def check(function: Callable[..., object], sizes: ArrayLike, expect: str | None = None,
          **keys: Unpack[RunKeys]) -> Result:
    """Calls `function` at each size, adds seeds until the verdict is clear, and returns it.

    >>> check(lambda n, rng: rng.normal(size=n).mean() ** 2, [1, 10, 100, 1000], "O(1/n)").verdict
    'holds'

    Args:
        function: `f(n, seed)` returns one random value, such as an error, and `f(n)` an exact one.
            `f(sizes, seed)` or `f(seed)` returns a value for each size. A parameter called `seeds`
            gets an array of seeds and returns a row for each, and one called `rng` gets a seeded
            numpy generator. Sizes arrive as integers if all are whole.
        sizes: Where to measure. Three decades are a good start.
        expect: As for `fit`, and so are the other keywords that state a claim.
        keys: `other` is the second function for `compare`. `replicates` is the number of seeds at
            the first look, by default from 16 to 2048 as the noise requires. There are up to
            `looks` looks, by default 3, each with four times the seeds. `seed` chooses other
            seeds, and `progress=False` keeps a long run silent. `x` and `y` name the size and the
            value in messages and plots.

    Raises:
        ValueError: If the claim, the sizes or what the function returns cannot be used. An
            exception of the function itself passes unchanged.
    """
    claim: dict[str, Any] = {**keys, "expect": expect}
    runs = {key: claim.pop(key, usual)
            for key, usual in (("replicates", None), ("looks", 3), ("seed", 1))}
    for key, count in runs.items():
        if count is not None and not (isinstance(count, (int, np.integer)) and 0 <= count < 2**31):
            raise ValueError(f"{key} is {count!r}, but must be a whole number that is not negative")
    progress, other = claim.pop("progress", True), claim.pop("other", None)
    x, y = claim.pop("x", None), claim.pop("y", None)
    options = asked(claim)
    runs.update(x=x or options.variable, y=y or "")
    first = _Function(function, sizes, progress).subject(**runs)
    second = None if other is None else _Function(other, sizes, progress).subject(**runs)
    return Result(_core.judge(options, first, second))


def _require(wanted: str, function: Callable[..., object], sizes: ArrayLike, expect: str | None,
             keys: RunKeys) -> Result:
    __tracebackhide__ = True
    result = check(function, sizes, expect, **keys)
    if result.verdict is None:
        raise ValueError('state a claim, such as "Theta(n^-0.5)" or order=2')
    if result.verdict != wanted:
        raise AssertionError(f"expected {wanted}, but the verdict is {result.verdict}\n{result}")
    return result


def assert_rate(function: Callable[..., object], sizes: ArrayLike, expect: str | None = None,
                **keys: Unpack[RunKeys]) -> Result:
    """As `check`, but raises AssertionError unless the claim holds. Inconclusive fails too."""
    __tracebackhide__ = True
    return _require("holds", function, sizes, expect, keys)


def assert_refuted(function: Callable[..., object], sizes: ArrayLike, expect: str | None = None,
                   **keys: Unpack[RunKeys]) -> Result:
    """As `check`, but raises AssertionError unless the claim is refuted. This is for controls."""
    __tracebackhide__ = True
    return _require("refuted", function, sizes, expect, keys)
