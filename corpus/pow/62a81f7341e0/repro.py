# pow gives a wrong result (integers, large values, mixed dtypes, negative values)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp

def program(x, other):
    return (jnp.pow(x, other),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([0.5], 'float32'))
other = jax.device_put(np.array(-127, 'int32'))
result = program(x, other)
actual = np.asarray(result[0])
expected = np.array([1.7014118346046923e+38])
bound = np.array([8.15e+31])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
