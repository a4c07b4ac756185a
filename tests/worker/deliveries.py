"""Runs cases quickly, as on a device, and one by one without margins. Prints what differs, and the copies.

It has an interpreter of its own, since the tests import no framework that they fork from.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from fuzzops.adapters.adapter import Variant
from fuzzops.checks.registry import CHECKS, check_of
from fuzzops.checks.transform_check import TransformCheck
from fuzzops.core import catalogue, dtypes, guards, probes
from fuzzops.core.case import Case
from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.generate.cases import Generator
from fuzzops.generate.probing import with_probes, with_strided_upstreams
from fuzzops.worker import main
from fuzzops.worker.framework import Framework
from fuzzops.worker.main import _gathered, _quickly
from fuzzops.worker.progress import Progress
from fuzzops.worker.transfer import Transfer

OPS = ("maximum", "abs", "tril", "transpose", "sort", "split", "repeat", "sum", "cumsum", "matmul")

# Each writes to what an earlier step has returned, or to what it must leave alone.
UNRULY = """
class Spoiling(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        context.result = -x
        return context.result

    @staticmethod
    def backward(context, upstream):
        context.result.data.zero_()
        return upstream.neg_()

kept = torch.zeros(6)
spoils_its_result = Spoiling.apply
has_one_buffer = lambda x: kept.copy_(-x.detach()).view(x.shape)
negates_its_input = lambda x: x.detach().neg_()
is_sparse_at_times = lambda x: -x.detach() if x[0] else (-x).detach().to_sparse()
"""


class Remote(Framework):
    """The CPU, treated as a device."""

    device = "cuda"


def same(ours, theirs):
    if isinstance(ours, Tensor) and isinstance(theirs, Tensor):
        return ours.same_as(theirs)
    if isinstance(ours, Outcome) and isinstance(theirs, Outcome):
        return same(vars(ours), vars(theirs))
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return same(list(ours.items()), list(theirs.items()))
    if isinstance(ours, (list, tuple)) and isinstance(theirs, (list, tuple)):
        return len(ours) == len(theirs) and all(map(same, ours, theirs))
    return ours == theirs


def compared(framework, cases):
    progress, together, copies = Progress(Path("progress")), [], []
    upload, download = framework._upload, framework._download
    framework._upload = lambda array, dtype: copies.append(array.size) or upload(array, dtype)
    framework._download = lambda held, dtype: copies.append(1) or download(held, dtype)
    _quickly(framework, cases, SimpleNamespace(send=together.extend), progress)
    framework._upload, framework._download = upload, download
    unmargined = [replace(case, guard="") if case.guard == guards.MARGINS else case for case in cases]
    alone = [_gathered(Transfer(framework), case, 0, progress) for case in unmargined]
    triples = list(zip(cases, together, alone, strict=True))
    return {
        "differing": [f"{case.op} {case.probe} {case.guard}" for case, *both in triples if not same(*both)],
        "copies": int(np.count_nonzero(copies)),
        "cases": len(cases),
        "probes": sorted({case.probe for case in cases}),
        "changed": sum(bool(outcome.changed) for outcome in together),
        "gaps": sum(bool(outcome.other and outcome.other.gaps) for outcome in together),
    }


def of_the_catalogue(framework, names):
    rng, adapter = np.random.default_rng(0), framework.adapter
    for name in names:
        generator = Generator(catalogue.ops()[name], dtypes.ALL, rng, 0.5)
        generator.guard_share = guards.Shares(margins=0.3)
        cases = generator.cases(12, fills=6)
        cases = with_strided_upstreams(with_probes(cases, CHECKS, [adapter], rng), rng)
        # Paddle dies of some invalid calls.
        cases = [case for case in cases if adapter.name == "torch" or not case.probe.startswith("invalid")]
        # torch's tril writes beyond a permuted out= of rank 4 or more, which would damage this process.
        if (adapter.name, name) == ("torch", "tril"):
            permuted = (probes.TRANSPOSED_OUT, probes.CHANNELS_LAST_OUT)
            cases = [case for case in cases if case.probe not in permuted or case.args["x"].ndim < 4]
        cases = [case for case in cases if not adapter.gap(case)]
        # A transform uploads its own tangents and batches, case by case.
        apart = [case for case in cases if isinstance(check_of(case.probe), TransformCheck)]
        found = compared(framework, [case for case in cases if case not in apart])
        found["differing"] += compared(framework, apart)["differing"] if apart else []
        yield name, found


def of_unruly_kernels(framework):
    exec(UNRULY, framework._namespace)
    dense = Variant(probes.OUT, "out.as_strided((6,), (1,)).copy_(-x)")
    tensors = [Tensor("float32", np.arange(n, n + 6, dtype="float32"), requires_grad=True) for n in range(3)]
    cases = [
        replace(case if backward else case.forward_only(), probe=probe, guard=guard)
        for case in (Case.of("neg", {"x": x}, (1.0, 2.0)) for x in tensors)
        for backward in (False, True)
        for probe in ("", probes.PURITY, probes.DETERMINISM, probes.STRIDED_OUT)
        for guard in ("", guards.CANARIES, guards.MARGINS)
    ]
    for name in ("spoils_its_result", "has_one_buffer", "negates_its_input", "is_sparse_at_times"):
        framework.adapter = replace(
            framework.adapter,
            spellings={"neg": f"{name}(x)"},
            variants={"neg": [dense]},
            is_kernel=name == "has_one_buffer",
        )
        yield name, compared(framework, cases)


if __name__ == "__main__":
    remote = Remote(f"fuzzops.adapters.{sys.argv[1]}:ADAPTER")
    remote.use("cpu", 1)
    main._REPORT_SECONDS = float("inf")
    is_unruly = sys.argv[2:] == ["unruly"]
    batches = of_unruly_kernels(remote) if is_unruly else of_the_catalogue(remote, sys.argv[2:] or OPS)
    print(json.dumps(dict(batches)))
