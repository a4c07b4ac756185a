"""Features: the ways in which a case differs from the plainest one.

The features that a shrunk case still needs are its trigger. A stronger feature implies the weaker
ones (an infinity is also huge, and large), so a trigger matches every case that has at least as
much. The names are stored in corpora and hashed into ids: changing one needs a migration.
"""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np

from fuzzops.core import batching, catalogue, changing_number, probes
from fuzzops.core.case import CHANNELS_LAST_UPSTREAM, STRIDED_UPSTREAM, Case
from fuzzops.core.compile_options import CompileOptions
from fuzzops.core.dtypes import FORMATS, RANGES, Array, wide
from fuzzops.core.limits import Limits
from fuzzops.core.op import REQUIRED, Parameter
from fuzzops.core.tensor import CONJUGATE, NEGATIVE, Tensor, channels_last

GRADIENT = "gradient of "
LOW_RANKS = frozenset({"rank 2+", "rank 3+"})
LATER_RESULT = "backward from a later result"
CHANNELS_LAST, PASSED_TWICE = "a channels-last tensor", "one tensor passed twice"
LAZY_VIEWS = {CONJUGATE: "a conjugate view", NEGATIVE: "a negative view"}
PLACED = frozenset({"NaN", "a strided view"})
"""The features of which a trigger may say in which input they are, as "NaN in other"."""
# A magnitude between this and its inverse is neither large nor small.
_ORDINARY = 16
HUGE_INTEGER = 2**15
"""The least that 16 bits with a sign cannot hold."""
# Kernels have their own code for low ranks, and often none for high ones.
_RANKS = (2, 3, 5, 7)
# Enough elements for a vector, for a block of threads, and for a loop to be split among threads.
_SIZES = (8, 256, 2**17)

_DTYPES: dict[str, tuple[str, ...]] = {
    "float32": (),
    "float64": ("float64",),
    "float16": ("half precision",),
    "bfloat16": ("half precision", "bfloat16"),
    "int32": ("integers",),
    "int64": ("integers", "int64"),
    "int8": ("integers", "narrow integers"),
    "int16": ("integers", "narrow integers", "int16"),
    "uint8": ("integers", "narrow integers", "unsigned integers"),
    "uint16": ("integers", "narrow integers", "unsigned integers", "uint16"),
    "uint32": ("integers", "unsigned integers"),
    "uint64": ("integers", "int64", "unsigned integers"),
    "complex64": ("complex numbers",),
    "complex128": ("complex numbers", "float64"),
    "bool": ("integers", "narrow integers", "bool"),
    "float8_e4m3fn": ("float8",),
    "float8_e5m2": ("float8", "float8_e5m2"),
}
_DTYPE_CLASSES = frozenset(name for names in _DTYPES.values() for name in names)


class Feature(NamedTuple):
    """What the rules need to know about a feature. A trigger stores only the name: see `feature`."""

    name: str
    kind: Literal[
        "values", "dtype", "rank", "size", "layout", "gradient", "probe", "invalid", "place", "other"
    ]
    implies: str = ""
    """The next weaker feature, which a title then need not name."""
    is_edge: bool = False
    """Whether only a corner case has it, which makes a wrong result less severe."""
    is_incidental: bool = False
    """Whether a slight inaccuracy may first show with it by chance."""
    group: str = ""
    """Findings whose triggers have features of one group may well have one cause."""
    is_a_sign: bool = False
    """Whether it says that an argument is negative."""
    is_a_count: bool = False
    """Whether it says how many tensors are given, or that a number stands for one."""


# Those with a group stand in the order of how much they say about a cause.
_LISTED = (
    Feature(probes.STRIDED_OUT, "probe", probes.OUT, group="out= a view"),
    Feature(probes.TRANSPOSED_OUT, "probe", probes.OUT, group="out= a view"),
    Feature(probes.CHANNELS_LAST_OUT, "probe", probes.TRANSPOSED_OUT, group="out= a view"),
    *(Feature(probe, "probe", probes.OUT, group="out= a lazy view") for probe in probes.LAZY_OUTS),
    *(Feature(probe, "probe", probes.OUT, group="out= an input") for probe in probes.INPUT_OUTS),
    Feature(probes.OUT, "probe", group="out="),
    Feature(probes.LARGER_CALL, "probe", probes.ANOTHER_CALL),
    Feature(probes.LARGER_BATCH, "probe", probes.ANOTHER_CALL),
    Feature(CHANNELS_LAST_UPSTREAM, "other", STRIDED_UPSTREAM),
    Feature(probes.FORWARD_OVER_REVERSE, "probe", probes.SECOND_DERIVATIVE),
    Feature(probes.FORWARD_OVER_FORWARD, "probe", probes.SECOND_DERIVATIVE),
    Feature(batching.UNBATCHED, "probe"),
    Feature(batching.LATER_AXIS, "probe"),
    Feature("rank 7+", "rank", "rank 5+", is_incidental=True, group="a high rank"),
    *(Feature(name, "other", group="a lazy view") for name in LAZY_VIEWS.values()),
    Feature(PASSED_TWICE, "other", group=PASSED_TWICE),
    Feature("a storage offset", "layout", group="a view"),
    Feature("a strided view", "layout", group="a view"),
    Feature(probes.IN_PLACE, "probe", group=probes.IN_PLACE),
    Feature("an empty tensor", "other", is_edge=True, group="an empty tensor"),
    Feature("a 0-d tensor", "other", group="a 0-d tensor"),
    Feature("mixed dtypes", "other", group="mixed dtypes"),
    Feature("NaN", "values", is_edge=True, group="NaN or infinity"),
    Feature("infinity", "values", "huge values", is_edge=True, group="NaN or infinity"),
    Feature("huge values", "values", "large values", is_edge=True, group="extreme values"),
    Feature(
        "tiny values", "values", "small values", is_edge=True, is_incidental=True, group="extreme values"
    ),
    Feature("large values", "values", is_incidental=True),
    Feature("small values", "values", is_incidental=True),
    Feature("negative values", "values", is_incidental=True),
    Feature("zero", "values", is_incidental=True),
    Feature("a transposed view", "layout", "a strided view"),
    Feature(CHANNELS_LAST, "layout", "a transposed view"),
    Feature("an expanded view", "layout", "a strided view"),
    Feature("rank 2+", "rank", is_incidental=True),
    Feature("rank 3+", "rank", is_incidental=True),
    Feature("rank 5+", "rank", is_incidental=True),
    Feature("8+ elements", "size", is_incidental=True),
    Feature("256+ elements", "size", "8+ elements", is_incidental=True),
    Feature("131072+ elements", "size", "256+ elements", is_incidental=True),
    *(Feature(name, "other", weaker) for weaker, name in pairwise(changing_number.FEATURES)),
    Feature("bfloat16", "dtype", "half precision"),
    Feature("int64", "dtype", "integers"),
    Feature("narrow integers", "dtype", "integers"),
    Feature("unsigned integers", "dtype", "integers"),
    Feature("int16", "dtype", "narrow integers"),
    Feature("bool", "dtype", "narrow integers"),
)
_BY_NAME = {listed.name: listed for listed in _LISTED}
_NEGATIVE, _HUGE, _REPEATED = "negative ", "huge ", "repeated "


@lru_cache(maxsize=4096)
def feature(name: str) -> Feature:
    """The record for a stored name. Nothing else reads a name, of which some have a parameter's in them."""
    if name in _BY_NAME:
        return _BY_NAME[name]
    if (unplaced := name.partition(" in ")[0]) in PLACED:
        return Feature(name, "place", unplaced)
    if name.startswith(GRADIENT):
        return Feature(name, "gradient")
    if name.startswith(probes.INVALID):
        return Feature(name, "invalid", is_edge=True, group=name)
    if name.rpartition(": ")[2] in _DTYPE_CLASSES:
        return Feature(name, "dtype")
    for prefix in (_NEGATIVE, _HUGE, _REPEATED):
        if name.startswith(prefix):
            weaker = name.removeprefix(prefix)
            return Feature(name, "other", weaker, is_edge=prefix == _HUGE, is_a_sign=prefix == _NEGATIVE)
    return Feature(name, "other", is_a_count=name.startswith(("scalar ", "2+ ", "3+ ")))


def placed(name: str, holder: str) -> str:
    return f"{name} in {holder}"


class Layout(NamedTuple):
    """How a tensor lies in its storage. Axes of length 1 do not count."""

    has_offset: bool = False
    is_expanded: bool = False
    is_transposed: bool = False
    is_stepped: bool = False
    """The elements along its last axis are no neighbours."""
    is_sliced: bool = False
    """Its first axis spans more storage than it has elements."""


def layout_of(tensor: Tensor) -> Layout:
    if tensor.strides is None:
        return Layout()
    axes = [(stride, size) for stride, size in zip(tensor.strides, tensor.shape, strict=True) if size > 1]
    steps = [stride for stride, _ in axes if stride]
    return Layout(
        has_offset=bool(tensor.offset),
        is_expanded=len(steps) < len(axes),
        is_transposed=steps != sorted(steps, reverse=True),
        is_stepped=bool(axes) and axes[-1][0] > 1,
        is_sliced=bool(axes) and math.prod(axes[0]) > tensor.size,
    )


def value_classes(values: Array, dtype: str) -> dict[str, Array]:
    """Where `values` has each kind of value that is not ordinary and positive."""
    with np.errstate(all="ignore"):
        size = np.abs(wide(values))
    # float64 has the limits of float32 here, so that a case keeps its features when it is narrowed.
    form = FORMATS.get("float32" if dtype in ("float64", "complex128") else dtype)
    huge = size > (math.sqrt(form.max) if form else min(RANGES[dtype][1] // 2, HUGE_INTEGER))
    classes = {"huge values": huge, "large values": huge | (size > _ORDINARY)}
    if form:
        tiny, small = ((size < limit) & (size > 0) for limit in (math.sqrt(form.tiny), 1 / _ORDINARY))
        classes = {"NaN": np.isnan(size), "infinity": np.isinf(size), **classes}
        classes |= {"tiny values": tiny, "small values": small}
    return classes | {"zero": size == 0, "negative values": values.real < 0}


def _of_values(values: Array, dtype: str) -> list[str]:
    if dtype == "bool":
        return [] if values.all() else ["zero"]
    return [name for name, where in value_classes(values, dtype).items() if where.any()]


def of_tensors_values(case: Case) -> set[str]:
    found = {name for tensor in case.tensors.values() for name in _of_values(tensor.values, tensor.dtype)}
    return found | {"negative indices"} if "negative values" in found else found


def _of_layout(tensor: Tensor) -> Iterator[str]:
    if tensor.strides is None:
        return
    layout = layout_of(tensor)
    if layout.has_offset:
        yield "a storage offset"
    if layout.is_expanded:
        yield "an expanded view"
    if layout.is_transposed:
        yield "a transposed view"
        if tensor.strides == channels_last(tensor.shape):
            yield CHANNELS_LAST
    # Odd strides on axes of length 1 count too: kernels tell memory formats by them.
    if tensor.strides != tuple(math.prod(tensor.shape[axis + 1 :]) for axis in range(tensor.ndim)):
        yield "a strided view"


def _of_tensor(parameter: Parameter, tensor: Tensor) -> Iterator[str]:
    yield from _of_layout(tensor)
    if tensor.lazy:
        yield LAZY_VIEWS[tensor.lazy]
    if parameter.default is not REQUIRED:
        yield parameter.name
    if tensor.requires_grad:
        yield GRADIENT + parameter.name
    if not tensor.size:
        yield "an empty tensor"
    yield from (f"rank {rank}+" for rank in _RANKS if tensor.ndim >= rank)
    yield from (f"{size}+ elements" for size in _SIZES if math.prod(filter(None, tensor.shape)) >= size)
    if parameter.role != "selector":
        yield from _DTYPES[tensor.dtype]
        yield from _of_values(tensor.values, tensor.dtype)
    elif tensor.dtype != "bool":
        if tensor.dtype == "int32":
            yield "int32 indices"
        if (tensor.values < 0).any():
            yield "negative indices"


def _of_key(item: Any) -> Iterator[str]:
    """What one member of an index expression is."""
    if isinstance(item, Tensor):
        yield "a mask" if item.dtype == "bool" else "a tensor"
    elif isinstance(item, tuple):
        if any(bound is not None for bound in item):
            yield "a slice"
        if item[-1] not in (None, 1):
            yield "a step"
    else:
        yield "an integer" if isinstance(item, int) else str(item)


def _of_argument(parameter: Parameter, value: Any, dtype: str, rank: int) -> Iterator[str]:
    name = parameter.name
    if value == parameter.default or (value is None and parameter.default is REQUIRED):
        return
    if isinstance(value, str) and parameter.role != "dtype":
        yield f"{name}={value}"
    elif parameter.default is not REQUIRED:
        yield name
    if parameter.role == "dtype":
        yield from (f"{name}: {kind}" for kind in _DTYPES.get(value, ()))
    elif parameter.role == "selector" and isinstance(value, tuple):
        yield from (f"{kind} in {name}" for item in value for kind in _of_key(item))
    elif isinstance(value, tuple) and any(isinstance(item, Tensor) for item in value):
        yield from (f"{count}+ {name}" for count in (2, 3) if len(value) >= count)
    elif parameter.role == "scalar" and isinstance(value, (int, float)):
        if parameter.default is REQUIRED:
            yield f"scalar {name}"
        yield from _of_values(np.array(float(value)), dtype)
    else:
        numbers = [item for item in (value if isinstance(value, tuple) else (value,)) if type(item) is int]
        if any(number < 0 for number in numbers):
            yield _NEGATIVE + name
        if type(value) is int and not value and parameter.default is REQUIRED and not parameter.role:
            yield f"zero {name}"
        if parameter.role == "axis" and len({number % max(rank, 1) for number in numbers}) < len(numbers):
            yield _REPEATED + name
        if any(abs(number) >= HUGE_INTEGER for number in numbers):
            yield _HUGE + name


def _of_compile_options(compile_options: CompileOptions) -> Iterator[str]:
    if compile_options.stored:
        yield "weights"
    if compile_options.dynamic:
        yield "dynamic shapes"
    for option, value, _ in compile_options.choices:
        if isinstance(value, tuple):
            yield from (f"{option}={name}" for name in value)
        elif type(value) is int:
            yield option
        else:
            # Which axis a placement names is chance.
            yield f"{option}={re.sub(r' -?[0-9]+$', '', str(value))}"


def _of_out(case: Case) -> Iterator[str]:
    """The other probes that describe the case's `out=` too."""
    if case.probe == probes.CHANNELS_LAST_OUT:
        yield probes.TRANSPOSED_OUT
    if case.probe in probes.INPUT_OUTS and (written := probes.written_input(case)):
        yield from (probe for probe, name in probes.input_outs(case).items() if name == written)
        if case.tensors[written].strides is not None:
            yield probes.STRIDED_OUT
        if layout_of(case.tensors[written]).is_transposed:
            yield probes.TRANSPOSED_OUT


def features(case: Case) -> frozenset[str]:
    op = catalogue.op_of(case)
    found = {
        probes.variant_of(case.probe),
        *(batching.features(case) if probes.variant_of(case.probe) == probes.VMAP else [case.probe]),
        case.guard,
        *_of_compile_options(case.compile_options),
        *changing_number.features(case),
    } - {""}
    if case.seeds_later_results:
        found.add(LATER_RESULT)
    found.update(_of_out(case))
    if case.twins:
        found.add(PASSED_TWICE)
    dtype = op.dtype_of(case.args)
    rank = next((tensor.ndim for tensor in case.tensors.values()), 0)
    for name, tensor in (passed := case.passed).items():
        found.update(own := set(_of_tensor(op.parameter(name), tensor)))
        if len(passed) > 1 and name in op.parameters and not case.is_graph:
            found.update(placed(given, name) for given in own & PLACED)
    for name, value in case.args.items():
        if not isinstance(value, Tensor):
            found.update(_of_argument(op.parameters[name], value, dtype, rank))
    data = [tensor for name, tensor in case.tensors.items() if op.parameter(name).role != "selector"]
    if len({tensor.dtype for tensor in data}) > 1 and op.broadcasts:
        found.add("mixed dtypes")
    if data and not any(tensor.ndim for tensor in data):
        found.add("a 0-d tensor")
    if op.broadcasts and len({tensor.shape for tensor in case.tensors.values() if tensor.ndim}) > 1:
        found.add("broadcasting")
    return frozenset(found)


def fixed_by(limits: Limits, case: Case) -> frozenset[str]:
    """The features that `case` has only because the kernel takes nothing else."""
    op = catalogue.op_of(case)
    dtype, rank = op.dtype_of(case.args), next((tensor.ndim for tensor in case.tensors.values()), 0)
    found = {
        fixed
        for name, value in limits.fixed
        for fixed in _of_argument(op.parameters[name], value, dtype, rank)
    }
    found |= {f"rank {least}+" for least in _RANKS if least <= min(limits.ranks, default=0)}
    if inputs := limits.inputs:
        lone = (name for name, choices in inputs.args if len(choices) == 1 or inputs.rows)
        found.update(*(_of_argument(op.parameters[name], case.args[name], dtype, rank) for name in lone))
        fixed = (tensor for tensor in inputs.tensors if not any(axis.is_variadic for axis in tensor.axes))
        found |= {f"rank {least}+" for tensor in fixed for least in _RANKS if least <= len(tensor.axes)}
        found |= {f"{size}+ elements" for size in _SIZES if size <= inputs.fewest_elements}
        for tensor in (tensor for tensor in inputs.tensors if len(tensor.dtypes) == 1):
            found |= {"int32 indices"} if tensor.is_selector else set(_DTYPES[tensor.dtypes[0]])
    if limits.dtypes:
        found |= set.intersection(*(set(_DTYPES[name]) for name in limits.dtypes))
    return frozenset(found)
