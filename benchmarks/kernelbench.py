"""Each problem of KernelBench as its own solution: python benchmarks/kernelbench.py FOLDER...

A folder is a level of https://github.com/ScalingIntelligence/KernelBench, such as KernelBench/level1.
A problem passes if its run ends with status 0. The first cases of a run are at the largest of its sizes.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def outcome(problem: Path, asked: argparse.Namespace) -> tuple[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--target", problem, "--max-cases", asked.cases, "--seed", asked.seed, "--jobs", 1]
        command = [sys.executable, "-m", "fuzzops", "run", *map(str, options), "--json", "run.json"]
        subprocess.run(command, cwd=folder, capture_output=True)
        report = json.loads(Path(folder, "run.json").read_text())
    if report["exit_status"] > 1:
        return "not checked", report["problem"]
    if report["findings"]:
        return "with a finding", report["findings"][0]["title"]
    (target,) = report["targets"]
    largest = " ".join(f"{name}={max(lengths)}" for name, lengths in target["sizes"].items())
    shown = f"{target['passed']} passed, {target['inconclusive']} inconclusive, up to {largest}"
    if measured := ", ".join(target["measured_noise"]):
        return "passed with measured noise", f"{measured}; {shown}"
    return "passed with a traced bound", shown


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--cases", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=2, help="problems at once")
    asked, counts = parser.parse_args(), Counter()
    problems = [
        problem
        for folder in asked.folders
        for problem in sorted(
            folder.resolve().glob("*.py"), key=lambda p: int(re.match(r"\d*", p.name)[0] or 0)
        )
    ]
    with ThreadPoolExecutor(asked.jobs) as threads:
        for problem, (verdict, detail) in zip(
            problems, threads.map(lambda p: outcome(p, asked), problems), strict=True
        ):
            counts[verdict] += 1
            print(f"{problem.parent.name}/{problem.name}: {verdict}: {detail}", flush=True)
    shares = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
    print(f"Of {len(problems)} problems: {shares}.")


if __name__ == "__main__":
    main()
