# setitem raises ValueError
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax

def program(x, value):
    return (x.at[()].set(value),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
print('expected: [1.0]')
print('actual, when found: ValueError: Cannot broadcast to shape with fewer dimensions: arr_shape=(1, 1) shape=(1,)', flush=True)
x = jax.device_put(np.array([1.0], 'float32'))
value = jax.device_put(np.array([[1.0]], 'float32'))
result = program(x, value)
print('actual:', np.asarray(result[0]))
