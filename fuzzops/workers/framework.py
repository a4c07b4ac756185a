"""An adapter with its framework imported: evaluates its templates, and moves tensors in and out."""

import pkgutil
from collections.abc import Sequence
from importlib import import_module
from types import CodeType
from typing import Any

import numpy as np

from fuzzops import dtypes
from fuzzops.adapters import template
from fuzzops.adapters.adapter import Adapter
from fuzzops.case import Tensor
from fuzzops.kernels.binding import Binding, adapter_of
from fuzzops.sources import OFFERED


class Framework:
    def __init__(self, location: str) -> None:
        self.adapter: Adapter = pkgutil.resolve_name(location)
        self._namespace: dict[str, Any] = {"np": np, "device": "cpu"}
        exec(self.adapter.imports, self._namespace)
        exec(self.adapter.preload, {})
        self._import(self.adapter.runners)
        self.built: dict[str, dict[str, Any]] = {}
        """The programs that were last built, by their keys."""
        self.may_lack_backward = False
        self.without_kernel: set[tuple[str, ...]] = set()
        """The fused ops, with their dtypes, that have turned out to have no kernel."""

    def _import(self, runners: Sequence[str]) -> None:
        for name in runners:
            self._namespace |= {k: v for k, v in vars(import_module(name)).items() if not k.startswith("__")}

    def prepare(self, name: str, imported: tuple[str, ...]) -> None:
        """What a server does for the mode that its workers are for."""
        self._namespace["imported"] = imported
        self._namespace["offered"] = OFFERED
        if mode := self.adapter.modes.get(name):
            self._import(mode.runners)
            exec(mode.preload, dict(self._namespace))

    def enter(self, name: str) -> None:
        self.adapter = self.adapter.in_mode(name)
        self._import(self.adapter.runners)

    def define(self, code: CodeType, name: str) -> Any:
        scope = {**self._namespace, "__name__": "__main__"}
        exec(code, scope)
        return scope[name]

    def take_kernel(self, binding: Binding, function: object) -> None:
        self.adapter = adapter_of(binding, self.adapter)
        self._namespace[binding.alias] = function
        self.may_lack_backward = binding.backward is None

    @property
    def device(self) -> str:
        return str(self._namespace["device"])

    def evaluate(self, source: str, /, **values: Any) -> Any:
        return template.evaluate(source, self._namespace, values)

    def version(self) -> str:
        return str(getattr(import_module(self.adapter.module), "__version__", "unknown"))

    def use(self, device: str, share: float) -> None:
        """`share` is of the device's memory."""
        self._namespace["device"] = device
        for call in self.adapter.setup:
            self.evaluate(call)
        if share < 1 and self.adapter.share_memory:
            self.evaluate(self.adapter.share_memory, share=share)
        self._round_trip()

    def _round_trip(self) -> None:
        if self.download(self.upload(Tensor("float32", np.ones(1, "float32")))).values[0] != 1:
            raise RuntimeError(f"a tensor changes on its way to {self.device} and back")

    def sickness(self) -> str:
        """A sticky error, such as a device-side assert, which fails every later call. Else empty."""
        try:
            self._round_trip()
        except Exception as error:
            return f"{type(error).__name__}: {error}"
        return ""

    def with_storage(self, tensor: Tensor) -> tuple[Any, Any]:
        """The framework's tensor, and the tensor that owns its memory."""
        array = tensor.values.copy() if tensor.strides is None else tensor.storage()
        storage = self.evaluate(self.adapter.upload, array=array, dtype=tensor.dtype)
        return self.viewed(storage, tensor), storage

    def viewed(self, storage: Any, tensor: Tensor) -> Any:
        if tensor.strides is None:
            return storage
        layout = {"shape": tensor.shape, "strides": tensor.strides, "offset": tensor.offset}
        itemsize = dtypes.itemsize(tensor.dtype)
        return self.evaluate(self.adapter.view, storage=storage, itemsize=itemsize, **layout)

    def upload(self, tensor: Tensor) -> Any:
        return self.with_storage(tensor)[0]

    def tracked(self, held: Any) -> Any:
        leaf = self.evaluate(self.adapter.track, tensor=held) if self.adapter.track else held
        if self.adapter.mark:
            self.evaluate(self.adapter.mark, tensor=leaf)
        return leaf

    def dtype_of(self, held: Any) -> str:
        return str(self.evaluate(self.adapter.dtype_name, tensor=held))

    def download(self, held: Any) -> Tensor:
        if isinstance(held, bool):
            return Tensor("bool", np.array(held))
        dtype = self.dtype_of(held)
        return Tensor(dtype, self.evaluate(self.adapter.download, tensor=held, dtype=dtype).copy())
