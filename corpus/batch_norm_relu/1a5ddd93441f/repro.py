# batch_norm_relu gives a wrong secondary result (bias, large values, negative values, running_mean, running_var, training)
# Found by fuzzops on tensorflow/xla 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def move_axis(x, source, destination):
    order = list(range(x.shape.rank))
    order.insert(order[destination], order.pop(source))
    return tf.transpose(x, order)

def batch_norm(x, mean, variance, weight, bias, training, momentum, eps, axis, activation=None):
    image = move_axis(x, axis, -1)
    added = max(4 - x.shape.rank, 0)
    image = image[(None,) * added] if added else image
    scale, spread = (tf.ones(tf.shape(image)[-1:]) if given is None else given for given in (weight, variance))
    offset, centre = (tf.zeros(tf.shape(image)[-1:]) if given is None else given for given in (bias, mean))
    result, *running = tf.raw_ops.FusedBatchNormV3(
        x=image, scale=scale, offset=offset, mean=centre, variance=spread, epsilon=eps,
        exponential_avg_factor=momentum if training else 1.0,
        data_format='NDHWC' if x.shape.rank == 5 else 'NHWC', is_training=training,
    )[:3]
    result = activation(result) if activation else result
    result = move_axis(result[(0,) * added] if added else result, -1, axis)
    return result if mean is None else (result, *(running if training else (mean, variance)))

def program(x, running_mean, running_var, bias):
    return tuple(batch_norm(x, running_mean, running_var, None, bias, True, 0.1, 1e-05, 1, tf.nn.relu))

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([[6538.027], [6538.45]], 'float32'))
running_mean = tf.constant(np.array([1.0], 'float32'))
running_var = tf.constant(np.array([1.0], 'float32'))
bias = tf.constant(np.array([-1.0], 'float32'))
@tf.function(jit_compile=True, autograph=False)
def compiled(x, running_mean, running_var, bias):
    return program(x, running_mean, running_var, bias)
result = compiled(x, running_mean, running_var, bias)
actual = np.asarray(result[2].numpy(), 'float32')
expected = np.array([0.9089608311653137])
bound = np.array([0.000539])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
