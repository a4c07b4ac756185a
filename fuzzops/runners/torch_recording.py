"""Writes the distinct ATen calls that torch makes, as the lines that `workloads/recordings.py` reads."""

import json
import math
import os
import threading
from dataclasses import dataclass, field
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from fuzzops.runners.torch_callers import Callers

FORMAT = 1
# They hand on a tensor or its one value as it is, or only mark a place for the profiler.
_NO_KERNELS = ("aten.detach", "aten.alias.", "aten.lift_fresh.", "aten._local_scalar_dense.", "profiler.")
# An optimiser has other numbers in each step. Of calls that differ only in floats, so many are kept apart.
_MOST_ALIKE = 8
_ENUMS = (torch.dtype, torch.layout, torch.memory_format)
_LARGEST_EXPONENT = 1023

Range = tuple[float, float]


def _power_of_two(number: float, is_upward: bool) -> float:
    fraction, exponent = math.frexp(number)
    is_outward = abs(fraction) > 0.5 and is_upward == (number > 0)
    return number and math.copysign(2.0 ** min(exponent - 1 + is_outward, _LARGEST_EXPONENT), number)


def _is_plain(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and value.layout == torch.strided and not value.is_nested


def _range(tensor: torch.Tensor) -> Range | None:
    """The powers of two around its finite values, so that no value is stored."""
    is_capturing = tensor.is_cuda and torch.cuda.is_current_stream_capturing()
    if not tensor.numel() or tensor.is_meta or tensor.is_complex() or tensor.is_quantized or is_capturing:
        return None
    # An expanded tensor may have far more elements than memory.
    values = tensor.detach()[tuple(slice(None if step else 1) for step in tensor.stride())]
    try:
        low, high = map(float, values.aminmax())
        if not math.isfinite(high - low):
            low, high = map(float, values.nan_to_num(0, 0, 0).aminmax())
    except RuntimeError:
        # The dtype or the device has no such kernel.
        return None
    return _power_of_two(low, False), _power_of_two(high, True)


def _described(value: Any, tensors: list[tuple[torch.Tensor, dict[str, Any]]], keeps_text: bool) -> Any:
    """As JSON has it. Each tensor is added to `tensors` with its description."""
    if _is_plain(value):
        fields = {"shape": list(value.shape), "dtype": str(value.dtype).removeprefix("torch.")}
        tensors.append((value, fields))
        if not value.is_contiguous():
            fields["strides"] = list(value.stride())
        return fields
    if isinstance(value, (list, tuple)):
        return [_described(part, tensors, keeps_text) for part in value]
    if isinstance(value, complex) or (isinstance(value, float) and not math.isfinite(value)):
        return {"number": str(value)}
    if isinstance(value, _ENUMS):
        return str(value).removeprefix("torch.")
    if value is None or isinstance(value, (int, float)) or (isinstance(value, str) and keeps_text):
        return value
    return {"object": type(value).__name__}


def _without_floats(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_floats(part) for name, part in value.items()}
    return list(map(_without_floats, value)) if isinstance(value, list) else type(value) is float or value


@dataclass
class _Call:
    fields: dict[str, Any]
    tensors: list[dict[str, Any]]
    """Their descriptions within `fields`."""
    count: int = 0
    modules: dict[str, None] = field(default_factory=dict)

    def widen(self, tensors: list[torch.Tensor]) -> None:
        for tensor, fields in zip(tensors, self.tensors, strict=True):
            if found := _range(tensor):
                low, high = fields.get("range", found)
                fields["range"] = min(low, found[0]), max(high, found[1])

    def line(self, count: int, modules: list[str]) -> str:
        callers = {"count": count, "modules": list(filter(None, modules))}
        return json.dumps({"format": FORMAT} | self.fields | callers) + "\n"


class Recording(TorchDispatchMode):
    """A line is added for each new pair of a call and a module. `close` leaves one for each call."""

    supports_higher_order_operators = True

    def __init__(self, path: str) -> None:
        super().__init__()
        self._path, self._process = path, os.getpid()
        self._file = open(path, "w", buffering=1, encoding="ascii")  # noqa: SIM115
        self._calls: dict[str, _Call] = {}
        self._alike: dict[str, list[_Call]] = {}
        self._callers = Callers()
        # Each GPU's backward has a thread of its own.
        self._lock = threading.Lock()

    def _call(self, fields: dict[str, Any], tensors: list[dict[str, Any]]) -> _Call:
        if (key := repr(fields)) not in self._calls:
            alike = self._alike.setdefault(repr(_without_floats(fields)), [])
            if len(alike) >= _MOST_ALIKE:
                return alike[-1]
            self._calls[key] = _Call(fields, tensors)
            alike.append(self._calls[key])
        return self._calls[key]

    def _note(self, operator: str, args: Any, kwargs: dict[str, Any]) -> None:
        tensors: list[tuple[torch.Tensor, dict[str, Any]]] = []
        # ATen's strings name options. Those of an assertion or of another library may be anything.
        keeps_text = operator.startswith("aten.") and "assert" not in operator and "print" not in operator
        fields = {"operator": operator, "args": _described(args, tensors, keeps_text)}
        if kwargs:
            fields["kwargs"] = {name: _described(v, tensors, keeps_text) for name, v in kwargs.items()}
        call, module = self._call(fields, [described for _, described in tensors]), self._callers.current()
        call.count += 1
        if module not in call.modules:
            call.modules[module] = None
            call.widen([tensor for tensor, _ in tensors])
            self._file.write(call.line(1, [module]))

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if any(kind is not torch.Tensor for kind in types):
            # A subclass, such as a sharded tensor, goes first. The calls that it makes come back here.
            return NotImplemented
        operator, kwargs = str(func), kwargs or {}
        # A data loader's forked workers inherit the mode.
        if os.getpid() == self._process and not operator.startswith(_NO_KERNELS):
            with self._lock, torch._C.DisableTorchFunction():
                self._note(operator, args, kwargs)
        return func(*args, **kwargs)

    def close(self) -> None:
        self._file.close()
        # A pipe or a device cannot be written again.
        if os.getpid() == self._process and os.path.isfile(path := os.path.realpath(self._path)):
            with open(whole := f"{path}.{self._process}.tmp", "w", encoding="ascii") as file:
                file.writelines(call.line(call.count, list(call.modules)) for call in self._calls.values())
            os.replace(whole, path)
