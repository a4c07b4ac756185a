"""The description of a framework.

An adapter is data and imports no framework, so the driver can read it. Its strings are templates
(see `template`), which both the worker and the reproducer use.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from fuzzops.adapters import template, tiling
from fuzzops.adapters.calls import Condition, always, call_of
from fuzzops.adapters.exemptions import (
    Convention,
    Exemption,
    ExemptionIndex,
    Form,
    Gap,
    Leniency,
    ProgramGap,
    Refusal,
)
from fuzzops.adapters.generic_frames import GenericFrames
from fuzzops.adapters.mode import Mode
from fuzzops.adapters.transforms import Metadata, Transforms
from fuzzops.core import guards, probes
from fuzzops.core.case import Case
from fuzzops.core.dtypes import FLOAT8


def _can_be_guarded(case: Case) -> bool:
    """Not float8, nor a write in place to an expanded view: for that a framework may want more storage."""
    if any(tensor.dtype in FLOAT8 for tensor in case.tensors.values()):
        return False
    return not (case.probe == probes.IN_PLACE and next(iter(case.tensors.values())).overlaps)


@dataclass(frozen=True)
class Fused:
    """A fused op: the framework's kernel where the device has one, else what its users write."""

    composition: str
    kernel: str = ""
    when: Condition = always
    """The calls that the kernel is made for."""


@dataclass(frozen=True)
class Variant:
    """Another way to make a call, which must agree with the plain one.

    One named `probes.IN_PLACE` writes to the first tensor, and is tried where the result is like that
    tensor. One named `probes.OUT` writes to `out`, which is a tuple if there are several
    results. Any other returns its results.
    """

    name: str
    template: str
    when: Condition = always


AS_UPLOAD = "upload"
"""For `Adapter.wrap`, where `upload` itself makes no copy on the CPU."""


@dataclass(frozen=True, kw_only=True)
class Adapter:
    name: str
    module: str
    """The name that the framework is imported by."""
    remedy: str
    """The command that installs it."""
    imports: str
    """Statements. NumPy is there as `np` already."""
    dtypes: Sequence[str]
    spellings: Mapping[str, str | Fused]
    """For each op, a template of its arguments and `device`."""
    upload: str
    """A new tensor, from `array`, `dtype` and `device`."""
    view: str
    """A view, from the flat tensor `storage`, `shape`, `strides`, `offset` and `itemsize`."""
    dtype_name: str
    """The dtype of `tensor`, as a string."""
    download: str
    """A NumPy array, from `tensor` and `dtype`; float32 if NumPy lacks that. It waits for the result."""
    wrap: str = ""
    """As `upload` on the CPU, but in the memory of `guarded(array)`, a copy against a guard page.

    It may be `AS_UPLOAD`. If it is empty, the framework's tensors get no guard pages.
    """
    lazy_views: Mapping[str, str] = field(default_factory=dict)
    """If it has them: for "conjugate" and "negative", such a view of `tensor` that shares its memory."""
    refuses_overlap: str = r"(?!)"
    """The pattern of the errors with which a call declines to write to one of its inputs."""
    track: str = ""
    """`tensor` as a leaf that requires a gradient. Empty if the framework has no gradients."""
    mark: str = ""
    """A call on that leaf, `tensor`, if no expression alone makes it require a gradient."""
    forget: str = ""
    """Clears the gradient of the leaf `tensor`, if another backward would add to it."""
    backward: str = ""
    """The gradients of the list `inputs`, from `result` and `upstream`. None stands for zeros."""
    retaining_backward: str = ""
    """As `backward`, and another backward may follow."""
    refill: str = ""
    """A call that writes the values of `source` into the memory of `tensor`, which may be a leaf."""
    seed: str = ""
    """A call that gives the integer `seed` to the generator of random numbers that the spellings use."""
    backward_takes_lists: bool = False
    """Whether `result` and `upstream` may be lists, so that several results can get an upstream gradient."""
    differentiable: str = "True"
    """Whether a gradient can flow back from `tensor`. A user's kernel need not have one."""
    no_backward: str = r"(?!)"
    """The pattern of the errors that say that a user's kernel has no backward."""
    named_dtype: str = "dtype"
    """The framework's own object for the name `dtype`, which a user's kernel is given."""
    gpus: str = "0"
    """The number of CUDA devices. It must not create a context."""
    setup: Sequence[str] = ()
    """Calls that prepare a process to use `device`."""
    preload: str = ""
    """Statements that load what the framework would load lazily in every new worker."""
    forks_on_gpu: bool = False
    """Whether it reads which GPU to use, and `memory_variables`, only when it first computes.

    Then a worker on a GPU is a fork, unless an import has started CUDA.
    """
    variables: Mapping[str, str] = field(default_factory=dict)
    """Environment variables for its workers, unless the user has set them."""
    memory_variables: Mapping[str, str] = field(default_factory=dict)
    """Those that hold a worker to the `{share}` of a GPU's memory, or to so many `{megabytes}`."""
    share_memory: str = ""
    """A call that does so, from `share` and `device`."""
    sanitizer_variables: Mapping[str, str] = field(default_factory=dict)
    """Those that switch off the pool of memory, within which a sanitizer sees no fault."""
    joined: str = ""
    """The list `tensors` as a new vector. With `piece`, a batch goes to a device and back in few copies."""
    piece: str = ""
    """A new tensor of `shape` and dense `strides`, from elements `start` to `stop` of the vector `flat`."""
    full: str = ""
    """A new tensor of `shape` and `dtype` that holds `value`, made on `device` with no copy from the host."""
    reinterpreted: str = ""
    """The bytes of the vector `tensor` as a vector of `dtype`. With it, all dtypes cross in one copy."""
    inner: str = ""
    """As `piece`, also from `itemsize`, but in the memory of `flat`. With `joined`, it allows canaries."""
    allocations: str = ""
    """A context in which each new tensor on `device` is followed by `count` bytes of `value`.

    It may be entered again, and its `canaries()` are those bytes, as vectors of uint8.
    """
    script_allocations: str = ""
    """A shorter one for a reproducer, which has the canaries as the list `tails`."""
    wait: str = ""
    """Waits for the list `results`. Without it, a tensor is sent to a device and back."""
    event: str = ""
    """A new event that is recorded on the GPU. With `start.elapsed_time(stop)` it gives milliseconds."""
    occupy: str = ""
    """Keeps the GPU busy for about so many `seconds`, and returns at once."""
    tiled: str = ""
    """The source of `{tensor}` repeated along each axis as the list `{repeats}` says."""
    tracer: str = ""
    """A context that adds to the set `names` each operator that runs within, under one name for all forms."""
    recorder: str = ""
    """A context that appends to the list `calls` the name and the positional arguments of each operator that
    runs within. A tensor is a dict of `tensor`, `strides` and `offset`."""
    incidental: str = r"(?!)"
    """The pattern of the whole names that say nothing of a bug's cause: allocation, views, copies, casts."""
    no_kernel: str = r"(?!)"
    """The pattern of the error that says that there is no kernel for a dtype or device.

    If its group `dtype` matches, the error is excused only if that is a dtype of the call. If the group is
    empty, any of those will do."""
    dtype_words: Mapping[str, str] = field(default_factory=dict)
    """The dtype for each word of that group which is not its name."""
    tf32_off: Sequence[str] = ()
    """Those calls of `setup` that switch TF32 off. They are left out for a kernel that asks for TF32."""
    no_device: str = r"(?!)"
    """The pattern of the error that says that there is no device of a name."""
    generic_frames: GenericFrames = field(default_factory=GenericFrames)
    """What is passed over in the search for the frame that names a crash."""
    exemptions: Sequence[Exemption] = ()
    """Of any form. The next four fields add to it, for those who list each form by itself."""
    gaps: Sequence[Gap] = ()
    conventions: Sequence[Convention] = ()
    refusals: Sequence[Refusal] = ()
    leniencies: Sequence[Leniency] = ()
    variants: Mapping[str, Sequence[Variant]] = field(default_factory=dict)
    requirements: Sequence[str] = ()
    """With `python`: the recipe for an environment of its own, if it cannot share one."""
    python: str = ""
    machines: Sequence[str] = ()
    """The values of "system machine" for which the requirements exist; all if empty."""
    fallback: bool = False
    """Fuzzed by default only when no other framework is installed."""
    runners: Sequence[str] = ()
    """Modules of `fuzzops.runners`, whose names every template may use."""
    modes: Mapping[str, Mode] = field(default_factory=dict)
    """Eager needs an entry only if gradients are taken of a function, and not of a tensor."""
    transforms: Transforms = field(default_factory=Transforms)
    metadata: Metadata = field(default_factory=Metadata)
    mode: Mode | None = None
    """The one that `in_mode` has chosen."""
    mode_name: str = "eager"
    device: str = "cpu"
    """The one that `on` has chosen."""
    is_kernel: bool = False
    """Whether its spelling calls a user's kernel."""
    may_write: Sequence[str] = ()
    """The inputs that the kernel writes or clobbers, and "upstream" if it clobbers that."""
    reference_call: str = ""
    """The results of the reference that a kernel brings, as a list."""
    calls_library_ops: bool = False
    """Whether the kernel is, or calls, an op of `torch.library`."""
    kernel_runners: Sequence[str] = ()
    """More `runners`, for a user's kernel."""

    def in_mode(self, name: str) -> "Adapter":
        if not (mode := self.modes.get(name)):
            return self
        return replace(
            self,
            mode=mode,
            mode_name=name,
            dtypes=mode.dtypes or self.dtypes,
            spellings={op: mode.spellings.get(op, spelling) for op, spelling in self.spellings.items()},
            setup=self.setup if mode.setup is None else mode.setup,
            runners=(*self.runners, *mode.runners),
            exemptions=(*self.exemptions, *mode.exemptions),
        )

    def on(self, device: str) -> "Adapter":
        """With the exemptions that hold on `device`."""
        return replace(self, device=device)

    @property
    def all_exemptions(self) -> tuple[Exemption, ...]:
        return (*self.exemptions, *self.gaps, *self.conventions, *self.refusals, *self.leniencies)

    def with_exemptions(self, exemptions: Sequence[Exemption]) -> "Adapter":
        """With these in place of `all_exemptions`."""
        return replace(self, exemptions=exemptions, gaps=(), conventions=(), refusals=(), leniencies=())

    @property
    def has_devices(self) -> bool:
        return any(re.search(r"\bdevice\b", source) for source in (self.upload, *self.setup))

    def wrap_on(self, device: str) -> str:
        """The template that puts a tensor against a guard page. Empty if that cannot be done on `device`."""
        if device != "cpu":
            return ""
        return self._wrapping_upload if self.wrap == AS_UPLOAD else self.wrap

    def has_guard_pages(self, case: Case, device: str) -> bool:
        return case.guard in guards.PAGES and bool(self.wrap_on(device)) and _can_be_guarded(case)

    def wants_margins(self, device: str) -> bool:
        """Guard pages miss what a kernel allocates. On other devices, a storage may not be divisible."""
        is_useful = device.startswith("cuda") or (device == "cpu" and self.is_kernel and self.allocations)
        return bool(self.inner and not self.mode and is_useful)

    def has_margins(self, case: Case) -> bool:
        if case.guard != guards.MARGINS or not self.inner or self.mode:
            return False
        return not probes.is_invalid(case.probe) and _can_be_guarded(case)

    def pads_allocations(self, case: Case) -> bool:
        return bool(self.is_kernel and self.allocations and self.has_margins(case) and not case.is_graph)

    @cached_property
    def _wrapping_upload(self) -> str:
        return template.substituted(self.upload, "array", "guarded(array)")

    @cached_property
    def _indexes(self) -> dict[tuple[type[Exemption], str], ExemptionIndex[Any]]:
        return {}

    def _exemptions_of(self, form: type[Form], op: str, device: str) -> Sequence[Form]:
        if not (index := self._indexes.get((form, device))):
            index = ExemptionIndex(form, self.all_exemptions, device, self.mode_name)
            self._indexes[form, device] = index
        return index.of(op)

    def program_gap(self, case: Case) -> str | None:
        """The reason why its mode cannot run `case` as a whole, if there is one."""
        gaps = self._exemptions_of(ProgramGap, case.op, self.device)
        return next((gap.reason for gap in gaps if gap.covers(case)), None)

    def gap(self, case: Case) -> str | None:
        """The reason why `case` cannot be run on this framework, if there is one."""
        if case.op not in self.spellings:
            return f"{self.name} has no such op"
        for tensor in case.tensors.values():
            if tensor.dtype not in self.dtypes:
                return f"{self.name} has no {tensor.dtype}"
        if (dtype := case.args.get("dtype")) is not None and dtype not in self.dtypes:
            return f"{self.name} has no {dtype}"
        if case.upstream and self.backward and not self.backward_takes_lists and case.seeds_later_results:
            return f"the adapter of {self.name} takes the gradient of one result"
        if not (gaps := self._exemptions_of(Gap, case.op, self.device)):
            return None
        call = call_of(case, self.device)
        try:
            for gap in gaps:
                if gap.scope.holds(call):
                    return gap.reason
        except (ArithmeticError, LookupError, ValueError):
            # Conditions are written for valid calls.
            if not probes.is_invalid(case.probe):
                raise
            return "the invalid call has no spelling"
        return None

    def variant(self, case: Case) -> Variant | None:
        """The variant that the case's probe names, if this framework has it for the call."""
        if case.probe == probes.HUGE:
            spelling = self.spellings[case.op]
            can = self.tiled and isinstance(spelling, str) and not self.mode
            return Variant(probes.HUGE, tiling.template(case, str(spelling), self.tiled)) if can else None
        name = probes.variant_of(case.probe)
        for variant in self.variants.get(case.op, ()):
            if variant.name == name and variant.when(call_of(case, self.device)):
                return variant
        return None

    def waives(self, case: Case, device: str) -> bool:
        """Whether the framework's documentation waives the check of the case's probe."""
        return self.waiver(case, device, case.probe) is not None

    def waiver(self, call: Case, device: str, probe: str) -> Leniency | None:
        """`probe` is that of the call, or of its graph."""
        case = call if call.probe == probe else replace(call, probe=probe)
        return self.leniency(probes.VARIANTS if self.variant(case) else probe.partition(" ")[0], case, device)

    def leniency(self, check: str, case: Case, device: str) -> Leniency | None:
        for leniency in self._exemptions_of(Leniency, case.op, device):
            if leniency.check == check and leniency.scope.holds(call_of(case, device)):
                return leniency
        return None

    def conventions_of(self, case: Case) -> list[tuple[Convention, Mapping[str, Any]]]:
        """Those that say something about the call, with the reference's arguments for each."""
        conventions = self._exemptions_of(Convention, case.op, self.device)
        # Conventions are written for valid calls that the framework has.
        if not conventions or case.op not in self.spellings or probes.is_invalid(case.probe):
            return []
        call = call_of(case, self.device)
        held = (convention for convention in conventions if convention.scope.holds(call))
        return [(convention, changes) for convention in held if (changes := convention.means(call))]

    def reference_kwargs(self, case: Case) -> dict[str, Any]:
        """The reference's arguments that stand for this framework's conventions."""
        return {name: value for _, changes in self.conventions_of(case) for name, value in changes.items()}

    def has_no_kernel(self, message: str, dtypes: Collection[str] | None = None) -> bool:
        """`dtypes` are those of the call. An error that names another tells of a wrong cast."""
        if not (match := re.search(self.no_kernel, message)):
            return False
        if dtypes is None or self.is_kernel or (word := match.groupdict().get("dtype")) is None:
            return True
        if not word:
            return self.device != "cpu" or bool(set(dtypes) - {"float32", ""})
        dtype = self.dtype_words.get(word, word)
        # An op of a framework that does not run in float32 on the CPU has lost that kernel.
        return dtype in dtypes and (dtype, self.device) != ("float32", "cpu")

    def refusal(self, case: Case, message: str) -> str | None:
        """The reason for the error `message`, if that is a declared refusal."""
        for refusal in self._exemptions_of(Refusal, case.op, self.device):
            if refusal.explains(message) and refusal.scope.holds(call_of(case, self.device)):
                return refusal.reason
        return None

    def spelling(self, op: str, route: str) -> str:
        spelling = self.spellings[op]
        if isinstance(spelling, str):
            return spelling
        return spelling.kernel if route == "kernel" else spelling.composition
