# matrix_norm raises InvalidArgumentError (ord)
# Found by fuzzops on tensorflow/xla 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def program(x):
    return (tf.norm(x, 2, (-2, -1), False),)

tf.config.set_visible_devices([], 'GPU')
print('expected: 1.0')
print('actual, when found: InvalidArgumentError: Input 1 to node `norm/ListDiff` with op ListDiff must be a compile-time constant.', flush=True)
x = tf.constant(np.array([[1.0]], 'float32'))
@tf.function(jit_compile=True, autograph=False)
def compiled(x):
    return program(x)
result = compiled(x)
print('actual:', np.asarray(result[0].numpy(), 'float32'))
