"""Takes features away from a case: probes, layouts, arguments, gradients and special values."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzops.core import batching, catalogue, dtypes
from fuzzops.core.case import FIRST_RESULT, Case
from fuzzops.core.dtypes import FORMATS
from fuzzops.core.edit import data_tensors, relaid
from fuzzops.core.features import features, value_classes
from fuzzops.core.op import REQUIRED, Parameter
from fuzzops.core.probes import CHANNELS_LAST_OUT, INPUT_OUTS, STRIDED_OUT, TRANSPOSED_OUT, VMAP, variant_of
from fuzzops.core.tensor import Tensor, channels_last, every_other, strides_for
from fuzzops.shrink.shapes import one_cut, shorter_tuples

# Searches that grow with the rank or the lengths are cut off, since most of what they offer is not valid.
_MOST_RANK_TO_SWAP, _MOST_CUTS_FOR_A_DEFAULT = 5, 40
# Up to so many arguments go back to their defaults together. More do only if all do.
_MOST_DEFAULTS_AT_ONCE = 2
# Where a number is likely to start failing: a vector's length, and the ends of 16 and of 32 bits.
_THRESHOLDS = (2**4, 2**15, 2**31, 2**32)
# From here on, going down by one would take too many steps.
_LEAST_TO_ONLY_HALVE = 2**15


def _parameter(case: Case, name: str) -> Parameter:
    return catalogue.op_of(case).parameter(name)


def _asking(case: Case, names: set[str]) -> Case:
    return case.changed({n: replace(t, requires_grad=n in names) for n, t in case.tensors.items()})


def simpler_probe(case: Case) -> Iterator[Case]:
    if case.probe:
        plainest = variant_of(case.probe)
        between = batching.simpler_probes(case) if plainest == VMAP != case.probe else ()
        yield from (replace(case, probe=probe) for probe in ("", plainest, *between) if probe != case.probe)
    if case.probe == CHANNELS_LAST_OUT or case.probe in INPUT_OUTS:
        # It may be only the layout of `out=` that matters.
        found = features(case)
        yield from (replace(case, probe=probe) for probe in (STRIDED_OUT, TRANSPOSED_OUT) if probe in found)


def no_twins(case: Case) -> Iterator[Case]:
    """An equal tensor in place of one that is passed again."""
    for twin, name in case.twins.items():
        yield (apart := case.changed({twin: case.tensors[name]}))
        # `out=` was both arguments, and is now either.
        if case.probe in INPUT_OUTS:
            yield from (replace(apart, probe=probe) for probe in INPUT_OUTS if probe != case.probe)


def no_lazy_views(case: Case) -> Iterator[Case]:
    plain = {name: replace(tensor, lazy="") for name, tensor in case.tensors.items() if tensor.lazy}
    if len(plain) > 1:
        yield case.changed(plain)
    yield from (case.changed({name: tensor}) for name, tensor in plain.items())


def no_guard(case: Case) -> Iterator[Case]:
    if case.guard:
        yield replace(case, guard="")


def fewer_gradients(case: Case) -> Iterator[Case]:
    asked = {name for name, tensor in case.tensors.items() if tensor.requires_grad}
    if asked:
        yield _asking(case, set())
        yield from (_asking(case, asked - {name}) for name in reversed(list(case.tensors)) if name in asked)


def fewer_seeded(case: Case) -> Iterator[Case]:
    """An upstream gradient for the first result alone; and else for half as many results of a call."""
    if not case.seeds_later_results:
        return
    seeded = [call.seeded for call in case.calls]
    yield case.with_seeded([FIRST_RESULT] * len(seeded))
    for number, places in enumerate(seeded):
        middle = len(places) // 2
        for fewer in (FIRST_RESULT, places[:middle], places[middle:]):
            if fewer and fewer != places:
                yield case.with_seeded([*seeded[:number], fewer, *seeded[number + 1 :]])


def earlier_gradient(case: Case) -> Iterator[Case]:
    """A bug that spoils several gradients is always shown on the first of them."""
    if not case.upstream:
        return
    for name, tensor in data_tensors(case).items():
        if tensor.requires_grad:
            return
        if tensor.dtype in FORMATS and _parameter(case, name).role != "written":
            yield _asking(case, {name})


def simpler_upstream(case: Case) -> Iterator[Case]:
    for pattern in ((1.0,), (1.0, 2.0), (1.0, 2.0, 3.0, 5.0, 7.0), tuple(map(float, range(1, 14)))):
        if len(pattern) < len(case.upstream):
            yield replace(case, upstream=pattern)
    if len(case.upstream) > 1:
        yield replace(case, upstream=case.upstream[: len(case.upstream) // 2])
        yield replace(case, upstream=case.upstream[len(case.upstream) // 2 :])
    if (rounded := tuple(round(value, 1) for value in case.upstream)) != case.upstream:
        yield replace(case, upstream=rounded)


def simpler_layouts(case: Case) -> Iterator[Case]:
    views = {name: tensor for name, tensor in case.tensors.items() if tensor.strides is not None}
    plain = {name: replace(tensor, strides=None, offset=0) for name, tensor in views.items()}
    if len(views) > 1:
        yield case.changed(plain)
    for name, tensor in views.items():
        yield case.changed({name: plain[name]})
        # Every other element is the plainest strided view, and the only one that a vector has.
        stepped = every_other(tensor.shape)
        if tensor.strides != stepped:
            yield case.changed({name: replace(tensor, strides=stepped, offset=0)})
        if tensor.strides == channels_last(tensor.shape):
            # If another order of the axes fails too, it is not the memory format that matters.
            transposed = strides_for(tensor.shape, range(tensor.ndim)[::-1], [1] * tensor.ndim)
            yield case.changed({name: replace(tensor, strides=transposed)})
        if tensor.offset:
            yield case.changed({name: relaid(replace(tensor, offset=0), tensor.values)})
        if tensor.offset > 1:
            yield case.changed({name: replace(tensor, offset=1)})


def defaults(case: Case) -> dict[str, Any]:
    """Of the arguments that are not at theirs."""
    parameters = catalogue.op_of(case).parameters
    optional = {name: p.default for name, p in parameters.items() if p.default is not REQUIRED}
    return {name: default for name, default in optional.items() if case.args[name] != default}


def default_arguments(case: Case) -> Iterator[Case]:
    """One argument back at its default, or two that go together; or a tensor in place of a scalar."""
    plain = defaults(case)
    for count in range(1, _MOST_DEFAULTS_AT_ONCE + 1):
        for names in itertools.combinations(plain, count):
            yield case.changed({name: plain[name] for name in names})
    for name, value in case.args.items():
        parameter = _parameter(case, name)
        if parameter.role == "scalar" and isinstance(value, (int, float)):
            for like in list(data_tensors(case).values())[:1]:
                for shape in (like.shape, ()) if dtypes.fits(value, like.dtype) else ():
                    tensor = Tensor(like.dtype, dtypes.convert(np.full(shape, value), like.dtype))
                    yield case.changed({name: tensor})


def all_defaults(case: Case) -> Iterator[Case]:
    if len(plain := defaults(case)) > _MOST_DEFAULTS_AT_ONCE:
        yield case.changed(plain)


def defaults_with_shapes(case: Case) -> Iterator[Case]:
    """A default that is valid only with another shape or window: no groups, transposing or padding."""
    for name, default in defaults(case).items():
        if isinstance(case.args[name], (int, tuple)) and _parameter(case, name).role != "scalar":
            plain = case.changed({name: default})
            for owner, tensor in case.tensors.items():
                for first, second in itertools.combinations(
                    range(tensor.ndim) if tensor.ndim <= _MOST_RANK_TO_SWAP else (), 2
                ):
                    if tensor.shape[first] != tensor.shape[second]:
                        values = tensor.values.swapaxes(first, second).copy()
                        yield plain.changed({owner: replace(tensor, values=values, strides=None, offset=0)})
            for other, value in case.args.items():
                if other != name and isinstance(value, tuple) and set(value) - {1}:
                    yield plain.changed({other: (1,) * len(value)})
            yield from itertools.islice(one_cut(plain), _MOST_CUTS_FOR_A_DEFAULT)


def _smaller(number: int, rank: int = 0) -> Iterator[int]:
    if number < 0 and rank:
        yield number + rank
    size, sign = abs(number), -1 if number < 0 else 1
    for smaller in dict.fromkeys([0, 1, 2, 3, *_THRESHOLDS, size // 2, size - 1]):
        if smaller < size and (size < _LEAST_TO_ONLY_HALVE or smaller != size - 1):
            yield from dict.fromkeys((smaller, sign * smaller))
    if number < 0:
        yield size


def _smaller_tuples(value: tuple[Any, ...], rank: int) -> Iterator[tuple[Any, ...]]:
    for place, item in enumerate(value):
        others: Iterable[Any] = ()
        if isinstance(item, tuple):
            others = _smaller_tuples(item, rank)
        elif type(item) is int:
            # Where None is allowed it is the plainest, and elsewhere it is not valid.
            others = (None, *_smaller(item, rank))
        yield from ((*value[:place], other, *value[place + 1 :]) for other in others)


def smaller_arguments(case: Case) -> Iterator[Case]:
    yield from shorter_tuples(case)
    for name, value in case.args.items():
        parameter = _parameter(case, name)
        if value == parameter.default or parameter.role == "scalar":
            continue
        rank = next((t.ndim for t in case.tensors.values()), 0) if parameter.role == "axis" else 0
        if type(value) is int:
            # A required count of zero is a feature, so one is simpler.
            is_zero_count = not value and parameter.default is REQUIRED and not parameter.role
            yield from (
                case.changed({name: number}) for number in ([1] if is_zero_count else _smaller(value, rank))
            )
        elif isinstance(value, tuple):
            if len(value) == 1 and parameter.accepts(value[0]):
                yield case.changed({name: value[0]})
            yield from (case.changed({name: smaller}) for smaller in _smaller_tuples(value, rank))


def ordinary_values(case: Case) -> Iterator[Case]:
    """One kind of special value replaced everywhere, with the other values left as they are."""
    dtype = catalogue.op_of(case).dtype_of(case.args)
    held = {name: (tensor.values, tensor.dtype) for name, tensor in data_tensors(case).items()}
    for name, value in case.args.items():
        parameter = _parameter(case, name)
        if parameter.role == "scalar" and isinstance(value, (int, float)) and value != parameter.default:
            held[name] = np.array(float(value)), dtype
    classes = {name: value_classes(*pair) for name, pair in held.items() if pair[1] != "bool"}
    for kind in dict.fromkeys(kind for found in classes.values() for kind in found):
        changes: dict[str, Any] = {}
        for name, found in classes.items():
            if kind in found and found[kind].any():
                if name not in case.tensors:
                    changes[name] = 2
                    continue
                values = held[name][0]
                ordinary = (1 + np.arange(values.size) % 3).reshape(values.shape).astype(values.dtype)
                ordinary = (
                    np.abs(values) if kind == "negative values" and values.dtype.kind == "f" else ordinary
                )
                changes[name] = case.tensors[name].with_values(np.where(found[kind], ordinary, values))
        if changes:
            yield case.changed(changes)
    for name, tensor in case.tensors.items():
        if name not in held and tensor.dtype != "bool" and (tensor.values < 0).any():
            yield case.changed({name: tensor.with_values(np.maximum(tensor.values, 0))})
