"""A softmax in Triton: `fuzzops run --target examples/triton_softmax.py`.

That runs it in Triton's interpreter. On a GPU the target is `examples/triton_softmax.py:cuda`.
"""

import torch
import triton
import triton.language as tl

import fuzzops


@triton.jit
def softmax_of_row(source, result, width, BLOCK: tl.constexpr):
    places = tl.program_id(0) * width + tl.arange(0, BLOCK)
    inside = tl.arange(0, BLOCK) < width
    logits = tl.load(source + places, mask=inside, other=float("-inf")).to(tl.float32)
    weights = tl.exp(logits - tl.max(logits, 0))
    tl.store(result + places, weights / tl.sum(weights, 0), mask=inside)


@fuzzops.kernel(
    like="softmax",
    framework="torch",
    dtypes=["float32", "float16"],
    ranks=2,
    last_axis=True,
    contiguous=True,
    empty=False,
    accuracy="fast-math",
)
def triton_softmax(x):
    rows, width = x.shape
    y = torch.empty_like(x)
    softmax_of_row[(rows,)](x, y, width, BLOCK=triton.next_power_of_2(width))
    return y
