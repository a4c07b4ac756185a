# gelu gives a wrong gradient for x (huge values)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def taped(program, inputs, wanted, seeded, upstreams):
    leaves = [inputs[place] for place in wanted]
    with tf.GradientTape() as tape:
        tape.watch(leaves)
        results = program(*inputs)
        targets = [tf.identity(results[place]) for place in seeded]
    gradients = tape.gradient(targets, leaves, list(upstreams))
    return [None if each is None else tf.convert_to_tensor(each) for each in gradients]

def program(x):
    return (tf.nn.gelu(x, False),)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([3.4028235e+38], 'float32'))
result = program(x)
upstream = tf.constant(np.array([3.0], 'float32'))
gradients = taped(program, [x], (0,), (0,), [upstream])
actual = np.zeros((1,)) if gradients[0] is None else np.asarray(gradients[0].numpy(), 'float32')
expected = np.array([3.0])
bound = np.array([4.9e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
