"""Runs experiments and claim files, in the ratecheck program that comes with the package.

A process of its own keeps its threads, signals and BLAS settings apart from numpy's, and lets
Ctrl-C end even a single long run.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _core
from ._result import Result

if TYPE_CHECKING:
    import pandas

PROGRAM = os.path.join(os.path.dirname(__file__), "ratecheck")
# Where /proc is missing, as in a chroot, this leads the program to the wheel's libraries.
ORIGIN = {"LD_ORIGIN_PATH": os.path.dirname(PROGRAM)}
_BAD_INPUT = 2
_VERDICT_CODES = (0, 1, 3)


def run_program(command: str, flags: Mapping[str, object], arguments: Iterable[str],
                progress: bool) -> tuple[str, int]:
    """Returns the JSON and the exit code. Standard error goes to Python's, so notebooks show it."""
    words = [PROGRAM, command, "--json", *([] if progress else ["--quiet"])]
    for flag, values in flags.items():
        for value in values if isinstance(values, list) else [values]:
            if value is not None and value is not False:
                words.append("--" + flag.replace("_", "-") + ("" if value is True else f"={value}"))
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output, subprocess.Popen(
            [*words, "--", *arguments], stdout=output, stderr=subprocess.PIPE,
            env={**os.environ, **ORIGIN, "RATECHECK_PARENT": str(os.getpid())},
            encoding="utf-8", errors="replace") as process:
        last_message = ""
        try:
            for line in process.stderr or []:
                last_message = line if line.startswith("ratecheck: ") else last_message + line
                sys.stderr.write(line)
        except BaseException:
            process.terminate()
            # It ends by saying how to go on.
            sys.stderr.write(process.communicate()[1])
            raise
        code = process.wait()
        if code in _VERDICT_CODES:
            output.seek(0)
            return output.read(), code
    message = last_message.removeprefix("ratecheck: ").strip()
    raise ValueError(message) if code == _BAD_INPUT else RuntimeError(
        message or f"the ratecheck program ended with {code}")


def assignments(parameters: Mapping[str, object]) -> list[str]:
    return [f"{key}={','.join(map(str, np.array(value, dtype=object).ravel()))}"
            for key, value in parameters.items()]


class Measurements(dict[str, Any]):
    """What `ratecheck measure --json` prints. Its key "points" has one dict for each setting."""

    def to_frame(self) -> pandas.DataFrame:
        """A row for each point, with its parameters, its means and their standard errors."""
        import pandas
        return pandas.DataFrame([
            {**point["parameters"], "diverged": point["diverged"],
             **{name + ending: estimate[part] for name, estimate in point["quantities"].items()
                for part, ending in (("mean", ""), ("stderr", "_stderr"))}}
            for point in self["points"]])


def measure(experiment: str, /, *, replicates: int | None = None,
            method: Literal["simulate", "solve"] = "simulate", seed: int = 1,
            threads: int | None = None, cache: str | os.PathLike[str] | None = None,
            progress: bool = True, **parameters: object) -> Measurements:
    """Runs a built-in experiment without judging it. A list sweeps, and several make a grid.

    >>> runs = measure("linear", T=[1e3, 1e4], optimizer="adam", replicates=16, progress=False)
    >>> [point["parameters"]["T"] for point in runs["points"]]
    [1000, 10000]

    Raises:
        ValueError: If the experiment, a key or a value is unknown.
    """
    flags = {"replicates": replicates, "method": method, "seed": seed, "threads": threads,
             "cache": cache}
    text, _ = run_program("measure", flags, [experiment, *assignments(parameters)], progress)
    return Measurements(json.loads(text))


class Report:
    """The verdicts of `verify`. It is true only if all are as expected, and something ran.

    Attributes:
        claims: The Result of each claim and control, by id.
        figures: That of each figure, which has a plot and no verdict.
        exit_code: The program's: 0 as expected, 1 contradicted, 3 inconclusive.
        json: All of results.json.
    """

    def __init__(self, text: str, exit_code: int) -> None:
        self._whole = Result(_core.read_results(text))
        self.json: dict[str, Any] = json.loads(text)
        self.exit_code = exit_code
        self.claims = {claim["id"]: self[claim["id"]] for claim in self.json["claims"]}
        self.figures = {name: part for name, part in self._whole.groups.items()
                        if name not in self.claims}

    def __getitem__(self, name: str) -> Result:
        return self._whole.groups[name]

    def __bool__(self) -> bool:
        return self.exit_code == 0

    def __repr__(self) -> str:
        return repr(self._whole)

    def table(self, markup: Literal["markdown", "latex"] = "markdown") -> str:
        """The table of claims, and the convergence table of each rate."""
        return self._whole.table(markup)

    def to_frame(self) -> pandas.DataFrame:
        """A row for each claim."""
        import pandas
        return pandas.DataFrame([
            {"id": result.name, "verdict": result.verdict, "expected": claim["expected"],
             "slope": result.slope, "interval": result.interval, "finding": result.finding}
            for claim, result in zip(self.json["claims"], self.claims.values())])


def verify(*claims: str | os.PathLike[str], only: str | Sequence[str] = (),
           budget: Literal["quick", "standard", "deep"] = "quick",
           set: Mapping[str, object] | None = None, replicates: int | None = None, seed: int = 1,
           threads: int | None = None, cache: bool | str | os.PathLike[str] = True,
           reuse: bool = False, out: str | os.PathLike[str] | None = None,
           progress: bool = True) -> Report:
    """Checks claim files, or built-in claims by id or glob. A claim file may run programs.

    The keywords are the flags of `ratecheck verify`. A report is written only if `out` names a
    folder. In a test, write `assert ratecheck.verify("claims.toml")`. Your programs run afresh,
    unless `reuse=True` says that they are unchanged.

    Raises:
        ValueError: If a claim file cannot be read.
        RuntimeError: If a claim's program fails.
    """
    flags = {"only": [only] if isinstance(only, str) else list(only), "budget": budget,
             "set": assignments(set or {}), "replicates": replicates, "seed": seed,
             "threads": threads, "no-cache": cache is False, "out": out, "no-report": out is None,
             "cache": None if isinstance(cache, bool) else cache, "reuse": reuse}
    return Report(*run_program("verify", flags, [os.fspath(claim) for claim in claims], progress))
