"""The planted bugs that guided search finds in the whole catalogue, and uniform choice in twice the cases.

python benchmarks/guided.py [--cases 40000] [--seed N]...
python benchmarks/guided.py --cpu-seconds 60 [--planted-only] [--seed N]...

Each seed plants one bug in every op that has any, and takes the op's bugs in turn. A bug is found when a case
of its op fails, and passes on stock torch. Nothing is shrunk, so guided search goes without what findings
would tell it. Uniform choice gives each op as many cases, and each structure as many fills.

With --cpu-seconds only guided search runs, for so long, which compares two versions of fuzzops. It counts
every process, and is for Linux only. With --planted-only the ops without a bug are left out.
"""

import argparse
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path

import numpy as np

from fuzzops.checks.registry import CHECKS
from fuzzops.core import catalogue
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.server_pool import ServerPool
from fuzzops.generate.eager import EagerSource
from fuzzops.generate.source import Allowance, Cost
from kernels.bugs import BUGS
from trials import TORCH, cpu_seconds, replaced


def planted(seed: int) -> dict[str, str]:
    """By op. An operator has room for one kernel."""
    names = defaultdict(list)
    for bug in BUGS.values():
        names[bug.op].append(bug.name)
    chosen = [BUGS[name[seed % len(name)]] for name in names.values()]
    by_operator = {bug.operators: bug for bug in (chosen if seed % 2 else chosen[::-1])}
    return {bug.op: bug.name for bug in by_operator.values()}


def _timer(seconds: float) -> Callable[[], bool]:
    """Tells whether so many CPU seconds have passed. With 0 they never have."""
    end, asked = cpu_seconds() + seconds, time.monotonic()

    def is_over() -> bool:
        nonlocal asked
        # Asking costs as much as a small batch.
        if not seconds or time.monotonic() < asked + 0.25:
            return False
        asked = time.monotonic()
        return cpu_seconds() > end

    return is_over


def search(
    live_target: LiveTarget,
    stock: Executor,
    bugs: dict[str, str],
    seed: int,
    cases: int,
    guided: bool,
    ops: Collection[str] = (),
    seconds: float = 0,
) -> dict[str, int]:
    """For each bug that is found, the cases until then. With CPU `seconds`, ops are charged their time."""
    settings = Settings(
        tuple(ops or catalogue.ops()), seed, Path(), max_cases=None if seconds else cases, guided=guided
    )
    eager_source, found, count = EagerSource(settings, np.random.default_rng(seed), {}), dict[str, int](), 0
    eager_source.add(live_target)
    with closing(Executor([live_target], CHECKS)) as executor:
        is_over, last = _timer(seconds), time.monotonic()
        while count < cases and not is_over():
            batch = eager_source.next_batch(allowance := Allowance(cases - count, seconds))
            eager_source.fill(batch, allowance)
            op, runs = batch.op, [case for case, _ in batch.runs]
            results = executor.examine_all({live_target.target: runs}, timeout_scale=0.25)
            eager_source.record(batch, results, Cost(time.monotonic() - last, {}))
            last = time.monotonic()
            for result in results[: cases - count]:
                count += 1
                is_news = op in bugs and bugs[op] not in found and result.verdict.failure
                if is_news and not stock.examine(result.case, TORCH).verdict.failure:
                    found[bugs[op]] = count
    return found


def in_fixed_time(seeds: Collection[int], seconds: float, planted_only: bool) -> None:
    row, totals = "{:>6}{:>9}{:>8}", np.zeros(2, int)
    print(row.format("seed", "planted", "found"))
    with closing(ServerPool()) as plain, closing(Executor([plain.live_target(TORCH)], CHECKS)) as stock:
        for seed in seeds:
            bugs = planted(seed)
            with replaced(" ".join(bugs.values())) as servers:
                ops = bugs if planted_only else ()
                found = search(servers.live_target(TORCH), stock, bugs, seed, sys.maxsize, True, ops, seconds)
            totals += len(bugs), len(found)
            print(row.format(seed, len(bugs), len(found)), flush=True)
    print(row.format("all", *totals))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cases", type=int, default=40_000)
    parser.add_argument("--seed", action="append", type=int, help="default: 1 to 10")
    parser.add_argument("--cpu-seconds", type=float, help="for each seed, in place of --cases")
    parser.add_argument("--planted-only", action="store_true", help="for --cpu-seconds")
    asked = parser.parse_args()
    if asked.cpu_seconds:
        in_fixed_time(asked.seed or range(1, 11), asked.cpu_seconds, asked.planted_only)
        return
    row, totals = "{:>6}{:>9}{:>8}{:>9}{:>16}{:>11}{:>12}", np.zeros(6)
    print(row.format("seed", "planted", "guided", "uniform", "uniform, twice", "guided s", "uniform s"))
    with closing(ServerPool()) as plain, closing(Executor([plain.live_target(TORCH)], CHECKS)) as stock:
        for seed in asked.seed or range(1, 11):
            bugs, began = planted(seed), time.monotonic()
            with replaced(" ".join(bugs.values())) as servers:
                guided = search(servers.live_target(TORCH), stock, bugs, seed, asked.cases, True)
                middle = time.monotonic()
                uniform = search(servers.live_target(TORCH), stock, bugs, seed, 2 * asked.cases, False)
            early = sum(count <= asked.cases for count in uniform.values())
            counts = len(bugs), len(guided), early, len(uniform), middle - began, time.monotonic() - middle
            totals += counts
            print(row.format(seed, *map(round, counts)), flush=True)
    print(row.format("all", *map(round, totals)))


if __name__ == "__main__":
    main()
