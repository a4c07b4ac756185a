"""A KernelBench problem with its solution. With none, its own model stands in."""

import os
from importlib import import_module
from types import ModuleType
from typing import Any

from fuzzops.core.axes import Axis
from fuzzops.core.errors import UsageError
from fuzzops.core.inputs import ROW, Input, Inputs, Values
from fuzzops.core.user_files import UserFile, explained
from fuzzops.kernels.formats.origin import Origin, identifier, module_with
from fuzzops.kernels.statement import Statement

_RUNNER = "fuzzops.runners.kernelbench"


def is_problem(module: ModuleType) -> bool:
    return all(name in vars(module) for name in ("Model", "get_inputs", "get_init_inputs"))


def _inputs(rows: list[Any], with_parameters: bool) -> Inputs:
    """Every axis of every tensor has a name of its own, and a row gives them all."""

    def tensors(row: Any) -> list[Any]:
        return [*row.drawn, *(row.parameters if with_parameters else ())]

    names, stated = [ROW], []
    for tensor in tensors(rows[-1]):
        names.append(name := identifier(tensor.name, names))
        axes = tuple(Axis(f"{name}_{axis}") for axis in range(len(tensor.shape)))
        values = tensor.ends and Values(f"{name}_low", f"{name}_high", is_whole=True)
        stated.append(Input(name, axes, () if tensor.dtype == "float32" else (tensor.dtype,), values))

    def lengths(row: Any) -> tuple[tuple[str, int], ...]:
        found: list[tuple[str, int]] = []
        for own, tensor in zip(stated, tensors(row), strict=True):
            found += zip((axis.expression for axis in own.axes), tensor.shape, strict=True)
            found += zip(own.values.expressions, tensor.ends, strict=True) if own.values else ()
        return tuple(found)

    table = tuple((row.label, lengths(row)) for row in rows)
    return Inputs(tuple(stated), (), ((ROW, tuple(dict(table))),), ("float32",), table, has_views=False)


def module_of(source: UserFile, problem: ModuleType) -> ModuleType:
    solved = UserFile.of_file(source.solution, source.path) if source.solution else source
    solution = solved.load() if source.solution else problem
    name = "ModelNew" if hasattr(solution, "ModelNew") else "Model"
    if not hasattr(solution, name):
        raise UsageError(f"{solved.shown} is no KernelBench solution: it has no class ModelNew.")
    sizes, calls = import_module(f"{_RUNNER}_sizes"), import_module(_RUNNER)
    try:
        rows = sizes.rows_of(problem)
    except Exception as error:
        raise UsageError(f"{source.shown}: the reference raises {explained(error, source.file)}") from None
    try:
        inputs = _inputs(rows, sizes.has_only_parameters(problem, getattr(solution, name), rows[0]))
    except Exception as error:
        raise UsageError(f"{solved.shown}: {name} cannot be made: {explained(error, solved.file)}") from None
    drawn = len(rows[0].drawn)
    origin = Origin(
        identifier(os.path.basename(source.file).removesuffix(".py").rstrip("_")),
        f"kernelbench_function(file_module, solution_module.{name}, {drawn})",
        f"kernelbench_function(file_module, file_module.Model, {drawn})",
        _RUNNER,
    )
    reference, kernel = (
        calls.kernelbench_function(problem, model, drawn)
        for model in (problem.Model, getattr(solution, name))
    )
    # KernelBench asks for no backward, and gives only contiguous tensors.
    return module_with(
        name, kernel, Statement(reference, made=inputs), origin, backward=False, contiguous=True
    )
