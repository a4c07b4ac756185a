# atan2 gives a wrong result (float64, negative values, tiny values)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp

def program(x, other):
    return (jnp.atan2(x, other),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([5e-324], 'float64'))
other = jax.device_put(np.array([-1.0], 'float64'))
result = program(x, other)
actual = np.asarray(result[0])
expected = np.array([3.141592653589793])
bound = np.array([2.93e-15])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
