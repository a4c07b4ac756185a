"""PaddlePaddle: recurrent layers, optimisers and clipping, on tensors that are no layer's parameters."""

from types import SimpleNamespace
from typing import Any

import paddle


def rnn_layers(
    mode: str, x: Any, state: Any, params: Any, has_biases: bool, layers: int, train: bool, both: bool
) -> Any:
    """The kernel of `paddle.nn.LSTM` and its kin. It takes all the weights first, and always biases."""
    weights = [tensor for place, tensor in enumerate(params) if not has_biases or place % 4 < 2]
    if has_biases:
        biases = [tensor for place, tensor in enumerate(params) if place % 4 >= 2]
    else:
        biases = [paddle.zeros_like(weight[:, 0]) for weight in weights]
    sizes, unused = (x.shape[-1], state[0].shape[-1], layers), paddle.zeros([0], "int32").astype("uint8")
    output, _, final = paddle._C_ops.rnn(
        x, state, weights + biases, None, unused, 0.0, both, *sizes, mode, 0, not train
    )
    return output, *final


def batch_major(results: Any) -> Any:
    return results[0].transpose([1, 0, 2]), *results[1:]


def cell_of(w_ih: Any, w_hh: Any, b_ih: Any, b_hh: Any, activation: Any = paddle.tanh) -> Any:
    """What the `forward` of a cell reads. A real one makes parameters, which a static program would need."""
    return SimpleNamespace(
        weight_ih=w_ih,
        weight_hh=w_hh,
        bias_ih=b_ih,
        bias_hh=b_hh,
        proj_size=0,
        _gate_activation=paddle.nn.functional.sigmoid,
        **dict.fromkeys(("_activation", "_activation_fn"), activation),
    )


def hyperparameter(value: float, x: Any) -> Any:
    """As the optimisers hold their rate and the powers of their betas."""
    return paddle.full([1], value, "float64" if x.dtype == paddle.float64 else "float32")


def written(_: Any, *tensors: Any) -> Any:
    """After a call in place: those of its tensors that were given."""
    return tuple(tensor for tensor in tensors if tensor is not None)


def clipped_grads(clip: Any, grads: Any, *arguments: Any) -> Any:
    """The gradients after a call of `clip` on their parameters, then its result if it has one."""
    parameters = [paddle.empty_like(grad) for grad in grads]
    for parameter, grad in zip(parameters, grads, strict=True):
        parameter.stop_gradient = False
        parameter.grad = grad
    result = clip(parameters, *arguments)
    clipped = tuple(parameter.grad for parameter in parameters)
    return clipped if result is None else (*clipped, result)


def unscaled_grads(grads: Any, scale: float) -> Any:
    unscaled, found = paddle._C_ops.check_finite_and_unscale_(list(grads), hyperparameter(scale, grads[0]))
    return *unscaled, found
