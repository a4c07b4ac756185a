"""Calls the model of a KernelBench problem or solution at other sizes, on a case's tensors."""

import ast
import functools
import itertools
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from fuzzops.runners.torch_modules import module_call


def constant_sizes(target: ast.expr, value: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    """Each whole number that an assignment gives, under the name of its variable."""
    if isinstance(value, (ast.Tuple, ast.List)):
        names = getattr(target, "elts", None) or [
            ast.Name(f"{ast.unparse(target)}_{n}") for n in range(len(value.elts))
        ]
        for name, part in zip(names, value.elts, strict=False):
            yield from constant_sizes(name, part)
    elif isinstance(target, ast.Name) and all(
        isinstance(node, (ast.BinOp, ast.Mult, ast.Pow)) or type(getattr(node, "value", None)) is int
        for node in ast.walk(value)
    ):
        yield target.id, value


@functools.cache
def assignments(file: str) -> list[ast.Assign]:
    """Those at the top level that call nothing."""
    body = ast.parse(Path(file).read_bytes()).body
    return [
        s for s in body if isinstance(s, ast.Assign) and not any(isinstance(n, ast.Call) for n in ast.walk(s))
    ]


@functools.lru_cache(maxsize=256)
def resizing(file: str, sizes: str) -> Any:
    """The code that sets the problem's variables anew. `sizes` is as in "batch_size=2 height=16"."""
    given, changed = dict(word.split("=") for word in sizes.split()), []
    for statement in assignments(file):
        copy = ast.parse(ast.unparse(statement)).body[0]
        for name, node in list(constant_sizes(copy.targets[0], copy.value)):  # type: ignore[attr-defined]
            if name in given:
                node.__class__, node.__dict__ = ast.Constant, {"value": int(given[name])}
        changed.append(ast.unparse(copy))
    return compile("\n".join(changed), file, "exec")


class Draws(TorchFunctionMode):
    """Gives `get_inputs` other tensors for its random ones, so that what it makes of them stays as it is."""

    def __init__(self, instead: Callable[[Any, Any, Any], Any]) -> None:
        super().__init__()
        self.instead = instead

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        is_draw = func in (torch.rand, torch.randn, torch.randint, torch.rand_like, torch.randn_like)
        return self.instead(func, args, kwargs or {}) if is_draw else func(*args, **(kwargs or {}))


def new_model(problem: ModuleType, model_class: Any, sizes: str) -> Any:
    """With the same seed, as KernelBench makes it. Dropout is off, since no two kernels draw alike."""
    exec(resizing(str(problem.__file__), sizes), vars(problem))
    torch.manual_seed(0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        model = model_class(*problem.get_init_inputs())
    for layer in model.modules():
        layer.training = layer.training and "Dropout" not in type(layer).__name__
    return model


def kernelbench_function(problem: ModuleType, model_class: Any, drawn: int) -> Callable[..., Any]:
    """It takes the `drawn` random tensors of `get_inputs`, then the model's parameters if they are inputs."""

    @functools.lru_cache(maxsize=16)
    def model_of(sizes: str, device: Any) -> Any:
        # A model is made for many calls, and is no step of any.
        with torch.utils._python_dispatch._disable_current_modes():
            return new_model(problem, model_class, sizes).to(device).requires_grad_(False)

    def call(*tensors: Any, sizes: str) -> Any:
        model, given = model_of(sizes, tensors[0].device), iter(tensors)
        exec(resizing(str(problem.__file__), sizes), vars(problem))
        with Draws(lambda *_: next(given)):
            inputs = [x.to(tensors[0].device) if torch.is_tensor(x) else x for x in problem.get_inputs()]
        paths = (path for path, _ in model.named_parameters())
        return module_call(
            model, dict(zip(paths, itertools.islice(tensors, drawn, None), strict=False)), *inputs
        )

    return call
