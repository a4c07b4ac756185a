"""Reads what a kernel states of its inputs: the decorator's keywords, and jaxtyping's annotations."""

import inspect
import linecache
import math
import re
import typing
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from fuzzops.core import aliases, axes
from fuzzops.core.dtype_records import DTYPES
from fuzzops.core.errors import UsageError, unknown
from fuzzops.core.inputs import Input, Inputs, Values

USUAL_DTYPES = ("float32", "float16", "bfloat16")
OTHER_INPUTS = "*"
"""The key of `dtypes` for the inputs that it does not name."""
_DTYPE = re.compile(r"\b(b?float|u?int|complex)\d+(_e\w+)?\b|\bbool")
# jaxtyping's `Float` and `Int` stand for every dtype of their kind.
_MOST_DTYPES_OF_A_CHOICE = 3
# A decorator is seldom longer.
_LINES_SEARCHED = 40


@dataclass(frozen=True)
class Statement:
    """The keywords as they were given. They are read only where the kernel is checked."""

    reference: Any = None
    shapes: Any = None
    sizes: Any = None
    args: Any = None
    values: Any = None
    dtypes: Any = None
    """By input."""
    optional: tuple[str, ...] = ()
    place: tuple[str, int] = ("", 0)
    """The file and the line of the call that has them."""
    made: Inputs | None = None
    """In place of the keywords, for a file format that has its own."""

    def mistake(self, cause: str, quoted: object = None) -> UsageError:
        """It names the line that has `quoted`, if one is near."""
        file, start = self.place
        lines = range(start, start + _LINES_SEARCHED) if isinstance(quoted, str) else ()
        found = (
            n for n in lines if re.search(f"[\"']{re.escape(str(quoted))}[\"']", linecache.getline(file, n))
        )
        return UsageError(f"{cause.removesuffix('.')} (line {next(found, start)})." if start else cause)

    @contextmanager
    def reading(self, subject: str, quoted: object) -> Iterator[None]:
        try:
            yield
        except (ValueError, UsageError) as error:
            raise self.mistake(f"{subject}: {error}", quoted) from None

    def table(self, keyword: str) -> dict[str, Any]:
        given = getattr(self, keyword) or {}
        if not (isinstance(given, Mapping) and all(isinstance(name, str) for name in given)):
            raise self.mistake(f"{keyword} must be a dict by names, not {given!r}")
        return dict(given)


def dtype_name(given: Any) -> str:
    """Frameworks' own dtypes print their names."""
    match = None if isinstance(given, str) else _DTYPE.search(str(given).lower())
    return match.group() if match else aliases.dtype(str(getattr(given, "__name__", given)))


def plain(value: Any) -> Any:
    if isinstance(value, (tuple, list)):
        return tuple(map(plain, value))
    if value is None or type(value) in (bool, int, float, str):
        return value
    raise ValueError(f"must be None, a number, a string or a tuple of these, not {value!r}")


def _choices(given: Any) -> Sequence[Any]:
    choices = given if isinstance(given, (list, tuple, range)) else [given]
    if not choices:
        raise ValueError("it is empty, which would leave nothing to check")
    return choices


def _dtypes(given: Any) -> tuple[str, ...]:
    known = [name for name, record in DTYPES.items() if record.kind != "internal"]
    return tuple(aliases.known_dtype(dtype_name(one), known) for one in _choices(given))


def _annotated(functions: Iterable[Callable[..., Any]]) -> dict[str, tuple[Any, bool]]:
    """By parameter: jaxtyping's array type, and whether None is allowed too. The first function's count."""
    for function in functions:
        found = {}
        with suppress(Exception):
            for name, parameter in inspect.signature(function, eval_str=True).parameters.items():
                members = (parameter.annotation, *typing.get_args(parameter.annotation))
                for array in (member for member in members if hasattr(member, "dim_str")):
                    found[name] = array, type(None) in members
        if found:
            return found
    return {}


def _dtypes_of(array: Any) -> tuple[str, ...]:
    named = dict.fromkeys(map(aliases.dtype, array.dtypes)) if isinstance(array.dtypes, tuple) else {}
    if len(known := tuple(name for name in named if name in DTYPES)) <= _MOST_DTYPES_OF_A_CHOICE:
        return known
    return () if "float32" in known else ("int64",) if "int64" in known else known[:1]


def _values(given: Any) -> Values:
    if isinstance(given, range) and given.step == 1 and given:
        return Values(given[0], given[-1], is_whole=True)
    if isinstance(given, (tuple, list)) and len(given) == 2:
        given = Values(given[0], given[1], is_whole=any(isinstance(end, str) for end in given))
    if not isinstance(given, Values):
        raise ValueError(f"give (low, high), or fuzzops.indices, lengths or offsets, not {given!r}")
    numbers = [end for end in (given.low, given.high) if not isinstance(end, str)]
    if not all(isinstance(end, (int, float)) and math.isfinite(end) for end in numbers) or numbers != sorted(
        numbers
    ):
        raise ValueError("its ends must be finite numbers, the lower one first")
    return given


def _sizes(statement: Statement) -> tuple[dict[str, Sequence[int]], dict[str, str]]:
    """Those that are listed, and those that follow from others."""
    listed, derived = dict[str, Sequence[int]](), dict[str, str]()
    for name, given in statement.table("sizes").items():
        with statement.reading(f"the sizes of {name}", name):
            if isinstance(given, str):
                axes.names_in(given)
                derived[name] = given
                continue
            choices = _choices(given)
            if not all(
                type(size) is int and size >= 0
                for size in ((choices[0], choices[-1]) if isinstance(choices, range) else choices)
            ):
                raise ValueError(f"they must be whole numbers from 0 up, not {given!r}")
            is_range = isinstance(choices, range) and choices.step > 0
            listed[name] = choices if is_range else tuple(sorted(set(choices)))
    return listed, derived


def _tensor(
    statement: Statement, name: str, shape: Any, annotation: tuple[Any, bool], derived: dict[str, str]
) -> Input:
    array, takes_none = annotation
    with statement.reading(f"the shape {shape!r} of {name} is wrong", shape):
        own = tuple(
            axis if axis.is_variadic else axis._replace(expression=axes.substituted(axis.expression, derived))
            for axis in axes.parsed(shape, name)
        )
    with statement.reading(f"the dtypes of {name}", name):
        given = statement.table("dtypes").get(name)
        dtypes = _dtypes(given) if given is not None else _dtypes_of(array) if array else ()
    with statement.reading(f"the values of {name}", name):
        values = _values(given) if (given := statement.table("values").get(name)) is not None else None
        is_whole = bool(dtypes) and all(DTYPES[dtype].kind in ("signed", "unsigned") for dtype in dtypes)
        if values:
            low, high = (
                axes.substituted(end, derived) if isinstance(end, str) else end
                for end in (values.low, values.high)
            )
            values = replace(
                values, low=low, high=high, is_whole=is_whole or (values.is_whole and not dtypes)
            )
            for expression in values.expressions:
                axes.names_in(expression)
        elif is_whole and any(DTYPES[dtype].itemsize > 2 for dtype in dtypes):
            raise ValueError(f'say what its integers are, as in values={{"{name}": fuzzops.indices("V")}}')
    dtypes = dtypes or (("int64",) if values and values.is_whole else ())
    return Input(name, own, dtypes, values, takes_none or name in statement.optional)


def _check_names(statement: Statement, inputs: Inputs) -> None:
    tensors, args = [tensor.name for tensor in inputs.tensors], dict(inputs.args)
    names = inputs.names(dict.fromkeys(inputs.variadic, 0))
    for keyword, given, known, kind in (
        ("sizes", inputs.choices, names, "axis"),
        ("values", statement.table("values"), tensors, "tensor"),
        ("dtypes", statement.table("dtypes"), [*tensors, OTHER_INPUTS], "tensor"),
        ("optional", statement.optional, tensors, "tensor"),
    ):
        for name in (name for name in given if name not in known):
            raise statement.mistake(f"{keyword} names an {unknown(kind, name, known)}", name)
    for name in args.keys() & tensors:
        raise statement.mistake(f"{name} is in both shapes and args", name)
    for name in (
        name for name in args if name in names and not all(type(value) is int for value in args[name])
    ):
        raise statement.mistake(f"{name} is an axis, so its values must be whole numbers", name)
    for tensor in inputs.tensors:
        used = (
            name
            for text in (tensor.values.expressions if tensor.values else ())
            for name in axes.names_in(text)
        )
        for name in (name for name in used if name not in names and name not in args):
            raise statement.mistake(
                f"the values of {tensor.name} name an {unknown('axis', name, names)}", tensor.name
            )
        if tensor.values and isinstance(ignore := tensor.values.ignore, str) and ignore not in args:
            raise statement.mistake(f"ignore names an {unknown('argument', ignore, args)}", ignore)


def inputs_of(statement: Statement, functions: Iterable[Callable[..., Any]]) -> Inputs:
    """`functions` may have annotations, for the tensors that `shapes` leaves out. Raises `UsageError`."""
    if statement.made:
        return statement.made
    annotations, (listed, derived) = _annotated(functions), _sizes(statement)
    shapes = {name: array.dim_str for name, (array, _) in annotations.items()} | statement.table("shapes")
    tensors = (
        _tensor(statement, name, shape, annotations.get(name, (None, False)), derived)
        for name, shape in shapes.items()
    )
    args = []
    for name, given in statement.table("args").items():
        with statement.reading(f"the values of {name}", name):
            args.append((name, tuple(map(plain, _choices(given)))))
    with statement.reading("dtypes", OTHER_INPUTS):
        others = statement.table("dtypes").get(OTHER_INPUTS)
        inputs = Inputs(tuple(tensors), tuple(listed.items()), tuple(args), _dtypes(others) if others else ())
    _check_names(statement, inputs)
    return inputs
