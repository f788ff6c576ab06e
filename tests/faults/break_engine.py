"""Breaks the engine in small ways, one at a time, and prints which claims turn red for each.

Usage: python3 tests/faults/break_engine.py. It exits with 1 if a fault turns no claim of its paper
red, or if a claim is red without any fault. It works on a copy of the sources in build/faults,
and needs the libraries that ./run installs.
"""
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
LANES = "core/engine/src/learner_lanes-inl.h"
PROBLEM = "core/engine/src/gaussian_problem-inl.h"
FEATURES = "core/models/src/random_features/random_features.cc"
STEP = "static_cast<Real>(step_sizes_[t % kChunkSteps]"
FEATURE_STEP = "sizes_[i] = static_cast<Real>(trainings_[k].schedule(t));"
NOISE = "noise.Fill(Entries(noise_.leftCols(count)));"


class Fault(NamedTuple):
    """In `file`, `after` gets `added` behind it. FAULT there is true while this one is on."""

    paper: str
    name: str
    file: str
    after: str
    added: str


FAULTS = [
    Fault("quadratic", "No learning", LANES, STEP, " * (FAULT ? 0 : 1)"),
    Fault("quadratic", "A halved step", LANES, STEP, " * (FAULT ? 0.5 : 1)"),
    Fault("quadratic", "A step that is never lowered", LANES,
          "const auto step = [&](std::size_t k) {", " if (FAULT) return std::uint64_t{1};"),
    Fault("quadratic", "The linear step in the quadratic model", LANES,
          "const V stepped =\n        kQuadratic", " && !FAULT"),
    Fault("quadratic", "No label noise", PROBLEM, "targets_[noise] = 1", " - FAULT"),
    Fault("quadratic", "Each sample used twice", PROBLEM, "HWY_INLINE void Draw() {",
          " thread_local bool again = true; if (FAULT && (again = !again))"
          " { std::copy_n(newer_, columns_ * lanes_, older_); return; }"),
    Fault("quadratic", "Inputs a fifth too large", PROBLEM,
          "static_cast<Real>(std::sqrt(regression.eigenvalues[i])", " * (FAULT ? 1.2 : 1)"),
    Fault("random-features", "No learning", FEATURES, FEATURE_STEP, " if (FAULT) sizes_[i] = 0;"),
    Fault("random-features", "A halved step", FEATURES, FEATURE_STEP,
          " if (FAULT) sizes_[i] /= 2;"),
    Fault("random-features", "A step that never decays", FEATURES, FEATURE_STEP,
          " if (FAULT) sizes_[i] = static_cast<Real>(trainings_[k].schedule(1));"),
    Fault("random-features", "The last iterate for the average", FEATURES, FEATURE_STEP + "\n"
          "      shares_[i] = static_cast<Real>(", "FAULT ? 1 : "),
    Fault("random-features", "No label noise", FEATURES, NOISE, " if (FAULT) noise_.setZero();"),
    Fault("random-features", "Each sample used twice", FEATURES, NOISE,
          " for (Index i = 1; FAULT && i < count; i += 2)"
          " { block_.col(i) = block_.col(i - 1); noise_.col(i) = noise_.col(i - 1); }"),
    Fault("random-features", "Features a tenth too large",
          "core/models/src/random_features/feature_kernels.cc",
          "const auto scale = static_cast<Real>(1 / std::sqrt(static_cast<double>(m))",
          " * (FAULT ? 1.1 : 1)"),
]
# To save time the copy has no controls, and stops after the first look. What that look refutes
# stays refuted in a whole run, so this can only miss red claims.
SHORTCUTS = [
    ("rates/claims/src/plan.cc", "void Add(const Selected& claim) {",
     " if (!claim.spec.record.control_of.empty()) return;"),
    ("rates/running/src/check_claims.cc", "for (int look = 1; ", "look == 1 && "),
]
SWITCH = """#include <cstdlib>
inline const int kFault = std::atoi(std::getenv("RATECHECK_FAULT"));
"""


def insert(file: Path, after: str, added: str) -> None:
    text = file.read_text()
    if text.count(after) != 1:
        sys.exit(f"{file.name} no longer has exactly one {after!r}; update this script")
    file.write_text(text.replace(after, after + added))


def build(folder: Path) -> Path:
    """One program with all the faults, each behind its number."""
    for part in ["cmake", "core", "rates", "reports", "verify"]:
        shutil.rmtree(folder / part, ignore_errors=True)
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("published"))
    shutil.copy(ROOT / "CMakeLists.txt", folder)
    # Backwards, so that an anchor that spans two lines is met before its first line grows.
    for number, fault in reversed(list(enumerate(FAULTS, 1))):
        insert(folder / fault.file, fault.after,
               fault.added.replace("FAULT", f"(kFault == {number})"))
    for file, after, added in SHORTCUTS:
        insert(folder / file, after, added)
    (folder / "switch.h").write_text(SWITCH)
    with (folder / "core/CMakeLists.txt").open("a") as script:
        for room in ("engine", "models"):
            script.write(f"target_compile_options(ratecheck_{room} PRIVATE "
                         '"SHELL:-include ${PROJECT_SOURCE_DIR}/switch.h")\n')
    for arguments in (["-B", "build", "-DRATECHECK_TESTS=OFF", "-DRATECHECK_INSTALL=OFF"],
                      ["--build", "build", "--target", "ratecheck", "-j", str(os.cpu_count())]):
        subprocess.run(["cmake", *arguments], cwd=folder, stdout=sys.stderr, check=True)
    return folder / "build/bin/ratecheck"


def red_claims(program: Path, paper: str, number: int) -> list[str]:
    """Those with the opposite of the expected verdict. An inconclusive one does not count."""
    done = subprocess.run(
        [program, "verify", f"{paper}/*", "--no-cache", "--quiet", "--json", "--out",
         program.parent / "report"],
        env=os.environ | {"RATECHECK_FAULT": str(number)}, stdout=subprocess.PIPE, check=False)
    return [claim["id"].removeprefix(f"{paper}/") for claim in json.loads(done.stdout)["claims"]
            if {claim["verdict"], claim["expected"]} == {"holds", "refuted"}]


def main() -> int:
    failed = False
    program = build(ROOT / "build/faults")
    print("| Paper | Fault | Red claims | Which |\n|---|---|--:|---|")
    cases = [(paper, "None", 0) for paper in sorted({fault.paper for fault in FAULTS})]
    cases += [(fault.paper, fault.name, number) for number, fault in enumerate(FAULTS, 1)]
    for paper, name, number in cases:
        red = red_claims(program, paper, number)
        failed = failed or bool(red) != bool(number)
        ids = ", ".join(f"`{claim}`" for claim in red)
        print(f"| {paper} | {name} | {len(red)} | {ids} |", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
