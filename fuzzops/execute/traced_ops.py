"""Makes the op of a kernel that has a torch reference, after a few trial calls of that."""

import itertools
import math
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Any

from fuzzops.core import catalogue
from fuzzops.core.conformance import Sizes, named_lengths
from fuzzops.core.errors import UsageError
from fuzzops.core.inputs import Inputs
from fuzzops.core.op import Invalid, Op
from fuzzops.core.tensor import MAX_ELEMENTS
from fuzzops.core.traced_op import TracedOp
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.reference_worker import Raised, TorchReference
from fuzzops.kernels.binding import Binding
from fuzzops.reference.aten.logits import are_logits
from fuzzops.runners.aten_steps import Trace

# Axes get unlike lengths, so that a shape string which mixes two up is seen. A reference may want them even,
# in order, or dividing each other.
_TRIED_LENGTHS = ((4, 6, 8, 10, 12, 14, 16, 18), (2, 4, 8, 16, 32, 64, 3, 5), (64, 32, 16, 8, 4, 2, 5, 3))
# A trial with more elements is made only if there is no smaller one.
_MOST_TRIED_ELEMENTS = 2**20


@dataclass(frozen=True)
class TracedSource:
    """What another process of the run makes the op from."""

    live_target: LiveTarget
    has_several_results: bool

    def op(self) -> Op:
        binding = self.live_target.kernel
        assert binding and binding.limits.inputs
        return TracedOp(
            binding.op, binding.limits.inputs, TorchReference(self.live_target), self.has_several_results
        )


class _Trials:
    def __init__(self, inputs: Inputs, reference: TorchReference) -> None:
        self._inputs, self._reference = inputs, reference
        self._ranks = dict.fromkeys(inputs.variadic, 1)
        self._names = inputs.names(self._ranks)

    def _calls(self, dtype: str, fixed: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """With `fixed` lengths and arguments, and the least of the other listed sizes."""
        least = {name: next((n for n in sizes if n > 1), sizes[0]) for name, sizes in self._inputs.sizes}
        tried = (dict(zip(self._names, itertools.cycle(lengths))) | least for lengths in _TRIED_LENGTHS)
        smallest = dict.fromkeys(self._names, 1) | {name: sizes[0] for name, sizes in self._inputs.sizes}
        small = [own | fixed for own in tried if self._elements(own | fixed) <= _MOST_TRIED_ELEMENTS]
        examples = (
            catalogue.grammar().example(self._inputs, dtype, own) for own in small or [smallest | fixed]
        )
        return filter(None, examples)

    def _elements(self, lengths: Mapping[str, Any]) -> int:
        sizes = Sizes({**lengths, **dict(self._inputs.rows[0][1] if self._inputs.rows else ())}, self._ranks)
        with suppress(ArithmeticError):
            return sum(math.prod(sizes.shape_of(tensor)) for tensor in self._inputs.tensors)
        return 0

    def first(self, dtype: str, fixed: dict[str, Any]) -> tuple[dict[str, Any], Trace] | None:
        """The first call that the reference takes. Raises `UsageError` if it raises for all."""
        error = None
        for args in self._calls(dtype, fixed):
            try:
                return args, self._reference.trace(args)
            except Raised as raised:
                sizes = ", ".join(f"{name}={length}" for name, length in named_lengths(self._inputs, args))
                stated = "".join(
                    f", {name}={args[name]!r}" for name, _ in self._inputs.args if not self._inputs.rows
                )
                error = error or UsageError(
                    f"{raised}\n  It was called in {dtype}{sizes and ', '}{sizes}{stated}."
                )
            except Invalid:
                continue
        if error:
            raise error
        return None

    def squared(self, args: Mapping[str, Any], trace: Trace) -> tuple[str, ...]:
        shapes = {view.shape for step in trace.steps for view in step.results}
        lengths = named_lengths(self._inputs, args)
        others = [length for _, length in lengths]
        return tuple(name for name, n in lengths if any(shape.count(n) > others.count(n) for shape in shapes))

    def looped(self, dtype: str, args: Mapping[str, Any], trace: Trace) -> Iterator[str]:
        lengths = dict(named_lengths(self._inputs, args))
        if self._inputs.rows or self._inputs.fewest_elements > _MOST_TRIED_ELEMENTS:
            return
        for name in (name for name in lengths if name not in self._inputs.listed):
            with suppress(UsageError):
                longer = self.first(dtype, lengths | {name: 2 * lengths[name]})
                if longer and len(longer[1].steps) >= len(trace.steps) + lengths[name]:
                    yield name


def _tried(inputs: Inputs, has_stated_dtypes: bool, reference: TorchReference) -> tuple[Inputs, list[Trace]]:
    trials, found, errors = _Trials(inputs, reference), {}, []
    for dtype in inputs.dtypes:
        try:
            if first := trials.first(dtype, {}):
                found[dtype] = first
        except UsageError as error:
            errors.append(error)
    if errors and (has_stated_dtypes or not found):
        raise errors[0]
    if not found:
        raise UsageError(
            f"no call fits: a tensor may have {MAX_ELEMENTS:,} elements, and its values must fit its shape."
        )
    dtype, (args, trace) = next(iter(found.items()))
    listed = () if inputs.rows else (*inputs.listed.items(), *inputs.args)
    others = [
        trials.first(dtype, {name: value}) for name, choices in listed if choices[1:] for value in choices
    ]
    tensors = (
        replace(t, takes_minus_infinity=not t.values and are_logits(trace, t.name)) for t in inputs.tensors
    )
    learnt = replace(
        inputs,
        tensors=tuple(tensors),
        dtypes=tuple(found),
        squared=trials.squared(args, trace),
        looped=tuple(trials.looped(dtype, args, trace)),
    )
    return learnt, [trace, *(other[1] for other in others if other)]


def registered(live_target: LiveTarget) -> Binding:
    """Adds the kernel's op to the catalogue, and gives its binding as the trials have left it.

    Raises `UsageError` if the reference raises for every call with some stated size, argument or dtype.
    """
    binding = live_target.kernel
    assert binding and binding.limits.inputs
    with closing(TorchReference(live_target)) as reference:
        inputs, traces = _tried(binding.limits.inputs, not binding.limits.mixed, reference)
    is_nested = any(trace.form == "nested" for trace in traces)
    binding = replace(
        binding,
        limits=replace(binding.limits, inputs=inputs, dtypes=inputs.dtypes),
        is_nested=is_nested or any(tensor.is_optional for tensor in inputs.tensors),
    )
    has_several = binding.is_nested or any(len(trace.results) > 1 for trace in traces)
    catalogue.load(TracedSource(replace(live_target, kernel=binding), has_several))
    return binding
