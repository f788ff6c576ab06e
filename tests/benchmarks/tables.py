"""Times ratecheck fit on tables of one and of ten million rows, in each form."""
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ROWS = 1_000_000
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


def cost(program: str, table: Path) -> tuple[float, float]:
    """Seconds and MiB, the least of three runs."""
    command = ["/usr/bin/time", "-f", "%e %M", program, "fit", str(table), "--x=n", "--y=err"]
    runs = [subprocess.run(command, check=True, capture_output=True, text=True).stderr.split()
            for _ in range(3)]
    return min(float(run[0]) for run in runs), min(float(run[1]) for run in runs) / 1024


def main(program: str) -> None:
    print("| Form | Seconds | MiB | Time at ten times the rows | Memory |\n|---|--:|--:|--:|--:|")
    noise = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "table"
        for name, (header, line) in FORMS.items():
            costs = []
            for rows in (ROWS, 10 * ROWS):
                with table.open("w") as file:
                    file.write(header)
                    file.writelines(line(i, rows, 0.5 + noise.random()) for i in range(rows))
                costs.append(cost(program, table))
            (seconds, memory), (more_seconds, more_memory) = costs
            print(f"| {name} | {seconds:.2f} | {memory:.0f} | {more_seconds / seconds:.1f}× "
                  f"| {more_memory / memory:.1f}× |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
