"""What a server has imported: one framework, or a user's file and the frameworks of its kernels."""

import gc
import warnings
from dataclasses import dataclass
from typing import Any

from fuzzops.core.errors import FuzzopsError, described
from fuzzops.core.user_files import UserFile
from fuzzops.kernels import inspection
from fuzzops.kernels.binding import Binding
from fuzzops.kernels.inspection import Contents
from fuzzops.runners import cuda_driver
from fuzzops.worker import hardware
from fuzzops.worker.framework import Framework


@dataclass(frozen=True)
class ServerInfo:
    """What a server tells the driver once it is up."""

    versions: dict[str, str]
    gpus: dict[str, tuple[hardware.Gpu, ...]]
    """Both by framework."""
    threaded: bool
    contents: Contents | None
    has_started_cuda: bool


@dataclass(frozen=True)
class StartFailure:
    """What it tells the driver if it cannot come up."""

    text: str
    missing_modules: tuple[str, ...] = ()

    @staticmethod
    def of(error: Exception) -> "StartFailure":
        chain: list[BaseException] = [error]
        while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
            chain.append(cause)
        missing = (link.name for link in chain if isinstance(link, ModuleNotFoundError) and link.name)
        return StartFailure(str(error) if isinstance(error, FuzzopsError) else described(error), (*missing,))


def _source(fields: dict[str, Any]) -> UserFile:
    return UserFile(**{**fields, "path": tuple(fields["path"])})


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
            self._module = source.load()
            self._contents = inspection.contents(self._module, source)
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
        return ServerInfo(versions, gpus, threaded, self._contents, cuda_driver.has_started())

    def framework(self, name: str, binding: Binding | None) -> Framework:
        framework = self._frameworks[name]
        if binding:
            framework.take_kernel(binding, getattr(self._module, binding.name))
        return framework
