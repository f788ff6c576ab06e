"""What was found, and the ways to show it."""

from __future__ import annotations

import io
import os
import pathlib
from typing import TYPE_CHECKING, Any, Literal

from . import _core

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes


class Result:
    """A verdict with its evidence. It is true only if the claim holds.

    Attributes:
        verdict: "holds", "refuted" or "inconclusive", or None if nothing was claimed.
        slope: The exponent at the end of the curve, or None if none was fitted. For a geometric
            rate it is the logarithm of `factor`, and for a comparison the difference of two.
        interval: The least and the greatest slope that the data support.
        holds_within: The least tolerance that the claim could state and hold, or None.
        ruled_out: A pair. Slopes below its first number and above its second are ruled out.
        logarithm: The value and interval of the logarithm's power, if the verdict rests on it.
        factor: What each unit of the size multiplies the value by, if the rate is geometric.
        claim: The claim in words, with its tolerance.
        finding: What the data show, or why they show nothing.
        advice: What would settle an inconclusive verdict.
        notes: What was assumed or left out.
        points: For each size, a dict of its mean, standard error, replicates and local slope.
        estimates: With `floor="fit"`, the value and interval of each parameter of the law.
        groups: The result of each curve by name, if there are several.
    """

    def __init__(self, finding: _core.Finding) -> None:
        fields = finding.fields()
        self._finding = finding
        self._text: str = fields["text"].rstrip()
        self.name: str = fields["name"]
        self.verdict: Literal["holds", "refuted", "inconclusive"] | None = fields.get("verdict")
        self.slope: float | None = fields.get("slope")
        self.interval: tuple[float, float] | None = fields.get("interval")
        self.holds_within: float | None = fields["holds_within"]
        self.ruled_out: tuple[float, float] | None = fields.get("ruled_out")
        self.logarithm: tuple[float, tuple[float, float]] | None = fields.get("logarithm")
        self.factor: float | None = fields.get("factor")
        self.claim: str = fields["claim"]
        self.finding: str = fields["finding"]
        self.advice: str = fields["advice"]
        self.notes: list[str] = fields["notes"]
        self.points: list[dict[str, float]] = fields["points"]
        self.estimates: dict[str, tuple[float, tuple[float, float]]] = fields["estimates"]
        self.groups: dict[str, Result] = {part.name: part for part in map(Result, finding.parts)}

    def __bool__(self) -> bool:
        return self.verdict == "holds"

    def __repr__(self) -> str:
        return self._text

    def _repr_svg_(self) -> str | None:
        return self._finding.svg().decode(errors="replace") if self._finding.has_plot else None

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the plot as .svg, or as .pdf at a column's width, or its data as .csv.

        Raises:
            ValueError: If the file exists, and is an input or not such a plot from ratecheck.
            OSError: If it cannot be written. An earlier file then stays whole.
        """
        file = pathlib.Path(path)
        writers = {".svg": self._finding.svg, ".pdf": self._finding.pdf, ".csv": self._finding.csv}
        if file.suffix not in writers:
            raise ValueError(f"'{file}' must end in .svg, .pdf or .csv; for others, use plot()")
        _core.write_file(os.fsencode(file), writers[file.suffix]())

    def plot(self, ax: Axes | None = None, label: str | None = None) -> Axes:
        """Draws the measurements and the lines through them, and returns the matplotlib axis.

        With a `label`, the measurements get that name and a look of their own, so that several
        results can share an axis.
        """
        from ._matplotlib import draw
        return draw(self._finding.drawing(), ax, label)

    def table(self, markup: Literal["markdown", "latex"] = "markdown") -> str:
        """The size, the value and the local order in each row, ready to paste."""
        if markup not in ("markdown", "latex"):
            raise ValueError(f"markup is {markup!r}, but must be 'markdown' or 'latex'")
        return self._finding.table(markup == "latex")

    def to_frame(self) -> pandas.DataFrame:
        """The points as a pandas data frame, with a column `group` if there are several curves."""
        import pandas
        rows: list[dict[str, Any]] = [{"group": name, **point}
                                      for name, group in self.groups.items()
                                      for point in group.points]
        if not self.points and not rows and self._finding.has_plot:
            return pandas.read_csv(io.BytesIO(self._finding.csv()))
        return pandas.DataFrame(rows or self.points)
