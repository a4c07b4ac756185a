# lstm gives a wrong gradient for x (2+ params)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def block_lstm(x, hx, cx, params, batch_first):
    x = tf.transpose(x, [1, 0, 2]) if batch_first else x
    unused = tf.zeros(tf.shape(cx)[-1:], x.dtype)
    results = tf.raw_ops.BlockLSTMV2(
        seq_len_max=tf.shape(x, tf.int64)[0], x=x, cs_prev=cx[0], h_prev=hx[0],
        w=tf.transpose(tf.concat(params[:2], 1)),
        b=params[2] + params[3] if params[2:] else tf.zeros(tf.shape(params[0])[:1], x.dtype),
        **dict.fromkeys(('wci', 'wcf', 'wco'), unused),
    )
    return (tf.transpose(results.h, [1, 0, 2]) if batch_first else results.h, results.h[-1:], results.cs[-1:])

def program(x, hx, cx, params_0, params_1):
    return tuple(block_lstm(x, hx, cx, (params_0, params_1), False))

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([[[1.0]]], 'float32'))
hx = tf.constant(np.array([[[1.0]]], 'float32'))
cx = tf.constant(np.array([[[1.0]]], 'float32'))
params_0 = tf.constant(np.array([[1.0], [1.0], [2.0], [1.0]], 'float32'))
params_1 = tf.constant(np.array([[1.0], [1.0], [1.0], [1.0]], 'float32'))
upstream = tf.constant(np.array([[[1.0]]], 'float32'))
with tf.GradientTape() as tape:
    tape.watch(leaves := [x])
    result = program(x, hx, cx, params_0, params_1)
    targets = [tf.identity(result[0])]
found = tape.gradient(targets, leaves, [upstream])
gradients = [None if g is None else tf.convert_to_tensor(g) for g in found]
actual = np.zeros((1, 1, 1)) if gradients[0] is None else np.asarray(gradients[0].numpy(), 'float32')
expected = np.array([[[0.12135681167829449]]])
bound = np.array([[[2.4e-06]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
