"""Times the example's claim with a process for each point, and with whole curves."""
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "docs/examples/program"
FORMS = {"a process for each point": '"{T}", "{seed}"',
         "`{sizes}`": '"{sizes}", "{seed}"',
         "`{sizes}` and `{seeds}`": '"{sizes}", "{seeds}"'}


def run(program: str, files: dict[str, str], words: str) -> tuple[float, list[float]]:
    """The seconds, and the means that were measured."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            text = text.replace('"{sizes}", "{seeds}"', words).replace("python3", sys.executable)
            if "{T}" in words:
                text = text.replace("print(seed, size, value)", 'print("error =", value)')
            (Path(folder) / name).write_text(text)
        start = time.monotonic()
        done = subprocess.run([program, "verify", f"{folder}/sgd.toml", "--no-cache", "--no-report",
                               "--json"], check=True, capture_output=True)
        seconds = time.monotonic() - start
    return seconds, [point["mean"] for claim in json.loads(done.stdout)["claims"]
                     for point in claim["checks"][0]["points"]]


def main(program: str) -> None:
    files = {name: (EXAMPLE / name).read_text() for name in ("sgd.toml", "train.py")}
    runs = {form: run(program, files, words) for form, words in FORMS.items()}
    slowest, means = next(iter(runs.values()))
    print("| The command has | Seconds | Times as fast |\n|---|--:|--:|")
    for form, (seconds, its_means) in runs.items():
        assert its_means == means, f"{form} measured something else"
        print(f"| {form} | {seconds:.1f} | {slowest / seconds:.1f} |")


if __name__ == "__main__":
    main(sys.argv[1])
