"""torch.compile: dynamic axes, caches, the transforms of torch.func, and a server that has compiled once."""

import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import torch


def configure_triton() -> None:
    """Keep subnormal numbers, as eager does, and do not pick a kernel's block sizes by the clock."""
    from torch._inductor import config

    config.triton.autotune_pointwise = False
    if hasattr(getattr(config, "eager_numerics", None), "disable_ftz"):
        config.eager_numerics.disable_ftz = True


def use_caches(tag: str) -> None:
    """With a tag, the caches of graphs hold only what was compiled under it. Without one they are off."""
    torch.compiler.config.cache_key_tag = tag
    torch._inductor.config.fx_graph_cache = torch._functorch.config.enable_autograd_cache = bool(tag)


def close_dual_level() -> None:
    """A compilation that fails within `jvp` leaves forward AD entered, and every later `jvp` would raise."""
    with suppress(RuntimeError):
        torch._C._enter_dual_level()
    torch._C._exit_dual_level(level=0)


def marked(program: Callable[..., Any], inputs: Sequence[Any], dynamic: Sequence[dict[int, int]]) -> Any:
    for tensor, axes in zip(inputs, dynamic, strict=True):
        torch._dynamo.maybe_mark_dynamic(tensor, list(axes))
    return program


@lru_cache(maxsize=4)
def compiled_gradients(
    program: Callable[..., Any], wanted: Sequence[int], seeded: Sequence[int], transform: str, fullgraph: bool
) -> Callable[..., Any]:
    """From the inputs and the upstream gradients to the gradients, with `torch.func` in the compiled part."""

    def gradients(inputs: Sequence[Any], upstreams: Sequence[Any]) -> Any:
        def results(leaves: dict[int, Any]) -> list[Any]:
            found = program(*[leaves.get(place, given) for place, given in enumerate(inputs)])
            return [found[place] for place in seeded]

        def loss(leaves: dict[int, Any]) -> Any:
            return sum((y * g.conj()).real.sum() for y, g in zip(results(leaves), upstreams, strict=True))

        leaves = {place: inputs[place] for place in wanted}
        if transform == "grad":
            return list(torch.func.grad(loss)(leaves).values())
        return list(torch.func.vjp(results, leaves)[1](list(upstreams))[0].values())

    # Dynamo counts recompilations for each code object, and remembers shapes by its name.
    gradients.__code__ = gradients.__code__.replace(co_name=f"gradients_{uuid.uuid4().hex}")
    compiled = torch.compile(gradients, fullgraph=fullgraph)
    return lambda inputs, upstreams: compiled(
        [given.detach() if torch.is_tensor(given) else given for given in inputs], upstreams
    )


def warm_up() -> None:
    """The first compilation probes the processor and builds the headers and the patterns."""
    x = torch.ones(3, requires_grad=True)
    torch.compile(lambda x: (x * x).sum(), fullgraph=True)(x).backward()
    torch.compile(lambda x: x + 1, fullgraph=True)(x.detach())
