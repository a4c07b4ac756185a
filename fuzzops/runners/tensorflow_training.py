"""TensorFlow: optimisers' kernels, which write to variables, and the layouts of its sequence kernels."""

from typing import Any

import tensorflow as tf


def applied(kernel: Any, state: dict[str, Any], **options: Any) -> Any:
    """The new values of `state`. A kernel takes its numbers as tensors of the parameter's dtype."""
    variables = {name: tf.Variable(tensor) for name, tensor in state.items()}
    for name, value in options.items():
        options[name] = tf.constant(value, state["var"].dtype) if type(value) in (int, float) else value
    kernel(**{name: variable.handle for name, variable in variables.items()}, **options)
    return tuple(variable.value() for variable in variables.values())


def block_lstm(x: Any, hx: Any, cx: Any, params: Any, batch_first: bool) -> Any:
    """One layer in one direction. The kernel has one matrix and one bias."""
    x = tf.transpose(x, [1, 0, 2]) if batch_first else x
    unused = tf.zeros(tf.shape(cx)[-1:], x.dtype)
    results = tf.raw_ops.BlockLSTMV2(
        seq_len_max=tf.shape(x, tf.int64)[0],
        x=x,
        cs_prev=cx[0],
        h_prev=hx[0],
        w=tf.transpose(tf.concat(params[:2], 1)),
        b=params[2] + params[3] if params[2:] else tf.zeros(tf.shape(params[0])[:1], x.dtype),
        **dict.fromkeys(("wci", "wcf", "wco"), unused),
    )
    return tf.transpose(results.h, [1, 0, 2]) if batch_first else results.h, results.h[-1:], results.cs[-1:]
