"""The servers of a run: finds each target's interpreter, and starts one server for each framework and mode.

A user's file of kernels has a server of its own, and so has a mode on the CPU, from which GPUs are hidden.
"""

import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from fuzzops.adapters import registry
from fuzzops.core import catalogue
from fuzzops.core.backend import Backend, merged
from fuzzops.core.errors import FuzzopsError, Unavailable, UsageError, unknown
from fuzzops.core.target import DEVICE, Target
from fuzzops.core.user_files import Source, same_file
from fuzzops.execute import devices, environments
from fuzzops.execute.live_target import Station
from fuzzops.execute.server_handle import Host
from fuzzops.execute.worker_handle import Interrupted
from fuzzops.kernels import signature
from fuzzops.kernels.inspection import Contents, Kernel

_IMPORT_SECONDS = 300


def check(target: Target) -> None:
    """Raise for a target that is misspelt, as opposed to absent. Only a framework knows its devices."""
    if target.file and not os.path.isfile(target.file):
        raise UsageError(f"there is no file {target.file}.")
    if not target.file and target.framework not in registry.declared():
        raise unknown("target", target.framework, registry.declared())
    if target.device.startswith("cpu:"):
        raise unknown("device", target.device, devices.USUAL)
    if target.mode != "eager":
        adapters = registry.adapters() if target.file else [registry.adapter(target.framework)]
        if target.mode not in (modes := {"eager", *(name for each in adapters for name in each.modes)}):
            raise unknown("mode", target.mode, modes)
    if target.env:
        environments.load(target.env)


def installed() -> list[Target]:
    """Every framework that is installed here or in a registered environment, on the CPU."""
    present = [adapter for adapter in registry.adapters() if environments.interpreter(adapter.name, "")]
    return [Target(adapter.name) for adapter in [a for a in present if not a.fallback] or present]


def _home_of_missing(failure: str) -> str | None:
    """The interpreter that has the framework for lack of which an import failed."""
    lacking = [each.name for each in registry.adapters() if f"No module named '{each.module}'" in failure]
    return environments.interpreter(lacking[0], "") if lacking else None


def _chosen(target: Target, contents: Contents, notice: Callable[[str], None]) -> list[Kernel]:
    hidden = ", ".join(contents.unreachable)
    hidden = hidden and f"{hidden} is declared there, but needs a name of its own at the top level."
    if not contents.kernels:
        remedy = hidden or 'Mark a function with @fuzzops.kernel(like="OP").'
        raise UsageError(f"{target.file} holds no kernel. {remedy}")
    if not target.kernel:
        if hidden:
            notice(f"{target.file}: {hidden}")
        return list(contents.kernels)
    named = {kernel.name: kernel for kernel in contents.kernels}
    if target.kernel not in named:
        raise UsageError(f"{target.file}: {unknown('kernel', target.kernel, named)}")
    return [named[target.kernel]]


def _devices(target: Target, kernel: Kernel) -> list[str]:
    stated = kernel.declaration.devices
    for device in stated:
        if not re.fullmatch(DEVICE, device):
            raise unknown("device", device, devices.USUAL)
    if not target.device:
        return list(stated or ["cpu"])
    kinds = [device.partition(":")[0] for device in stated]
    return [target.device] if target.device_kind in kinds or not stated else []


class Fleet:
    def __init__(
        self,
        interrupted: Callable[[], bool] = lambda: False,
        backends: Sequence[Backend] = (),
        path: Sequence[str] = (),
    ) -> None:
        """A kernel file may import from the working directory and from the folders in `path`."""
        self._interrupted, self._backends = interrupted, backends
        self._path = tuple(dict.fromkeys(map(os.path.abspath, [*path, os.curdir])))
        self._hosts: dict[object, Host] = {}
        self._verdicts: dict[Target, Unavailable | None] = {}

    def _host(self, target: Target, python: str | None = None) -> Host:
        """With `python`, a new server in that interpreter takes the place of the old."""
        imports = merged(self._backends, target).imports
        warms_up = target.mode != "eager" and target.device in ("", "cpu")
        key = target.framework, os.path.realpath(target.file), target.env, target.mode, imports, warms_up
        if python:
            self._hosts.pop(key).close()
        if key in self._hosts:
            return self._hosts[key]
        if target.file:
            python = python or (environments.load(target.env).python if target.env else sys.executable)
        elif not (python := environments.interpreter(target.framework, target.env)):
            remedy = registry.adapter(target.framework).remedy
            raise Unavailable(f"{target.framework} is not installed. Install it with: {remedy}")
        subject = Source.of_file(target.file, self._path) if target.file else target.framework
        self._hosts[key] = Host(subject, python, imports, target.mode, warms_up)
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
        """Whether its server is up, or has failed."""
        try:
            host = self._host(target)
            return host.wait(0) or time.monotonic() > host.launched + _IMPORT_SECONDS
        except FuzzopsError:
            return True

    def _failure(self, target: Target, cause: str) -> str:
        if target.file and cause.startswith(os.path.relpath(target.file)):
            return cause
        failure = f"{target} did not start: {cause.removesuffix('.')}."
        if target.file or merged(self._backends, target).imports:
            return failure
        return f"{failure} Install it again with: {registry.adapter(target.framework).remedy}"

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
            if target.file and not target.env and host.python == sys.executable:
                python = _home_of_missing(str(error))
                if python and python != host.python:
                    self._host(target, python)
                    return self._started(target)
            raise Unavailable(self._failure(target, str(error))) from None
        return host

    def _station(self, target: Target, host: Host, framework: str) -> Station:
        assert host.greeting
        if target.mode not in (modes := {"eager", *registry.adapter(framework).modes}):
            raise unknown("mode", target.mode, modes)
        return Station(
            target,
            framework,
            host.greeting.versions[framework],
            host.folder,
            host.greeting.threaded,
            merged(self._backends, target),
            has_fuzzops=host.python == sys.executable,
            gpus=host.greeting.gpus[framework],
            has_started_cuda=host.greeting.has_started_cuda,
        )

    def _usable(self, station: Station) -> Station:
        if station.target not in self._verdicts:
            self._verdicts[station.target] = devices.obstacle(station, self._interrupted)
        if obstacle := self._verdicts[station.target]:
            raise obstacle
        return station

    def station(self, target: Target) -> Station:
        """Of a framework."""
        return self._usable(self._station(target, self._started(target), target.framework))

    def stations(self, target: Target) -> list[Station]:
        """The framework of `target` on the CPU, and on the GPUs if it reports any."""
        on_cpu = self.station(replace(target, device="cpu"))
        return [on_cpu, self.station(replace(target, device="cuda"))] if on_cpu.gpus else [on_cpu]

    def _kernel_stations(self, target: Target, host: Host, kernel: Kernel) -> list[Station]:
        assert host.greeting and host.greeting.contents and isinstance(host.subject, Source)
        contents, declaration = host.greeting.contents, kernel.declaration
        source = replace(host.subject, path=contents.path)
        if file := contents.op_files.get(declaration.op):
            known = catalogue.ops().get(declaration.op)
            if not (known and same_file(known.file, file)):
                catalogue.load(Source.of_file(file, (source.folder, *source.path)))
        binding = signature.bind(kernel, source, registry.adapter(declaration.framework))
        places = [replace(target, kernel=kernel.name, device=device) for device in _devices(target, kernel)]
        return [replace(self._station(each, host, declaration.framework), kernel=binding) for each in places]

    def named(self, target: Target, notice: Callable[[str], None] = lambda _: None) -> list[Station]:
        """Of a framework; or of a file's kernels, less those whose device is absent."""
        if not target.file:
            return [self.station(target)]
        host = self._started(target)
        assert host.greeting and host.greeting.contents
        stations, obstacles = [], []
        for kernel in _chosen(target, host.greeting.contents, notice):
            try:
                found = self._kernel_stations(target, host, kernel)
            except UsageError as error:
                raise UsageError(f"{target.file}::{kernel.name}: {error}") from None
            for station in found:
                try:
                    stations.append(self._usable(station))
                except devices.Absent as obstacle:
                    obstacles.append(obstacle)
        if not stations:
            raise obstacles[0] if obstacles else UsageError(f"no kernel of {target} states that device.")
        for each in obstacles:
            notice(str(each))
        return stations

    def close(self) -> None:
        while self._hosts:
            self._hosts.popitem()[1].close()
