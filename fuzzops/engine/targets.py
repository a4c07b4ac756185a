"""The targets of a run as they come up, and the ops that they leave it with."""

from collections.abc import Callable
from dataclasses import replace

from fuzzops.core.errors import FuzzopsError, Unavailable, UsageError
from fuzzops.core.target import Target
from fuzzops.engine.settings import Settings, chosen_ops
from fuzzops.execute import server_pool, sizing
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.scope import Scope, scope_of
from fuzzops.execute.self_test import SelfTests
from fuzzops.runners.cuda_driver import driver_gpus


class TargetSet:
    def __init__(
        self,
        settings: Settings,
        notice: Callable[[str], None],
        interrupted: Callable[[], bool] = lambda: False,
    ) -> None:
        self._settings, self._notice = settings, notice
        if both := set(settings.targets) & set(settings.baselines):
            raise UsageError(f"{both.pop()} cannot be its own baseline.")
        self._wanted = [*(settings.targets or server_pool.installed()), *settings.baselines]
        self._up: dict[Target, list[LiveTarget]] = {}
        self.starting = list(self._wanted)
        self.ops = self._chosen = settings.ops
        # A plain run against the clock starts with the first target that is up.
        is_plain = settings.ops and not (settings.baselines or settings.backends or settings.has_workload)
        # The targets on a GPU decide how many jobs there are, and share its memory.
        on_gpu = any(target.device_kind == "cuda" for target in self._wanted)
        self._waits = bool(
            settings.max_cases or not is_plain or on_gpu or (not settings.targets and driver_gpus())
        )
        self._self_tests = SelfTests(interrupted)
        self._testing: dict[Target, list[LiveTarget]] = {}

    @property
    def live_targets(self) -> list[LiveTarget]:
        """In the order in which they were asked for."""
        found: dict[Target, LiveTarget] = {}
        for live_target in (
            live_target for target in self._wanted for live_target in self._up.get(target, ())
        ):
            if found.setdefault(live_target.target, live_target).is_baseline != live_target.is_baseline:
                raise UsageError(f"{live_target.target} cannot be its own baseline.")
        workers = max(sizing.gpu_workers(list(found.values())), 1)
        return [replace(live_target, gpu_workers=workers) for live_target in found.values()]

    def scope(self, live_target: LiveTarget) -> Scope:
        return scope_of(live_target, self._chosen, self._settings.choices)

    def _started(self, servers: server_pool.ServerPool, target: Target) -> list[LiveTarget]:
        if self._settings.targets:
            is_baseline = target in self._settings.baselines
            return [
                replace(live_target, is_baseline=is_baseline)
                for live_target in servers.named(target, self._notice)
            ]
        try:
            return servers.live_targets(target)
        except Unavailable as error:
            self._notice(str(error))
            return []

    def _is_chosen(self, live_target: LiveTarget) -> bool:
        """A kernel is not, if the run leaves out its op or all of its dtypes."""
        taken = set(live_target.limits.dtypes or self._settings.dtypes) & set(self._settings.dtypes)
        return not live_target.kernel or (live_target.kernel.op in self.ops and bool(taken))

    def _choose_ops(self) -> None:
        self.ops = self._chosen = self.ops or chosen_ops(self._settings.op_globs, self._settings.dtypes)
        self._up = {target: list(filter(self._is_chosen, listed)) for target, listed in self._up.items()}
        meant = {
            op
            for live_target in self.live_targets
            if not live_target.is_baseline
            for op in self.scope(live_target).ops
        }
        if not meant:
            names = ", ".join(map(str, self._settings.targets or self._wanted))
            raise UsageError(
                f"{names} has nothing for the chosen ops and dtypes. "
                "They are chosen by --op and --dtype, or else by op and dtype in [tool.fuzzops]."
            )
        self.ops = tuple(op for op in self.ops if op in meant)

    def admit(self, servers: server_pool.ServerPool) -> list[LiveTarget]:
        """The live targets that have come up since the last call."""
        before = {live_target.target for live_target in self.live_targets}
        for target in [target for target in self.starting if self._waits or servers.has_answered(target)]:
            if target not in self._testing:
                self._testing[target] = self._started(servers, target)
                for live_target in self._testing[target]:
                    self._self_tests.begin(live_target)
        for target, live_targets in list(self._testing.items()):
            if self._waits or all(map(self._self_tests.has_ended, live_targets)):
                self._up[target] = list(map(self._self_tests.proven, self._testing.pop(target)))
                self.starting.remove(target)
        if not (self.starting or self.live_targets):
            raise FuzzopsError("no target started")
        if self._waits:
            self._choose_ops()
        return [live_target for live_target in self.live_targets if live_target.target not in before]

    def close(self) -> None:
        self._self_tests.close()
