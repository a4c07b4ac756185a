# rfft raises InvalidArgumentError in backward (n)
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
    return (tf.signal.rfft(x, [2]),)

tf.config.set_visible_devices([], 'GPU')
print('expected: gradients')
print('actual, when found: InvalidArgumentError: Incompatible shapes: [2] vs. [3]', flush=True)
x = tf.constant(np.array([1.0, 1.0, 1.0], 'float32'))
result = program(x)
upstream = tf.constant(np.array([1 + 1j, 1 + 1j], 'complex64'))
gradients = taped(program, [x], (0,), (0,), [upstream])
print('actual:', [None if g is None else np.asarray(g.numpy(), 'complex64') for g in gradients])
