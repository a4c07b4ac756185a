"""A case: concrete tensors and the calls made on them, as plain data."""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.compile_options import NO_COMPILE_OPTIONS, CompileOptions
from fuzzops.core.dtypes import Array

Shape = tuple[int, ...]

MAX_ELEMENTS = 2**24
"""The most elements that a tensor, its storage or a result may have."""

# What lies in the gaps of a view. It is unlike the values that shrinking prefers, so a kernel that
# ignores strides keeps failing as its case shrinks.
GAP_VALUE = 7

STRIDED_UPSTREAM, CHANNELS_LAST_UPSTREAM = "a strided upstream gradient", "a channels-last upstream gradient"
UPSTREAM_LAYOUTS = (STRIDED_UPSTREAM, CHANNELS_LAST_UPSTREAM)
"""The probes that only change how the case's own data is laid out."""

CONJUGATE, NEGATIVE = "conjugate", "negative"
LAZY_DTYPES = {CONJUGATE: dtypes.COMPLEX, NEGATIVE: ("float16", "float32", "float64")}
"""The lazy views, and the dtypes that have each. A negative one is the imaginary part of a conjugate one."""

FIRST_RESULT = (0,)
# Each result starts so many places further into the upstream pattern than the one before. It is a prime
# that is the length of no pattern, and not 1, with which the results' gradients would be a symmetric matrix.
_UPSTREAM_SHIFT = 17


def strides_for(shape: Shape, order: Sequence[int], steps: Sequence[int]) -> Shape:
    """Strides, in elements, with the axes laid out from outermost to innermost as in `order`.

    `steps[axis]` is 1 for a dense axis, more for a sliced one and 0 for an expanded one.
    """
    strides = [0] * len(shape)
    extent = 1
    for axis in reversed(order):
        if steps[axis]:
            strides[axis] = extent * steps[axis]
            extent = strides[axis] * max(shape[axis], 1)
    return tuple(strides)


def dense_strides(shape: Shape) -> Shape:
    return strides_for(shape, range(len(shape)), [1] * len(shape))


def every_other(shape: Shape) -> Shape:
    """The strides of the plainest strided view, which skips every other element of the last axis."""
    return strides_for(shape, range(len(shape)), [1] * (len(shape) - 1) + [2])


def channels_last(shape: Shape) -> Shape | None:
    """The dense strides with the second axis innermost. Only images and volumes with elements have them."""
    if len(shape) not in (4, 5) or not all(shape):
        return None
    return strides_for(shape, [0, *range(2, len(shape)), 1], [1] * len(shape))


def storage_size(shape: Shape, strides: Shape, offset: int) -> int:
    return offset + 1 + sum(map(operator.mul, shape, strides)) - sum(strides)


@dataclass(frozen=True, eq=False, init=False)
class Tensor:
    """A tensor's values and how they lie in memory.

    `values` has the tensor's shape, whatever its layout; bfloat16 values are held as float32.
    `strides` and `offset` count elements. With `strides=None` the tensor is contiguous and owns
    its storage.
    """

    dtype: str
    values: Array
    strides: Shape | None = None
    offset: int = 0
    requires_grad: bool = False
    lazy: str = ""
    """The lazy view that it is, if its dtype has that. Such a view conjugates or negates what it reads
    from memory, and `values` are what comes of that. A framework without them holds `values`."""

    def __init__(
        self,
        dtype: str,
        values: Array,
        strides: Shape | None = None,
        offset: int = 0,
        requires_grad: bool = False,
        lazy: str = "",
    ) -> None:
        # A frozen dataclass's own takes twice as long, and a case needs ten tensors on its way.
        own = self.__dict__
        own["dtype"], own["values"], own["strides"] = dtype, values, strides
        own["offset"], own["requires_grad"] = offset, requires_grad
        if lazy and dtype in LAZY_DTYPES[lazy]:
            own["lazy"] = lazy

    @property
    def shape(self) -> Shape:
        return self.values.shape

    @property
    def ndim(self) -> int:
        return self.values.ndim

    @property
    def size(self) -> int:
        return self.values.size

    @cached_property
    def in_memory(self) -> Tensor:
        """The tensor of which this is a lazy view."""
        if not self.lazy:
            return self
        values = np.array((np.conjugate if self.lazy == CONJUGATE else np.negative)(self.values), order="C")
        return Tensor(self.dtype, values, self.strides, self.offset, self.requires_grad)

    def storage(self) -> Array:
        """A new flat array that holds the values at this tensor's strides and offset."""
        if self.strides is None:
            return self.values.flatten()
        storage = np.empty(storage_size(self.shape, self.strides, self.offset), self.values.dtype)
        storage.fill(GAP_VALUE)
        self._view(storage)[...] = self.values
        return storage

    def numpy(self) -> Array:
        """A new array with this tensor's values and layout."""
        return self.values.copy() if self.strides is None else self._view(self.storage())

    def gaps(self) -> Array:
        """The places in the storage that hold none of the tensor's elements."""
        if self.strides is None:
            return np.zeros(0, np.int64)
        unused = np.ones(storage_size(self.shape, self.strides, self.offset), bool)
        self._view(unused)[...] = False
        return unused.nonzero()[0]

    @property
    def overlaps(self) -> bool:
        return any(not step and size > 1 for step, size in zip(self.strides or (), self.shape, strict=False))

    def same_as(self, other: Tensor) -> bool:
        """Whether the dtypes, shapes and values are equal. All NaNs are, and so are the two zeros."""
        ours, theirs = self.values, other.values
        if self.dtype != other.dtype or ours.shape != theirs.shape:
            return False
        return ours.tobytes() == theirs.tobytes() or np.array_equal(ours, theirs, equal_nan=True)

    def _view(self, storage: Array) -> Array:
        strides = [stride * storage.itemsize for stride in self.strides or ()]
        return np.ndarray(self.shape, storage.dtype, storage, self.offset * storage.itemsize, strides)

    def with_values(self, values: Array) -> Tensor:
        """The same layout around other values. Along an expanded axis the first of them is kept."""
        if self.strides is not None and 0 in self.strides:
            first = tuple(slice(None) if stride else slice(1) for stride in self.strides)
            kept, values = values[first], np.empty(values.shape, values.dtype)
            values[...] = kept
        return Tensor(self.dtype, values, self.strides, self.offset, self.requires_grad, self.lazy)

    def untracked(self) -> Tensor:
        return Tensor(self.dtype, self.values, self.strides, self.offset, False, self.lazy)

    def __reduce__(self) -> tuple[Any, ...]:
        # NumPy 1 cannot read the pickles of NumPy 2, and a worker may have either.
        values = self.values
        carried = self.dtype, values.shape, _code_of(values.dtype), values.tobytes()
        if self.strides is None and not (self.requires_grad or self.lazy):
            return _received, carried
        return _received, (*carried, self.strides, self.offset, self.requires_grad, self.lazy)


# A string that recurs is pickled once for a whole batch.
_code_of, _dtype_of = cache(operator.attrgetter("str")), cache(np.dtype)


def _received(dtype: str, shape: Shape, code: str, data: bytes, *rest: Any) -> Tensor:
    values: Array = np.ndarray(shape, _dtype_of(code), data)
    return Tensor(dtype, values, *rest) if rest else Tensor(dtype, values)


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
