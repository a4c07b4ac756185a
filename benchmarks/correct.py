"""Fuzzes correct kernels that round otherwise than torch's, and lists any alarm.

python benchmarks/correct.py [--cases 1000000] [--method NAME] [--op GLOB] [--keep DIR] [--json FILE]

A finding that stock torch has too, in code that was not replaced, is listed apart. Any other is an alarm,
and makes the exit status 1.
"""

import argparse
import json
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from fuzzops.checks import symptoms
from fuzzops.core import catalogue, dtypes
from fuzzops.core.finding import Finding
from fuzzops.engine.settings import Settings
from kernels.correct import IMPLEMENTATIONS, METHODS
from trials import TORCH, fuzz, replaced, stock_torch


def in_replaced_code(finding: Finding) -> bool:
    """Whether it is about values that surely are not the stock kernel's."""
    operators = [
        implementation.operator
        for implementation in IMPLEMENTATIONS
        if finding.op in implementation.ops and implementation.whole
    ]
    checks = {"gradient" if "backward" in operator else "forward" for operator in operators}
    symptom = symptoms.parse(finding.identity.signature.symptom)
    # The dispatcher resolves a lazy view before any kernel sees it.
    if any(tensor.lazy for tensor in finding.case.tensors.values()):
        return False
    return finding.check in checks and (symptom.effect, symptom.aspect) == ("wrong", "values")


def measure(method: str, settings: Settings, passes_on_stock: Callable[[Finding], bool]) -> dict[str, Any]:
    with replaced(method) as servers:
        summary = fuzz(servers, settings, lambda _: False)
    verdicts = Counter[str]()
    for (_, _, status), count in summary.tally.verdicts.items():
        verdicts[status] += count
    findings: dict[str, list[dict[str, str]]] = {"alarms": [], "stock": []}
    for finding in (reported.finding for reported in summary.ranked()):
        fields = {name: getattr(finding, name) for name in ("id", "op", "title", "expected", "actual")}
        findings["alarms" if in_replaced_code(finding) or passes_on_stock(finding) else "stock"].append(
            fields
        )
    return {
        "method": method,
        "cases": verdicts.total(),
        "verdicts": verdicts,
        "seconds": round(summary.seconds, 1),
        **findings,
        "errors": [error.traceback for error in summary.errors.values()],
    }


def show(result: dict[str, Any]) -> None:
    verdicts = ", ".join(f"{count:,} {status}" for status, count in result["verdicts"].most_common())
    print(f"{result['method']}: {result['cases']:,} cases in {result['seconds']} s ({verdicts})")
    for finding in result["alarms"]:
        print(
            f"  ALARM    {finding['id']}  {finding['title']}: "
            f"expected {finding['expected']}, got {finding['actual']}"
        )
    for finding in result["stock"]:
        print(f"  stock    {finding['id']}  {finding['title']}")
    for error in result["errors"]:
        print(f"  error    {error}")
    sys.stdout.flush()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cases", type=int, default=1_000_000, help="over all methods")
    parser.add_argument("--method", action="append", choices=METHODS, help="repeatable; default: all")
    parser.add_argument("--op", action="append", metavar="GLOB", help="repeatable; default: all")
    parser.add_argument("--seed", type=int, default=1, help="of the first method; the next gets one more")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep each method's corpus here")
    parser.add_argument("--json", type=Path, metavar="FILE")
    options = parser.parse_args()
    reached = {op for implementation in IMPLEMENTATIONS for op in implementation.ops}
    ops = tuple(
        op for op in catalogue.ops() if op in reached and any(fnmatch(op, glob) for glob in options.op or "*")
    )
    if not ops:
        parser.error(f"no such op. Choose from: {', '.join(sorted(reached & set(catalogue.ops())))}")
    methods, results = options.method or list(METHODS), []
    with tempfile.TemporaryDirectory() as scratch, stock_torch() as passes_on_stock:
        for number, method in enumerate(methods):
            settings = Settings(
                ops,
                options.seed + number,
                Path(options.keep or scratch, method),
                targets=(TORCH,),
                max_cases=-(-options.cases // len(methods)),
                dtypes=tuple(dtypes.FLOATS),
                jobs=options.jobs,
            )
            results.append(measure(method, settings, passes_on_stock))
            show(results[-1])
    cases, alarms = (
        sum(result["cases"] for result in results),
        sum(len(result["alarms"]) for result in results),
    )
    print(f"{alarms} alarms in {cases:,} cases of {len(ops)} ops")
    if options.json:
        report = {"cases": cases, "alarms": alarms, "ops": ops, "methods": results}
        options.json.write_text(json.dumps(report, indent=1) + "\n")
    return int(alarms > 0)


if __name__ == "__main__":
    sys.exit(main())
