"""The keywords that state a claim, and how messages name them."""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, TypedDict

from . import _core


class ClaimKeys(TypedDict, total=False):
    """One claim, with the names that claim files use."""

    order: float
    shape: Literal["non-increasing", "non-decreasing", "bounded", "plateau", "unimodal"]
    equals: float | Callable[[float], float]
    at_most: float | Callable[[float], float]
    at_least: float | Callable[[float], float]
    compare: Literal["faster", "same-rate"]
    tolerance: float
    absolute_tolerance: float
    probability: float
    limit: float | Literal["infinity"]
    levels: float
    floor: float | Literal["fit"]
    log_power: float | Literal["fit"]
    quantile: float
    clock: Callable[[float], float]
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


_FLAG = re.compile(
    r"(?<![\w-])--(x|y|expect|order|tolerance|limit|levels|floor|quantile|from|to|group|where|wide"
    r"|repeats|decimal|seed-column|stderr-column|allow-diverged|replicates|method|threads|budget)\b"
    r"(?: (\d[\d.]*(?<!\.)|'[^']*'|(?:infinity|last|replicates|point|comma|solve|simulate)\b))?")


def in_python_terms(message: str) -> str:
    """Rewrites the program's flags, such as `--limit 0`, as keywords."""

    def keyword(flag: re.Match[str]) -> str:
        name = "from_" if flag[1] == "from" else flag[1].replace("-", "_")
        if flag[2] is None:
            return name
        return f"{name}='{flag[2]}'" if flag[2].isalpha() else f"{name}={flag[2]}"

    message = message.replace("add --reuse", "pass reuse=True")
    message = re.sub(r"end a rate in text with .*? prediction", "pass --limit 0", message)
    # These take any word, so only in this message is it clear that one follows.
    if " so they may be different curves" in message:
        message = re.sub(r"(?:ratecheck fit )?(--(?:where|seed-column|group)) ([^\s']+)",
                         r"\1 '\2'", message).replace("ratecheck fit --", "--")
    return _FLAG.sub(keyword, re.sub(r"\(--\w+ (\S+), or (\w+) = \1\)", r"(\2=\1)", message))


@contextlib.contextmanager
def python_errors() -> Iterator[None]:
    """Raises ratecheck's own complaints as ValueError. Any other exception passes unchanged."""
    try:
        yield
    except _core.InputError as error:
        raise ValueError(in_python_terms(str(error))) from None
