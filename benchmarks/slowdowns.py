"""How often `fuzzops bench` raises an alarm on an unchanged kernel, and on one that does its work twice.

python benchmarks/slowdowns.py [--runs 10]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

KERNEL = """
import os
import fuzzops, torch

@fuzzops.kernel(like="softmax", framework="torch")
def softmax(x, dim):
    if os.environ.get("TWICE"):
        torch.softmax(x, dim)
    return torch.softmax(x, dim)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=10)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernel.py").write_text(KERNEL)

        def alarms(options: str, twice: str = "") -> int:
            command = f"-m fuzzops bench --op softmax --shape 64x1000 {options}".split()
            done = subprocess.run(
                [sys.executable, *command], cwd=folder, env=os.environ | {"TWICE": twice}, capture_output=True
            )
            assert done.returncode in (0, 1), done.stderr
            return done.returncode

        alarms("--target kernel.py --json saved.json")
        for options, twice in (
            ("--target torch --baseline torch", ""),
            ("--target kernel.py --against saved.json", ""),
            ("--target kernel.py --baseline torch", "twice"),
            ("--target kernel.py --against saved.json", "twice"),
        ):
            count = sum(alarms(options, twice) for _ in range(runs))
            print(f"{options:42}{twice or 'unchanged':10}{count} alarms in {runs} runs", flush=True)


if __name__ == "__main__":
    main()
