"""Cases per CPU second of a real run, with every process and the start-up counted. Linux only.

python benchmarks/throughput.py [--op masked_fill] [--target torch] [--check forward] [--budget 60s]
"""

import argparse
import ctypes
import json
import os
import resource
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


def cpu_seconds(command: list[str]) -> float:
    # Workers that outlive their server become our children, so that their time is counted too.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    if subprocess.run(command, stdout=subprocess.DEVNULL).returncode > 1:
        sys.exit("the run failed")
    with suppress(ChildProcessError):
        while True:
            os.wait()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    defaults = {
        "op": "masked_fill",
        "target": "torch",
        "check": "forward",
        "budget": "60s",
        "jobs": 1,
        "seed": 1,
    }
    for name, default in defaults.items():
        parser.add_argument(f"--{name}", default=default)
    options = [f"--{name}={value}" for name, value in vars(parser.parse_args()).items()]
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "run.json")
        outputs = [f"--corpus={folder}/corpus", f"--json={report}"]
        cpu = cpu_seconds([sys.executable, "-m", "fuzzops", "run", *options, *outputs])
        run = json.loads(report.read_text())
    print(f"{run['cases']:,} cases in {cpu:.1f} CPU seconds: {run['cases'] / cpu:,.0f} a CPU second")
    print(f"first case after {run['first_case_seconds']} s, end after {run['seconds']} s")


if __name__ == "__main__":
    main()
