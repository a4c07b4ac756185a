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
from fuzzops.core.user_files import UserFile, same_file
from fuzzops.execute import devices, environments, traced_ops
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.server_handle import ServerFailed, ServerHandle
from fuzzops.execute.worker_handle import Interrupted
from fuzzops.kernels import signature
from fuzzops.kernels.binding import Binding
from fuzzops.kernels.formats.origin import identifier
from fuzzops.kernels.inspection import Contents, Kernel
from fuzzops.runners.cuda_driver import driver_gpus

_IMPORT_SECONDS = 300
"""A file of kernels may compile an extension as it is imported."""
_POLL_SECONDS = 0.05
"""How soon an interruption is noticed."""


def check(target: Target) -> None:
    """Raise for a target that is misspelt, as opposed to absent. Only a framework knows its devices."""
    for file in (file for file in (target.file, target.solution) if file and not os.path.isfile(file)):
        raise UsageError(f"there is no file {file}.")
    if not target.file and target.framework not in registry.declared():
        raise unknown("target", target.framework, registry.declared())
    if target.device.startswith("cpu:"):
        raise unknown("device", target.device, devices.USUAL)
    if target.mode != "eager":
        adapters = registry.adapters() if target.file else [registry.adapter(target.framework)]
        if target.mode not in (modes := {"eager", *(name for adapter in adapters for name in adapter.modes)}):
            raise unknown("mode", target.mode, modes)
    if target.env:
        environments.load(target.env)


def installed() -> list[Target]:
    """Every framework that is installed here or in a registered environment, on the CPU."""
    present = [adapter for adapter in registry.adapters() if environments.interpreter(adapter.name, "")]
    preferred = [adapter for adapter in present if not adapter.fallback]
    return [Target(adapter.name) for adapter in preferred or present]


def _interpreter_with(modules: Sequence[str]) -> str | None:
    """That of the first framework that is among `modules`."""
    names = [adapter.name for adapter in registry.adapters() if adapter.module in modules]
    return environments.interpreter(names[0], "") if names else None


def _chosen(target: Target, contents: Contents, notice: Callable[[str], None]) -> list[Kernel]:
    hidden = ", ".join(contents.unreachable)
    hidden = hidden and f"{hidden} is declared there, but needs a name of its own at the top level."
    if not contents.kernels:
        remedy = hidden or 'Mark a function with @fuzzops.kernel(reference=...), or with like="OP".'
        raise UsageError(f"{target.file} holds no kernel. {remedy}")
    if not target.kernel or target.solution:
        if hidden:
            notice(f"{target.file}: {hidden}")
        return list(contents.kernels)
    named = {kernel.name: kernel for kernel in contents.kernels}
    if target.kernel not in named:
        raise UsageError(f"{target.file}: {unknown('kernel', target.kernel, named)}")
    return [named[target.kernel]]


def _devices(target: Target, kernel: Kernel, uses_triton: bool) -> list[str]:
    """On a CPU that the target names, Triton's interpreter stands in for any GPU."""
    stated = () if uses_triton and target.device == "cpu" else kernel.declaration.devices
    for device in stated:
        if not re.fullmatch(DEVICE, device):
            raise unknown("device", device, devices.USUAL)
    if not target.device:
        return list(stated or ["cpu"])
    kinds = [device.partition(":")[0] for device in stated]
    return [target.device] if target.device_kind in kinds or not stated else []


class ServerPool:
    def __init__(
        self,
        interrupted: Callable[[], bool] = lambda: False,
        backends: Sequence[Backend] = (),
        path: Sequence[str] = (),
        packed: str = "",
    ) -> None:
        """A kernel file may import from the working directory and from the folders in `path`.

        With `packed`, a target's kernel is in that file: see `UserFile.packed`.
        """
        self._packed = packed
        self._traced: dict[str, tuple[object, Binding]] = {}
        """By op, the kernel whose reference defines it, and what another must have to share it."""
        self._interrupted, self._backends = interrupted, backends
        self._path = tuple(dict.fromkeys(map(os.path.abspath, [*path, os.curdir])))
        self._servers: dict[object, ServerHandle] = {}
        self._obstacles: dict[Target, Unavailable | None] = {}

    def _server(self, target: Target, python: str | None = None) -> ServerHandle:
        """With `python`, a new server in that interpreter takes the place of the old."""
        imports = merged(self._backends, target).imports
        warms_up = target.mode != "eager" and target.device in ("", "cpu")
        interprets = bool(target.file) and (target.device == "cpu" or not (target.device or driver_gpus()))
        files = os.path.realpath(target.file), target.solution and os.path.realpath(target.solution)
        key = target.framework, files, target.env, target.mode, imports, warms_up, interprets
        if python:
            self._servers.pop(key).close()
        if key in self._servers:
            return self._servers[key]
        if target.file:
            python = python or (environments.load(target.env).python if target.env else sys.executable)
        elif not (python := environments.interpreter(target.framework, target.env)):
            remedy = registry.adapter(target.framework).remedy
            raise Unavailable(f"{target.framework} is not installed. Install it with: {remedy}")
        solution = target.solution and os.path.abspath(target.solution)
        source = replace(UserFile.of_file(target.file, self._path), solution=solution, packed=self._packed)
        subject = source if target.file else target.framework
        self._servers[key] = ServerHandle(subject, python, imports, target.mode, warms_up, interprets)
        return self._servers[key]

    def launch(self, targets: Iterable[Target]) -> None:
        """Let the frameworks import side by side. `live_target` reports those that cannot."""
        for target in targets:
            try:
                check(target)
                self._server(target)
            except FuzzopsError:
                continue

    def has_answered(self, target: Target) -> bool:
        """Whether its server is up, or has failed."""
        try:
            server = self._server(target)
            return server.wait(0) or time.monotonic() > server.launched + _IMPORT_SECONDS
        except FuzzopsError:
            return True

    def _failure(self, target: Target, cause: str) -> str:
        if any(file and cause.startswith(os.path.relpath(file)) for file in (target.file, target.solution)):
            return cause
        failure = f"{target} did not start: {cause.removesuffix('.')}."
        if target.file or merged(self._backends, target).imports:
            return failure
        return f"{failure} Install it again with: {registry.adapter(target.framework).remedy}"

    def _started(self, target: Target) -> ServerHandle:
        try:
            check(target)
        except UsageError as error:
            raise Unavailable(str(error)) from None
        server = self._server(target)
        try:
            while not server.wait(_POLL_SECONDS):
                if self._interrupted():
                    raise Interrupted
                if time.monotonic() > server.launched + _IMPORT_SECONDS:
                    cause = f"it was still importing after {_IMPORT_SECONDS} s"
                    raise Unavailable(self._failure(target, cause))
        except ServerFailed as error:
            if error.is_mistake:
                raise UsageError(str(error)) from None
            if target.file and not target.env and server.python == sys.executable:
                python = _interpreter_with(error.missing_modules)
                if python and python != server.python:
                    self._server(target, python)
                    return self._started(target)
            raise Unavailable(self._failure(target, str(error))) from None
        return server

    def _live_target(self, target: Target, server: ServerHandle, framework: str) -> LiveTarget:
        assert server.info
        if target.mode not in (modes := {"eager", *registry.adapter(framework).modes}):
            raise unknown("mode", target.mode, modes)
        return LiveTarget(
            target,
            framework,
            server.info.versions[framework],
            server.folder,
            server.info.threaded,
            merged(self._backends, target),
            has_fuzzops=server.python == sys.executable,
            gpus=server.info.gpus[framework],
            has_started_cuda=server.info.has_started_cuda,
        )

    def _usable(self, live_target: LiveTarget) -> LiveTarget:
        if live_target.target not in self._obstacles:
            self._obstacles[live_target.target] = devices.obstacle(live_target, self._interrupted)
        if obstacle := self._obstacles[live_target.target]:
            raise obstacle
        return live_target

    def live_target(self, target: Target) -> LiveTarget:
        """Of a framework."""
        return self._usable(self._live_target(target, self._started(target), target.framework))

    def live_targets(self, target: Target) -> list[LiveTarget]:
        """The framework of `target` on the CPU, and on the GPUs if it reports any."""
        on_cpu = self.live_target(replace(target, device="cpu"))
        return [on_cpu, self.live_target(replace(target, device="cuda"))] if on_cpu.gpus else [on_cpu]

    def _traced_binding(
        self, target: Target, server: ServerHandle, kernel: Kernel, source: UserFile
    ) -> Binding:
        """Its op has its name, unless another op has that. Two versions of one kernel share theirs."""
        assert server.info and server.info.contents and kernel.contract
        origin, framework = server.info.contents.origin, kernel.declaration.framework
        name = origin.op if origin else identifier(kernel.name)
        same = (
            kernel.contract.inputs,
            kernel.contract.digest,
            kernel.declaration.limits.writes,
            origin and source.file,
        )
        candidates = (
            name,
            f"{name}_kernel",
            *(f"{name}_kernel_{n}" for n in range(2, len(self._traced) + 3)),
        )
        shared = (op for op, (other, _) in self._traced.items() if other == same and op in candidates)
        # One that an earlier run in this process has left is replaced.
        taken = {*self._traced, *(name for name, known in catalogue.ops().items() if not known.is_traced)}
        op = next(shared, None) or next(op for op in candidates if op not in taken)
        binding = signature.bind_to_reference(kernel, source, registry.adapter(framework), op, origin)
        if op not in self._traced:
            live_target = replace(self._live_target(target, server, framework), kernel=binding)
            self._traced[op] = same, traced_ops.registered(live_target)
        tried = self._traced[op][1]
        limits = replace(binding.limits, inputs=tried.limits.inputs, dtypes=tried.limits.dtypes)
        return replace(binding, limits=limits, is_nested=tried.is_nested)

    def _binding(self, target: Target, server: ServerHandle, kernel: Kernel) -> Binding:
        assert server.info and server.info.contents and isinstance(server.subject, UserFile)
        contents, declaration = server.info.contents, kernel.declaration
        source = replace(server.subject, path=contents.path)
        if kernel.contract:
            binding = self._traced_binding(target, server, kernel, source)
        else:
            if file := contents.op_files.get(declaration.op):
                known = catalogue.ops().get(declaration.op)
                if not (known and same_file(known.file, file)):
                    catalogue.load(UserFile.of_file(file, (source.folder, *source.path)))
            binding = signature.bind(kernel, source, registry.adapter(declaration.framework))
        return replace(binding, limits=replace(binding.limits, is_interpreted=server.info.interprets_triton))

    def _kernel_live_targets(self, target: Target, first: ServerHandle, kernel: Kernel) -> list[LiveTarget]:
        assert first.info and first.info.contents
        uses_triton, found = first.info.contents.uses_triton, []
        for device in _devices(target, kernel, uses_triton):
            place = replace(target, kernel=target.solution or kernel.name, device=device)
            # Triton decides as a file is imported whether its kernels are interpreted.
            server = self._started(place) if uses_triton and first.interprets != (device == "cpu") else first
            live_target = self._live_target(place, server, kernel.declaration.framework)
            found.append(replace(live_target, kernel=self._binding(place, server, kernel)))
        return found

    def named(self, target: Target, notice: Callable[[str], None] = lambda _: None) -> list[LiveTarget]:
        """Of a framework; or of a file's kernels, less those whose device is absent."""
        if not target.file:
            return [self.live_target(target)]
        server = self._started(target)
        assert server.info and server.info.contents
        live_targets, obstacles = [], []
        for kernel in _chosen(target, server.info.contents, notice):
            try:
                found = self._kernel_live_targets(target, server, kernel)
            except UsageError as error:
                raise UsageError(f"{target.file}::{target.solution or kernel.name}: {error}") from None
            for live_target in found:
                try:
                    live_targets.append(self._usable(live_target))
                except devices.Absent as obstacle:
                    obstacles.append(obstacle)
        if not live_targets:
            raise obstacles[0] if obstacles else UsageError(f"no kernel of {target} states that device.")
        for missing in obstacles:
            notice(str(missing))
        return live_targets

    def close(self) -> None:
        while self._servers:
            self._servers.popitem()[1].close()
