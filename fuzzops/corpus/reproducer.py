"""Writes `repro.py`, which needs only the framework and NumPy.

The calls are the adapter's own templates, so the script makes the very call that the worker made.
"""

import math
import re
from collections.abc import Generator, Iterator
from typing import Any

import numpy as np

from fuzzops import dtypes
from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.template import Code, render
from fuzzops.ball import Ball
from fuzzops.case import Tensor
from fuzzops.corpus import compaction
from fuzzops.dtypes import CARRIER, FORMATS, Array
from fuzzops.finding import Finding
from fuzzops.literals import shortest
from fuzzops.oracles.expectation import Expectation
from fuzzops.oracles.verdict import Mismatch
from fuzzops.outcome import Fault

_MOST_SHOWN = 16
_HANG_SECONDS = 10


def _numbers(values: Any) -> str:
    return re.sub(r"\b(nan|inf)\b", r"np.\1", repr(values))


def _exact(values: Array, dtype: str) -> str:
    """bfloat16 values are written as the float32 values that carry them."""
    return _numbers(shortest(values, CARRIER[dtype].name))


def _array(name: str, values: Array, dtype: str, lines: list[str]) -> str:
    """An expression for `values`. Statements that it needs go into `lines`."""
    carrier, flat = repr(CARRIER[dtype].name), values.flatten()
    if not values.size:
        return f"np.zeros({values.shape}, {carrier})"
    pattern = compaction.pattern_of(flat, CARRIER[dtype].name)
    if pattern is None:
        return f"np.array({_exact(values, dtype)}, {carrier})"
    source = f"np.full({values.shape}, {_exact(pattern.start[0], dtype)}, {carrier})"
    if pattern.step is not None:
        source = f"({int(pattern.start[0])} + {pattern.step} * np.arange({flat.size}))"
        source += f".astype({carrier}).reshape({values.shape})"
    if not pattern.patched.size:
        return source
    lines += [
        f"{name} = {source}",
        f"{name}.flat[{pattern.patched.tolist()}] = {_exact(flat[pattern.patched], dtype)}",
    ]
    return name


def call_source(finding: Finding, adapter: Adapter) -> str:
    case = finding.case
    tensors = {name: Code(name, tensor.shape) for name, tensor in case.tensors.items()}
    values = {**case.args, **tensors, "device": finding.target.device}
    return render(adapter.spelling(case.op, finding.route), values)


def _rounded_up(bound: float) -> float:
    return float(f"{bound * 1.05:.2g}")


class _Script:
    def __init__(self, finding: Finding, adapter: Adapter) -> None:
        self.finding, self.adapter, self.case = finding, adapter, finding.case
        self.expectation = Expectation(self.case, adapter.meaning(self.case))

    def _render(self, template: str, **values: Any) -> str:
        return render(template, {"device": self.finding.target.device, **values})

    def _tensor(self, name: str, tensor: Tensor) -> list[str]:
        lines: list[str] = []
        held = tensor.values if tensor.strides is None else tensor.storage()
        source = self._render(
            self.adapter.upload, array=Code(_array(name, held, tensor.dtype, lines)), dtype=tensor.dtype
        )
        if tensor.strides is not None:
            layout = {"shape": tensor.shape, "strides": tensor.strides, "offset": tensor.offset}
            itemsize = dtypes.itemsize(tensor.dtype)
            source = self._render(self.adapter.view, storage=Code(source), itemsize=itemsize, **layout)
        if tensor.requires_grad and self.adapter.track:
            source = self._render(self.adapter.track, tensor=Code(source))
        return [*lines, f"{name} = {source}"]

    def inputs(self) -> Iterator[str]:
        yield from (line for line in map(self._render, self.adapter.setup) if line != "None")
        for name, tensor in self.case.tensors.items():
            yield from self._tensor(name, tensor)

    def _result(self, slot: int = 0) -> str:
        return f"result[{slot}]" if len(self.expectation.outputs or ()) > 1 else "result"

    def calls(self, backward: bool) -> Iterator[str]:
        yield f"result = {call_source(self.finding, self.adapter)}"
        if backward and self.expectation.outputs:
            first = self.expectation.outputs[0]
            yield from self._tensor("upstream", self.case.upstream_tensor(first.shape, first.dtype))
            names = {"result": Code(self._result()), "upstream": Code("upstream")}
            inputs = [Code(name) for name in self._differentiated]
            yield f"gradients = {self._render(self.adapter.backward, inputs=inputs, **names)}"

    @property
    def _differentiated(self) -> list[str]:
        return [name for name, tensor in self.case.tensors.items() if tensor.requires_grad]

    def _download(self, source: str, dtype: str) -> str:
        return self._render(self.adapter.download, tensor=Code(source), dtype=dtype)

    def for_fault(self, fault: Fault) -> Iterator[str]:
        outputs, backward = self.expectation.outputs, fault.stage == "backward"
        if fault.kind == "hang":
            yield f"faulthandler.dump_traceback_later({_HANG_SECONDS}, exit=True)"
        yield f"print({'expected: ' + self.finding.expected!r})"
        yield f"print({'actual, when found: ' + self.finding.actual!r}, flush=True)"
        # Reading the result waits for a framework that runs its kernels on another thread.
        dtype = outputs[0].dtype if outputs else next(iter(self.case.tensors.values())).dtype
        shown = self._download(self._result(), dtype)
        if backward:
            shown = f"[None if g is None else {self._download('g', dtype)} for g in gradients]"
        lines = [*self.calls(backward), f"print('actual:', {shown})"]
        if outputs is None and fault.kind in ("death", "hang"):
            lines = ["try:", *(f"    {line}" for line in lines), "except Exception as error:"]
            lines.append("    print('actual:', repr(error))")
        yield from lines

    def for_mismatch(self, mismatch: Mismatch) -> Iterator[str]:
        slot, expected = mismatch.slot, mismatch.expected
        yield from self.calls(isinstance(slot, str))
        held = (
            f"gradients[{self._differentiated.index(slot)}]" if isinstance(slot, str) else self._result(slot)
        )
        if mismatch.wrong is None:
            actual = self._render(self.adapter.dtype_name, tensor=Code(held))
            yield f"actual = ({actual}, tuple({held}.shape))"
            yield f"expected = {(expected.dtype, expected.shape)!r}"
            right = "actual == expected"
        else:
            actual = self._download(held, expected.dtype)
            if isinstance(slot, str):
                actual = f"np.zeros({expected.shape}) if {held} is None else {actual}"
            elif (expected.dtype, expected.shape) == ("bool", ()):
                # This may be a flag such as requires_grad, which is no tensor.
                actual = f"np.array(bool({held}))"
            yield f"actual = {actual}"
            right = yield from _compared(expected, mismatch.wrong)
        yield "print('expected:', expected)"
        yield "print('actual:  ', actual)"
        yield f"raise SystemExit(0 if {right} else 1)"


def _compared(expected: Ball, wrong: Array) -> Generator[str, None, str]:
    """Yields the statements that set `expected`, and returns the test that `actual` must pass."""
    value = expected.value
    error = np.zeros(value.shape) if expected.error is None else expected.error
    limit = FORMATS[expected.dtype].max if expected.is_float else math.inf
    with np.errstate(all="ignore"):
        doubtful = ~np.isfinite(error) | (np.abs(np.abs(value.astype(np.longdouble)) - limit) < error)
    if value.size > _MOST_SHOWN or doubtful.any():
        places = np.flatnonzero(wrong)[:8]
        value, error = value.reshape(-1)[places], error.reshape(-1)[places]
        yield f"actual = actual.reshape(-1)[{places.tolist()}]"
    if not expected.is_float:
        yield f"expected = np.array({value.tolist()}, {expected.dtype!r})"
        return "np.array_equal(actual, expected)"
    with np.errstate(all="ignore"):
        stored = np.where(np.abs(value) - error > limit, value * np.inf, value).astype(np.float64)
        error = np.where(np.isfinite(stored), error + np.abs(stored - value), 0)
    yield f"expected = np.array({_numbers(stored.tolist())})"
    right = "(actual == expected) | (np.isnan(actual) & np.isnan(expected))"
    if error.any():
        bound = np.array([_rounded_up(each) for each in error.astype(np.float64).reshape(-1).tolist()])
        yield f"bound = np.array({_numbers(bound.reshape(error.shape).tolist())})"
        right = f"(abs(actual - expected) <= bound) | {right}"
    yield f"right = {right}"
    return "right.all()"


def _comment(text: str) -> str:
    return "# " + "".join(character if character.isprintable() else " " for character in text)


def source(finding: Finding, cause: Mismatch | Fault, adapter: Adapter) -> str:
    script = _Script(finding, adapter)
    checks = script.for_fault(cause) if isinstance(cause, Fault) else script.for_mismatch(cause)
    body = "\n".join([*script.inputs(), *checks])
    imports = ["import faulthandler", "import numpy as np", *adapter.imports.splitlines()]
    used = [line for line in imports if re.search(rf"\b{re.escape(line.split()[-1])}\b", body)]
    found = f"Found by fuzzops on {finding.target.kind} {finding.version}. Exits with 0 once the bug is gone."
    return "\n".join([_comment(finding.title), _comment(found), *used, "", body, ""])
