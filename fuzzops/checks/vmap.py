"""The `vmap` check: each sample of a batch has the reference's results and gradients for that sample."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from fuzzops.adapters.program import NAME, call_definition
from fuzzops.adapters.transforms import Transforms
from fuzzops.checks import plain
from fuzzops.checks.compare import result_in
from fuzzops.checks.probe_check import Observation
from fuzzops.checks.transform_check import (
    TransformCheck,
    Transformed,
    applied,
    differentiable_part,
    function,
    outcome_of,
    upstreams,
)
from fuzzops.checks.verdict import INCONCLUSIVE, PASSED, Mismatch, Verdict
from fuzzops.core import batching, probes
from fuzzops.core.case import Case
from fuzzops.core.dtypes import Array
from fuzzops.core.op import Invalid
from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.reference.ball import Ball
from fuzzops.reference.expectation import Expectation

if TYPE_CHECKING:
    from fuzzops.worker.run_case import CaseRun

_SAMPLES = 2
# Batching rules have a branch for each input that is not batched.
_BATCHED_SHARE = 0.6
_FORM = "under vmap"


def _of_one_sample(case: Case, transforms: Transforms, plain: Outcome) -> Transformed:
    """Each sample has gradients of its own, also for the inputs that are not batched."""
    call, tensors = f"{NAME}({', '.join(case.tensors)})", case.forward_only().tensors
    if not (plain.gradients and transforms.vjp):
        return Transformed([f"return {call}"], tensors, range(len(plain.outputs)))
    places = case.seeded_floats(plain.outputs)
    seeds = upstreams(case, plain.outputs, places)
    vjp = applied(transforms.vjp, "results", case.differentiated, upstreams=seeds)
    body = [*differentiable_part(case, places), f"return (*{call}, *{vjp})"]
    return Transformed(body, {**tensors, **seeds}, [*range(len(plain.outputs)), *case.differentiated])


def _second_expectation(seen: Observation) -> Expectation | None:
    """None if the second sample is no call that the target must make."""
    sample = batching.second_sample(seen.case)
    try:
        expected = Expectation(sample, seen.adapter.reference_kwargs(sample))
    except Invalid:
        return None
    return None if expected.outputs is None or seen.adapter.gap(sample) else expected


def _sample(batched: Outcome, number: int) -> Outcome:
    def part(tensor: Tensor) -> Tensor:
        is_batch = tensor.shape[:1] == (_SAMPLES,)
        return Tensor(tensor.dtype, tensor.values[number, ...] if is_batch else tensor.values[None])

    gradients = {name: tensor and part(tensor) for name, tensor in batched.gradients.items()}
    return Outcome(tuple(map(part, batched.outputs)), gradients)


def _in_batch(mismatch: Mismatch, batched: Outcome, number: int) -> Mismatch:
    """The mismatch of one sample as one of the batch, whose other samples are not judged."""
    own = mismatch.expected

    def stacked(array: Array, other: object) -> Array:
        return np.stack([array if n == number else np.full_like(array, other) for n in range(_SAMPLES)])

    error = stacked(np.zeros(own.shape) if own.error is None else own.error, np.inf)
    return replace(
        mismatch,
        expected=Ball(np.stack([own.value] * _SAMPLES), own.dtype, error),
        actual=result_in(batched, mismatch.slot) or mismatch.actual,
        wrong=None if mismatch.wrong is None else stacked(mismatch.wrong, False),
    )


class Vmap(TransformCheck):
    name = probes.VMAP
    explanation = "The plain call is right for that sample."

    def can(self, probe: str, transforms: Transforms) -> bool:
        return bool(transforms.vmap)

    def probed(self, case: Case, probe: str, rng: Generator) -> Case:
        if not self.wants(case):
            return case
        names = [name for name in case.tensors if rng.random() < _BATCHED_SHARE] or list(case.tensors)
        axes = {name: int(rng.integers(case.tensors[name].ndim + 1)) for name in names}
        return case.with_probe(batching.probe_of(axes), "")

    def body(self, case: Case, transforms: Transforms, plain: Outcome) -> Transformed | None:
        if not (axes := batching.axes_of(case)):
            return None
        one = _of_one_sample(case, transforms, plain)
        vmap = applied(transforms.vmap, "sample", case.tensors, axes=map(axes.get, case.tensors))
        body = [*function("sample", case.tensors, one.body), f"return {vmap}"]
        return Transformed(body, {**one.tensors, **batching.batch_of(case)}, one.slots)

    def completed(self, run: CaseRun, other: Outcome, first: Outcome) -> Outcome:
        """With the second sample by itself, so that a bug of the plain call is not blamed on batching."""
        sample = batching.second_sample(run.case)
        one = _of_one_sample(sample, run.adapter.transforms, first)
        source = "\n".join([call_definition(sample, run.adapter, run.framework.device), *one.source])
        try:
            results = run.framework.defined(source, "transformed")(
                *map(run.framework.upload, one.tensors.values())
            )
            return replace(other, other=outcome_of(one.slots, run.results(results)))
        except Exception:
            return other

    def verdict(self, seen: Observation) -> Verdict | None:
        if seen.outcome.fault and not _second_expectation(seen):
            return INCONCLUSIVE
        return super().verdict(seen)

    def compare(self, seen: Observation, other: Outcome) -> Verdict:
        checks: Collection[str] = plain.NAMES if other.gradients else ("forward",)
        verdict = INCONCLUSIVE
        samples = (seen.expected, seen.outcome), (_second_expectation(seen), other.other)
        for number, (expected, alone) in enumerate(samples):
            if not (expected and alone):
                continue
            found = plain.of_values(_sample(other, number), expected, checks)
            if found.failure and not plain.of_values(alone, expected, checks).failure:
                assert isinstance(found.failure.cause, Mismatch)
                return self.wrong(seen, _in_batch(found.failure.cause, other, number), "", _FORM)
            verdict = PASSED if found is PASSED else verdict
        return verdict


CHECK = Vmap()
