"""Sixty wrong and twenty correct LLM kernels, against fuzzops and `allclose`: python benchmarks/llm.py

Each gets a run of 20 s with one job, start-up included, which ends at its first finding. `allclose` gets five
calls for each dtype and each combination of arguments, at a model's usual sizes and with normal values. It
compares results and gradients with the reference's, at 1e-4 in float32 and 1e-2 in half precision.
"""

import argparse
import importlib
import itertools
import statistics
import sys
import tempfile
import time
from fnmatch import fnmatch
from pathlib import Path

import numpy as np
import torch

import fuzzops
from fuzzops.config import options
from fuzzops.core import catalogue
from fuzzops.core.tensor import Tensor
from fuzzops.engine.driver import Run
from fuzzops.engine.events import Reported
from fuzzops.kernels.contract import contract_of
from fuzzops.kernels.decorator import declaration_of
from fuzzops.runners.results import results_of

FOLDER = Path(__file__).resolve().parent / "llm_kernels"
TOLERANCES = {"float32": 1e-4, "float16": 1e-2, "bfloat16": 1e-2}
DRAWS = 5


def fuzzed(target, budget, seed):
    """The run's summary."""
    with tempfile.TemporaryDirectory() as folder:
        given = {"target": [target], "budget": budget, "seed": seed, "jobs": 1, "corpus": Path(folder)}

        def end_at_a_finding(event):
            if isinstance(event, Reported):
                run.interrupt()

        run = Run(options.run_options(given).settings, end_at_a_finding, time.monotonic())
        return run.execute()


def usual_calls(kernel, lengths):
    declaration = declaration_of(kernel)
    inputs = contract_of(kernel, declaration.statement, (), ()).inputs
    names, choices = zip(*inputs.args, strict=True) if inputs.args else ((), ())
    rng = np.random.default_rng(0)
    for dtype, chosen, _ in itertools.product(TOLERANCES, itertools.product(*choices), range(DRAWS)):
        args = catalogue.grammar().example(inputs, dtype, lengths | dict(zip(names, chosen, strict=True)))
        for stated in inputs.tensors:
            tensor = args[stated.name]
            is_free = not stated.values and "float" in tensor.dtype
            values = rng.standard_normal(tensor.shape) if is_free else tensor.values
            args[stated.name] = Tensor(tensor.dtype, values)
        yield dtype, args


def answers(function, args, declaration):
    """Its results, and the gradients of a sum of those with normal weights."""
    limits, given = declaration.limits, dict(args)
    for name, value in args.items():
        if isinstance(value, Tensor):
            given[name] = torch.tensor(value.values).to(getattr(torch, value.dtype))
            is_tracked = declaration.backward is not False and name not in limits.no_grad
            given[name].requires_grad_(is_tracked and given[name].is_floating_point())
    results = results_of(function(**given), *(given[name] for name in limits.writes))
    leaves = [value for value in given.values() if getattr(value, "requires_grad", False)]
    if not leaves:
        return results
    torch.manual_seed(0)
    total = sum((result * torch.randn(result.shape)).sum() for result in results if result.requires_grad)
    return [*results, *torch.autograd.grad(total, leaves)]


def allclose_alarms(kernel, lengths):
    """The dtypes in which it does."""
    declaration, found = declaration_of(kernel), set()
    for dtype, args in usual_calls(kernel, lengths):
        ours, theirs = (answers(f, args, declaration) for f in (kernel, fuzzops.reference_of(kernel)))
        tolerance = TOLERANCES[dtype]
        pairs = zip(ours, theirs, strict=True)
        if not all(torch.allclose(a.float(), b.float(), tolerance, tolerance) for a, b in pairs):
            found.add(dtype)
    return found


def kernels(globs):
    sys.path.insert(0, str(FOLDER))
    for file in sorted(FOLDER.glob("*.py")):
        for name, kernel in vars(importlib.import_module(file.stem)).items():
            if declaration_of(kernel) and any(fnmatch(f"{file.stem}::{name}", glob) for glob in globs):
                yield f"{file}::{name}", name, kernel


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("globs", nargs="*", default=["*"], help="as in 'norms::*' or '*::right_*'")
    parser.add_argument("--budget", default="20s")
    parser.add_argument("--seed", type=int, default=1)
    asked, rows = parser.parse_args(), {"wrong": [], "right": []}
    torch.set_num_threads(1)
    for target, name, kernel in list(kernels(asked.globs)):
        summary = fuzzed(target, asked.budget, asked.seed)
        if summary.problem:
            sys.exit(f"{name}: {summary.problem}")
        first = min(summary.findings.values(), key=lambda found: found.reported_seconds, default=None)
        alarms = allclose_alarms(kernel, sys.modules["declaring"].USUAL[name])
        rows[name.partition("_")[0]].append((first and first.detected_seconds, alarms))
        found = (
            f"{first.detected_seconds:4.1f} s, {first.finding.title.partition(' ')[2]}" if first else "silent"
        )
        cases = summary.tally.count(None, "passed", "failed")
        print(f"{name:42} allclose in {len(alarms)} dtypes; {cases:5} cases; {found}", flush=True)
    for verdict, own in rows.items():
        seconds = [found for found, _ in own if found]
        after = f", after a median of {statistics.median(seconds):.1f} s" if seconds else ""
        print(
            f"Of {len(own)} {verdict} kernels, fuzzops flags {len(seconds)}{after}. "
            f"allclose flags {sum(bool(alarms) for _, alarms in own)}, "
            f"and {sum('float32' in alarms for _, alarms in own)} in float32 alone."
        )


if __name__ == "__main__":
    main()
