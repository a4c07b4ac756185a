# tensor_split raises ValueError
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp

def program(x):
    return tuple(jnp.array_split(x, (0, 0, 0, 0, 2), 0))

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: ValueError: Sizes passed to split must be nonnegative, got [np.int64(0), np.int64(0), np.int64(0), np.int64(0), np.int64(2), np.int64(-1)]', flush=True)
x = jax.device_put(np.array([1.0], 'float32'))
result = program(x)
print('actual:', np.asarray(result[0]))
