# lu raises ValueError
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax

def program(x):
    return tuple(jax.scipy.linalg.lu(x))

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
print('expected: [1.0]')
print('actual, when found: ValueError: too many values to unpack (expected 2)', flush=True)
x = jax.device_put(np.array([[[1.0]]], 'float32'))
result = program(x)
print('actual:', np.asarray(result[0]))
