"""Finds sizes of a KernelBench problem that fit a reference in balls, by running it without any values."""

import ast
import inspect
import math
from collections.abc import Iterator
from contextlib import suppress
from types import ModuleType
from typing import Any, NamedTuple

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from fuzzops.runners.kernelbench import Draws, assignments, constant_sizes, new_model

# The work of the sizes that are run: the largest takes about a second, and the others milliseconds.
_WORKS = (2**21, 2**17, 2**14, 2**11)
# A smaller number is a kernel's size, a stride or an axis, and is part of what the problem means.
_LEAST_SIZE = 16
_ALWAYS_SIZES = ("batch", "group")


class Drawn(NamedTuple):
    """A tensor that `get_inputs` draws, or a parameter."""

    name: str
    shape: tuple[int, ...]
    dtype: str
    ends: tuple[int, int] | None = None


class Row(NamedTuple):
    sizes: dict[str, int]
    drawn: list[Drawn]
    parameters: list[Drawn]
    work: int

    @property
    def label(self) -> str:
        return label_of(self.sizes)


def label_of(sizes: dict[str, int]) -> str:
    return " ".join(f"{name}={size}" for name, size in sizes.items())


class _Work(TorchDispatchMode):
    """Counts elements, those of a convolution's or a pool's windows too."""

    def __init__(self) -> None:
        super().__init__()
        self.elements = 0

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        returned, name = func(*args, **(kwargs or {})), func._schema.name
        size = sum(leaf.numel() for leaf in tree_leaves(returned) if torch.is_tensor(leaf))
        if not size and "empty" not in name:
            raise ValueError("a result is empty")
        self.elements += size
        if name.endswith("convolution"):
            self.elements += size // returned.shape[1] * args[0].shape[1] * math.prod(args[1].shape[2:])
        elif "pool" in name:
            self.elements += size * math.prod(args[1]) if "adaptive" not in name else 0
        return returned


def _described(name: str, tensor: Any, ends: tuple[int, int] | None = None) -> Drawn:
    return Drawn(name, tuple(tensor.shape), str(tensor.dtype).removeprefix("torch."), ends)


def row_of(problem: ModuleType, sizes: dict[str, int]) -> Row:
    """Raises what the model raises."""
    drawn: list[Drawn] = []

    def noted(func: Any, args: Any, kwargs: Any) -> Any:
        numbers = [
            *(arg for arg in args if type(arg) is int),
            *(kwargs[k] for k in ("low", "high") if k in kwargs),
        ]
        ends = ([0, *numbers][-2], numbers[-1] - 1) if func is torch.randint else None
        drawn.append(_described(f"drawn_{len(drawn)}", tensor := func(*args, **kwargs), ends))
        return tensor

    with torch.device("meta"), torch.no_grad():
        model = new_model(problem, problem.Model, label_of(sizes))
        with Draws(noted):
            inputs = problem.get_inputs()
        with _Work() as work:
            model(*inputs)
    names = list(inspect.signature(model.forward).parameters)
    if len(drawn) == sum(map(torch.is_tensor, inputs)) and len(names) >= len(inputs):
        own = (name for name, value in zip(names, inputs, strict=False) if torch.is_tensor(value))
        drawn = [tensor._replace(name=name) for tensor, name in zip(drawn, own, strict=True)]
    parameters = [_described(path, parameter) for path, parameter in model.named_parameters()]
    return Row(
        sizes, drawn, parameters, work.elements + sum(math.prod(t.shape) for t in (*drawn, *parameters))
    )


def _variants(problem: ModuleType, changes: Iterator[dict[str, int]]) -> Iterator[Row]:
    for sizes in changes:
        with suppress(Exception):
            yield row_of(problem, sizes)


def _halvings(sizes: dict[str, int]) -> Iterator[dict[str, int]]:
    """The largest first: with those that equal it, by itself, and with the numbers of groups."""
    groups = [name for name in sizes if "group" in name and sizes[name] > 1]
    for name in sorted(sizes, key=lambda name: -sizes[name] * (4 if "batch" in name else 1)):
        equal = [other for other in sizes if sizes[other] == sizes[name]]
        for names in dict.fromkeys(map(frozenset, (equal, [name], [*equal, *groups], [name, *groups]))):
            if sizes[name] > 3:
                yield sizes | {other: sizes[other] // 2 for other in names}


def _odd(problem: ModuleType, row: Row) -> Row:
    """With each size one larger, as far as the model allows."""
    for name in row.sizes:
        row = next(_variants(problem, iter([row.sizes | {name: row.sizes[name] + 1}])), row)
    return row


def rows_of(problem: ModuleType) -> list[Row]:
    """The smallest first. The last is nearest to the problem's own sizes."""
    stated = {
        name: eval(compile(ast.Expression(node), "<size>", "eval"), {})
        for statement in assignments(str(problem.__file__))
        for name, node in constant_sizes(statement.targets[0], statement.value)
    }
    sizes = {
        n: size
        for n, size in stated.items()
        if size >= _LEAST_SIZE or any(word in n for word in _ALWAYS_SIZES)
    }
    row, rows = row_of(problem, sizes), dict[str, Row]()
    for most in _WORKS:
        while row.work > most:
            smaller = (other for other in _variants(problem, _halvings(row.sizes)) if other.work < row.work)
            if not (following := next(smaller, None)):
                break
            row = following
        for found in (row, _odd(problem, row)) if rows else (row,):
            rows[found.label] = found
    return sorted(rows.values(), key=lambda row: row.work)


def has_only_parameters(problem: ModuleType, solution: Any, row: Row) -> bool:
    """Whether the solution's model holds the problem's parameters, and nothing that it has made of them."""
    models = [new_model(problem, model_class, row.label) for model_class in (problem.Model, solution)]
    ours, theirs = ([parameter.cpu() for parameter in model.parameters()] for model in models)
    others = [
        sum(
            torch.is_tensor(value)
            for layer in model.modules()
            for value in (*vars(layer).values(), *layer.buffers(False))
        )
        for model in models
    ]
    return len(ours) == len(theirs) and all(map(torch.equal, ours, theirs)) and others[1] <= others[0]
