"""A user's kernels through the real command line: `python benchmarks/own_kernels.py`.

Each kernel of faulty_kernels.py gets 10 s, and each correct example a minute, start-up included.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
FAULTY = (
    "dropped_tail",
    "ignored_strides",
    "ZeroBackward",
    "no_max_subtraction",
    "one_pass_variance",
    "crash",
)
CORRECT = ("softmax.py", "layer_norm.py")


def fuzzed(target: str, budget: str, seed: int) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--target", target, "--budget", budget, "--seed", str(seed), "--json", "run.json"]
        done = subprocess.run(
            [sys.executable, "-m", "fuzzops", "run", *options], cwd=folder, capture_output=True
        )
        if done.returncode > 1:
            sys.exit(done.stderr.decode())
        return json.loads(Path(folder, "run.json").read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--correct-seeds", type=int, default=2)
    options = parser.parse_args()
    for name in FAULTY:
        runs = [
            fuzzed(f"{HERE}/faulty_kernels.py::{name}", "10s", seed)["findings"]
            for seed in range(options.seeds)
        ]
        firsts = [min(run, key=lambda finding: finding["reported_seconds"]) for run in runs if run]
        seconds = [first["reported_seconds"] for first in firsts] or [float("nan")]
        print(
            f"{name}: found in {len(firsts)} of {len(runs)}, shrunk after {statistics.median(seconds):.1f} s "
            f"(at most {max(seconds):.1f}), elements {[first['elements'] for first in firsts]}, "
            f"findings {[len(run) for run in runs]}",
            flush=True,
        )
    for name in CORRECT:
        runs = [fuzzed(f"{HERE.parent}/examples/{name}", "1m", seed) for seed in range(options.correct_seeds)]
        failed = sum(run["targets"][0]["failed"] for run in runs)
        print(f"{name}: {failed} failures in {[run['cases'] for run in runs]} cases", flush=True)


if __name__ == "__main__":
    main()
