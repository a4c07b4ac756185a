# svd gives a wrong gradient for x (small values)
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
    return tuple((lambda s, u, v: (u, s, tf.linalg.adjoint(v)))(*tf.linalg.svd(x, False)))

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([[1e-05, 1e-05], [1e-08, 1e-05]], 'float32'))
result = program(x)
upstream = tf.constant(np.array([[1.0, 1.0], [1.0, 1.0]], 'float32'))
gradients = taped(program, [x], (0,), (0,), [upstream])
actual = np.zeros((2, 2)) if gradients[0] is None else np.asarray(gradients[0].numpy(), 'float32')
expected = np.array([[-67968.89608248408, -34035.433189139054], [34035.43318913903, 101970.29383778099]])
bound = np.array([[80.0, 80.0], [80.0, 80.0]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
