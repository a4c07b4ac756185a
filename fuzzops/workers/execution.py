"""The inside of a worker: runs cases on the framework and reports each stage as it ends.

Since every stage is reported before the next begins, the client knows where a worker died.
"""

import gc
import os
import pkgutil
import re
import runpy
import socket
import sys
import warnings
from types import SimpleNamespace
from typing import Any

import numpy as np

from fuzzops import dtypes
from fuzzops.adapters import template
from fuzzops.adapters.adapter import Adapter
from fuzzops.case import Case, Tensor
from fuzzops.outcome import Fault, Stage
from fuzzops.workers import confinement
from fuzzops.workers.channel import Channel


class Framework:
    """An adapter with its framework imported."""

    def __init__(self, location: str) -> None:
        warnings.simplefilter("ignore")
        self.adapter: Adapter = pkgutil.resolve_name(location)
        self._namespace: dict[str, Any] = {"np": np, "device": "cpu"}
        # Collecting takes a third of the import. In a fork it would also touch, and so copy, every page.
        gc.disable()
        exec(self.adapter.imports, self._namespace)
        exec(self.adapter.preload, {})
        gc.freeze()
        gc.enable()
        self._stage: Stage = "inputs"
        self._without_kernel: set[tuple[str, ...]] = set()

    def evaluate(self, source: str, /, **values: Any) -> Any:
        return template.evaluate(source, self._namespace, values)

    def version(self) -> str:
        return str(sys.modules[self.adapter.module].__version__)

    def use(self, device: str) -> None:
        self._namespace["device"] = device
        for call in self.adapter.setup:
            self.evaluate(call)
        if not self.is_healthy():
            raise RuntimeError(f"a tensor cannot be copied to {device} and back")

    def is_healthy(self) -> bool:
        """False after a sticky error, such as a device-side assert, which fails every later call."""
        try:
            return bool(self._download(self._upload(Tensor("float32", np.ones(1, "float32")))).values[0] == 1)
        except Exception:
            return False

    def _upload(self, tensor: Tensor) -> Any:
        adapter = self.adapter
        if tensor.strides is None:
            held = self.evaluate(adapter.upload, array=tensor.values.copy(), dtype=tensor.dtype)
        else:
            storage = self.evaluate(adapter.upload, array=tensor.storage(), dtype=tensor.dtype)
            layout = {"shape": tensor.shape, "strides": tensor.strides, "offset": tensor.offset}
            held = self.evaluate(
                adapter.view, storage=storage, itemsize=dtypes.itemsize(tensor.dtype), **layout
            )
        return self.evaluate(adapter.track, tensor=held) if tensor.requires_grad and adapter.track else held

    def _download(self, held: Any) -> Tensor:
        if isinstance(held, bool):
            return Tensor("bool", np.array(held))
        dtype = self.evaluate(self.adapter.dtype_name, tensor=held)
        return Tensor(dtype, self.evaluate(self.adapter.download, tensor=held, dtype=dtype).copy())

    def _check_inputs(self, case: Case) -> None:
        for name, tensor in case.tensors.items():
            held = self._download(self._upload(tensor))
            if held.dtype != tensor.dtype or not np.array_equal(held.values, tensor.values, equal_nan=True):
                raise ValueError(f"the framework does not hold the input {name} as it was given")

    def _forward(self, case: Case, args: dict[str, Any], channel: Channel) -> Any:
        spelling = self.adapter.spellings[case.op]
        if isinstance(spelling, str):
            return self.evaluate(spelling, **args)
        key = (case.op, *(tensor.dtype for tensor in case.tensors.values()))
        call = SimpleNamespace(device=self._namespace["device"], **case.args)
        if spelling.kernel and key not in self._without_kernel and spelling.when(call):
            channel.send(("route", "kernel"))
            try:
                return self.evaluate(spelling.kernel, **args)
            except Exception as error:
                if not re.search(self.adapter.no_kernel, str(error)):
                    raise
                self._without_kernel.add(key)
        channel.send(("route", "composition"))
        return self.evaluate(spelling.composition, **args)

    def _stages(self, case: Case, careful: bool, channel: Channel) -> tuple[str, Any]:
        self._stage = "inputs"
        if careful:
            self._check_inputs(case)
        held = {name: self._upload(tensor) for name, tensor in case.tensors.items()}
        if careful:
            channel.send(("inputs", None))
        self._stage = "forward"
        value = self._forward(case, case.args | held, channel)
        results = value if isinstance(value, tuple) else (value,)
        outputs = tuple(map(self._download, results))
        if not (case.upstream and self.adapter.backward and outputs[0].dtype in dtypes.FORMATS):
            return "outputs", outputs
        channel.send(("forward", outputs))
        self._stage = "backward"
        names = [name for name, tensor in case.tensors.items() if tensor.requires_grad]
        upstream = self._upload(case.upstream_tensor(outputs[0].shape, outputs[0].dtype))
        inputs = [held[name] for name in names]
        gradients = self.evaluate(self.adapter.backward, result=results[0], inputs=inputs, upstream=upstream)
        downloaded = [None if gradient is None else self._download(gradient) for gradient in gradients]
        return "gradients", dict(zip(names, downloaded, strict=True))

    def run(self, case: Case, careful: bool, channel: Channel) -> None:
        """With `careful`, first see that the inputs arrive, so that their bugs are not blamed on the op."""
        try:
            last = self._stages(case, careful, channel)
        except Exception as error:
            text = f"{type(error).__name__}: {error}"
            last = "fault", Fault("exception" if self.is_healthy() else "poisoned", self._stage, text)
        # The case's tensors are freed by now. A damaged heap often shows only then, and is this case's fault.
        channel.send(last)


def _run_script(path: str, channel: Channel) -> None:
    try:
        runpy.run_path(path, run_name="__main__")
    except SystemExit as request:
        channel.send(("exit", request.code or 0))
    except Exception as error:
        channel.send(("exception", f"{type(error).__name__}: {error}"))
    else:
        channel.send(("exit", 0))


def serve(framework: Framework, channel: Channel) -> None:
    confinement.die_quickly()
    kind, subject = channel.receive()
    if kind == "script":
        channel.send("ready")
        confinement.cap_memory()
        _run_script(subject, channel)
        return
    framework.use(subject)
    confinement.cap_memory()
    np.seterr(all="ignore")
    channel.send("ready")
    while True:
        cases, careful = channel.receive()
        os.ftruncate(2, 0)
        for case in cases:
            framework.run(case, careful, channel)


def main(location: str, descriptor: int) -> None:
    serve(Framework(location), Channel(socket.socket(fileno=descriptor)))
