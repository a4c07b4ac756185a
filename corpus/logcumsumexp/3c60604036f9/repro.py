# logcumsumexp gives a wrong result (NaN)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def use_device(device):
    if device == 'cpu':
        tf.config.set_visible_devices([], 'GPU')
        return
    kind, _, number = device.partition(':')
    gpus = tf.config.list_physical_devices('GPU')
    if kind != 'cuda' or int(number or 0) >= len(gpus):
        raise ValueError(f'TensorFlow has no device {device}')
    gpu = gpus[int(number or 0)]
    tf.config.set_visible_devices([gpu], 'GPU')
    tf.config.experimental.set_memory_growth(gpu, True)
    tf.config.experimental.enable_tensor_float_32_execution(False)
    tf.config.set_soft_device_placement(False)
    tf.device('/GPU:0').__enter__()

def program(x):
    return (tf.math.cumulative_logsumexp(x, 0),)

use_device('cpu')
x = tf.constant(np.array([np.nan], 'float32'))
result = program(x)
actual = np.asarray(result[0].numpy(), 'float32')
expected = np.array([np.nan])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
