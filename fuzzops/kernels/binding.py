"""A kernel as an adapter: its framework's, with the kernel's call as the only spelling."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from fuzzops.adapters.adapter import Adapter, Variant
from fuzzops.adapters.calls import tensors_of
from fuzzops.adapters.exemptions import Exemption, Leniency, Refusal
from fuzzops.adapters.shared_exemptions import GPU_LENIENCIES
from fuzzops.core.dtypes import FLOAT8
from fuzzops.core.limits import TF32, Limits
from fuzzops.core.outcome import NO_TENSOR
from fuzzops.core.probes import DISTRIBUTION, LAZY_OUTS
from fuzzops.core.user_files import UserFile
from fuzzops.kernels.formats.origin import Origin
from fuzzops.runners import results, triton_interpreter

NOT_IMPLEMENTED = "the kernel raises NotImplementedError"
_WRITES_TO_A_LEAF = "leaf Variable that requires grad is being used in an in-place operation"


@dataclass(frozen=True)
class Binding:
    """A kernel that has been matched to its op."""

    source: UserFile
    name: str
    alias: str
    """Its name in `call`, where its own may be taken."""
    op: str
    call: str
    variants: tuple[tuple[str, str], ...]
    """Each is a name and a template."""
    limits: Limits
    required: tuple[str, ...]
    """The arguments that may be None, although that is not the kernel's default."""
    backward: bool | None
    strict: bool
    reference_call: str = ""
    """For a kernel with a torch reference of its own."""
    is_nested: bool = False
    """Whether its results must be brought into one list."""
    origin: Origin | None = None
    """For one that no decorator marks."""
    calls_library_ops: bool = False

    def listing(self, call: str) -> str:
        """A call whose results are tensors, with the inputs that it writes as the last of them."""
        is_plain = not (self.is_nested or self.limits.writes)
        return call if is_plain else self.as_list(call)

    def as_list(self, call: str) -> str:
        return f"results_of({', '.join([call, *self.limits.writes])})"


def _has_empty_tensor(call: Any) -> bool:
    return not all(tensor.size for tensor in tensors_of(call))


def _has_lazy_view(call: Any) -> bool:
    return call.probe in LAZY_OUTS or any(tensor.lazy for tensor in tensors_of(call))


def _has_only_scalars(call: Any) -> bool:
    return {tensor.ndim for tensor in tensors_of(call)} == {0}


def _holds_for_kernels(exemption: Exemption) -> bool:
    """Where a framework waives `invalid` for all of its ops, that is about its spellings or the GPU."""
    if not isinstance(exemption, Leniency) or exemption in GPU_LENIENCIES:
        return True
    return exemption.check != "invalid" or bool(exemption.scope.ops.included)


def _excuses(binding: Binding) -> list[Exemption]:
    """An exception is a fair answer to a degenerate call. A crash or a wrong result is not."""
    excuses = [
        Leniency("invalid", "", "a kernel need not check its arguments"),
        Leniency(
            DISTRIBUTION,
            "",
            "a kernel need not follow the framework's seed",
            source="docs/kernels.md: without strict=True a kernel may have a generator of its own",
        ),
        Refusal("", "the kernel raises for empty tensors", when=_has_empty_tensor),
        Refusal(
            "",
            "the kernel raises for conjugate or negative views",
            when=_has_lazy_view,
            source="docs/kernels.md: without strict=True a kernel may raise for a degenerate call",
        ),
    ]
    if not binding.limits.ranks:
        excuses.append(Refusal("", "the kernel raises for 0-d tensors", when=_has_only_scalars))
    if required := binding.required:
        excuses.append(
            Refusal(
                rf"^(?!TypeError: {NO_TENSOR}).*None",
                f"the kernel raises when {' or '.join(required)} is None",
                when=lambda a: any(getattr(a, name) is None for name in required),
            )
        )
    return excuses


def _dtypes_of(binding: Binding, framework: Adapter) -> Sequence[str]:
    """A kernel that is like an op gets float8 only if it asks for that."""
    if binding.reference_call or set(binding.limits.dtypes) & set(FLOAT8):
        return framework.dtypes
    return [name for name in framework.dtypes if name not in FLOAT8]


def adapter_of(binding: Binding, framework: Adapter) -> Adapter:
    """The kernel stands in for the framework's op, so it has the framework's conventions too."""
    exemptions = list(filter(_holds_for_kernels, framework.all_exemptions))
    exemptions += framework.mode.kernel_exemptions if framework.mode else ()
    # A kernel that promises a backward may not say that it has none.
    unless = f"(?!.*({framework.no_backward}))" if binding.backward else ""
    exemptions.append(Refusal(f"^{unless}NotImplementedError", NOT_IMPLEMENTED))
    if binding.limits.clobbers:
        exemptions.append(
            Refusal(_WRITES_TO_A_LEAF, "torch lets nothing clobber an input that takes a gradient")
        )
    if binding.limits.is_interpreted:
        faults = (triton_interpreter.WRONG_IN_INTERPRETER, triton_interpreter.NOT_IN_INTERPRETER)
        exemptions[:0] = (Refusal(fault.partition(" ")[2], fault) for fault in faults)
    if not binding.strict:
        exemptions += _excuses(binding)
    left_out = framework.tf32_off if TF32 in binding.limits.accuracy else ()
    setup = [call for call in framework.setup if call not in left_out]
    runners = [*framework.runners, *framework.kernel_runners, results.__name__]
    runners += [binding.origin.runner] if binding.origin else []
    if binding.limits.is_interpreted:
        setup.append("mend_interpreter()")
        runners.append(triton_interpreter.__name__)
    adapter = replace(
        framework.with_exemptions(exemptions),
        spellings={binding.op: binding.listing(binding.call)},
        variants={binding.op: [Variant(name, template) for name, template in binding.variants]},
        setup=setup,
        runners=tuple(runners),
        is_kernel=True,
        # A kernel words its own errors, so any is taken for a refusal.
        refuses_overlap="",
        may_write=(*binding.limits.writes, *binding.limits.clobbers),
        reference_call=binding.reference_call and binding.as_list(binding.reference_call),
        calls_library_ops=binding.calls_library_ops,
        dtypes=_dtypes_of(binding, framework),
    )
    if binding.backward is not False:
        return adapter
    mode = adapter.mode and replace(adapter.mode, backward="")
    return replace(adapter, track="", mark="", backward="", forget="", mode=mode)
