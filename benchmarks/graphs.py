"""Distinct graphs a second that a mode checks, from its first compilation on, with an empty cache.

python benchmarks/graphs.py [--target torch/compile] [--nodes 5] [--budget 3m] [--corpus DIR] [--seed 1]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"target": "torch/compile", "nodes": "5", "budget": "3m", "seed": "1"}.items():
        parser.add_argument(f"--{name}", default=default)
    parser.add_argument("--corpus", help="Start from a copy of these findings. Default: none.")
    asked = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as folder:
        report, corpus = Path(folder, "run.json"), Path(folder, "corpus")
        if known := asked.pop("corpus"):
            shutil.copytree(known, corpus)
        options = [
            f"--{name}={value}" for name, value in (asked | {"corpus": corpus, "json": report}).items()
        ]
        variables = {**os.environ, "TORCHINDUCTOR_CACHE_DIR": f"{folder}/cache"}
        if subprocess.run([sys.executable, "-m", "fuzzops", "run", *options], env=variables).returncode > 1:
            sys.exit("the run failed")
        run = json.loads(report.read_text())
    graphs, seconds = sum(run["targets"][0]["programs"].values()), run["seconds"] - run["ready_seconds"]
    print(f"{graphs:,} graphs in {seconds:.0f} s after the start-up: {graphs / seconds:.2f} a second")


if __name__ == "__main__":
    main()
