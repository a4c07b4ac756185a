"""An adapter with its framework imported: evaluates its templates, and moves tensors in and out."""

import linecache
import pkgutil
import sys
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from fuzzops.adapters import template
from fuzzops.adapters.adapter import Adapter
from fuzzops.core import dtypes, guards
from fuzzops.core.errors import described
from fuzzops.core.tensor import Tensor
from fuzzops.core.user_files import OFFERED
from fuzzops.kernels.binding import Binding, adapter_of
from fuzzops.kernels.contract import REFERENCE
from fuzzops.kernels.decorator import reference_of
from fuzzops.worker.guard_pool import GuardPool


def with_source(text: str, path: str) -> Any:
    """Code that `inspect` finds the source of, which some compilers need."""
    linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
    return compile(text, path, "exec")


def unique_name(stem: str) -> str:
    """For a function's file, by which a compiler remembers which of its inputs have changed before."""
    return f"{stem}_{uuid.uuid4().hex[:8]}"


class Framework:
    def __init__(self, location: str) -> None:
        self.adapter: Adapter = pkgutil.resolve_name(location)
        self._namespace: dict[str, Any] = {"np": np, "device": "cpu"}
        exec(self.adapter.imports, self._namespace)
        exec(self.adapter.preload, {})
        self._import(self.adapter.runners)
        self._functions: dict[tuple[str, ...], Callable[..., Any]] = {}
        self._make_transfers()
        self._dtype_name = template.function(self.adapter.dtype_name, self._namespace, ("tensor",))
        pool = GuardPool()
        self._guarded = {
            side: partial(pool.guarded, at_end=side == guards.PAGE_AFTER) for side in guards.PAGES
        }
        self.built: dict[str, dict[str, Any]] = {}
        """The programs that were last built, by their keys."""
        self.builds = 0
        self._last_defined: tuple[object, Any] = None, None
        self.may_lack_backward = False
        self.without_kernel: set[tuple[str, ...]] = set()
        """The fused ops, with their dtypes, that have turned out to have no kernel."""

    def _make_transfers(self) -> None:
        self._upload = template.function(self.adapter.upload, self._namespace, ("array", "dtype"))
        self._download = template.function(self.adapter.download, self._namespace, ("tensor", "dtype"))

    def _import(self, runners: Sequence[str]) -> None:
        for name in runners:
            self._namespace |= {k: v for k, v in vars(import_module(name)).items() if not k.startswith("__")}

    def prepare(self, name: str, imported: tuple[str, ...]) -> None:
        """For the mode that the workers are for."""
        self._namespace["imported"] = imported
        self._namespace["offered"] = OFFERED
        if mode := self.adapter.modes.get(name):
            self._import(mode.runners)
            exec(mode.preload, dict(self._namespace))

    def warm_up(self, name: str) -> None:
        if mode := self.adapter.modes.get(name):
            # What fails here fails in the self-test too, which names the remedy.
            with suppress(Exception):
                exec(mode.warm_up, dict(self._namespace))

    def enter(self, name: str) -> None:
        self.adapter = self.adapter.in_mode(name)
        self._import(self.adapter.runners)

    def define(self, source: str, path: str, name: str) -> Any:
        scope = {**self._namespace, "__name__": "__main__"}
        exec(with_source(source + "\n", path), scope)
        return scope[name]

    def defined(self, source: str, name: str, compiler: str = "function", layouts: object = None) -> Any:
        """A probe's function, through the template `compiler`. It is kept while `layouts` stay."""
        if self._last_defined[0] != (key := (source, compiler, layouts)):
            function = self.define(
                source, f"{name if compiler == 'function' else unique_name(name)}.py", name
            )
            self._last_defined = key, self.evaluate(compiler, function=function)
        return self._last_defined[1]

    def take_kernel(self, binding: Binding, function: object) -> None:
        self.adapter = adapter_of(binding, self.adapter)
        self._import(self.adapter.runners)
        self._make_transfers()
        self._namespace |= {binding.alias: function, REFERENCE: reference_of(function)}
        self.may_lack_backward = binding.backward is None

    @property
    def device(self) -> str:
        return str(self._namespace["device"])

    def bound(self, source: str, /, **values: Any) -> Callable[[], Any]:
        """What `evaluate` does, with nothing around it that would count in a timing."""
        return partial(template.function(source, self._namespace, values), *values.values())

    def evaluate(self, source: str, /, **values: Any) -> Any:
        key = source, *values
        if not (function := self._functions.get(key)):
            function = self._functions[key] = template.function(source, self._namespace, values)
        return function(*values.values())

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

    def wait(self, results: Any) -> None:
        if self.adapter.wait:
            self.evaluate(self.adapter.wait, results=results)
        elif self.device != "cpu":
            self._round_trip()

    def device_error(self) -> str:
        """A sticky error, such as a device-side assert, which fails every later call. Else empty."""
        try:
            self._round_trip()
        except Exception as error:
            return described(error)
        return ""

    def with_storage(self, tensor: Tensor) -> tuple[Any, Any]:
        """The framework's tensor, and the tensor that owns its memory."""
        if tensor.strides is None:
            return (storage := self._upload(tensor.values.copy(), tensor.dtype)), storage
        storage = self._upload(tensor.storage(), tensor.dtype)
        return self.viewed(storage, tensor), storage

    def against_guard_page(self, tensor: Tensor, guard: str) -> tuple[Any, Any]:
        """As `with_storage`."""
        array = tensor.values.copy() if tensor.strides is None else tensor.storage()
        given = {"array": array, "dtype": tensor.dtype, "guarded": self._guarded[guard]}
        storage = self.evaluate(self.adapter.wrap_on(self.device), **given)
        return self.viewed(storage, tensor), storage

    def viewed(self, storage: Any, tensor: Tensor) -> Any:
        if tensor.strides is None:
            return storage
        layout = {"shape": tensor.shape, "strides": tensor.strides, "offset": tensor.offset}
        itemsize = dtypes.itemsize(tensor.dtype)
        return self.evaluate(self.adapter.view, storage=storage, itemsize=itemsize, **layout)

    def lazily(self, place: Callable[[Tensor], tuple[Any, Any]], tensor: Tensor) -> tuple[Any, Any]:
        """What `place` gives, such as `with_storage`, but as the lazy view that `tensor` may be."""
        if not (tensor.lazy and self.adapter.lazy_views):
            return place(tensor)
        held, storage = place(tensor.in_memory)
        return self.evaluate(self.adapter.lazy_views[tensor.lazy], tensor=held), storage

    def upload(self, tensor: Tensor) -> Any:
        return self.lazily(self.with_storage, tensor)[0]

    def tracked(self, held: Any) -> Any:
        leaf = self.evaluate(self.adapter.track, tensor=held) if self.adapter.track else held
        if self.adapter.mark:
            self.evaluate(self.adapter.mark, tensor=leaf)
        return leaf

    def dtype_of(self, held: Any) -> str:
        return sys.intern(str(self._dtype_name(held)))

    def download(self, held: Any) -> Tensor:
        if isinstance(held, bool):
            return Tensor("bool", np.array(held))
        dtype = self.dtype_of(held)
        return Tensor(dtype, self._download(held, dtype).copy())
