# div gives a wrong result (broadcasting, half precision, tiny values)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp

def program(x, other):
    return (jnp.divide(x, other),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([1.0, 0.5], 'float16'))
other = jax.device_put(np.array([1e-05], 'float16'))
result = program(x, other)
actual = np.asarray(result[0])
expected = np.array([np.inf, 49932.19047619047])
bound = np.array([0.0, 98.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
