"""The functions of a FlashInfer-Bench definition and of its solution."""

import importlib
import inspect
import json
import linecache
import runpy
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch


def axis_lengths(definition: dict[str, Any], args: tuple[Any, ...]) -> dict[str, Any]:
    lengths = {name: axis["value"] for name, axis in definition["axes"].items() if "value" in axis}
    for stated, value in zip(definition["inputs"].values(), args, strict=True):
        lengths |= zip(stated["shape"] or (), getattr(value, "shape", ()), strict=False)
    return lengths


def definition_function(path: str) -> Callable[..., Any]:
    """Its reference, which raises for a call that breaks one of its constraints."""
    definition, namespace = json.loads(Path(path).read_bytes()), {"__name__": "reference"}
    linecache.cache[path] = (0, None, definition["reference"].splitlines(True), path)
    exec(compile(definition["reference"], path, "exec"), namespace)

    def call(*args: Any) -> Any:
        known = axis_lengths(definition, args) | dict(zip(definition["inputs"], args, strict=True))
        for constraint in definition.get("constraints") or ():
            try:
                holds = eval(constraint, {"torch": torch, **known})
            except NameError:
                # It defines an axis that no input has.
                continue
            if not holds:
                raise ValueError(f"the constraint {constraint} does not hold")
        result = namespace["run"](*args)  # type: ignore[operator]
        return [result[name] for name in definition["outputs"]] if isinstance(result, dict) else result

    return call


def entry_point(path: str) -> Any:
    """`run` of a Python file, or that of a solution in JSON, whose sources go to a temporary folder."""
    if path.endswith(".py"):
        return runpy.run_path(path, run_name="solution")["run"]
    solution, folder = json.loads(Path(path).read_bytes()), tempfile.TemporaryDirectory()
    for source in solution["sources"]:
        file = Path(folder.name, source["path"]).resolve()
        if not file.is_relative_to(Path(folder.name).resolve()):
            raise ValueError(f"the source {source['path']} lies outside of its solution")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(source["content"], "utf-8")
    name, _, function = solution["spec"]["entry_point"].partition("::")
    sys.path.insert(0, folder.name)
    module = importlib.import_module(name.removesuffix(".py").replace("/", "."))
    vars(module)["source_folder"] = folder
    return getattr(module, function)


def solution_function(definition_path: str, path: str) -> Callable[..., Any]:
    """One that takes its outputs too gets new ones, and they are returned."""
    definition, run = json.loads(Path(definition_path).read_bytes()), entry_point(path)
    outputs = definition["outputs"]
    required = [p for p in inspect.signature(run).parameters.values() if p.default is p.empty]

    def call(*args: Any) -> Any:
        if len(required) != len(args) + len(outputs):
            result = run(*args)
            return [result[name] for name in outputs] if isinstance(result, dict) else result
        lengths, device = axis_lengths(definition, args), next(x.device for x in args if torch.is_tensor(x))
        made = [
            torch.empty(
                [lengths[axis] for axis in out["shape"] or ()],
                dtype=getattr(torch, out["dtype"]),
                device=device,
            )
            for out in outputs.values()
        ]
        run(*args, *made)
        return made if made[1:] else made[0]

    return call
