"""What a server has imported: one framework, or a user's file and the frameworks of its kernels."""

import gc
import os
import warnings
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from fuzzops.core.errors import FuzzopsError, UsageError, described
from fuzzops.core.user_files import UserFile
from fuzzops.kernels import inspection
from fuzzops.kernels.binding import Binding
from fuzzops.kernels.formats import loading
from fuzzops.kernels.inspection import Contents
from fuzzops.runners import cuda_driver
from fuzzops.worker import hardware
from fuzzops.worker.framework import Framework

INTERPRET = "TRITON_INTERPRET"


@dataclass(frozen=True)
class ServerInfo:
    """What a server tells the driver once it is up."""

    versions: dict[str, str]
    gpus: dict[str, tuple[hardware.Gpu, ...]]
    """Both by framework."""
    threaded: bool
    contents: Contents | None
    has_started_cuda: bool
    interprets_triton: bool


@dataclass(frozen=True)
class StartFailure:
    """What it tells the driver if it cannot come up."""

    text: str
    missing_modules: tuple[str, ...] = ()
    is_mistake: bool = False
    """Whether a file breaks its format."""

    @staticmethod
    def of(error: Exception) -> "StartFailure":
        chain: list[BaseException] = [error]
        while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
            chain.append(cause)
        missing = (link.name for link in chain if isinstance(link, ModuleNotFoundError) and link.name)
        text = str(error) if isinstance(error, FuzzopsError) else described(error)
        return StartFailure(text, (*missing,), isinstance(error, UsageError))


def _source(fields: dict[str, Any]) -> UserFile:
    return UserFile(**{**fields, "path": tuple(fields["path"])})


def _preload(contents: Contents) -> None:
    """What would else take seconds in each new worker."""
    if any(kernel.contract for kernel in contents.kernels):
        import_module("fuzzops.runners.torch_trace")
    if any(kernel.calls_library_ops for kernel in contents.kernels):
        import_module("torch._dynamo.backends.debugging")
        import_module("torch.testing._internal.optests")


class LoadedFrameworks:
    def __init__(self, settings: dict[str, Any], warms_up: bool = False) -> None:
        """`warms_up` is for a process that will fork workers for the CPU."""
        warnings.simplefilter("ignore")
        # Collecting takes a third of the import. In a fork it would also touch, and so copy, every page.
        gc.disable()
        # These come first, since they may set what the framework reads as it starts.
        for fields in settings["imports"]:
            _source(fields).load()
        names, self._contents = [settings["framework"]], None
        if settings["kernels"]:
            source = _source(settings["kernels"])
            self._module = loading.module_of(source)
            self._contents = inspection.contents(self._module, source)
            if settings["interprets"] and not self._contents.uses_triton:
                os.environ.pop(INTERPRET, None)
            _preload(self._contents)
            names = [kernel.declaration.framework for kernel in self._contents.kernels]
        locations = settings["adapters"]
        self._frameworks = {
            name: Framework(locations[name]) for name in dict.fromkeys(names) if name in locations
        }
        for framework in self._frameworks.values():
            framework.prepare(settings["mode"], tuple(imported["module"] for imported in settings["imports"]))
            # Where there is a GPU, compiling for the CPU starts CUDA too, and every fork would fail.
            if warms_up and not framework.evaluate(framework.adapter.gpus):
                framework.warm_up(settings["mode"])
        gc.freeze()
        gc.enable()

    def info(self, threaded: bool) -> ServerInfo:
        versions = {name: framework.version() for name, framework in self._frameworks.items()}
        gpus = {
            name: hardware.gpus(framework.evaluate(framework.adapter.gpus))
            for name, framework in self._frameworks.items()
        }
        interprets = bool(self._contents and self._contents.uses_triton) and os.environ.get(INTERPRET) == "1"
        return ServerInfo(versions, gpus, threaded, self._contents, cuda_driver.has_started(), interprets)

    def framework(self, name: str, binding: Binding | None) -> Framework:
        framework = self._frameworks[name]
        if binding:
            framework.take_kernel(binding, getattr(self._module, binding.name))
        return framework
