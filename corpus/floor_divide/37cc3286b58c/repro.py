# floor_divide gives a wrong result (8+ elements, float64, negative values, tiny values)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp

def program(x, other):
    return (jnp.floor_divide(x, other),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = np.full((96,), 1.0, 'float64')
x.flat[[0, 95]] = [1.77e-296, -5e-324]
x = jax.device_put(x)
other = np.full((96,), 1.0, 'float64')
other.flat[[0, 95]] = [2.2250738585072014e-308, 2.2250738585072014e-308]
other = jax.device_put(other)
result = program(x, other)
actual = np.asarray(result[0])
actual = actual.reshape(-1)[[0, 95]]
expected = np.array([795479212176.0, -1.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
