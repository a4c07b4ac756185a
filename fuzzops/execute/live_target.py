"""A target whose server is up."""

from collections import Counter
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from fuzzops.adapters import registry
from fuzzops.adapters.adapter import Adapter
from fuzzops.core import catalogue
from fuzzops.core.backend import Backend
from fuzzops.core.limits import COMPOSED, FLOAT32_RANGE, TF32, UNLIMITED, Limits
from fuzzops.core.target import Target
from fuzzops.kernels import narrowing
from fuzzops.kernels.binding import Binding, adapter_of
from fuzzops.reference.graph_adapter import GraphAdapter
from fuzzops.worker.hardware import Gpu, processor, visibility_variable

USABLE_SHARE = 0.8
"""Of a GPU's memory, for tensors. The workers' contexts take the rest."""
_NORMS = "normalisation"
"""The family in which a kernel must keep its float16 statistics in float32."""
_LARGE_SHARE = 0.5
"""Of that, for the one job on each GPU that runs the large cases. An even share would not hold them."""


@dataclass(frozen=True)
class LiveTarget:
    target: Target
    framework: str
    version: str
    folder: Path
    threaded: bool = True
    """Whether the framework has started threads, which a fork lacks."""
    backend: Backend = field(default_factory=Backend)
    kernel: Binding | None = None
    has_fuzzops: bool = True
    """Whether its interpreter is the driver's."""
    is_baseline: bool = False
    is_base_mode: bool = False
    """Whether it is there only to show what a simpler mode does."""
    gpus: tuple[Gpu, ...] = ()
    """Those that its framework sees. After `for_job`, a spread target has only its job's."""
    share: float = 1.0
    """Of a GPU's memory, for each worker."""
    launcher: tuple[str, ...] = ()
    """A command that its workers run under."""
    has_started_cuda: bool = False
    """Whether its server has, so that no fork of it can use a GPU."""
    has_worked: bool = False
    """Whether it has passed its self-test, so that a worker which does not start is worth another try."""
    gpu_workers: int = 1
    """How many workers each job has on its GPU, for all the targets of the run."""

    @property
    def is_on_gpu(self) -> bool:
        return self.target.device_kind == "cuda"

    @property
    def is_spread(self) -> bool:
        """Whether its jobs take one GPU each."""
        return self.target.device == "cuda" and not (self.adapter.mode and self.adapter.mode.takes_all_gpus)

    @property
    def own_gpus(self) -> tuple[Gpu, ...]:
        number = self.target.device.partition(":")[2]
        return self.gpus[int(number) : int(number) + 1] if number else self.gpus

    def for_job(self, job: int, jobs: int, large: bool) -> "LiveTarget":
        """For one of so many jobs. With `large`, the first on each GPU gets more of its memory."""
        if not self.is_on_gpu:
            return self
        gpu_count = len(self.gpus) if self.is_spread else 1
        sharing = len(range(job % gpu_count, jobs, gpu_count))
        share = 1 / sharing
        if large and sharing > 1:
            share = _LARGE_SHARE if job < gpu_count else (1 - _LARGE_SHARE) / (sharing - 1)
        gpus = (self.gpus[job % gpu_count],) if self.is_spread else self.gpus
        return replace(self, gpus=gpus, share=share * USABLE_SHARE / self.gpu_workers)

    @property
    def variables(self) -> dict[str, str]:
        """For its workers."""
        if not self.is_on_gpu:
            # A backward pass would start the driver in each fork. A user's kernel may have a use for it.
            is_needless = self.gpus and self.target.device == "cpu" and not self.target.file
            return {visibility_variable(): ""} if is_needless else {}
        found = {visibility_variable(): self.gpus[0].id} if self.is_spread else {}
        if self.share < 1:
            amounts = {
                "share": f"{self.share:.4f}",
                "megabytes": int(self.share * self.own_gpus[0].bytes) >> 20,
            }
            found |= {
                name: template.format(**amounts) for name, template in self.adapter.memory_variables.items()
            }
        return found | (dict(self.adapter.sanitizer_variables) if self.launcher else {})

    @property
    def hardware(self) -> str:
        if not self.is_on_gpu:
            return processor() if self.target.device == "cpu" else self.target.device
        counts = Counter(gpu.name for gpu in self.own_gpus)
        names = (f"{count} x {name}" if count > 1 else name for name, count in counts.items())
        may_use_tf32 = self.kernel and TF32 in self.limits.accuracy
        switches = "cuDNN autotuning off" if may_use_tf32 else "TF32 and cuDNN autotuning off"
        return ", ".join([*names, self.own_gpus[0].driver, switches])

    @property
    def limits(self) -> Limits:
        if not self.kernel:
            return self.backend.limits
        own, asked = self.kernel.limits, self.backend.limits.accuracy
        return replace(own, accuracy=tuple(dict.fromkeys(own.accuracy + asked))) if asked else own

    @property
    def transforms(self) -> bool:
        return self.target.mode != "eager"

    @property
    def may_fork(self) -> bool:
        if self.launcher or (self.adapter.mode and not self.adapter.mode.forks):
            return False
        if self.is_on_gpu:
            return self.adapter.forks_on_gpu and not self.has_started_cuda
        return self.target.device == "cpu"

    @property
    def has_cheap_workers(self) -> bool:
        """Whether a new one takes milliseconds. On a device it needs a context, and loads every kernel."""
        return self.may_fork and self.target.device == "cpu"

    @property
    def is_slow(self) -> bool:
        return bool(self.adapter.mode and self.adapter.mode.slow)

    def _narrowed(self, adapter: Adapter) -> Adapter:
        if self.kernel:
            op = catalogue.ops()[self.kernel.op]
            profiles = (COMPOSED, FLOAT32_RANGE) if op.family == _NORMS else (COMPOSED,)
            return narrowing.narrowed(adapter_of(self.kernel, adapter), [op], self.limits, *profiles)
        if not self.backend.ops and self.limits == UNLIMITED:
            return adapter
        ops = [catalogue.ops()[name] for name in catalogue.matching(self.backend.ops)]
        return narrowing.narrowed(adapter, ops, self.limits)

    @cached_property
    def adapter(self) -> Adapter:
        adapter = registry.adapter(self.framework).in_mode(self.target.mode).on(self.target.device)
        return GraphAdapter.of(self._narrowed(adapter))

    @property
    def base_mode(self) -> "LiveTarget | None":
        """The next simpler mode, on the same server."""
        if not (self.transforms and self.adapter.mode):
            return None
        return replace(self, target=replace(self.target, mode=self.adapter.mode.simpler), is_base_mode=True)

    def __reduce__(self) -> tuple[Any, ...]:
        # The adapter holds functions, and is made again on the other side.
        return LiveTarget, tuple(getattr(self, field.name) for field in fields(self))
