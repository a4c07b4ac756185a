"""The seconds until a run on one op, from an empty corpus, reports a bug that the public has reported too.

python benchmarks/reported.py [--seed 1] [NAME ...]

A run is told the target and the op, and nothing of the inputs. It has one minute, or ten in a mode.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time

# The options of the run, and what the title of the finding must match.
BUGS = {
    "cholesky_inverse": ("--target torch", "wrong tangent"),
    "sinc": ("--target torch", "wrong second derivative"),
    "cumprod": ("--target torch", "wrong second derivative.*forward over forward"),
    "max_unpool2d": ("--target torch", "other strides on fake tensors"),
    "i0": ("--target torch", "wrong result"),
    "solve_triangular": ("--target torch", "wrong result with out=.*negative view"),
    "tanh": ("--target torch --accuracy strict", "wrong gradient.*strict"),
    "int_mm": ("--target torch", "(wrong result|result that varies).*view"),
    "masked_softmax_backward": ("--target torch", "invalid shape"),
    "block_diag": ("--target torch", "wrong gradient.*an empty tensor"),
    "addmv": ("--target torch", "wrong shape.*an empty tensor"),
    "eigvals": ("--target torch", "invalid memory access.*(NaN|infinity)"),
    "ctc_loss": ("--target paddle", "invalid memory access.*invalid index"),
    "heaviside": ("--target paddle", "wrong result.*NaN"),
    "avg_pool2d": ("--target paddle", "wrong shape.*ceil_mode"),
    "vector_norm": ("--target paddle --size large", "long reduction"),
    "copysign": ("--target torch/compile", "copysign.*other strides"),
    "binary_cross_entropy": ("--target torch/compile", "accepts an invalid range"),
    "bernoulli": ("--target torch/compile", "accepts an invalid range"),
    "addcdiv": ("--target torch/compile", "addcdiv_.*wrong result.*third call"),
    "zeros_like": ("--target torch/compile --accuracy strict --op add", "add.*sign of a zero"),
}


def first_report(op: str, seed: int) -> str:
    options, pattern = BUGS[op]
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "fuzzops", "run", *options.split(), "--op", op, f"--seed={seed}"]
        command += ["--jobs=1", "--budget", "10m" if "/" in options else "1m"]
        variables = {**os.environ, "FUZZOPS_HOME": folder, "TORCHINDUCTOR_CACHE_DIR": f"{folder}/cache"}
        began, printed = time.monotonic(), {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, cwd=folder, env=variables, text=True, **printed) as run:
            for line in run.stdout:
                if line.startswith("new ") and re.search(pattern, line):
                    seconds = time.monotonic() - began
                    run.terminate()
                    run.communicate()
                    return f"{seconds:.0f} s  {line.partition(': ')[2].strip()}"
    return "missed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"Default: all of {', '.join(BUGS)}.")
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    for op in asked.names or BUGS:
        print(f"{op:25}{first_report(op, asked.seed)}", flush=True)


if __name__ == "__main__":
    main()
