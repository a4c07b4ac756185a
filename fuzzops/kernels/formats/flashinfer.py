"""A FlashInfer-Bench definition with its solution. With none, its own reference stands in."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from inspect import Parameter, Signature
from pathlib import Path
from types import ModuleType
from typing import Any

from fuzzops.core import axes
from fuzzops.core.errors import FuzzopsError, UsageError
from fuzzops.core.inputs import Inputs, Values, indices, lengths, offsets
from fuzzops.core.user_files import UserFile, explained
from fuzzops.kernels.formats.origin import Origin, identifier, module_with
from fuzzops.kernels.statement import Statement, inputs_of

_RUNNER = "fuzzops.runners.flashinfer"
_LANGUAGES = ("python", "triton")
_LAST_ELEMENT = re.compile(r"(\w+)\[-1\](?:\.item\(\))?")
# A definition leaves the values to its workloads. These go by the names that FlashInfer's own have.
_SCALARS = {"eps": [1e-6, 1e-5], "bool": [False, True], "int": [1, 0, 2], "": [0.125, 1.0, 0.3]}
_RANGES = {"scale": (1e-3, 1.0), "prob": (0.0, 1.0), "top_p": (0.0, 1.0)}


def _document(path: str, shown: str, **needed: type) -> dict[str, Any]:
    try:
        document = json.loads(Path(path).read_bytes())
    except ValueError as error:
        raise UsageError(f"{shown} is not JSON: {error}") from None
    for key, kind in needed.items():
        if not (isinstance(document, dict) and isinstance(document.get(key), kind)):
            raise UsageError(f'{shown} is not in the format of FlashInfer-Bench: it has no "{key}".')
    return dict(document)


def _equations(definition: dict[str, Any]) -> list[tuple[str, str]]:
    """Each constraint that equates two things, both ways round."""
    sides = [[side.strip() for side in text.split("==")] for text in definition.get("constraints") or ()]
    return [pair for own in sides if len(own) == 2 for pair in ((own[0], own[1]), (own[1], own[0]))]


def _values(name: str, definition: dict[str, Any]) -> Values | tuple[float, float] | None:
    stated, names = definition["inputs"][name], list(definition["axes"])
    if not stated["dtype"].startswith("int"):
        return next((ends for word, ends in _RANGES.items() if word in name), None)
    for left, right in _equations(definition):
        if (last := _LAST_ELEMENT.fullmatch(left)) and last[1] == name and right in names:
            return offsets(right)
    pages = next((axis for axis in names if re.fullmatch(r"num_(pages|blocks)", axis)), None)
    if pages and re.search(r"indices|table", name):
        return indices(pages, distinct=True)
    if "page_size" in names and name.endswith("last_page_len"):
        return lengths("page_size")
    if stated["dtype"] == "int8":
        return None
    raise ValueError(
        f"nothing says which integers {name} holds. Give the reference to @fuzzops.kernel, with values="
    )


def _identifiers(definition: dict[str, Any]) -> dict[str, str]:
    """By each input's name."""
    names: dict[str, str] = {}
    for name in definition["inputs"]:
        names[name] = identifier(name, names.values())
    return names


def _inputs(definition: dict[str, Any]) -> Inputs:
    sizes: dict[str, Any] = {
        name: axis["value"] for name, axis in definition["axes"].items() if "value" in axis
    }
    # Text would be taken for an expression of other axes.
    if texts := [name for name, size in sizes.items() if isinstance(size, str)]:
        raise ValueError(f"the value of the axis {texts[0]} must be a number, not {sizes[texts[0]]!r}.")
    for left, right in _equations(definition):
        with suppress(ValueError):
            free = {name for name in definition["axes"] if not isinstance(sizes.get(name), str)}
            if left in free and left not in sizes and free - {left} >= set(axes.names_in(right)):
                sizes[left] = right
    names = _identifiers(definition)
    tensors = {name: stated for name, stated in definition["inputs"].items() if stated["shape"] is not None}
    shapes = {names[name]: " ".join(stated["shape"]) for name, stated in tensors.items()}
    used = set(
        re.findall(
            r"\w+", " ".join([*shapes.values(), *(text for text in sizes.values() if isinstance(text, str))])
        )
    )
    statement = Statement(
        shapes=shapes,
        sizes={name: size for name, size in sizes.items() if name in used},
        dtypes={names[name]: stated["dtype"] for name, stated in tensors.items()},
        values={names[name]: _values(name, definition) for name in tensors},
        args={
            names[name]: next(
                values
                for word, values in _SCALARS.items()
                if word in name.split("_") or stated["dtype"].startswith(word)
            )
            for name, stated in definition["inputs"].items()
            if name not in tensors
        },
    )
    return replace(inputs_of(statement, ()), has_views=False)


def _with_signature(function: Any, names: list[str]) -> Any:
    function.__signature__ = Signature([Parameter(name, Parameter.POSITIONAL_ONLY) for name in names])
    return function


def module_of(source: UserFile) -> ModuleType:
    definition = _document(
        source.file, source.shown, name=str, axes=dict, inputs=dict, outputs=dict, reference=str
    )
    try:
        inputs = _inputs(definition)
    except (ValueError, UsageError) as error:
        raise UsageError(f"{source.shown}: {error}") from None
    except (LookupError, TypeError, AttributeError):
        raise UsageError(
            f'{source.shown}: each input needs a "shape" and a "dtype", and each axis a "type".'
        ) from None
    solved = UserFile.of_file(source.solution) if source.solution else None
    if solved and solved.file.endswith(".json"):
        language = _document(solved.file, solved.shown, spec=dict, sources=list)["spec"].get("language")
        if language not in _LANGUAGES:
            raise UsageError(
                f"{solved.shown} is in {language}. Call it from `run` in a Python file, and name that."
            )
    calls, names = import_module(_RUNNER), list(_identifiers(definition).values())
    try:
        reference = calls.definition_function(source.file)
    except Exception as error:
        raise UsageError(f"{source.shown}: the reference raises {explained(error, source.file)}") from None
    try:
        kernel = (
            calls.solution_function(source.file, solved.file)
            if solved
            else calls.definition_function(source.file)
        )
    except Exception as error:
        raise FuzzopsError(
            f"{(solved or source).shown} cannot be imported: {explained(error, source.solution)}"
        ) from error
    made = "solution_function(file, solution)" if solved else "definition_function(file)"
    origin = Origin(identifier(definition["name"]), made, "definition_function(file)", _RUNNER)
    statement = Statement(_with_signature(reference, names), made=inputs)
    return module_with(
        "run", _with_signature(kernel, names), statement, origin, backward=False, contiguous=True
    )
