"""A GPU's first visit, in under 8 minutes: python benchmarks/gpu.py --out DIR

It needs fuzzops' dependencies and torch, but no installed fuzzops and no network. A part that fails does not
stop the others. After each part, DIR has figures.json, findings.zip (each run's corpus and report) and
log.txt. The status is 1 if a part failed. Findings in the frameworks are no failure: read them.
"""

import argparse
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import checkout

Figures = dict[str, Any]

_ALL_SECONDS = 465
# The budgets of the runs. One of a kernel ends sooner, after its cases.
_EAGER_SECONDS, _COMPILING_SECONDS, _KERNEL_SECONDS = 180, 200, 60
_KERNEL_CASES = 1000
# A run ends a few seconds after its budget.
_GRACE_SECONDS = 20
# With this many, the parts other than `eager` run side by side, and each of the two catalogues gets a third.
_CORES_TO_SHARE = 6


class Skipped(Exception):
    """The machine lacks what the part is about."""


class Visit:
    def __init__(self, asked: argparse.Namespace, work: Path) -> None:
        self.device, self._asked, self._work = asked.device, asked, work
        self.cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self.shares_cores = self.cores >= _CORES_TO_SHARE
        self.jobs_beside_others = self.cores // 3 if self.shares_cores else 0
        self._began, self._lock = time.monotonic(), threading.Lock()
        self._figures: Figures = {"device": self.device, "cores": self.cores, "seed": asked.seed, "parts": {}}
        checkout.install(work / "site")
        path = os.pathsep.join(filter(None, [str(work / "site"), os.environ.get("PYTHONPATH")]))
        self._variables = os.environ | {"PYTHONPATH": path, "FUZZOPS_HOME": str(work / "home")}
        (work / "findings").mkdir()
        asked.out.mkdir(parents=True, exist_ok=True)
        (asked.out / "log.txt").write_text("")

    def _log(self, text: str) -> None:
        with self._lock, (self._asked.out / "log.txt").open("a") as log:
            print(text, file=log)

    def python(self, *args: object, seconds: float, **variables: str) -> subprocess.CompletedProcess[str]:
        command, log = [sys.executable, *map(str, args)], self._work / f"{threading.get_ident()}.log"
        seconds = min(seconds + _GRACE_SECONDS, self._began + _ALL_SECONDS - time.monotonic())
        try:
            with log.open("w") as file:
                given = {"cwd": self._work, "env": self._variables | variables, "timeout": max(seconds, 0)}
                done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, **given)
        finally:
            text = log.read_text(errors="replace")
            self._log(f"$ python {' '.join(command[1:])}\n{text}")
        return subprocess.CompletedProcess(command, done.returncode, text)

    def fuzz(self, name: str, target: object, seconds: float, *options: object, **variables: str) -> Figures:
        """The run's report. Raises unless it has done its job."""
        folder = self._work / "runs" / name
        folder.mkdir(parents=True)
        places = "--corpus", folder / "corpus", "--json", folder / "run.json"
        command = "-m", "fuzzops", "run", "--target", target, "--seed", self._asked.seed, *places
        try:
            done = self.python(
                *command, "--budget", f"{seconds:.0f}s", *options, seconds=seconds, **variables
            )
        finally:
            with self._lock:
                shutil.copytree(folder, self._work / "findings" / name)
        if done.returncode not in (0, 1):
            raise RuntimeError(f"status {done.returncode}: {done.stdout.strip().splitlines()[-1:]}")
        return json.loads((folder / "run.json").read_text())

    def kernel(self, name: str, *options: object) -> Figures:
        """A run on one of the planted kernels."""
        file = checkout.ROOT / "benchmarks/gpu_kernels" / f"{self.device}.py"
        limits = "--max-cases", _KERNEL_CASES, "--jobs", 1, *options
        label = f"{name}-sanitized" if options else name
        return self.fuzz(label, f"{file}::{name}", _KERNEL_SECONDS, *limits)

    def catalogue(self, name: str, target: str, seconds: float, jobs: int = 0) -> Figures:
        if not self.shares_cores:
            seconds /= 3
        ops = [word for op in self._asked.op for word in ("--op", op)]
        options = [*ops, "--jobs", jobs] if jobs else ops
        report = self.fuzz(name, target, seconds * self._asked.scale, *options)
        (counts,) = report["targets"]
        spent, cases = report["job_seconds"], report["cases"]
        running = report["seconds"] - report["ready_seconds"]
        return {
            "passed": cases > 0,
            "target": f"{counts['name']} {counts['version']}",
            "hardware": next((finding["hardware"] for finding in report["findings"]), None),
            "cases": cases,
            "ops": sum(bool(op["passed"] + op["failed"]) for op in counts["ops"].values()),
            "findings": len(report["findings"]),
            "seconds_to_start": report["ready_seconds"],
            "cases_per_second": round(cases / running),
            "share_of_search": round(spent["cases"] / sum(spent.values()), 2),
        }

    def run(self, part: Callable[["Visit"], Figures]) -> bool:
        """False if the part has failed."""
        began = time.monotonic()
        try:
            figures = part(self)
            status = "passed" if figures.pop("passed") else "failed"
        except Skipped as reason:
            status, figures = "skipped", {"reason": str(reason)}
        except Exception as error:
            self._log(traceback.format_exc())
            status, figures = "failed", {"reason": f"{type(error).__name__}: {error}"}
        with self._lock:
            seconds = round(time.monotonic() - began)
            self._figures["parts"][part.__name__] = {"status": status, "seconds": seconds, **figures}
            self._figures["seconds"] = round(time.monotonic() - self._began)
            (self._asked.out / "figures.json").write_text(json.dumps(self._figures, indent=1) + "\n")
            shutil.make_archive(str(self._asked.out / "findings"), "zip", self._work / "findings")
            print(f"{part.__name__}: {status} in {seconds} s: {json.dumps(figures)}", flush=True)
        return status != "failed"


def _need(module: str) -> None:
    if not importlib.util.find_spec(module):
        raise Skipped(f"{module} is not installed")


def _titles(report: Figures) -> list[str]:
    return [finding["title"] for finding in report["findings"]]


def _planted(visit: Visit, wrong: list[str], right: list[str]) -> Figures:
    """Each of the `wrong` kernels must have a confirmed finding, and the `right` ones none of any kind."""
    reports = {name: visit.kernel(name) for name in (*wrong, *right)}
    evidence = {
        name: {finding["evidence"] for finding in report["findings"]} for name, report in reports.items()
    }
    passed = all("confirmed" in evidence[name] for name in wrong) and not any(map(evidence.get, right))
    return {"passed": passed} | {name: _titles(report) for name, report in reports.items()}


def tests(visit: Visit) -> Figures:
    chosen = "real_gpu or cuda" if visit.device == "cuda" else "spread or runs_out"
    files = (checkout.ROOT / "tests/worker" / name for name in ("test_gpus.py", "test_canaries.py"))
    done = visit.python("-m", "pytest", "-qrsf", "-p", "no:cacheprovider", "-k", chosen, *files, seconds=220)
    summary = done.stdout.strip().splitlines()[-1]
    return {"passed": done.returncode == 0 and "passed" in summary, "summary": summary}


def _example(visit: Visit, name: str) -> Figures:
    example = f"{checkout.ROOT / 'examples' / name}.py:{visit.device}"
    report = visit.fuzz(name, example, _KERNEL_SECONDS, "--max-cases", _KERNEL_CASES, "--jobs", 1)
    return {"passed": not report["findings"], "cases": report["cases"], "findings": _titles(report)}


def triton(visit: Visit) -> Figures:
    _need("triton")
    return _example(visit, "triton_softmax")


def reference(visit: Visit) -> Figures:
    """The kernel runs on the device, and its torch reference in a worker on the CPU."""
    return _example(visit, "add_rms")


def recovery(visit: Visit) -> Figures:
    """The assert is pinned on the smallest case that has it, and the run goes on after it."""
    report = visit.kernel("asserts")
    sizes, passed = [finding["elements"] for finding in report["findings"]], report["targets"][0]["passed"]
    return {"passed": sizes == [21] and passed > 0, "findings": _titles(report), "cases_passed": passed}


def tf32(visit: Visit) -> Figures:
    return _planted(visit, ["undeclared_tf32"], ["declared_tf32", "float32"])


def planted(visit: Visit) -> Figures:
    return _planted(visit, ["race", "write_out_of_bounds", "dropped_tail"], ["correct", "atomic"])


def sanitize(visit: Visit) -> Figures:
    if visit.device == "cpu":
        raise Skipped("compute-sanitizer needs a GPU")
    expected = {"read_out_of_bounds": "Invalid __global__ read", "dropped_tail": "no memory errors"}
    reports = {name: visit.kernel(name, "--sanitize") for name in expected}
    said = {
        name: [finding["sanitizer"] for finding in report["findings"]] for name, report in reports.items()
    }
    if not any(any(texts) for texts in said.values()) and not shutil.which("compute-sanitizer"):
        raise Skipped("compute-sanitizer is not installed")
    return {"passed": all(any(expected[name] in str(text) for text in said[name]) for name in said), **said}


def compiled(visit: Visit) -> Figures:
    target = f"torch:{visit.device}/compile"
    return visit.catalogue("compiled", target, _COMPILING_SECONDS, visit.jobs_beside_others)


def jax(visit: Visit) -> Figures:
    _need("jax")
    return visit.catalogue("jax", f"jax:{visit.device}", _COMPILING_SECONDS, visit.jobs_beside_others)


def eager(visit: Visit) -> Figures:
    return visit.catalogue("eager", f"torch:{visit.device}", _EAGER_SECONDS)


PARTS = {
    part.__name__: part
    for part in (eager, compiled, jax, planted, tests, sanitize, tf32, recovery, triton, reference)
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda")
    parser.add_argument("--part", action="append", choices=PARTS, help="only this part; may be repeated")
    parser.add_argument("--op", action="append", default=[], help="only these ops of the catalogue")
    parser.add_argument("--scale", type=float, default=1, help="a factor for the catalogue's budgets")
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    chosen = [part for name, part in PARTS.items() if name in (asked.part or PARTS)]
    with tempfile.TemporaryDirectory(prefix="fuzzops-") as work:
        visit = Visit(asked, Path(work))
        # Its speed is measured, so it has the machine to itself.
        passed = [visit.run(eager)] if eager in chosen else []
        with ThreadPoolExecutor(len(PARTS) if visit.shares_cores else 1) as threads:
            passed += threads.map(visit.run, (part for part in chosen if part is not eager))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
