"""A case: concrete tensors and the calls made on them, as plain data."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.compile_options import NO_COMPILE_OPTIONS, CompileOptions
from fuzzops.core.dtypes import Array
from fuzzops.core.tensor import Shape, Tensor, channels_last, every_other

STRIDED_UPSTREAM, CHANNELS_LAST_UPSTREAM = "a strided upstream gradient", "a channels-last upstream gradient"
UPSTREAM_LAYOUTS = (STRIDED_UPSTREAM, CHANNELS_LAST_UPSTREAM)
"""The probes that only change how the case's own data is laid out."""

FIRST_RESULT = (0,)
# Each result starts so many places further into the upstream pattern than the one before. It is a prime
# that is the length of no pattern, and not 1, with which the results' gradients would be a symmetric matrix.
_UPSTREAM_SHIFT = 17


@dataclass(frozen=True)
class Ref:
    """An argument that is one of the case's tensors."""

    name: str


@dataclass(frozen=True)
class Call:
    op: str
    args: Mapping[str, Any]
    """Each is a `Ref`, None, a bool, a number, a string, or a tuple of these."""
    results: tuple[str, ...] = ()
    """In a graph, the names by which later calls refer to its results."""
    in_place: bool = False
    """In a graph: it has no results, and writes to its first tensor."""
    seeded: tuple[int, ...] = FIRST_RESULT
    """The positions of the results that get an upstream gradient. One past the last is ignored."""

    @property
    def operands(self) -> dict[str, str]:
        """The tensor that each argument, or member of a tuple, refers to."""
        return {name: value.name for name, value in members(self.args).items() if isinstance(value, Ref)}

    @cached_property
    def twins(self) -> dict[str, str]:
        """Of a single call: each argument that is the very tensor of an earlier one, and that one."""
        return {argument: name for argument, name in self.operands.items() if argument != name}

    def bound(self, tensors: Mapping[str, Any]) -> dict[str, Any]:
        return with_members(self.args, {name: tensors[tensor] for name, tensor in self.operands.items()})


def members(args: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments with the members of each tuple in its stead: `tensors_0`, `tensors_1`."""
    found = {}
    for name, value in args.items():
        if type(value) is tuple:
            found.update({f"{name}_{place}": item for place, item in enumerate(value)})
        else:
            found[name] = value
    return found


def with_members(args: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`changes` may name arguments, and members of tuples."""
    changed = dict(args)
    for name, value in changes.items():
        if name in args:
            changed[name] = value
        else:
            owner, _, place = name.rpartition("_")
            changed[owner] = (*changed[owner][: int(place)], value, *changed[owner][int(place) + 1 :])
    return changed


class _Same:
    """A key that equals only that of the very same numbers, since 0.0 and -0.0 are equal."""

    def __init__(self, numbers: tuple[float, ...]) -> None:
        self.numbers = numbers

    def __hash__(self) -> int:
        return id(self.numbers)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.numbers is self.numbers


@lru_cache(maxsize=16)
def _pattern(upstream: _Same, dtype: str, place: int) -> Array:
    """One period of an upstream gradient, which the fills of a structure share."""
    pattern = dtypes.convert(upstream.numbers, dtype)
    if dtype in dtypes.COMPLEX:
        pattern.imag = np.roll(pattern.real, 1)
    return np.roll(pattern, -place * _UPSTREAM_SHIFT) if place else pattern


@dataclass(frozen=True, eq=False, init=False)
class Case:
    tensors: Mapping[str, Tensor]
    calls: tuple[Call, ...]
    upstream: tuple[float, ...] = ()
    """The gradient that flows into each seeded result, repeated to fill it. Empty: forward only.

    In a graph it flows only into outputs.
    """
    probe: str = ""
    """What is done besides the plain call: see `fuzzops.core.probes`."""
    outputs: tuple[str, ...] = ()
    """The tensors that a graph returns. Empty for a single call, which returns its results."""
    compile_options: CompileOptions = NO_COMPILE_OPTIONS
    guard: str = ""
    """What lies around its tensors: see `fuzzops.core.guards`."""

    def __init__(
        self,
        tensors: Mapping[str, Tensor],
        calls: tuple[Call, ...],
        upstream: tuple[float, ...] = (),
        probe: str = "",
        outputs: tuple[str, ...] = (),
        compile_options: CompileOptions = NO_COMPILE_OPTIONS,
        guard: str = "",
    ) -> None:
        own = self.__dict__
        own["tensors"], own["calls"], own["upstream"] = tensors, calls, upstream
        own["probe"], own["outputs"], own["compile_options"], own["guard"] = (
            probe,
            outputs,
            compile_options,
            guard,
        )

    @staticmethod
    def of(
        op: str,
        args: Mapping[str, Any],
        upstream: Sequence[float] = (),
        probe: str = "",
        *,
        seeded: tuple[int, ...] = FIRST_RESULT,
        guard: str = "",
    ) -> Case:
        """The case of one call, whose tensors are named after its parameters.

        An argument that is a `Ref` to an earlier one passes that tensor again.
        """
        tensors = {name: value for name, value in members(args).items() if isinstance(value, Tensor)}
        backward = any(tensor.requires_grad for tensor in tensors.values())
        refs = with_members(args, {name: Ref(name) for name in tensors})
        call = Call(op, refs, seeded=seeded if backward else FIRST_RESULT)
        return Case(tensors, (call,), tuple(upstream) if backward else (), probe, guard=guard)

    @property
    def is_graph(self) -> bool:
        return bool(self.outputs)

    @cached_property
    def op(self) -> str:
        """Of a graph its ops, joined by "+". A call in place ends in an underscore."""
        if not self.outputs:
            return self.calls[0].op
        return "+".join(call.op + "_" * call.in_place for call in self.calls)

    @cached_property
    def args(self) -> dict[str, Any]:
        """The arguments, with tensors in place of references.

        A graph is like one op whose arguments are its tensors, and as "2.dim" its calls' other arguments.
        """
        if not self.outputs:
            return self.bound(self.tensors)
        found: dict[str, Any] = dict(self.tensors)
        for place, call in enumerate(self.calls):
            for name, value in call.args.items():
                if not any(isinstance(member, Ref) for member in members({name: value}).values()):
                    found[f"{place}.{name}"] = value
        return found

    def bound(self, tensors: Mapping[str, Any]) -> dict[str, Any]:
        """A single call's arguments, with something else standing for each tensor."""
        if (call := self.calls[0]).twins:
            return call.bound(tensors)
        args = call.args
        if len(tensors) == len(self.tensors) and len(merged := {**args, **tensors}) == len(args):
            return merged
        return with_members(args, {name: tensors[name] for name in self.tensors})

    @property
    def twins(self) -> Mapping[str, str]:
        """As `Call.twins`. They have no entry in `tensors`, and add to the gradient of the one that has."""
        return {} if self.outputs else self.calls[0].twins

    @property
    def passed(self) -> Mapping[str, Tensor]:
        """`tensors`, and once more under each of its other names one that is passed twice."""
        if not self.twins:
            return self.tensors
        return {argument: self.tensors[name] for argument, name in self.calls[0].operands.items()}

    @cached_property
    def elements(self) -> int:
        return sum([tensor.values.size for tensor in self.tensors.values()])

    def _twins_kept(self, args: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Ref]:
        now = members(args)
        return {
            twin: Ref(name)
            for twin, name in self.twins.items()
            if twin not in changes
            and now.get(twin) is self.tensors[name]
            and isinstance(now.get(name), Tensor)
        }

    def changed(self, changes: Mapping[str, Any]) -> Case:
        """A twin follows its tensor, unless it is changed itself."""
        args = with_members(self.args, changes)
        if not self.outputs:
            if self.twins:
                args = with_members(args, self._twins_kept(args, changes))
            case = Case.of(
                self.op, args, self.upstream, self.probe, seeded=self.calls[0].seeded, guard=self.guard
            )
            kept = self.compile_options and self.compile_options.renamed(
                {name: name for name in case.tensors}
            )
            return replace(case, compile_options=kept) if kept else case
        calls = tuple(
            replace(call, args={name: args.get(f"{place}.{name}", old) for name, old in call.args.items()})
            for place, call in enumerate(self.calls)
        )
        tensors = {name: args[name] for name in self.tensors}
        backward = any(getattr(tensor, "requires_grad", False) for tensor in tensors.values())
        return replace(self, tensors=tensors, calls=calls, upstream=self.upstream if backward else ())

    def with_lengths(self, lengths: Sequence[int]) -> Case:
        """With a new length for each dynamic dimension. The values repeat to fill it."""
        changed: dict[str, Tensor] = {}
        for dimension, length in zip(self.compile_options.dynamic, lengths, strict=True):
            for name, axis in dimension.axes:
                tensor = changed.get(name, self.tensors[name])
                if tensor.shape[axis]:
                    values = tensor.values.take(np.arange(length) % tensor.shape[axis], axis)
                else:
                    shape = (*tensor.shape[:axis], length, *tensor.shape[axis + 1 :])
                    values = np.zeros(shape, tensor.values.dtype)
                changed[name] = replace(tensor, values=values, strides=None, offset=0)
        return self.changed(changed)

    def example(self) -> Case:
        """The case that its program is built with."""
        return self.with_lengths([dimension.first for dimension in self.compile_options.dynamic])

    def forward_only(self) -> Case:
        return self.changed({name: tensor.untracked() for name, tensor in self.tensors.items()})

    def with_probe(self, probe: str, guard: str) -> Case:
        return Case(self.tensors, self.calls, self.upstream, probe, self.outputs, self.compile_options, guard)

    def in_float64(self) -> Case:
        """Itself, if it has no narrower floats."""
        wide = {
            name: replace(tensor, dtype="float64", values=tensor.values.astype(np.float64))
            for name, tensor in self.tensors.items()
            if tensor.dtype in dtypes.FLOATS and tensor.dtype != "float64"
        }
        return self.changed(wide) if wide else self

    @property
    def seeded(self) -> dict[int, int]:
        """The results that get an upstream gradient: each one's position in the case, and in its call."""
        if not self.outputs:
            return {place: place for place in self.calls[0].seeded}
        places = {
            name: place
            for call in self.calls
            for place, name in enumerate(call.results)
            if place in call.seeded
        }
        return {position: places[name] for position, name in enumerate(self.outputs) if name in places}

    def seeded_floats(self, outputs: Sequence[Tensor]) -> list[int]:
        """Of a single call: the positions of the seeded results that are among `outputs`, and are floats."""
        places = self.calls[0].seeded
        return [place for place in places if place < len(outputs) and outputs[place].dtype in dtypes.FORMATS]

    @property
    def differentiated(self) -> list[str]:
        """The names of the inputs that ask for a gradient."""
        return [name for name, tensor in self.tensors.items() if tensor.requires_grad]

    @property
    def seeds_later_results(self) -> bool:
        return bool(self.upstream) and any(call.seeded != FIRST_RESULT for call in self.calls)

    def with_seeded(self, seeded: Sequence[tuple[int, ...]]) -> Case:
        """With these positions for each of its calls."""
        calls = (replace(call, seeded=places) for call, places in zip(self.calls, seeded, strict=True))
        return replace(self, calls=tuple(calls))

    def upstream_tensor(self, shape: Shape, dtype: str, place: int = 0) -> Tensor:
        """For the result at `place` among those of its call."""
        pattern, size = _pattern(_Same(self.upstream), dtype, place), math.prod(shape)
        repeated = pattern if size <= len(pattern) else pattern[None].repeat(-(-size // len(pattern)), 0)
        values = repeated.reshape(-1)[:size].reshape(shape).copy()
        if self.probe not in UPSTREAM_LAYOUTS or values.size < 2:
            return Tensor(dtype, values)
        return Tensor(
            dtype, values, (every_other if self.probe == STRIDED_UPSTREAM else channels_last)(shape)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Case, (
            self.tensors,
            self.calls,
            self.upstream,
            self.probe,
            self.outputs,
            self.compile_options,
            self.guard,
        )
