# gelu gives a wrong gradient for x (approximate=tanh, half precision, huge values)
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

def taped(program, inputs, wanted, seeded, upstreams):
    leaves = [inputs[place] for place in wanted]
    with tf.GradientTape() as tape:
        tape.watch(leaves)
        results = program(*inputs)
        targets = [tf.identity(results[place]) for place in seeded]
    gradients = tape.gradient(targets, leaves, list(upstreams))
    return [None if each is None else tf.convert_to_tensor(each) for each in gradients]

def program(x):
    return (tf.nn.gelu(x, True),)

use_device('cpu')
x = tf.constant(np.array([1000.0], 'float16'))
result = program(x)
upstream = tf.constant(np.array([1.0], 'float16'))
gradients = taped(program, [x], (0,), (0,), [upstream])
actual = np.zeros((1,)) if gradients[0] is None else np.asarray(gradients[0].numpy(), 'float16')
expected = np.array([1.0])
bound = np.array([0.013])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
