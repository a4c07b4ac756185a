"""The servers of a run: finds each target's interpreter, and starts one server for each framework there."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace

from fuzzops.adapters import registry
from fuzzops.errors import FuzzopsError, UsageError, unknown
from fuzzops.target import Target
from fuzzops.workers import environments
from fuzzops.workers.client import Interrupted, Station
from fuzzops.workers.host import Host

MODES = ("eager",)
DEVICES = ("cpu", "cuda")
_IMPORT_SECONDS = 300


class Unavailable(FuzzopsError):
    """A target cannot run here. The message gives the reason and the remedy."""


def check(target: Target) -> None:
    """Raise for a target that is misspelt, as opposed to absent."""
    if target.framework not in registry.declared():
        raise unknown("target", target.framework, registry.declared())
    if target.device_kind not in DEVICES or target.device.startswith("cpu:"):
        raise unknown("device", target.device, DEVICES)
    if target.mode not in MODES:
        raise unknown("mode", target.mode, MODES)
    if target.env:
        environments.load(target.env)


def installed() -> list[Target]:
    """Every framework that is installed here or in a registered environment, on the CPU."""
    present = [adapter for adapter in registry.adapters() if environments.interpreter(adapter.name, "")]
    return [Target(adapter.name) for adapter in [a for a in present if not a.fallback] or present]


class Fleet:
    def __init__(self, interrupted: Callable[[], bool] = lambda: False) -> None:
        self._interrupted = interrupted
        self._hosts: dict[tuple[str, str], Host] = {}

    def _host(self, target: Target) -> Host:
        key = target.framework, target.env
        if key not in self._hosts:
            python = environments.interpreter(*key)
            if python is None:
                remedy = registry.adapter(target.framework).remedy
                raise Unavailable(f"{target.framework} is not installed. Install it with: {remedy}")
            self._hosts[key] = Host(target.framework, python)
        return self._hosts[key]

    def launch(self, targets: Iterable[Target]) -> None:
        """Let the frameworks import side by side. `station` reports those that cannot."""
        for target in targets:
            try:
                check(target)
                self._host(target)
            except FuzzopsError:
                continue

    def has_answered(self, target: Target) -> bool:
        """Whether `station` would return, or raise, without waiting."""
        try:
            host = self._host(target)
            return host.wait(0) or time.monotonic() > host.launched + _IMPORT_SECONDS
        except FuzzopsError:
            return True

    def _started(self, target: Target) -> Host:
        try:
            check(target)
        except UsageError as error:
            raise Unavailable(str(error)) from None
        host = self._host(target)
        try:
            while not host.wait(0.05):
                if self._interrupted():
                    raise Interrupted
                if time.monotonic() > host.launched + _IMPORT_SECONDS:
                    raise FuzzopsError(f"it was still importing after {_IMPORT_SECONDS} s")
        except FuzzopsError as error:
            remedy = registry.adapter(target.framework).remedy
            raise Unavailable(f"{target} did not start: {error}. Install it again with: {remedy}") from None
        return host

    def station(self, target: Target) -> Station:
        host = self._started(target)
        if target.device != "cpu" and int(target.device.partition(":")[2] or 0) >= host.gpus:
            raise Unavailable(
                f"{target} cannot run: {target.framework} {host.version} reports {host.gpus} CUDA devices. "
                "It needs a CUDA build of the framework, a driver and a visible GPU."
            )
        return Station(target, host.version, host.folder, host.threaded)

    def stations(self, target: Target) -> list[Station]:
        """The framework of `target` on the CPU and on each CUDA device that it reports."""
        gpus = self._started(target).gpus
        devices = ["cuda"] if gpus == 1 else [f"cuda:{number}" for number in range(gpus)]
        return [self.station(replace(target, device=device)) for device in ("cpu", *devices)]

    def close(self) -> None:
        while self._hosts:
            self._hosts.popitem()[1].close()
