"""Which inputs of a reference are logits. Models mask those with minus infinity, so a kernel must take it."""

from fuzzops.core.dtypes import FORMATS
from fuzzops.runners.aten_steps import FILLED, Trace

_SOFTMAXES = ("_softmax", "_safe_softmax", "_log_softmax", "logsumexp", "exp")
_KEEP_IT = (
    "_to_copy",
    "clone",
    "copy",
    "add",
    "sub",
    "neg",
    "masked_fill",
    "where",
    "amax",
    "max",
    "sum",
    "mean",
)
_SCALE_IT = ("mul", "div")


def are_logits(trace: Trace, name: str) -> bool:
    """Whether the input goes into a softmax, and on no way meets a product with other data."""
    view, reaches_softmax = trace.inputs[name], False
    masked = {view.storage} if view.dtype in FORMATS and view.shape else set()
    for step in trace.steps:
        if step.name in FILLED or not any(operand.storage in masked for operand in step.operands):
            continue
        if step.name in _SOFTMAXES:
            reaches_softmax = True
        elif (
            step.origins is not None
            or step.name in _KEEP_IT
            or (step.name in _SCALE_IT and not step.operands[1:])
        ):
            masked.update(result.storage for result in step.results)
        else:
            return False
    return reaches_softmax
