# topk raises InvalidArgumentError in backward (an empty tensor, zero k)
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
    return tuple(tuple(tf.math.top_k(x, 0, True, index_type=tf.int64)))

use_device('cpu')
print('expected: gradients')
print('actual, when found: InvalidArgumentError: Requires delta != 0: 0', flush=True)
x = tf.constant(np.zeros((0,), 'float32'))
result = program(x)
upstream = tf.constant(np.zeros((0,), 'float32'))
gradients = taped(program, [x], (0,), (0,), [upstream])
print('actual:', [None if g is None else np.asarray(g.numpy(), 'float32') for g in gradients])
