from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

version: str


class Finding:
    parts: list[Finding]
    has_plot: bool
    def fields(self) -> dict[str, Any]: ...
    def drawing(self) -> dict[str, Any]: ...
    def svg(self) -> bytes: ...
    def pdf(self) -> bytes: ...
    def csv(self) -> bytes: ...
    def table(self, latex: bool, /) -> str: ...


class Asked:
    variable: str

    def __init__(self, keywords: Sequence[tuple[str, str | Callable[[float], float]]],
                 files: Sequence[bytes] | None, /) -> None: ...


class Subject:
    @staticmethod
    def random(sizes: Sequence[float], size_name: str, quantity: str,
               run: Callable[[list[int]], list[float]],
               replicates: int | None, looks: int, seed: int, /) -> Subject: ...

    @staticmethod
    def exact(sizes: Sequence[float], size_name: str, quantity: str,
              values: Sequence[float], /) -> Subject: ...


Table = tuple[Asked, Sequence[tuple[str, list[str]]]]


def judge_table(table: Table, other: Table | None, /) -> Finding: ...
def judge(asked: Asked, subject: Subject, other: Subject | None, /) -> Finding: ...
def read_results(json: str, /) -> Finding: ...
def write_file(path: bytes, content: bytes, /) -> None: ...
