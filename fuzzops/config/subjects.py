"""What `fuzzops bench` is asked to time: a workload, entries of the corpus, or an op at given shapes."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fuzzops.bench.compare import Subject
from fuzzops.core import aliases, catalogue, dtypes
from fuzzops.core.errors import UsageError, unknown
from fuzzops.core.op import REQUIRED, Op
from fuzzops.core.tensor import Shape
from fuzzops.corpus import entry_format
from fuzzops.corpus.store import Corpus
from fuzzops.workloads import api_call, call_lines
from fuzzops.workloads.api_call import Blank, Malformed, Opaque
from fuzzops.workloads.plan import Unmapped, plan
from fuzzops.workloads.reading import Entry

_SHAPE = re.compile(r"[\[(]?((?:\d{1,12}(?:\s*[x,]\s*\d{1,12})*)?),?[\])]?", re.ASCII)
_MASKS = ("mask", "condition", "attn_mask")


def of_entries(entries: Sequence[Entry]) -> list[Subject]:
    return [Subject(str(entry.plan), entry.plan, entry) for entry in entries]


def of_findings(ids: Sequence[str], corpus: Path) -> list[Subject]:
    findings = map(entry_format.read, Corpus(corpus).files(ids)) if ids else ()
    return [Subject(f"{finding.op} {finding.id}", finding.case) for finding in findings]


def _shape(text: str) -> Shape:
    if not (match := _SHAPE.fullmatch(text.strip())):
        raise UsageError(f"{text!r} is not a shape. Write it as 64x128, or as weight=64x128.")
    try:
        return api_call.blank(list(map(int, re.findall(r"\d+", match[1]))), "bool").shape
    except Malformed as error:
        raise UsageError(f"--shape {text}: {error}.") from None


def _named(op: Op, text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if name not in op.parameters:
        raise unknown(f"parameter of {op.name}", name, op.parameters)
    return name, value


def _argument(op: Op, text: str) -> tuple[str, Any]:
    name, written = _named(op, text)
    if op.parameters[name].role == "dtype" and aliases.dtype(written) in dtypes.ALL:
        return name, aliases.dtype(written)
    try:
        value = call_lines.literal(written)
    except Malformed as error:
        if re.fullmatch(r"[A-Za-z][\w-]*", written):
            return name, written
        raise UsageError(f"--arg {text}: {error}.") from None
    return name, value.text if isinstance(value, Opaque) else value


def _tensors(op: Op, shapes: Sequence[str], dtype: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Shapes without a name go to the tensors in order. The last serves all that are still needed."""

    def blank(name: str, text: str) -> Blank:
        is_selector = op.parameters[name].role == "selector"
        return Blank(_shape(text), ("bool" if name in _MASKS else "int64") if is_selector else dtype)

    found: dict[str, Any] = {
        name: blank(name, text) for name, text in (_named(op, s) for s in shapes if "=" in s)
    }
    left, last = [shape for shape in shapes if "=" not in shape], None
    for name, parameter in op.parameters.items():
        if not parameter.takes_tensors or name in found or name in given:
            continue
        if left and "tuple" in str(parameter.annotation).partition("[")[0]:
            found[name], left = [blank(name, shape_given) for shape_given in left], []
        elif left or (last is not None and parameter.default is REQUIRED):
            last = left.pop(0) if left else last
            found[name] = blank(name, last or "")
    if left:
        raise UsageError(f"{op.heading} has no tensor for the shape {left[0]}.")
    return found


def of_op(name: str, shapes: Sequence[str], dtype: str, arguments: Sequence[str]) -> Subject:
    if name not in catalogue.ops():
        raise unknown("op", name, catalogue.ops())
    op, dtype = catalogue.ops()[name], aliases.known_dtype(dtype, dtypes.ALL)
    given = dict(_argument(op, argument) for argument in arguments)
    given |= _tensors(op, shapes, dtype, given)
    usual = {"axis": -1, "dtype": dtype}
    for key, parameter in op.parameters.items():
        if parameter.default is REQUIRED and key not in given and parameter.role in usual:
            given[key] = usual[parameter.role]
    try:
        made = plan(name, **given)
    except Unmapped as error:
        raise UsageError(
            f"{error}. It is {op.heading}; give --shape for a tensor, and --arg NAME=VALUE."
        ) from None
    return Subject(str(made), made)
