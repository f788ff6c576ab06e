"""Times ratecheck fit on tables of one and of ten million rows, in each form."""
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROWS = 1_000_000
TURNS = 5
# Each gives a header, and the line for row i of so many with the given noise.
FORMS: dict[str, tuple[str, Callable[[int, int, float], str]]] = {
    "CSV, one log": ("n,seed,err\n", lambda i, rows, e: f"{i + 1},1,{e / (i + 1):.8e}\n"),
    "CSV, shuffled": ("n,seed,err\n",
                      lambda i, rows, e: f"{(n := i * 611_953 % rows + 1)},1,{e / n:.8e}\n"),
    "CSV, 10 sizes by seed": ("n,seed,err\n",
                              lambda i, rows, e: f"{(n := 3 ** (i % 10))},{i // 10},{e / n:.8e}\n"),
    "decimal commas": ("n;seed;err\n",
                       lambda i, rows, e: f"{i + 1};1;{e / (i + 1):.8e}\n".replace(".", ",")),
    "log": ("", lambda i, rows, e: f"n={i + 1} seed=1 err={e / (i + 1):.8e}\n"),
    "JSON Lines": ("", lambda i, rows, e: f'{{"n": {i + 1}, "seed": 1, "err": {e / (i + 1)}}}\n'),
}


class Cost(NamedTuple):
    seconds: float
    own_seconds: float  # Without the kernel's, which are mostly for fresh memory.
    mebibytes: float


def cost(program: str, table: Path) -> Cost:
    command = ["/usr/bin/time", "-f", "%e %U %M", program, "fit", str(table), "--x=n", "--y=err"]
    run = subprocess.run(command, check=True, capture_output=True, text=True)
    seconds, own_seconds, kibibytes = map(float, run.stderr.split())
    return Cost(seconds, own_seconds, kibibytes / 1024)


def least(costs: list[Cost]) -> Cost:
    return Cost(*map(min, zip(*costs)))


def main(program: str) -> None:
    print("| Form | Seconds | MiB | At ten times the rows: time | user time | memory |")
    print("|---|--:|--:|--:|--:|--:|")
    noise = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        tables = {rows: Path(folder) / str(rows) for rows in (ROWS, 10 * ROWS)}
        for name, (header, line) in FORMS.items():
            for rows, table in tables.items():
                with table.open("w") as file:
                    file.write(header)
                    file.writelines(line(i, rows, 0.5 + noise.random()) for i in range(rows))
            # In turns, so that a slow spell of the machine meets both.
            turns = [[cost(program, table) for table in tables.values()] for _ in range(TURNS)]
            small, large = (least(list(costs)) for costs in zip(*turns))
            ratios = " | ".join(f"{more / less:.1f}×" for more, less in zip(large, small))
            print(f"| {name} | {small.seconds:.2f} | {small.mebibytes:.0f} | {ratios} |",
                  flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
