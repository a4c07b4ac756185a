"""A kernel as an adapter: its framework's, with the kernel's call as the only spelling."""

from dataclasses import dataclass, replace

from fuzzops.adapters.adapter import GPU_LENIENCIES, Adapter, Leniency, Refusal, Variant, tensors_of
from fuzzops.core.limits import TF32, Limits
from fuzzops.core.outcome import NO_TENSOR
from fuzzops.core.user_files import UserFile

NOT_IMPLEMENTED = "the kernel raises NotImplementedError"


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


def _excuses(binding: Binding) -> list[Refusal]:
    """An exception is a fair answer to a degenerate call. A crash or a wrong result is not."""
    refusals = [
        Refusal(
            "", "the kernel raises for empty tensors", when=lambda a: not all(t.size for t in tensors_of(a))
        )
    ]
    if not binding.limits.ranks:
        refusals.append(
            Refusal(
                "", "the kernel raises for 0-d tensors", when=lambda a: {t.ndim for t in tensors_of(a)} == {0}
            )
        )
    if required := binding.required:
        refusals.append(
            Refusal(
                rf"^(?!TypeError: {NO_TENSOR}).*None",
                f"the kernel raises when {' or '.join(required)} is None",
                when=lambda a: any(getattr(a, name) is None for name in required),
            )
        )
    return refusals


def adapter_of(binding: Binding, framework: Adapter) -> Adapter:
    """The kernel stands in for the framework's op, so it has the framework's conventions too."""
    refusals = [
        *framework.refusals,
        Refusal(r"^NotImplementedError", NOT_IMPLEMENTED),
    ]
    if binding.backward:
        refusals[-1] = replace(refusals[-1], pattern=rf"^(?!.*({framework.no_backward}))NotImplementedError")
    # What a framework waives for all of its ops is about its own spellings, or about the GPU.
    leniencies = [
        leniency
        for leniency in framework.leniencies
        if leniency.ops or leniency.check != "invalid" or leniency in GPU_LENIENCIES
    ]
    if not binding.strict:
        refusals += _excuses(binding)
        leniencies.append(Leniency("invalid", "", "a kernel need not check its arguments"))
    left_out = framework.tf32_off if TF32 in binding.limits.accuracy else ()
    setup = [call for call in framework.setup if call not in left_out]
    adapter = replace(
        framework,
        spellings={binding.op: binding.call},
        variants={binding.op: [Variant(name, template) for name, template in binding.variants]},
        refusals=refusals,
        leniencies=leniencies,
        setup=setup,
        is_kernel=True,
    )
    if binding.backward is not False:
        return adapter
    mode = adapter.mode and replace(adapter.mode, backward="")
    return replace(adapter, track="", mark="", backward="", forget="", mode=mode)
