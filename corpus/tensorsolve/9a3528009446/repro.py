# tensorsolve raises ValueError (dims)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp

def program(x, other):
    return (jnp.linalg.tensorsolve(x, other, (2, 0)),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
print('expected: [1.0, 0.0]')
print('actual, when found: ValueError: After moving axes to end, leading shape of a must match shape of b. got a.shape=(2, 2, 1), b.shape=(2, 1)', flush=True)
x = jax.device_put(np.array([[[1.0], [1.0]], [[1.0], [2.0]]], 'float32'))
other = jax.device_put(np.array([[1.0], [1.0]], 'float32'))
result = program(x, other)
print('actual:', np.asarray(result[0]))
