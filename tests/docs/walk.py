"""Usage: walk.py PAGE...

Does what each page says, in an empty folder, with the `ratecheck` and `python3` on the PATH. A
block that names a file is saved as that. A sh block is run, and must exit with 0 or with the code
that its comment gives. Each line of a text block must be in the output of the block before it.
"""
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# A test cannot run the tests, or build what it tests. These scripts do, as check.py makes sure.
RUN_BY = {"./run test": ".ci/run", "wheels/build": "tests/package/wheel",
          "pip install": "tests/package/wheel"}
# What ./run does once it has built everything.
RUN = '#!/bin/sh\nif [ "$1" = python ]; then shift; exec python3 "$@"; fi\nexec ratecheck "$@"\n'
BLOCK = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def run(block, folder):
    script = "\n".join(line for line in block.splitlines() if not line.startswith(tuple(RUN_BY)))
    done = subprocess.run(["bash", "-ec", script], cwd=folder, capture_output=True,
                          encoding="utf-8")
    code = re.search(r"# exits with (\d)", block)
    print(f"$ {block}{done.stdout}", flush=True)
    assert done.returncode == (int(code[1]) if code else 0), (done.returncode, done.stderr)
    return done.stdout


def walk(page, folder):
    (folder / "run").write_text(RUN)
    (folder / "run").chmod(0o755)
    unused, output = set(), None
    for language, name, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if name:
            (folder / name).write_text(block, encoding="utf-8")
            unused.add(name)
        elif language == "sh":
            output = run(block, folder)
            unused -= set(block.split())
        else:
            assert language == "text", f"nothing runs this block:\n{block}"
            for line in block.splitlines():
                assert line == "..." or line in output, f"the output lacks: {line}"
    assert output is not None, "the page has no command"
    assert not unused, f"no command uses {unused}"


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            walk(Path(argument), Path(scratch))
