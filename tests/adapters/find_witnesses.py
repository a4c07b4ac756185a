"""Finds a witness for each exemption of a framework, and lists those for which it finds none.

python -m tests.adapters.find_witnesses torch

Stored witnesses are tried first. The exit status is 1 if an exemption is left without one.
"""

import argparse
import json
import re
import sys
from contextlib import closing
from dataclasses import replace
from itertools import chain, count, cycle, islice
from pathlib import Path

import numpy as np

from fuzzops.adapters.exemptions import Convention, Leniency
from fuzzops.checks.registry import CHECKS, PROBE_CHECKS
from fuzzops.core import catalogue
from fuzzops.core.documents import Damaged
from fuzzops.core.probes import is_invalid
from fuzzops.core.target import Target
from fuzzops.corpus import case_format
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Executor
from fuzzops.execute.server_pool import ServerPool
from fuzzops.generate.cases import Generator
from fuzzops.generate.probing import with_probes
from fuzzops.generate.programs import ProgramSource
from fuzzops.shrink.shrinker import Shrinker

from .exemption_witnesses import FOLDER, Trial, case_of, declared, stored

# A batch of one op. Most exemptions are about a structure, so each gets few fills.
STRUCTURES, FILLS = 16, 3
# Of one batch, so that the runs are spread over many ops and dtypes.
RUNS_PER_BATCH = 10
# A witness whose JSON has at most so many characters is not shrunk further, since each step is a run.
SHORT = 450
SHRINKING_STEPS = 150
UPSTREAM = (1.0, -2.0, 0.5)


def encoded(case):
    """None if its values need a file."""
    document = case_format.encode(case, files := {})
    return None if files else document


def length(case):
    return len(json.dumps(document)) if (document := encoded(case)) else sys.maxsize


def batches(exemption, live_target, options):
    """Drawn only for the exemption's ops and dtypes."""
    adapter, scope, rng = live_target.adapter, exemption.scope, np.random.default_rng(options.seed)
    names = [name for name in options.op or adapter.spellings if scope.ops.admits(name)]
    names = [name for name in rng.permutation(names).tolist() if name in adapter.spellings]
    dtypes = tuple(name for name in options.dtype or adapter.dtypes if scope.dtypes.admits(name))
    checks = ("variants", "invalid")
    if isinstance(exemption, Leniency) and exemption.check in PROBE_CHECKS:
        checks = (exemption.check,)
        names = [name for name in names if checks != ("variants",) or name in adapter.variants]
    if live_target.transforms and not isinstance(exemption, Leniency):
        settings = Settings(tuple(names), options.seed, Path(), dtypes=dtypes)
        source = ProgramSource(live_target, settings, rng, range(2, 5) if options.graphs else range(1, 2))
        while True:
            yield [case for fills in source.structures(STRUCTURES * FILLS) for case in fills[::5]]
    backward = 0.5 if (adapter.mode or adapter).backward else 0
    generators = {}
    for name in cycle(names):
        if name not in generators:
            op = catalogue.ops()[name]
            # The scope may be about the dtype of an index.
            generators[name] = Generator(op, dtypes if {*dtypes} & {*op.dtypes} else op.dtypes, rng, backward)
        cases = generators[name].cases(STRUCTURES, fills=FILLS)
        if isinstance(exemption, Convention):
            yield cases
        else:
            probed = with_probes(cases, checks, [adapter], rng)
            yield probed if len(checks) == 1 else cases + probed


def drawn(trial, exemption, live_target, options):
    for batch in islice(batches(exemption, live_target, options), options.batches):
        cases = [replace(case, upstream=case.upstream and UPSTREAM) for case in batch if trial.concerns(case)]
        # That an invalid call is accepted says little of a gap that is about valid ones.
        cases = [case for case in cases if not is_invalid(case.probe)] or cases
        step = -(-len(cases) // RUNS_PER_BATCH) or 1
        yield from sorted(cases, key=lambda case: case.elements)[::step]


def shrunk(trial, result):
    steps = count()
    shrinker = Shrinker(
        result, trial.result, lambda: length(shrinker.best.case) <= SHORT or next(steps) > SHRINKING_STEPS
    )
    shrinker.shrink()
    return shrinker.best


def readable(lines):
    for line in lines:
        try:
            yield case_of(line)
        except (Damaged, KeyError):
            continue


def witness(entry, executor, live_target, old, options):
    """The line to store or None, and the number of cases that were run."""
    trial, runs = Trial(executor, live_target, entry.exemption), 0
    own = readable([old.get(entry.name, {})])
    # An exemption whose reason is reworded has a new name.
    current = {other.name for other in declared(options.framework)}
    orphans = readable(line for name, line in old.items() if name not in current)
    known = filter(trial.concerns, chain(own, orphans))
    for case in chain(known, islice(drawn(trial, entry.exemption, live_target, options), options.runs)):
        runs += 1
        if (result := trial.result(case)).verdict.failure:
            result = result if case_format.encode(case, {}) in cases_in(old) else shrunk(trial, result)
            if document := encoded(result.case):
                found = {"mode": live_target.target.mode, "without": result.failure.symptom, "case": document}
                return {"exemption": entry.name, **found}, runs
    return None, runs


def cases_in(lines):
    return [line.get("case") for line in lines.values()]


def write(framework, lines):
    text = "".join(json.dumps(lines[name], separators=(",", ":")) + "\n" for name in sorted(lines))
    (FOLDER / f"{framework}.jsonl").write_text(text)


def arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("framework")
    parser.add_argument("--only", default="", help="a pattern for the names of the exemptions")
    parser.add_argument("--missing", action="store_true", help="only those with no stored witness")
    parser.add_argument("--mode", help="the mode to search in; by default the plainest of each exemption")
    parser.add_argument("--op", nargs="+", help="draw only these ops")
    parser.add_argument("--dtype", nargs="+", help="draw only these dtypes")
    parser.add_argument("--graphs", action="store_true", help="in a mode, draw graphs and not single calls")
    parser.add_argument("--batches", type=int, default=30, help="the most to draw for an exemption")
    parser.add_argument("--runs", type=int, default=100, help="the most cases to run for an exemption")
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def main():
    options = arguments()
    framework, missed = options.framework, 0
    entries, old = declared(framework), stored(framework)
    lines = dict(old)
    with closing(ServerPool()) as pool, closing(Executor([], CHECKS)) as executor:
        for entry in entries:
            line = old.get(entry.name, {})
            mode = options.mode or (line["mode"] if line.get("mode") in entry.modes else "")
            mode = mode or next(iter(entry.modes), "")
            is_settled = "needs" in line or (options.missing and line)
            if is_settled or mode not in entry.modes or not re.search(options.only, entry.name):
                continue
            live_target = pool.live_target(Target.parse(f"{framework}/{mode}"))
            if live_target.target not in executor.workers:
                executor.add(live_target)
            found, runs = witness(entry, executor, live_target, old, options)
            lines.pop(entry.name, None)
            if found:
                lines[entry.name] = found
                print(f"found  {entry.name}\n       without it: {found['without']}", flush=True)
            else:
                missed += 1
                print(f"NONE   {entry.name}\n       in {runs} runs, mode {mode}", flush=True)
            write(framework, lines)
    if not (options.only or options.mode):
        write(framework, {entry.name: lines[entry.name] for entry in entries if entry.name in lines})
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
